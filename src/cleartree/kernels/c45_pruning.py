"""C4.5's pruning, which sends the training rows down the tree again.

Only the tree's tests are used. Branches and the shares of blanks follow from the rows, so rows that
a raised subtree has never seen can fill its empty branches.

Here `rows` is int32 (rows,), and `weights` is float64 (rows,): what each weighs at the node.
"""

import math
from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import (
    Array,
    allocating_kernel,
    inlined,
    kernel,
    signed,
    subroutine,
    unsigned,
)
from cleartree.kernels.criteria import add_sums, clear
from cleartree.kernels.matrix import Matrix, prefetch_value, value_at
from cleartree.kernels.partition import copy_items
from cleartree.kernels.routing import route
from cleartree.kernels.search import C45_SLACK

NO_TEST = -1
"""In place of a node: a leaf, or the end of a branch that was empty when the tree was grown."""
KEPT, MADE_LEAF, RAISED = range(3)
DECISION = 6
"""The figures of a decision that come before its class weights."""
_ALLOWANCE = 0.1 + C45_SLACK
"""A simpler tree is taken even if its estimated errors are this much higher."""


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
    errors: Array
    """float64 (nodes,): the estimated errors of each subtree or leaf that has been judged."""
    unspread: Array
    """bool (nodes,): whether no row met a blank at any test of such a subtree."""
    leaf_sums: Array
    """float64 (nodes, classes): the class weights of such a leaf."""
    added: Array
    """float64 (nodes, classes + 1): scratch, which is all zeros between calls."""
    raising: bool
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


@subroutine
def add_classes(pruning: PruneState, rows: Array, weights: Array, sums: Array) -> int:
    """Fill `sums`, float64 (classes,), with each class's weight. Returns the whole rows."""
    clear(sums)
    whole = 0
    for place in range(len(rows)):
        row = unsigned(rows[place])
        sums[unsigned(pruning.y[row])] += weights[place]
        whole += weights[place] == pruning.weights[row]
    return whole


@inlined
def _total(sums: Array) -> float:
    weight = 0.0
    for amount in sums:
        weight += amount
    return weight


@inlined
def _errors_of(pruning: PruneState, sums: Array) -> float:
    """The estimated errors of a leaf with these class weights."""
    weight, most = _total(sums), 0.0
    for amount in sums:
        most = max(most, amount)
    return estimated_errors(weight, weight - most, pruning.confidence, pruning.z)


@subroutine
def errors_as_leaf(pruning: PruneState, rows: Array, weights: Array) -> float:
    """The estimated errors of a leaf with these rows. Fills `pruning.sums`."""
    add_classes(pruning, rows, weights, pruning.sums)
    return _errors_of(pruning, pruning.sums)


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
def _least_added_errors(pruning: PruneState, grouped: BranchRows, largest: int) -> float:
    """At least how many estimated errors the other branches' rows would add to the largest one.

    That holds if its own rows meet no blank, since a leaf's estimate only grows with more rows.
    It spares sending those, the most, down again for a raising that can't pay.
    """
    nodes, tests, added, reached = pruning.nodes, pruning.tests, pruning.added, [signed(0)][:0]
    for place in range(grouped.starts[-1]):
        if grouped.starts[largest] <= place < grouped.starts[largest + 1]:
            continue
        row, index = signed(grouped.rows[place]), grouped.children[largest]
        prefetch_value(pruning.matrix, grouped.rows[min(place + 8, len(grouped.rows) - 1)], 0)
        while index != NO_TEST and tests[index] != NO_TEST:
            node = nodes[tests[index]]
            branch = route(node, pruning.table, value_at(pruning.matrix, row, signed(node.feature)))
            index = node.first_child + branch if branch >= 0 else NO_TEST
        if index != NO_TEST:
            if not added[index, -1]:
                reached.append(index)
            added[index, -1] = 1.0
            added[index, int(pruning.y[row])] += grouped.weights[place]
    more = 0.0
    for index in reached:
        sums = added[index, :-1]
        add_sums(sums, pruning.leaf_sums[index], 1.0)
        more += _errors_of(pruning, sums) - pruning.errors[index]
        clear(added[index])
    return more


