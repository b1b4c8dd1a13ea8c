"""The passes over the rows of a large node. Each works on any block of them, and the results of
the blocks add up or join.

A histogram is indexed by column, bin, class and lane. The lanes hold the count of rows and, if
rows have weights, their weight. Regression has one class and four lanes: count, weight, and the
weighted sum and sum of squares of y around the node's centre.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, unsigned
from cleartree.kernels.intrinsics import add_lanes, lowest_bit, prefetch
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.kernels.routing import route

REGRESSION_LANES = 4
PADDED_BINS = BINS + 13
"""Unpadded, the same bin of every column would compete for the same few places in the cache."""
_AHEAD = 32
_TILE = 1024
_MIXED = 2
"""The branch of a bin whose values don't all take the same one."""


class Binned(NamedTuple):
    """The table, with the bin of every value."""

    matrix: Matrix
    codes: Array
    """uint8 (rows, columns), in row order."""
    y: Array
    """float64 (rows,): the number, or the position of the class."""
    weights: Array
    """float64 (rows,), or empty if they are all one."""


@inlined
def _prefetch_codes(data: Binned, rows: Array, place: int, first: int, last: int) -> int:
    """Prefetch the bins of `rows[place]`, from column `first` to `last`. Returns that row."""
    row = rows[unsigned(min(place, len(rows) - 1))]
    prefetch(data.codes, row * data.matrix.n_columns + first)
    prefetch(data.codes, row * data.matrix.n_columns + last)
    return signed(row)


@inlined
def _add_row(histogram: Array, codes: Array, at: int, step: int, lanes: tuple[float, ...]) -> None:
    # Reading four bins before adding to any is twice as fast where a load waits for earlier stores.
    in_fours = len(codes) & ~3
    for first in range(0, in_fours, 4):
        one, two = codes[unsigned(first)], codes[unsigned(first + 1)]
        for code in (one, two, codes[unsigned(first + 2)], codes[unsigned(first + 3)]):
            add_lanes(histogram, at + code * step, lanes)
            at += PADDED_BINS * step
    for code in codes[in_fours:]:
        add_lanes(histogram, at + code * step, lanes)
        at += PADDED_BINS * step


@kernel
def count_rows(data: Binned, rows: Array, centre: float, histogram: Array) -> None:
    """Add `rows`, int32 (rows,), to `histogram`: float64 (columns, PADDED_BINS, classes, lanes).

    A histogram with fewer columns than the table counts the first ones.
    """
    n_lanes, first, last = histogram.shape[3], signed(0), len(histogram) - 1
    step = histogram.shape[2] * n_lanes
    for place in range(len(rows)):
        later = _prefetch_codes(data, rows, place + _AHEAD, first, last)
        prefetch(data.y, later)
        prefetch(data.weights, later)
        row = unsigned(rows[place])
        codes = data.codes[row, : len(histogram)]
        y, weight = data.y[row], data.weights[row] if len(data.weights) else 1.0
        if n_lanes == 1:
            _add_row(histogram, codes, int(y), step, (1.0,))
        elif n_lanes == 2:
            _add_row(histogram, codes, int(y) * 2, step, (1.0, weight))
        else:
            amount = weight * (y - centre)
            lanes = (1.0, weight, amount, amount * (y - centre))
            _add_row(histogram, codes, signed(0), signed(REGRESSION_LANES), lanes)


@kernel
def count_finely(
    data: Binned, rows: Array, places: Array, edges: Array, centre: float, histograms: Array
) -> None:
    """Count some bins again for `rows`, int32 (rows,), each cut into sub-bins of equal width.

    - places: int64 (columns, BINS), each bin's index in `histograms`, or -1 to skip it.
    - edges: float64 (columns, BINS).
    - histograms: float64 (bins counted, sub-bins, classes, lanes). Added to.
    """
    _, n_sub_bins, n_classes, n_lanes = histograms.shape
    for start in range(0, len(rows), _TILE):
        for column in range(len(places)):
            for row in rows[start : start + _TILE]:
                code = signed(data.codes[unsigned(row), column])
                if places[column, code] < 0:
                    continue
                low = edges[column, code - 1] if code else -np.inf
                along = (value_at(data.matrix, row, column) - low) / (edges[column, code] - low)
                sub_bin = min(int(along * n_sub_bins), n_sub_bins - 1) if along > 0 else 0
                y, weight = data.y[row], data.weights[row] if len(data.weights) else 1.0
                lanes = histograms[places[column, code], sub_bin, int(y) if n_classes > 1 else 0]
                lanes[0] += 1.0
                if n_lanes > 1:
                    lanes[1] += weight
                if n_lanes == REGRESSION_LANES:
                    lanes[2] += weight * (y - centre)
                    lanes[3] += weight * (y - centre) ** 2


@kernel
def collect_cells(data: Binned, rows: Array, columns: Array, wanted: Array, found: Array) -> int:
    """List the values of `rows`, int32 (rows,), that lie in wanted bins. Returns how many.

    - columns: uint32 (some,), rising: the columns to look at.
    - wanted: bool (all columns, BINS).
    - found: int64 (enough,). Filled with `row << 32 | column` for each value.
    """
    count, first, last = unsigned(0), signed(columns[0]), signed(columns[-1])
    for start in range(0, len(rows), 64):
        tile = rows[start : start + 64]
        for place in range(len(tile)):
            _prefetch_codes(data, rows, start + place + 64, first, last)
        for column in columns:
            flags, codes, hits = wanted[column], data.codes[:, column], unsigned(0)
            for place in range(len(tile)):  # one bit a row, so that the loop has no branch
                hits |= unsigned(flags[codes[unsigned(tile[place])]]) << unsigned(place)
            while hits:
                found[count] = unsigned(tile[lowest_bit(hits)]) << unsigned(32) | unsigned(column)
                count, hits = count + unsigned(1), hits & hits - unsigned(1)
    return signed(count)


@kernel
def route_rows(
    data: Binned, rows: Array, node: Record, table: Array, edges: Array, parted: Array, spare: Array
) -> int:
    """Partition `rows`, int32 (rows,), by a NODE's two-way test. Returns the first branch's size.

    - table: ENTRY (entries,), the test's categories.
    - edges: float64 (BINS,), those of the tested column.
    - parted: int32 (rows,). Filled with the rows of the first branch.
    - spare: int32 (rows + BINS,). Filled with those of the second; its end is scratch.
    """
    column, sides = signed(node.feature), spare[len(rows) :]
    for code in range(BLANK_BIN):
        sides[code] = route(node, table, edges[code])
        straddles = (code == 0 or edges[code - 1] < node.threshold) and node.threshold < edges[code]
        if straddles or edges[0] == np.inf:
            sides[code] = _MIXED
    sides[BLANK_BIN] = node.missing
    codes, n_columns = data.codes[:, column], data.matrix.n_columns
    n_right = unsigned(0)
    for place in range(len(rows)):
        row = rows[place]
        later = rows[unsigned(min(place + 2 * _AHEAD, len(rows) - 1))]
        prefetch(data.codes, later * n_columns + column)
        right = unsigned(sides[codes[unsigned(row)]])
        if right == _MIXED:
            right = unsigned(route(node, table, value_at(data.matrix, row, column)))
        parted[unsigned(place) - n_right] = spare[n_right] = row
        n_right += right
    return len(rows) - signed(n_right)
