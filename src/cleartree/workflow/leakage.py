"""Columns that give the target away by themselves, as one worked out from it would.

Sorted by such a column, each row has nearly the target of its neighbour. So the disagreement
between neighbours, against that between any two rows, measures what the column leaves unexplained.
It has no fitted parameters, so a column gains nothing by having many values.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cleartree.data.division import hashed_draws
from cleartree.data.encode import encode_for
from cleartree.data.repeats import row_hashes
from cleartree.data.target import encode_target
from cleartree.reporting.notes import DataNote
from cleartree.tree.model import Model
from cleartree.tree.schema import Schema
from cleartree.tree.tree import Floats, Ints

MOST_ROWS = 20_000
"""Enough rows to detect such a column."""

_UNEXPLAINED_CLASSES = 0.05
_UNEXPLAINED_NUMBERS = 0.01
_LEAST_DISAGREEMENT = 12
"""If neighbours in random order would disagree less often than this, agreement proves little."""
_LUCK = 3
"""In a small table, a column that is merely good can lose this many disagreements by chance."""
_FEW_VALUES = 10
_SALT = 2
"""Keeps these draws apart from those that divide the rows."""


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
        some = cls(hashed_draws(positions, 0, _SALT), values, target.values)._lowest()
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


def leakage_notes(model: Model, sample: LeakageSample) -> list[DataNote]:
    """A warning for each column that gives the target away, the most telling first."""
    schema, values = model.tree.schema, sample.values
    if len(schema.columns) < 2:
        return []  # With one column, predicting from it alone is the whole task.
    regression = schema.classes is None
    # Shuffled, or a file sorted by its target would put like targets together within ties.
    rows = np.random.default_rng(0).permutation(len(values))
    values, y = values[rows], sample.y[rows]
    # Numbers go by their ranks, so that a few extremes don't decide.
    truth = pd.Series(y).rank().to_numpy() if regression else pd.factorize(y)[0]
    originals = ~pd.Series(row_hashes(values)).duplicated().to_numpy()

    found = []
    for column, cells in zip(schema.columns, values.T, strict=True):
        order = np.argsort(cells)
        ranked = cells[order]
        # Copies of a row agree with each other whatever the column says.
        if np.count_nonzero(ranked[1:] > ranked[:-1]) >= _FEW_VALUES:
            order = order[originals[order]]
        found.append((_unexplained(truth[order], regression), column.name))
    limit = _UNEXPLAINED_NUMBERS if regression else _UNEXPLAINED_CLASSES
    return [
        DataNote("gives away", {"column": name, "target": schema.target or "y"})
        for share, name in sorted(found)
        if share <= limit
    ]


def _unexplained(truth: Floats, regression: bool) -> float:
    """From 0, if the order of the rows settles the target, to about 1, if it says nothing."""
    counts = np.bincount(truth.astype(np.intp))
    by_chance = len(truth) - float(counts @ counts) / len(truth)
    if by_chance < _LEAST_DISAGREEMENT:
        return 1.0
    if regression:
        return float(np.mean(np.diff(truth) ** 2) / (2 * truth.var()))
    # Even a perfect order must pass from each class to the next.
    needed = int(np.count_nonzero(counts)) - 1
    if by_chance - needed < _LEAST_DISAGREEMENT:
        return 1.0
    excess = int(np.count_nonzero(np.diff(truth))) - needed
    return (excess + _LUCK) / (by_chance - needed) if excess else 0.0
