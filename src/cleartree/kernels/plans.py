"""Growing a small tree along a plan: another tree, whose tests are taken for as far as it goes."""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS, differ
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, step
from cleartree.kernels.criteria import SLOTS, add_row, both_enough, clear
from cleartree.kernels.cuts import consider
from cleartree.kernels.growth import ENTRIES, NODES, Sapling, branch_out
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.kernels.partition import Sample
from cleartree.kernels.records import Bench
from cleartree.kernels.refit import LEAF_SLOTS, Prospects, refit
from cleartree.kernels.routing import route
from cleartree.kernels.search import find_split, note_routes, set_goal, shuffle
from cleartree.kernels.summary import may_split, summarise
from cleartree.tree.tree import LEAF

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
def _is_drawn(feature: int, bench: Bench, rules: Record) -> bool:
    drawn = False
    for visit in range(rules.max_features):
        drawn |= bench.visits[visit] == feature
    return drawn


@step
def _take_test(
    cells: Array,
    sample: Sample,
    total: Array,
    node: Record,
    nominal: bool,
    bench: Bench,
    best: Record,
    entries: Array,
) -> None:
    """Make `best` and `entries` the test that parts a column's cells as they are marked.

    The first cell takes the first branch. The gain is -inf if the rules forbid the test.
    """
    left, goal, first = bench.sums[0, : len(total)], bench.goal[0], sample.marks[cells[0] & ROW]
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
    tree: Sapling,
    index: int,
    total: Array,
    plan: Plan,
    ahead: Prospects,
    refitting: bool,
    columns: Array,
    rules: Record,
    bench: Bench,
) -> None:
    """Give a node its planned test, or a better one, unless the rules forbid it."""
    node, task, goal = tree.nodes[index], tree.tasks[index], bench.goal[0]
    listing, entries = sample.cells[-1, task.start : task.stop], tree.table[tree.used[ENTRIES] :]
    if rules.max_features < len(columns):
        shuffle(bench.visits, task.seed)
    for changing in range(refitting, -1, -1):
        guide = _mark_as_planned(listing, sample, plan, plan.guides[index], rules.min_rows)
        if guide == UNPLANNED:
            break
        set_goal(goal, total, node, task, rules)
        feature, goal.every_cut = signed(plan.nodes[guide].feature), False
        if changing:
            n_sums = _foresee(listing, sample, plan, guide, len(total), ahead)
            left = bench.sums[0, : len(total)]
            feature = refit(sample, task, feature, ahead, n_sums, left, columns, rules, bench)
        cells, best = sample.cells[feature, task.start : task.stop], bench.candidates[feature]
        goal.direction = columns[feature].direction
        _take_test(cells, sample, total, node, columns[feature].nominal, bench, best, entries)
        if best.gain + goal.margin >= rules.min_gain and _is_drawn(feature, bench, rules):
            node.feature, task.middle = feature, task.centre + best.middle
            task.gain, task.low, task.high = np.inf, best.low, best.high
            note_routes(node, best, entries)
            for branch in range(2):
                side = branch ^ sample.marks[cells[0] & ROW]
                plan.guides[tree.used[NODES] + branch] = plan.nodes[guide].first_child + side
            return
    node.table_size = 0


@inlined
def _take_best(tree: Sapling) -> int:
    """The first child of the waiting split that gains most; 0 if none waits."""
    chosen, most = 0, -np.inf
    for index in range(tree.used[NODES]):
        if tree.nodes[index].feature != LEAF and tree.tasks[index].gain > most:
            chosen, most = index, tree.tasks[index].gain
    tree.tasks[chosen].gain = -np.inf
    return signed(tree.nodes[chosen].first_child if most > -np.inf else 0)


@kernel
def grow_as_planned(
    sample: Sample,
    tree: Sapling,
    total: Array,
    plan: Plan,
    ahead: Prospects,
    refitting: bool,
    n_leaves: int,
    columns: Array,
    rules: Record,
    bench: Bench,
) -> int:
    """Follow the plan, go on best first to `n_leaves`, and then split each leaf once more.

    The tree needs room for four nodes a leaf. Returns how many rows were searched, node by node.
    """
    flat, used = sample.cells.reshape(-1), tree.used
    for column in range(len(columns)):
        bench.spans[column, 0] = bench.spans[column, 1] = column * len(sample.targets)
    used[NODES], used[ENTRIES], plan.guides[0] = 1, 0, 0
    first, leaves, searched = signed(0), 1, 0
    while first or leaves == 1:
        for index in range(first, first + min(leaves, 2)):
            node, task = tree.nodes[index], tree.tasks[index]
            listing = sample.cells[-1, task.start : task.stop]
            width = summarise(listing, sample.targets, total, node, task, tree.values[index], rules)
            if leaves > n_leaves or not may_split(node, task, rules):
                continue
            sums, entries = total[:width], tree.table[used[ENTRIES] :]
            plan.guides[used[NODES]] = plan.guides[used[NODES] + 1] = UNPLANNED
            _follow(sample, tree, index, sums, plan, ahead, refitting, columns, rules, bench)
            searched += len(listing) * (1 + 2 * (refitting and node.feature != LEAF))
            if node.feature == LEAF:
                targets = sample.targets
                find_split(flat, targets, sums, node, task, columns, rules, bench, entries, None)
            if node.feature != LEAF:
                branch_out(sample, tree, index, columns[node.feature], rules, bench, None)
        first, leaves = _take_best(tree), leaves + 1
    return searched
