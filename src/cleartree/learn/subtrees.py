"""Making a `Tree` from nodes in any order, or from part of another tree."""

from collections.abc import Sequence

import numpy as np

from cleartree.kernels.arrange import Fragment, breadth_first, copy_nodes, link_nodes
from cleartree.kernels.compile import Array
from cleartree.learn.workers import ALONE, Workers
from cleartree.tree.nodes import ENTRY, NODE
from cleartree.tree.schema import Schema
from cleartree.tree.tree import Tree

_THREADED_NODES = 1 << 16
_ALL = np.empty(0, np.bool_)


def make_fragment(
    nodes: Array, values: Array, table: Array, roots: Sequence[int] | Array
) -> Fragment:
    """Read-only, like a tree's own arrays, so that the kernels compile once."""
    nodes.flags.writeable = values.flags.writeable = table.flags.writeable = False
    return Fragment(nodes, values, table, np.array(roots, np.int64))


def joined_tree(
    schema: Schema, parts: Sequence[Fragment], splits: Array = _ALL, workers: Workers = ALONE
) -> tuple[Tree, Array]:
    """The tree under id 0, and each of its nodes' id. The `roots` must use every id from 0 up.

    Of a lone fragment, only the `splits` that are marked may be kept.
    """
    size, bases = sum(len(part.roots) for part in parts), []
    for part in parts:
        bases.append(size - len(part.roots))
        size += len(part.nodes) - len(part.roots)
    links, order = np.empty((size, 3), np.int32), np.empty(size, np.int32)
    each, places = (workers if size > _THREADED_NODES else ALONE).map, range(len(parts))
    each(lambda at: link_nodes(parts[at], bases[at], splits, links), places)
    n_nodes, n_entries = breadth_first(links, order)
    values = np.empty((n_nodes, parts[0].values.shape[1]))
    whole = np.zeros(n_nodes, NODE), values, np.empty(n_entries, ENTRY)
    each(lambda at: copy_nodes(parts[at], bases[at], splits, links, whole), places)
    return Tree(schema, *whole), order[:n_nodes]


def arranged(
    schema: Schema, nodes: Array, values: Array, table: Array, splits: Array = _ALL
) -> Tree:
    """The tree under node 0 of these arrays, with its nodes put in breadth-first order."""
    return joined_tree(schema, [make_fragment(nodes, values, table, [0])], splits)[0]


def trimmed(tree: Tree, splits: Array) -> Tree:
    """The tree with only the splits that are marked."""
    return arranged(tree.schema, tree.nodes, tree.value, tree.table, splits)


def kept_nodes(tree: Tree, splits: Array) -> Array:
    """For each node of `trimmed(tree, splits)`, its number in `tree`."""
    whole = make_fragment(tree.nodes, tree.value, tree.table, [0])
    return joined_tree(tree.schema, [whole], splits)[1]
