"""C4.5's pruning: collapse subtrees that don't help, then prune and raise by estimated errors."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from cleartree.kernels.c45_pruning import (
    DECISION,
    MADE_LEAF,
    NO_TEST,
    RAISED,
    PruneState,
    branch_rows,
    evaluate_subtree,
    group_by_branch,
    prune_subtree,
)
from cleartree.kernels.compile import Array
from cleartree.learn.grow.c45_thresholds import on_training_values
from cleartree.learn.subtrees import joined_tree, kept_nodes, make_fragment, trimmed
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, LEAF, NODE
from cleartree.tree.tree import Tree, entropy_of
from cleartree.tuning import TUNING

_COLLAPSE_SLACK = 1e-3
_DEEPEST_THREADED = 60
"""Each such level is a few Python calls deep."""


def prune_c45(grown: Tree, training: TrainingData, parameters: Mapping[str, Any]) -> Tree:
    """All that C4.5 does after growing: move thresholds, collapse and, if asked, prune."""
    return Pruner(grown, training, parameters).prune()[0]


def training_errors(tree: Tree) -> tuple[Array, Array]:
    """The training errors of each node as a leaf, and with its subtree."""
    errors = tree.weight * (1 - tree.value.max(axis=1))
    return errors, tree.sum_upward(errors * tree.is_leaf)


class ErrorEstimates(NamedTuple):
    """The estimated errors of a node as a leaf, with its subtree, and as its largest branch."""

    node: int
    """The grown node whose test was judged."""
    largest: int
    """The grown node at the end of the largest branch."""
    outcome: int
    as_leaf: float
    as_subtree: float
    as_branch: float
    """Infinite if that branch is a leaf or does worse than the subtree, or raising is off."""
    counts: list[float]
    """The weight of each class among the rows that it was judged on."""

    @property
    def makes_leaf(self) -> bool:
        return self.outcome == MADE_LEAF

    @property
    def raises_branch(self) -> bool:
        return self.outcome == RAISED


class Pruner:
    """Prunes one grown tree, and keeps its `decisions` for the worked steps."""

    def __init__(self, grown: Tree, training: TrainingData, parameters: Mapping[str, Any]) -> None:
        as_leaf, as_subtree = training_errors(grown)
        self.helpful = as_subtree < as_leaf - _COLLAPSE_SLACK
        """Marks the splits that make fewer training errors than a leaf. The others collapse."""
        self._tree = tree = on_training_values(
            grown, training.matrix, self.helpful, training.workers
        )
        self._training, self._parameters = training, parameters
        confidence, shape = parameters["confidence"], tree.value.shape
        self._pruning = PruneState(
            training.matrix,
            training.y,
            training.weights_of(training.all_rows()),
            tree.nodes,
            tree.table,
            tests=np.where(self.helpful, np.arange(len(tree.nodes)), NO_TEST),
            groups=np.zeros(max(training.most_categories, 2), np.int64),
            sums=np.empty(training.n_values),
            errors=np.zeros(shape[0]),
            unspread=np.zeros(shape[0], np.bool_),
            leaf_sums=np.zeros(shape),
            added=np.zeros((shape[0], shape[1] + 1)),
            raising=bool(parameters["subtree_raising"]),
            confidence=float(confidence),
            z=-NormalDist().inv_cdf(confidence),
            links=np.empty((0, 4), np.int64),
            node_sums=np.empty((0, training.n_values)),
        )
        self._decisions: list[Array] = []

    @property
    def decisions(self) -> list[ErrorEstimates]:
        figures = [decision.tolist() for decision in self._decisions]
        return [
            ErrorEstimates._make([*map(int, own[:3]), *own[3:DECISION], own[DECISION:]])
            for own in figures
        ]

    def prune(self) -> tuple[Tree, Array]:
        """The pruned tree, and for each of its nodes the grown one, or -1 for a new leaf."""
        if not self._parameters["prune"]:
            return trimmed(self._tree, self.helpful), kept_nodes(self._tree, self.helpful)
        everything = (0, self._training.all_rows(), self._pruning.weights)
        self._decisions = self._visit(*everything, 0)
        size = len(self._tree.nodes)
        while True:  # Raising can fill empty branches, so the tree may have more nodes than before.
            links, sums = np.empty((size, 4), np.int64), np.empty((size, self._training.n_values))
            pruning = self._pruning._replace(links=links, node_sums=sums)
            if (size := evaluate_subtree(pruning, *everything, np.inf)[1]) <= len(links):
                return self._rebuild(links[:size], sums[:size])

    def _visit(self, node: int, rows: Array, weights: Array, depth: int) -> list[Array]:
        """Prune under a node, a large one's branches on threads. Returns the decisions."""
        shared, below = self._pruning, list[Array]()
        if node == NO_TEST or shared.tests[node] == NO_TEST:
            return below
        pruning = shared._replace(groups=np.zeros_like(shared.groups), sums=shared.sums.copy())
        if at_once := len(rows) < TUNING.handed_rows or depth == _DEEPEST_THREADED:
            return prune_subtree(pruning, node, rows, weights, at_once)
        grouped = group_by_branch(pruning, int(shared.tests[node]), rows, weights)

        def visit(branch: int) -> list[Array]:
            return self._visit(
                int(grouped.children[branch]), *branch_rows(grouped, branch), depth + 1
            )

        for decisions in self._training.workers.map(visit, range(len(grouped.codes))):
            below += decisions
        return below + prune_subtree(pruning, node, rows, weights, at_once)

    def _rebuild(self, links: Array, sums: Array) -> tuple[Tree, Array]:
        """The result of `prune`, from the `links` and `node_sums` of `evaluate_subtree`."""
        order = np.lexsort((links[:, 1], links[:, 0]))  # siblings together, in branch order
        parent, code, origin, rows = links[order].T
        test = np.where(origin == NO_TEST, NO_TEST, self._pruning.tests[origin])
        sums, weight = sums[order], sums[order].sum(axis=1)
        nodes = self._tree.nodes[test].astype(NODE)
        nodes["feature"][test == NO_TEST] = LEAF
        nodes["first_child"] = first = parent.searchsorted(order)
        nodes["n_children"] = n_children = parent.searchsorted(order, "right") - first
        # Each child's category is stored at the child's own place.
        nodes["table_start"], nodes["table_size"] = first, n_children * (nodes["table_size"] > 0)
        table = np.empty(len(nodes), ENTRY)
        table["category"] = code
        table["branch"] = np.arange(len(nodes)) - parent.searchsorted(parent)
        shares = sums / weight[:, None]
        nodes["rows"], nodes["weight"] = rows, weight
        nodes["impurity"] = entropy_of(shares)
        tree, kept = joined_tree(self._tree.schema, [make_fragment(nodes, shares, table, [0])])
        return tree, np.where(test == NO_TEST, origin, test)[kept]
