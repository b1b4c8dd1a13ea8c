"""Making a `Tree` from nodes in any order, or from part of another tree."""

import numpy as np

from cleartree.kernels.arrange import breadth_first, renumber
from cleartree.kernels.compile import Array
from cleartree.tree.schema import Schema
from cleartree.tree.tree import ENTRY, NODE, Tree

_ALL = np.empty(0, np.bool_)


def arranged(
    schema: Schema, nodes: Array, values: Array, table: Array, splits: Array = _ALL
) -> Tree:
    """The tree under node 0. If `splits` is given, the nodes not marked in it become leaves."""
    nodes.flags.writeable = table.flags.writeable = False
    order = np.empty(len(nodes), np.int32)
    order = order[: breadth_first(nodes, splits, order)]
    new_nodes, new_table = np.zeros(len(order), NODE), np.empty(len(table), ENTRY)
    n_entries = renumber(nodes, table, splits, order, new_nodes, new_table)
    return Tree(schema, new_nodes, values.take(order, axis=0), new_table[:n_entries])


def trimmed(tree: Tree, splits: Array) -> Tree:
    """The tree with only the splits that are marked."""
    return arranged(tree.schema, tree.nodes, tree.value, tree.table, splits)
