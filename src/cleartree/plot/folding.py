"""Which tests a picture opens when it can't show them all."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cleartree.plot.colours import Palette
from cleartree.plot.subject import Role, Subject, Twig
from cleartree.text import counted, say
from cleartree.tree.tree import Floats, Tree

WIDE = 12
"""A test with more branches than this may be opened in part."""
MOST_REFUSALS = 20


@dataclass
class View:
    """The part of a tree that is shown."""

    root: Twig
    opened: dict[int, list[Twig]] = field(default_factory=dict)

    def children(self, twig: Twig) -> list[Twig]:
        return self.opened.get(twig.node, []) if twig.role is Role.TEST else []

    def walk(self) -> Iterator[Twig]:
        """In reading order."""
        stack = [self.root]
        while stack:
            twig = stack.pop()
            yield twig
            stack += reversed(self.children(twig))

    def ends(self) -> list[Twig]:
        return [twig for twig in self.walk() if not self.children(twig)]

    def palette(self, subject: Subject) -> Palette:
        return subject.palette.scaled_to([twig.value for twig in self.walk()])

    def is_folded(self, twig: Twig) -> bool:
        return twig.role in (Role.TEST, Role.REST) and not self.children(twig)


class Folder:
    """Opens tests one by one: first the one on the way to the most gain for each leaf added."""

    def __init__(
        self, subject: Subject, max_leaves: int, max_depth: int | None, keep: Iterable[int] = ()
    ) -> None:
        self.subject, self.max_leaves, self.max_depth = subject, max_leaves, max_depth
        tree = subject.tree
        self.gains = tree.gains()
        added = tree.nodes["n_children"] + (tree.empty_branches > 0) - 1
        self.promise = _promise(tree, self.gains / np.maximum(added, 1))
        # The test above a node to keep counts for as much as the best one, on top of its own
        # gain, and the tests on the way to it open first.
        bonus = np.zeros(len(self.gains))
        bonus[tree.parent[[node for node in keep if node]]] = self.gains.max()
        self.gains = self.gains + bonus
        # They go from the top down: a folded row that names such a node takes width from the rest.
        on_the_way = np.flatnonzero(tree.sum_upward(bonus))
        self.promise[on_the_way] = self.gains.max() * (1 + 1 / (1 + on_the_way))

    def fold(self, fits: Callable[[View], bool]) -> View:
        """As much as the limits and `fits` allow."""
        return self.fullest if fits(self.fullest) else self._open(fits)

    @cached_property
    def fullest(self) -> View:
        """As much as the limits allow."""
        return self._open(lambda view: True)

    def worth(self, view: View) -> float:
        """The impurity removed by the tests that are shown, plus a trifle for each branch."""
        shown = sum(len(twigs) for twigs in view.opened.values())
        return float(self.gains[list(view.opened)].sum() + 1e-6 * shown * (self.gains.sum() or 1))

    def note(self, view: View) -> str:
        """A sentence on what is folded, if anything is."""
        lang, ends = self.subject.lang, view.ends()
        if not any(map(view.is_folded, ends)):
            return ""
        leaves = counted(view.root.leaves, "leaf", lang)
        by_depth = self.max_depth is not None and self.max_depth < self.subject.tree.max_depth
        key = "folded deep" if by_depth else "folded"
        return say(key, lang, shown=len(ends), leaves=leaves, depth=self.max_depth)

    def _open(self, fits: Callable[[View], bool]) -> View:
        view = View(self.subject.root)
        waiting = [(0.0, 0, 0)] if view.root.role is Role.TEST else []
        room, refusals = self.max_leaves, 0
        while waiting and refusals < MOST_REFUSALS:
            _, node, depth = heapq.heappop(waiting)
            if depth == self.max_depth:
                continue
            for most in self._sizes(node, room):
                view.opened[node] = self.subject.twigs(node, most)
                if fits(view):
                    break
            else:
                view.opened.pop(node, None)
                refusals += 1
                continue
            room -= most - 1
            for twig in view.opened[node]:
                if twig.role is Role.TEST:
                    heapq.heappush(waiting, (-self.promise[twig.node], twig.node, depth + 1))
        return view

    def _sizes(self, node: int, room: int) -> Iterator[int]:
        """The numbers of branches to try, most first."""
        count = len(self.subject.twigs(node))
        fewest = min(count, 2) if node == 0 else count if count <= WIDE else 4
        most = min(count, room)
        while most >= fewest:
            yield most
            most -= 1 + most // 8


def _promise(tree: Tree, gains: Floats) -> Floats:
    """A test's gain, raised half way to the promise of a better one just below it.

    So a weak test opens for a strong one near by, but no long chain does for a distant one.
    """
    best = gains.copy()
    for level in tree.levels[:0:-1]:
        parents = tree.parent[level]
        np.maximum.at(best, parents, (gains[parents] + best[level]) / 2)
    return best
