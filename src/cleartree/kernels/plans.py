"""Growing a small tree along a plan: another tree, whose tests are taken for as far as it goes."""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS, differ
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, step
from cleartree.kernels.criteria import SLOTS, add_row, both_enough, clear
from cleartree.kernels.cuts import consider
from cleartree.kernels.growth import ENTRIES, NODES, NodeBuffer, branch_out
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.kernels.partition import Sample
from cleartree.kernels.records import SplitWorkspace
from cleartree.kernels.refit import LEAF_SLOTS, Prospects, refit
from cleartree.kernels.routing import route
from cleartree.kernels.search import find_split, note_routes, set_goal, shuffle
from cleartree.kernels.summary import may_split, summarise
from cleartree.tree.nodes import LEAF

UNPLANNED = -1


class Plan(NamedTuple):
    nodes: Array
    values: Array
    table: Array
    matrix: Matrix
    """The values that its tests read."""
    guides: Array
    """For each new node, the plan's node that it follows, or `UNPLANNED`."""
    places: Array
    """Room for a number per node of the plan."""


@step
def _branch_of(plan: Plan, guide: int, row: int) -> int:
    node = plan.nodes[guide]
    return route(node, plan.table, value_at(plan.matrix, row, signed(node.feature)))


@inlined
def _mark_as_planned(listing: Array, sample: Sample, plan: Plan, guide: int, least: int) -> int:
    """Mark the rows by the test at `guide`, and return it. If that leaves a side with under
    `least` rows, the next test on the other side takes its place."""
    while guide != UNPLANNED and plan.nodes[guide].feature != LEAF:
        seconds = 0
        for row in listing:
            sample.marks[row] = branch = _branch_of(plan, guide, signed(sample.origins[row]))
            seconds += branch
        if least <= seconds <= len(listing) - least:
            return guide
        guide = plan.nodes[guide].first_child + (2 * seconds > len(listing))
    return UNPLANNED


@inlined
def _foresee(
    listing: Array, sample: Sample, plan: Plan, guide: int, width: int, ahead: Prospects
) -> int:
    """Send every row down both of a planned node's subtrees; return how many sums they need."""
    clear(plan.places[: len(plan.nodes)])
    size = n_sums = LEAF_SLOTS + width - SLOTS
    for row in listing:
        target, lean = sample.targets[row], 0.0
        for side in range(2):
            at = signed(plan.nodes[guide].first_child + side)
            while plan.nodes[at].feature != LEAF:
                at = plan.nodes[at].first_child + _branch_of(plan, at, signed(sample.origins[row]))
            if not plan.places[at]:
                plan.places[at], n_sums = n_sums, n_sums + size
            ahead.leaves[side, row] = plan.places[at]
            if width > SLOTS + 1:
                lean = plan.values[at, int(target.y)] - lean
            else:
                lean = -((plan.values[at, 0] - target.y) ** 2) - lean
        ahead.leaning[row] = -lean * target.weight
    return n_sums


@inlined
def _is_drawn(feature: int, workspace: SplitWorkspace, params: Record) -> bool:
    drawn = False
    for visit in range(params.max_features):
        drawn |= workspace.visits[visit] == feature
    return drawn


@step
def _take_test(
    cells: Array,
    sample: Sample,
    total: Array,
    node: Record,
    nominal: bool,
    workspace: SplitWorkspace,
    best: Record,
    entries: Array,
) -> None:
    """Make `best` and `entries` the test that parts a column's cells as they are marked.

    The first cell takes the first branch. The gain is -inf if the rules forbid the test.
    """
    left, goal, first = (
        workspace.sums[0, : len(total)],
        workspace.goal[0],
        sample.marks[cells[0] & ROW],
    )
    clear(left)
    best.gain, best.missing, node.table_size, last = -np.inf, -1, 0, 0
    for at in range(len(cells)):
        cell = cells[at]
        branch = sample.marks[cell & ROW] ^ first
        if not branch:
            add_row(left, sample.targets[cell & ROW])
        if cell >= FIRST_BLANK:
            best.missing = branch
        elif not nominal:
            last = last if branch else at
        elif at == 0 or differ(cells[at - 1], cell):
            entry = entries[node.table_size]
            entry.category, entry.branch = cell >> ROW_BITS, branch
            node.table_size += 1
    if both_enough(left, total, goal):
        consider(cells[last], cells[last + 1], left, total, goal, best)