@allocating_kernel
def _judge(pruning: PruneState, index: int, grouped: BranchRows) -> Array:
    """Keep a node's test, make it a leaf, or raise its largest branch. Its children are pruned.

    Returns the decision, as `prune_subtree` lists it.
    """
    tests, as_subtree, as_branch, largest, most = pruning.tests, 0.0, np.inf, 0, 0.0
    unspread = grouped.starts[-1] == len(grouped.rows)
    for branch, child in enumerate(grouped.children):
        most = max(most, grouped.shares[branch])
        if child != NO_TEST and tests[child] != NO_TEST:
            as_subtree, unspread = (
                as_subtree + pruning.errors[child],
                unspread & pruning.unspread[child],
            )
            continue
        rows, weights = branch_rows(grouped, branch)
        errors = errors_as_leaf(pruning, rows, weights)
        as_subtree += errors
        if child != NO_TEST:
            pruning.errors[child] = errors
            copy_items(pruning.sums, pruning.leaf_sums[child])
    decision = np.empty(DECISION + len(pruning.sums))
    as_leaf, code = errors_as_leaf(pruning, grouped.rows, grouped.weights), -1
    copy_items(pruning.sums, decision[DECISION:])
    slack = C45_SLACK / _total(pruning.sums)
    for branch in range(len(grouped.codes)):  # Of equal branches, the last category's.
        if grouped.shares[branch] >= most - slack and grouped.codes[branch] > code:
            largest, code = branch, grouped.codes[branch]
    child, limit = grouped.children[largest], as_subtree + _ALLOWANCE
    if pruning.raising and child != NO_TEST and tests[child] != NO_TEST:
        least = 0.0
        if pruning.unspread[child] and pruning.z > 0:
            least = pruning.errors[child] + _least_added_errors(pruning, grouped, largest)
        if least <= limit * (1 + 1e-9):
            errors, _ = evaluate_subtree(pruning, child, grouped.rows, grouped.weights, limit)
            as_branch = errors if errors <= limit else np.inf
    outcome = KEPT if as_branch == np.inf else RAISED
    outcome = MADE_LEAF if as_leaf <= min(as_subtree, as_branch) + _ALLOWANCE else outcome
    decision[0], decision[1], decision[2] = tests[index], child, outcome
    decision[3], decision[4], decision[5] = as_leaf, as_subtree, as_branch
    pruning.errors[index], pruning.unspread[index] = as_subtree, unspread
    if outcome != KEPT:
        tests[index] = NO_TEST if outcome == MADE_LEAF else tests[child]
    return decision


@allocating_kernel
def prune_subtree(
    pruning: PruneState, root: int, rows: Array, weights: Array, below_too: bool
) -> list[Array]:
    """Prune the subtree under a test, from the bottom up; without `below_too`, that part is done.

    Each decision is float64 (`DECISION` + classes,): the grown node whose test was judged, that at
    the end of its largest branch, the outcome, the estimated errors as a leaf, with its subtree and
    as that branch, and the weight of each class.
    """
    decisions, tests = [weights][:0], pruning.tests
    # Each visit: a node, its rows by branch, and the next branch to prune.
    grouped = group_by_branch(pruning, tests[root], rows, weights)
    visits = [(root, grouped, 0 if below_too else len(grouped.codes))]
    while visits:
        index, grouped, branch = visits.pop()
        if branch < len(grouped.codes):
            visits.append((index, grouped, branch + 1))
            index = grouped.children[branch]
            if index == NO_TEST or tests[index] == NO_TEST:
                continue
            rows, weights = branch_rows(grouped, branch)
        else:
            decisions.append(_judge(pruning, index, grouped))
            if decisions[-1][2] != RAISED:
                continue
            rows, weights = grouped.rows, grouped.weights
        visits.append((index, group_by_branch(pruning, tests[index], rows, weights), 0))
    return decisions
