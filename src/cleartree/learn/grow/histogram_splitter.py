"""One large node, split exactly from its histogram and the few cells that this leaves in doubt.

Nothing here reads a row, so the counts and cells may come from threads or from a cluster.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import (
    CompressedSamples,
    add_aggregates,
    choose_bins,
    deal_cells,
)
from cleartree.kernels.growth import pass_down
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import COLUMN, NODE_STATE, TARGET
from cleartree.kernels.screening import screen_bins
from cleartree.kernels.search import find_split
from cleartree.kernels.summary import describe_histogram
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.grow.sorting import sort_cells
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, LEAF, NODE

MOST_SHRINKAGE = 1000.0
"""Sums lose precision as a node's weight or spread shrinks from where they were counted."""

_ANY_NUMBER = np.zeros(1, COLUMN)


class CandidateBins(NamedTuple):
    """The bins whose cells must be seen."""

    wanted: Array
    """A flag for each column and bin."""
    columns: Array
    """Those that have a wanted bin."""
    n_cells: int
    n_aggregates: int
    """At most so many stand for all the other bins."""


class HistogramSplitter:
    """Has the `nodes`, `values` and `table` of a subtree of one node.

    The steps are `describe`, `screen`, `doubt`, `add_aggregates` and `settle`.
    """

    def __init__(self, training: TrainingData, state: Array) -> None:
        self.training, self.state = training, state
        self.nodes, self.values = np.empty(1, NODE), np.empty((1, training.n_values))
        self.table = np.empty(0, ENTRY)

    def describe(self, histogram: Array) -> None:
        """Sum up the node from the histogram's first column."""
        total, classes = np.empty(histogram.shape[2] + 2), np.empty(histogram.shape[2], np.int64)
        node, state, params = self.nodes[0], self.state[0], self.training.params
        count, self.squares, self.may_split = describe_histogram(
            histogram[0], total, classes, node, state, self.values[0], params
        )
        self.total, self.classes = total[: count + 2], classes[:count]

    def screen(self, histogram: Array) -> Array:
        """The most that a cut in each bin can gain. The task gets the floor to reach."""
        columns = self.training.columns
        if not self.training.multiway:
            return self.bound(histogram, columns)
        one_by_one = zip(histogram[:, None], columns[:, None], strict=True)
        return np.concatenate([self.bound(bins, kind) for bins, kind in one_by_one])

    def bound(self, histogram: Array, columns: Array) -> Array:
        """`screen` for some columns. Where blanks are spread, they must all have the same ones."""
        training, node, state, scored = self.training, self.nodes[0], self.state[0], self
        if training.multiway and histogram[0, BLANK_BIN].any():  # only known rows are scored
            histogram = histogram.copy()
            histogram[:, BLANK_BIN] = 0
            if histogram.any():
                scored = HistogramSplitter(training, self.state.copy())
                scored.describe(histogram)
        bounds, workspace = np.empty((len(histogram), BINS)), training.workspace(0)
        floor = screen_bins(
            histogram,
            scored.classes,
            scored.total,
            node,
            state,
            columns,
            training.params,
            workspace,
            bounds,
        )
        state["floor"] = max(state["floor"], floor)
        return bounds

    def doubt(self, histogram: Array, bounds: Array, single: Array) -> CandidateBins:
        wanted, columns = np.empty(bounds.shape, np.bool_), np.empty(len(bounds), np.uint32)
        n_columns, n_cells, n_stretches = choose_bins(
            histogram, bounds, self.state[0]["floor"], single, wanted, columns
        )
        return CandidateBins(
            wanted, columns[:n_columns], n_cells, n_stretches * len(self.classes) + 1
        )

    def slots(self) -> Array:
        """Each class's place among those in the node; none for regression."""
        return self.classes.searchsorted(np.arange(self.training.params["n_classes"]))

    def add_aggregates(
        self,
        histogram: Array,
        bounds: Array,
        doubt: CandidateBins,
        edges: Array,
        samples: CompressedSamples,
        count: int,
    ) -> CompressedSamples:
        """The whole digest, from one that has `count` real cells and room for the rest."""
        floor, stretch = self.state[0]["floor"], np.empty(histogram.shape[2:])
        count = add_aggregates(
            histogram, self.classes, bounds, floor, doubt.wanted, edges, stretch, samples, count
        )
        return CompressedSamples(
            samples.values[:count], samples.owners[:count], samples.targets[:count]
        )

    def settle(self, samples: CompressedSamples) -> bool:
        """Find the split. False if, with weights far apart, rounding put the floor above it."""
        training, count = self.training, len(samples.values)
        values = Matrix.of(samples.values[:, None])._replace(column_step=0)
        mixed, cells = np.empty((1, count), np.int64), np.empty(count, np.int64)
        sort_cells(values, np.arange(count, dtype=np.int32), _ANY_NUMBER, mixed, training.workers)
        workspace, columns, params = training.workspace(count), training.columns, training.params
        deal_cells(mixed[0], samples, columns, cells, workspace.spans)
        node, state, table = self.nodes[0], self.state[0], np.empty(len(workspace.keys), ENTRY)
        state["start"] = state["stop"] = 0  # `spans` alone say where a digest's columns are
        find_split(
            cells,
            samples.targets,
            self.total,
            node,
            state,
            columns,
            params,
            workspace,
            table,
            training.multiway,
        )
        place_thresholds(values, self.nodes, self.state, columns, params)
        self.table = table[: node["table_size"]]
        return bool(node["feature"] != LEAF or state["floor"] < params["min_gain"])

    def child_state(self, branch: int) -> Array:
        direction = int(self.training.columns["direction"][self.nodes[0]["feature"]])
        state = np.zeros(1, NODE_STATE)
        pass_down(self.state[0], state[0], branch, direction)
        return state


def empty_samples(training: TrainingData, size: int) -> CompressedSamples:
    values = np.empty(size, training.matrix.flat.dtype)
    return CompressedSamples(values, np.empty(size, np.uint32), np.empty(size, TARGET))
