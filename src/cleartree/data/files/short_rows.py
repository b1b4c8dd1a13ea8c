"""Whether a row with too few cells lacks its last ones, or has lost one further left."""

import math

import numpy as np
import pyarrow.compute as pc

from cleartree.data.files.cells import Arrow, Grid, Mask, Rows, among, filled, matches, trimmed
from cleartree.data.files.numbers import Floats, either_way

_FEW = 2
"""More short rows than this are the habit of a program that omits closing blanks."""


def shifted_row(grid: Grid, short: Rows, full: Mask, last: int) -> int | None:
    """The first of the `short` rows whose final cell may belong in the `last` column."""
    if grid.widths is None or not full.any():
        return None
    few, suspects = len(short) <= _FEW, []
    for width in np.unique(grid.widths[short]).tolist():
        rows, column = short[grid.widths[short] == width], grid.columns[width - 1]
        ends = _plain(column.take(rows))
        here, there = (_misfit(ends, c.filter(full), few) for c in (column, grid.columns[last]))
        doubtful = (there < here) | (few & (there == 0))
        suspects += rows[doubtful & filled(ends)].tolist()
    return min(suspects, default=None)


def _misfit(cells: Arrow, column: Arrow, by_size: bool) -> Floats:
    """0 for a cell like the column's own, more for a stranger, infinity for another kind."""
    known = _plain(pc.unique(column))
    known = known.filter(filled(known))
    numbers, sizes = either_way(known), either_way(cells)
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) * 2 > len(known):
        outside = np.abs(sizes - np.clip(sizes, numbers.min(), numbers.max())) if by_size else 0
        misfit = np.where(np.isfinite(sizes), outside, math.inf)
    else:
        # Dates and names are new in every row, but digits among words are out of place.
        digits = matches(known, r"(?s).*\d.*")
        alike = np.isin(matches(cells, r"(?s).*\d.*"), digits)
        misfit = np.where(alike, 1.0, math.inf)
    return np.where(among(cells, frozenset(known.to_pylist())), 0, misfit)


def _plain(cells: Arrow) -> Arrow:
    return pc.utf8_lower(trimmed(cells))
