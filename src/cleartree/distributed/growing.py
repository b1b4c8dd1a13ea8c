"""Growing a tree on a cluster: two passes a level for large nodes, one task for each small one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from cleartree.data.partitions import Partitions, batches
from cleartree.distributed import jobs
from cleartree.distributed.cluster_nodes import ClusterNode, partial_tree
from cleartree.distributed.narrowing import narrow, stretch_count
from cleartree.distributed.passes import CellOrder, Pass, add_counts
from cleartree.distributed.shuffle import shuffle
from cleartree.kernels.bins import BINS
from cleartree.kernels.compile import Array
from cleartree.kernels.criteria import SLOTS, WEIGHT
from cleartree.learn.grow.assembly import assemble, in_users_units
from cleartree.learn.grow.best_first import split_best_first
from cleartree.learn.grow.blocks import histogram_shape
from cleartree.learn.grow.histogram_splitter import (
    MOST_SHRINKAGE,
    CandidateBins,
    HistogramSplitter,
    empty_samples,
)
from cleartree.learn.subtrees import trimmed
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

HISTOGRAM_BYTES = 32_000_000
"""The most that a chunk sends in one pass. A level that needs more takes several."""


@dataclass
class _Case:
    """A large node between its count and its split."""

    site: ClusterNode
    splitter: HistogramSplitter
    histogram: Array
    bounds: Array
    doubt: CandidateBins

    def order(self, doubt: CandidateBins | None = None) -> CellOrder:
        return CellOrder(doubt or self.doubt, self.splitter.slots(), self.site.state[0]["centre"])


class _Crowd(NamedTuple):
    """The bins of a case that are worth counting more finely."""

    case: _Case
    wanted: Array
    cells: int
    stretches: int
    bytes: int


@dataclass
class ClusterGrower:
    training: TrainingData
    """It has just one row, with a typical target."""
    chunks: Partitions
    edges: Array
    single: Array
    in_fold: bool
    _sites: list[ClusterNode] = field(default_factory=list)

    def impurity(self, n_rows: int) -> float:
        """That of all the rows, roughly."""
        root = self._plant(n_rows)
        count, centre = self._pass([root]).count, root.state[0]["centre"]
        splitter = HistogramSplitter(self.training, root.state)
        splitter.describe(self.chunks.map(count, [centre], [True]).fold(add_counts).histograms[0])
        return float(splitter.nodes[0]["impurity"])

    def grow(self, n_rows: int, least_gain: float, progress: Callable[[float], None]) -> Tree:
        """Splits that gain under `least_gain` a leaf may be left out, as pruning would cut them."""
        training, root = self.training, self._plant(n_rows)
        while True:
            waiting = self._open_sites(root)
            progress(max(1 - sum(map(self._work, waiting)) / self._work(root), 0.0))
            large = [site for site in waiting if not self._is_small(site)]
            if not large:
                break
            for sites in batches(large, self._histogram_bytes, HISTOGRAM_BYTES):
                self._split(self._narrowed(self._count(sites)))
        self._finish(waiting, 0.0 if training.max_leaves else least_gain)
        progress(1.0)
        tree = assemble(training, root)
        return in_users_units(_best_leaves(tree, training.max_leaves), training)

    def _plant(self, n_rows: int) -> ClusterNode:
        root = ClusterNode(0, self.training.root_state(), n_rows)
        if not self.training.schema.classes:
            root.state["centre"] = self.training.y[0]
        self._sites = [root]
        return root

    def _open_sites(self, root: ClusterNode) -> list[ClusterNode]:
        """Divide the nodes whose turn has come, and list those that are yet to be looked at."""
        reached = [root]

        def divide(site: ClusterNode) -> list[ClusterNode]:
            reached.extend(site.divide(self._sites))
            return site.children

        most = self.training.max_leaves or len(self._sites) + 2
        for site in split_best_first(root, most, lambda site: site.gain, divide):
            site.children = []  # better splits have turned up since, for good
        return [site for site in reached if site.splitter is None]

    def _is_small(self, site: ClusterNode) -> bool:
        """Whether it fits in a task, and its rows are less to send than its histograms would be."""
        levels, matrix = min(self._levels_left(site), 40), self.training.matrix
        counted = self._histogram_bytes(site) * len(self.chunks.pieces) * (2**levels - 1)
        cells = site.size * (matrix.n_columns + 4)  # the target and the weight take room too
        return cells <= TUNING.task_cells and (
            site.index == 0 or cells * matrix.flat.itemsize <= counted
        )

    def _levels_left(self, site: ClusterNode) -> int:
        return int(self.training.params["max_depth"] - site.state[0]["depth"])

    def _work(self, site: ClusterNode) -> float:
        return site.size * min(self._levels_left(site), math.log2(site.size + 1))

    def _histogram_bytes(self, site: ClusterNode) -> int:
        shape = histogram_shape(self.training)
        return 8 * math.prod(shape if self._levels_left(site) else shape[1:])

    def _pass(self, sites: Sequence[ClusterNode]) -> Pass:
        top, asked = partial_tree(self._sites, self.in_fold), [site.index for site in sites]
        return Pass(self.training, self.edges, self.single, top, asked)

    def _count(self, sites: list[ClusterNode]) -> list[_Case]:
        rests = {site: site.rest_of for site in sites if site.rest_of and site.rest_of[1] in sites}
        counted = [site for site in sites if site not in rests]
        centres = [site.state[0]["centre"] for site in counted]
        deepest = [not self._levels_left(site) for site in counted]
        counts = self.chunks.map(self._pass(counted).count, centres, deepest).fold(add_counts)
        histograms = {site: counts.histograms[place].copy() for place, site in enumerate(counted)}
        for place, site in enumerate(counted):
            site.size = counts.sizes[place]
        for site, (whole, sibling) in rests.items():
            histograms[site] = whole[: len(histograms[sibling])] - histograms[sibling]
        cases = []
        for site in sites:
            histogram, centre, site.rest_of = histograms[site], site.state[0]["centre"], None
            splitter = HistogramSplitter(self.training, site.state)
            splitter.describe(histogram)
            node, total = splitter.nodes[0], splitter.total
            if splitter.squares > MOST_SHRINKAGE * node["weight"] * node["impurity"]:
                mean = centre + total[SLOTS] / total[WEIGHT]
                if mean != centre:  # it stays open, to be counted around its mean
                    site.state["centre"] = mean
                    continue
            if not splitter.may_split:
                site.splitter = splitter
                continue
            bounds = splitter.screen(histogram)
            if site.distrusts_bounds:
                site.state["floor"] = -np.inf
            doubt = splitter.doubt(histogram, bounds, self.single)
            cases.append(_Case(site, splitter, histogram, bounds, doubt))
        return cases

    def _narrowed(self, cases: list[_Case]) -> list[_Case]:
        """Count the doubtful bins of numbers again, more finely, if they hold too many cells."""
        numeric = ~self.training.columns["nominal"][:, None]
        crowded = []
        for case in cases:
            wanted = case.doubt.wanted & numeric
            cells = int(case.histogram[:, :BINS][wanted][..., 0].sum())
            one = 8 * int(wanted.sum()) * case.histogram[0, 0].size
            if cells > 0.02 * case.site.size * len(wanted) and not case.site.distrusts_bounds:
                stretches = stretch_count(case.site.size, one, HISTOGRAM_BYTES)
                crowded.append(_Crowd(case, wanted, cells, stretches, one * stretches))
        if sum(reached.cells for reached in crowded) <= TUNING.most_sent_cells:
            return cases
        for batch in batches(crowded, lambda reached: reached.bytes, HISTOGRAM_BYTES):
            count = self._pass([reached.case.site for reached in batch]).count_finely
            orders = [one.case.order(one.case.doubt._replace(wanted=one.wanted)) for one in batch]
            sizes = [reached.stretches for reached in batch]
            fine = self.chunks.map(count, orders, sizes).fold(add_counts).histograms
            for place, (case, wanted, *_) in enumerate(batch):
                narrow(case.splitter, case.histogram, case.bounds, wanted, fine[place])
                case.doubt = case.splitter.doubt(case.histogram, case.bounds, self.single)
        return cases

    def _split(self, cases: list[_Case]) -> None:
        if not cases:
            return
        questions = [self._question(case) for case in cases]
        orders, sizes = [case.order() for case in cases], [case.doubt.n_cells for case in cases]
        settle = partial(jobs.settle, self.training)
        if any(sizes):
            cells = self.chunks.map(self._pass([case.site for case in cases]).collect, orders)
            splits = shuffle(cells, settle, questions, sizes, TUNING.split_task_cells)
        else:
            splits = [settle([], question) for question in questions]
        for case, split in zip(cases, splits, strict=True):
            site, splitter = case.site, case.splitter
            if split.settled or site.distrusts_bounds:
                site.state[:], splitter.nodes, splitter.table = (
                    split.state,
                    split.nodes,
                    split.table,
                )
                site.splitter, site.branches = splitter, split.branches
                # Only plain counts subtract exactly.
                site.counts = case.histogram if case.histogram.shape[3] == 1 else None
            site.distrusts_bounds = not split.settled

    def _question(self, case: _Case) -> jobs.Question:
        splitter, room = case.splitter, empty_samples(self.training, case.doubt.n_aggregates)
        known = case.histogram, case.bounds, case.doubt, self.edges
        aggregates = splitter.add_aggregates(*known, room, 0)
        return jobs.Question(splitter.nodes, splitter.state, splitter.total, aggregates)

    def _finish(self, sites: list[ClusterNode], least_gain: float) -> None:
        if not sites:
            return
        rows = self.chunks.map(self._pass(sites).gather)
        finish = partial(jobs.finish, self.training, least_gain)
        sizes = [site.size * self.training.matrix.n_columns for site in sites]
        grown = shuffle(rows, finish, [site.state for site in sites], sizes, TUNING.task_cells)
        for site, subtree in zip(sites, grown, strict=True):
            site.subtree = subtree


def _best_leaves(tree: Tree, max_leaves: int | None) -> Tree:
    if max_leaves is None:
        return tree
    gains, splits = tree.gains(), ~tree.is_leaf
    waiting = split_best_first(
        0, max_leaves, lambda n: gains[n] if splits[n] else None, tree.children
    )
    splits[waiting] = False
    return trimmed(tree, splits)
