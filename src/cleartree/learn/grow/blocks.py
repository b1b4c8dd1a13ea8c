"""The passes over a large node's rows, in blocks that threads share.

Nothing here decides anything. Blocks have a fixed size, so that sums don't depend on the number
of threads.
"""

import math

import numpy as np

from cleartree.kernels.bins import BINS
from cleartree.kernels.compile import Array, Record
from cleartree.kernels.histograms import (
    PADDED_BINS,
    REGRESSION_LANES,
    collect_cells,
    count_rows,
    route_rows,
)
from cleartree.learn.grow.binning import Bins
from cleartree.learn.training_data import TrainingData
from cleartree.tuning import TUNING


def histogram_shape(training: TrainingData) -> tuple[int, int, int, int]:
    """Columns, bins, classes and lanes."""
    lanes = 1 + bool(len(training.weights)) if training.schema.classes else REGRESSION_LANES
    return training.matrix.n_columns, PADDED_BINS, training.n_values, lanes


class Blocks:
    def __init__(self, training: TrainingData, bins: Bins) -> None:
        self.training, self.bins, self.shape = training, bins, histogram_shape(training)
        self._map = training.workers.map

    def count(self, rows: Array, centre: float, *, totals_only: bool = False) -> Array:
        """The rows' histogram. With `totals_only`, just its first column, which is enough for a
        leaf.
        """

        def count(block: Array) -> Array:
            histogram = _aligned_zeros((1, *self.shape[1:]) if totals_only else self.shape)
            count_rows(self.bins.data, block, centre, histogram)
            return histogram

        # A block's histogram must stay small beside the block's own bins.
        size = max(TUNING.block_rows, 32 * BINS * self.shape[2] * self.shape[3])
        total, *others = self._map(count, _split(rows, size))
        for other in others:
            total += other
        return total

    def collect(self, rows: Array, columns: Array, wanted: Array, n_cells: int) -> list[Array]:
        """For each block, what `collect_cells` lists. There are at most `n_cells` in all."""

        def collect(block: Array) -> Array:
            found = np.empty(min(n_cells, len(block) * len(columns)), np.int64)
            return found[: collect_cells(self.bins.data, block, columns, wanted, found)]

        return self._map(collect, _split(rows, TUNING.block_rows)) if n_cells else []

    def route(self, rows: Array, node: Record, table: Array) -> tuple[Array, Array]:
        """The rows of each branch of a two-way test."""
        edges = self.bins.edges[node["feature"]]

        def route(block: Array) -> tuple[Array, Array]:
            left, right = np.empty_like(block), np.empty(len(block) + BINS, np.int32)
            n_left = route_rows(self.bins.data, block, node, table, edges, left, right)
            return left[:n_left], right[: len(block) - n_left]

        lefts, rights = zip(*self._map(route, _split(rows, TUNING.block_rows)), strict=True)
        return np.concatenate(lefts), np.concatenate(rights)


def _aligned_zeros(shape: tuple[int, ...]) -> Array:
    """Zeros that start on a cache line, so that a bin's lanes never straddle two."""
    size = math.prod(shape)
    room = np.zeros(size + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + size].reshape(shape)


def _split(rows: Array, most: int) -> list[Array]:
    """Blocks of equal size."""
    size = -(-len(rows) // -(-len(rows) // most))
    return [rows[start : start + size] for start in range(0, len(rows), size)]
