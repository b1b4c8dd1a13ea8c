"""Growing the subtrees of some nodes from sorted rows, on threads."""

from collections.abc import Callable, Iterator
from functools import partial
from threading import Lock
from typing import NamedTuple

from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.learn.grow.best_first import split_best_first
from cleartree.learn.grow.growing_tree import GrowingTree
from cleartree.learn.grow.sorted_builder import SortedBuilder
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.subtrees import make_fragment
from cleartree.learn.workers import ALONE
from cleartree.tree.nodes import LEAF
from cleartree.tuning import TUNING

_MOST_SHARES = 40_000_000
_MOST_SHARES_A_ROW = 100
"""Every node stores a share for each class. A tree is refused if it has more shares in all than
both of these limits allow.
"""


class _Subtree(NamedTuple):
    builder: Callable[[], SortedBuilder]
    """Called on the thread that grows it."""
    id: int
    path_gain: float
    undone: float
    """The share of the work on its rows that is left."""


class SortedSubtrees:
    def __init__(self, tree: GrowingTree, sorter: Sorter) -> None:
        self._tree, self._sorter, self._n_nodes, self._lock = tree, sorter, 0, Lock()

    def grow(
        self, opened: Array, states: Array, rows: list[Array], spread: Array | None = None
    ) -> None:
        """Add the subtrees of these OPEN_NODEs to the tree. `spread` is for a lone one."""
        training, subtrees = self._tree.training, []
        for at in opened["size"].argsort().tolist():  # The last is taken first.
            builder = partial(
                SortedBuilder.of_rows, training, self._sorter, rows[at], states[at : at + 1], spread
            )
            subtrees.append(_Subtree(builder, *opened[["id", "path_gain", "undone"]][at].item()))
        alone = len(rows) == 1 and len(rows[0]) < 2 * TUNING.handed_rows
        (ALONE if alone else training.workers).drain(self._grow, *subtrees)

    def _grow(self, subtree: _Subtree) -> Iterator[_Subtree]:
        """Yields the branches that are large enough for another thread to take."""
        builder, tree = subtree.builder(), self._tree
        rows = builder.n_rows
        for branch, placeholder in builder.grow(0, self._count_nodes):
            placeholder["first_child"] = own_id = tree.new_ids(1)
            rows -= branch.n_rows
            yield subtree._replace(builder=partial(_same, branch), id=own_id)
        if tree.training.max_leaves is not None:
            self._split_best_first(builder, subtree.path_gain)
        builder.finish()
        tree.add(make_fragment(builder.nodes, builder.values, builder.table, [subtree.id]))
        tree.on_rows_done(rows * subtree.undone)

    def _split_best_first(self, builder: SortedBuilder, path_gain: float) -> None:
        """Open the nodes under the builder's root that the limit on leaves may leave room for."""
        path_gains, refused, budget = {0: path_gain}, [], self._tree.budget

        def gain_of(index: int) -> float | None:
            node, state = builder.node(index)
            return None if node["feature"] == LEAF else float(state["gain"])

        def divide(index: int) -> tuple[int, ...]:
            node, state = builder.node(index)
            if not budget.admits(gain := min(path_gains[index], float(state["gain"]))):
                refused.append(index)
                return ()
            first = int(node["first_child"])
            for sibling in (first, first + 1):
                builder.open(sibling, self._count_nodes)
                path_gains[sibling] = gain
            return first, first + 1

        for index in split_best_first(0, budget.leaves_below, gain_of, divide) + refused:
            builder.node(index)[0]["feature"] = LEAF

    def _count_nodes(self, n_nodes: int) -> None:
        """Refuse a tree that is too large to hold."""
        training = self._tree.training
        most = max(_MOST_SHARES, _MOST_SHARES_A_ROW * training.matrix.n_rows) // training.n_values
        with self._lock:
            self._n_nodes += n_nodes
        if self._n_nodes > most:
            raise InputError(
                f"With {training.n_values:,} classes, a tree of these rows may have {most:,} "
                "nodes, and this one needs more. Limit its depth or its leaves, or merge classes. "
                "If the target is an amount, use regression."
            )


def _same(builder: SortedBuilder) -> SortedBuilder:
    return builder
