"""Segments: the places where rows end, with their numbers and their conditions."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from cleartree.data.labels import codes_among
from cleartree.data.names import listed, quoted
from cleartree.errors import InputError
from cleartree.text.categories import CategoryCondition, worded_branches
from cleartree.tree.condition import Condition
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.schema import UNSEEN
from cleartree.tree.tree import STOP, Flags, Ints, Tree, top_class


def positive_class(model: Model | Fitted, positive: Any = None) -> int | None:
    """The place in `classes` of the class of interest.

    That is the class with the label or name `positive`, else the one stored on the model, else
    the rarer of two in training (the second on a tie). Otherwise there is none.
    """
    model = model_of(model)
    classes = model.tree.schema.classes
    if positive is None:
        if model.positive is None and len(classes or ()) == 2:
            return 1 - int(top_class(model.tree.observed.value[0]))
        return model.positive
    if classes is None:
        raise InputError("A positive class was given, but this tree predicts a number.")
    for labels in (classes, model.class_names or ()):
        if (place := codes_among(labels, [positive])[0]) != UNSEEN:
            return place
    # The reader merges `Yes` and `yes`, so the user may know the class by another spelling.
    alike = [
        at for at, one in enumerate(classes) if str(one).casefold() == str(positive).casefold()
    ]
    if len(alike) != 1:
        raise InputError(
            f"The positive class can't be {quoted(positive)}: the classes are {listed(classes)}."
        )
    return alike[0]


def segment_numbers(model: Model | Fitted, positive: Any = None) -> Ints:
    """Each node's segment number, or 0 if no row can end there. Every output takes them from here.

    Leaves count from 1, by falling training rate of the positive class or, for regression, by
    falling mean; with no positive class, by the training rows that they get right. Of equal
    ones that with more rows comes first. The tests where a row can stop follow, ranked in the same
    way; first those with empty branches, which outputs show as leaves.
    """
    tree, place = model_of(model).tree, positive_class(model, positive)
    real = tree.observed
    # Rounded, so that the last bits of a sum can't break a tie.
    rows = np.round(real.rows / real.rows[0], 12)
    if tree.schema.classes is None:
        merit = real.value[:, 0]
    elif place is None:
        right = real.value[np.arange(len(rows)), tree.majority]
        merit = np.round(right * real.weight / real.weight[0], 12)
    else:
        merit = np.round(real.value[:, place], 12)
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
