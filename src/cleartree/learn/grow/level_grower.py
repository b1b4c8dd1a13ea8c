"""Growing a tree a level at a time, wherever its rows are.

Each step takes many open nodes: screen their histograms, search the few values that may hold the
best cuts, part the rows, and count the children. Small nodes are set aside, and sorted at the end.
"""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from cleartree.kernels.bins import BINS
from cleartree.kernels.compile import Array
from cleartree.kernels.levels import (
    DONE,
    TO_COUNT,
    TO_SEARCH,
    TO_SORT,
    Level,
    open_children,
    screen_level,
)
from cleartree.kernels.records import NODE_STATE, OPEN_NODE
from cleartree.learn.grow.blocks import empty_histograms, histogram_shape
from cleartree.learn.grow.growing_tree import GrowingTree
from cleartree.learn.subtrees import make_fragment
from cleartree.tree.nodes import ENTRY, LEAF, NODE


class Frontier(NamedTuple):
    """Open nodes, with the first three fields of a `Level`."""

    opened: Array
    states: Array
    histograms: Array | None = None
    """None until they are counted."""

    def take(self, places: Array | slice) -> "Frontier":
        return Frontier._make(None if own is None else own[places] for own in self)


class Rows(Protocol):
    """What the grower asks of the rows, which are in memory or on a cluster."""

    single: Array
    """As in `Bins`."""

    def are_small(self, frontier: Frontier) -> Array:
        """Which nodes are better grown whole from sorted rows."""

    def batches(self, frontier: Frontier) -> list[Frontier]:
        """The nodes, in runs of a good size for one step."""

    def count(self, frontier: Frontier, places: Array) -> None:
        """Fill the histograms of the nodes at these places, and make their sizes exact."""

    def search(self, level: Level) -> Array:
        """Find the splits of the nodes `TO_SEARCH`, or change their status. Returns the table."""

    def divide(self, level: Level, table: Array, children: Frontier) -> None:
        """Give the children their rows."""

    def grow_small(self, frontier: Frontier) -> None:
        """Add the whole subtree of each node to the tree."""


def new_frontier(states: Array, sizes: list[int], ids: list[int]) -> Frontier:
    """Nodes whose rows lie one after another."""
    opened = np.zeros(len(sizes), OPEN_NODE)
    opened["id"], opened["size"], opened["start"] = ids, sizes, np.cumsum(sizes) - sizes
    opened["path_gain"], opened["undone"] = np.inf, 1.0
    return Frontier(opened, states)


