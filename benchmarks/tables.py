"""The tables that are timed. Each function takes a number of rows, and is seeded."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_regression

ADULT = Path(__file__).resolve().parents[2] / "shared" / "data" / "adult.csv.gz"


@dataclass(frozen=True)
class Table:
    X: np.ndarray | pd.DataFrame
    y: np.ndarray
    weights: np.ndarray | None = None

    @property
    def text_columns(self) -> list[str]:
        if isinstance(self.X, np.ndarray):
            return []
        return list(self.X.select_dtypes(exclude="number"))


def classes(
    rows: int, *, count: int = 2, columns: int = 20, dtype: str = "float32", order: str = "C"
) -> Table:
    X, y = make_classification(rows, columns, n_informative=10, n_classes=count, random_state=0)
    return Table(X.astype(dtype, order=order), y)


def numbers(rows: int) -> Table:
    X, y = make_regression(rows, 20, n_informative=10, noise=10, random_state=0)
    return Table(X.astype("float32", order="C"), y)


def frame(rows: int) -> Table:
    table = classes(rows)
    return Table(pd.DataFrame(table.X).add_prefix("x"), table.y)


def weights_and_blanks(rows: int) -> Table:
    table, rng = classes(rows), np.random.default_rng(0)
    table.X[rng.random(table.X.shape) < 0.1] = np.nan
    return Table(table.X, table.y, rng.uniform(0.5, 2, rows))


def skewed(rows: int) -> Table:
    table = classes(rows)
    return Table(np.exp(table.X), table.y)


def heavy_tailed(rows: int) -> Table:
    table = classes(rows)
    return Table(np.sinh(2 * table.X), table.y)


def few_valued(rows: int) -> Table:
    table = classes(rows)
    return Table(table.X.round().clip(-3, 3), table.y)


def adult(rows: int) -> Table:
    """The census table, resampled. Three columns are jittered so that rows are not repeats."""
    rng = np.random.default_rng(0)
    X = pd.read_csv(ADULT, na_values="?").sample(rows, replace=True, random_state=0)
    y = X.pop("income").to_numpy(dtype=str)
    for name, reach in (("age", 2), ("fnlwgt", 10_000), ("hours-per-week", 2)):
        X[name] += rng.integers(-reach, reach + 1, rows)
    return Table(X.reset_index(drop=True), y)
