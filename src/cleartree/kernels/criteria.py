"""How good a split is.

A set of rows is described by its *sums*: the count of whole rows, the weight, and then a slot
for each class present with that class's weight. Regression has one slot, the weighted sum of y.

*Purity* is minus the weighted impurity, up to a part that no split changes, so a split gains
the purity of its branches less that of the node. Three rows of one class and one of another have
sums (4, 4, 3, 1) and Gini purity (9 + 1) / 4; parting the classes gains 3 + 1 - 2.5 = 1.5, which
is 4 x the impurity 0.375.

To add a criterion, which must be a sum of one term a slot (a median is not):

1. Give it a code in `records`, and its formula in `term` and `purity` here.
2. Give a node its impurity in `summary.describe`.
3. `cuts` and `screening` skip cuts by upper bounds on the gain. Give it its own: those there hold
   only for the criteria here, and wherever they don't test for `ENTROPY` they assume `SQUARED`.
4. Accept its name in `learn/parameters.py`, and map that to the code in `learn/recipes.py`.
   `workflow/` tells a regression criterion by its name, and `cli/options.py` lists the names.
5. Name it in `worked_steps/tracing/replay.py`, and write out its sum in `worked_steps/formulas.py`.
6. Add it to `tests/brute_force.py` and `tests/random_jobs.py`.
"""

import math

import numpy as np

from cleartree.kernels.compile import Array, Record, inlined, kernel, subroutine, unsigned
from cleartree.kernels.records import ENTROPY

ROWS, WEIGHT, SLOTS = 0, 1, 2
"""Where a set's sums hold its rows, its weight, and its first slot."""

TIE = 1e-12
"""Gains are tied within this share of the node's weight (for regression, of its squared error)."""

_COUNTS = np.arange(1 << 13)
_N_LOG_N = _COUNTS * np.log2(np.maximum(_COUNTS, 1))


@inlined
def n_log_n(weight: float) -> float:
    if weight <= 0.0:
        return 0.0
    if weight < len(_N_LOG_N) and int(weight) == weight:
        return np.float64(_N_LOG_N[unsigned(int(weight))])
    return weight * math.log(weight) * (1.0 / math.log(2.0))


@inlined
def term(amount: float, criterion: int) -> float:
    """What one slot adds to the `terms` of `purity`."""
    return n_log_n(amount) if criterion == ENTROPY else amount * amount


@inlined
def purity(terms: float, weight: float, criterion: int) -> float:
    """The purity of a set of rows, from the sum of `term` over its slots and its weight."""
    if criterion == ENTROPY:
        return terms - n_log_n(weight)
    return terms / weight if weight > 0.0 else 0.0


@kernel
def purity_of(sums: Array, criterion: int) -> float:
    """The purity of a set of rows, from its `sums`: float64 (2 + slots,)."""
    terms = 0.0
    for slot in range(SLOTS, len(sums)):
        terms += term(sums[slot], criterion)
    return purity(terms, sums[WEIGHT], criterion)


@subroutine
def split_gain(left: Array, total: Array, goal: Record) -> float:
    """The gain of a two-way split; -inf if a monotonic constraint forbids it."""
    left_weight = left[WEIGHT]
    right_weight = total[WEIGHT] - left_weight
    if goal.direction != 0:
        low, high = left[-1] / left_weight, (total[-1] - left[-1]) / right_weight
        if goal.direction < 0:
            low, high = high, low
        if not goal.lower <= low <= high <= goal.upper:
            return -np.inf
    left_terms = right_terms = 0.0
    for slot in range(SLOTS, len(total)):
        left_terms += term(left[slot], goal.criterion)
        right_terms += term(total[slot] - left[slot], goal.criterion)
    left_purity = purity(left_terms, left_weight, goal.criterion)
    right_purity = purity(right_terms, right_weight, goal.criterion)
    return np.float64(left_purity + right_purity - goal.base)


@inlined
def is_enough(rows: float, weight: float, goal: Record) -> bool:
    """Whether a branch is large enough."""
    return bool((rows >= goal.min_rows) & (weight >= goal.min_weight))


@inlined
def both_enough(left: Array, total: Array, goal: Record) -> bool:
    """Whether both branches are large enough, given the sums of the first and of the node."""
    right_rows, right_weight = total[ROWS] - left[ROWS], total[WEIGHT] - left[WEIGHT]
    return is_enough(left[ROWS], left[WEIGHT], goal) & is_enough(right_rows, right_weight, goal)


@inlined
def clear(sums: Array) -> None:
    for slot in range(len(sums)):
        sums[slot] = 0


@inlined
def add_row(sums: Array, target: Record) -> None:
    sums[ROWS] += target.rows
    sums[WEIGHT] += target.weight
    sums[SLOTS + target.slot] += target.amount if len(sums) == SLOTS + 1 else target.weight


@inlined
def add_sums(sums: Array, other: Array, times: float) -> None:
    """Add `times` x `other` to `sums`."""
    for slot in range(len(sums)):
        sums[slot] += times * other[slot]
