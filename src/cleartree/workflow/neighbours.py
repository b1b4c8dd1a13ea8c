"""How alike in target the rows are that lie side by side when sorted by a column.

This has no fitted parameters, so a column gains nothing by having many values.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.tree.tree import Floats, Ints


class Targets(NamedTuple):
    values: Floats
    """Class codes, or the ranks of numbers, so that a few extremes don't decide."""
    regression: bool
    shuffled: Ints
    """Every row, in random order."""

    @classmethod
    def of(cls, y: Any, regression: bool) -> "Targets":
        values = pd.Series(y).rank().to_numpy() if regression else pd.factorize(y)[0]
        return cls(values, regression, np.random.default_rng(0).permutation(len(values)))

    def sorted_by(self, cells: Any) -> Ints:
        """The rows in order, blanks last. Ties are shuffled, as a file may be sorted by target."""
        return self.shuffled[np.argsort(cells[self.shuffled])]

    def differences(self, rows: Ints) -> Floats:
        """How far each row's target is from the next one's. In random order the mean is 1."""
        values = self.values[rows]
        if self.regression:
            return np.asarray(np.diff(values) ** 2 / (2 * values.var() or 1.0))
        return np.asarray((np.diff(values) != 0) * len(rows) / (self.by_chance(rows) or 1.0))

    def by_chance(self, rows: Ints) -> float:
        """How many of these rows would differ from the next at all, in random order."""
        counts = np.bincount(self.values[rows].astype(np.intp))
        return len(rows) - float(counts @ counts) / len(rows)
