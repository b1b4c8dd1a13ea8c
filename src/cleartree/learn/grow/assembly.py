"""Joining the subtrees that were grown apart into one tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from cleartree.learn.subtrees import Subtree, grafted
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree


class Part(Protocol):
    """A whole subtree, or one node and the parts under it."""

    @property
    def children(self) -> Sequence["Part"]: ...
    @property
    def cutting(self) -> Subtree: ...


def assemble(training: TrainingData, root: Part) -> Tree:
    cuttings, depths, waiting = [], [], [(root, 0)]
    while waiting:
        part, depth = waiting.pop()
        cuttings.append(part.cutting)
        depths.append(depth)
        waiting += [(child, depth + 1) for child in reversed(part.children)]
    return grafted(training.schema, cuttings, depths, training.workers)


def in_users_units(tree: Tree, training: TrainingData) -> Tree:
    weight_unit, y_unit = training.weight_unit, training.y_unit
    if weight_unit == y_unit == 1:
        return tree
    nodes = tree.nodes.copy()
    nodes["weight"] *= weight_unit
    nodes["impurity"] *= y_unit * y_unit
    return replace(tree, nodes=nodes, value=tree.value * y_unit)
