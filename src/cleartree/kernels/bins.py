"""Finding the bin of each value. Bin b holds the values in (edges[b - 1], edges[b]]."""

import numpy as np

from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, unsigned
from cleartree.kernels.matrix import Matrix, value_at

BINS = 256
BLANK_BIN = BINS - 1

_REACH = 2047
GUIDE = np.dtype(
    [
        ("centre", np.float64),
        ("floor", np.int64),
        ("shift", np.int64),
        ("first_bin", np.uint8, 2 * _REACH + 2),
    ],
    align=True,
)
"""A column's look-up table from a rough position to the first bin that can hold the value."""

TILE = 1024


@inlined
def _size_bits(number: float) -> int:
    return signed(np.float64(abs(number)).view(np.int64))


@inlined
def _position(value: float, centre: float, floor: int, shift: int) -> int:
    """Rises with the value, as the logarithm of its distance from the centre: fine enough for
    offset, skewed and heavy-tailed columns alike."""
    distance = min(max(_size_bits(value - centre) - floor, 0) >> shift, _REACH)
    return _REACH + (distance if value > centre else -distance)


@inlined
def _make_guide(edges: Array, guide: Record) -> None:
    count = 0
    while edges[count] < np.inf:
        count += 1
    guide.centre = centre = edges[count // 2] if count else 0.0
    top = _size_bits(max(centre - edges[0], edges[count - 1] - centre)) if count else 0
    near = max(centre - edges[max(count // 2 - 2, 0)], edges[count // 2 + 1] - centre)
    guide.floor, guide.shift = min(_size_bits(near), top) - (2 << 52), 0
    while top - guide.floor >> guide.shift >= _REACH:
        guide.shift += 1
    code = 0
    for position in range(len(guide.first_bin)):
        while code < count and _position(edges[code], centre, guide.floor, guide.shift) < position:
            code += 1
        guide.first_bin[position] = code


@kernel
def make_guides(edges: Array, guides: Array) -> None:
    for column in range(len(edges)):
        _make_guide(edges[column], guides[column])


@kernel
def assign_bins(
    matrix: Matrix, start: int, edges: Array, guides: Array, codes: Array, values: Array
) -> None:
    """Fill `codes` for the rows from `start` on. `values` has room for a `TILE`."""
    for first in range(0, len(codes), TILE):
        tile = codes[first : first + TILE]
        for column in range(matrix.n_columns):
            guide, own = guides[column], edges[column]
            centre, floor, shift, first_bin = (
                guide.centre,
                guide.floor,
                guide.shift,
                guide.first_bin,
            )
            for place in range(len(tile)):
                values[place] = value_at(matrix, start + first + place, column)
            positions = values[TILE:].view(np.uint64)
            for place in range(len(tile)):
                positions[place] = _position(values[place], centre, floor, shift)
            for place in range(len(tile)):
                value = values[place]
                code = unsigned(first_bin[positions[place]])
                code += unsigned(value > own[code])  # the usual step, without a branch
                while value > own[code]:
                    code += unsigned(1)
                tile[place, column] = code if value == value else unsigned(BLANK_BIN)
