"""Segments: the places where rows end, with their numbers and their conditions."""

import math
from collections.abc import Iterator

import numpy as np

from cleartree.tree.categories import CategoryCondition, worded_branches
from cleartree.tree.condition import Condition
from cleartree.tree.nodes import STOP
from cleartree.tree.tree import Flags, Ints, Tree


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
        merit = real.value[:, 0]
    elif positive is None:
        right = real.value[np.arange(len(rows)), tree.predicted_class]
        merit = np.round(right * real.weight / real.weight[0], 12)
    else:
        merit = np.round(real.value[:, positive], 12)
    ends = np.flatnonzero(tree.is_leaf | can_stop(tree))
    unshown = tree.empty_branches[ends] == 0
    order = np.lexsort((-rows[ends], -merit[ends], unshown, ~tree.is_leaf[ends]))
    numbers = np.zeros(len(tree.nodes), np.intp)
    numbers[ends[order]] = np.arange(1, len(ends) + 1)
    return numbers


def can_stop(tree: Tree) -> Flags:
    """The tests that answer for some rows themselves, having no branch for them."""
    unlisted = (tree.nodes["table_size"] > 0) & (tree.nodes["unlisted"] == STOP)
    return np.asarray(~tree.is_leaf & (unlisted | (tree.nodes["missing"] == STOP)))


def merged_conditions(tree: Tree, node: int) -> list[Condition]:
    """What a row must meet to reach `node`: one condition a column, in the order first tested."""
    path = []
    while node > 0:
        parent = int(tree.parent[node])
        path.append(worded_branches(tree, parent)[node - tree.children(parent).start].condition)
        node = parent
    merged: dict[int, Condition] = {}
    for condition in reversed(path):
        merged = _narrowed(merged, condition)
    return list(merged.values())


def segment_conditions(tree: Tree) -> Iterator[tuple[int, list[Condition]]]:
    """Each segment's node and merged conditions, in reading order and in one pass.

    For a test where rows can stop, the conditions include that of stopping there.
    """
    is_leaf, stops = tree.is_leaf.tolist(), can_stop(tree).tolist()
    stack: list[tuple[int, dict[int, Condition]]] = [(0, {})]
    while stack:
        node, merged = stack.pop()
        if is_leaf[node]:
            yield node, list(merged.values())
            continue
        if stops[node]:
            yield node, list(_narrowed(merged, stop_condition(tree, node)).values())
        below = reversed(worded_branches(tree, node))
        stack += [(one.node, _narrowed(merged, one.condition)) for one in below]


def stop_condition(tree: Tree, node: int) -> Condition:
    """The values that take none of a test's branches."""
    record = tree.nodes[node]
    feature, blank = int(record["feature"]), float(record["missing"] == STOP)
    column = tree.schema.columns[feature]
    if record["table_size"] and record["unlisted"] == STOP:
        taken = frozenset(tree.entries(node)["category"].tolist())
        rest = Condition(feature, column, codes=taken, negated=True, blank=blank)
        # Its words name the empty branches, if those are the shorter list.
        few = tree.counted and tree.empty_branches[node] <= len(taken)
        return CategoryCondition.of(rest, range(len(column.categories))) if few else rest
    if column.categories:
        return Condition(feature, column, codes=frozenset(), blank=blank)
    return Condition(feature, column, above=math.inf, blank=blank)


def _narrowed(merged: dict[int, Condition], condition: Condition) -> dict[int, Condition]:
    earlier = merged.get(condition.feature)
    return merged | {condition.feature: condition if earlier is None else earlier & condition}
