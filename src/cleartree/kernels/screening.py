"""Deciding from a histogram which bins could hold the best cut.

The best cut between two bins is a *floor*, a lower bound, for the gain of the best cut of all. A
bin whose upper bound reaches the floor is a *candidate*. No cut inside or at the edge of any other
bin can win.
"""

import math

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, subroutine, unsigned
from cleartree.kernels.criteria import (
    ROWS,
    SLOTS,
    WEIGHT,
    add_sums,
    both_enough,
    clear,
    purity,
    purity_of,
    split_gain,
    term,
)
from cleartree.kernels.cuts import gain_per_deviation
from cleartree.kernels.histograms import REGRESSION_LANES
from cleartree.kernels.records import ENTROPY, Multiway, SplitWorkspace
from cleartree.kernels.search import set_goal

_SLACK = 16
"""Bounds must miss the floor by this many tie margins, which covers ties and rounding."""


@inlined
def read_bin(lanes: Array, classes: Array, sums: Array) -> None:
    """Fill `sums` from one bin of a histogram. `classes` are those present in the node."""
    n_lanes = lanes.shape[1]
    rows = weight = 0.0
    for slot in range(len(classes)):
        own = lanes[unsigned(classes[slot])]
        # Subtracting histograms can leave a trace of weight where no row is left.
        amount = max(own[min(n_lanes - 1, 1)], 0.0) if own[0] else 0.0
        rows, weight = rows + own[0], weight + amount
        sums[SLOTS + slot] = own[2] if n_lanes == REGRESSION_LANES else amount
    sums[ROWS], sums[WEIGHT] = rows, weight


@inlined
def _bound_by_deviation(
    left: Array, own: Array, squares: float, total: Array, criterion: int
) -> float:
    """A bound from how far each slot can stray from its fair share. Tight when gains are small."""
    before, after = left[WEIGHT], total[WEIGHT] - left[WEIGHT] - own[WEIGHT]
    if before <= 0.0 or after <= 0.0:
        return np.inf
    bound, per_weight = 0.0, 1.0 / total[WEIGHT]
    for slot in range(SLOTS, len(total)):
        share = total[slot] * per_weight
        start = left[slot] - share * before
        if len(total) == SLOTS + 1:
            # The sums of any part of the bin lie within an ellipse (Cauchy-Schwarz).
            drift = own[slot] - share * own[WEIGHT]
            sway = max(squares * own[WEIGHT] - own[slot] ** 2, 0.0)
            most = abs(start + drift / 2) + math.sqrt(drift * drift + sway) / 2
        else:
            rise, fall = own[slot] * (1.0 - share), (own[WEIGHT] - own[slot]) * share
            most = max(abs(start + rise), abs(start - fall))
        low, high = before, after
        if criterion == ENTROPY:
            # o log(o / e) - o + e is at most (o - e)² over both e and 2 min(o, e).
            low, high, rest = share * before, share * after, total[slot] - left[slot] - own[slot]
            low = max(low, 2 * min(low, left[slot])) * math.log(2.0)
            high = max(high, 2 * min(high, rest)) * math.log(2.0)
        bound += most * most * (low + high) / (low * high)
    return bound


@subroutine
def _bound_by_purity(left: Array, own: Array, squares: float, total: Array, goal: Record) -> float:
    """The gain if the bin's rows could be set apart and made pure. Tight when gains are large."""
    criterion, before, after = goal.criterion, 0.0, 0.0
    for slot in range(SLOTS, len(total)):
        before += term(left[slot], criterion)
        after += term(total[slot] - left[slot] - own[slot], criterion)
    bound = purity(before, left[WEIGHT], criterion) - goal.base
    if total[ROWS] > left[ROWS] + own[ROWS]:
        bound += purity(after, total[WEIGHT] - left[WEIGHT] - own[WEIGHT], criterion)
    if criterion != ENTROPY:
        bound += squares if len(total) == SLOTS + 1 else own[WEIGHT]
    return np.float64(bound)


@subroutine
def _bound_by_corners(left: Array, own: Array, total: Array, goal: Record) -> float:
    """Two classes: gain is convex in their weights, so a corner of the bin's box gains most."""
    criterion, bound = goal.criterion, -np.inf
    for corner in range(4):
        one = left[SLOTS] + own[SLOTS] * (corner & 1)
        other = left[-1] + own[-1] * (corner >> 1)
        purities = 0.0
        for first, second in ((one, other), (total[SLOTS] - one, total[-1] - other)):
            terms = term(first, criterion) + term(second, criterion)
            purities += purity(terms, first + second, criterion)
        bound = max(bound, purities - goal.base)
    return np.float64(bound)


