"""The best split of one node, over all columns and for every algorithm."""

import math

import numpy as np

from cleartree.kernels.categories import CODE, SIDE, score_multiway, score_subsets, tally
from cleartree.kernels.cells import ROW, count_known, differ
from cleartree.kernels.chance import real_share
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, unsigned
from cleartree.kernels.criteria import (
    ROWS,
    SLOTS,
    TIE,
    WEIGHT,
    add_row,
    clear,
    n_log_n,
    purity_of,
)
from cleartree.kernels.cuts import admitted_cells, scan_many_sums, scan_one_sum
from cleartree.kernels.matrix import scramble
from cleartree.kernels.records import Multiway, SplitWorkspace
from cleartree.tree.nodes import LEAF, SPREAD, STOP

C45_SLACK = 1e-6
"""C4.5 counts weights and gains this close as equal."""
C45_AVERAGE_SLACK = 1e-3
"""C4.5 counts a gain this far under the average, per unit of weight, as reaching it."""


@inlined
def set_goal(goal: Record, total: Array, node: Record, state: Record, params: Record) -> None:
    """Fill `goal` for a node whose sums are `total`."""
    goal.criterion, goal.to_beat, goal.direction = params.criterion, -np.inf, 0
    goal.base = purity_of(total, goal.criterion)
    goal.margin = node.weight * (TIE if params.n_classes else TIE * node.impurity)
    goal.min_rows, goal.min_weight = params.min_rows, params.min_weight
    goal.lower, goal.upper = state.lower - state.centre, state.upper - state.centre
    if params.gain_ratio:
        goal.margin = node.weight * C45_SLACK
        goal.min_weight -= C45_SLACK


@inlined
def _search_cuts(
    cells: Array, known: int, targets: Array, left: Array, total: Array, goal: Record, best: Record
) -> None:
    """Find the best threshold with the blanks, `cells[known:]`, on the right and on the left."""
    to_beat = goal.to_beat
    for blanks_left in range(1 + (known < len(cells))):
        clear(left)
        gain, low = best.gain, best.low
        stop = len(cells)
        if blanks_left:
            for cell in cells[known:]:
                add_row(left, targets[cell & ROW])
            stop, goal.to_beat = known, max(to_beat, gain - goal.margin)
        high, left_weight, middle = best.high, best.left_weight, best.middle
        admitted = admitted_cells(cells[:stop], targets, left, goal)
        if len(total) <= SLOTS + 2:
            scan_one_sum(admitted, targets, left, total, goal, best)
        else:
            scan_many_sums(admitted, targets, left, total, goal, best)
        if blanks_left:
            best.missing = 0
            if best.gain <= gain + goal.margin and best.low >= low:  # the lower cut wins a tie
                best.gain, best.low, best.high, best.missing = gain, low, high, 1
                best.left_weight, best.middle = left_weight, middle


@inlined
def _penalise_cuts(cells: Array, targets: Array, left: Array, goal: Record, best: Record) -> None:
    """C4.5: lower the gain by log2 of the number of admissible cuts."""
    clear(left)
    admitted = admitted_cells(cells, targets, left, goal)
    for at in range(len(admitted) - 1):
        best.cuts += differ(admitted[at], admitted[at + 1])
    best.gain -= math.log2(best.cuts)
    if best.gain <= goal.margin:
        best.gain = -np.inf


@inlined
def _highest_ratio(candidates: Array, columns: Array, weight: float) -> int:
    """C4.5's column: that of the highest gain ratio, among those of at least the average gain."""
    total, count = 0.0, 0
    for column in range(len(columns)):
        if candidates[column].gain > -np.inf and not columns[column].many_valued:
            total, count = total + candidates[column].gain, count + 1
    winner, highest = LEAF, 0.0
    for column in range(len(columns)):
        found = candidates[column]
        above = count > 0 and found.gain >= total / count - C45_AVERAGE_SLACK * weight
        if above and found.gain > C45_SLACK and found.split_information > C45_SLACK:
            ratio = found.gain / found.split_information
            if ratio > highest + C45_SLACK:
                winner, highest = column, ratio
    return winner


@inlined
def shuffle(column_order: Array, seed: int) -> None:
    """Fill `column_order` with a permutation that depends only on the seed."""
    for place in range(len(column_order)):
        seed = scramble(seed)
        other = signed(seed % unsigned(place + 1))
        column_order[place] = column_order[other]
        column_order[other] = place


