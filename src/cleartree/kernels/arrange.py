"""Putting nodes into a fitted tree's order."""

import numpy as np

from cleartree.kernels.compile import Array, kernel
from cleartree.tree.tree import LEAF


@kernel
def breadth_first(nodes: Array, splits: Array, order: Array) -> int:
    """List in `order` the nodes reached through those marked in `splits`; return how many.

    An empty `splits` marks them all.
    """
    order[0], count, done = 0, 1, 0
    while done < count:
        node = nodes[order[done]]
        if not len(splits) or splits[order[done]]:
            for child in range(node.first_child, node.first_child + node.n_children):
                order[count] = child
                count += 1
        done += 1
    return count


@kernel
def renumber(
    nodes: Array, table: Array, splits: Array, order: Array, new_nodes: Array, new_table: Array
) -> int:
    """Copy the nodes in `order` and their table entries; return how many entries there are."""
    n_nodes, n_entries = 1, 0
    for place in range(len(order)):
        new_nodes[place] = nodes[order[place]]
        node = new_nodes[place]
        if node.feature == LEAF or (len(splits) and not splits[order[place]]):
            node.feature, node.threshold, node.missing, node.unlisted = LEAF, np.nan, 0, 0
            node.n_children = node.table_size = 0
        for entry in range(node.table_size):
            new_table[n_entries + entry] = table[node.table_start + entry]
        node.first_child, node.table_start = n_nodes, n_entries
        n_nodes += node.n_children
        n_entries += node.table_size
    return n_entries


@kernel
def graft(piece: Array, nodes: Array, head: int, body: int, first_entry: int) -> None:
    """Copy a subtree into `nodes`: its root to `head` and the rest from `body` on."""
    for index in range(len(piece)):
        place = body + index - 1 if index else head
        nodes[place] = piece[index]
        nodes[place].first_child += body - 1
        nodes[place].table_start += first_entry
