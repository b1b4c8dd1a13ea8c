"""Everything that growing a tree reads."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from cleartree.kernels.compile import Array, Record
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import NODE_STATE, Multiway, SplitWorkspace, new_workspace
from cleartree.learn.workers import Workers
from cleartree.tree.schema import Schema
from cleartree.tree.tree import Tree


@dataclass(frozen=True)
class TrainingData:
    schema: Schema
    matrix: Matrix
    y: Array
    """float64: the number, or the position of the class."""
    weights: Array
    """Positive; empty if they are all one."""
    sample_weighted: bool
    class_weights: Array | None
    """One for each class. `weights` includes them."""
    columns: Array
    """A `COLUMN` each."""
    params: Record
    multiway: Multiway
    workers: Workers
    most_categories: int
    seed: int
    max_leaves: int | None
    weight_unit: float
    """What one unit of `weights` is in the user's weights."""
    y_unit: float
    kept: Array | None
    """Which of the user's rows these are, if those of no weight were dropped."""

    @property
    def uneven(self) -> bool:
        """Whether rows of one class may differ in weight."""
        return self.sample_weighted and len(self.weights) > 0

    @property
    def n_values(self) -> int:
        """How many numbers a node's value has."""
        return len(self.schema.classes or ()) or 1

    def all_rows(self) -> Array:
        return np.arange(self.matrix.n_rows, dtype=np.int32)

    def weights_of(self, rows: Array) -> Array:
        return self.weights[rows] if len(self.weights) else np.ones(len(rows))

    def workspace(self, n_rows: int) -> SplitWorkspace:
        """Room to search a node of this size."""
        most = max(min(self.most_categories, n_rows), 2)
        return new_workspace(self.columns, self.params, self.n_values, most)

    def with_params(self, **changes: Any) -> Self:
        params = np.array([self.params])[0]
        for name, value in changes.items():
            params[name] = value
        return replace(self, params=params)

    def root_only(self) -> Self:
        """To grow no more than the root, which sums all the rows up."""
        return replace(self.with_params(max_depth=0), max_leaves=None)

    def stopping_at(self, alpha: float, weight: float) -> Self:
        """Not to split what pruning at `alpha` would make a leaf, in rows of this total weight."""
        if self.max_leaves is not None:
            return self
        return self.with_params(least_impurity=alpha * weight / self.y_unit / self.y_unit * 0.999)

    def in_users_units(self, tree: Tree) -> Tree:
        """Undo the scaling of weights and targets."""
        if self.weight_unit == self.y_unit == 1:
            return tree
        nodes = tree.nodes.copy()
        nodes["weight"] *= self.weight_unit
        nodes["impurity"] *= self.y_unit * self.y_unit
        return replace(tree, nodes=nodes, value=tree.value * self.y_unit)

    def root_state(self) -> Array:
        state = np.zeros(1, NODE_STATE)
        state["seed"], state["lower"], state["upper"] = self.seed, -np.inf, np.inf
        state["floor"] = -np.inf
        return state
