"""The best split on one nominal column: a branch per category, or two subsets."""

import math

import numpy as np

from cleartree.kernels.cells import BLANK_RANK, ROW, ROW_BITS
from cleartree.kernels.compile import Array, Record, inlined, macro, signed, subroutine
from cleartree.kernels.criteria import (
    ROWS,
    SLOTS,
    TIE,
    WEIGHT,
    add_row,
    add_sums,
    both_enough,
    clear,
    is_enough,
    n_log_n,
    purity_of,
    split_gain,
)
from cleartree.kernels.ordering import sort_with_ties
from cleartree.kernels.records import SplitWorkspace
from cleartree.tree.nodes import ENTRY

EXHAUSTIVE_CATEGORIES = 12
"""Up to this many categories, every subset can be tried."""
_STARTS = 8
"""With more categories, the search starts from an order by each of this many classes."""

CODE, ORDER, SIDE = range(3)
"""The rows of `SplitWorkspace.items`."""


def multiway_table(values: Array) -> Array:
    """The `ENTRY`s of a test that has a branch for each category among `values`."""
    categories = np.unique(values[~np.isnan(values)])
    table = np.zeros(len(categories), ENTRY)
    table["category"], table["branch"] = categories, range(len(categories))
    return table


@macro
def _tally_of(workspace: SplitWorkspace, item: int, width: int) -> Array:
    return workspace.tallies[item * width : (item + 1) * width]


@subroutine
def tally(cells: Array, targets: Array, workspace: SplitWorkspace, width: int) -> int:
    """Fill `workspace.tallies` with each category's `width` sums, blanks last. Returns how many."""
    count, code = signed(0), -1
    sums = _tally_of(workspace, count, width)
    for cell in cells:
        if cell >> ROW_BITS != code:
            workspace.items[CODE, count] = code = cell >> ROW_BITS
            sums = _tally_of(workspace, count, width)
            clear(sums)
            count += 1
        add_row(sums, targets[cell & ROW])
    return count


@subroutine
def score_multiway(
    count: int, workspace: SplitWorkspace, width: int, goal: Record, best: Record
) -> None:
    """Score in `best` the test that has a branch for each of the `count` tallied categories."""
    gain, spread, large, fewest, lightest = -goal.base, 0.0, 0, np.inf, np.inf
    for item in range(count):
        sums = _tally_of(workspace, item, width)
        gain += purity_of(sums, goal.criterion)
        spread += n_log_n(sums[WEIGHT])
        large += is_enough(sums[ROWS], sums[WEIGHT], goal)
        fewest, lightest = min(fewest, sums[ROWS]), min(lightest, sums[WEIGHT])
    # C4.5 (which sets no `min_rows`) asks for two large branches; ID3's limits hold for every one.
    all_large = (goal.min_rows == 1 or fewest >= goal.min_rows) and lightest >= goal.min_weight
    if large >= 2 and (all_large or not goal.min_rows) and gain > goal.to_beat:
        best.gain, best.split_information = gain, -spread


@subroutine
def _best_prefix(
    count: int, workspace: SplitWorkspace, total: Array, goal: Record, best: Record
) -> bool:
    """Order the categories by `workspace.keys`, and try each prefix of that order as one branch.

    Returns whether the limits on a branch's size ruled out a better prefix.
    """
    order, left = workspace.items[ORDER, :count], workspace.sums[0, : len(total)]
    for item in range(count):
        order[item] = item
    # Equal means differ in their last bits, by the order of the rows and the scale of the weights.
    # The margin is TIE x the weight, and for regression x the variance too.
    sort_with_ties(workspace.keys[:count], order, math.sqrt(TIE * goal.margin / total[WEIGHT]))
    clear(left)
    size, refused = 0, -np.inf
    for place in range(count - 1):
        add_sums(left, _tally_of(workspace, order[place], len(total)), 1.0)
        gain = split_gain(left, total, goal)
        if not both_enough(left, total, goal):
            refused = max(refused, gain)
        elif gain > best.gain + goal.margin:
            best.gain, size = gain, place + 1
    if size:
        for place in range(count):
            workspace.items[SIDE, order[place]] = place >= size
    return bool(refused > best.gain + goal.margin)


