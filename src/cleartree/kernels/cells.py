"""Sorting the columns.

A *cell* is one int64: the rank of a value in its column (for a category, its code) above the
number of its row. Sorted cells are all that a search needs; it never looks at a value again.
"""

import numpy as np

from cleartree.kernels.compile import Array, inlined, kernel, signed
from cleartree.kernels.matrix import Matrix, prefetch_value, value_at
from cleartree.kernels.ordering import sort_by

ROW_BITS = 32
ROW = (1 << ROW_BITS) - 1
BLANK_RANK = (1 << 31) - 1
FIRST_BLANK = BLANK_RANK << ROW_BITS
"""Blanks sort last: every cell from this one up is blank."""

_LARGEST = np.iinfo(np.int64).max
_SPARE_FLOAT32_BITS = 29


@inlined
def differ(cell: int, later: int) -> bool:
    """Whether a cell and a later one hold different values."""
    return later > (cell | ROW)


@inlined
def count_known(cells: Array) -> int:
    """How many of these sorted cells are not blank."""
    count = len(cells)
    while count > 0 and cells[count - 1] >= FIRST_BLANK:
        count -= 1
    return count


@kernel
def pack_keys(matrix: Matrix, rows: Array, first_column: int, keys: Array, row_bits: int) -> None:
    """Make integer sort keys for `rows`, int32 (rows,), in the columns from `first_column` on.

    `keys`, int64 (some columns, rows), is filled with the top bits of each value and, in the low
    `row_bits`, its place in `rows`. Sorting the keys orders the values, but for those that agree in
    the top bits.
    """
    top = -1 << row_bits
    for start in range(0, len(rows), 64):  # tiles keep both layouts of the matrix in cache
        tile = rows[start : start + 64]
        for row in rows[start + 64 : start + 128 if matrix.row_step > 1 else 0]:
            prefetch_value(matrix, signed(row), first_column)
            prefetch_value(matrix, signed(row), first_column + len(keys) - 1)
        for column in range(len(keys)):
            packed = keys[column, start:]
            for place in range(len(tile)):
                value = value_at(matrix, tile[place], first_column + column)
                bits = np.float64(value + 0.0).view(np.int64)  # adding zero turns -0.0 into 0.0
                key = bits ^ ((bits >> 63) & _LARGEST) if value == value else _LARGEST
                packed[place] = key & top | start + place


@kernel
def rank_keys(
    matrix: Matrix,
    rows: Array,
    first_column: int,
    keys: Array,
    row_bits: int,
    columns: Array,
    spare: Array,
) -> None:
    """Turn the sorted `keys` of `pack_keys` into cells, in place, and order the near ties.

    `columns` is COLUMN (all columns,). `spare`, float64 (rows,), is scratch.
    """
    place = (1 << row_bits) - 1
    exact = matrix.flat.itemsize == 4 and row_bits <= _SPARE_FLOAT32_BITS
    for offset in range(len(keys)):
        cells, column = keys[offset, : len(rows)], first_column + offset
        nominal = columns[column].nominal
        stop = len(cells)
        while stop > 0 and cells[stop - 1] | place == _LARGEST:
            stop -= 1
            cells[stop] = FIRST_BLANK | cells[stop] & place
        if exact and not nominal:
            rank, previous = 0, 0
            for at in range(stop):
                key = cells[at]
                rank += key | place != previous
                previous = key | place
                cells[at] = rank << ROW_BITS | key & place
            continue
        start = rank = 0
        while start < stop:
            end = start + 1
            while end < stop and cells[end] | place == cells[start] | place:
                end += 1
            if nominal:
                rank = int(value_at(matrix, rows[cells[start] & place], column))
            run, values = cells[start:end], spare[: end - start]
            tied = True
            for at in range(len(run)):
                run[at] &= place
                if len(run) > 1 and not nominal:
                    values[at] = value_at(matrix, rows[run[at]], column)
                    tied &= values[at] == values[0]
            if not tied:
                sort_by(values, run)
            for at in range(len(run)):
                rank += not tied and at > 0 and values[at] != values[at - 1]
                run[at] |= rank << ROW_BITS
            start, rank = end, rank + 1


@kernel
def select_cells(sorted_cells: Array, places: Array, cells: Array) -> None:
    """Take some rows' cells from those of the whole table, which keeps them sorted.

    - sorted_cells: int64 (columns, table rows).
    - places: int32 (table rows,), each row's new number, or -1 to leave it out.
    - cells: int64 (at least columns, rows taken). Filled.
    """
    for column in range(len(sorted_cells)):
        count = 0
        for cell in sorted_cells[column]:
            place = places[cell & ROW]
            cells[column, count] = cell & ~ROW | place & ROW
            count += place >= 0
            if count == cells.shape[1]:
                break
