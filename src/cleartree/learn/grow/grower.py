"""Growing trees from a table in memory: by a plan, then by histograms, then by sorting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from threading import Lock

import numpy as np

from cleartree.errors import InputError
from cleartree.kernels.arrange import Fragment
from cleartree.kernels.compile import Array
from cleartree.learn.grow.best_first import LeafBudget, split_best_first
from cleartree.learn.grow.binning import Bins, bin_table
from cleartree.learn.grow.level_grower import LevelGrower, new_frontier
from cleartree.learn.grow.local_rows import LocalRows, fewest_large_rows
from cleartree.learn.grow.sorted_builder import SortedBuilder
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.lookahead.planned import OpenNode, PlannedNode, PlannedSplit
from cleartree.learn.subtrees import joined_tree, make_fragment
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE
from cleartree.tree.nodes import LEAF
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

_MOST_SHARES = 40_000_000
_MOST_SHARES_A_ROW = 100
"""Every node stores a share for each class. A tree is refused if it has more shares in all than
both of these limits allow.
"""


class Grower:
    """Grows trees from any rows of one table. If `several`, it bins or sorts only once for all."""

    def __init__(self, training: TrainingData, *, several: bool = False) -> None:
        self.training = training
        self.on_rows_done: Callable[[float], None] = lambda rows: None
        """Told how many more rows have reached their leaves."""
        params, matrix = training.params, training.matrix
        # Spread rows, and columns drawn at random, need the sorted path throughout.
        additive = not training.multiway and params["max_features"] >= matrix.n_columns
        large = matrix.n_rows >= fewest_large_rows(training)
        large &= matrix.n_rows * max(matrix.n_columns, 20) >= TUNING.binned_cells
        self.bins: Bins | None = bin_table(training) if additive and large else None
        self._sorter = Sorter(training, often=several and self.bins is None)

    def grow(self, rows: Array, least_alpha: float = 0.0) -> Tree:
        """The unpruned tree of these rows, in the user's units.

        It may lack splits that pruning at `least_alpha` would remove.
        """
        training = self.training
        if least_alpha:
            weight = training.weights[rows].sum() if len(training.weights) else len(rows)
            training = training.stopping_at(least_alpha, weight)
        tree = self._grow(training, OpenNode(rows, training.root_state()), self.on_rows_done)
        return training.in_users_units(tree)

    def grow_from(self, open_node: OpenNode) -> Tree:
        """The subtree at any place in a tree, in the units of `training`."""
        return self._grow(self.training, open_node, self.on_rows_done)

    def impurity(self) -> float:
        """That of all the rows, in the user's units."""
        training = replace(self.training.with_params(max_depth=0), max_leaves=None)
        root = self._grow(training, OpenNode(training.all_rows(), training.root_state()), float)
        return float(training.in_users_units(root).impurity[0])

    def _grow(
        self, training: TrainingData, root: OpenNode, on_rows_done: Callable[[float], object]
    ) -> Tree:
        planned, unplanned = _follow_plan(training, root, on_rows_done)
        n_planned, ids = len(planned) + len(unplanned), list(unplanned)
        budget = LeafBudget(
            training.max_leaves, [one.roots[0] for one in planned if one.nodes["n_children"][0]]
        )
        grow_subtree = partial(self._grow_sorted, training, _node_limit(training))
        fragments = []
        if nodes := list(unplanned.values()):
            states, sizes = (
                np.concatenate([one.state for one in nodes]),
                [len(one.rows) for one in nodes],
            )
            roots = new_frontier(states, sizes, ids)
            if self.bins is None:
                fragments = training.workers.map(
                    lambda at: grow_subtree(
                        nodes[at].rows,
                        roots.opened[at],
                        nodes[at].state,
                        budget,
                        on_rows_done,
                        nodes[at].spread,
                    ),
                    range(len(nodes)),
                )
            else:
                rows = LocalRows(
                    training, self.bins, np.concatenate([one.rows for one in nodes]), grow_subtree
                )
                fragments = LevelGrower(training, rows, budget, on_rows_done).grow(roots, n_planned)
                del rows
        tree, order = joined_tree(training.schema, planned + fragments, workers=training.workers)
        return tree if len(planned + fragments) == 1 else budget.spent_on(tree, order)

    def _grow_sorted(
        self,
        training: TrainingData,
        on_new_nodes: Callable[[int], None],
        rows: Array,
        opened: Array,
        state: Array,
        budget: LeafBudget,
        on_rows_done: Callable[[float], object],
        spread: Array | None = None,
    ) -> Fragment:
        builder = SortedBuilder(training, self._sorter, rows, state)
        if spread is not None:
            builder.mark_spread(spread)
        builder.open(0, on_new_nodes)
        if training.max_leaves is not None:
            _split_best_first(builder, float(opened["path_gain"]), budget, on_new_nodes)
        builder.finish()
        on_rows_done(len(rows) * opened["undone"])
        return make_fragment(builder.nodes, builder.values, builder.table, [int(opened["id"])])


def _follow_plan(
    training: TrainingData, root: OpenNode, on_rows_done: Callable[[float], object]
) -> tuple[list[Fragment], dict[int, OpenNode]]:
    """A fragment for each node that a plan settles, and by their ids the nodes where it ends."""
    fragments, unplanned, ids, lock = [], {}, count(1), Lock()

    def follow(item: tuple[int, OpenNode]) -> list[tuple[int, OpenNode]]:
        own_id, node = item
        if (
            not isinstance(node, PlannedNode)
            or not (split := PlannedSplit(training, node)).decide()
        ):
            unplanned[own_id] = node
            return []
        with lock:
            children = [(next(ids), child) for child in split.divide()]
        split.nodes["first_child"] = children[0][0] if children else 0
        fragments.append(make_fragment(split.nodes, split.values, split.table, [own_id]))
        on_rows_done(0 if children else len(node.rows))
        return children

    (training.workers if isinstance(root, PlannedNode) else ALONE).drain(follow, (0, root))
    return fragments, unplanned


def _split_best_first(
    builder: SortedBuilder,
    path_gain: float,
    budget: LeafBudget,
    on_new_nodes: Callable[[int], None],
) -> None:
    """Open the nodes under the builder's root that a limit on the leaves may leave room for."""
    path_gains, refused = {0: path_gain}, []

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
            builder.open(sibling, on_new_nodes)
            path_gains[sibling] = gain
        return first, first + 1

    for index in split_best_first(0, budget.leaves_below, gain_of, divide) + refused:
        builder.node(index)[0]["feature"] = LEAF


def _node_limit(training: TrainingData) -> Callable[[int], None]:
    """A thread-safe counter of new nodes, which refuses a tree that is too large to hold."""
    most = max(_MOST_SHARES, _MOST_SHARES_A_ROW * training.matrix.n_rows) // training.n_values
    total, lock = 0, Lock()

    def add(n_nodes: int) -> None:
        nonlocal total
        with lock:
            total += n_nodes
        if total > most:
            raise InputError(
                f"With {training.n_values:,} classes, a tree of these rows may have {most:,} "
                "nodes, and this one needs more. Limit its depth or its leaves, or merge classes. "
                "If the target is an amount, use regression."
            )

    return add
