"""One large node, split exactly from its histogram and the values in its candidate bins.

Nothing here reads a row, so the counts and values may come from threads or from a cluster.
"""

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import (
    CandidateBins,
    CompressedSamples,
    add_aggregates,
    choose_bins,
    group_by_column,
)
from cleartree.kernels.growth import init_child_state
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
"""A histogram is too imprecise for a node with this many times less weight or squared error than
the sums that it was worked out from.
"""

_ANY_NUMBER = np.zeros(1, COLUMN)
"""The COLUMN under which the values of all columns are sorted together."""


class HistogramSplitter:
    """Builds the `nodes`, `values` and `table` of one node.

    The steps are `describe`, `screen`, `choose_bins`, `add_aggregates` and `find_split`. Before the
    fourth, the caller collects the real values of the bins that were chosen.
    """

    def __init__(self, training: TrainingData, state: Array) -> None:
        self.training, self.state = training, state
        self.nodes, self.values = np.empty(1, NODE), np.empty((1, training.n_values))
        self.table = np.empty(0, ENTRY)

    def describe(self, histogram: Array) -> None:
        """Make the node a leaf, and set `total`, `classes`, `squares` and `may_split`."""
        total, classes = np.empty(histogram.shape[2] + 2), np.empty(histogram.shape[2], np.int64)
        node, state, params = self.nodes[0], self.state[0], self.training.params
        count, self.squares, self.may_split = describe_histogram(
            histogram[0], total, classes, node, state, self.values[0], params
        )
        self.total, self.classes = total[: count + 2], classes[:count]

    def screen(self, histogram: Array) -> Array:
        """The most that a cut in each bin can gain. Raises the state's `floor` on the best gain."""
        columns = self.training.columns
        if not self.training.multiway:
            return self.bound(histogram, columns)
        one_by_one = zip(histogram[:, None], columns[:, None], strict=True)
        return np.concatenate([self.bound(*one) for one in one_by_one])

    def bound(self, histogram: Array, columns: Array) -> Array:
        """`screen` for some columns. For ID3, they must all be blank in the same rows."""
        training, node, state, scored = self.training, self.nodes[0], self.state[0], self
        if training.multiway and histogram[0, BLANK_BIN].any():  # ID3 scores only the known rows
            histogram = histogram.copy()
            histogram[:, BLANK_BIN] = 0
            if histogram.any():
                scored = HistogramSplitter(training, self.state.copy())
                scored.describe(histogram)
        bounds, workspace = np.empty((len(histogram), BINS)), training.workspace(0)
        workspace = workspace._replace(columns=columns)
        floor = screen_bins(histogram, scored.classes, scored.total, node, state, workspace, bounds)
        state["floor"] = max(state["floor"], floor)
        return bounds

    def choose_bins(self, histogram: Array, bounds: Array, edges: Array, single: Array) -> None:
        """Set `bins`, the `columns` that have a wanted bin, and the `n_cells` in those bins.

        All other bins will make at most `n_aggregates`.
        """
        wanted, columns = np.empty(bounds.shape, np.bool_), np.empty(len(bounds), np.uint32)
        floor = self.state[0]["floor"]
        n_columns, self.n_cells, n_runs = choose_bins(
            histogram, bounds, floor, single, wanted, columns
        )
        self.n_aggregates, self.columns = n_runs * len(self.classes) + 1, columns[:n_columns]
        self.bins = CandidateBins(histogram, self.classes, edges, bounds, floor, wanted)

    def slots(self) -> Array:
        """Each class's place among those in the node; none for regression."""
        return self.classes.searchsorted(np.arange(self.training.params["n_classes"]))

    def add_aggregates(self, samples: CompressedSamples, count: int) -> CompressedSamples:
        """Complete `samples`, which have `count` real values and room for `n_aggregates` more."""
        run_sums = np.empty(self.bins.histogram.shape[2:])
        return samples.first(add_aggregates(self.bins, run_sums, samples, count))

    def find_split(self, samples: CompressedSamples) -> bool:
        """Find the split. False if the result can't be relied on.

        That happens when weights are far apart, and rounding puts the floor above the best gain.
        """
        training, count = self.training, len(samples.values)
        values = Matrix.of(samples.values[:, None])._replace(column_step=0)
        mixed, cells = np.empty((1, count), np.int64), np.empty(count, np.int64)
        sort_cells(values, np.arange(count, dtype=np.int32), _ANY_NUMBER, mixed, training.workers)
        workspace, columns, params = training.workspace(count), training.columns, training.params
        group_by_column(mixed[0], samples, columns, cells, workspace.spans)
        node, state, table = self.nodes[0], self.state[0], np.empty(len(workspace.keys), ENTRY)
        state["start"] = state["stop"] = 0  # `spans` alone say where each column's cells are
        find_split(
            cells, samples.targets, self.total, node, state, workspace, table, training.multiway
        )
        place_thresholds(values, self.nodes, self.state, columns, params)
        self.table = table[: node["table_size"]]
        return bool(node["feature"] != LEAF or state["floor"] < params["min_gain"])

    def release(self) -> None:
        """Let go of the histogram, which is far larger than the node."""
        vars(self).pop("bins", None)

    def child_state(self, branch: int) -> Array:
        """The NODE_STATE (1,) of a child."""
        direction = int(self.training.columns["direction"][self.nodes[0]["feature"]])
        state = np.zeros(1, NODE_STATE)
        init_child_state(self.state[0], state[0], branch, direction)
        return state


def empty_samples(training: TrainingData, size: int) -> CompressedSamples:
    values = np.empty(size, training.matrix.flat.dtype)
    return CompressedSamples(values, np.empty(size, np.uint32), np.empty(size, TARGET))
