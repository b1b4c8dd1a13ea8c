"""Joining the subtrees that were grown apart into one tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from cleartree.learn.subtrees import Subtree, joined_tree
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree


class Joinable(Protocol):
    """A whole subtree, or one node and the `children` that were grown apart from it."""

    @property
    def children(self) -> Sequence["Joinable"]: ...
    @property
    def subtree(self) -> Subtree: ...


def assemble(training: TrainingData, root: Joinable) -> Tree:
    subtrees, depths, waiting = [], [], [(root, 0)]
    while waiting:
        fragment, depth = waiting.pop()
        subtrees.append(fragment.subtree)
        depths.append(depth)
        waiting += [(child, depth + 1) for child in reversed(fragment.children)]
    return joined_tree(training.schema, subtrees, depths, training.workers)


def in_users_units(tree: Tree, training: TrainingData) -> Tree:
    """Undo the scaling of weights and targets that `training` was prepared with."""
    weight_unit, y_unit = training.weight_unit, training.y_unit
    if weight_unit == y_unit == 1:
        return tree
    nodes = tree.nodes.copy()
    nodes["weight"] *= weight_unit
    nodes["impurity"] *= y_unit * y_unit
    return replace(tree, nodes=nodes, value=tree.value * y_unit)
