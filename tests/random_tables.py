"""Seeded tables with what makes trees hard: ties, whole numbers, categories, blanks, weights."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Table(NamedTuple):
    """The arguments of `fit`, so that `model.fit(*table)` works."""

    X: pd.DataFrame
    y: np.ndarray
    weights: np.ndarray | None = None


def random_table(seed, *, rows=120, classes=2, categories=6, blanks=0.0, weighted=False):
    """Six columns that each say a little about the target. `classes=None` makes it a number.

    `blanks` is the share of blank cells in every column but `flag`.
    """
    rng = np.random.default_rng(seed)
    columns = {
        "smooth": rng.normal(size=rows).round(4),
        "tied": rng.integers(-6, 7, rows) / 10,
        "whole": rng.integers(0, 40, rows),
        "few": rng.integers(1, 5, rows),
        "text": np.array([f"v{code:02}" for code in rng.integers(0, categories, rows)]),
        "flag": rng.random(rows) < 0.4,
    }
    scores = rng.normal(size=(rows, classes or 1))
    for values in columns.values():
        distinct, codes = np.unique(values, return_inverse=True)
        steps = min(len(distinct), categories)
        scores += rng.normal(size=(steps, classes or 1))[codes * steps // len(distinct)]
    X = pd.DataFrame(columns)
    if blanks:
        for name in X.columns.drop("flag"):
            X[name] = X[name].mask(rng.random(rows) < blanks)
    if classes is None:
        y = scores[:, 0].round(1)
    else:
        y = np.array([f"c{code}" for code in (scores - scores.mean(axis=0)).argmax(axis=1)])
    return Table(X, y, rng.uniform(0.2, 3.0, rows) if weighted else None)


def varied_table(seed, *, regression=False, **fixed):
    """A table whose size, classes, blanks and weights also vary with the seed.

    Any twelve consecutive seeds hold every mix of 2, 3 or 5 classes, blanks and weights.
    """
    shape = {
        "rows": (40, 90, 150, 25, 200)[seed % 5],
        "classes": None if regression else (2, 3, 5)[seed % 3],
        "categories": 3 + seed % 7,
        "blanks": 0.2 * (seed % 2),
        "weighted": seed % 4 >= 2,
    }
    return random_table(seed, **(shape | fixed))
