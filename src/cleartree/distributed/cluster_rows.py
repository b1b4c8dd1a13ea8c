"""The `Rows` of a table on a cluster: two passes a level for large nodes, and a task for the
subtree of each small one."""

import math
from functools import partial

import numpy as np

from cleartree.data.partitions import Partitions
from cleartree.distributed import jobs
from cleartree.distributed.narrowing import narrow
from cleartree.distributed.partial_tree import PartialTree
from cleartree.distributed.passes import Pass, add_counts
from cleartree.distributed.shuffle import shuffle
from cleartree.kernels.compile import Array
from cleartree.kernels.levels import TO_SEARCH, Level
from cleartree.learn.grow.blocks import CellRequest, empty_samples, histogram_shape
from cleartree.learn.grow.growing_tree import GrowingTree
from cleartree.learn.grow.level_grower import Frontier, LevelGrower, new_frontier, runs_of
from cleartree.learn.grow.searching import add_aggregates
from cleartree.learn.subtrees import make_fragment
from cleartree.tree.nodes import ENTRY, LEAF, NODE
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

HISTOGRAM_BYTES = 32_000_000
"""The most that a chunk sends in one pass. A level that needs more takes several."""


class ClusterRows:
    def __init__(
        self, tree: GrowingTree, chunks: Partitions, edges: Array, single: Array, in_fold: bool
    ) -> None:
        """The tree's `training` holds just one row, which has a typical target. `edges` and
        `single` are as in `Bins`."""
        self._tree, self._training, self._chunks = tree, tree.training, chunks
        self._edges, self.single = edges, single
        self._bytes = 8 * math.prod(histogram_shape(tree.training))
        self._tests = PartialTree(_leaves(1), np.empty(0, ENTRY), np.ones(1), in_fold)
        self._branches: dict[int, jobs.Branches] = {}

    def grow(self, n_rows: int) -> Tree:
        """The tree, in the user's units."""
        LevelGrower(self._tree, self).grow(new_frontier(self._training.root_state(), [n_rows], [0]))
        return self._training.in_users_units(self._tree.finished())

    def are_small(self, frontier: Frontier) -> Array:
        """Those that fit in a task, and whose rows are less to send than their histograms."""
        matrix, depths = self._training.matrix, frontier.states["depth"]
        levels = np.minimum(self._training.params["max_depth"] - depths, 40)
        counted = self._bytes * len(self._chunks) * (2.0**levels - 1)
        cells = frontier.opened["size"] * (matrix.n_columns + 4)  # with the target and the weight
        cheaper = ((depths == 0) & (levels > 0)) | (cells * matrix.flat.itemsize <= counted)
        return np.asarray((cells <= TUNING.task_cells) & cheaper)

    def batches(self, frontier: Frontier) -> list[Frontier]:
        leaves = (frontier.states["depth"] == self._training.params["max_depth"]).all()
        size = len(frontier.opened) * self._bytes / (len(self._edges) if leaves else 1)
        return list(runs_of(frontier, math.ceil(size / HISTOGRAM_BYTES)))

    def count(self, frontier: Frontier, places: Array) -> None:
        assert frontier.histograms is not None
        centres, shape = frontier.states["centre"][places], frontier.histograms.shape[1:]
        count = self._pass(frontier.opened[places]).count
        counts = self._chunks.map(count, centres, shape).reduce(add_counts)
        for asked, place in enumerate(places):
            frontier.histograms[place] = counts.histograms[asked]
            frontier.opened["size"][place] = counts.sizes[asked]

    def search(self, level: Level) -> Array:
        """Each node's candidate cells go to a task that finds its split."""
        training, opened = self._training, level.opened
        searched = np.flatnonzero(opened["status"] == TO_SEARCH)
        narrow(training, level, searched, self.single, self._count_finely, HISTOGRAM_BYTES)
        room = opened["n_aggregates"] * (opened["status"] == TO_SEARCH)
        ranges = (room.cumsum() - room).repeat(2).reshape(-1, 2)
        add_aggregates(
            level, self._edges, aggregates := empty_samples(training, room.sum()), ranges
        )
        requests = [
            jobs.SplitRequest.of(level, at, aggregates, ranges[at]) for at in searched.tolist()
        ]
        find_split, sizes = partial(jobs.find_split, training), opened["n_cells"][searched].tolist()
        if any(sizes):
            wanted = CellRequest(
                level.marks[searched], level.slots[searched], level.states["centre"][searched]
            )
            cells = self._chunks.map(self._pass(opened[searched]).collect, wanted)
            results = shuffle(cells, find_split, requests, sizes, TUNING.split_task_cells)
        else:
            results = [find_split([], request) for request in requests]
        tables, n_entries = [np.empty(0, ENTRY)], 0
        for at, (one, table, branches) in zip(searched, results, strict=True):
            opened[at], level.states[at], level.nodes[at] = (
                one.opened[0],
                one.states[0],
                one.nodes[0],
            )
            level.nodes["table_start"][at], n_entries = n_entries, n_entries + len(table)
            tables.append(table)
            if branches is not None:
                self._branches[opened["id"][at]] = branches
        return np.concatenate(tables, dtype=ENTRY)

    def divide(self, level: Level, table: Array, children: Frontier) -> None:
        """No row moves: later passes send them down the new tests too."""
        tree, parents = self._tests, np.flatnonzero(level.nodes["n_children"])
        ids, shares = level.opened["id"][parents], []
        for at, own_id in zip(parents, ids, strict=True):
            own, branches = children.opened["parent"] == at, self._branches.pop(own_id)
            children.opened["size"][own] = (
                branches.rows + level.opened["size"][at] - branches.rows.sum()
            )
            shares.append(branches.shares)
        nodes = np.concatenate([tree.nodes, _leaves(len(children.opened))], dtype=NODE)
        nodes[ids] = level.nodes[parents]
        nodes["table_start"][ids] += len(tree.table)
        table = np.concatenate([tree.table, table], dtype=ENTRY)
        self._tests = PartialTree(
            nodes, table, np.concatenate([tree.shares, *shares]), tree.in_fold
        )

    def grow_small(self, frontier: Frontier) -> None:
        opened, states = frontier.opened, list(frontier.states[:, None])
        rows = self._chunks.map(self._pass(opened).gather)
        sizes = (opened["size"] * self._training.matrix.n_columns).tolist()
        grow_subtree = partial(jobs.grow_subtree, self._training)
        grown = shuffle(rows, grow_subtree, states, sizes, TUNING.task_cells)
        for (nodes, values, table), own_id in zip(grown, opened["id"], strict=True):
            self._tree.add(make_fragment(nodes.copy(), values.copy(), table.copy(), [own_id]))
        self._tree.on_rows_done(float(opened["size"] @ opened["undone"]))

    def _count_finely(
        self, opened: Array, request: CellRequest, sub_bins: list[int]
    ) -> dict[int, Array]:
        counts = self._chunks.map(self._pass(opened).count_finely, request, sub_bins)
        return dict(counts.reduce(add_counts).histograms)

    def _pass(self, opened: Array) -> Pass:
        return Pass(self._training, self._edges, self._tests, opened["id"].tolist())


def _leaves(count: int) -> Array:
    nodes = np.zeros(count, NODE)
    nodes["feature"] = LEAF
    return nodes
