"""The best threshold on one column.

Each scan passes over the sorted cells with a cheap running estimate that never understates the
gain, and works the gain out afresh only where the estimate could beat the best so far.
"""

import math

import numpy as np

from cleartree.kernels.cells import ROW, differ
from cleartree.kernels.compile import Array, Record, inlined, pasted, signed, step, unsigned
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

_LEAP = 12


@pasted
def admitted_cells(cells: Array, targets: Array, left: Array, goal: Record) -> Array:
    """The stretch of cells inside which a cut leaves enough on both sides.

    The cells before it are added to `left`.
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
    gain = split_gain(left, total, goal)
    if gain > goal.bar:
        goal.bar = gain + goal.margin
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
    """The next cell worth cutting before, and the left side's amount and weight there.

    This is the hottest loop of all. It calls nothing, so that its sums stay in registers.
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
    left[WEIGHT], left[SLOTS] = weight, weight - amount
    left[-1] = amount


@step
def _leap(cells: Array, targets: Array, at: int, left: Array, total: Array, goal: Record) -> int:
    """Two classes: move `left` past stretches of cells in which no cut can beat the bar.

    Gain is convex in the two class weights, so the corners of a stretch bound all its cuts.
    """
    amount, weight, size = left[-1], left[WEIGHT], _LEAP
    while at + size < len(cells):
        ones = both = 0.0
        for place in range(at, at + size):
            target = targets[cells[unsigned(place)] & ROW]
            ones, both = ones + target.amount, both + target.weight
        highest = -np.inf
        for more_ones, more in ((ones, ones), (0.0, both - ones), (ones, both)):
            _set_sums(left, amount + more_ones, weight + more)
            highest = max(highest, split_gain(left, total, goal))
        if highest <= goal.bar:
            amount, weight, at, size = amount + ones, weight + both, at + size, 2 * size
        elif size > _LEAP:
            size = max(size // 4, _LEAP)
        else:
            break
    _set_sums(left, amount, weight)
    return at


@inlined
def scan_one_sum(
    cells: Array, targets: Array, left: Array, total: Array, goal: Record, best: Record
) -> None:
    """Scan for regression or two classes, where one running sum tells all."""
    whole = (total[-1] / total[WEIGHT], total[WEIGHT])
    scale = 1.0 / gain_per_deviation(total, goal.criterion)
    at = next_leap = signed(0)
    may_leap = goal.criterion == ENTROPY and not goal.direction
    while True:
        needed = (goal.bar - goal.margin / 2) * scale
        sums = (left[-1], left[WEIGHT])
        at, amount, weight = _next_promising(cells, targets, at, sums, whole, needed)
        if at >= len(cells):
            return
        _set_sums(left, amount, weight)
        gain = consider(cells[at - 1], cells[at], left, total, goal, best)
        # Entropy's estimate is loose, so near a peak every cut looks promising.
        if may_leap and at >= next_leap and gain < goal.bar - 1:
            at = _leap(cells, targets, at, left, total, goal)
            next_leap = at + 2 * _LEAP


@step
def scan_many_sums(
    cells: Array, targets: Array, left: Array, total: Array, goal: Record, best: Record
) -> None:
    """Scan for three or more classes, updating only the term of the class that moves."""
    criterion, total_weight = goal.criterion, total[WEIGHT]
    left_terms = right_terms = 0.0
    for slot in range(SLOTS, len(total)):
        left_terms += term(left[slot], criterion)
        right_terms += term(total[slot] - left[slot], criterion)
    needed = goal.base + goal.bar - goal.margin / 2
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
            reached = purity(left_terms, weight, criterion) + purity(right_terms, rest, criterion)
            promising = reached >= needed
        else:
            # The last term allows for the rounding that `right_terms` gathers on its way down.
            reached = left_terms * rest + (right_terms + goal.margin * total_weight) * weight
            promising = reached >= needed * weight * rest
        if promising & differ(cell, cells[at + 1]):
            left[WEIGHT] = weight
            consider(cell, cells[at + 1], left, total, goal, best)
            needed = goal.base + goal.bar - goal.margin / 2
