"""One large node of a table in memory: its rows are counted, collected and parted as it needs."""

from dataclasses import dataclass

import numpy as np

from cleartree.kernels.compile import Array, Record
from cleartree.kernels.digests import Digest, read_cells, sum_branches
from cleartree.learn.blocks import Blocks
from cleartree.learn.decision import MOST_SHRINKAGE, Decision, Doubt, empty_digest
from cleartree.learn.training import Training
from cleartree.tree.tree import LEAF, NODE

LARGE_ROWS = 8_000
"""Smaller nodes are quicker to sort, and then their whole subtree needs no more sorting."""
_LARGE_CELLS = 160_000
"""In a wide table fewer rows pay for the fixed cost of a node."""
MOST_IN_DOUBT = 0.2
_MOST_SHRINKAGE_OF_LEAVES = 10 * MOST_SHRINKAGE
"""No tie hangs on a leaf's sums."""


@dataclass
class Bud:
    """A node that is yet to be looked at."""

    rows: Array
    task: Array
    histogram: Array | None = None
    counted_at: tuple[float, float] = (0.0, 0.0)
    """The weight and squares of the largest count that the histogram derives from."""
    spread: Array | None = None
    """Marks the rows that are only the shares that a blank further up sent here."""


def is_large(n_rows: int, training: Training) -> bool:
    least = min(max(_LARGE_CELLS // training.matrix.n_columns, LARGE_ROWS // 4), LARGE_ROWS)
    return n_rows >= least * max(1, training.n_values // 8)


class Fork(Decision):
    def __init__(self, blocks: Blocks, bud: Bud) -> None:
        super().__init__(blocks.training, bud.task)
        self._blocks, self._bud = blocks, bud
        self._leaves: tuple[Array, Array] | None = None

    def decide(self) -> bool:
        """Describe the node and find its split. False if sorting should do that instead."""
        bud, bins = self._bud, self._blocks.bins
        if bud.histogram is None or not self._describe_precisely(bud.histogram):
            bud.histogram, bud.counted_at = self._count_afresh(), (0.0, 0.0)
            if not self._describe_precisely(bud.histogram):
                return False
        if not self.may_split:
            return True
        bounds = self.screen(bud.histogram)
        doubt = self.doubt(bud.histogram, bounds, bins.single)
        if doubt.n_cells > MOST_IN_DOUBT * len(bud.rows) * len(bounds):
            return False
        digest, count = empty_digest(self.training, doubt.n_cells + doubt.n_stand_ins), 0
        slots, centre = self.slots(), self.task[0]["centre"]
        for found in self._blocks.collect(bud.rows, doubt.columns, doubt.wanted, doubt.n_cells):
            read_cells(bins.data, found, slots, centre, digest, count)
            count += len(found)
        if not self.settle(
            self.add_stand_ins(bud.histogram, bounds, doubt, bins.edges, digest, count)
        ):
            return False
        node, task = self.node(0)
        if node["feature"] != LEAF and task["depth"] + 1 == self.training.rules["max_depth"]:
            cells = Digest(*(array[:count] for array in digest))
            self._leaves = self._sum_leaves(bud.histogram, doubt, cells)
        return True

    def node(self, index: int) -> tuple[Record, Record]:
        return self.nodes[0], self.task[0]

    def divide(self) -> list[Bud]:
        """The two children. The larger one's histogram is this one less the smaller one's.

        Leaves that are summed up already join this piece instead.
        """
        if self._leaves:
            self.nodes, self.values = self._leaves
            return []
        bud, training, (node, task) = self._bud, self.training, self.node(0)
        children = [
            Bud(rows, self.child_task(branch), counted_at=bud.counted_at)
            for branch, rows in enumerate(self._blocks.route(bud.rows, node, self.table))
        ]
        node["n_children"] = 2
        small, large = sorted(children, key=lambda child: len(child.rows))
        may_split = task["depth"] + 1 < training.rules["max_depth"]
        if bud.histogram is not None and may_split and is_large(len(large.rows), training):
            counted = self._blocks.count(small.rows, task["centre"])
            bud.histogram -= counted
            large.histogram = bud.histogram
            if is_large(len(small.rows), training):
                small.histogram = counted
        return children

    def finish(self) -> None:
        del self._bud

    def _count_afresh(self) -> Array:
        rows, training, task = self._bud.rows, self.training, self.task[0]
        if not training.schema.classes:
            some = rows[:: len(rows) // 1024 + 1]
            y, weights = training.y[some], training.weights_of(some)
            # A real value near the mean, so that a constant target sums to exactly zero.
            task["centre"] = y[np.abs(y - y @ weights / weights.sum()).argmin()]
        deepest = task["depth"] == training.rules["max_depth"]
        return self._blocks.count(rows, task["centre"], totals_only=deepest)

    def _describe_precisely(self, histogram: Array) -> bool:
        """Sum up the node. False if the histogram is too imprecise for it."""
        self.describe(histogram)
        bud, node = self._bud, self.nodes[0]
        if histogram.shape[3] == 1:  # plain counts are exact
            return True
        bud.counted_at = (
            max(bud.counted_at[0], node["weight"]),
            max(bud.counted_at[1], self.squares),
        )
        return self._is_precise(node)

    def _is_precise(self, node: Record, shrinkage: float = MOST_SHRINKAGE) -> bool:
        (weight, squares), most = self._bud.counted_at, shrinkage * node["weight"]
        # The sums that gains come from lose only the root of what the spread loses.
        return bool(weight <= most and squares <= 100 * most * node["impurity"])

    def _sum_leaves(
        self, histogram: Array, doubt: Doubt, cells: Digest
    ) -> tuple[Array, Array] | None:
        """The nodes and values of this one and its two leaves, if its sums are precise enough."""
        node, totals = self.nodes[0], np.zeros((2, *histogram.shape[2:]))
        tested = node["feature"]
        column = histogram[tested], doubt.wanted[tested], self._blocks.bins.edges[tested]
        sum_branches(*column, cells, self.classes, node, self.table, totals)
        nodes, values = np.empty(3, NODE), np.empty((3, self.training.n_values))
        for branch in range(2):
            leaf = Decision(self.training, self.child_task(branch))
            leaf.describe(totals[None, branch : branch + 1])
            if not self._is_precise(leaf.nodes[0], _MOST_SHRINKAGE_OF_LEAVES):
                return None
            nodes[1 + branch], values[1 + branch] = leaf.nodes[0], leaf.values[0]
        nodes[0], values[0] = node, self.values[0]
        nodes[0]["first_child"], nodes[0]["n_children"] = 1, 2
        return nodes, values