class LevelGrower:
    """Grows one tree, or what lies below some of its nodes."""

    def __init__(self, tree: GrowingTree, rows: Rows) -> None:
        self._tree, self._training, self._rows = tree, tree.training, rows
        self._shape = histogram_shape(tree.training)
        self._max_depth = int(tree.training.params["max_depth"])
        self._small: list[Frontier] = []

    def grow(self, roots: Frontier) -> None:
        training = self._training
        if not training.schema.classes:
            some = np.arange(0, len(training.y), len(training.y) // 1024 + 1)
            y, weights = training.y[some], training.weights_of(some)
            # A real value near the mean, so that a constant target sums to exactly zero.
            roots.states["centre"] = y[np.abs(y - y @ weights / weights.sum()).argmin()]
        roots.opened["is_small"] = self._rows.are_small(roots)
        waiting = deque(self._rows.batches(self._without_small(roots, roots.opened["is_small"])))
        if training.max_leaves is None and waiting:
            training.workers.drain(self._step, *waiting)
        else:  # Breadth first, the gain that a split needs is known soonest.
            while waiting:
                waiting += self._step(waiting.popleft())
        if self._small:
            opened, states = (np.concatenate([one[at] for one in self._small]) for at in (0, 1))
            self._rows.grow_small(Frontier(opened, states))

    def _step(self, frontier: Frontier) -> list[Frontier]:
        """Split some nodes, and return those that are open after that."""
        training, rows = self._training, self._rows
        if frontier.histograms is None:
            frontier = self._with_histograms(frontier)
            rows.count(frontier, np.arange(len(frontier.opened)))
        level, bounds = self._new_level(frontier), np.empty((self._shape[0], BINS))
        screen_level(level, rows.single, training.workspace(0), bounds, training.multiway)
        status = level.opened["status"]
        table = rows.search(level) if (status == TO_SEARCH).any() else np.empty(0, ENTRY)
        waiting = rows.batches(self._divide(level, table))
        done = status == DONE
        if not done.all():
            self._without_small(frontier._replace(histograms=None), status == TO_SORT)
            waiting += rows.batches(
                Frontier(*frontier[:2]).take(np.flatnonzero(status >= TO_COUNT))
            )
        kept = slice(None) if done.all() else done
        ids = level.opened["id"][kept]
        self._tree.add(make_fragment(level.nodes[kept], level.values[kept], table, ids))
        return waiting

    def _divide(self, level: Level, table: Array) -> Frontier:
        """The children that are not small, with their histograms."""
        training, nodes, opened = self._training, level.nodes, level.opened
        divided = nodes["feature"] != LEAF
        if training.max_leaves is not None:
            for at in np.flatnonzero(divided):
                gain = min(opened["path_gain"][at], level.states["gain"][at])
                divided[at] = self._tree.budget.admits(float(gain))
            nodes["feature"][~divided] = LEAF
        nodes["n_children"] = np.maximum(nodes["n_children"], 2) * divided
        self._tell_progress(level, divided)
        count = int(nodes["n_children"].sum())
        children = Frontier(np.zeros(count, OPEN_NODE), np.zeros(count, NODE_STATE))
        if not count:
            return children
        first_id = self._tree.new_ids(count)
        open_children(level, training.columns, first_id, children.opened, children.states)
        self._rows.divide(level, table, children)
        small = children.opened["is_small"] = self._rows.are_small(children)
        if training.multiway:  # Spread rows go to every child, so histograms don't subtract.
            children.opened["counted_weight"] = children.opened["counted_squares"] = 0
            return self._without_small(children, small)
        return self._counted(
            self._without_small(children, (small[::2] & small[1::2]).repeat(2)), level
        )

    def _counted(self, pairs: Frontier, level: Level) -> Frontier:
        """The larger sibling's histogram is the parent's less the smaller one's."""
        if not len(opened := pairs.opened):
            return pairs
        pairs = self._with_histograms(pairs)
        assert pairs.histograms is not None
        smaller = np.arange(0, len(opened), 2) + (opened["size"][::2] > opened["size"][1::2])
        self._rows.count(pairs, smaller)
        histograms, parents = pairs.histograms, level.histograms[:, : pairs.histograms.shape[1]]
        for at, parent in zip(smaller.tolist(), opened["parent"][smaller].tolist(), strict=True):
            np.subtract(parents[parent], histograms[at], out=histograms[at ^ 1])
        return pairs

    def _with_histograms(self, frontier: Frontier) -> Frontier:
        all_leaves = frontier.states["depth"].min() == self._max_depth
        shape = (1, *self._shape[1:]) if all_leaves else self._shape
        return frontier._replace(histograms=empty_histograms(len(frontier.opened), shape))

    def _without_small(self, frontier: Frontier, small: Array) -> Frontier:
        """Set some nodes aside to be sorted, and return the others."""
        if not small.any():
            return frontier
        self._small.append(frontier.take(small))
        return frontier.take(~small)

    def _new_level(self, frontier: Frontier) -> Level:
        count, width = len(frontier.opened), self._training.n_values
        assert frontier.histograms is not None
        return Level(
            *(frontier.opened, frontier.states, frontier.histograms),
            nodes=np.empty(count, NODE),
            values=np.empty((count, width)),
            totals=np.empty((count, width + 2)),
            classes=np.empty((count, width), np.int64),
            slots=np.empty((count, self._training.params["n_classes"]), np.int64),
            marks=np.empty((count, self._shape[0], BINS), np.uint8),
        )

    def _tell_progress(self, level: Level, divided: Array) -> None:
        """A split is one of about so many levels that its rows have yet to pass."""
        opened = level.opened
        depth, size = level.states["depth"][0], opened["size"].max()
        levels = min(self._max_depth - depth, math.log2(size)) + 1
        done = opened["undone"] * np.where(divided, 1 / levels, opened["status"] == DONE)
        opened["undone"] -= done
        self._tree.on_rows_done(float(done @ opened["size"]))


def runs_of(frontier: Frontier, count: int) -> Iterator[Frontier]:
    """The nodes in so many runs, of about as many nodes each."""
    size = len(frontier.opened)
    for turn in range(count := min(count, size)):
        yield frontier.take(slice(size * turn // count, size * (turn + 1) // count))
