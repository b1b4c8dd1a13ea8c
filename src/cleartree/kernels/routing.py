"""Sending rows down a tree. Every kernel takes a branch by `route`.

Here `nodes` is NODE (nodes,) and `table` is ENTRY (entries,), as in a `Tree`.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, unsigned
from cleartree.kernels.intrinsics import prefetch
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.tree.nodes import LEAF, SPREAD, STOP

BATCH = 128


@inlined
def route(node: Record, table: Array, value: float) -> int:
    """The branch that a value takes, or `SPREAD` or `STOP`."""
    if (value == value) & (node.threshold == node.threshold):
        return signed(value > node.threshold)
    if value != value:
        return signed(node.missing)
    at, size = signed(node.table_start), signed(node.table_size)
    while size > 1:
        half = size >> 1
        at += half * (table[unsigned(at + half)].category <= value)
        size -= half
    entry = table[at]
    return signed(entry.branch if entry.category == value else node.unlisted)


def branches_taken(node: Record, table: Array, values: Array) -> Array:
    """`route` for each of the tested column's `values`."""
    taken = np.empty(len(values), np.intp)
    # Copies, so that the kernel compiles once, for read-only and strided arrays too.
    _route_each(node, table.copy(), values.astype(np.float64), taken)
    return taken


@kernel
def _route_each(node: Record, table: Array, values: Array, taken: Array) -> None:
    """Fill `taken`, intp (values,), with the `route` of each of `values`, float64 (values,)."""
    for place in range(len(values)):
        taken[place] = route(node, table, values[place])


@kernel
def descend(
    matrix: Matrix, nodes: Array, table: Array, start: int, ends: Array, moving: Array
) -> int:
    """Fill `ends`, intp (rows,), with the node at which each row from `start` on ends.

    A row that a blank would spread gets the complement (~) of the node where that happens; the
    count of those is returned. Rows go down a level at a time in batches, so that the processor
    works on many at once. `moving`, uint32 (BATCH,), is scratch.
    """
    n_spread = 0
    for first in range(0, len(ends), BATCH):
        batch = ends[first : first + BATCH]
        for place in range(len(batch)):
            batch[place], moving[place] = 0, place
        count = unsigned(len(batch))
        while count:
            n_moving, count = signed(count), unsigned(0)
            for turn in range(n_moving):
                place = moving[turn]
                node = nodes[unsigned(batch[place])]
                if node.feature == LEAF:
                    continue
                value = value_at(matrix, start + first + place, signed(node.feature))
                branch = route(node, table, value)
                if branch >= 0:
                    batch[place] = child = node.first_child + branch
                    prefetch(nodes, child)
                    moving[count] = place
                    count += unsigned(1)
                elif branch == SPREAD:
                    batch[place] = ~batch[place]
                    n_spread += 1
    return n_spread


@kernel
def group_rows(ends: Array, groups: Array, stops: Array, rows: Array) -> None:
    """Sort rows by the group of the node at which they end, keeping their order within a group.

    - ends: intp (rows,), from `descend`.
    - groups: int64 (any,), the group of each end. A negative end counts from the back.
    - stops: int64 (groups,), zeros. Filled with where each group stops in `rows`.
    - rows: int32 (rows,). Filled.
    """
    for end in ends:
        stops[unsigned(groups[end])] += 1
    start = 0
    for group in range(len(stops)):
        stops[group], start = start, start + stops[group]
    for row in range(len(ends)):
        group = unsigned(groups[ends[row]])
        rows[unsigned(stops[group])] = row
        stops[group] += 1


class Traversal(NamedTuple):
    """A tree, and room to follow one row down all the branches that its blanks spread it over."""

    nodes: Array
    table: Array
    stack: Array
    """int64 (nodes,): the nodes still to visit at the front, and the row's ends at the back."""
    shares: Array
    """float64 (nodes,): the share of the row at each node in `stack`."""

    @classmethod
    def of(cls, nodes: Array, table: Array) -> "Traversal":
        return cls(nodes, table, np.empty(len(nodes), np.int64), np.empty(len(nodes)))


@inlined
def _list_ends(matrix: Matrix, tree: Traversal, row: int) -> tuple[int, int]:
    """List the nodes where a row ends, and its share at each, at the back of `tree.stack`.

    Returns where that list starts, and the end of the path that takes each heaviest branch.
    """
    nodes, table, stack, shares = tree
    stack[0], shares[0], size = 0, 1.0, 1
    listed, heaviest = len(stack), 0
    while size:
        size -= 1
        index, share = stack[size], shares[size]
        node = nodes[index]
        branch = STOP
        if node.feature != LEAF:
            branch = route(node, table, value_at(matrix, row, signed(node.feature)))
        if branch == STOP:
            listed -= 1
            stack[listed], shares[listed] = index, share
            continue
        first = node.first_child + max(branch, 0)
        on_heaviest, most = index == heaviest, -1.0
        for child in range(first + (node.n_children if branch == SPREAD else 1) - 1, first - 1, -1):
            part = nodes[child].weight / node.weight if branch == SPREAD else 1.0
            stack[size], shares[size] = child, share * part
            size += 1
            if on_heaviest and part >= most * (1.0 - 1e-9):
                heaviest, most = child, max(most, part)
    return listed, heaviest


@kernel
def blend(
    matrix: Matrix, tree: Traversal, values: Array, rows: Array, blends: Array, ends: Array
) -> None:
    """Predict for spread `rows`, intp (rows,): the mix of the values of all the nodes they reach.

    - values: float64 (nodes, classes or 1).
    - blends: float64 (rows, classes or 1), zeros. Filled.
    - ends: intp (rows,). Filled with the node reached by the heaviest branch at each spread.
    """
    for place in range(len(rows)):
        first, ends[place] = _list_ends(matrix, tree, rows[place])
        for at in range(len(tree.stack) - 1, first - 1, -1):
            for label in range(values.shape[1]):
                blends[place, label] += tree.shares[at] * values[tree.stack[at], label]
        if values.shape[1] > 1:  # rounding can carry a class's share past one
            for label in range(values.shape[1]):
                blends[place, label] = min(blends[place, label], 1.0)


@kernel
def count_arrivals(
    matrix: Matrix, tree: Traversal, y: Array, weights: Array, by_class: bool, counts: Array
) -> None:
    """Add each row of `matrix` to `counts` at the nodes where it ends, by its share there.

    `y` and `weights` are float64 (rows,). `counts` is float64 (nodes, 2 + classes or 3): rows,
    weight, and then the weight of each class or the weighted sum of y.
    """
    for row in range(len(y)):
        for at in range(_list_ends(matrix, tree, row)[0], len(tree.stack)):
            found, weight = counts[tree.stack[at]], tree.shares[at] * weights[row]
            found[0] += tree.shares[at]
            found[1] += weight
            if by_class:
                found[2 + int(y[row])] += weight
            else:
                found[2] += weight * y[row]
