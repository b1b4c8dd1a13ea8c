"""Putting nodes into a fitted tree's order, which is breadth first."""

import numpy as np

from cleartree.kernels.compile import Array, kernel, signed, unsigned
from cleartree.kernels.intrinsics import prefetch
from cleartree.tree.nodes import LEAF

NODES, ENTRIES = range(2)
"""The columns of `sizes` and `starts`, which have a row for each level."""

NodeArrays = tuple[Array, Array, Array]
"""The `nodes`, `value` and `table` of a `Tree`, or of part of one."""


@kernel
def breadth_first(nodes: Array, splits: Array, order: Array, sizes: Array) -> int:
    """List the nodes under node 0, level by level. Returns how many levels there are.

    - nodes: NODE (nodes,).
    - splits: bool (nodes,), the splits to keep; empty keeps them all.
    - order: int32 (nodes,). Filled with each node reached, or its complement (~) for a leaf.
    - sizes: int64 (nodes, 2). Filled with the nodes and table entries of each level.
    """
    order[0], count, done, level = 0, 1, 0, 0
    while done < count:
        stop, sizes[level, NODES], sizes[level, ENTRIES] = count, count - done, 0
        for place in range(done, stop):
            prefetch(nodes, order[min(place + 16, count - 1)])
            source = unsigned(order[place])
            node = nodes[source]
            if node.feature == LEAF or (len(splits) and not splits[source]):
                order[place] = ~order[place]  # marks a leaf
                continue
            sizes[level, ENTRIES] += node.table_size
            if len(nodes) > 1:  # a lone node's children are in other subtrees
                for branch in range(node.n_children):
                    order[count] = node.first_child + branch
                    count += 1
        done, level = stop, level + 1
    return level


@kernel
def copy_levels(
    part: NodeArrays, order: Array, sizes: Array, starts: Array, whole: NodeArrays
) -> None:
    """Copy a subtree's arrays, `part`, into those of a tree, `whole`, which it fills.

    `order` and `sizes` are from `breadth_first`. `starts`, int64 (levels + 1, 2), says where in
    `whole` each level's nodes and entries go.
    """
    (nodes, values, table), (new_nodes, new_values, new_table) = part, whole
    place = 0
    for level in range(len(sizes)):
        child, entry = starts[level + 1, NODES], starts[level, ENTRIES]
        for index in range(starts[level, NODES], starts[level, NODES] + sizes[level, NODES]):
            later = order[min(place + 16, len(order) - 1)]
            prefetch(nodes, max(later, ~later))
            source, is_leaf = signed(max(order[place], ~order[place])), order[place] < 0
            new_nodes[index], place = nodes[source], place + 1
            node = new_nodes[index]
            if is_leaf:
                node.feature, node.threshold, node.missing, node.unlisted = LEAF, np.nan, 0, 0
                node.n_children = node.table_size = 0
            for own in range(node.table_size):
                new_table[entry + own] = table[node.table_start + own]
            node.first_child, node.table_start = child, entry
            child, entry = child + node.n_children, entry + node.table_size
            for slot in range(values.shape[1]):
                new_values[index, slot] = values[source, slot]
