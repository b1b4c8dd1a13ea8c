"""Finding the bin of each value. Bin b holds the values in (edges[b - 1], edges[b]].

A search among the edges would be slow, so a value's rough *position* is looked up in a table.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from cleartree.kernels.compile import Array, Record, inlined, kernel, unsigned
from cleartree.kernels.matrix import Matrix, value_at

BINS = 256
BLANK_BIN = BINS - 1
SKIPPED, CANDIDATE, WANTED = range(3)
"""A bin's *mark* at a node: it can't hold the best cut; it may; its values are needed too."""

_REACH = 2047
_BLANK_POSITION = 2 * _REACH + 1
_SEVERAL_EDGES = BINS
"""Added to a position's `first_bin` if more than two edges have that position."""
LOOKUP = np.dtype(
    [
        ("centre", np.float64),
        ("scale", np.float64),
        ("floor", np.int32),
        ("shift", np.int32),
        ("aligned", np.bool_),  # every edge is the last value of its position, so none need be read
        ("first_bin", np.uint16, _BLANK_POSITION + 1),
    ],
    align=True,
)
"""A column's table from a position to its first bin, and the arguments of `_position`."""

_MOST_HALVINGS = 100
TILE = 256
"""The rows that are binned together."""

_narrow = cast(Callable[[Any], int], np.int32)  # Vector instructions take twice as many of these.


@inlined
def _size_bits(number: float) -> int:
    return _narrow(np.float32(abs(number)).view(np.int32))


@inlined
def _position(value: float, centre: float, scale: float, floor: int, shift: int) -> int:
    """A number from 0 to `_BLANK_POSITION` that rises with the value.

    It follows the logarithm of the distance from the centre, which is fine enough for offset,
    skewed and heavy-tailed columns alike.
    """
    size = max(_narrow(_size_bits((value - centre) * scale) - floor), _narrow(0))
    distance = min(_narrow(size >> (shift & 31)), _narrow(_REACH))
    position = _narrow(_REACH + distance) if value > centre else _narrow(_REACH - distance)
    return position if value == value else _narrow(_BLANK_POSITION)


@inlined
def _make_lookup(edges: Array, lookup: Record) -> None:
    count = 0
    while edges[count] < np.inf:
        count += 1
    lookup.centre = centre = edges[count // 2] if count else 0.0
    far = max(centre - edges[0], edges[count - 1] - centre) if count else 0.0
    near = max(centre - edges[max(count // 2 - 2, 0)], edges[count // 2 + 1] - centre)
    lookup.scale = scale = 1.0 / min(max(far, 1e-300), 1e300)
    top = _size_bits(1.0)
    # Below zero, it would overflow the size of a value far beyond the edges.
    lookup.floor, lookup.shift = max(min(_size_bits(near * scale), top) - (2 << 23), 0), 0
    while top - lookup.floor >> lookup.shift >= _REACH:
        lookup.shift += 1
    code, lookup.aligned = 0, False
    for position in range(_BLANK_POSITION):
        first = code
        while code < count:
            if _position(edges[code], centre, scale, lookup.floor, lookup.shift) > position:
                break
            code += 1
        lookup.first_bin[position] = first + _SEVERAL_EDGES * (code > first + 2)
    lookup.first_bin[_BLANK_POSITION] = BLANK_BIN


@kernel
def make_lookups(edges: Array, lookups: Array) -> None:
    """Fill `lookups`, LOOKUP (columns,), from `edges`, float64 (columns, BINS), padded with inf."""
    for column in range(len(edges)):
        _make_lookup(edges[column], lookups[column])


@kernel
def align_edges(edges: Array, lookup: Record, rounded: Array) -> None:
    """Move a column's edges up to the ends of their positions, if that leaves nearly all apart.

    `edges` is float64 (BINS,). `rounded`, (BINS,) of the table's type, is scratch.
    """
    centre, scale, floor, shift = lookup.centre, lookup.scale, lookup.floor, lookup.shift
    count = merged = 0
    while edges[count] < np.inf:
        low, high = edges[count], edges[count] + 2 / scale
        position = _position(low, centre, scale, floor, shift)
        for _ in range(_MOST_HALVINGS):
            rounded[count] = low / 2 + high / 2
            middle = np.float64(rounded[count])
            if not low < middle < high:
                break
            same = _position(middle, centre, scale, floor, shift) == position
            low, high = (middle, high) if same else (low, middle)
        else:
            return
        if _position(high, centre, scale, floor, shift) == position or not high < np.inf:
            return
        rounded[count] = low
        merged, count = merged + (count > 0 and rounded[count - 1] == low), count + 1
    lookup.aligned = merged < BINS // 16
    for code in range(count if lookup.aligned else 0):
        edges[code] = rounded[code]


@kernel
def assign_bins(
    matrix: Matrix,
    start: int,
    edges: Array,
    lookups: Array,
    codes: Array,
    values: Array,
) -> None:
    """Fill `codes`, uint8 (rows, columns), with the bins of the matrix's rows from `start` on.

    `edges` and `lookups` are as in `make_lookups`. `values`, float64 (2 x TILE,), is scratch.
    """
    positions = values[TILE:].view(np.uint32)
    for first in range(0, len(codes), TILE):
        tile = codes[first : first + TILE]
        for column in range(matrix.n_columns):
            lookup, own = lookups[column], edges[column]
            centre, scale, floor, shift = lookup.centre, lookup.scale, lookup.floor, lookup.shift
            for place in range(len(tile)):
                values[place] = value_at(matrix, start + first + place, column)
            for place in range(len(tile)):
                positions[place] = _position(values[place], centre, scale, floor, shift)
            first_bin, found = lookup.first_bin, tile[:, column]
            for place in range(len(tile) if lookup.aligned else 0):
                found[place] = first_bin[positions[place]]
            for place in range(0 if lookup.aligned else len(tile)):
                value, entry = values[place], first_bin[positions[place]]
                code = unsigned(entry % _SEVERAL_EDGES)
                # Without a branch: past one edge, or the two around a value with its own bin.
                code += unsigned(value > own[code]) + unsigned(
                    value > own[(code + unsigned(1)) & unsigned(BLANK_BIN)]
                )
                while entry >= _SEVERAL_EDGES and value > own[code]:
                    code += unsigned(1)
                found[place] = code
