"""C4.5's pruning: collapse subtrees that don't help, then prune and raise by estimated errors."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from cleartree.kernels.c45_pruning import (
    NEW_LEAF,
    PruneState,
    branch_rows,
    errors_as_leaf,
    errors_of_leaves,
    fan_out,
    pour,
)
from cleartree.kernels.compile import Array
from cleartree.kernels.search import C45_SLACK
from cleartree.learn.grow.c45_thresholds import on_training_values
from cleartree.learn.subtrees import arranged, trimmed
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, LEAF, NODE
from cleartree.tree.tree import Tree, entropy_of

_COLLAPSE_SLACK = 1e-3
_ALLOWANCE = 0.1 + C45_SLACK
"""A simpler tree is taken even if its estimated errors are this much higher."""


def prune_c45(grown: Tree, training: TrainingData, parameters: Mapping[str, Any]) -> Tree:
    """All that C4.5 does after growing: move thresholds, collapse and, if asked, prune."""
    tree = on_training_values(trimmed(grown, helpful_splits(grown)), training.matrix)
    if not parameters["prune"]:
        return tree
    return Pruner(tree, training, parameters["confidence"], parameters["subtree_raising"]).prune()


def helpful_splits(tree: Tree) -> Array:
    as_leaf, as_subtree = training_errors(tree)
    return as_subtree < as_leaf - _COLLAPSE_SLACK


def training_errors(tree: Tree) -> tuple[Array, Array]:
    """Those of each node as a leaf, and with its subtree."""
    errors = tree.weight * (1 - tree.value.max(axis=1))
    return errors, tree.sum_upward(errors * tree.is_leaf)


@dataclass(frozen=True)
class Verdict:
    """The estimated errors of a node as a leaf, as it stood, and as its largest branch."""

    node: int
    as_leaf: float
    as_subtree: float
    as_branch: float
    """Infinite if it is no subtree, or clearly worse."""
    largest: int
    counts: list[float]
    """The weight of each class among the rows that it was judged on."""

    @property
    def makes_leaf(self) -> bool:
        return self.as_leaf <= min(self.as_subtree, self.as_branch) + _ALLOWANCE

    @property
    def raises_branch(self) -> bool:
        return self.as_branch < np.inf and not self.makes_leaf


class Pruner:
    def __init__(
        self, tree: Tree, training: TrainingData, confidence: float, raising: bool
    ) -> None:
        self._tree, self._training, self._raising = tree, training, raising
        self._course = PruneState(
            training.matrix,
            training.y,
            training.weights_of(training.all_rows()),
            tree.nodes,
            tree.table,
            heirs=np.where(tree.is_leaf, NEW_LEAF, np.arange(len(tree.nodes))),
            groups=np.zeros(max(training.most_categories, 2), np.int64),
            sums=np.empty(training.n_values),
            confidence=float(confidence),
            z=-NormalDist().inv_cdf(confidence),
        )
        self._errors: dict[int, float] = {}
        """The estimated errors of each subtree that has been pruned."""
        self._no_room = self._room(0)
        self.verdicts: list[Verdict] = []

    @property
    def heirs(self) -> Array:
        """For each node, the node whose test stands in its place, or `NEW_LEAF`."""
        return self._course.heirs

    def prune(self) -> Tree:
        everything = (0, self._training.all_rows(), self._course.weights)
        # Each visit yields the visits that it waits for, so depth costs no recursion.
        visits = [self._visit(*everything)]
        while visits:
            below = next(visits[-1], None)
            if below is None:
                visits.pop()
            else:
                visits.append(self._visit(*below))
        room = self._room(pour(self._course, *everything, np.inf, *self._no_room)[1])
        pour(self._course, *everything, np.inf, *room)
        return self._rebuild(*room)

    def _visit(self, node: int, rows: Array, weights: Array) -> Iterator[tuple[int, Array, Array]]:
        course, heirs = self._course, self._course.heirs
        as_leaf = self._errors[node] = errors_as_leaf(course, rows, weights)
        counts = course.sums.tolist()
        while heirs[node] != NEW_LEAF:
            fan = fan_out(course, int(heirs[node]), rows, weights)
            as_subtree, as_branch = errors_of_leaves(course, fan), np.inf
            for branch, child in enumerate(fan.children.tolist()):
                if child != NEW_LEAF and heirs[child] != NEW_LEAF:
                    yield child, *branch_rows(fan, branch)
                    as_subtree += self._errors[child]
            tied = fan.shares >= fan.shares.max() - C45_SLACK / weights.sum()
            largest = int(fan.children[np.where(tied, fan.codes, -1).argmax()])
            if self._raising and largest != NEW_LEAF and heirs[largest] != NEW_LEAF:
                limit = as_subtree + _ALLOWANCE
                errors, _ = pour(course, largest, rows, weights, limit, *self._no_room)
                as_branch = errors if errors <= limit else np.inf
            verdict = Verdict(int(heirs[node]), as_leaf, as_subtree, as_branch, largest, counts)
            self.verdicts.append(verdict)
            if verdict.makes_leaf:
                heirs[node] = NEW_LEAF
            elif verdict.raises_branch:
                heirs[node] = heirs[largest]
            else:
                self._errors[node] = as_subtree
                return

    def _room(self, n_nodes: int) -> tuple[Array, Array]:
        return np.empty((n_nodes, 4), np.int64), np.empty((n_nodes, self._training.n_values))

    def _rebuild(self, links: Array, sums: Array) -> Tree:
        """The tree that `pour` described."""
        order = np.lexsort((links[:, 1], links[:, 0]))  # siblings together, in branch order
        parent, code, test, rows = links[order].T
        sums, weight = sums[order], sums[order].sum(axis=1)
        nodes = self._tree.nodes[test].astype(NODE)
        nodes["feature"][test == LEAF] = LEAF
        nodes["first_child"] = first = parent.searchsorted(order)
        nodes["n_children"] = n_children = parent.searchsorted(order, "right") - first
        # Each child's category is stored at the child's own place.
        nodes["table_start"], nodes["table_size"] = first, n_children * (nodes["table_size"] > 0)
        table = np.empty(len(nodes), ENTRY)
        table["category"], table["branch"] = (
            code,
            np.arange(len(nodes)) - parent.searchsorted(parent),
        )
        shares = sums / weight[:, None]
        nodes["rows"], nodes["weight"] = rows, weight
        nodes["impurity"] = entropy_of(shares)
        return arranged(self._tree.schema, nodes, shares, table)
