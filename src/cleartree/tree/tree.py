"""The fitted tree: read-only arrays and a schema."""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cleartree.tree.nodes import LEAF, STOP
from cleartree.tree.observed import Observed
from cleartree.tree.schema import Schema

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Records = NDArray[Any]

CLASS_TIE = 1e-9
"""Class shares this close are tied, so that rounding in a blend never picks the class."""


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in breadth-first order: siblings are adjacent, and so is each level.

    A threshold of infinity parts known values from blanks. A multiway test stores only the
    branches that training rows took. Its other categories are *empty branches*: they take the
    `STOP` route, and count as leaves.
    """

    schema: Schema
    nodes: Records
    """One `NODE` each."""
    value: Floats
    """A row a node: the class shares or, for regression, the one number that it predicts."""
    table: Records
    """The `ENTRY`s of every category test, in node order and then in category order."""
    counted: bool = True
    """False for a tree that was written by hand, whose weights stand for no rows."""
    recount: Observed | None = None
    """The real figures, if weights or constraints make `weight` and `value` differ from them."""

    def __post_init__(self) -> None:
        for array in (self.nodes, self.value, self.table):
            array.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def observed(self) -> Observed:
        """The rows and rates to show people. What a node predicts comes from `value`."""
        return self.recount or Observed(self.weight, self.weight, self.value)

    @property
    def feature(self) -> Ints:
        return self.nodes["feature"]

    @property
    def threshold(self) -> Floats:
        return self.nodes["threshold"]

    @property
    def weight(self) -> Floats:
        return self.nodes["weight"]

    @property
    def impurity(self) -> Floats:
        return self.nodes["impurity"]

    @property
    def is_leaf(self) -> Flags:
        return np.equal(self.feature, LEAF)

    @cached_property
    def parent(self) -> Ints:
        """Each node's parent; -1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self.nodes)), self.nodes["n_children"]))

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth."""
        ends = 1 + np.cumsum(self.nodes["n_children"])
        edges = [0, 1]
        while edges[-1] < len(self.nodes):
            edges.append(int(ends[edges[-1] - 1]))
        return [slice(start, stop) for start, stop in pairwise(edges)]

    @cached_property
    def empty_branches(self) -> Ints:
        """For each node, how many empty branches it has."""
        declared = np.array([len(column.categories) for column in self.schema.columns] + [0])
        # A tree written by hand has just the branches that were written.
        multiway = (self.nodes["unlisted"] == STOP) & (self.nodes["table_size"] > 0) & self.counted
        return np.where(multiway, declared[self.feature] - self.nodes["table_size"], 0)

    @property
    def has_spread_rows(self) -> bool:
        """Whether a blank spread some training row over several branches."""
        return bool(self.nodes["rows"][self.is_leaf].sum() < self.nodes["rows"][0])

    @cached_property
    def predicted_class(self) -> Ints:
        """The place in `classes` of the class that each node predicts; 0 for regression."""
        return top_class(self.value)

    def blended_class(self, shares: Floats) -> Ints:
        """Like `predicted_class`, for each row of shares that is a blend of several nodes."""
        return top_class(shares)

    @cached_property
    def predictions(self) -> NDArray[Any]:
        """What each node predicts: a class, or a number."""
        labels = self.schema.class_array
        return self.value[:, 0] if labels is None else labels[self.predicted_class]

    @property
    def commonest_class(self) -> Ints:
        """The class with the most training rows at each node, which it may not predict."""
        return top_class(self.observed.value)

    @cached_property
    def categories_by_rows(self) -> list[int]:
        """The codes in `table`, with each node's in falling order of their rows."""
        owner = np.repeat(np.arange(len(self.nodes)), self.nodes["table_size"])
        return list(self.table["category"][np.lexsort((-self.table["rows"], owner))].tolist())

    @cached_property
    def features_used(self) -> frozenset[int]:
        return frozenset(np.flatnonzero(np.bincount(self.feature[~self.is_leaf])).tolist())

    @property
    def node_count(self) -> int:
        return len(self.nodes) + int(self.empty_branches.sum())

    @property
    def n_leaves(self) -> int:
        return int(self.is_leaf.sum() + self.empty_branches.sum())

    @property
    def max_depth(self) -> int:
        return len(self.levels) - 1

    def levels_that_fit(self, most_branches: int) -> int:
        """The greatest `max_depth` that shows at most this many branches, empty ones included."""
        shown = np.cumsum(self.nodes["n_children"] + self.empty_branches)
        return sum(int(shown[level.stop - 1]) <= most_branches for level in self.levels[:-1])

    def children(self, node: int) -> range:
        record = self.nodes[node]
        return range(record["first_child"], record["first_child"] + record["n_children"])

    def entries(self, node: int) -> Records:
        record = self.nodes[node]
        return self.table[record["table_start"] : record["table_start"] + record["table_size"]]

    def sum_upward(self, amounts: NDArray[Any]) -> Floats:
        """For each node, the sum of `amounts` over it and all the nodes below it."""
        totals = amounts.astype(np.float64)
        for level in self.levels[:0:-1]:
            np.add.at(totals, self.parent[level], totals[level].copy())
        return totals

    def leaves_below(self) -> Ints:
        """For each node, the leaves of its subtree, empty branches included."""
        return self.sum_upward(self.is_leaf + self.empty_branches).astype(np.intp)

    def gains(self) -> Floats:
        """The impurity that each node's test removes, per unit of the root's weight."""
        cost = self.weight / self.weight[0] * self.impurity
        below = np.bincount(self.parent[1:], cost[1:], minlength=len(cost))
        return np.where(self.is_leaf, 0.0, np.maximum(cost - below, 0.0))

    def importances(self) -> Floats:
        """Each column's share of all the impurity removed."""
        inner = ~self.is_leaf
        removed = np.bincount(self.feature[inner], self.gains()[inner], len(self.schema.columns))
        return removed / (removed.sum() or 1.0)


def top_class(shares: Floats) -> Ints:
    """The likeliest class of each row of shares; the first one wins a tie."""
    return np.asarray((shares >= shares.max(axis=-1, keepdims=True) - CLASS_TIE).argmax(axis=-1))


def entropy_of(shares: Floats) -> Floats:
    """The entropy, in bits, of each row of shares."""
    return np.asarray((shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=1))
