"""The passes over the rows of a large node. Each works on any block of them, and the results of
the blocks add up or join. `blocks`, int64 (blocks, 4), gives each one's `NODE`, and where it
`START`s and `STOP`s in `rows`, int32 (any,). What `RESULT` holds depends on the pass.

A histogram is indexed by column, bin, class and lane. The lanes hold the count of rows and, if
rows have weights, their weight. Regression has one class and four lanes: count, weight, and the
weighted sum and sum of squares of y around the node's centre.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN, WANTED
from cleartree.kernels.compile import Array, inlined, kernel, signed, unsigned
from cleartree.kernels.criteria import clear
from cleartree.kernels.intrinsics import add_lanes, lowest_bit, prefetch
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.kernels.partition import copy_items
from cleartree.kernels.routing import route

NODE, START, STOP, RESULT = range(4)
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


@inlined
def _count_block(data: Binned, rows: Array, centre: float, histogram: Array) -> None:
    clear(histogram.reshape(-1))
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
def count_rows(
    data: Binned, rows: Array, blocks: Array, centres: Array, histograms: Array, spares: Array
) -> None:
    """Fill a histogram for each block: its node's, or that of the `spares` which `RESULT` names.

    Both are float64 (some, columns, PADDED_BINS, classes, lanes). With fewer columns than the
    table, they count the first ones. `centres` is float64 (nodes,).
    """
    for block in blocks:
        histogram = histograms[block[NODE]] if block[RESULT] < 0 else spares[block[RESULT]]
        _count_block(data, rows[block[START] : block[STOP]], centres[block[NODE]], histogram)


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
def collect_cells(data: Binned, rows: Array, blocks: Array, marks: Array, found: Array) -> None:
    """List the values of the `blocks` that lie in wanted bins, and set each block's `RESULT` to
    how many it has.

    - marks: uint8 (nodes, columns, BINS).
    - found: int64 (columns + enough,). Filled with `row << 32 | column` for each value; its end
      is scratch.
    """
    count, n_columns = unsigned(0), data.matrix.n_columns
    columns = found[len(found) - n_columns :]
    for block in blocks:
        own, own_marks, before, n_wanted = (
            rows[block[START] : block[STOP]],
            marks[block[NODE]],
            count,
            0,
        )
        for column in range(n_columns):
            columns[n_wanted], most = column, 0
            for code in range(BINS):
                most |= own_marks[column, code]
            n_wanted += most >= WANTED
        for start in range(0, len(own) if n_wanted else 0, 64):
            tile = own[start : start + 64]
            for place in range(len(tile)):
                _prefetch_codes(data, own, start + place + 64, columns[0], columns[n_wanted - 1])
            for column in columns[:n_wanted]:
                flags, hits = own_marks[column], unsigned(0)
                codes = data.codes[:, column]
                for place in range(len(tile)):  # one bit a row, so that the loop has no branch
                    mark = flags[codes[unsigned(tile[place])]]
                    hits |= unsigned(mark) >> unsigned(1) << unsigned(place)
                while hits:
                    found[count] = signed(tile[lowest_bit(hits)]) << 32 | column
                    count, hits = count + unsigned(1), hits & hits - unsigned(1)
        block[RESULT] = count - before


@kernel
def route_rows(
    data: Binned,
    rows: Array,
    blocks: Array,
    tests: tuple[Array, Array, Array],
    spare: Array,
    sides: Array,
) -> None:
    """Part each block's rows by its node's two-way test, and set its `RESULT` to the size of the
    first branch. Those rows move to the front of the block, and the others to the same in `spare`.

    `tests` has each node's NODE, the edges of all bins, and the ENTRY table. `sides`, uint8
    (BINS,), is scratch.
    """
    nodes, all_edges, table = tests
    for block in blocks:
        node, own, others = (
            nodes[block[NODE]],
            rows[block[START] : block[STOP]],
            spare[block[START] :],
        )
        column = signed(node.feature)
        edges, codes = all_edges[column], data.codes[:, column]
        for code in range(BLANK_BIN):
            sides[code] = route(node, table, edges[code])
            above_last = code == 0 or edges[code - 1] < node.threshold
            if (above_last and node.threshold < edges[code]) or edges[0] == np.inf:
                sides[code] = _MIXED
        sides[BLANK_BIN] = node.missing
        n_right = unsigned(0)
        for place in range(len(own)):
            row, later = own[place], own[unsigned(min(place + 2 * _AHEAD, len(own) - 1))]
            prefetch(data.codes, later * data.matrix.n_columns + column)
            right = unsigned(sides[codes[unsigned(row)]])
            if right == _MIXED:
                right = unsigned(route(node, table, value_at(data.matrix, row, column)))
            own[unsigned(place) - n_right] = others[n_right] = row
            n_right += right
        block[RESULT] = len(own) - signed(n_right)


@kernel
def join_blocks(rows: Array, blocks: Array, spare: Array) -> None:
    """After `route_rows`, put each node's rows of the first branch before those of the second."""
    first = 0
    while first < len(blocks):
        stop, end = first, blocks[first, START]
        while stop < len(blocks) and blocks[stop, NODE] == blocks[first, NODE]:
            stop += 1
        for block in blocks[first:stop]:
            if end < block[START]:
                copy_items(rows[block[START] : block[START] + block[RESULT]], rows[end:])
            end += block[RESULT]
        for block in blocks[first:stop]:
            copy_items(spare[block[START] : block[STOP] - block[RESULT]], rows[end:])
            end += block[STOP] - block[START] - block[RESULT]
        first = stop
