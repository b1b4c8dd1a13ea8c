"""Sending training rows down a C4.5 tree, as its pruning needs.

The tree only lends its tests here. Branches and the shares of blanks follow from the rows, so
rows that a raised subtree has never seen can fill its empty branches.
"""

import math
from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, allocating_kernel, kernel, signed, unsigned
from cleartree.kernels.criteria import clear
from cleartree.kernels.matrix import Matrix, prefetch_value, value_at
from cleartree.kernels.routing import route

NEW_LEAF = -1
"""Stands in for the node at the end of a branch that was empty."""


class PruneState(NamedTuple):
    matrix: Matrix
    y: Array
    weights: Array
    nodes: Array
    table: Array
    heirs: Array
    """For each node, the node whose test stands in its place, or `NEW_LEAF`."""
    groups: Array
    """Zeros, one per category."""
    sums: Array
    """Room for a weight per class."""
    confidence: float
    z: float


class BranchRows(NamedTuple):
    """A node's rows by branch. Branch b has those from `starts[b]`, and then the blanks begin."""

    rows: Array
    weights: Array
    starts: Array
    shares: Array
    codes: Array
    children: Array


@allocating_kernel
def fan_out(course: PruneState, index: int, rows: Array, weights: Array) -> BranchRows:
    """Group rows by the test of a node. Branches are in the order that rows first take them."""
    node, groups = course.nodes[index], course.groups
    size = min(len(rows), len(groups)) + 2
    marks, starts = np.empty(len(rows), np.int64), np.zeros(size, np.int64)
    shares, codes, children = np.zeros(size), np.empty(size, np.int64), np.empty(size, np.int64)
    count, known = 0, 0.0
    for place in range(len(rows)):
        prefetch_value(course.matrix, rows[min(place + 16, len(rows) - 1)], signed(node.feature))
        value, group = value_at(course.matrix, rows[place], signed(node.feature)), -1
        if value == value:
            code = int(value) if node.table_size else int(value > node.threshold)
            if not groups[code]:
                branch = route(node, course.table, value)
                codes[count] = code
                children[count] = node.first_child + branch if branch >= 0 else NEW_LEAF
                groups[code] = count = count + 1
            group = groups[code] - 1
            starts[group] += 1
            shares[group] += weights[place]
            known += weights[place]
        marks[place] = group
    end = 0
    for group in range(count):
        groups[codes[group]] = 0
        shares[group] /= known
        starts[group] = end = end + starts[group]
    starts[count] = len(rows)
    new_rows, new_weights = np.empty(len(rows), np.int32), np.empty(len(rows))
    for place in range(len(rows) - 1, -1, -1):
        group = marks[place] if marks[place] >= 0 else count
        starts[group] = at = starts[group] - 1
        new_rows[at], new_weights[at] = rows[place], weights[place]
    return BranchRows(
        new_rows, new_weights, starts[: count + 1], shares[:count], codes[:count], children[:count]
    )


@allocating_kernel
def branch_rows(fan: BranchRows, branch: int) -> tuple[Array, Array]:
    """The rows and weights of one branch, with its share of the blanks."""
    start, blanks = fan.starts[branch], fan.starts[-1]
    n_known = fan.starts[branch + 1] - start
    size = n_known + len(fan.rows) - blanks
    if size == n_known:
        return fan.rows[start : start + size], fan.weights[start : start + size]
    rows, weights = np.empty(size, np.int32), np.empty(size)
    for place in range(size):
        at = start + place if place < n_known else blanks + place - n_known
        rows[place] = fan.rows[at]
        weights[place] = fan.weights[at] * (1.0 if place < n_known else fan.shares[branch])
    return rows, weights


@kernel
def estimated_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """C4.5's pessimistic count of a leaf's errors; `z` is the normal deviate of `confidence`."""
    counted = max(errors, 1.0)
    upper = weight
    if counted + 0.5 < weight:
        rate = (counted + 0.5) / weight
        spread = z * math.sqrt(rate * (1.0 - rate) / weight + z * z / (4 * weight * weight))
        upper = weight * (rate + z * z / (2 * weight) + spread) / (1.0 + z * z / weight)
    if errors >= 1.0:
        return upper
    flawless = weight * (1.0 - confidence ** (1.0 / weight))
    return float(flawless + errors * (max(upper, 1.0) - flawless))


@kernel
def add_classes(course: PruneState, rows: Array, weights: Array, sums: Array) -> int:
    """Fill `sums` with the weight of each class; return how many of the rows are whole."""
    clear(sums)
    whole = 0
    for place in range(len(rows)):
        row = unsigned(rows[place])
        sums[unsigned(course.y[row])] += weights[place]
        whole += weights[place] == course.weights[row]
    return whole


@kernel
def errors_as_leaf(course: PruneState, rows: Array, weights: Array) -> float:
    add_classes(course, rows, weights, course.sums)
    weight = most = 0.0
    for amount in course.sums:
        weight, most = weight + amount, max(most, amount)
    return estimated_errors(weight, weight - most, course.confidence, course.z)


@allocating_kernel
def pour(
    course: PruneState,
    root: int,
    rows: Array,
    weights: Array,
    limit: float,
    links: Array,
    sums: Array,
) -> tuple[float, int]:
    """The estimated errors and number of nodes of the subtree that these rows make under a node.

    It stops once the errors pass `limit`. As far as they have room, each node gets its class
    weights in `sums` and a row of `links`: its parent, its category or branch, the node whose test
    it has (or `NEW_LEAF`), and its count of whole rows.
    """
    # Each waiting node holds on to its parent's fan, and draws its own rows only in its turn.
    whole = BranchRows(
        rows, weights, np.arange(2) * len(rows), np.ones(1), course.groups, course.groups
    )
    waiting, errors, count = [(whole, 0, -1, 0, root)], 0.0, 0
    while waiting and errors <= limit:
        fan, branch, parent, code, index = waiting.pop()
        rows, weights = branch_rows(fan, branch)
        heir = index if index == NEW_LEAF else course.heirs[index]
        if count < len(links):
            links[count, 0], links[count, 1], links[count, 2] = parent, code, heir
            links[count, 3] = add_classes(course, rows, weights, sums[count])
        if heir == NEW_LEAF:
            errors += errors_as_leaf(course, rows, weights)
        else:
            fan = fan_out(course, heir, rows, weights)
            for branch in range(len(fan.codes)):
                waiting.append((fan, branch, count, fan.codes[branch], fan.children[branch]))
        count += 1
    return errors, count


@allocating_kernel
def errors_of_leaves(course: PruneState, fan: BranchRows) -> float:
    """The estimated errors of those branches that end in a leaf."""
    errors = 0.0
    for branch in range(len(fan.children)):
        child = fan.children[branch]
        if child == NEW_LEAF or course.heirs[child] == NEW_LEAF:
            rows, weights = branch_rows(fan, branch)
            errors += errors_as_leaf(course, rows, weights)
    return errors
