"""Putting nodes into a fitted tree's order, which is breadth first.

The nodes may lie in many fragments. Each has an *id* among all of them: `roots[i]` for one of a
fragment's first nodes, and `base + i` for any other. `links`, int32 (ids, 3), holds the little
that is needed to put them in order.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, inlined, kernel, signed, unsigned
from cleartree.kernels.intrinsics import prefetch
from cleartree.tree.nodes import LEAF

MOVED = LEAF - 1
"""The `feature` of a node that is the root of another fragment. Its `first_child` is that id."""
_FIRST_CHILD, _CHILDREN, _ENTRIES = range(3)

NodeArrays = tuple[Array, Array, Array]
"""The `nodes`, `value` and `table` of a `Tree`, or of part of one."""


class Fragment(NamedTuple):
    """Some nodes of a tree: a whole subtree, or nodes whose children are in other fragments."""

    nodes: Array
    values: Array
    table: Array
    roots: Array
    """int64 (some,): the ids of the first nodes. If that is all, `first_child` is an id too."""


@inlined
def _is_split(part: Fragment, splits: Array, index: int) -> bool:
    return bool(part.nodes[index].feature != LEAF and (len(splits) == 0 or splits[index]))


@kernel
def link_nodes(part: Fragment, base: int, splits: Array, links: Array) -> None:
    """Fill each node's `links` with its first child's id, its children and its table's size.

    `splits`, bool (nodes,), marks the splits to keep; empty keeps them all.
    """
    offset = base if len(part.roots) < len(part.nodes) else 0
    for index in range(len(part.nodes)):
        node, kept = part.nodes[index], _is_split(part, splits, index)
        link = links[unsigned(part.roots[index] if index < len(part.roots) else base + index)]
        link[_FIRST_CHILD] = node.first_child + offset
        link[_CHILDREN], link[_ENTRIES] = node.n_children * kept, node.table_size * kept
        if node.feature == MOVED:
            link[_FIRST_CHILD], link[_CHILDREN], link[_ENTRIES] = node.first_child, 0, MOVED


@kernel
def breadth_first(links: Array, order: Array) -> tuple[int, int]:
    """List the ids under id 0 in `order`, int32 (ids,). Returns the numbers of nodes and entries.

    The `links` of each become its new first child, the complement (~) of its place, and the start
    of its table.
    """
    order[0], count, place, entries = 0, 1, 0, 0
    while place < count:
        prefetch(links, 3 * signed(order[min(place + 16, count - 1)]))
        if links[unsigned(order[place]), _ENTRIES] == MOVED:
            order[place] = links[order[place], _FIRST_CHILD]
        link = links[unsigned(order[place])]
        first, n_children, size = link[_FIRST_CHILD], link[_CHILDREN], link[_ENTRIES]
        link[_FIRST_CHILD], link[_CHILDREN], link[_ENTRIES] = count, ~place, entries
        for branch in range(n_children):
            order[count + branch] = first + branch
        count, place, entries = count + n_children, place + 1, entries + size
    return count, entries


@kernel
def copy_nodes(part: Fragment, base: int, splits: Array, links: Array, whole: NodeArrays) -> None:
    """Copy the nodes that `breadth_first` reached to their places in a tree's arrays, `whole`."""
    nodes, values, table = whole
    for index in range(len(part.nodes)):
        link = links[unsigned(part.roots[index] if index < len(part.roots) else base + index)]
        if link[_CHILDREN] >= 0:
            continue
        place = unsigned(~link[_CHILDREN])
        nodes[place] = part.nodes[index]
        node = nodes[place]
        if not _is_split(part, splits, index):
            node.feature, node.threshold, node.missing, node.unlisted = LEAF, np.nan, 0, 0
            node.n_children = node.table_size = 0
        for own in range(node.table_size):
            table[link[_ENTRIES] + own] = part.table[node.table_start + own]
            if node.table_size <= node.n_children:
                table[link[_ENTRIES] + own].rows = 0
        node.first_child, node.table_start = link[_FIRST_CHILD], link[_ENTRIES]
        for slot in range(values.shape[1]):
            values[place, slot] = part.values[index, slot]
