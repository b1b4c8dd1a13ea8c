"""Growing many trial trees along plans, from rows that are sorted once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cleartree.kernels.categories import EXHAUSTIVE_CATEGORIES
from cleartree.kernels.cells import ROW
from cleartree.kernels.compile import Array
from cleartree.kernels.growth import ENTRIES, NODES, NodeBuffer, init_root_state
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.plans import UNPLANNED, Plan, grow_as_planned
from cleartree.kernels.records import CANDIDATE
from cleartree.kernels.refit import LEAF_SLOTS, RefitWorkspace
from cleartree.kernels.subtrees import keep_best_subtree
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.grow.sorted_builder import new_node_buffer, sorted_samples
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.subtrees import arranged
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree

MOST_LEAVES = 32
"""The most leaves of a plan. A larger tree has only its top planned."""
ERROR_COST = 2.0
"""What a wrong prediction adds to the loss, beside the impurity."""
_MOST_NODES = 4 * MOST_LEAVES + 1
_CELLS_PER_TRIAL = 20_000
"""What a trial costs in Python, as cells."""


class ScoredTree(NamedTuple):
    """A trial tree, and its loss on the rows that it grew from."""

    loss: float
    tree: Tree
    states: Array
    """NODE_STATE (2,): those of the root's children."""


def subset(training: TrainingData, rows: Array, feature: int | None = None) -> TrainingData:
    """These rows, and one column or all, as the `TrainingData` that a `PlanBuilder` needs.

    It is always float64, so that the search compiles once.
    """
    picked = slice(None) if feature is None else slice(feature, feature + 1)
    return replace(
        training.with_params(one_level=True),
        schema=replace(training.schema, columns=training.schema.columns[picked]),
        matrix=Matrix.of(training.matrix.values[rows, picked].astype(np.float64, copy=False)),
        columns=training.columns[picked],
        y=training.y[rows],
        weights=training.weights[rows] if len(training.weights) else training.weights,
    )


class PlanBuilder:
    """Grows subtrees on some rows of a `subset`, at the position in the tree that `state` has."""

    def __init__(self, training: TrainingData, sorter: Sorter, rows: Array, state: Array) -> None:
        self.training, self.sorter, self.rows, self.state = training, sorter, rows, state
        self.spent = 0
        """The work of the trials so far, as cells."""
        self._samples = sorted_samples(training, sorter, rows, sort=True)
        self._cells = self._samples.cells.copy()
        self._workspace = training.workspace(len(rows))
        self._tree = new_node_buffer(
            training, _MOST_NODES, 2 * MOST_LEAVES * len(self._workspace.keys)
        )
        self._followed, self._places = np.empty((2, _MOST_NODES), np.int64)
        self._refits = RefitWorkspace(
            leaves=np.empty((2, len(rows)), np.int32),
            preference=np.empty(len(rows)),
            sums=np.empty(_MOST_NODES * (LEAF_SLOTS + training.n_values)),
            merits=np.empty((2, len(rows))),
            found=np.empty(len(training.columns), CANDIDATE),
            reward=ERROR_COST if training.schema.classes else 0.0,
        )
        self._cells_per_node = _cells_per_node(training)

    def follow(self, plan: Tree, n_leaves: int, *, refit: bool = False) -> NodeBuffer:
        """What `grow_as_planned` grows. The next call overwrites it."""
        training, tree = self.training, self._tree
        training.workers.checkpoint()
        np.copyto(self._samples.cells, self._cells)
        init_root_state(self.state[0], tree.states[0], len(self.rows))
        room = self._followed, self._places, self._refits
        arrays = Plan(plan.nodes, plan.value, plan.table, training.matrix, *room, refit)
        searched = grow_as_planned(self._samples, tree, arrays, n_leaves, self._workspace)
        n_nodes, n_entries = int(tree.used[NODES]), tree.used[ENTRIES]
        self.spent += searched * len(self._cells) + n_nodes // 2 * self._cells_per_node
        self.spent += _CELLS_PER_TRIAL
        nodes = tree.nodes[:n_nodes]
        place_thresholds(training.matrix, nodes, tree.states, training.columns, training.params)
        values, table = tree.values[:n_nodes], tree.table[:n_entries]
        return NodeBuffer(nodes, values, tree.states, tree.stack, table, tree.used)

    def followed(self) -> list[int]:
        """The plan's nodes that the root's two children followed in the last growth."""
        return [int(plan_node) for plan_node in self._followed[1:3]]

    def allowed_part(self, plan: Tree) -> Tree:
        """A plan that was made for other rows, less the tests that the limits forbid on these."""
        nodes, values, _, _, table, _ = self.follow(plan, plan.n_leaves)
        planned = self._followed[nodes["first_child"]] != UNPLANNED
        return arranged(self.training.schema, nodes, values, table, planned)

    def try_plan(
        self, plan: Tree, n_leaves: int, price: float, *, refit: bool = False
    ) -> ScoredTree:
        """The best subtree of what following the plan grows, if each leaf costs `price`."""
        nodes, values, states, _, table, _ = self.follow(plan, n_leaves, refit=refit)
        shape = (len(nodes), n_leaves + 1)
        room = np.empty(shape), np.empty(shape, np.int64)
        loss = keep_best_subtree(nodes, values, self._refits.reward, price, *room)
        tree = arranged(self.training.schema, nodes, values, table)
        # Rounded, so that the last bits can't break a tie.
        return ScoredTree(float(f"{loss:.10g}"), tree, states[1:3].copy())

    def rank_columns(self, stump: Tree) -> list[tuple[int, float]]:
        """The columns that could replace a stump's, best first, each with its best cut."""
        found = self._refits.found
        found["gain"] = -np.inf
        self.follow(stump, 1, refit=True)
        order = np.argsort(-found["gain"], kind="stable")
        order = order[found["gain"][order] > -np.inf]
        cuts = self.training.matrix.values[self.rows[found["low"][order] & ROW], order]
        return list(zip(order.tolist(), cuts.tolist(), strict=True))


def _cells_per_node(training: TrainingData) -> int:
    """The work at a node that doesn't grow with its rows: sums by class, and category subsets."""
    tries = len(training.columns)
    if training.n_values > 2:
        sizes = (len(column.categories) for column in training.schema.columns)
        tries += sum(1 << min(size, EXHAUSTIVE_CATEGORIES) for size in sizes) // 8
    return tries * training.n_values
