"""The records that a tree is stored in. Kernels compile these in, so an edit recompiles them."""

import numpy as np

LEAF = -1

# A route is a branch number, or one of these.
SPREAD = -1
"""Go down every branch, each with its share of the node's weight."""
STOP = -2
"""Answer with this node's own value."""

NODE = np.dtype(
    [
        ("threshold", np.float64),  # branch 0 if value <= threshold; NaN for tables and leaves
        ("feature", np.int32),  # the column tested, or LEAF
        ("first_child", np.int32),
        ("n_children", np.int32),
        ("table_start", np.int32),  # this node's part of `Tree.table`
        ("table_size", np.int32),
        ("missing", np.int16),  # the route of a blank
        ("unlisted", np.int16),  # the route of a category that the node's table lacks
        ("rows", np.int64),  # training rows that came here whole, not as a spread share
        ("weight", np.float64),
        ("impurity", np.float64),
    ],
    align=True,
)
ENTRY = np.dtype(
    [
        ("category", np.int32),
        ("branch", np.int32),
        ("rows", np.int32),  # in training, if known and the test has more categories than branches
    ],
    align=True,
)
