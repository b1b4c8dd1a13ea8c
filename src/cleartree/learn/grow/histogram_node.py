"""One large node of a table in memory: a `HistogramSplitter` that reads its own rows."""

from dataclasses import dataclass

import numpy as np

from cleartree.kernels.compile import Array, Record
from cleartree.kernels.compressed_samples import CompressedSamples, read_cells, sum_branches
from cleartree.learn.grow.blocks import Blocks
from cleartree.learn.grow.histogram_splitter import MOST_SHRINKAGE, HistogramSplitter, empty_samples
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF, NODE
from cleartree.tuning import TUNING

_LARGE_CELLS = 160_000
"""In a wide table a node is large from this many rows x columns, though it has fewer rows."""
_MOST_SHRINKAGE_OF_LEAVES = 10 * MOST_SHRINKAGE
"""A leaf's sums may be less precise, since they are never used to compare splits."""


@dataclass
class OpenNode:
    """A node that has its rows, but is not yet described or split."""

    rows: Array
    state: Array
    """NODE_STATE (1,)."""
    histogram: Array | None = None
    """Set if it came with dividing the parent."""
    counted_at: tuple[float, float] = (0.0, 0.0)
    """The largest weight and sum of squares among the histograms that this one was subtracted from,
    which set its rounding error.
    """
    spread: Array | None = None
    """Marks the rows that are only the shares that a blank further up sent here."""


def is_large(n_rows: int, training: TrainingData) -> bool:
    """Whether a node is quicker to split from a histogram than by sorting."""
    enough = TUNING.histogram_rows
    least = min(max(_LARGE_CELLS // training.matrix.n_columns, enough // 4), enough)
    return n_rows >= least * max(1, training.n_values // 8)


class HistogramNode(HistogramSplitter):
    def __init__(self, blocks: Blocks, open_node: OpenNode) -> None:
        super().__init__(blocks.training, open_node.state)
        self._blocks, self._open_node = blocks, open_node
        self._leaves: tuple[Array, Array] | None = None

    def decide(self) -> bool:
        """Describe the node and find its split. False if sorting should do that instead."""
        open_node, bins = self._open_node, self._blocks.bins
        if open_node.histogram is None or not self._describe_precisely(open_node.histogram):
            open_node.histogram, open_node.counted_at = self._count_afresh(), (0.0, 0.0)
            if not self._describe_precisely(open_node.histogram):
                return False
        if not self.may_split:
            return True
        bounds = self.screen(open_node.histogram)
        self.choose_bins(open_node.histogram, bounds, bins.edges, bins.single)
        if self.n_cells > TUNING.most_candidate_share * len(open_node.rows) * len(bounds):
            return False
        samples, count = empty_samples(self.training, self.n_cells + self.n_aggregates), 0
        slots, centre, wanted = self.slots(), self.state[0]["centre"], self.bins.wanted
        for found in self._blocks.collect(open_node.rows, self.columns, wanted, self.n_cells):
            read_cells(bins.data, found, slots, centre, samples, count)
            count += len(found)
        if not self.find_split(self.add_aggregates(samples, count)):
            return False
        node, state = self.node(0)
        if node["feature"] != LEAF and state["depth"] + 1 == self.training.params["max_depth"]:
            self._leaves = self._sum_leaves(samples.first(count))
        return True

    def node(self, index: int) -> tuple[Record, Record]:
        """The `NODE` and `NODE_STATE`, as `SortedBuilder.node` gives them."""
        return self.nodes[0], self.state[0]

    def divide(self) -> list[OpenNode]:
        """The two children. The larger one's histogram is this one less the smaller one's.

        At the depth limit there may be none: the two leaves are then added to `nodes` instead.
        """
        if self._leaves:
            self.nodes, self.values = self._leaves
            return []
        open_node, training, (node, state) = self._open_node, self.training, self.node(0)
        children = [
            OpenNode(rows, self.child_state(branch), counted_at=open_node.counted_at)
            for branch, rows in enumerate(self._blocks.route(open_node.rows, node, self.table))
        ]
        node["n_children"] = 2
        small, large = sorted(children, key=lambda child: len(child.rows))
        may_split = state["depth"] + 1 < training.params["max_depth"]
        if open_node.histogram is not None and may_split and is_large(len(large.rows), training):
            counted = self._blocks.count(small.rows, state["centre"])
            open_node.histogram -= counted
            large.histogram = open_node.histogram
            if is_large(len(small.rows), training):
                small.histogram = counted
        return children

    def finish(self) -> None:
        self.release()
        del self._open_node

    def _count_afresh(self) -> Array:
        rows, training, state = self._open_node.rows, self.training, self.state[0]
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
        open_node, node = self._open_node, self.nodes[0]
        if histogram.shape[3] == 1:  # plain counts are exact
            return True
        open_node.counted_at = (
            max(open_node.counted_at[0], node["weight"]),
            max(open_node.counted_at[1], self.squares),
        )
        return self._is_precise(node)

    def _is_precise(self, node: Record, shrinkage: float = MOST_SHRINKAGE) -> bool:
        (weight, squares), most = self._open_node.counted_at, shrinkage * node["weight"]
        # Gains come from sums of y, which lose only the square root of what the squares lose.
        return bool(weight <= most and squares <= 100 * most * node["impurity"])

    def _sum_leaves(self, cells: CompressedSamples) -> tuple[Array, Array] | None:
        """The nodes and values of this one and its two leaves, if its sums are precise enough."""
        node, totals = self.nodes[0], np.zeros((2, *self._blocks.shape[2:]))
        sum_branches(self.bins, cells, node, self.table, totals)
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