@inlined
def _follow(
    sample: Sample,
    tree: NodeBuffer,
    index: int,
    total: Array,
    plan: Plan,
    ahead: Prospects,
    refitting: bool,
    columns: Array,
    params: Record,
    workspace: SplitWorkspace,
) -> None:
    """Give a node its planned test, or a better one, unless the rules forbid it."""
    node, state, goal = tree.nodes[index], tree.states[index], workspace.goal[0]
    listing, entries = sample.cells[-1, state.start : state.stop], tree.table[tree.used[ENTRIES] :]
    if params.max_features < len(columns):
        shuffle(workspace.visits, state.seed)
    for changing in range(refitting, -1, -1):
        guide = _mark_as_planned(listing, sample, plan, plan.guides[index], params.min_rows)
        if guide == UNPLANNED:
            break
        set_goal(goal, total, node, state, params)
        feature, goal.every_cut = signed(plan.nodes[guide].feature), False
        if changing:
            n_sums = _foresee(listing, sample, plan, guide, len(total), ahead)
            left = workspace.sums[0, : len(total)]
            feature = refit(sample, state, feature, ahead, n_sums, left, columns, params, workspace)
        cells, best = sample.cells[feature, state.start : state.stop], workspace.candidates[feature]
        goal.direction = columns[feature].direction
        _take_test(cells, sample, total, node, columns[feature].nominal, workspace, best, entries)
        if best.gain + goal.margin >= params.min_gain and _is_drawn(feature, workspace, params):
            node.feature, state.middle = feature, state.centre + best.middle
            state.gain, state.low, state.high = np.inf, best.low, best.high
            note_routes(node, best, entries)
            for branch in range(2):
                side = branch ^ sample.marks[cells[0] & ROW]
                plan.guides[tree.used[NODES] + branch] = plan.nodes[guide].first_child + side
            return
    node.table_size = 0


@inlined
def _take_best(tree: NodeBuffer) -> int:
    """The first child of the waiting split that gains most; 0 if none waits."""
    chosen, most = 0, -np.inf
    for index in range(tree.used[NODES]):
        if tree.nodes[index].feature != LEAF and tree.states[index].gain > most:
            chosen, most = index, tree.states[index].gain
    tree.states[chosen].gain = -np.inf
    return signed(tree.nodes[chosen].first_child if most > -np.inf else 0)


@kernel
def grow_as_planned(
    sample: Sample,
    tree: NodeBuffer,
    total: Array,
    plan: Plan,
    ahead: Prospects,
    refitting: bool,
    n_leaves: int,
    columns: Array,
    params: Record,
    workspace: SplitWorkspace,
) -> int:
    """Follow the plan, go on best first to `n_leaves`, and then split each leaf once more.

    The tree needs room for four nodes a leaf. Returns how many rows were searched, node by node.
    """
    flat, used = sample.cells.reshape(-1), tree.used
    for column in range(len(columns)):
        workspace.spans[column, 0] = workspace.spans[column, 1] = column * len(sample.targets)
    used[NODES], used[ENTRIES], plan.guides[0] = 1, 0, 0
    first, leaves, searched = signed(0), 1, 0
    while first or leaves == 1:
        for index in range(first, first + min(leaves, 2)):
            node, state = tree.nodes[index], tree.states[index]
            listing = sample.cells[-1, state.start : state.stop]
            width = summarise(
                listing, sample.targets, total, node, state, tree.values[index], params
            )
            if leaves > n_leaves or not may_split(node, state, params):
                continue
            sums, entries = total[:width], tree.table[used[ENTRIES] :]
            plan.guides[used[NODES]] = plan.guides[used[NODES] + 1] = UNPLANNED
            _follow(sample, tree, index, sums, plan, ahead, refitting, columns, params, workspace)
            searched += len(listing) * (1 + 2 * (refitting and node.feature != LEAF))
            if node.feature == LEAF:
                targets = sample.targets
                find_split(
                    flat, targets, sums, node, state, columns, params, workspace, entries, None
                )
            if node.feature != LEAF:
                branch_out(sample, tree, index, columns[node.feature], params, workspace, None)
        first, leaves = _take_best(tree), leaves + 1
    return searched
