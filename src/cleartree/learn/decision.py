"""One large node, split exactly from its histogram and the few cells that this leaves in doubt.

Nothing here reads a row, so the counts and cells may come from threads or from a cluster.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN
from cleartree.kernels.compile import Array
from cleartree.kernels.digests import Digest, add_stand_ins, choose_bins, deal_cells
from cleartree.kernels.growth import pass_down
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import COLUMN, TARGET, TASK
from cleartree.kernels.screening import screen_bins
from cleartree.kernels.search import find_split
from cleartree.kernels.summary import describe_histogram
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.sorting import sort_cells
from cleartree.learn.training import Training
from cleartree.tree.tree import ENTRY, LEAF, NODE

MOST_SHRINKAGE = 1000.0
"""Sums lose precision as a node's weight or spread shrinks from where they were counted."""

_ANY_NUMBER = np.zeros(1, COLUMN)


class Doubt(NamedTuple):
    """The bins whose cells must be seen."""

    wanted: Array
    """A flag for each column and bin."""
    columns: Array
    """Those that have a wanted bin."""
    n_cells: int
    n_stand_ins: int
    """At most so many stand for all the other bins."""


class Decision:
    """Has the `nodes`, `values` and `table` of a subtree of one node.

    The steps are `describe`, `screen`, `doubt`, `add_stand_ins` and `settle`.
    """

    def __init__(self, training: Training, task: Array) -> None:
        self.training, self.task = training, task
        self.nodes, self.values = np.empty(1, NODE), np.empty((1, training.n_values))
        self.table = np.empty(0, ENTRY)

    def describe(self, histogram: Array) -> None:
        """Sum up the node from the histogram's first column."""
        total, classes = np.empty(histogram.shape[2] + 2), np.empty(histogram.shape[2], np.int64)
        node, task, rules = self.nodes[0], self.task[0], self.training.rules
        count, self.squares, self.may_split = describe_histogram(
            histogram[0], total, classes, node, task, self.values[0], rules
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
        training, node, task, scored = self.training, self.nodes[0], self.task[0], self
        if training.multiway and histogram[0, BLANK_BIN].any():  # only known rows are scored
            histogram = histogram.copy()
            histogram[:, BLANK_BIN] = 0
            if histogram.any():
                scored = Decision(training, self.task.copy())
                scored.describe(histogram)
        bounds, bench = np.empty((len(histogram), BINS)), training.bench(0)
        floor = screen_bins(
            histogram,
            scored.classes,
            scored.total,
            node,
            task,
            columns,
            training.rules,
            bench,
            bounds,
        )
        task["floor"] = max(task["floor"], floor)
        return bounds

    def doubt(self, histogram: Array, bounds: Array, single: Array) -> Doubt:
        wanted, columns = np.empty(bounds.shape, np.bool_), np.empty(len(bounds), np.uint32)
        n_columns, n_cells, n_stretches = choose_bins(
            histogram, bounds, self.task[0]["floor"], single, wanted, columns
        )
        return Doubt(wanted, columns[:n_columns], n_cells, n_stretches * len(self.classes) + 1)

    def slots(self) -> Array:
        """Each class's place among those in the node; none for regression."""
        return self.classes.searchsorted(np.arange(self.training.rules["n_classes"]))

    def add_stand_ins(
        self,
        histogram: Array,
        bounds: Array,
        doubt: Doubt,
        edges: Array,
        digest: Digest,
        count: int,
    ) -> Digest:
        """The whole digest, from one that has `count` real cells and room for the rest."""
        floor, stretch = self.task[0]["floor"], np.empty(histogram.shape[2:])
        count = add_stand_ins(
            histogram, self.classes, bounds, floor, doubt.wanted, edges, stretch, digest, count
        )
        return Digest(digest.values[:count], digest.owners[:count], digest.targets[:count])

    def settle(self, digest: Digest) -> bool:
        """Find the split. False if, with weights far apart, rounding put the floor above it."""
        training, count = self.training, len(digest.values)
        values = Matrix.of(digest.values[:, None])._replace(column_step=0)
        mixed, cells = np.empty((1, count), np.int64), np.empty(count, np.int64)
        sort_cells(values, np.arange(count, dtype=np.int32), _ANY_NUMBER, mixed, training.workers)
        bench, columns, rules = training.bench(count), training.columns, training.rules
        deal_cells(mixed[0], digest, columns, cells, bench.spans)
        node, task, table = self.nodes[0], self.task[0], np.empty(len(bench.keys), ENTRY)
        task["start"] = task["stop"] = 0  # `spans` alone say where a digest's columns are
        find_split(
            cells,
            digest.targets,
            self.total,
            node,
            task,
            columns,
            rules,
            bench,
            table,
            training.multiway,
        )
        place_thresholds(values, self.nodes, self.task, columns, rules)
        self.table = table[: node["table_size"]]
        return bool(node["feature"] != LEAF or task["floor"] < rules["min_gain"])

    def child_task(self, branch: int) -> Array:
        direction = int(self.training.columns["direction"][self.nodes[0]["feature"]])
        task = np.zeros(1, TASK)
        pass_down(self.task[0], task[0], branch, direction)
        return task


def empty_digest(training: Training, size: int) -> Digest:
    values = np.empty(size, training.matrix.flat.dtype)
    return Digest(values, np.empty(size, np.uint32), np.empty(size, TARGET))
