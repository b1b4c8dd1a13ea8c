"""The records that the growing kernels share."""

from typing import Any, Literal, NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, Record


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
    criterion=np.int32,  # SQUARED or ENTROPY
    n_classes=np.int32,  # 0 for regression
    gain_ratio=np.bool_,  # admit cuts and choose among columns as C4.5 does
    one_level=np.bool_,  # split one node, and leave its children for the caller to open
    max_depth=np.int64,  # very large if there is no limit
    max_features=np.int64,  # columns drawn at each node; all of them if there is no limit
    min_split_rows=np.int64,  # `min_samples_split`
    min_rows=np.int64,  # `min_samples_leaf`; 0 in C4.5
    min_weight=np.float64,  # the least weight of a branch
    min_gain=np.float64,  # `min_impurity_decrease` x the weight of all rows
    least_impurity=np.float64,  # x weight; a node with no more would be pruned to a leaf anyway
    declared_classes=np.int64,  # those with no rows too; C4.5's least branch depends on it
)
"""The estimator's parameters, as the kernels read them."""

COLUMN = _record(
    nominal=np.bool_,  # holds the codes of categories that have no order
    many_valued=np.bool_,  # has so many categories that chance inflates its gain
    direction=np.int8,  # `monotonic_cst`: 1 or -1 if predictions must rise or fall with it
    whole=np.bool_,  # holds whole numbers only, and is cut at midpoints
    discrete=np.bool_,  # can never hold a fraction, so that a midpoint is rounded down
    clock=np.bool_,  # holds times in microseconds, and is cut at a round time
)
"""How one column may be split."""

TARGET = _record(
    amount=np.float64,  # weight x (y - the node's centre); for classes, weight x slot
    weight=np.float64,  # the sample weight, times the row's share if a blank has spread it
    y=np.float64,  # the number or the class; in a bin aggregate, the sum of squared weights
    slot=np.int32,  # the position of the class among those present in the node
    rows=np.int32,  # whole rows: 1, or 0 for a spread row, or any number in a bin aggregate
)
"""The target of one row, or of several rows of one class, as a split search adds it up."""

NODE_STATE = _record(
    depth=np.int64,  # 0 at the root
    seed=np.uint64,  # draws the node's columns under `max_features`
    lower=np.float64,  # the least and greatest value that monotonic constraints allow it
    upper=np.float64,
    centre=np.float64,  # what regression targets are measured from, to keep sums precise
    start=np.int64,  # the node's range in each row of `SortedSamples.cells`
    stop=np.int64,
    blank_start=np.int64,  # the range of the parent's spread rows, yet to be merged in
    blank_stop=np.int64,
    share=np.float64,  # the part of each of those rows that this node gets
    merged_start=np.int64,  # where the node's range begins after that merge
    free=np.int64,  # the first place in `cells` that neither it nor an ancestor uses
    floor=np.float64,  # a lower bound on the best split's gain
    ceiling=np.float64,  # an upper bound on it
    gain=np.float64,  # that of the split found; weighted, like every gain in the kernels
    middle=np.float64,  # halfway between its two sides' values: the children's monotonic limit
    low=np.int64,  # the cells on either side of its cut; table rows after `apply_split`
    high=np.int64,
)
"""What a node needs while it grows, and a fitted tree doesn't keep."""

OPEN_NODE = _record(
    id=np.int64,  # its number in the tree that is growing
    parent=np.int64,  # the parent's place in its `Level`
    start=np.int64,  # where its rows begin in the list of all, if they are in memory
    size=np.int64,  # its rows, whole or spread; until a cluster has counted them, at most so many
    path_gain=np.float64,  # the least gain of any split above it
    undone=np.float64,  # the share of the work on its rows that is left, for showing progress
    counted_weight=np.float64,  # the most weight, and sum of squares, in the histograms that its
    counted_squares=np.float64,  # ... own was subtracted from; they set its rounding error
    recounts=np.int64,
    is_small=np.bool_,  # sorting would split it sooner than a histogram
    status=np.int64,  # see `levels`
    n_present=np.int64,  # classes, or 1 for regression
    n_cells=np.int64,  # the values in its wanted bins
    n_aggregates=np.int64,  # at most so many stand for the other bins
)
"""What the grower keeps of a node that has rows, but is not yet split."""

CANDIDATE = _record(
    gain=np.float64,  # -inf if the column offers no split
    split_information=np.float64,  # C4.5: the entropy of the branch sizes, times the weight
    cuts=np.int64,  # C4.5: how many thresholds were admissible
    left_weight=np.float64,  # of the first branch
    middle=np.float64,  # halfway between the two sides' values, less the node's centre
    low=np.int64,  # the cells on either side of the cut
    high=np.int64,
    missing=np.int64,  # the branch learned for blanks, or -1 if the node has none
)
"""The best split on one column."""

GOAL = _record(
    criterion=np.int64,  # SQUARED or ENTROPY
    to_beat=np.float64,  # the gain that a split must pass to become the best so far
    margin=np.float64,  # gains this close are tied
    base=np.float64,  # the purity of the rows unsplit
    min_rows=np.float64,  # the least rows and weight of a branch
    min_weight=np.float64,
    every_cut=np.bool_,  # true if those two limits can't rule out any cut
    direction=np.int64,  # the column's monotonic constraint, or 0
    lower=np.float64,  # the node's monotonic limits, less its centre
    upper=np.float64,
)
"""What a split must achieve in the column being searched."""


class SplitWorkspace(NamedTuple):
    """What the search for a split reads at every node, and the arrays that it works in.

    `slots` is the number of classes, or 1 for regression. `items` is the most categories in one
    node, plus one for blanks.
    """

    columns: Array
    """COLUMN (columns,)."""
    params: Record
    """A GROWTH_PARAMS."""
    total: Array
    """float64 (2 + slots,): the sums of the node being opened, as `criteria` describes them."""
    goal: Array
    """GOAL (1,)."""
    candidates: Array
    """CANDIDATE (columns,): the best split found on each."""
    spans: Array
    """int64 (columns, 2): column c's cells run from `spans[c, 0] + state.start` to
    `spans[c, 1] + state.stop`.
    """
    column_order: Array
    """int64 (columns,): the order in which they are tried."""
    sums: Array
    """float64 (3, 2 + slots): scratch."""
    tallies: Array
    """float64 (items x (2 + slots),): the sums of each category present, end to end."""
    items: Array
    """int64 (3, items): each category's code, an ordering of them, and each one's branch."""
    keys: Array
    """float64 (items,): what the categories are ordered by."""


def new_workspace(
    columns: Array, params: Record, n_slots: int, n_categories: int
) -> SplitWorkspace:
    n_columns, n_items = len(columns), n_categories + 1  # blanks count as one more category
    return SplitWorkspace(
        columns=columns,
        params=params,
        total=np.empty(n_slots + 2),
        goal=np.empty(1, GOAL),
        candidates=np.empty(n_columns, CANDIDATE),
        spans=np.empty((n_columns, 2), np.int64),
        column_order=np.arange(n_columns),
        sums=np.empty((3, n_slots + 2)),
        tallies=np.empty(n_items * (n_slots + 2)),
        items=np.empty((3, n_items), np.int64),
        keys=np.empty(n_items),
    )
