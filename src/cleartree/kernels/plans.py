"""Growing a small tree along a plan: another tree, whose tests are taken for as far as it goes."""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS, differ
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, subroutine
from cleartree.kernels.criteria import SLOTS, add_row, both_enough, clear
from cleartree.kernels.cuts import consider
from cleartree.kernels.growth import ENTRIES, NODES, NodeBuffer, apply_split
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.kernels.partition import SortedSamples
from cleartree.kernels.records import SplitWorkspace
from cleartree.kernels.refit import LEAF_SLOTS, RefitWorkspace, refit
from cleartree.kernels.routing import route
from cleartree.kernels.search import find_split, note_routes, set_goal, shuffle
from cleartree.kernels.summary import may_split, summarise
from cleartree.tree.nodes import LEAF

UNPLANNED = -1


class Plan(NamedTuple):
    """The binary tree whose tests are to be followed, and the arrays that this needs."""

    nodes: Array
    """NODE (plan nodes,). `values` and `table` are also as in a `Tree`."""
    values: Array
    table: Array
    matrix: Matrix
    """The table that its tests read."""
    followed: Array
    """int64 (new nodes,): the plan's node that each new node follows, or `UNPLANNED`."""
    places: Array
    """int64 (at least plan nodes,): scratch, for where each leaf's sums are in `refits.sums`."""
    refits: RefitWorkspace
    refitting: bool
    """Whether each test is replaced by the best one for the subtrees below it."""


@inlined
def _branch_of(plan: Plan, plan_node: int, row: int) -> int:
    node = plan.nodes[plan_node]
    return route(node, plan.table, value_at(plan.matrix, row, signed(node.feature)))


@inlined
def _mark_as_planned(
    members: Array, samples: SortedSamples, plan: Plan, plan_node: int, least: int
) -> int:
    """Mark each row with its branch at a node of the plan, and return that node.

    If a branch would get under `least` rows, the child on the other branch is tried instead.
    Returns `UNPLANNED` on coming to a leaf.
    """
    while plan_node != UNPLANNED and plan.nodes[plan_node].feature != LEAF:
        seconds = 0
        for row in members:
            samples.marks[row] = branch = _branch_of(plan, plan_node, signed(samples.origins[row]))
            seconds += branch
        if least <= seconds <= len(members) - least:
            return plan_node
        plan_node = plan.nodes[plan_node].first_child + (2 * seconds > len(members))
    return UNPLANNED


@inlined
def _route_both_ways(
    members: Array, samples: SortedSamples, plan: Plan, plan_node: int, width: int
) -> int:
    """Send each row down both subtrees of a plan's node, and fill `plan.refits` with the result.

    Returns how much of `refits.sums` the leaves reached need.
    """
    clear(plan.places[: len(plan.nodes)])
    size = n_sums = LEAF_SLOTS + width - SLOTS
    for row in members:
        target, advantage = samples.targets[row], 0.0
        for side in range(2):
            at = signed(plan.nodes[plan_node].first_child + side)
            while plan.nodes[at].feature != LEAF:
                at = plan.nodes[at].first_child + _branch_of(plan, at, signed(samples.origins[row]))
            if not plan.places[at]:
                plan.places[at], n_sums = n_sums, n_sums + size
            plan.refits.leaves[side, row] = plan.places[at]
            if width > SLOTS + 1:
                advantage = plan.values[at, int(target.y)] - advantage
            else:
                advantage = -((plan.values[at, 0] - target.y) ** 2) - advantage
        plan.refits.preference[row] = -advantage * target.weight
    return n_sums


@inlined
def _is_drawn(feature: int, workspace: SplitWorkspace) -> bool:
    """Whether `max_features` lets this node test the column."""
    drawn = False
    for turn in range(workspace.params.max_features):
        drawn |= workspace.column_order[turn] == feature
    return drawn


@subroutine
def _take_test(
    cells: Array,
    samples: SortedSamples,
    total: Array,
    node: Record,
    feature: int,
    workspace: SplitWorkspace,
    entries: Array,
) -> None:
    """Make `entries` and the column's candidate the test that splits its `cells` as marked.

    The first cell takes the first branch. The gain is -inf if the limits forbid the test.
    """
    left, goal = workspace.sums[0, : len(total)], workspace.goal[0]
    first, best = samples.marks[cells[0] & ROW], workspace.candidates[feature]
    clear(left)
    best.gain, best.missing, node.table_size, last = -np.inf, -1, 0, 0
    for at in range(len(cells)):
        cell = cells[at]
        branch = samples.marks[cell & ROW] ^ first
        if not branch:
            add_row(left, samples.targets[cell & ROW])
        if cell >= FIRST_BLANK:
            best.missing = branch
        elif not workspace.columns[feature].nominal:
            last = last if branch else at
        elif at == 0 or differ(cells[at - 1], cell):
            entry = entries[node.table_size]
            entry.category, entry.branch, entry.rows = cell >> ROW_BITS, branch, 1
            node.table_size += 1
        else:
            entries[node.table_size - 1].rows += 1
    if both_enough(left, total, goal):
        consider(cells[last], cells[last + 1], left, total, goal, best)


