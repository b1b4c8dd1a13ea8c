"""The optimal tree of depth 3, from the solver `pycontree`."""

import warnings
from hashlib import sha256
from pathlib import Path

import pandas as pd
from pycontree import ConTree

from benchmarks.accuracy import N_FOLDS
from benchmarks.public_tables import as_arff

DEPTH = 3


def optimal_answers(table: pd.DataFrame, seconds: int, cache: Path) -> pd.DataFrame:
    """Each row's guess, and whether the solver `finished` the tree that didn't see the row.

    It takes only numbers, so it gets categories one-hot and medians for blanks.
    """
    path = cache / f"{sha256(as_arff(table).encode()).hexdigest()[:16]}.contree{seconds}"
    if not path.exists():
        X, y = pd.get_dummies(table.drop(columns=["fold", "y"])).astype(float), table["y"].cat
        parts = []
        for fold in range(N_FOLDS):
            test = table["fold"] == fold
            filled = X.fillna(X[~test].median()).fillna(0).to_numpy()
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                model = ConTree(DEPTH, time_limit=seconds).fit(filled[~test], y.codes[~test])
            finished = not any("time limit" in str(warning.message) for warning in caught)
            answers = {"guess": y.categories[model.predict(filled[test])], "finished": finished}
            parts.append(pd.DataFrame(answers, index=X.index[test]))
        cache.mkdir(parents=True, exist_ok=True)
        pd.concat(parts).sort_index().to_csv(path, index=False)
    return pd.read_csv(path)
