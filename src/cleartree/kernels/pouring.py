"""Sending training rows down a C4.5 tree, as its pruning needs.

The tree only lends its tests here. Branches and the shares of blanks follow from the rows, so
rows that a raised subtree has never seen can fill its empty branches.
"""

import math
from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, allocating_kernel, kernel, signed
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.kernels.routing import route
from cleartree.tree.tree import LEAF

NEW_LEAF = -1
"""Stands in for the node at the end of a branch that was empty."""


class Course(NamedTuple):
    matrix: Matrix
    y: Array
    weights: Array
    nodes: Array
    table: Array
    heirs: Array
    """For each node, the node whose test stands in its place, or `NEW_LEAF`."""
    groups: Array
    """Zeros, one per category."""


class Fan(NamedTuple):
    """A node's rows by branch. Branch b has those from `starts[b]`, and then the blanks begin."""

    rows: Array
    weights: Array
    starts: Array
    shares: Array
    codes: Array
    children: Array


@allocating_kernel
def fan_out(course: Course, index: int, rows: Array, weights: Array) -> Fan:
    """Group rows by the test of a node. Branches are in the order that rows first take them."""
    node, groups = course.nodes[index], course.groups
    size = min(len(rows), len(groups)) + 2
    marks, starts = np.empty(len(rows), np.int64), np.zeros(size, np.int64)
    shares, codes, children = np.zeros(size), np.empty(size, np.int64), np.empty(size, np.int64)
    count, known = 0, 0.0
    for place in range(len(rows)):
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
    return Fan(
        new_rows, new_weights, starts[: count + 1], shares[:count], codes[:count], children[:count]
    )


@allocating_kernel
def branch_rows(fan: Fan, branch: int) -> tuple[Array, Array]:
    """The rows and weights of one branch, with its share of the blanks."""
    start, blanks = fan.starts[branch], fan.starts[-1]
    n_known = fan.starts[branch + 1] - start
    size = n_known + len(fan.rows) - blanks
    rows, weights = np.empty(size, np.int32), np.empty(size)
    for place in range(size):
        at = start + place if place < n_known else blanks + place - n_known
        rows[place] = fan.rows[at]
        weights[place] = fan.weights[at] * (1.0 if place < n_known else fan.shares[branch])
    return rows, weights


@allocating_kernel
def pour(course: Course, root: int, rows: Array, weights: Array, links: Array, sums: Array) -> int:
    """Describe the subtree that these rows make under a node; return its number of nodes.

    Each node gets its class weights in `sums` and a row of `links`: its parent, its category or
    branch, the node whose test it has (or `LEAF`), and its count of whole rows. Returns 0 if
    there is too little room.
    """
    # Each waiting node holds on to its parent's fan, and draws its own rows only in its turn.
    whole = Fan(rows, weights, np.arange(2) * len(rows), np.ones(1), course.groups, course.groups)
    waiting, count = [(whole, 0, -1, 0, root)], 0
    while waiting:
        if count == len(links):
            return 0
        fan, branch, parent, code, index = waiting.pop()
        rows, weights = branch_rows(fan, branch)
        heir = index if index == NEW_LEAF else course.heirs[index]
        links[count, 0], links[count, 1], links[count, 2] = parent, code, heir
        links[count, 3] = 0
        for label in range(sums.shape[1]):
            sums[count, label] = 0.0
        for place in range(len(rows)):
            row = rows[place]
            sums[count, int(course.y[row])] += weights[place]
            links[count, 3] += weights[place] == course.weights[row]
        if heir != NEW_LEAF:
            fan = fan_out(course, heir, rows, weights)
            for branch in range(len(fan.codes)):
                waiting.append((fan, branch, count, fan.codes[branch], fan.children[branch]))
        count += 1
    return count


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
def leaf_errors(links: Array, sums: Array, confidence: float, z: float) -> tuple[float, float]:
    """The estimated errors of a poured subtree as one leaf, and as it stands."""
    as_leaf = as_subtree = 0.0
    for index in range(len(links)):
        weight = most = 0.0
        for amount in sums[index]:
            weight, most = weight + amount, max(most, amount)
        errors = estimated_errors(weight, weight - most, confidence, z)
        as_leaf += errors * (index == 0)
        as_subtree += errors * (links[index, 2] == LEAF)
    return as_leaf, as_subtree
