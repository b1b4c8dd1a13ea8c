"""Making a `Tree` from nodes in any order, or from part of another tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cleartree.kernels.arrange import breadth_first, graft
from cleartree.kernels.compile import Array
from cleartree.learn.workers import ALONE, Workers
from cleartree.tree.nodes import ENTRY, NODE
from cleartree.tree.schema import Schema
from cleartree.tree.tree import Tree

_THREADED_NODES = 1 << 16
_ALL = np.empty(0, np.bool_)


class Subtree(NamedTuple):
    """A subtree, or one node whose children are in other cuttings, ready to go into a tree."""

    arrays: tuple[Array, Array, Array]
    order: Array
    sizes: Array
    """The nodes and table entries on each of its levels."""


def cutting(nodes: Array, values: Array, table: Array, splits: Array = _ALL) -> Subtree:
    """All under node 0. If `splits` is given, the nodes not marked in it become leaves."""
    nodes.flags.writeable = values.flags.writeable = table.flags.writeable = False
    order, sizes = np.empty(len(nodes), np.int32), np.empty((len(nodes), 2), np.int64)
    levels = breadth_first(nodes, splits, order, sizes)
    return Subtree((nodes, values, table), order, sizes[:levels].copy())


def grafted(
    schema: Schema, cuttings: Sequence[Subtree], depths: Sequence[int], workers: Workers = ALONE
) -> Tree:
    """`cuttings` come in reading order, and `depths` says where their roots are."""
    spans = [(depth, depth + len(one.sizes)) for one, depth in zip(cuttings, depths, strict=True)]
    filled, before = np.zeros((max(stop for _, stop in spans) + 1, 2), np.int64), []
    for one, (top, stop) in zip(cuttings, spans, strict=True):
        before.append(filled[top : stop + 1].copy())
        filled[top:stop] += one.sizes
    level_starts = filled.cumsum(axis=0) - filled
    n_nodes, n_entries = level_starts[-1]
    values = np.empty((n_nodes, cuttings[0].arrays[1].shape[1]))
    whole = np.zeros(n_nodes, NODE), values, np.empty(n_entries, ENTRY)

    def copy(place: int) -> None:
        top, stop = spans[place]
        graft(*cuttings[place], level_starts[top : stop + 1] + before[place], whole)

    (workers if n_nodes > _THREADED_NODES else ALONE).map(copy, range(len(cuttings)))
    return Tree(schema, *whole)


def arranged(
    schema: Schema, nodes: Array, values: Array, table: Array, splits: Array = _ALL
) -> Tree:
    """The tree of one `cutting`."""
    return grafted(schema, [cutting(nodes, values, table, splits)], [0])


def trimmed(tree: Tree, splits: Array) -> Tree:
    """The tree with only the splits that are marked."""
    return arranged(tree.schema, tree.nodes, tree.value, tree.table, splits)
