"""Growing trees from a table in memory: by a plan, then by histograms, then by sorting."""

from collections.abc import Callable

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.records import NODE_STATE
from cleartree.learn.grow.binning import bin_table
from cleartree.learn.grow.growing_tree import GrowingTree
from cleartree.learn.grow.level_grower import LevelGrower, new_frontier
from cleartree.learn.grow.local_rows import LocalRows, fewest_large_rows
from cleartree.learn.grow.sorted_subtrees import SortedSubtrees
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.lookahead.planned import OpenNode, PlannedNode, PlannedSplit
from cleartree.learn.subtrees import make_fragment
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING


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
        self.uses_bins = additive and large
        self._bins = bin_table(training) if several and self.uses_bins else None
        self._sorter = Sorter(training, often=several and not self.uses_bins)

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
        training = self.training.root_only()
        root = self._grow(training, OpenNode(training.all_rows(), training.root_state()), float)
        return float(training.in_users_units(root).impurity[0])

    def _grow(
        self, training: TrainingData, root: OpenNode, on_rows_done: Callable[[float], object]
    ) -> Tree:
        tree = GrowingTree(training, on_rows_done)
        if unplanned := _follow_plan(tree, root):
            rows, states = (
                [one.rows for one in unplanned.values()],
                [one.state for one in unplanned.values()],
            )
            roots = new_frontier(
                np.concatenate(states, dtype=NODE_STATE), [*map(len, rows)], [*unplanned]
            )
            subtrees = SortedSubtrees(tree, self._sorter)
            if self.uses_bins:  # Bins for one tree are freed before it is put together.
                local = LocalRows(
                    training, self._bins or bin_table(training), np.concatenate(rows), subtrees
                )
                LevelGrower(tree, local).grow(roots)
                del local
            else:
                subtrees.grow(roots.opened, roots.states, rows, root.spread)
        return tree.finished()


def _follow_plan(tree: GrowingTree, root: OpenNode) -> dict[int, OpenNode]:
    """Add the nodes that a plan settles to the tree. Returns those where it ends, by their ids."""
    training, unplanned = tree.training, {}

    def follow(item: tuple[int, OpenNode]) -> list[tuple[int, OpenNode]]:
        own_id, node = item
        if (
            not isinstance(node, PlannedNode)
            or not (split := PlannedSplit(training, node)).decide()
        ):
            unplanned[own_id] = node
            return []
        children = split.divide()
        split.nodes["first_child"] = first = tree.new_ids(len(children))
        tree.add(make_fragment(split.nodes, split.values, split.table, [own_id]))
        if children:
            tree.budget.planned.append(own_id)
        else:
            tree.on_rows_done(len(node.rows))
        return list(enumerate(children, first))

    (training.workers if isinstance(root, PlannedNode) else ALONE).drain(follow, (0, root))
    return unplanned
