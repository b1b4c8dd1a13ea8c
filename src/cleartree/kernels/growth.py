"""Growing a subtree from sorted cells."""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.cells import FIRST_BLANK, ROW, differ
from cleartree.kernels.compile import (
    Array,
    Record,
    brief_kernel,
    inlined,
    kernel,
    signed,
    step,
    unsigned,
)
from cleartree.kernels.criteria import clear
from cleartree.kernels.matrix import scramble
from cleartree.kernels.partition import (
    Sample,
    adopt_rows,
    mark_branches,
    merge_columns,
    part_in_many,
    part_in_two,
)
from cleartree.kernels.records import Bench, Multiway
from cleartree.kernels.search import find_split
from cleartree.kernels.summary import may_split, summarise
from cleartree.tree.tree import LEAF


class Sapling(NamedTuple):
    """A tree while it grows. The first four arrays have a place per node."""

    nodes: Array
    values: Array
    tasks: Array
    stack: Array
    """The nodes waiting to be opened."""
    table: Array
    used: Array
    """How many nodes, table entries and stack places are taken."""


NODES, ENTRIES, WAITING = range(3)

# Why `grow` returned.
FINISHED, PAUSED, NEEDS_NODES, NEEDS_ENTRIES, NEEDS_ROWS = range(5)

_CELLS_PER_CALL = 20_000_000


@kernel
def plant(rows: Array, y: Array, weights: Array, sample: Sample) -> None:
    """Make a sample's targets from these rows of the table. No `weights` means all ones."""
    for place in range(len(rows)):
        target, row = sample.targets[place], rows[place]
        target.y, target.weight, target.rows = y[row], weights[row] if len(weights) else 1.0, 1
        sample.origins[place], sample.cells[-1, place] = row, place


@brief_kernel
def start_at(given: Record, root: Record, n_rows: int) -> None:
    """Make `root` the task of a sample's first node, at the place in the tree that is `given`."""
    root.depth, root.seed, root.lower, root.upper = (
        given.depth,
        given.seed,
        given.lower,
        given.upper,
    )
    root.start = root.blank_start = root.blank_stop = root.centre = 0
    root.stop = root.free = n_rows
    root.floor = -np.inf


@brief_kernel
def pass_down(parent: Record, child: Record, branch: int, direction: int) -> None:
    """Give a child its depth, its seed and the values left open to it."""
    child.depth, child.seed = parent.depth + 1, scramble(parent.seed ^ unsigned(branch + 1))
    child.lower, child.upper, child.centre = parent.lower, parent.upper, parent.centre
    child.floor = -np.inf
    if direction != 0 and (direction > 0) == (branch == 0):
        child.upper = parent.middle
    elif direction != 0:
        child.lower = parent.middle


@inlined
def _all_alike(listing: Array, targets: Array) -> bool:
    for row in listing:  # noqa: SIM110
        if targets[row].y != targets[listing[0]].y:
            return False
    return True


@inlined
def _halve(sample: Sample, task: Record, children: Array, rules: Record) -> None:
    """Part a node's cells between two children."""
    listing = sample.cells[-1, task.start : task.stop]
    n_left = part_in_two(listing, sample.marks, sample.spare)
    children[0].start, children[1].stop = task.start, task.stop
    children[0].stop = children[1].start = task.start + n_left
    for child in children:
        child.blank_start = child.blank_stop = 0
        child.free = task.free
    if task.depth + 1 == rules.max_depth or (
        _all_alike(listing[:n_left], sample.targets)
        and _all_alike(listing[n_left:], sample.targets)
    ):
        return
    for column in range(len(sample.cells) - 1):
        cells = sample.cells[column, task.start : task.stop]
        if differ(cells[0], cells[-1]):  # a constant column is never read again
            part_in_two(cells, sample.marks, sample.spare)


