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

from cleartree.data.encode import encode_for
from cleartree.data.labels import categorise
from cleartree.data.raw import raw_column
from cleartree.data.repeats import row_hashes
from cleartree.data.target import encode_target
from cleartree.reporting.notes import DataNote
from cleartree.tree.schema import Schema
from cleartree.tree.tree import Floats, Ints

MOST_ROWS = 20_000
"""A sample of this size settles it."""

_UNEXPLAINED_CLASSES = 0.05
_UNEXPLAINED_NUMBERS = 0.01
_LEAST_DISAGREEMENT = 12
"""If neighbours in random order would disagree less often than this, agreement proves little."""
_LUCK = 3
"""In a small table, a column that is merely good can lose this many disagreements by chance."""
_FEW_VALUES = 10


class Sample(NamedTuple):
    """The rows of a partition, or of several, that drew the lowest lots. They keep their order."""

    lots: Floats
    values: Floats
    y: NDArray[Any]


def sample_rows(schema: Schema, X: Any, y: Any) -> Sample | None:
    values = encode_for(schema, X).values
    if not len(values):
        return None
    # Seeded by the rows, so that each partition draws its own lots, and the same ones every time.
    lots = np.random.default_rng(row_hashes(values[:100])).random(len(values))
    rows, target = _lowest(lots), encode_target(y, len(values), regression=schema.classes is None)
    truth = target.values[rows]
    if target.classes is not None:
        truth = np.array(target.classes, object)[truth.astype(np.intp)]
    return Sample(lots[rows], values[rows], truth)


def merge_samples(samples: Sequence[Sample | None]) -> Sample | None:
    if not (present := [sample for sample in samples if sample is not None]):
        return None
    lots, values, y = map(np.concatenate, zip(*present, strict=True))
    rows = _lowest(lots)
    return Sample(lots[rows], values[rows], y[rows])


def _lowest(lots: Floats) -> Ints:
    return np.sort(np.argpartition(lots, min(len(lots) - 1, MOST_ROWS))[:MOST_ROWS])


def giveaways_in(schema: Schema, sample: Sample | None) -> list[DataNote]:
    if sample is None:
        return []
    truth = sample.y if schema.classes is None else categorise(raw_column(sample.y, "y"))[0]
    return _giveaways(schema, sample.values, truth)


def giveaway_notes(schema: Schema, X: Any, y: Any) -> list[DataNote]:
    """A warning for each such column, the most telling first."""
    values = encode_for(schema, X).values
    truth = encode_target(y, len(values), regression=schema.classes is None).values
    return _giveaways(schema, values, truth)


def _giveaways(schema: Schema, values: Floats, truth: Floats) -> list[DataNote]:
    if len(schema.columns) < 2:
        return []  # With one column, predicting from it alone is the whole task.
    regression = schema.classes is None
    # Shuffled, or a file sorted by its target would put like targets together within ties.
    rows = np.random.default_rng(0).choice(len(truth), min(len(truth), MOST_ROWS), replace=False)
    values, truth = values[rows], truth[rows]
    if regression:
        truth = pd.Series(truth).rank().to_numpy()  # so that a few extremes don't decide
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
