"""Making, cutting and joining plans. A plan is a tree of which only the tests count."""

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.learn.subtrees import arranged
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, LEAF, NODE
from cleartree.tree.tree import Tree

_LEAVES = np.zeros(3, NODE)
_LEAVES["feature"] = LEAF
_NO_CODES = np.empty(0, np.intp)


def no_plan(training: TrainingData) -> Tree:
    """A plan with no test, so that growth along it is greedy."""
    return cut_at(training, LEAF, np.nan)


def cut_at(
    training: TrainingData, feature: int, threshold: float, codes: Array = _NO_CODES
) -> Tree:
    """A plan of one test: a threshold or, if that is NaN, the sorted `codes` against all else."""
    nodes, table = _LEAVES.copy(), np.zeros(len(codes), ENTRY)
    root, table["category"] = nodes[0], codes
    root["feature"], root["threshold"], root["table_size"] = feature, threshold, len(codes)
    root["first_child"] = root["missing"] = root["unlisted"] = 1
    return Tree(training.schema, nodes, np.zeros((3, training.n_values)), table)


def lone_test(tree: Tree, node: int, feature: int | None = None) -> Tree:
    """A plan of one node's test. `feature` renumbers its column, for another table."""
    nodes = _LEAVES.copy()
    nodes[0] = tree.nodes[node]
    nodes["first_child"][0] = 1
    if feature is not None:
        nodes["feature"][0] = feature
    return Tree(tree.schema, nodes, np.zeros((3, tree.value.shape[1])), tree.table)


def subtree(tree: Tree, node: int) -> Tree:
    nodes, values = tree.nodes.copy(), tree.value.copy()
    nodes[0], values[0] = nodes[node], values[node]
    return arranged(tree.schema, nodes, values, tree.table)


def with_subtree(tree: Tree, node: int, other: Tree) -> Tree:
    """The tree with `other` in place of what is under `node`."""
    nodes = np.concatenate([tree.nodes, other.nodes], dtype=NODE)
    values, root = np.concatenate([tree.value, other.value]), len(tree.nodes)
    nodes["first_child"][root:] += root
    nodes["table_start"][root:] += len(tree.table)
    nodes[node], values[node] = nodes[root], values[root]
    table = np.concatenate([tree.table, other.table], dtype=ENTRY)
    return arranged(tree.schema, nodes, values, table)
