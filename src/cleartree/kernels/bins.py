"""Finding the bin of each value. Bin b holds the values in (edges[b - 1], edges[b]]."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from cleartree.kernels.compile import Array, Record, inlined, kernel, unsigned
from cleartree.kernels.matrix import Matrix, value_at

BINS = 256
BLANK_BIN = BINS - 1

_REACH = 2047
_BLANK_POSITION = 2 * _REACH + 1
_CROWDED = BINS
"""Added to a position's first bin if the position has more than one edge."""
GUIDE = np.dtype(
    [
        ("centre", np.float64),
        ("scale", np.float64),
        ("floor", np.int32),
        ("shift", np.int32),
        ("first_bin", np.uint16, _BLANK_POSITION + 1),
    ],
    align=True,
)
"""A column's look-up table from a rough position to the first bin that can hold the value."""

TILE = 1024

_narrow = cast(Callable[[Any], int], np.int32)  # Vector instructions take twice as many of these.


@inlined
def _size_bits(number: float) -> int:
    return _narrow(np.float32(abs(number)).view(np.int32))


@inlined
def _position(value: float, centre: float, scale: float, floor: int, shift: int) -> int:
    """Rises with the value, as the logarithm of its distance from the centre: fine enough for
    offset, skewed and heavy-tailed columns alike."""
    size = max(_narrow(_size_bits((value - centre) * scale) - floor), _narrow(0))
    distance = min(_narrow(size >> (shift & 31)), _narrow(_REACH))
    position = _narrow(_REACH + distance) if value > centre else _narrow(_REACH - distance)
    return position if value == value else _narrow(_BLANK_POSITION)


@inlined
def _make_guide(edges: Array, guide: Record) -> None:
    count = 0
    while edges[count] < np.inf:
        count += 1
    guide.centre = centre = edges[count // 2] if count else 0.0
    far = max(centre - edges[0], edges[count - 1] - centre) if count else 0.0
    near = max(centre - edges[max(count // 2 - 2, 0)], edges[count // 2 + 1] - centre)
    guide.scale = scale = 1.0 / min(max(far, 1e-300), 1e300)
    top = _size_bits(1.0)
    # Below zero, it would overflow the size of a value far beyond the edges.
    guide.floor, guide.shift = max(min(_size_bits(near * scale), top) - (2 << 23), 0), 0
    while top - guide.floor >> guide.shift >= _REACH:
        guide.shift += 1
    code = 0
    for position in range(_BLANK_POSITION):
        first = code
        while code < count:
            if _position(edges[code], centre, scale, guide.floor, guide.shift) > position:
                break
            code += 1
        guide.first_bin[position] = first + _CROWDED * (code > first + 1)
    guide.first_bin[_BLANK_POSITION] = BLANK_BIN


@kernel
def make_guides(edges: Array, guides: Array) -> None:
    for column in range(len(edges)):
        _make_guide(edges[column], guides[column])


@kernel
def assign_bins(
    matrix: Matrix, start: int, edges: Array, guides: Array, codes: Array, values: Array
) -> None:
    """Fill `codes` for the rows from `start` on. `values` has room for two `TILE`s."""
    positions = values[TILE:].view(np.uint32)
    for first in range(0, len(codes), TILE):
        tile = codes[first : first + TILE]
        for column in range(matrix.n_columns):
            guide, own = guides[column], edges[column]
            centre, scale, floor, shift = guide.centre, guide.scale, guide.floor, guide.shift
            for place in range(len(tile)):
                values[place] = value_at(matrix, start + first + place, column)
            for place in range(len(tile)):
                positions[place] = _position(values[place], centre, scale, floor, shift)
            first_bin, found = guide.first_bin, tile[:, column]
            for place in range(len(tile)):
                value, entry = values[place], first_bin[positions[place]]
                code = unsigned(entry % _CROWDED)
                code += unsigned(value > own[code])  # the usual step, without a branch
                while entry >= _CROWDED and value > own[code]:
                    code += unsigned(1)
                found[place] = code
