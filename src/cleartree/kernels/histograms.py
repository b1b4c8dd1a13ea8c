"""The passes over the rows of a large node. Each works on any block of them, and the results of
the blocks add up or join.

A histogram is indexed by column, bin, class and lane. The lanes hold the count of rows and, if
rows have weights, their weight. Regression has one class and four lanes: count, weight, and the
weighted sum and sum of squares of y around the node's centre.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN
from cleartree.kernels.compile import Array, Record, inlined, kernel, pasted, signed, unsigned
from cleartree.kernels.intrinsics import add_lanes, prefetch
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.kernels.routing import route

REGRESSION_LANES = 4
_AHEAD = 24
_MIXED = 2


class Binned(NamedTuple):
    matrix: Matrix
    codes: Array
    """The bin of every value, row after row."""
    y: Array
    weights: Array
    """Empty if they are all one."""


@pasted
def _codes_of(data: Binned, rows: Array, place: int) -> Array:
    """The bins of one of `rows`; those of a later one start on their way to the cache."""
    width = data.matrix.n_columns
    later = rows[unsigned(min(place + _AHEAD, len(rows) - 1))] * width
    prefetch(data.codes, later)
    prefetch(data.codes, later + width - 1)
    return data.codes[unsigned(rows[place])]  # type: ignore[no-any-return]


@inlined
def _add_row(histogram: Array, codes: Array, at: int, step: int, lanes: tuple[float, ...]) -> None:
    for column in range(len(codes)):
        add_lanes(histogram, at + codes[column] * step, lanes)
        at += BINS * step


@kernel
def count_rows(data: Binned, rows: Array, centre: float, histogram: Array) -> None:
    n_lanes = histogram.shape[3]
    step = histogram.shape[2] * n_lanes
    for place in range(len(rows)):
        codes, row = _codes_of(data, rows, place), unsigned(rows[place])
        prefetch(data.y, rows[unsigned(min(place + _AHEAD, len(rows) - 1))])
        y, weight = data.y[row], data.weights[row] if len(data.weights) else 1.0
        if n_lanes == 1:
            _add_row(histogram, codes, int(y), step, (1.0,))
        elif n_lanes == 2:
            _add_row(histogram, codes, int(y) * 2, step, (1.0, weight))
        else:
            amount = weight * (y - centre)
            _add_row(
                histogram, codes, int(y * 0), step, (1.0, weight, amount, amount * (y - centre))
            )


@kernel
def collect_cells(data: Binned, rows: Array, columns: Array, wanted: Array, found: Array) -> int:
    """List as (row << 32 | column) the cells of `columns` whose bins are `wanted`; count them.

    `found` needs one place more than that count.
    """
    count = unsigned(0)
    for place in range(len(rows)):
        codes, row = _codes_of(data, rows, place), signed(rows[place]) << 32
        for column in columns:
            found[count] = row | column
            count += unsigned(wanted[column, codes[column]])
    return signed(count)


@kernel
def route_rows(
    data: Binned, rows: Array, node: Record, table: Array, edges: Array, parted: Array, spare: Array
) -> int:
    """Write the rows of the first branch to `parted` and those of the second to `spare`.

    Returns how many take the first. `edges` are those of the tested column.
    """
    column, sides = signed(node.feature), spare[len(rows) :]
    for code in range(BLANK_BIN):
        sides[code] = route(node, table, edges[code])
        straddles = (code == 0 or edges[code - 1] < node.threshold) and node.threshold < edges[code]
        if straddles or edges[0] == np.inf:
            sides[code] = _MIXED
    sides[BLANK_BIN] = node.missing
    n_left = n_right = unsigned(0)
    for place in range(len(rows)):
        row = rows[place]
        later = rows[unsigned(min(place + 2 * _AHEAD, len(rows) - 1))]
        prefetch(data.codes, later * data.matrix.n_columns + column)
        right = unsigned(sides[data.codes[unsigned(row), unsigned(column)]])
        if right == _MIXED:
            right = unsigned(route(node, table, value_at(data.matrix, row, column)))
        parted[n_left] = spare[n_right] = row
        n_left, n_right = n_left + unsigned(1) - right, n_right + right
    return signed(n_left)