@inlined
def _next_promising(
    bins: Array, code: int, classes: Array, left: Array, total: Array, needed: float
) -> int:
    """With one or two slots: add bins to `left` until one may reach the floor, and return it.

    Like its namesake in `cuts` it calls nothing, and rules out most bins by a loose estimate.
    """
    flat, n_lanes = bins.reshape(-1), bins.shape[2]
    step, heavy = unsigned(bins.shape[1] * n_lanes), unsigned(min(n_lanes - 1, 1))
    first, last = unsigned(classes[0] * n_lanes), unsigned(classes[-1] * n_lanes)
    rows, weight, amount, start = left[ROWS], left[WEIGHT], left[-1], code
    mean, whole = total[-1] / total[WEIGHT], total[WEIGHT]
    while code < BLANK_BIN:
        at = unsigned(code) * step
        own_rows = flat[at + last]
        own_amount = own_weight = max(flat[at + last + heavy], 0.0) if own_rows else 0.0
        if n_lanes == REGRESSION_LANES:
            own_amount = flat[at + unsigned(2)]
            sway = math.sqrt(abs(flat[at + unsigned(3)]) * own_weight) + abs(mean) * own_weight
        else:
            others = flat[at + first]
            own_rows += others
            sway = own_weight = own_weight + (max(flat[at + first + heavy], 0.0) if others else 0.0)
        most = abs(amount - mean * weight) + sway
        if (own_rows > 0) & ~(most * most < needed * weight * (whole - weight - own_weight)):
            break
        rows, weight, amount, code = (
            rows + own_rows,
            weight + own_weight,
            amount + own_amount,
            code + 1,
        )
    if code > start:
        left[ROWS], left[WEIGHT], left[SLOTS] = rows, weight, max(weight - amount, 0.0)
        left[-1] = amount
    return code


@kernel
def screen_bins(
    histogram: Array,
    classes: Array,
    total: Array,
    node: Record,
    state: Record,
    workspace: SplitWorkspace,
    bounds: Array,
    raises_floor: bool,
    multiway: Multiway,
) -> float:
    """Bound the gain of any cut in each bin, and return the floor.

    - histogram: float64 (columns, PADDED_BINS, classes, lanes), for `workspace.columns`.
    - classes: int64 (slots,), those present in the node.
    - total: float64 (2 + slots,), the node's sums.
    - bounds: float64 (columns, BINS). Filled; inf for blanks and categories, and -inf for a bin
      that is empty or surely under the floor.
    - raises_floor: if false the floor stays -inf, and so no bin is ruled out.
    """
    columns, goal, floor = workspace.columns, workspace.goal[0], -np.inf
    left, own = workspace.sums[0, : len(total)], workspace.sums[1, : len(total)]
    set_goal(goal, total, node, state, workspace.params)
    for column in range(len(columns)):
        bins, goal.direction = histogram[column], columns[column].direction
        for code in range(BINS):
            bounds[column, code] = np.inf if columns[column].nominal else -np.inf
        bounds[column, BLANK_BIN] = np.inf
        read_bin(bins[BLANK_BIN], classes, left)
        has_blanks, sums = left[ROWS] > 0, total
        if multiway is not None and has_blanks:  # ID3 scores only the rows that are known.
            has_blanks, sums = False, workspace.sums[2, : len(total)]
            clear(sums)
            for code in range(BLANK_BIN):
                read_bin(bins[code], classes, own)
                add_sums(sums, own, 1.0)
        goal.base = purity_of(sums, goal.criterion)
        scale = 1.0 / gain_per_deviation(sums, goal.criterion)
        for blanks_left in range(0 if columns[column].nominal else 1 + has_blanks):
            clear(left)
            if blanks_left:
                read_bin(bins[BLANK_BIN], classes, left)
            code = signed(-1)
            while True:
                code += 1
                if len(total) <= SLOTS + 2:
                    code = _next_promising(bins, code, classes, left, sums, max(floor, 0.0) * scale)
                if code == BLANK_BIN:
                    break
                read_bin(bins[code], classes, own)
                if own[ROWS] == 0:
                    continue
                squares = bins[code, 0, -1]
                bound = _bound_by_deviation(left, own, squares, sums, goal.criterion)
                if not bound < floor:
                    if len(total) == SLOTS + 2:
                        bound = _bound_by_corners(left, own, sums, goal)
                    else:
                        bound = min(_bound_by_purity(left, own, squares, sums, goal), bound)
                    bounds[column, code] = max(bounds[column, code], bound)
                add_sums(left, own, 1.0)
                if raises_floor and bound >= floor and both_enough(left, sums, goal):
                    floor = max(floor, split_gain(left, sums, goal) - _SLACK * goal.margin)
    return floor
