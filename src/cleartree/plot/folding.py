"""Which tests a picture opens when it can't show them all."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cleartree.plot.colours import Palette
from cleartree.plot.display import DrawnNode, Role, TreeDisplay
from cleartree.text import counted, say
from cleartree.tree.traversal import Recursive, depth_first
from cleartree.tree.tree import Floats, Tree

WIDE = 12
"""A test with more branches than this may be opened in part."""
MOST_REFUSALS = 20
"""Opening stops once this many tests have not fitted."""


@dataclass
class FoldedTree:
    """The part of a tree that is shown."""

    root: DrawnNode
    opened: dict[int, list[DrawnNode]] = field(default_factory=dict)

    def children(self, drawn: DrawnNode) -> list[DrawnNode]:
        return self.opened.get(drawn.node, []) if drawn.role is Role.TEST else []

    def walk(self) -> Iterator[DrawnNode]:
        """Depth first, parents before their children."""

        def visit(drawn: DrawnNode) -> Recursive[DrawnNode]:
            yield drawn
            yield from map(visit, self.children(drawn))

        return depth_first(visit(self.root))

    def ends(self) -> list[DrawnNode]:
        return [drawn for drawn in self.walk() if not self.children(drawn)]

    def palette(self, display: TreeDisplay) -> Palette:
        return display.palette.scaled_to([drawn.value for drawn in self.walk()])

    def is_folded(self, drawn: DrawnNode) -> bool:
        return drawn.has_subtree and not self.children(drawn)


class Folding:
    """Opens tests one by one: first those that lead to the most gain for each leaf added."""

    def __init__(
        self, display: TreeDisplay, max_leaves: int, max_depth: int | None, keep: Iterable[int] = ()
    ) -> None:
        self.display, self.max_leaves, self.max_depth = display, max_leaves, max_depth
        tree = display.tree
        self.gains = tree.gains()
        added = tree.nodes["n_children"] + (tree.empty_branches > 0) - 1
        self.priority = _priority(tree, self.gains / np.maximum(added, 1))
        # The test above a node to keep counts for as much as the best one, on top of its own
        # gain, and the tests on the way to it open first.
        bonus = np.zeros(len(self.gains))
        bonus[tree.parent[[node for node in keep if node]]] = self.gains.max()
        self.gains = self.gains + bonus
        # They go from the top down: a folded row that names such a node takes width from the rest.
        on_the_way = np.flatnonzero(tree.sum_upward(bonus))
        self.priority[on_the_way] = self.gains.max() * (1 + 1 / (1 + on_the_way))

    def fold(self, fits: Callable[[FoldedTree], bool]) -> FoldedTree:
        """As much as the limits and `fits` allow."""
        return self.fullest if fits(self.fullest) else self._open(fits)

    @cached_property
    def fullest(self) -> FoldedTree:
        """As much as the limits allow."""
        return self._open(lambda view: True)

    def gain_shown(self, view: FoldedTree) -> float:
        """The impurity removed by the tests that are shown, plus a trifle for each branch."""
        shown = sum(len(children) for children in view.opened.values())
        return float(self.gains[list(view.opened)].sum() + 1e-6 * shown * (self.gains.sum() or 1))

    def note(self, view: FoldedTree) -> str:
        """A sentence on what is folded, if anything is."""
        lang, ends = self.display.lang, view.ends()
        if not any(map(view.is_folded, ends)):
            return ""
        leaves = counted(view.root.leaves, "leaf", lang)
        by_depth = self.max_depth is not None and self.max_depth < self.display.tree.max_depth
        key = "folded deep" if by_depth else "folded"
        return say(key, lang, shown=len(ends), leaves=leaves, depth=self.max_depth)

    def _open(self, fits: Callable[[FoldedTree], bool]) -> FoldedTree:
        view = FoldedTree(self.display.root)
        waiting = [(0.0, 0, 0)] if view.root.role is Role.TEST else []
        room, refusals = self.max_leaves, 0
        while waiting and refusals < MOST_REFUSALS:
            _, node, depth = heapq.heappop(waiting)
            if depth == self.max_depth:
                continue
            for most in self._sizes(node, room):
                view.opened[node] = self.display.children(node, most)
                if fits(view):
                    break
            else:
                view.opened.pop(node, None)
                refusals += 1
                continue
            room -= most - 1
            for drawn in view.opened[node]:
                if drawn.role is Role.TEST:
                    heapq.heappush(waiting, (-self.priority[drawn.node], drawn.node, depth + 1))
        return view

    def _sizes(self, node: int, room: int) -> Iterator[int]:
        """The numbers of branches to try, most first."""
        count = len(self.display.children(node))
        fewest = min(count, 2) if node == 0 else count if count <= WIDE else 4
        most = min(count, room)
        while most >= fewest:
            yield most
            most -= 1 + most // 8


def _priority(tree: Tree, gains: Floats) -> Floats:
    """Each test's gain, raised half way to the priority of a better one just below it.

    So a weak test opens for a strong one near by, but no long chain does for a distant one.
    """
    best = gains.copy()
    for level in tree.levels[:0:-1]:
        parents = tree.parent[level]
        np.maximum.at(best, parents, (gains[parents] + best[level]) / 2)
    return best
