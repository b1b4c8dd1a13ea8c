"""How each library does a case. Every function returns seconds, conversion and binning included."""

import os
import re
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cleartree as ct
from benchmarks.cases import Case
from benchmarks.tables import Table

WEKA = Path("/usr/share/java/weka.jar")
ENOUGH_SECONDS = 2.0
MOST_RUNS = 200


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_time(work: Callable[[], object]) -> float:
    """The best of as many runs as fill a short while, so a slow job runs once."""
    times = [seconds_for(work)]
    while sum(times) < ENOUGH_SECONDS and len(times) < MOST_RUNS:
        times.append(seconds_for(work))
    return min(times)


def job(case: Case, model: Any, table: Table) -> Callable[[], object]:
    """The call that is timed, for anything with scikit-learn's interface."""
    weights = {} if table.weights is None else {"sample_weight": table.weights}
    fit = partial(model.fit, table.X, table.y, **weights)
    if case.job in ("predict", "predict one"):
        return partial(fit().predict, table.X if case.job == "predict" else table.X[:1])
    return fit


def our_model(case: Case, n_jobs: int = -1) -> Any:
    if case.learner == "c45":
        return ct.C45Classifier(n_jobs=n_jobs)
    estimator = ct.CARTRegressor if case.learner == "squared_error" else ct.CARTClassifier
    pruning = {} if case.job == "default fit" else {"ccp_alpha": 0}
    size = {"max_depth": case.depth, "max_leaf_nodes": case.leaves, "lookahead": bool(case.leaves)}
    return estimator(criterion=case.learner, n_jobs=n_jobs, **size, **pruning)


def cleartree(case: Case, table: Table, n_jobs: int = -1) -> float:
    if case.job == "first fit":
        return first_command(table)
    work = job(case, our_model(case, n_jobs), table)
    work()  # on the whole table, since a sample would not compile the kernels for large nodes
    return best_time(work)


def first_command(table: Table) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        table.X.assign(target=table.y).to_csv(file, index=False)
        program = Path(sysconfig.get_path("scripts"), "cleartree")
        command = [program, "fit", file, "--target", "target", "--out", Path(folder, "out")]
        cold = os.environ | {"NUMBA_CACHE_DIR": folder}
        return seconds_for(
            lambda: subprocess.run(command, env=cold, check=True, stdout=subprocess.DEVNULL)
        )


def scikit_learn(case: Case, table: Table) -> float:
    estimator = DecisionTreeRegressor if case.learner == "squared_error" else DecisionTreeClassifier
    model = estimator(
        criterion="gini" if case.learner == "c45" else case.learner,
        max_depth=case.depth,
        max_leaf_nodes=case.leaves,
        random_state=0,
    )
    if table.text_columns:
        # Ordinal codes are its quickest way to take text; one-hot columns would flatter us.
        encoder = (OrdinalEncoder(), table.text_columns)
        model = make_pipeline(make_column_transformer(encoder, remainder="passthrough"), model)
    return best_time(job(case, model, table))


def for_boosters(table: Table) -> tuple[Any, np.ndarray]:
    """Text columns as categories, and text labels as 0 and 1."""
    X, y = table.X, table.y
    if table.text_columns:
        X = X.astype(dict.fromkeys(table.text_columns, "category"))
    return X, y == y[0] if y.dtype.kind == "U" else y


def lightgbm(case: Case, table: Table) -> float:
    from lightgbm import Dataset, train

    parameters = {
        "objective": "regression" if case.learner == "squared_error" else "binary",
        "max_depth": case.depth,
        "num_leaves": 2**case.depth,
        "min_data_in_leaf": 1,
        "num_threads": cpu_count(),
        "verbosity": -1,
    }
    return best_time(
        lambda: train(parameters, Dataset(*for_boosters(table), weight=table.weights), 1)
    )


def xgboost(case: Case, table: Table) -> float:
    from xgboost import QuantileDMatrix, train

    parameters = {
        "objective": "reg:squarederror" if case.learner == "squared_error" else "binary:logistic",
        "tree_method": "hist",
        "max_depth": case.depth,
        "min_child_weight": 0,
        "nthread": cpu_count(),
    }
    return best_time(
        lambda: train(parameters, QuantileDMatrix(*for_boosters(table), weight=table.weights), 1)
    )


def weka_j48(case: Case, table: Table) -> float:
    """The build time that Weka reports, which leaves out starting Java and reading the file."""
    rows = table.X.assign(target=table.y)
    header = ["@relation table"]
    for name, column in rows.items():
        kind = "numeric"
        if not pd.api.types.is_numeric_dtype(column):
            kind = "{" + ",".join(sorted(column.dropna().unique())) + "}"
        header.append(f"@attribute {name} {kind}")
    cells = rows.to_csv(index=False, header=False, na_rep="?")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.arff")
        file.write_text("\n".join([*header, "@data", cells]), encoding="utf-8")
        command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", file, "-no-cv"]
        output = subprocess.check_output(command, text=True)
    return float(re.search(r"Time taken to build model: ([\d.]+)", output)[1])


PEERS: dict[str, Callable[[Case, Table], float]] = {
    "scikit-learn": scikit_learn,
    "one thread": partial(cleartree, n_jobs=1),
}
"""Those that are installed."""
if find_spec("lightgbm"):
    PEERS["LightGBM"] = lightgbm
if find_spec("xgboost"):
    PEERS["XGBoost"] = xgboost
if WEKA.exists() and which("java"):
    PEERS["Weka J48"] = weka_j48
