"""A seeded estimator, its options in combination, and a table for it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import cleartree as ct

# In pairs, on both sides of where the engine changes method: pruning (50), rounds of folds (1,500,
# 3,000 and 10,000), lookahead's sample (7,000), histograms (40,000) and their blocks (65,536).
ROWS = [1, 2, 9, 49, 50, 300, 1500, 1501, 3000, 3001, 7000, 7001, 10_000, 10_001]
MANY_ROWS = [39_999, 40_000, 45_000, 65_537]
# Likewise: every subset is tried (12), chance is discounted (32), each has a bin (254).
CATEGORIES = [1, 2, 5, 12, 13, 32, 33, 254, 255, 400]


class Job(NamedTuple):
    model: Any
    X: pd.DataFrame
    y: np.ndarray
    weights: np.ndarray | None
    more: dict
    """Further arguments of `fit`."""
    cuts: np.ndarray | None
    """Where its partitions meet, if it runs on Dask."""

    def class_weights(self):
        """For each row."""
        given = getattr(self.model, "class_weight", None)
        if given != "balanced":
            return np.array([(given or {}).get(label, 1.0) for label in self.y])
        totals = np.bincount(self.y, self.weights)
        return totals.sum() / np.count_nonzero(totals) / totals[self.y]

    def without_weightless_rows(self):
        if self.weights is None:
            return self
        kept = self.weights > 0
        return self._replace(X=self.X[kept], y=self.y[kept], weights=self.weights[kept])


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def random_column(rng, n_rows):
    codes = rng.integers(0, pick(rng, *CATEGORIES), n_rows)
    return pick(
        rng,
        lambda: rng.normal(size=n_rows),
        lambda: rng.random(n_rows).astype(np.float32),
        lambda: rng.lognormal(0, 3, n_rows).round(2),
        lambda: 1e9 + rng.normal(size=n_rows) * 1e-4,
        lambda: rng.exponential(size=n_rows) * (rng.random(n_rows) < 0.1),
        lambda: rng.integers(0, 100, n_rows),
        lambda: codes,
        lambda: codes % 2 == 1,
        lambda: np.char.add("v", codes.astype(str)),
        lambda: pd.Categorical(codes, ordered=True),
        lambda: pd.Timestamp("2024") + pd.to_timedelta(codes, pick(rng, "D", "min")),
    )()


def random_rows(rng, n_rows, n_classes):
    """The target follows a sharp rule, a smooth one or none. `n_classes=0` makes it a number."""
    width = pick(rng, 1, 3, 6, 6, 21 if n_rows > 400 else 110)
    X = pd.DataFrame({f"x{at}": random_column(rng, n_rows) for at in range(width)})
    ranks = X.iloc[:, :6].rank(pct=True).to_numpy(float)
    sharp = (ranks[:, 0] > 0.7) * (ranks[:, -1] > 0.3) + 0.01 * (ranks[:, 0] > 0.9)
    smooth = np.sin(ranks * 5) @ rng.random(ranks.shape[1])
    y = pick(rng, sharp, sharp, smooth, smooth, smooth + rng.normal(size=n_rows))
    astray = rng.random(n_rows) < pick(rng, 0, 0.0005, 0.05)
    y = np.where(astray, rng.permutation(y), y)
    if n_classes:
        y = np.digitize(y, np.quantile(y, np.sort(rng.uniform(0.02, 0.98, n_classes - 1))), True)
    else:
        y = y * pick(rng, 1, 1, 1e-40, 1e40) + pick(rng, 0, 0, 1e6)
    for name in X.columns[rng.random(width) < pick(rng, 0, 0.3, 1)]:
        X[name] = X[name].mask(rng.random(n_rows) < pick(rng, 0.001, 0.05, 0.3))
    return X, y


def cart_options(rng, X, n_classes, on_dask):
    options = {
        "min_samples_split": pick(rng, 2, 2, 2, 40),
        "min_samples_leaf": pick(rng, 1, 1, 1, 7, len(X) // 30 + 1),
        "min_weight_fraction_leaf": pick(rng, 0, 0, 0, 0.01),
        "min_impurity_decrease": pick(rng, 0, 0, 0, 1e-4),
        "max_leaf_nodes": pick(rng, None, None, None, 2, 32, 33, 64),
        "ccp_alpha": pick(rng, "auto", "auto", "auto", "cv", 0, 1e-4),
        "many_categories": pick(rng, 32, 32, None),
        "random_state": int(rng.integers(9)),
    }
    if n_classes:
        options["criterion"] = pick(rng, "gini", "entropy")
    if n_classes <= 2 and rng.random() < 0.25:
        numbers = X.select_dtypes("number").columns[:2] if len(X) > 2 else []
        options["monotonic_cst"] = {name: pick(rng, -1, 1) for name in numbers}
    if not on_dask:
        options["lookahead"] = bool(rng.random() < 0.35)
        options["max_features"] = pick(rng, None, None, None, None, "sqrt", 0.7)
        options["cv"] = pick(rng, None, None, None, 2)
    return options


def random_table_job(seed):
    """A table for `fit_table`, and the options that say how to divide and weight its rows."""
    rng = np.random.default_rng(seed)
    n_rows, n_classes = pick(rng, 49, 60, 300, 1500, 3001), pick(rng, 0, 2, 2, 3)
    X, y = random_rows(rng, n_rows, n_classes)
    table, task = X.assign(y=y), "classification" if n_classes else "regression"
    table = table.iloc[pick(rng, slice(None), slice(None), rng.integers(0, n_rows // 2, n_rows))]
    options = {"task": task, "keep": [*X], "seed": seed, "max_depth": pick(rng, None, None, 3)}
    options |= pick(rng, {}, {}, {"validation": 0.2}, {"test": 0.5}, {"test": 0})
    if n_classes:
        options["algorithm"] = pick(rng, "cart", "cart", "c45")
    columns = {
        "group": rng.integers(0, pick(rng, 12, 40, n_rows), n_rows),
        "time": pd.Timestamp("2024")
        + pd.to_timedelta(rng.integers(0, pick(rng, 6, 400), n_rows), "D"),
        "weight": pick(rng, rng.integers(0, 4, n_rows), rng.lognormal(0, 1, n_rows)),
    }
    given = {name: cells for name, cells in columns.items() if rng.random() < 0.5}
    return table.reset_index(drop=True).assign(**given), options | {name: name for name in given}


def random_job(seed):
    rng = np.random.default_rng(seed)
    n_rows = pick(rng, *pick(rng, ROWS, ROWS, MANY_ROWS))
    algorithm = pick(rng, "cart", "cart", "cart", "cart", "id3", "c45")
    n_classes = pick(rng, 2, 2, 3, 17, *[0, 0] * (algorithm == "cart"))
    on_dask = algorithm != "c45" and rng.random() < 0.2
    X, y = random_rows(rng, n_rows, n_classes)
    weights = pick(
        rng,
        None,
        None,
        None,
        rng.integers(0, 4, n_rows).astype(float),
        rng.choice([0.1, 0.2, 0.3], n_rows),
        rng.lognormal(0, 2, n_rows),
    )
    if weights is not None:
        weights[0] = 2  # some row must have weight, and C4.5 must not take them for shares
    options = {"max_depth": pick(rng, None, None, 1, 3, 6, 8), "n_jobs": pick(rng, 1, 2, 3)}
    if n_classes:
        options["class_weight"] = pick(rng, None, None, "balanced", {int(y[0]): 8})
    if algorithm == "cart":
        options |= cart_options(rng, X, n_classes, on_dask)
        model = (ct.CARTClassifier if n_classes else ct.CARTRegressor)(**options)
    elif algorithm == "id3":
        if X.isna().any(axis=None):  # each blank is copied to every branch, level after level
            options["max_depth"] = min(options["max_depth"] or 3, 3 if n_rows < 3000 else 2)
        model = ct.ID3Classifier(min_samples_leaf=pick(rng, 1, 1, 5), **options)
    else:
        options |= {"prune": rng.random() < 0.7, "subtree_raising": rng.random() < 0.7}
        model = ct.C45Classifier(min_cases=pick(rng, 2, 2, 0.5, 20), **options)
    more = {}
    if algorithm == "cart" and not on_dask and n_rows >= 50:
        sized_freely = model.cv is None and isinstance(model.ccp_alpha, str)
        validation = {"X_val": X[::7], "y_val": y[::7]} if sized_freely else {}
        more = pick(rng, {}, {}, {}, {"groups": np.arange(n_rows) // 5}, validation)
    cuts = np.sort([0, *rng.integers(0, n_rows + 1, 3), n_rows]) if on_dask else None
    return Job(model, X, y, weights, more, cuts)