@inlined
def _follow(
    samples: SortedSamples,
    tree: NodeBuffer,
    index: int,
    total: Array,
    plan: Plan,
    workspace: SplitWorkspace,
) -> None:
    """Give a node its planned test, or a better one. If the limits forbid it, it stays a leaf."""
    columns, params = workspace.columns, workspace.params
    node, state, goal = tree.nodes[index], tree.states[index], workspace.goal[0]
    members, entries = samples.cells[-1, state.start : state.stop], tree.table[tree.used[ENTRIES] :]
    if params.max_features < len(columns):
        shuffle(workspace.column_order, state.seed)
    for changing in range(plan.refitting, -1, -1):
        plan_node = _mark_as_planned(members, samples, plan, plan.followed[index], params.min_rows)
        if plan_node == UNPLANNED:
            break
        set_goal(goal, total, node, state, params)
        feature, goal.every_cut = signed(plan.nodes[plan_node].feature), False
        if changing:
            n_sums = _route_both_ways(members, samples, plan, plan_node, len(total))
            left = workspace.sums[0, : len(total)]
            feature = refit(samples, state, feature, plan.refits, n_sums, left, workspace)
        cells = samples.cells[feature, state.start : state.stop]
        best = workspace.candidates[feature]
        goal.direction = columns[feature].direction
        _take_test(cells, samples, total, node, feature, workspace, entries)
        if best.gain + goal.margin >= params.min_gain and _is_drawn(feature, workspace):
            node.feature, state.middle = feature, state.centre + best.middle
            state.gain, state.low, state.high = np.inf, best.low, best.high
            note_routes(node, best, entries)
            for branch in range(2):
                side = branch ^ samples.marks[cells[0] & ROW]
                plan.followed[tree.used[NODES] + branch] = plan.nodes[plan_node].first_child + side
            return
    node.table_size = 0


@inlined
def _next_to_expand(tree: NodeBuffer) -> int:
    """The first child of the unexpanded split that gains most; 0 if there is none."""
    chosen, most = 0, -np.inf
    for index in range(tree.used[NODES]):
        if tree.nodes[index].feature != LEAF and tree.states[index].gain > most:
            chosen, most = index, tree.states[index].gain
    tree.states[chosen].gain = -np.inf
    return signed(tree.nodes[chosen].first_child if most > -np.inf else 0)


@kernel
def grow_as_planned(
    samples: SortedSamples, tree: NodeBuffer, plan: Plan, n_leaves: int, workspace: SplitWorkspace
) -> int:
    """Follow the plan, go on best first to `n_leaves`, and then split each leaf once more.

    Fills `tree`, which needs room for four nodes a leaf, and `plan.followed`. Reorders `samples`.
    Returns the work done: the rows searched, summed over the nodes.
    """
    columns, params, total = workspace.columns, workspace.params, workspace.total
    flat, used = samples.cells.reshape(-1), tree.used
    for column in range(len(columns)):
        workspace.spans[column, 0] = workspace.spans[column, 1] = column * len(samples.targets)
    used[NODES], used[ENTRIES], plan.followed[0] = 1, 0, 0
    first, leaves, searched = signed(0), 1, 0
    while first or leaves == 1:
        for index in range(first, first + min(leaves, 2)):
            node, state = tree.nodes[index], tree.states[index]
            members = samples.cells[-1, state.start : state.stop]
            value = tree.values[index]
            width = summarise(members, samples.targets, total, node, state, value, params)
            if leaves > n_leaves or not may_split(node, state, params):
                continue
            sums, entries = total[:width], tree.table[used[ENTRIES] :]
            plan.followed[used[NODES]] = plan.followed[used[NODES] + 1] = UNPLANNED
            _follow(samples, tree, index, sums, plan, workspace)
            searched += len(members) * (1 + 2 * (plan.refitting and node.feature != LEAF))
            if node.feature == LEAF:
                find_split(flat, samples.targets, sums, node, state, workspace, entries, None)
            if node.feature != LEAF:
                apply_split(samples, tree, index, workspace, None)
        first, leaves = _next_to_expand(tree), leaves + 1
    return searched
