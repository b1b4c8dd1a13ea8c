"""One large node, split exactly from its histogram and the few cells that this leaves in doubt."""

from dataclasses import dataclass

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.digests import Digest, add_stand_ins, choose_bins, deal_cells, read_cells
from cleartree.kernels.growth import pass_down
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import COLUMN, TARGET, TASK, Bench
from cleartree.kernels.screening import screen_bins
from cleartree.kernels.search import find_split
from cleartree.kernels.summary import describe_histogram
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.blocks import Blocks
from cleartree.learn.sorting import sort_cells
from cleartree.tree.tree import ENTRY, LEAF, NODE

LARGE_ROWS = 8_000
"""Smaller nodes are quicker to sort, and then their whole subtree needs no more sorting."""
_LARGE_ROWS_NEAR_LEAVES = 2_000
MOST_IN_DOUBT = 0.2
_MOST_SHRINKAGE = 1000.0
"""Sums lose precision as a node's weight or spread shrinks from where they were counted."""

_ANY_NUMBER = np.zeros(1, COLUMN)


@dataclass
class Bud:
    """A node that is yet to be looked at."""

    rows: Array
    task: Array
    histogram: Array | None = None
    counted_at: tuple[float, float] = (0.0, 0.0)
    """The weight and squares of the largest count that the histogram derives from."""


def is_large(n_rows: int, levels_left: int, n_values: int) -> bool:
    least = LARGE_ROWS if levels_left > 4 else min(_LARGE_ROWS_NEAR_LEAVES, LARGE_ROWS)
    return n_rows >= least * max(1, n_values // 8)


class Fork:
    """Has the `nodes`, `values` and `table` of a subtree of one node."""

    def __init__(self, blocks: Blocks, bud: Bud) -> None:
        self._blocks, self._training, self._bud = blocks, blocks.training, bud
        n_values = self._training.n_values
        self.nodes, self.values = np.empty(1, NODE), np.empty((1, n_values))
        self.table = np.empty(0, ENTRY)
        self._node, self._task = self.nodes[0], bud.task[0]

    def decide(self) -> bool:
        """Describe the node and find its split. False if sorting should do that instead."""
        bud, training = self._bud, self._training
        if bud.histogram is None or not self._describe(bud.histogram):
            bud.histogram, bud.counted_at = self._count_afresh(), (0.0, 0.0)
            if not self._describe(bud.histogram):
                return False
        if not self._may_split:
            return True
        bench = training.bench(len(bud.rows))
        made = self._digest(bud.histogram, bench)
        if made is None:
            return False
        digest, count = made
        values = Matrix.of(digest.values[:count, None])._replace(column_step=0)
        mixed, cells = np.empty((1, count), np.int64), np.empty(count, np.int64)
        sort_cells(values, np.arange(count, dtype=np.int32), _ANY_NUMBER, mixed, training.workers)
        deal_cells(mixed[0], digest, training.columns, cells, bench.spans)
        table = np.empty(len(bench.keys), ENTRY)
        node, task, columns, rules = self._node, self._task, training.columns, training.rules
        find_split(
            cells, digest.targets, self._total, node, task, columns, rules, bench, table, None
        )
        place_thresholds(values, self.nodes, bud.task, columns, rules)
        self.table = table[: node["table_size"]]
        # With weights far apart, rounding can lift the floor above every real cut.
        return bool(node["feature"] != LEAF or task["floor"] < rules["min_gain"])

    def node(self, index: int) -> tuple[Array, Array]:
        return self._node, self._task

    def divide(self) -> list[Bud]:
        """The two children. The larger one's histogram is this one less the smaller one's."""
        bud, training, node = self._bud, self._training, self._node
        direction = int(training.columns["direction"][node["feature"]])
        children = []
        for branch, rows in enumerate(self._blocks.route(bud.rows, node, self.table)):
            children.append(Bud(rows, np.zeros(1, TASK), counted_at=bud.counted_at))
            pass_down(self._task, children[-1].task[0], branch, direction)
        node["n_children"] = 2
        small, large = sorted(children, key=lambda child: len(child.rows))
        levels_left = int(training.rules["max_depth"] - self._task["depth"]) - 1
        large_enough = levels_left and is_large(len(large.rows), levels_left, training.n_values)
        if bud.histogram is not None and large_enough:
            counted = self._blocks.count(small.rows, self._task["centre"])
            bud.histogram -= counted
            large.histogram = bud.histogram
            if is_large(len(small.rows), levels_left, training.n_values):
                small.histogram = counted
        return children

    def finish(self) -> None:
        del self._bud

    def _count_afresh(self) -> Array:
        rows, training = self._bud.rows, self._training
        if not training.schema.classes:
            some = rows[:: len(rows) // 1024 + 1]
            y, weights = training.y[some], training.weights_of(some)
            # A real value near the mean, so that a constant target sums to exactly zero.
            self._task["centre"] = y[np.abs(y - y @ weights / weights.sum()).argmin()]
        deepest = self._task["depth"] == training.rules["max_depth"]
        return self._blocks.count(rows, self._task["centre"], totals_only=deepest)

    def _describe(self, histogram: Array) -> bool:
        """Sum up the node. False if the histogram is too imprecise for it."""
        bud, node, rules = self._bud, self._node, self._training.rules
        total, classes = np.empty(histogram.shape[2] + 2), np.empty(histogram.shape[2], np.int64)
        count, squares, self._may_split = describe_histogram(
            histogram[0], total, classes, node, self._task, self.values[0], rules
        )
        self._total, self._classes = total[: count + 2], classes[:count]
        if histogram.shape[3] == 1:  # plain counts are exact
            return True
        weight = node["weight"]
        bud.counted_at = max(bud.counted_at[0], weight), max(bud.counted_at[1], squares)
        return bool(
            bud.counted_at[0] <= _MOST_SHRINKAGE * weight
            and bud.counted_at[1] <= _MOST_SHRINKAGE * weight * node["impurity"]
        )

    def _digest(self, histogram: Array, bench: Bench) -> tuple[Digest, int] | None:
        training, bins, rows = self._training, self._blocks.bins, self._bud.rows
        node, task, classes = self._node, self._task, self._classes
        bounds, wanted = np.empty(bins.edges.shape), np.empty(bins.edges.shape, np.bool_)
        task["floor"] = floor = screen_bins(
            histogram,
            classes,
            self._total,
            node,
            task,
            training.columns,
            training.rules,
            bench,
            bounds,
        )
        columns = np.empty(len(wanted), np.uint32)
        n_columns, n_cells, n_stretches = choose_bins(
            histogram, bounds, floor, bins.single, wanted, columns
        )
        if n_cells > MOST_IN_DOUBT * len(rows) * len(wanted):
            return None
        size = n_cells + n_stretches * len(classes) + 1
        values = np.empty(size, training.matrix.flat.dtype)
        digest = Digest(values, np.empty(size, np.uint32), np.empty(size, TARGET))
        slots = classes.searchsorted(np.arange(training.rules["n_classes"]))
        count = 0
        for found in self._blocks.collect(rows, columns[:n_columns], wanted, n_cells):
            read_cells(bins.data, found, slots, task["centre"], digest, count)
            count += len(found)
        stretch = np.empty(histogram.shape[2:])
        return digest, add_stand_ins(
            histogram, classes, bounds, floor, wanted, bins.edges, stretch, digest, count
        )
