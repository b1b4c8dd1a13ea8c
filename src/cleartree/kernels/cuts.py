"""The best threshold on one column.

Each scan passes over the sorted cells with a cheap running estimate that never understates the
gain, and works the gain out afresh only where the estimate could beat the best so far.
"""

import math

import numpy as np

from cleartree.kernels.cells import ROW, differ
from cleartree.kernels.compile import Array, Record, inlined, macro, signed, subroutine, unsigned
from cleartree.kernels.criteria import (
    ROWS,
    SLOTS,
    WEIGHT,
    add_row,
    is_enough,
    purity,
    split_gain,
    term,
)
from cleartree.kernels.records import ENTROPY

_SKIP = 12
"""The fewest cells that `_skip` passes at once."""


@macro
def admitted_cells(cells: Array, targets: Array, left: Array, goal: Record) -> Array:
    """The slice of sorted `cells` inside which a cut leaves both branches large enough.

    The cells before it are added to the sums in `left`.
    """
    start, stop = 0, len(cells)
    while start < stop and not goal.every_cut:
        target = targets[cells[start] & ROW]
        if is_enough(left[ROWS] + target.rows, left[WEIGHT] + target.weight, goal):
            break
        add_row(left, target)
        start += 1
    rows = weight = 0.0
    while start < stop and not goal.every_cut:
        target = targets[cells[stop - 1] & ROW]
        rows, weight = rows + target.rows, weight + target.weight
        if is_enough(rows, weight, goal):
            break
        stop -= 1
    return cells[start:stop]


@inlined
def consider(low: int, high: int, left: Array, total: Array, goal: Record, best: Record) -> float:
    """Return the gain of the cut between two cells, and keep it in `best` if it is the best yet."""
    gain = split_gain(left, total, goal)
    if gain > goal.to_beat:
        goal.to_beat = gain + goal.margin
        best.gain, best.low, best.high, best.left_weight = gain, low, high, left[WEIGHT]
        if goal.direction != 0:
            right = (total[-1] - left[-1]) / (total[WEIGHT] - left[WEIGHT])
            best.middle = (left[-1] / left[WEIGHT] + right) / 2
    return gain


@inlined
def gain_per_deviation(total: Array, criterion: int) -> float:
    """With one or two slots: gain <= this x deviation² / (left weight x right weight).

    The deviation is how far the left side's last slot is from its fair share. The two are equal
    for squares; for entropy this is the chi-squared bound.
    """
    weight: float = total[WEIGHT]
    if criterion == ENTROPY:
        variance = max(total[-1] / weight * total[-2] / weight, 1e-200)
        return np.float64(weight / (variance * math.log(2.0)))
    return weight * (len(total) - SLOTS)


@inlined
def _next_promising(
    cells: Array,
    targets: Array,
    at: int,
    left: tuple[float, float],
    total: tuple[float, float],
    needed: float,
) -> tuple[int, float, float]:
    """The next cell before which a cut may be good enough, and the left amount and weight there.

    `left` is (amount, weight) so far, and `total` the node's (mean amount, weight). This is the
    hottest loop of all. It calls nothing, so that its sums stay in registers.
    """
    (amount, weight), (mean, total_weight) = left, total
    while at < len(cells) - 1:
        cell = cells[unsigned(at)]
        target = targets[cell & ROW]
        amount, weight, at = amount + target.amount, weight + target.weight, at + 1
        deviation = amount - mean * weight
        promising = deviation * deviation >= needed * weight * (total_weight - weight)
        if promising & differ(cell, cells[unsigned(at)]):
            return at, amount, weight
    return len(cells), amount, weight


@inlined
def _set_sums(left: Array, amount: float, weight: float) -> None:
    """Fill `left` from the amount in its last slot and its weight."""
    left[WEIGHT], left[SLOTS] = weight, weight - amount
    left[-1] = amount


@subroutine
def _skip(cells: Array, targets: Array, at: int, left: Array, total: Array, goal: Record) -> int:
    """Two classes: move `left` and `at` past runs of cells in which no cut can be the best yet.

    Gain is convex in the two class weights, so the corners of a run bound all its cuts.
    """
    amount, weight, size = left[-1], left[WEIGHT], _SKIP
    while at + size < len(cells):
        ones = both = 0.0
        for place in range(at, at + size):
            target = targets[cells[unsigned(place)] & ROW]
            ones, both = ones + target.amount, both + target.weight
        highest = -np.inf
        for more_ones, more in ((ones, ones), (0.0, both - ones), (ones, both)):
            _set_sums(left, amount + more_ones, weight + more)
            highest = max(highest, split_gain(left, total, goal))
        if highest <= goal.to_beat:
            amount, weight, at, size = amount + ones, weight + both, at + size, 2 * size
        elif size > _SKIP:
            size = max(size // 4, _SKIP)
        else:
            break
    _set_sums(left, amount, weight)
    return at


@inlined
def scan_one_sum(
    cells: Array, targets: Array, left: Array, total: Array, goal: Record, best: Record
) -> None:
    """Put the best cut of `cells` in `best`, for regression or two classes: one running sum."""
    whole = (total[-1] / total[WEIGHT], total[WEIGHT])
    scale = 1.0 / gain_per_deviation(total, goal.criterion)
    at = next_skip = signed(0)
    may_skip = goal.criterion == ENTROPY and not goal.direction
    while True:
        needed = (goal.to_beat - goal.margin / 2) * scale
        sums = (left[-1], left[WEIGHT])
        at, amount, weight = _next_promising(cells, targets, at, sums, whole, needed)
        if at >= len(cells):
            return
        _set_sums(left, amount, weight)
        gain = consider(cells[at - 1], cells[at], left, total, goal, best)
        # Entropy's estimate is loose, so near a peak every cut looks promising.
        if may_skip and at >= next_skip and gain < goal.to_beat - 1:
            at = _skip(cells, targets, at, left, total, goal)
            next_skip = at + 2 * _SKIP


@subroutine
def scan_many_sums(
    cells: Array, targets: Array, left: Array, total: Array, goal: Record, best: Record
) -> None:
    """Put the best cut of `cells` in `best`, for three or more classes.

    Only the term of the class that moves is updated.
    """
    criterion, total_weight = goal.criterion, total[WEIGHT]
    left_terms = right_terms = 0.0
    for slot in range(SLOTS, len(total)):
        left_terms += term(left[slot], criterion)
        right_terms += term(total[slot] - left[slot], criterion)
    needed = goal.base + goal.to_beat - goal.margin / 2
    weight = left[WEIGHT]
    for at in range(len(cells) - 1):
        cell = cells[at]
        target = targets[cell & ROW]
        slot = unsigned(SLOTS + target.slot)
        before, whole = left[slot], total[slot]
        left[slot] = after = before + target.weight
        weight += target.weight
        left_terms += term(after, criterion) - term(before, criterion)
        right_terms += term(whole - after, criterion) - term(whole - before, criterion)
        rest = total_weight - weight
        if criterion == ENTROPY:
            purities = purity(left_terms, weight, criterion) + purity(right_terms, rest, criterion)
            promising = purities >= needed
        else:
            # The last term allows for the rounding that `right_terms` gathers on its way down.
            purities = left_terms * rest + (right_terms + goal.margin * total_weight) * weight
            promising = purities >= needed * weight * rest
        if promising & differ(cell, cells[at + 1]):
            left[WEIGHT] = weight
            consider(cell, cells[at + 1], left, total, goal, best)
            needed = goal.base + goal.to_beat - goal.margin / 2
