"""Sending training rows down a C4.5 tree, as its pruning needs.

Only the tree's tests are used. Branches and the shares of blanks follow from the rows, so rows that
a raised subtree has never seen can fill its empty branches.

Here `rows` is int32 (rows,), and `weights` is float64 (rows,): what each weighs at the node.
"""

import math
from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, allocating_kernel, kernel, signed, unsigned
from cleartree.kernels.criteria import clear
from cleartree.kernels.matrix import Matrix, prefetch_value, value_at
from cleartree.kernels.routing import route

NO_TEST = -1
"""In place of a node: a leaf, or the end of a branch that was empty when the tree was grown."""


class PruneState(NamedTuple):
    """The training rows, the grown tree, and what pruning has made of it so far."""

    matrix: Matrix
    y: Array
    """float64 (table rows,): each row's class."""
    weights: Array
    """float64 (table rows,)."""
    nodes: Array
    """NODE (nodes,)."""
    table: Array
    """ENTRY (entries,)."""
    tests: Array
    """int64 (nodes,): whose test each node now has: its own, a raised one's, or `NO_TEST`."""
    groups: Array
    """int64 (most categories,): scratch, which is all zeros between calls."""
    sums: Array
    """float64 (classes,): the class weights that `errors_as_leaf` last summed."""
    confidence: float
    z: float
    """The normal deviate of `confidence`."""
    links: Array
    """int64 (new nodes, 4), or empty. For each node that `evaluate_subtree` makes: its parent, its
    category or branch, the grown node there (or `NO_TEST`), and its whole rows.
    """
    node_sums: Array
    """float64 (new nodes, classes), or empty: the class weights of the same nodes."""


class BranchRows(NamedTuple):
    """A node's rows, grouped by the branch that they take. Those with a blank come last."""

    rows: Array
    weights: Array
    starts: Array
    """int64 (branches + 1,): where each branch begins in `rows`, and then the blanks."""
    shares: Array
    """float64 (branches,): each one's share of the known weight."""
    codes: Array
    """int64 (branches,): each one's category, or its side of the threshold."""
    children: Array
    """int64 (branches,): the grown node that each leads to, or `NO_TEST`."""


@allocating_kernel
def group_by_branch(pruning: PruneState, index: int, rows: Array, weights: Array) -> BranchRows:
    """Group rows by the test of node `index`. Branches are in the order that rows take them."""
    node, groups = pruning.nodes[index], pruning.groups
    size = min(len(rows), len(groups)) + 2
    marks, starts = np.empty(len(rows), np.int64), np.zeros(size, np.int64)
    shares, codes, children = np.zeros(size), np.empty(size, np.int64), np.empty(size, np.int64)
    count, known = 0, 0.0
    for place in range(len(rows)):
        prefetch_value(pruning.matrix, rows[min(place + 16, len(rows) - 1)], signed(node.feature))
        value, group = value_at(pruning.matrix, rows[place], signed(node.feature)), -1
        if value == value:
            code = int(value) if node.table_size else int(value > node.threshold)
            if not groups[code]:
                branch = route(node, pruning.table, value)
                codes[count] = code
                children[count] = node.first_child + branch if branch >= 0 else NO_TEST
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
def branch_rows(grouped: BranchRows, branch: int) -> tuple[Array, Array]:
    """The rows and weights of one branch, with its share of the blanks."""
    start, blanks = grouped.starts[branch], grouped.starts[-1]
    n_known = grouped.starts[branch + 1] - start
    size = n_known + len(grouped.rows) - blanks
    if size == n_known:
        return grouped.rows[start : start + size], grouped.weights[start : start + size]
    rows, weights = np.empty(size, np.int32), np.empty(size)
    for place in range(size):
        at = start + place if place < n_known else blanks + place - n_known
        rows[place] = grouped.rows[at]
        weights[place] = grouped.weights[at] * (1.0 if place < n_known else grouped.shares[branch])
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
def add_classes(pruning: PruneState, rows: Array, weights: Array, sums: Array) -> int:
    """Fill `sums`, float64 (classes,), with each class's weight. Returns the whole rows."""
    clear(sums)
    whole = 0
    for place in range(len(rows)):
        row = unsigned(rows[place])
        sums[unsigned(pruning.y[row])] += weights[place]
        whole += weights[place] == pruning.weights[row]
    return whole


@kernel
def errors_as_leaf(pruning: PruneState, rows: Array, weights: Array) -> float:
    """The estimated errors of a leaf with these rows. Fills `pruning.sums`."""
    add_classes(pruning, rows, weights, pruning.sums)
    weight = most = 0.0
    for amount in pruning.sums:
        weight, most = weight + amount, max(most, amount)
    return estimated_errors(weight, weight - most, pruning.confidence, pruning.z)


@allocating_kernel
def evaluate_subtree(
    pruning: PruneState, root: int, rows: Array, weights: Array, limit: float
) -> tuple[float, int]:
    """The estimated errors and number of nodes of the subtree that these rows make under `root`.

    It stops once the errors pass `limit`. It fills `pruning.links` and `pruning.node_sums`, as far
    as they have room.
    """
    # A waiting node refers to its parent's rows, and copies its own only when it is visited.
    whole = BranchRows(
        rows, weights, np.arange(2) * len(rows), np.ones(1), pruning.groups, pruning.groups
    )
    waiting, errors, count, links = [(whole, 0, -1, root)], 0.0, 0, pruning.links
    while waiting and errors <= limit:
        grouped, branch, parent, index = waiting.pop()
        rows, weights = branch_rows(grouped, branch)
        test = index if index == NO_TEST else pruning.tests[index]
        if count < len(links):
            links[count, 0], links[count, 1], links[count, 2] = parent, grouped.codes[branch], index
            links[count, 3] = add_classes(pruning, rows, weights, pruning.node_sums[count])
        if test == NO_TEST:
            errors += errors_as_leaf(pruning, rows, weights)
        else:
            grouped = group_by_branch(pruning, test, rows, weights)
            for branch in range(len(grouped.codes)):
                waiting.append((grouped, branch, count, grouped.children[branch]))
        count += 1
    return errors, count


@allocating_kernel
def errors_of_leaves(pruning: PruneState, grouped: BranchRows) -> float:
    """The estimated errors of those branches that end in a leaf."""
    errors = 0.0
    for branch in range(len(grouped.children)):
        child = grouped.children[branch]
        if child == NO_TEST or pruning.tests[child] == NO_TEST:
            rows, weights = branch_rows(grouped, branch)
            errors += errors_as_leaf(pruning, rows, weights)
    return errors