@inlined
def _best_of_all(
    count: int, workspace: SplitWorkspace, total: Array, goal: Record, best: Record
) -> None:
    """Try every subset, in an order that moves one category at a time (a Gray code)."""
    left = workspace.sums[0, : len(total)]
    clear(left)
    subset = chosen = 0
    for number in range(1, 1 << count - 1):
        item = signed(0)
        while not number >> item & 1:
            item += 1
        subset ^= 1 << item
        add_sums(left, _tally_of(workspace, item, len(total)), 1.0 if subset >> item & 1 else -1.0)
        if both_enough(left, total, goal):
            gain = split_gain(left, total, goal)
            if gain > best.gain + goal.margin:
                best.gain, chosen = gain, subset
    if chosen:
        for place in range(count):
            workspace.items[SIDE, place] = chosen >> place & 1


@inlined
def _sum_first_side(count: int, workspace: SplitWorkspace, left: Array) -> None:
    """Fill `left` with the sums of the categories that take branch 0."""
    clear(left)
    for item in range(count):
        add_sums(left, _tally_of(workspace, item, len(left)), 1.0 - workspace.items[SIDE, item])


@inlined
def _best_by_climbing(
    count: int, workspace: SplitWorkspace, total: Array, goal: Record, best: Record
) -> None:
    """Hill climbing, for many classes and too many categories to try every subset.

    Categories are ordered by the share of each of the largest classes in turn; then, while that
    helps, by how much more each resembles one branch of the best split than the other.
    """
    width = len(total)
    direction, used = workspace.sums[1, :width], workspace.sums[2, :width]
    clear(used)
    starts = min(_STARTS, width - SLOTS)
    for attempt in range(starts + 20):
        if attempt < starts:
            largest, most = SLOTS, -1.0
            for slot in range(SLOTS, width):
                if not used[slot] and total[slot] > most + goal.margin:
                    largest, most = slot, total[slot]
            clear(direction)
            used[largest] = direction[largest] = 1.0
        else:
            _sum_first_side(count, workspace, direction)
            for slot in range(SLOTS, width):
                direction[slot] -= total[slot] * direction[WEIGHT] / total[WEIGHT]
                direction[slot] /= total[WEIGHT]
        for item in range(count):
            sums, key = _tally_of(workspace, item, width), 0.0
            for slot in range(SLOTS, width):
                key += direction[slot] * sums[slot]
            workspace.keys[item] = key / sums[WEIGHT]
        before = best.gain
        _best_prefix(count, workspace, total, goal, best)
        if attempt >= starts - 1 and (
            best.gain == -np.inf or (attempt >= starts and best.gain == before)
        ):
            return


@subroutine
def score_subsets(
    count: int, workspace: SplitWorkspace, total: Array, goal: Record, best: Record, trusted: bool
) -> None:
    """Score in `best` the best two subsets of the `count` tallied categories.

    `workspace.items[SIDE]` gets the branch of each. Unless `trusted`, their differences are taken
    for chance, so they stay together and can only be split from the blanks.
    """
    width, sides = len(total), workspace.items[SIDE]
    has_blank = workspace.items[CODE, count - 1] == BLANK_RANK
    few = count - has_blank <= EXHAUSTIVE_CATEGORIES
    unsure = trusted and width > SLOTS + 2
    if not trusted:
        blanks = _tally_of(workspace, count - 1, width)
        if has_blank and both_enough(blanks, total, goal):
            clear(sides[:count])
            sides[count - 1], best.gain = 1, split_gain(blanks, total, goal)
    elif not unsure:
        # The best subset is a prefix of the order by mean, unless a size limit rules that out.
        for item in range(count):
            sums = _tally_of(workspace, item, width)
            workspace.keys[item] = sums[-1] / sums[WEIGHT]
        unsure = _best_prefix(count, workspace, total, goal, best)
    elif not few:
        _best_by_climbing(count, workspace, total, goal, best)
    if unsure and few:
        _best_of_all(count, workspace, total, goal, best)
    if best.gain > -np.inf:
        flip = sides[0]  # the first category takes the first branch
        for item in range(count):
            sides[item] ^= flip
        left = workspace.sums[0, :width]
        _sum_first_side(count, workspace, left)
        best.left_weight = left[WEIGHT]
        best.missing = sides[count - 1] if has_blank else -1
