"""Sorting rows by every column, with NumPy's vectorised sort."""

import numpy as np

from cleartree.kernels.cells import pack_keys, rank_keys
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.workers import Workers

_CELLS_PER_JOB = 200_000


def sort_cells(matrix: Matrix, rows: Array, columns: Array, cells: Array, workers: Workers) -> None:
    """Fill the start of each column's row of `cells`; the cells number `rows` from 0."""
    row_bits = len(rows).bit_length()
    width = -(-_CELLS_PER_JOB // len(rows))

    def sort(first: int) -> None:
        keys = cells[first : min(first + width, len(columns))]
        pack_keys(matrix, rows, first, keys, row_bits)
        keys[:, : len(rows)].sort(axis=1)
        rank_keys(matrix, rows, first, keys, row_bits, columns, np.empty(len(rows)))

    workers.map(sort, range(0, len(columns), width))
