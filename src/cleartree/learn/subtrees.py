"""Making a `Tree` from nodes in any order, or from part of another tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cleartree.kernels.arrange import NodeArrays, breadth_first, copy_levels
from cleartree.kernels.compile import Array
from cleartree.learn.workers import ALONE, Workers
from cleartree.tree.nodes import ENTRY, NODE
from cleartree.tree.schema import Schema
from cleartree.tree.tree import Tree

_THREADED_NODES = 1 << 16
_ALL = np.empty(0, np.bool_)


class Subtree(NamedTuple):
    """A whole subtree, or one node whose children are other `Subtree`s, ready to be joined."""

    arrays: NodeArrays
    order: Array
    """Its nodes as `breadth_first` lists them."""
    sizes: Array
    """The nodes and table entries on each of its levels."""

    @property
    def kept(self) -> Array:
        """For each node of the tree that this makes, its number in `arrays`."""
        order = self.order[: self.sizes[:, 0].sum()]
        return np.where(order < 0, ~order, order)


def make_subtree(nodes: Array, values: Array, table: Array, splits: Array = _ALL) -> Subtree:
    """The subtree under node 0. If `splits` is given, the nodes not marked in it become leaves."""
    nodes.flags.writeable = values.flags.writeable = table.flags.writeable = False
    order, sizes = np.empty(len(nodes), np.int32), np.empty((len(nodes), 2), np.int64)
    levels = breadth_first(nodes, splits, order, sizes)
    return Subtree((nodes, values, table), order, sizes[:levels].copy())


def joined_tree(
    schema: Schema, subtrees: Sequence[Subtree], depths: Sequence[int], workers: Workers = ALONE
) -> Tree:
    """One tree from `subtrees` in depth-first order, whose roots are at these `depths`."""
    spans = [(depth, depth + len(one.sizes)) for one, depth in zip(subtrees, depths, strict=True)]
    filled, before = np.zeros((max(stop for _, stop in spans) + 1, 2), np.int64), []
    for one, (start, stop) in zip(subtrees, spans, strict=True):
        before.append(filled[start : stop + 1].copy())
        filled[start:stop] += one.sizes
    level_starts = filled.cumsum(axis=0) - filled
    n_nodes, n_entries = level_starts[-1]
    values = np.empty((n_nodes, subtrees[0].arrays[1].shape[1]))
    whole = np.zeros(n_nodes, NODE), values, np.empty(n_entries, ENTRY)

    def copy(place: int) -> None:
        start, stop = spans[place]
        copy_levels(*subtrees[place], level_starts[start : stop + 1] + before[place], whole)

    (workers if n_nodes > _THREADED_NODES else ALONE).map(copy, range(len(subtrees)))
    return Tree(schema, *whole)


def arranged(
    schema: Schema, nodes: Array, values: Array, table: Array, splits: Array = _ALL
) -> Tree:
    """The tree under node 0 of these arrays, with its nodes put in breadth-first order."""
    return joined_tree(schema, [make_subtree(nodes, values, table, splits)], [0])


def trimmed(tree: Tree, splits: Array) -> Tree:
    """The tree with only the splits that are marked."""
    return arranged(tree.schema, tree.nodes, tree.value, tree.table, splits)


def kept_nodes(tree: Tree, splits: Array) -> Array:
    """For each node of `trimmed(tree, splits)`, its number in `tree`."""
    return make_subtree(tree.nodes, tree.value, tree.table, splits).kept
