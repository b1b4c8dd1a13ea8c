"""Columns that give the target away by themselves, as one worked out from it would.

Sorted by such a column, each row has nearly the target of its neighbour. So the disagreement
between neighbours, against that between any two rows, measures what the column leaves unexplained.
"""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cleartree.data.division import LEAKAGE_SALT, hashed_draws
from cleartree.data.encode import encode_for
from cleartree.data.repeats import row_hashes
from cleartree.data.target import encode_target
from cleartree.reporting.notes import DataNote
from cleartree.tree.model import Model
from cleartree.tree.schema import Schema
from cleartree.tree.tree import Flags, Floats, Ints
from cleartree.workflow.neighbours import Targets

MOST_ROWS = 20_000
"""Enough rows to detect such a column."""

_UNEXPLAINED_CLASSES = 0.05
_UNEXPLAINED_NUMBERS = 0.01
_UNEXPLAINED_BY_BLANKS = 0.2
_LEAST_OF_ALL_CLASSES = 0.25
"""Blanks that mark one small class among many don't give the target away."""
_MISPLACED = 0.06
"""The share of neighbours that differ when 3% of the rows are out of place."""
_UNEXPLAINED_IN_ORDER, _UNEXPLAINED_USUAL_NUMBERS = 0.4, 0.004
"""The limits when those are allowed for."""
_LEAST_DISAGREEMENT = 12
"""If neighbours in random order would disagree less often than this, agreement proves little."""
_LUCK = 3
"""In a small table, a column that is merely good can lose this many disagreements by chance."""
_FEW_VALUES = 10


class LeakageSample(NamedTuple):
    """The rows of a partition, or of several, with the lowest draws. They keep their order."""

    draws: Floats
    values: Floats
    y: NDArray[Any]

    @classmethod
    def of(cls, schema: Schema, X: Any, y: Any, positions: Ints | None) -> "LeakageSample":
        """With their `positions` in the table, the same rows are drawn however it is cut up."""
        values = encode_for(schema, X).values
        if positions is None:
            positions = np.arange(len(values), dtype=np.uint64) + row_hashes(values[:100]).sum()
        target = encode_target(y, len(values), regression=schema.classes is None)
        some = cls(hashed_draws(positions, 0, LEAKAGE_SALT), values, target.values)._lowest()
        if target.classes is None:
            return some
        return some._replace(y=np.array(target.classes, object)[some.y.astype(np.intp)])

    @classmethod
    def merged(cls, parts: Sequence["LeakageSample"]) -> "LeakageSample":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))._lowest()

    def _lowest(self) -> "LeakageSample":
        if len(self.draws) <= MOST_ROWS:
            return self
        rows = np.sort(np.argpartition(self.draws, MOST_ROWS)[:MOST_ROWS])
        return LeakageSample(*(array[rows] for array in self))


def leakage_notes(model: Model, sample: LeakageSample, but: Container[str] = ()) -> list[DataNote]:
    """A warning for each column that gives the target away, the most telling first."""
    schema, values = model.tree.schema, sample.values
    if len(schema.columns) < 2:
        return []  # With one column, predicting from it alone is the whole task.
    targets = Targets.of(sample.y, schema.classes is None)
    originals = ~pd.Series(row_hashes(values)).duplicated().to_numpy()
    found = []
    for column, cells in zip(schema.columns, values.T, strict=True):
        rows = targets.sorted_by(cells)
        ranked = cells[rows]
        distinct = int(np.count_nonzero(ranked[1:] > ranked[:-1])) + 1
        # Copies of a row agree with each other whatever the column says.
        rows = rows[originals[rows]] if distinct > _FEW_VALUES else rows
        orders_rows = not column.categories and 2 * distinct > len(rows)
        empty = np.isnan(cells)
        if distinct > _FEW_VALUES:  # A stand-in such as 0 may say that there is nothing to fill in.
            values, counts = np.unique(ranked, return_counts=True)
            empty |= (cells == values[counts.argmax()]) & (counts.max() >= _LEAST_DISAGREEMENT)
        doubt = min(_unexplained(targets, rows, orders_rows), _by_blanks(targets, empty))
        found.append((doubt, column.name))
    return [
        DataNote("gives away", {"column": name, "target": schema.target or "y"})
        for doubt, name in sorted(found)
        if doubt <= 1 and name not in but
    ]


def _unexplained(targets: Targets, rows: Ints, orders_rows: bool) -> float:
    """What the order of the rows leaves of the target, over the most that a giveaway may leave.

    A column that `orders_rows`, as a reference number does, may have a few of them out of place.
    """
    by_chance, differences = targets.by_chance(rows), targets.differences(rows)
    if by_chance < _LEAST_DISAGREEMENT:
        return np.inf
    if targets.regression:
        usual = np.sort(differences)[: -int(_MISPLACED * len(rows)) or None]
        robust = usual.mean() / _UNEXPLAINED_USUAL_NUMBERS if orders_rows else np.inf
        return float(min(differences.mean() / _UNEXPLAINED_NUMBERS, robust))
    # Even a perfect order must pass from each class to the next.
    needed = len(np.unique(targets.values[rows])) - 1
    if by_chance - needed < _LEAST_DISAGREEMENT:
        return np.inf
    excess, limit = np.count_nonzero(differences) - needed, _UNEXPLAINED_CLASSES
    if orders_rows:
        limit = max(min(_MISPLACED * len(rows) / by_chance, _UNEXPLAINED_IN_ORDER), limit)
    return float((excess + _LUCK) / (by_chance - needed) / limit) if excess else 0.0


def _by_blanks(targets: Targets, blank: Flags) -> float:
    """Likewise for the class that goes most with being blank, or with being filled in."""
    if targets.regression or min(blank.sum(), (~blank).sum()) < _LEAST_DISAGREEMENT:
        return np.inf
    codes, share = targets.values.astype(np.intp), blank.mean()
    sizes, both = (np.bincount(codes, weights) / len(codes) for weights in (None, blank))
    # The variance of being of each class, and the part of it that blankness explains.
    variances, explained = sizes * (1 - sizes), (both - share * sizes) ** 2 / (share * (1 - share))
    if explained.sum() <= _LEAST_OF_ALL_CLASSES * variances.sum():
        return np.inf
    return float((1 - (explained / variances).max()) / _UNEXPLAINED_BY_BLANKS)
