"""Sorting rows by every column, with NumPy's vectorised sort."""

import numpy as np

from cleartree.kernels.cells import pack_keys, rank_keys, select_cells
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import Workers

_CELLS_PER_JOB = 200_000


def sort_cells(matrix: Matrix, rows: Array, columns: Array, cells: Array, workers: Workers) -> None:
    """Fill `cells`, int64 (at least columns, rows), with each column's cells in sorted order.

    A cell names a row by its place in `rows`.
    """
    row_bits = len(rows).bit_length()
    width = -(-_CELLS_PER_JOB // len(rows))

    def sort(first: int) -> None:
        keys = cells[first : min(first + width, len(columns))]
        pack_keys(matrix, rows, first, keys, row_bits)
        keys[:, : len(rows)].sort(axis=1)
        rank_keys(matrix, rows, first, keys, row_bits, columns, np.empty(len(rows)))

    workers.map(sort, range(0, len(columns), width))


class Sorter:
    """Sorts any rows of a table. If that is needed `often`, it sorts all once and then selects."""

    def __init__(self, training: TrainingData, *, often: bool = False) -> None:
        self._training = training
        self._sorted: Array | None = None
        if often:
            cells = np.empty((training.matrix.n_columns, training.matrix.n_rows), np.int64)
            self.fill(training.all_rows(), cells)
            self._sorted = cells

    def fill(self, rows: Array, cells: Array) -> None:
        """As `sort_cells`."""
        training = self._training
        if self._sorted is not None:
            places = np.full(training.matrix.n_rows, -1, np.int32)
            places[rows] = np.arange(len(rows))
            if np.count_nonzero(places >= 0) == len(rows):  # a fold may list a row twice
                select_cells(self._sorted, places, cells)
                return
        sort_cells(training.matrix, rows, training.columns, cells, training.workers)
