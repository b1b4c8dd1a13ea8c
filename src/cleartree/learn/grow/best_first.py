"""The order of splits under a limit on the leaves."""

import heapq
from collections.abc import Callable, Iterable
from itertools import count
from threading import Lock
from typing import TypeVar

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.learn.subtrees import trimmed
from cleartree.tree.tree import Tree

Node = TypeVar("Node")


def split_best_first(
    root: Node,
    max_leaves: int,
    gain_of: Callable[[Node], float | None],
    divide: Callable[[Node], Iterable[Node]],
) -> list[Node]:
    """Always divide the waiting node that gains most; of equal ones, the oldest.

    `gain_of` is None for a node with no split. Returns the nodes that have a split but were left
    undivided.
    """
    waiting: list[tuple[float, int, Node]] = []
    age = count()

    def offer(node: Node) -> None:
        if (gain := gain_of(node)) is not None:
            # Rounded, so that the last bits can't break a tie.
            heapq.heappush(waiting, (-float(f"{gain:.10g}"), next(age), node))

    offer(root)
    for _ in range(max_leaves - 1):
        if not waiting:
            break
        for child in divide(heapq.heappop(waiting)[2]):
            offer(child)
    return [node for *_, node in waiting]


class LeafBudget:
    """Lets a tree grow in any order, and still end as best-first growth would.

    Best first, splits are made in the order of their *path gain*, the least gain from the root to
    them. So a split is never made if enough others are known to have a greater one.
    """

    def __init__(self, max_leaves: int | None) -> None:
        self._max_leaves = max_leaves
        self.planned: list[int] = []
        """The ids of the splits that come before all others."""
        self._best: list[float] = []
        self._lock = Lock()

    @property
    def leaves_below(self) -> int:
        """The most that any one subtree can have."""
        return (self._max_leaves or 0) - len(self.planned)

    def admits(self, path_gain: float) -> bool:
        """Take note of a split. False if it is sure to be left out."""
        with self._lock:
            if len(self._best) < self.leaves_below - 1:
                heapq.heappush(self._best, path_gain)
                return True
            heapq.heappushpop(self._best, path_gain)
            # With some slack, since gains that differ by rounding are tied.
            return bool(self._best) and path_gain >= self._best[0] - abs(self._best[0]) * 1e-6

    def spent_on(self, tree: Tree, ids: Array) -> Tree:
        """The tree, whose nodes have these ids, with only the splits that the limit allows."""
        if self._max_leaves is None:
            return tree
        gains, splits = np.where(np.isin(ids, self.planned), np.inf, tree.gains()), ~tree.is_leaf
        unmade = split_best_first(
            0, self._max_leaves, lambda node: gains[node] if splits[node] else None, tree.children
        )
        splits[unmade] = False
        return trimmed(tree, splits)
