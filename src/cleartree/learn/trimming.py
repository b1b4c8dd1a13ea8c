"""Making a `Tree` from nodes in any order, or from part of another tree."""

import numpy as np

from cleartree.kernels.arrange import FIRST_ENTRY, breadth_first, renumber
from cleartree.kernels.compile import Array
from cleartree.learn.workers import ALONE, Workers
from cleartree.tree.schema import Schema
from cleartree.tree.tree import ENTRY, NODE, Tree

NODES_PER_JOB = 1 << 16
_ALL = np.empty(0, np.bool_)


def arranged(
    schema: Schema,
    nodes: Array,
    values: Array,
    table: Array,
    splits: Array = _ALL,
    workers: Workers = ALONE,
) -> Tree:
    """The tree under node 0. If `splits` is given, the nodes not marked in it become leaves."""
    nodes.flags.writeable = values.flags.writeable = table.flags.writeable = False
    places = np.empty((len(nodes) + 1, 3), np.int32)
    count = breadth_first(nodes, splits, places)
    new_nodes, new_values = np.zeros(count, NODE), np.empty((count, values.shape[1]))
    new_table = np.empty(places[count, FIRST_ENTRY], ENTRY)

    def copy(start: int) -> None:
        stop = min(start + NODES_PER_JOB, count)
        renumber(nodes, values, table, places, start, stop, new_nodes, new_values, new_table)

    workers.map(copy, range(0, count, NODES_PER_JOB))
    return Tree(schema, new_nodes, new_values, new_table)


def trimmed(tree: Tree, splits: Array) -> Tree:
    """The tree with only the splits that are marked."""
    return arranged(tree.schema, tree.nodes, tree.value, tree.table, splits)
