"""Putting nodes into a fitted tree's order."""

import numpy as np

from cleartree.kernels.compile import Array, kernel, unsigned
from cleartree.kernels.intrinsics import prefetch
from cleartree.tree.tree import LEAF

SOURCE, FIRST_CHILD, FIRST_ENTRY = range(3)
"""What `places` says of each node of the new tree."""


@kernel
def breadth_first(nodes: Array, splits: Array, places: Array) -> int:
    """Place the nodes reached through those marked in `splits`; return how many they are.

    An empty `splits` marks them all. One more place than that is filled, to close the last ranges.
    """
    places[0, SOURCE], count, n_entries, done = 0, 1, 0, 0
    while done < count:
        prefetch(nodes, places[min(done + 16, count - 1), SOURCE])
        source = unsigned(places[done, SOURCE])
        places[done, FIRST_CHILD], places[done, FIRST_ENTRY] = count, n_entries
        node = nodes[source]
        if node.feature != LEAF and (not len(splits) or splits[source]):
            for branch in range(node.n_children):
                places[count, SOURCE] = node.first_child + branch
                count += 1
            n_entries += node.table_size
        done += 1
    places[count, FIRST_CHILD], places[count, FIRST_ENTRY] = count, n_entries
    return count


@kernel
def renumber(
    nodes: Array,
    values: Array,
    table: Array,
    places: Array,
    start: int,
    stop: int,
    new_nodes: Array,
    new_values: Array,
    new_table: Array,
) -> None:
    """Copy the nodes from `start` to `stop` of the new tree, with their values and entries."""
    for index in range(start, stop):
        prefetch(nodes, places[min(index + 16, stop - 1), SOURCE])
        source = places[index, SOURCE]
        new_nodes[index] = nodes[source]
        node, first_entry = new_nodes[index], nodes[source].table_start
        node.first_child, node.table_start = places[index, FIRST_CHILD], places[index, FIRST_ENTRY]
        node.n_children = places[index + 1, FIRST_CHILD] - node.first_child
        node.table_size = places[index + 1, FIRST_ENTRY] - node.table_start
        if not node.n_children:
            node.feature, node.threshold, node.missing, node.unlisted = LEAF, np.nan, 0, 0
        for entry in range(node.table_size):
            new_table[node.table_start + entry] = table[first_entry + entry]
        for slot in range(values.shape[1]):
            new_values[index, slot] = values[source, slot]


@kernel
def graft(
    piece: Array, piece_values: Array, nodes: Array, values: Array, head: int, body: int, entry: int
) -> None:
    """Copy a subtree into a tree: its root to `head`, and the root's children from `body` on."""
    for index in range(len(piece)):
        place = body + index - 1 if index else head
        nodes[place] = piece[index]
        nodes[place].first_child = body + max(piece[index].first_child - 1, 0)
        nodes[place].table_start += entry
        for slot in range(values.shape[1]):
            values[place, slot] = piece_values[index, slot]
