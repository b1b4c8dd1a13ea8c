"""Sending rows down a fitted tree."""

from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, unsigned
from cleartree.kernels.intrinsics import prefetch
from cleartree.kernels.matrix import Matrix, value_at
from cleartree.tree.tree import LEAF, SPREAD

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


@kernel
def descend(
    matrix: Matrix, nodes: Array, table: Array, start: int, ends: Array, moving: Array
) -> int:
    """Fill `ends` with the node at which each row from `start` on comes to rest.

    A row that a blank would spread gets the complement (~) of the node where that happens; the
    count of those is returned. Rows go down a level at a time in batches, listed in `moving`, so
    that the processor works on many at once.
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
    """List the rows by the group of the node that they end at, in order. `stops` starts as zeros.

    A negative end counts from the back of `groups`.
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


@kernel
def blend(
    matrix: Matrix,
    nodes: Array,
    table: Array,
    values: Array,
    rows: Array,
    blends: Array,
    ends: Array,
    stack: Array,
    shares: Array,
) -> None:
    """For each of `rows`, mix the values of all the nodes that it reaches into `blends`.

    `ends` gets the node reached by always taking the heaviest branch at a spread. `stack` and
    `shares` have a place per node.
    """
    for place in range(len(rows)):
        stack[0], shares[0], size = 0, 1.0, 1
        heaviest = 0
        while size:
            size -= 1
            index, share = stack[size], shares[size]
            node = nodes[index]
            branch = SPREAD - 1
            if node.feature != LEAF:
                value = value_at(matrix, rows[place], signed(node.feature))
                branch = route(node, table, value)
            if branch < SPREAD:
                for label in range(values.shape[1]):
                    blends[place, label] += share * values[index, label]
                continue
            first = node.first_child + max(branch, 0)
            on_heaviest, most = index == heaviest, -1.0
            for child in range(
                first + (node.n_children if branch == SPREAD else 1) - 1, first - 1, -1
            ):
                part = nodes[child].weight / node.weight if branch == SPREAD else 1.0
                stack[size], shares[size] = child, share * part
                size += 1
                if on_heaviest and part >= most * (1.0 - 1e-9):
                    heaviest, most = child, max(most, part)
        ends[place] = heaviest
