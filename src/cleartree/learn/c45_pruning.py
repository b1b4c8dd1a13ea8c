"""C4.5's pruning: collapse subtrees that don't help, then prune and raise by estimated errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.pouring import NEW_LEAF, Course, branch_rows, fan_out, leaf_errors, pour
from cleartree.kernels.search import C45_SLACK
from cleartree.learn.training import Training
from cleartree.learn.trimming import arranged, trimmed
from cleartree.tree.tree import ENTRY, LEAF, NODE, Tree

_COLLAPSE_SLACK = 1e-3
_ALLOWANCE = 0.1 + C45_SLACK
"""A simpler tree is taken even if its estimated errors are this much higher."""


def collapse(tree: Tree) -> Tree:
    """Make a leaf of each subtree that makes no fewer training errors than a leaf would."""
    errors = tree.weight * (1 - tree.value.max(axis=1))
    return trimmed(tree, tree.sum_upward(errors * tree.is_leaf) < errors - _COLLAPSE_SLACK)


@dataclass(frozen=True)
class Verdict:
    """The estimated errors of a node as a leaf, as it stood, and as its largest branch."""

    node: int
    as_leaf: float
    as_subtree: float
    as_branch: float
    largest: int


class Pruner:
    def __init__(self, tree: Tree, training: Training, confidence: float, raising: bool) -> None:
        self._tree, self._training, self._raising = tree, training, raising
        self._level = (float(confidence), -NormalDist().inv_cdf(confidence))
        self._rows = training.all_rows()
        self._course = Course(
            training.matrix,
            training.y,
            training.weights_of(self._rows),
            tree.nodes,
            tree.table,
            heirs=np.where(tree.is_leaf, NEW_LEAF, np.arange(len(tree.nodes))),
            groups=np.zeros(max(training.most_categories, 2), np.int64),
        )
        self._links, self._sums = np.empty((0, 4), np.int64), np.empty((0, training.n_values))
        self.verdicts: list[Verdict] = []

    def prune(self) -> Tree:
        # Each visit yields the visits that it waits for, so depth costs no recursion.
        visits = [self._visit(0, self._rows, self._course.weights)]
        while visits:
            below = next(visits[-1], None)
            if below is None:
                visits.pop()
            else:
                visits.append(self._visit(*below))
        return self._rebuild(*self._pour(0, self._rows, self._course.weights))

    def _visit(self, node: int, rows: Array, weights: Array) -> Iterator[tuple[int, Array, Array]]:
        heirs = self._course.heirs
        while heirs[node] != NEW_LEAF:
            fan = fan_out(self._course, int(heirs[node]), rows, weights)
            for branch, child in enumerate(fan.children.tolist()):
                if child != NEW_LEAF and heirs[child] != NEW_LEAF:
                    yield child, *branch_rows(fan, branch)
            tied = fan.shares >= fan.shares.max() - C45_SLACK / weights.sum()
            largest = int(fan.children[np.where(tied, fan.codes, -1).argmax()])
            as_leaf, as_subtree = self._estimate(node, rows, weights)
            as_branch = np.inf
            if self._raising and largest != NEW_LEAF and heirs[largest] != NEW_LEAF:
                as_branch = self._estimate(largest, rows, weights)[1]
            self.verdicts.append(Verdict(int(heirs[node]), as_leaf, as_subtree, as_branch, largest))
            if as_leaf <= min(as_subtree, as_branch) + _ALLOWANCE:
                heirs[node] = NEW_LEAF
            elif as_branch <= as_subtree + _ALLOWANCE:
                heirs[node] = heirs[largest]
            else:
                return

    def _estimate(self, node: int, rows: Array, weights: Array) -> tuple[float, float]:
        return leaf_errors(*self._pour(node, rows, weights), *self._level)

    def _pour(self, node: int, rows: Array, weights: Array) -> tuple[Array, Array]:
        while not (count := pour(self._course, node, rows, weights, self._links, self._sums)):
            size = 2 * max(len(self._links), len(self._tree.nodes))
            self._links, self._sums = (
                np.empty((size, 4), np.int64),
                np.empty((size, self._sums.shape[1])),
            )
        return self._links[:count], self._sums[:count]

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
        nodes["impurity"] = (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=1)
        return arranged(self._tree.schema, nodes, shares, table)
