"""The best threshold on one column.

Each scan passes over the sorted cells with a cheap running estimate that never understates the
gain, and works the gain out afresh only where the estimate could beat the best so far.
"""

import math

import numpy as np

from cleartree.kernels.cells import ROW, differ
from cleartree.kernels.compile import Array, Record, inlined, pasted, step, unsigned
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


@pasted
def admitted_cells(cells: Array, targets: Array, left: Array, goal: Record) -> Array:
    """The stretch of cells inside which a cut leaves enough on both sides.

    The cells before it are added to `left`.
    """
    start, stop = 0, len(cells)
    while start < stop:
        target = targets[cells[start] & ROW]
        if is_enough(left[ROWS] + target.rows, left[WEIGHT] + target.weight, goal):
            break
        add_row(left, target)
        start += 1
    rows = weight = 0.0
    while start < stop:
        target = targets[cells[stop - 1] & ROW]
        rows, weight = rows + target.rows, weight + target.weight
        if is_enough(rows, weight, goal):
            break
        stop -= 1
    return cells[start:stop]


@inlined
def _consider(low: int, high: int, left: Array, total: Array, goal: Record, best: Record) -> None:
    gain = split_gain(left, total, goal)
    if gain > goal.bar:
        goal.bar = gain + goal.margin
        best.gain, best.low, best.high, best.left_weight = gain, low, high, left[WEIGHT]
        if goal.direction != 0:
            right = (total[-1] - left[-1]) / (total[WEIGHT] - left[WEIGHT])
            best.middle = (left[-1] / left[WEIGHT] + right) / 2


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
def scan_one_sum(
    cells: Array, targets: Array, left: Array, total: Array, goal: Record, best: Record
) -> None:
    """Scan for regression or two classes, where one running sum tells all."""
    total_weight = total[WEIGHT]
    mean = total[-1] / total_weight
    scale = 1.0 / gain_per_deviation(total, goal.criterion)
    needed = (goal.bar - goal.margin / 2) * scale
    amount, weight = left[-1], left[WEIGHT]
    for at in range(len(cells) - 1):
        cell = cells[at]
        target = targets[cell & ROW]
        amount += target.amount
        weight += target.weight
        deviation = amount - mean * weight
        promising = deviation * deviation >= needed * weight * (total_weight - weight)
        if promising & differ(cell, cells[at + 1]):
            left[WEIGHT], left[SLOTS] = weight, weight - amount
            left[-1] = amount
            _consider(cell, cells[at + 1], left, total, goal, best)
            needed = (goal.bar - goal.margin / 2) * scale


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
            _consider(cell, cells[at + 1], left, total, goal, best)
            needed = goal.base + goal.bar - goal.margin / 2
