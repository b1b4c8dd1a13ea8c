"""The best test for a node whose two subtrees stay as they are.

Each row has a leaf waiting for it on either side. The *merit* of some leaves is their purity plus
a reward for the weight of their largest classes: minus their loss, up to a constant.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.categories import CODE, ORDER, SIDE
from cleartree.kernels.cells import ROW, ROW_BITS, count_known, differ
from cleartree.kernels.compile import Array, Record, inlined, signed, step, unsigned
from cleartree.kernels.criteria import ROWS, clear, purity, term
from cleartree.kernels.cuts import admitted_cells
from cleartree.kernels.ordering import sort_by
from cleartree.kernels.partition import Sample
from cleartree.kernels.records import SplitWorkspace

_WEIGHT, _TERMS, _LARGEST, _MERIT, LEAF_SLOTS = range(5)
"""The sums of a leaf. Its slots come last."""


class Prospects(NamedTuple):
    """What awaits each row on either side, and room to work."""

    leaves: Array
    """For each side and row, where the sums of its leaf begin."""
    leaning: Array
    """How much better the first side's leaf predicts the row than the second's."""
    sums: Array
    merits: Array
    found: Array
    """For each column, the merit of its best test as `gain`, and the cell below its cut."""
    reward: float
    """What a unit of weight that is predicted right adds to the merit."""


@step
def _accumulate(
    line: Array, side: int, targets: Array, ahead: Prospects, n_sums: int, params: Record
) -> None:
    """Hand the rows to one side, from its end of the line, and note the merit after each."""
    sums, leaves, merits = ahead.sums, ahead.leaves[side], ahead.merits[side]
    criterion, classes, reward, merit = params.criterion, params.n_classes > 0, ahead.reward, 0.0
    clear(sums[:n_sums])
    for turn in range(len(line)):
        at = unsigned(len(line) - 1 - turn if side else turn)
        row = line[at] & ROW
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


@step
def _line_up_values(cells: Array, leaning: Array, line: Array) -> None:
    """Up or down the values, and with blanks first or last, as the rows lean."""
    known, trend, blanks = count_known(cells), 0.0, 0.0
    for at in range(known):
        trend += leaning[cells[at] & ROW] * (2 * at + 1 - known)
    for at in range(known, len(cells)):
        blanks += leaning[cells[at] & ROW]
    first = len(cells) - known if blanks > 0 else 0
    for at in range(known):
        line[unsigned(first + (known - 1 - at if trend > 0 else at))] = cells[at]
    for at in range(known, len(cells)):
        line[at - known if first else at] = cells[at]


@step
def _line_up_categories(
    cells: Array, sample: Sample, leaning: Array, workspace: SplitWorkspace
) -> None:
    """The categories in the order of their rows' mean leaning."""
    starts, stops, order = workspace.items[CODE], workspace.items[SIDE], workspace.items[ORDER]
    count, start, lean, weight = 0, 0, 0.0, 0.0
    for at in range(len(cells)):
        lean += leaning[cells[at] & ROW]
        weight += sample.targets[cells[at] & ROW].weight
        if at + 1 == len(cells) or differ(cells[at], cells[at + 1]):
            starts[count], stops[count], order[count] = start, at + 1, count
            workspace.keys[count] = -lean / weight
            count, start, lean, weight = count + 1, at + 1, 0.0, 0.0
    sort_by(workspace.keys[:count], order[:count])
    place = 0
    for item in order[:count]:
        for at in range(starts[item], stops[item]):
            sample.spare[place] = cells[at]
            place += 1


@inlined
def _line_up_as_marked(listing: Array, marks: Array, line: Array) -> None:
    front, back = 0, len(listing) - 1
    for row in listing:
        line[back if marks[row] else front] = signed(marks[row]) << ROW_BITS | row
        front, back = front + 1 - marks[row], back - marks[row]


@step
def refit(
    sample: Sample,
    state: Record,
    feature: int,
    ahead: Prospects,
    n_sums: int,
    left: Array,
    columns: Array,
    params: Record,
    workspace: SplitWorkspace,
) -> int:
    """Improve on the test on `feature` whose sides are in `sample.marks`; return its column."""
    line, goal, bar = sample.spare[: state.stop - state.start], workspace.goal[0], -np.inf
    for visit in range(-1, params.max_features):  # the test as it stands comes first
        column = workspace.visits[visit] if visit >= 0 else -1
        cells = sample.cells[column, state.start : state.stop]
        if visit < 0:
            _line_up_as_marked(cells, sample.marks, line)
        elif columns[column].many_valued or not differ(cells[0], cells[-1]):
            continue
        elif columns[column].nominal:
            _line_up_categories(cells, sample, ahead.leaning, workspace)
        else:
            _line_up_values(cells, ahead.leaning, line)
        for side in range(2):
            _accumulate(line, side, sample.targets, ahead, n_sums, params)
        clear(left)
        admitted = len(admitted_cells(line, sample.targets, left, goal))
        highest, cut = -np.inf, 0
        for place in range(int(left[ROWS]), int(left[ROWS]) + admitted - 1):
            at, later = unsigned(place), unsigned(place + 1)
            merit = ahead.merits[0, at] + ahead.merits[1, later]
            if (merit > highest + goal.margin) & ((line[at] ^ line[later]) > ROW):
                highest, cut = merit, place
        if visit >= 0:
            ahead.found[column].gain = highest
            ahead.found[column].low = min(line[cut], line[cut + 1])
        if highest > bar:
            bar, feature = highest + goal.margin, column if visit >= 0 else feature
            for place in range(len(line)):
                sample.marks[line[place] & ROW] = place > cut
    return feature
