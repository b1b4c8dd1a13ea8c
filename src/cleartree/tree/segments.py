"""Segments: the places where rows end, with their numbers and their conditions."""

import math
from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from cleartree.tree.condition import Branch, Condition, branches
from cleartree.tree.nodes import STOP
from cleartree.tree.traversal import Recursive, depth_first
from cleartree.tree.tree import Flags, Ints, Tree

Merged = dict[int, Condition]
"""The conditions on a path, as one for each column that it tests."""


def segment_numbers(tree: Tree, positive: int | None) -> Ints:
    """Each node's segment number, or 0 if no row can end there. Every output takes them from here.

    Leaves count from 1, by falling training rate of the positive class or, for regression, by
    falling mean; with no positive class, by the training rows that they get right. Of equal
    ones that with more rows comes first. The tests where a row can stop follow, ranked in the same
    way; first those with empty branches, which outputs show as leaves.
    """
    real = tree.observed
    # Rounded, so that the last bits of a sum can't break a tie.
    rows = np.round(real.rows / real.rows[0], 12)
    if tree.schema.classes is None:
        rank_by = real.value[:, 0]
    elif positive is None:
        right = real.value[np.arange(len(rows)), tree.predicted_class]
        rank_by = np.round(right * real.weight / real.weight[0], 12)
    else:
        rank_by = np.round(real.value[:, positive], 12)
    ends = np.flatnonzero(tree.is_leaf | can_stop(tree))
    unshown = tree.empty_branches[ends] == 0
    order = np.lexsort((-rows[ends], -rank_by[ends], unshown, ~tree.is_leaf[ends]))
    numbers = np.zeros(len(tree.nodes), np.intp)
    numbers[ends[order]] = np.arange(1, len(ends) + 1)
    return numbers


def can_stop(tree: Tree) -> Flags:
    """The tests that answer for some rows themselves, having no branch for them."""
    unlisted = (tree.nodes["table_size"] > 0) & (tree.nodes["unlisted"] == STOP)
    return np.asarray(~tree.is_leaf & (unlisted | (tree.nodes["missing"] == STOP)))


def narrowed(merged: Merged, condition: Condition) -> Merged:
    """A path's merged conditions, with one more."""
    earlier = merged.get(condition.feature)
    return merged | {condition.feature: condition if earlier is None else earlier & condition}


def merged_conditions(tree: Tree, node: int) -> list[Condition]:
    """What a row must meet to reach `node`: one condition a column, in the order first tested."""
    path = []
    while node > 0:
        parent = int(tree.parent[node])
        path.append(branches(tree, parent)[node - tree.children(parent).start].condition)
        node = parent
    return list(reduce(narrowed, reversed(path), Merged()).values())


def segment_conditions(
    tree: Tree, branches_of: Callable[[int], list[Branch]] | None = None
) -> Iterator[tuple[int, list[Condition]]]:
    """Each segment's node and merged conditions, depth first and in one pass.

    `branches_of` gives a test's branches. By default the rows that stop there have an empty one.
    """
    is_leaf, branches_of = tree.is_leaf.tolist(), branches_of or with_stop_branch(tree)

    def below(node: int, merged: Merged) -> Recursive[tuple[int, list[Condition]]]:
        for branch in branches_of(node):
            path = narrowed(merged, branch.condition)
            ends = branch.empty or is_leaf[branch.node]
            yield (branch.node, list(path.values())) if ends else below(branch.node, path)

    return iter([(0, [])]) if is_leaf[0] else depth_first(below(0, {}))


def with_stop_branch(tree: Tree, where: Flags | None = None) -> Callable[[int], list[Branch]]:
    """A function like `branches`, which adds a last, empty branch for the rows that stop.

    It does so at the nodes marked in `where`; by default, wherever a row can stop.
    """
    stops = (can_stop(tree) if where is None else where).tolist()

    def branches_of(node: int) -> list[Branch]:
        stop = [Branch(_stop_condition(tree, node), node, empty=True)] if stops[node] else []
        return branches(tree, node) + stop

    return branches_of


def _stop_condition(tree: Tree, node: int) -> Condition:
    """The values that take none of a test's branches."""
    record = tree.nodes[node]
    feature, blank = int(record["feature"]), float(record["missing"] == STOP)
    column = tree.schema.columns[feature]
    if record["table_size"] and record["unlisted"] == STOP:
        taken = frozenset(tree.entries(node)["category"].tolist())
        # Its words name the empty branches, if those are the shorter list.
        few = tree.counted and tree.empty_branches[node] <= len(taken)
        seen = range(len(column.categories)) if few else None
        return Condition(feature, column, codes=taken, negated=True, blank=blank, seen=seen)
    if column.categories:
        return Condition(feature, column, codes=frozenset(), blank=blank)
    return Condition(feature, column, above=math.inf, blank=blank)
