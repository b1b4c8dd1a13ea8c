"""Whether a row with too few cells lacks its last ones, or has lost one further left."""

import math
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from cleartree.io.cells import Arrow, Grid, Mask, Rows, among, filled, matches, trimmed
from cleartree.io.numbers import Floats, either_way

_FEW = 2
"""More short rows than this are the habit of a program that omits closing blanks."""
_FAR = 3
"""How many times its column's range a number must lie outside it to look misplaced."""


def shifted_row(grid: Grid, short: Rows, full: Mask, last: int) -> int | None:
    """The first of the `short` rows whose cells may belong further right, up to column `last`."""
    if grid.widths is None or not full.any():
        return None
    few, suspects = len(short) <= _FEW, _with_strays(grid, short, grid.widths[short], full, last)
    for width in np.unique(grid.widths[short]).tolist():
        rows, column = short[grid.widths[short] == width], grid.columns[width - 1]
        ends = _plain(column.take(rows))
        here, there = (_misfit(ends, c.filter(full), few) for c in (column, grid.columns[last]))
        doubtful = (there < here) | (few & (there == 0))
        suspects += rows[doubtful & filled(ends)].tolist()
    return min(suspects, default=None)


def _with_strays(grid: Grid, short: Rows, widths: Rows, full: Mask, last: int) -> list[int]:
    """Rows with a number that is far from its own column's, but among those of the next."""
    rows: list[int] = []
    ranges = [_range(column.filter(full)) for column in grid.columns[: last + 1]]
    for j, ((low, high), (next_low, next_high)) in enumerate(pairwise(ranges)):
        if high > low:
            reaching = short[widths > j]
            values = either_way(_plain(grid.columns[j].take(reaching)))
            far = np.abs(values - np.clip(values, low, high)) > _FAR * (high - low)
            rows += reaching[far & (next_low <= values) & (values <= next_high)].tolist()
    return rows


def _range(column: Arrow) -> tuple[float, float]:
    numbers = either_way(_plain(pc.unique(column)))
    finite = numbers[np.isfinite(numbers)]
    return (finite.min(), finite.max()) if len(finite) * 2 > len(numbers) else (math.nan, math.nan)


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
