"""The best test for a node whose two subtrees stay as they are.

So each row has one leaf that it would reach by the first branch, and one by the second. The *merit*
of some leaves is their purity plus a reward for the weight of their largest classes: minus their
loss, up to a constant.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.categories import CODE, ORDER, SIDE
from cleartree.kernels.cells import ROW, ROW_BITS, count_known, differ
from cleartree.kernels.compile import Array, Record, inlined, signed, subroutine, unsigned
from cleartree.kernels.criteria import ROWS, clear, purity, term
from cleartree.kernels.cuts import admitted_cells
from cleartree.kernels.ordering import sort_by
from cleartree.kernels.partition import SortedSamples
from cleartree.kernels.records import SplitWorkspace

_WEIGHT, _TERMS, _LARGEST, _MERIT, LEAF_SLOTS = range(5)
"""Where a leaf's sums hold each figure. Its slots come last."""


class RefitWorkspace(NamedTuple):
    """The leaf that each row would reach by either branch, and scratch arrays for `refit`."""

    leaves: Array
    """int32 (2, rows): for each branch and row, where that leaf begins in `sums`."""
    preference: Array
    """float64 (rows,): how much better the first branch's leaf predicts a row than the second's."""
    sums: Array
    """float64 (any,): the sums of each leaf, end to end."""
    merits: Array
    """float64 (2, rows): each branch's merit if it took the rows from its end up to this one."""
    found: Array
    """CANDIDATE (columns,): the merit of each one's best test as `gain`, and its cut as `low`."""
    reward: float
    """What a unit of weight that is predicted right adds to the merit."""


@subroutine
def _accumulate(
    ordered: Array, side: int, targets: Array, refits: RefitWorkspace, n_sums: int, params: Record
) -> None:
    """Add the `ordered` rows to one branch, from its end, and fill its `merits` on the way."""
    sums, leaves, merits = refits.sums, refits.leaves[side], refits.merits[side]
    criterion, classes, reward, merit = params.criterion, params.n_classes > 0, refits.reward, 0.0
    clear(sums[:n_sums])
    for turn in range(len(ordered)):
        at = unsigned(len(ordered) - 1 - turn if side else turn)
        row = ordered[at] & ROW
        target, leaf = targets[row], signed(leaves[row])
        before = sums[unsigned(leaf + LEAF_SLOTS + target.slot)]
        after = before + (target.weight if classes else target.amount)
        weight = sums[unsigned(leaf + _WEIGHT)] + target.weight
        terms = sums[unsigned(leaf + _TERMS)] + (term(after, criterion) - term(before, criterion))
        largest = max(sums[unsigned(leaf + _LARGEST)], after)
        own = purity(terms, weight, criterion) + reward * largest
        merit += own - sums[unsigned(leaf + _MERIT)]
        sums[unsigned(leaf + LEAF_SLOTS + target.slot)], merits[at] = after, merit
        sums[unsigned(leaf + _WEIGHT)], sums[unsigned(leaf + _TERMS)] = weight, terms
        sums[unsigned(leaf + _LARGEST)], sums[unsigned(leaf + _MERIT)] = largest, own


@subroutine
def _order_by_value(cells: Array, preference: Array, ordered: Array) -> None:
    """Fill `ordered` with a column's cells, so that rows that prefer the first branch come early.

    Values either rise or fall, and blanks come first or last.
    """
    known, trend, blanks = count_known(cells), 0.0, 0.0
    for at in range(known):
        trend += preference[cells[at] & ROW] * (2 * at + 1 - known)
    for at in range(known, len(cells)):
        blanks += preference[cells[at] & ROW]
    first = len(cells) - known if blanks > 0 else 0
    for at in range(known):
        ordered[unsigned(first + (known - 1 - at if trend > 0 else at))] = cells[at]
    for at in range(known, len(cells)):
        ordered[at - known if first else at] = cells[at]


@subroutine
def _order_by_category(
    cells: Array, samples: SortedSamples, preference: Array, workspace: SplitWorkspace
) -> None:
    """Fill `samples.spare` with a column's cells, by their category's mean preference."""
    starts, stops, order = workspace.items[CODE], workspace.items[SIDE], workspace.items[ORDER]
    count, start, advantage, weight = 0, 0, 0.0, 0.0
    for at in range(len(cells)):
        advantage += preference[cells[at] & ROW]
        weight += samples.targets[cells[at] & ROW].weight
        if at + 1 == len(cells) or differ(cells[at], cells[at + 1]):
            starts[count], stops[count], order[count] = start, at + 1, count
            workspace.keys[count] = -advantage / weight
            count, start, advantage, weight = count + 1, at + 1, 0.0, 0.0
    sort_by(workspace.keys[:count], order[:count])
    place = 0
    for item in order[:count]:
        for at in range(starts[item], stops[item]):
            samples.spare[place] = cells[at]
            place += 1


@inlined
def _order_as_marked(members: Array, marks: Array, ordered: Array) -> None:
    """Fill `ordered` with the rows as cells of two values: the branches in `marks`."""
    front, back = 0, len(members) - 1
    for row in members:
        ordered[back if marks[row] else front] = signed(marks[row]) << ROW_BITS | row
        front, back = front + 1 - marks[row], back - marks[row]


@subroutine
def refit(
    samples: SortedSamples,
    state: Record,
    feature: int,
    refits: RefitWorkspace,
    n_sums: int,
    left: Array,
    workspace: SplitWorkspace,
) -> int:
    """Replace the test on `feature`, whose branches are in `samples.marks`, by the best test.

    Returns its column, and leaves its branches in `samples.marks`.
    """
    columns, params = workspace.columns, workspace.params
    ordered, goal, to_beat = samples.spare[: state.stop - state.start], workspace.goal[0], -np.inf
    for turn in range(-1, params.max_features):  # turn -1 scores the current test
        column = workspace.column_order[turn] if turn >= 0 else -1
        cells = samples.cells[column, state.start : state.stop]
        if turn < 0:
            _order_as_marked(cells, samples.marks, ordered)
        elif columns[column].many_valued or not differ(cells[0], cells[-1]):
            continue
        elif columns[column].nominal:
            _order_by_category(cells, samples, refits.preference, workspace)
        else:
            _order_by_value(cells, refits.preference, ordered)
        for side in range(2):
            _accumulate(ordered, side, samples.targets, refits, n_sums, params)
        clear(left)
        admitted = len(admitted_cells(ordered, samples.targets, left, goal))
        highest, cut = -np.inf, 0
        for place in range(int(left[ROWS]), int(left[ROWS]) + admitted - 1):
            at, later = unsigned(place), unsigned(place + 1)
            merit = refits.merits[0, at] + refits.merits[1, later]
            if (merit > highest + goal.margin) & ((ordered[at] ^ ordered[later]) > ROW):
                highest, cut = merit, place
        if turn >= 0:
            refits.found[column].gain = highest
            refits.found[column].low = min(ordered[cut], ordered[cut + 1])
        if highest > to_beat:
            to_beat, feature = highest + goal.margin, column if turn >= 0 else feature
            for place in range(len(ordered)):
                samples.marks[ordered[place] & ROW] = place > cut
    return feature
