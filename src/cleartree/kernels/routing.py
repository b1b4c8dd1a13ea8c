"""Sending rows down a fitted tree."""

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


@inlined
def _reach(
    matrix: Matrix, nodes: Array, table: Array, row: int, stack: Array, shares: Array
) -> tuple[int, int]:
    """List the nodes where a row ends, and its share at each, at the back of `stack` and `shares`.

    Returns where that list starts, and the end of the path that takes each heaviest branch.
    """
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
        first, ends[place] = _reach(matrix, nodes, table, rows[place], stack, shares)
        for at in range(len(stack) - 1, first - 1, -1):
            for label in range(values.shape[1]):
                blends[place, label] += shares[at] * values[stack[at], label]
        if values.shape[1] > 1:  # rounding can carry a class's share past one
            for label in range(values.shape[1]):
                blends[place, label] = min(blends[place, label], 1.0)


@kernel
def count_arrivals(
    matrix: Matrix,
    nodes: Array,
    table: Array,
    y: Array,
    weights: Array,
    by_class: bool,
    counts: Array,
    stack: Array,
    shares: Array,
) -> None:
    """Add each row to `counts` at the nodes where it ends, by the share of it that gets there.

    `counts` is float64 (nodes, 2 + values): rows, weight, and then the weight of each class or
    the weighted sum of y. `stack` and `shares` have a place per node.
    """
    for row in range(len(y)):
        for at in range(_reach(matrix, nodes, table, row, stack, shares)[0], len(stack)):
            found, weight = counts[stack[at]], shares[at] * weights[row]
            found[0] += shares[at]
            found[1] += weight
            if by_class:
                found[2 + int(y[row])] += weight
            else:
                found[2] += weight * y[row]
