"""Growing a tree on a cluster: two passes a level for large nodes, one task for each small one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from cleartree.data.partitions import Partitions, batches
from cleartree.distributed import jobs
from cleartree.distributed.cluster_nodes import ClusterNode, partial_tree
from cleartree.distributed.narrowing import narrow, sub_bin_count
from cleartree.distributed.passes import Pass, add_counts
from cleartree.distributed.shuffle import shuffle
from cleartree.kernels.bins import BINS
from cleartree.kernels.compile import Array
from cleartree.kernels.criteria import SLOTS, WEIGHT
from cleartree.learn.grow.assembly import assemble, in_users_units
from cleartree.learn.grow.best_first import split_best_first
from cleartree.learn.grow.blocks import histogram_shape
from cleartree.learn.grow.histogram_splitter import MOST_SHRINKAGE, empty_samples
from cleartree.learn.subtrees import trimmed
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

HISTOGRAM_BYTES = 32_000_000
"""The most that a chunk sends in one pass. A level that needs more takes several."""


@dataclass
class ClusterGrower:
    """Grows one tree on the client, from the counts and values that the chunks send."""

    training: TrainingData
    """The parameters and the schema. It holds just one row, which has a typical target."""
    chunks: Partitions
    edges: Array
    """With `single`, the bins of every column, as in `Bins`."""
    single: Array
    in_fold: bool
    _known: list[ClusterNode] = field(default_factory=list)
    """Every node made so far, by its index."""

    def impurity(self, n_rows: int) -> float:
        """The impurity of all the rows, roughly."""
        root = self._new_root(n_rows)
        count, centre = self._pass([root]).count, root.state[0]["centre"]
        root.describe(self.chunks.map(count, [centre], [True]).reduce(add_counts).histograms[0])
        return float(root.nodes[0]["impurity"])

    def grow(self, n_rows: int, least_gain: float, progress: Callable[[float], None]) -> Tree:
        """Splits that gain under `least_gain` a leaf may be left out, as pruning would cut them."""
        training, root = self.training, self._new_root(n_rows)
        while True:
            waiting = self._open_nodes(root)
            progress(max(1 - sum(map(self._work, waiting)) / self._work(root), 0.0))
            large = [node for node in waiting if not self._is_small(node)]
            if not large:
                break
            for nodes in batches(large, self._histogram_bytes, HISTOGRAM_BYTES):
                histograms = self._count(nodes)
                if splittable := [node for node in nodes if self._screen(node, histograms[node])]:
                    self._narrow(splittable)
                    self._split(splittable)
        self._grow_subtrees(waiting, 0.0 if training.max_leaves else least_gain)
        progress(1.0)
        tree = assemble(training, root)
        return in_users_units(_best_leaves(tree, training.max_leaves), training)

    def _new_root(self, n_rows: int) -> ClusterNode:
        root = ClusterNode(self.training, self.training.root_state(), 0, n_rows)
        if not self.training.schema.classes:
            root.state["centre"] = self.training.y[0]
        self._known = [root]
        return root

    def _open_nodes(self, root: ClusterNode) -> list[ClusterNode]:
        """Divide the nodes that the limit on leaves allows, and list the nodes that are open."""
        visited = [root]

        def divide(node: ClusterNode) -> list[ClusterNode]:
            visited.extend(node.divide(self._known))
            return node.children

        most = self.training.max_leaves or len(self._known) + 2
        for node in split_best_first(root, most, lambda node: node.gain, divide):
            node.children = []  # the limit on leaves now goes to splits that gain more
        return [node for node in visited if node.is_open]

    def _is_small(self, node: ClusterNode) -> bool:
        """Whether a node fits in a task, and its rows are less to send than its histograms."""
        levels, matrix = min(self._levels_left(node), 40), self.training.matrix
        counted = self._histogram_bytes(node) * len(self.chunks.pieces) * (2**levels - 1)
        cells = node.size * (matrix.n_columns + 4)  # the target and the weight take room too
        cheaper = node.index == 0 or cells * matrix.flat.itemsize <= counted
        return cells <= TUNING.task_cells and cheaper

    def _levels_left(self, node: ClusterNode) -> int:
        return int(self.training.params["max_depth"] - node.state[0]["depth"])

    def _work(self, node: ClusterNode) -> float:
        """A rough measure of the growing left under a node, for the progress bar."""
        return node.size * min(self._levels_left(node), math.log2(node.size + 1))

    def _histogram_bytes(self, node: ClusterNode) -> int:
        shape = histogram_shape(self.training)
        return 8 * math.prod(shape if self._levels_left(node) else shape[1:])

    def _pass(self, nodes: Sequence[ClusterNode]) -> Pass:
        tree, asked = partial_tree(self._known, self.in_fold), [node.index for node in nodes]
        return Pass(self.training, self.edges, self.single, tree, asked)

    def _count(self, nodes: list[ClusterNode]) -> dict[ClusterNode, Array]:
        """Each node's histogram: from one pass over the chunks or, if it can be, by subtraction."""
        rests = {node: node.rest_of for node in nodes if node.rest_of and node.rest_of[1] in nodes}
        counted = [node for node in nodes if node not in rests]
        centres = [node.state[0]["centre"] for node in counted]
        deepest = [not self._levels_left(node) for node in counted]
        counts = self.chunks.map(self._pass(counted).count, centres, deepest).reduce(add_counts)
        histograms = {node: counts.histograms[place].copy() for place, node in enumerate(counted)}
        for place, node in enumerate(counted):
            node.size = counts.sizes[place]
        for node, (whole, sibling) in rests.items():
            histograms[node] = whole[: len(histograms[sibling])] - histograms[sibling]
        return histograms

    def _screen(self, node: ClusterNode, histogram: Array) -> bool:
        """Describe a node and choose its candidate bins. False if it can't be split this time."""
        centre, node.rest_of = node.state[0]["centre"], None
        node.describe(histogram)
        if node.squares > MOST_SHRINKAGE * node.nodes[0]["weight"] * node.nodes[0]["impurity"]:
            mean = centre + node.total[SLOTS] / node.total[WEIGHT]
            if mean != centre:  # it stays open, to be counted again around its mean
                node.state["centre"] = mean
                return False
        node.is_open = node.may_split
        if node.may_split:
            bounds = node.screen(histogram)
            if node.ignores_bounds:
                node.state["floor"] = -np.inf
            node.choose_bins(histogram, bounds, self.edges, self.single)
        return node.may_split

    def _narrow(self, nodes: list[ClusterNode]) -> None:
        """Count the candidate bins of numbers again, more finely, if they hold too many cells."""
        numeric, n_cells = ~self.training.columns["nominal"][:, None], 0
        sub_bins, n_bytes = {}, {}
        for node in nodes:
            bins = node.bins.histogram[:, :BINS][node.bins.wanted & numeric]
            cells = int(bins[..., 0].sum())
            if cells > 0.02 * node.size * len(numeric) and not node.ignores_bounds:
                sub_bins[node] = sub_bin_count(node.size, bins.nbytes, HISTOGRAM_BYTES)
                n_bytes[node], n_cells = sub_bins[node] * bins.nbytes, n_cells + cells
        if n_cells <= TUNING.most_sent_cells:
            return
        for batch in batches(list(sub_bins), n_bytes.__getitem__, HISTOGRAM_BYTES):
            requests = [node.cell_request(node.bins.wanted & numeric) for node in batch]
            count, sizes = self._pass(batch).count_finely, [sub_bins[node] for node in batch]
            fine = self.chunks.map(count, requests, sizes).reduce(add_counts).histograms
            for place, node in enumerate(batch):
                histogram, bounds = node.bins.histogram, node.bins.bounds
                narrow(node, histogram, bounds, requests[place].wanted, fine[place])
                node.choose_bins(histogram, bounds, self.edges, self.single)

    def _split(self, nodes: list[ClusterNode]) -> None:
        """Send each node's candidate cells to a task that finds its split."""
        requests, sizes = [], [node.n_cells for node in nodes]
        for node in nodes:
            aggregates = node.add_aggregates(empty_samples(self.training, node.n_aggregates), 0)
            requests.append(jobs.SplitRequest(node.nodes, node.state, node.total, aggregates))
        find_split = partial(jobs.find_split, self.training)
        if any(sizes):
            wanted = [node.cell_request(node.bins.wanted) for node in nodes]
            cells = self.chunks.map(self._pass(nodes).collect, wanted)
            results = shuffle(cells, find_split, requests, sizes, TUNING.split_task_cells)
        else:
            results = [find_split([], request) for request in requests]
        for node, result in zip(nodes, results, strict=True):
            if result.reliable or node.ignores_bounds:
                node.nodes, node.state[:], node.table, node.branches, _ = result
                histogram, node.is_open = node.bins.histogram, False
                node.counts = histogram if histogram.shape[3] == 1 else None  # subtracts exactly
            node.ignores_bounds = not result.reliable
            node.release()

    def _grow_subtrees(self, nodes: list[ClusterNode], least_gain: float) -> None:
        """Send each small node's rows to a task that grows its whole subtree."""
        if not nodes:
            return
        rows, states = self.chunks.map(self._pass(nodes).gather), [node.state for node in nodes]
        grow_subtree = partial(jobs.grow_subtree, self.training, least_gain)
        sizes = [node.size * self.training.matrix.n_columns for node in nodes]
        grown = shuffle(rows, grow_subtree, states, sizes, TUNING.task_cells)
        for node, arrays in zip(nodes, grown, strict=True):
            node.nodes, node.values, node.table = arrays


def _best_leaves(tree: Tree, max_leaves: int | None) -> Tree:
    """The tree cut back to the splits that best-first growth would make."""
    if max_leaves is None:
        return tree
    gains, splits = tree.gains(), ~tree.is_leaf
    waiting = split_best_first(
        0, max_leaves, lambda n: gains[n] if splits[n] else None, tree.children
    )
    splits[waiting] = False
    return trimmed(tree, splits)