@step
def _divide(sample: Sample, task: Record, children: Array, bench: Bench) -> int:
    """Part a node's cells among any number of children, spread cells last; return the largest."""
    starts, ends = bench.items[0, : len(children) + 1], bench.items[1, : len(children) + 1]
    weights = bench.keys[: len(children) + 1]
    clear(ends)
    clear(weights)
    for row in sample.cells[-1, task.start : task.stop]:
        ends[sample.marks[row]] += 1
        weights[sample.marks[row]] += sample.targets[row].weight
    starts[0], known, largest = 0, 0.0, 0
    for branch in range(len(children)):
        starts[branch + 1] = starts[branch] + ends[branch]
        known += weights[branch]
        largest = branch if ends[branch] > ends[largest] else largest
    for branch in range(len(children)):
        child = children[branch]
        child.start, child.stop = task.start + starts[branch], task.start + starts[branch + 1]
        child.blank_start, child.blank_stop = task.start + starts[-1], task.stop
        child.share, child.home, child.free = weights[branch] / known, task.start, task.free
        if branch != largest and child.blank_start < child.blank_stop:
            child.home = task.free
            child.free += child.stop - child.start + child.blank_stop - child.blank_start
    for column in range(len(sample.cells)):
        cells = sample.cells[column, task.start : task.stop]
        if column == len(sample.cells) - 1 or differ(cells[0], cells[-1]):
            part_in_many(cells, sample.marks, sample.spare, starts, ends)
    return largest


@inlined
def branch_out(
    sample: Sample,
    tree: Sapling,
    index: int,
    kind: Record,
    rules: Record,
    bench: Bench,
    multiway: Multiway,
) -> None:
    """Carry out the split that was found for a node."""
    node, task, used = tree.nodes[index], tree.tasks[index], tree.used
    tested = sample.cells[node.feature, task.start : task.stop]
    mark_branches(tested, sample.marks, node, task.low, tree.table[used[ENTRIES] :], kind.nominal)
    if not kind.nominal:  # from here on they are rows of the table
        task.low = sample.origins[task.low & ROW]
        task.high = sample.origins[task.high & ROW]
    node.first_child, node.table_start = used[NODES], used[ENTRIES]
    used[NODES] += node.n_children
    used[ENTRIES] += node.table_size
    children = tree.tasks[node.first_child : used[NODES]]
    last = 0
    if multiway is not None and (node.n_children > 2 or tested[-1] >= FIRST_BLANK):
        last = _divide(sample, task, children, bench)
    else:
        _halve(sample, task, children, rules)
    for branch in range(len(children)):
        pass_down(task, children[branch], branch, signed(kind.direction))
        if rules.one_level:
            tree.nodes[node.first_child + branch].feature = LEAF
        else:  # `last` goes on first, so that it comes off last
            tree.stack[used[WAITING]] = node.first_child + (last + branch) % node.n_children
            used[WAITING] += 1


@kernel
def grow(
    sample: Sample,
    tree: Sapling,
    total: Array,
    columns: Array,
    rules: Record,
    bench: Bench,
    multiway: Multiway,
) -> int:
    """Open waiting nodes until none is left, room runs out, or it is time to let Python run."""
    flat, used, budget = sample.cells.reshape(-1), tree.used, _CELLS_PER_CALL
    for column in range(len(columns)):
        bench.spans[column, 0] = bench.spans[column, 1] = column * len(sample.targets)
    while used[WAITING] > 0:
        index = tree.stack[used[WAITING] - 1]
        node, task = tree.nodes[index], tree.tasks[index]
        if used[NODES] + len(bench.keys) > len(tree.nodes):
            return NEEDS_NODES
        if used[ENTRIES] + len(bench.keys) > len(tree.table):
            return NEEDS_ENTRIES
        if task.free > len(sample.targets):
            return NEEDS_ROWS
        if budget < 0:
            return PAUSED
        used[WAITING] -= 1

        start, stop, n_spread = task.start, task.stop, task.blank_stop - task.blank_start
        if multiway is not None and n_spread:
            adopt_rows(sample, task)
            start, stop = task.home, task.home + stop - start + n_spread
        listing = sample.cells[-1, start:stop]
        width = summarise(listing, sample.targets, total, node, task, tree.values[index], rules)
        budget -= len(listing) + rules.n_classes
        if not may_split(node, task, rules):
            continue
        if multiway is not None and n_spread:
            merge_columns(sample, task)
            task.start, task.stop = start, stop
        budget -= (len(listing) + 8) * len(columns) * (1 if width <= 4 else 4) + len(bench.keys)
        entries = tree.table[used[ENTRIES] :]
        find_split(
            flat,
            sample.targets,
            total[:width],
            node,
            task,
            columns,
            rules,
            bench,
            entries,
            multiway,
        )
        if node.feature != LEAF:
            branch_out(sample, tree, index, columns[node.feature], rules, bench, multiway)
    return FINISHED
