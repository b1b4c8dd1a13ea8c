"""One large node of a table in memory: its rows are counted, collected and parted as it needs."""

from dataclasses import dataclass

import numpy as np

from cleartree.kernels.compile import Array, Record
from cleartree.kernels.compressed_samples import CompressedSamples, read_cells, sum_branches
from cleartree.learn.grow.blocks import Blocks
from cleartree.learn.grow.histogram_splitter import (
    MOST_SHRINKAGE,
    CandidateBins,
    HistogramSplitter,
    empty_samples,
)
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF, NODE
from cleartree.tuning import TUNING

_LARGE_CELLS = 160_000
"""In a wide table fewer rows pay for the fixed cost of a node."""
_MOST_SHRINKAGE_OF_LEAVES = 10 * MOST_SHRINKAGE
"""No tie hangs on a leaf's sums."""


@dataclass
class OpenNode:
    """A node that is yet to be looked at."""

    rows: Array
    state: Array
    histogram: Array | None = None
    counted_at: tuple[float, float] = (0.0, 0.0)
    """The weight and squares of the largest count that the histogram derives from."""
    spread: Array | None = None
    """Marks the rows that are only the shares that a blank further up sent here."""


def is_large(n_rows: int, training: TrainingData) -> bool:
    enough = TUNING.histogram_rows
    least = min(max(_LARGE_CELLS // training.matrix.n_columns, enough // 4), enough)
    return n_rows >= least * max(1, training.n_values // 8)


class HistogramNode(HistogramSplitter):
    def __init__(self, blocks: Blocks, opened: OpenNode) -> None:
        super().__init__(blocks.training, opened.state)
        self._blocks, self._opened = blocks, opened
        self._leaves: tuple[Array, Array] | None = None

    def decide(self) -> bool:
        """Describe the node and find its split. False if sorting should do that instead."""
        opened, bins = self._opened, self._blocks.bins
        if opened.histogram is None or not self._describe_precisely(opened.histogram):
            opened.histogram, opened.counted_at = self._count_afresh(), (0.0, 0.0)
            if not self._describe_precisely(opened.histogram):
                return False
        if not self.may_split:
            return True
        bounds = self.screen(opened.histogram)
        doubt = self.doubt(opened.histogram, bounds, bins.single)
        if doubt.n_cells > TUNING.most_candidate_share * len(opened.rows) * len(bounds):
            return False
        samples, count = empty_samples(self.training, doubt.n_cells + doubt.n_aggregates), 0
        slots, centre = self.slots(), self.state[0]["centre"]
        for found in self._blocks.collect(opened.rows, doubt.columns, doubt.wanted, doubt.n_cells):
            read_cells(bins.data, found, slots, centre, samples, count)
            count += len(found)
        if not self.settle(
            self.add_aggregates(opened.histogram, bounds, doubt, bins.edges, samples, count)
        ):
            return False
        node, state = self.node(0)
        if node["feature"] != LEAF and state["depth"] + 1 == self.training.params["max_depth"]:
            cells = CompressedSamples(*(array[:count] for array in samples))
            self._leaves = self._sum_leaves(opened.histogram, doubt, cells)
        return True

    def node(self, index: int) -> tuple[Record, Record]:
        return self.nodes[0], self.state[0]

    def divide(self) -> list[OpenNode]:
        """The two children. The larger one's histogram is this one less the smaller one's.

        Leaves that are summed up already join this piece instead.
        """
        if self._leaves:
            self.nodes, self.values = self._leaves
            return []
        opened, training, (node, state) = self._opened, self.training, self.node(0)
        children = [
            OpenNode(rows, self.child_state(branch), counted_at=opened.counted_at)
            for branch, rows in enumerate(self._blocks.route(opened.rows, node, self.table))
        ]
        node["n_children"] = 2
        small, large = sorted(children, key=lambda child: len(child.rows))
        may_split = state["depth"] + 1 < training.params["max_depth"]
        if opened.histogram is not None and may_split and is_large(len(large.rows), training):
            counted = self._blocks.count(small.rows, state["centre"])
            opened.histogram -= counted
            large.histogram = opened.histogram
            if is_large(len(small.rows), training):
                small.histogram = counted
        return children

    def finish(self) -> None:
        del self._opened

    def _count_afresh(self) -> Array:
        rows, training, state = self._opened.rows, self.training, self.state[0]
        if not training.schema.classes:
            some = rows[:: len(rows) // 1024 + 1]
            y, weights = training.y[some], training.weights_of(some)
            # A real value near the mean, so that a constant target sums to exactly zero.
            state["centre"] = y[np.abs(y - y @ weights / weights.sum()).argmin()]
        deepest = state["depth"] == training.params["max_depth"]
        return self._blocks.count(rows, state["centre"], totals_only=deepest)

    def _describe_precisely(self, histogram: Array) -> bool:
        """Sum up the node. False if the histogram is too imprecise for it."""
        self.describe(histogram)
        opened, node = self._opened, self.nodes[0]
        if histogram.shape[3] == 1:  # plain counts are exact
            return True
        opened.counted_at = (
            max(opened.counted_at[0], node["weight"]),
            max(opened.counted_at[1], self.squares),
        )
        return self._is_precise(node)

    def _is_precise(self, node: Record, shrinkage: float = MOST_SHRINKAGE) -> bool:
        (weight, squares), most = self._opened.counted_at, shrinkage * node["weight"]
        # The sums that gains come from lose only the root of what the spread loses.
        return bool(weight <= most and squares <= 100 * most * node["impurity"])

    def _sum_leaves(
        self, histogram: Array, doubt: CandidateBins, cells: CompressedSamples
    ) -> tuple[Array, Array] | None:
        """The nodes and values of this one and its two leaves, if its sums are precise enough."""
        node, totals = self.nodes[0], np.zeros((2, *histogram.shape[2:]))
        tested = node["feature"]
        column = histogram[tested], doubt.wanted[tested], self._blocks.bins.edges[tested]
        sum_branches(*column, cells, self.classes, node, self.table, totals)
        nodes, values = np.empty(3, NODE), np.empty((3, self.training.n_values))
        for branch in range(2):
            leaf = HistogramSplitter(self.training, self.child_state(branch))
            leaf.describe(totals[None, branch : branch + 1])
            if not self._is_precise(leaf.nodes[0], _MOST_SHRINKAGE_OF_LEAVES):
                return None
            nodes[1 + branch], values[1 + branch] = leaf.nodes[0], leaf.values[0]
        nodes[0], values[0] = node, self.values[0]
        nodes[0]["first_child"], nodes[0]["n_children"] = 1, 2
        return nodes, values
