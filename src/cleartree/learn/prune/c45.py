"""C4.5's pruning: collapse subtrees that don't help, then prune and raise by estimated errors."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from cleartree.kernels.c45_pruning import (
    NO_TEST,
    PruneState,
    branch_rows,
    errors_as_leaf,
    errors_of_leaves,
    evaluate_subtree,
    group_by_branch,
)
from cleartree.kernels.compile import Array
from cleartree.kernels.search import C45_SLACK
from cleartree.learn.grow.c45_thresholds import on_training_values
from cleartree.learn.subtrees import joined_tree, kept_nodes, make_fragment, trimmed
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, LEAF, NODE
from cleartree.tree.tree import Tree, entropy_of

_COLLAPSE_SLACK = 1e-3
_ALLOWANCE = 0.1 + C45_SLACK
"""A simpler tree is taken even if its estimated errors are this much higher."""


def prune_c45(grown: Tree, training: TrainingData, parameters: Mapping[str, Any]) -> Tree:
    """All that C4.5 does after growing: move thresholds, collapse and, if asked, prune."""
    return Pruner(grown, training, parameters).prune()[0]


def training_errors(tree: Tree) -> tuple[Array, Array]:
    """The training errors of each node as a leaf, and with its subtree."""
    errors = tree.weight * (1 - tree.value.max(axis=1))
    return errors, tree.sum_upward(errors * tree.is_leaf)


@dataclass(frozen=True)
class ErrorEstimates:
    """The estimated errors of a node as a leaf, with its subtree, and as its largest branch."""

    node: int
    """The grown node whose test was judged."""
    as_leaf: float
    as_subtree: float
    as_branch: float
    """Infinite if that branch is a leaf or does worse than the subtree, or raising is off."""
    largest: int
    """The grown node at the end of the largest branch."""
    counts: list[float]
    """The weight of each class among the rows that it was judged on."""

    @property
    def makes_leaf(self) -> bool:
        return self.as_leaf <= min(self.as_subtree, self.as_branch) + _ALLOWANCE

    @property
    def raises_branch(self) -> bool:
        return self.as_branch < np.inf and not self.makes_leaf


class Pruner:
    """Prunes one grown tree, and keeps its `decisions` for the worked steps."""

    def __init__(self, grown: Tree, training: TrainingData, parameters: Mapping[str, Any]) -> None:
        as_leaf, as_subtree = training_errors(grown)
        self.helpful = as_subtree < as_leaf - _COLLAPSE_SLACK
        """Marks the splits that make fewer training errors than a leaf. The others collapse."""
        self._tree = tree = on_training_values(grown, training.matrix, self.helpful)
        self._training, self._parameters = training, parameters
        confidence, self._raising = parameters["confidence"], parameters["subtree_raising"]
        self._pruning = PruneState(
            training.matrix,
            training.y,
            training.weights_of(training.all_rows()),
            tree.nodes,
            tree.table,
            tests=np.where(self.helpful, np.arange(len(tree.nodes)), NO_TEST),
            groups=np.zeros(max(training.most_categories, 2), np.int64),
            sums=np.empty(training.n_values),
            confidence=float(confidence),
            z=-NormalDist().inv_cdf(confidence),
            links=np.empty((0, 4), np.int64),
            node_sums=np.empty((0, training.n_values)),
        )
        self._errors: dict[int, float] = {}
        """The estimated errors of each subtree that has been pruned."""
        self.decisions: list[ErrorEstimates] = []

    def prune(self) -> tuple[Tree, Array]:
        """The pruned tree, and for each of its nodes the grown one, or -1 for a new leaf."""
        if not self._parameters["prune"]:
            return trimmed(self._tree, self.helpful), kept_nodes(self._tree, self.helpful)
        everything = (0, self._training.all_rows(), self._pruning.weights)
        # Each visit yields the visits that it waits for, so depth costs no recursion.
        visits = [self._visit(*everything)]
        while visits:
            below = next(visits[-1], None)
            if below is None:
                visits.pop()
            else:
                visits.append(self._visit(*below))
        _, size = evaluate_subtree(self._pruning, *everything, np.inf)
        links, sums = np.empty((size, 4), np.int64), np.empty((size, self._training.n_values))
        evaluate_subtree(self._pruning._replace(links=links, node_sums=sums), *everything, np.inf)
        return self._rebuild(links, sums)

    def _visit(self, node: int, rows: Array, weights: Array) -> Iterator[tuple[int, Array, Array]]:
        """Prune under a node, yielding each child that must be pruned first, with its rows."""
        pruning, tests = self._pruning, self._pruning.tests
        as_leaf = self._errors[node] = errors_as_leaf(pruning, rows, weights)
        counts = pruning.sums.tolist()
        while tests[node] != NO_TEST:
            grouped = group_by_branch(pruning, int(tests[node]), rows, weights)
            as_subtree, as_branch = errors_of_leaves(pruning, grouped), np.inf
            for branch, child in enumerate(grouped.children.tolist()):
                if child != NO_TEST and tests[child] != NO_TEST:
                    yield child, *branch_rows(grouped, branch)
                    as_subtree += self._errors[child]
            tied = grouped.shares >= grouped.shares.max() - C45_SLACK / weights.sum()
            largest = int(grouped.children[np.where(tied, grouped.codes, -1).argmax()])
            if self._raising and largest != NO_TEST and tests[largest] != NO_TEST:
                limit = as_subtree + _ALLOWANCE
                errors, _ = evaluate_subtree(pruning, largest, rows, weights, limit)
                as_branch = errors if errors <= limit else np.inf
            decision = ErrorEstimates(
                int(tests[node]), as_leaf, as_subtree, as_branch, largest, counts
            )
            self.decisions.append(decision)
            if decision.makes_leaf:
                tests[node] = NO_TEST
            elif decision.raises_branch:
                tests[node] = tests[largest]
            else:
                self._errors[node] = as_subtree
                return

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