@inlined
def note_routes(node: Record, best: Record, entries: Array) -> None:
    """Set where a two-way test sends blanks and categories that the node's rows didn't have."""
    heavier = 1 if best.left_weight < node.weight * (0.5 - TIE) else 0
    node.missing = heavier if best.missing < 0 else best.missing
    node.unlisted = 0  # stays so if the test only asks whether the value is blank
    for place in range(node.table_size):
        if entries[place].branch == 1:
            node.unlisted = heavier


@kernel
def find_split(
    cells: Array,
    targets: Array,
    total: Array,
    node: Record,
    state: Record,
    workspace: SplitWorkspace,
    entries: Array,
    multiway: Multiway,
) -> None:
    """Find the best split of a node that `summary` has described. With none, it stays a leaf.

    - cells: int64 (any,), each column's sorted cells, where `workspace.spans` says.
    - targets: TARGET (rows,), indexed by the cells.
    - total: float64 (2 + slots present,), the node's sums.
    - node: a NODE. Gets `feature`, `missing`, `unlisted` and `table_size`.
    - state: a NODE_STATE. Gets `gain`, `middle`, `low` and `high`.
    - entries: ENTRY (categories,). Filled with the table of a two-way test on categories.

    A later column or cut wins only if it beats the best so far by more than the tie margin.
    """
    columns, params = workspace.columns, workspace.params
    goal, width = workspace.goal[0], len(total)
    left, known_total = workspace.sums[0, :width], workspace.sums[1, :width]
    set_goal(goal, total, node, state, params)
    base, min_weight, to_beat, winner = goal.base, goal.min_weight, state.floor, LEAF
    goal.every_cut = multiway is None and params.min_rows == 1 and params.min_weight == 0
    if params.max_features < len(columns):
        shuffle(workspace.column_order, state.seed)
    for turn in range(len(columns)):
        if to_beat > state.ceiling or (turn >= params.max_features and winner != LEAF):
            break
        column = workspace.column_order[turn]
        traits, best = columns[column], workspace.candidates[column]
        best.gain, best.missing, best.cuts = -np.inf, -1, 0
        span = workspace.spans[column]
        own = cells[span[0] + state.start : span[1] + state.stop]
        if len(own) == 0 or not differ(own[0], own[-1]):
            continue
        known, sums = count_known(own), total
        goal.base, goal.to_beat = base, to_beat
        goal.min_weight, goal.direction = min_weight, traits.direction
        if multiway is not None and known < len(own):
            own, sums = own[:known], known_total
            clear(sums)
            for cell in own:
                add_row(sums, targets[cell & ROW])
            goal.base = purity_of(sums, goal.criterion)

        count, share = signed(0), 1.0
        if not traits.nominal:
            if params.gain_ratio:
                tenth = 0.1 * sums[WEIGHT] / params.declared_classes
                if tenth > params.min_weight + C45_SLACK:
                    goal.min_weight = min(tenth, 25.0) - C45_SLACK
                goal.to_beat = goal.margin
            _search_cuts(own, known, targets, left, sums, goal, best)
            if multiway is not None and params.gain_ratio and best.gain > -np.inf:
                _penalise_cuts(own, targets, left, goal, best)
                right_weight = sums[WEIGHT] - best.left_weight
                best.split_information = -n_log_n(best.left_weight) - n_log_n(right_weight)
        elif multiway is not None:
            score_multiway(tally(own, targets, workspace, width), workspace, width, goal, best)
        if multiway is None and traits.nominal:
            if traits.many_valued and len(columns) > 1:
                share = real_share(own[:known], targets, width, node, workspace)
            count = tally(own, targets, workspace, width)
            score_subsets(count, workspace, total, goal, best, share > 0)

        # Chance both inflates the gain and puts categories on the wrong side: hence the square.
        credit = best.gain * share**2 if share else best.gain
        if params.gain_ratio:
            best.split_information += n_log_n(node.weight) - n_log_n(node.weight - sums[WEIGHT])
        elif credit > to_beat:
            winner, to_beat = column, credit + goal.margin
            node.table_size = count - (count > 0 and best.missing >= 0)
            for item in range(node.table_size):
                entries[item].category = workspace.items[CODE, item]
                entries[item].branch = workspace.items[SIDE, item]
                entries[item].rows = workspace.tallies[item * width + ROWS]

    if multiway is not None and params.gain_ratio:
        winner = _highest_ratio(workspace.candidates, columns, node.weight)
    if winner == LEAF or workspace.candidates[winner].gain + goal.margin < params.min_gain:
        node.table_size = 0
        return
    best = workspace.candidates[winner]
    node.feature, state.gain, state.middle = winner, best.gain, state.centre + best.middle
    state.low, state.high = best.low, best.high
    if multiway is not None:
        node.missing, node.unlisted = SPREAD, STOP
    else:
        note_routes(node, best, entries)
