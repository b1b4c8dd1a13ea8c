"""The records that the growing kernels share."""

from typing import Any, Literal, NamedTuple

import numpy as np

from cleartree.kernels.compile import Array


def _record(**fields: type) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


SQUARED = 0
"""Gini impurity for classes and squared error for numbers, which are the same sums."""
ENTROPY = 1

Multiway = Literal[True] | None
"""True for a branch per category and spread blanks (ID3, C4.5), None for CART.

Numba drops the code behind a test for None, so each algorithm compiles only what it uses.
"""

GROWTH_PARAMS = _record(
    criterion=np.int32,
    n_classes=np.int32,  # 0 for regression
    gain_ratio=np.bool_,  # C4.5's way to admit cuts and pick a winner
    one_level=np.bool_,  # leave new nodes for the caller to open
    max_depth=np.int64,
    max_features=np.int64,
    min_split_rows=np.int64,
    min_rows=np.int64,  # of a branch
    min_weight=np.float64,  # of a branch
    min_gain=np.float64,  # weighted, like every gain in the kernels
    declared_classes=np.int64,
)

COLUMN = _record(
    nominal=np.bool_,
    many_valued=np.bool_,  # has so many categories that its gain flatters it
    direction=np.int8,  # 1 or -1 if predictions must rise or fall with it
    whole=np.bool_,  # holds whole numbers only, and is cut at midpoints
    discrete=np.bool_,  # can never hold a fraction, so that a midpoint is rounded down
    clock=np.bool_,  # holds microseconds
)

TARGET = _record(
    amount=np.float64,  # weight x (y - the node's centre), or weight x slot
    weight=np.float64,
    y=np.float64,  # a number or a class's position; for several rows, their squared weights
    slot=np.int32,  # the position of the class among those in the node
    rows=np.int32,  # the whole rows that this stands for: 0 once it has been spread
)

NODE_STATE = _record(
    depth=np.int64,
    seed=np.uint64,
    lower=np.float64,  # the values that monotonic constraints leave open
    upper=np.float64,
    centre=np.float64,  # what regression targets are measured from
    start=np.int64,  # the node's cells
    stop=np.int64,
    blank_start=np.int64,  # the parent's spread cells, still to be merged in
    blank_stop=np.int64,
    share=np.float64,
    home=np.int64,  # where the merged cells go
    free=np.int64,  # the first cell that no ancestor needs
    floor=np.float64,  # a gain that some split is known to beat
    ceiling=np.float64,  # a gain that none can beat
    gain=np.float64,  # of the split found
    middle=np.float64,  # halfway between the values of its two sides
    low=np.int64,  # the rows on either side of its cut
    high=np.int64,
)
"""A node's state while it grows."""

CANDIDATE = _record(
    gain=np.float64,  # -inf if the column offers no split
    split_information=np.float64,
    cuts=np.int64,  # how many C4.5 admits
    left_weight=np.float64,
    middle=np.float64,
    low=np.int64,  # the cells on either side of the cut
    high=np.int64,
    missing=np.int64,  # the branch learned for blanks, or -1
)
"""The best split on one column."""

GOAL = _record(
    criterion=np.int64,
    bar=np.float64,  # the gain to beat
    margin=np.float64,  # gains this close are tied
    base=np.float64,  # the purity of the rows unsplit
    min_rows=np.float64,
    min_weight=np.float64,
    every_cut=np.bool_,  # those limits rule out none
    direction=np.int64,
    lower=np.float64,
    upper=np.float64,
)
"""What a split must achieve in the column being searched."""


class SplitWorkspace(NamedTuple):
    """Room for the search at one node."""

    goal: Array
    candidates: Array
    spans: Array
    """Column c's sorted cells run from `spans[c, 0] + task.start` to `spans[c, 1] + task.stop`."""
    visits: Array
    """The order in which to try the columns."""
    sums: Array
    """Three rows of sums to work in."""
    tallies: Array
    """The sums of each category present, end to end."""
    items: Array
    """Three rows with a place per category: its code, an ordering, and its side."""
    keys: Array


def new_workspace(n_columns: int, n_slots: int, n_categories: int) -> SplitWorkspace:
    n_items = n_categories + 1  # blank is one more
    return SplitWorkspace(
        goal=np.empty(1, GOAL),
        candidates=np.empty(n_columns, CANDIDATE),
        spans=np.empty((n_columns, 2), np.int64),
        visits=np.arange(n_columns),
        sums=np.empty((3, n_slots + 2)),
        tallies=np.empty(n_items * (n_slots + 2)),
        items=np.empty((3, n_items), np.int64),
        keys=np.empty(n_items),
    )
