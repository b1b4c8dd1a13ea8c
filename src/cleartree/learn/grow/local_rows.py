"""The `Rows` of a table in memory, which threads share."""

import math

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.levels import TO_SEARCH, TO_SORT, Level
from cleartree.learn.grow.binning import Bins
from cleartree.learn.grow.blocks import Blocks, CellRequest, histogram_shape
from cleartree.learn.grow.level_grower import Frontier, runs_of
from cleartree.learn.grow.searching import add_aggregates, search
from cleartree.learn.grow.sorted_subtrees import SortedSubtrees
from cleartree.learn.training_data import TrainingData
from cleartree.tuning import TUNING

_LARGE_CELLS = 160_000
"""In a wide table a node is large from this many rows x columns, though it has fewer rows."""
_SORTING_PAYS = 8
"""A sort serves all the levels below it. With fewer than these, histograms win on fewer rows."""
_BATCH_BYTES, _BATCH_BLOCKS = 1 << 21, 2
"""A step's histograms should stay in the cache, and its samples small."""


def fewest_large_rows(training: TrainingData) -> int:
    """From how many rows a deep node is quicker to split from a histogram than by sorting."""
    enough = TUNING.histogram_rows
    least = min(max(_LARGE_CELLS // training.matrix.n_columns, enough // 4), enough)
    return least * max(1, training.n_values // 8)


class LocalRows:
    """Each open node has a range of one list of rows, which its children then share out."""

    def __init__(
        self, training: TrainingData, bins: Bins, rows: Array, subtrees: SortedSubtrees
    ) -> None:
        """`rows` is reordered."""
        self._training, self._bins, self.single = training, bins, bins.single
        self._rows, self._spare, self._subtrees = rows, np.empty_like(rows), subtrees
        self._shape, self._fewest = histogram_shape(training), fewest_large_rows(training)

    def are_small(self, frontier: Frontier) -> Array:
        levels = np.minimum(
            self._training.params["max_depth"] - frontier.states["depth"], _SORTING_PAYS
        )
        return np.asarray(frontier.opened["size"] < self._fewest * (levels / _SORTING_PAYS) ** 1.5)

    def batches(self, frontier: Frontier) -> list[Frontier]:
        histograms, rows = frontier.histograms, int(frontier.opened["size"].sum())
        shape = (len(frontier.opened), *self._shape) if histograms is None else histograms.shape
        by_rows = rows / (_BATCH_BLOCKS * TUNING.block_rows) if shape[1] > 1 else 0
        return list(runs_of(frontier, math.ceil(max(8 * math.prod(shape) / _BATCH_BYTES, by_rows))))

    def count(self, frontier: Frontier, places: Array) -> None:
        assert frontier.histograms is not None
        blocks = self._blocks(frontier.opened, places, math.prod(self._shape[2:]))
        blocks.count(frontier.states["centre"].copy(), frontier.histograms)

    def search(self, level: Level) -> Array:
        opened, status = level.opened, level.opened["status"]
        most = TUNING.most_candidate_share * self._shape[0] * opened["size"]
        status[opened["n_cells"] > most] = TO_SORT
        searched = status == TO_SEARCH
        request = CellRequest(level.marks, level.slots, level.states["centre"].copy())
        blocks = self._blocks(opened, np.flatnonzero(searched & (opened["n_cells"] > 0)))
        samples, ranges = blocks.collect(
            request, opened["n_cells"], opened["n_aggregates"] * searched
        )
        add_aggregates(level, self._bins.edges, samples, ranges)
        return search(self._training, level, samples, ranges)

    def divide(self, level: Level, table: Array, children: Frontier) -> None:
        parents, starts, sizes = (
            children.opened["parent"][::2],
            children.opened["start"],
            children.opened["size"],
        )
        blocks = self._blocks(level.opened, parents)
        sizes[::2] = blocks.route(level.nodes, self._bins.edges, table, self._spare)[parents]
        sizes[1::2] = level.opened["size"][parents] - sizes[::2]
        starts[::2] = level.opened["start"][parents]
        starts[1::2] = starts[::2] + sizes[::2]

    def grow_small(self, frontier: Frontier) -> None:
        del self._spare, self._bins
        ranges = frontier.opened[["start", "size"]].tolist()
        rows = [self._rows[start : start + size] for start, size in ranges]
        self._subtrees.grow(frontier.opened, frontier.states, rows)

    def _blocks(self, opened: Array, places: Array, lanes: int = 0) -> Blocks:
        own = opened[places]
        ranges = zip(places.tolist(), own["start"].tolist(), own["size"].tolist(), strict=True)
        return Blocks(self._training, self._bins.data, self._rows, ranges, lanes)
