"""The passes over large nodes' rows, in blocks that threads share.

Nothing here decides anything. Blocks have a fixed size, so that sums don't depend on the number
of threads.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import CompressedSamples, read_cells
from cleartree.kernels.histograms import (
    NODE,
    PADDED_BINS,
    REGRESSION_LANES,
    RESULT,
    START,
    STOP,
    Binned,
    collect_cells,
    count_rows,
    join_blocks,
    route_rows,
)
from cleartree.kernels.records import TARGET
from cleartree.learn.training_data import TrainingData
from cleartree.tuning import TUNING

Ranges = Iterable[tuple[int, int, int]]
"""For some nodes: the place among all, where the rows start, and how many they are."""


class CellRequest(NamedTuple):
    """The bins whose values some nodes want, and how each node reads their targets."""

    marks: Array
    slots: Array
    centres: Array


def histogram_shape(training: TrainingData) -> tuple[int, int, int, int]:
    """Columns, bins, classes and lanes."""
    lanes = 1 + bool(len(training.weights)) if training.schema.classes else REGRESSION_LANES
    return training.matrix.n_columns, PADDED_BINS, training.n_values, lanes


def empty_histograms(count: int, shape: tuple[int, ...]) -> Array:
    """They start on a cache line, so that a bin's lanes never straddle two."""
    size = count * math.prod(shape)
    room = np.empty(size + 8)
    start = -room.__array_interface__["data"][0] % 64 // 8
    return room[start : start + size].reshape(count, *shape)


def empty_samples(training: TrainingData, size: int) -> CompressedSamples:
    values = np.empty(size, training.matrix.flat.dtype)
    return CompressedSamples(values, np.empty(size, np.uint32), np.empty(size, TARGET))


class Blocks:
    """The rows of some nodes, which lie in ranges of one list."""

    def __init__(
        self, training: TrainingData, data: Binned, rows: Array, ranges: Ranges, lanes: int = 0
    ) -> None:
        """For counting, give a bin's `lanes`: a block's histogram must stay small beside it."""
        self._training, self._data, self._rows = training, data, rows
        most, listed, edges, room = max(TUNING.block_rows, 32 * BINS * lanes), list[Any](), [0], 0
        for place, first, n_rows in ranges:
            step = -(-n_rows // -(-n_rows // most))
            for start in range(first, first + n_rows, step):
                if step > room and listed:
                    edges.append(len(listed))
                room = (most if step > room else room) - step
                listed.append((place, start, min(start + step, first + n_rows), -1))
        self._blocks = np.array(listed, np.int64).reshape(-1, 4)
        stops = [*edges[1:], len(listed)]
        self._jobs = [self._blocks[start:stop] for start, stop in zip(edges, stops, strict=True)]
        """Runs of blocks, each about one block's work."""

    def count(self, centres: Array, histograms: Array) -> None:
        """Fill the nodes' `histograms`."""
        blocks, data, rows = self._blocks, self._data, self._rows
        later = 1 + np.flatnonzero(blocks[1:, NODE] == blocks[:-1, NODE])
        blocks[later, RESULT] = np.arange(len(later))
        spares = empty_histograms(len(later), histograms.shape[1:])
        each = self._training.workers.map
        each(lambda job: count_rows(data, rows, job, centres, histograms, spares), self._jobs)
        for spare, node in zip(spares, blocks[later, NODE], strict=True):
            histograms[node] += spare

    def collect(
        self, request: CellRequest, most: Array, room: Array
    ) -> tuple[CompressedSamples, Array]:
        """The values in each node's wanted bins, of which it has at `most` so many.

        With them comes the range that each node has, and after which it has `room` for more.
        """
        blocks, data, each = self._blocks, self._data, self._training.workers.map
        n_columns = data.matrix.n_columns

        def find(job: Array) -> Array:
            sizes = np.minimum(most[job[:, NODE]], (job[:, STOP] - job[:, START]) * n_columns)
            found = np.empty(int(sizes.sum()) + n_columns, np.int64)
            collect_cells(data, self._rows, job, request.marks, found)
            return found[: job[:, RESULT].sum()]

        listed = each(find, self._jobs)
        nodes, sizes = blocks[:, NODE], blocks[:, RESULT].copy()
        counts = np.bincount(nodes, sizes, len(most)).astype(np.int64)
        gaps = room.cumsum() - room
        stops = counts.cumsum() + gaps
        # From here on, a block's columns say what `read_cells` needs of it.
        blocks[:, 1], blocks[:, 2] = sizes, sizes.cumsum() - sizes + gaps[nodes]
        samples = empty_samples(self._training, int(stops[-1] + room[-1]))

        def read(at: int) -> None:
            read_cells(data, listed[at], self._jobs[at], request.slots, request.centres, samples)

        each(read, range(len(listed)))
        return samples, np.column_stack([stops - counts, stops])

    def route(self, nodes: Array, edges: Array, table: Array, spare: Array) -> Array:
        """Put the rows of each node's first branch before the others. Returns how many they are."""

        def route(job: Array) -> None:
            sides = np.empty(BINS, np.uint8)
            route_rows(self._data, self._rows, job, (nodes, edges, table), spare, sides)

        self._training.workers.map(route, self._jobs)
        join_blocks(self._rows, self._blocks, spare)
        return np.bincount(self._blocks[:, NODE], self._blocks[:, RESULT], len(nodes))
