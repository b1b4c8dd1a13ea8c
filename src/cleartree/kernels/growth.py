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
from cleartree.kernels.records import Multiway, SplitWorkspace
from cleartree.kernels.search import find_split
from cleartree.kernels.summary import may_split, summarise
from cleartree.tree.nodes import LEAF


class NodeBuffer(NamedTuple):
    """A tree while it grows. The first four arrays have a place per node."""

    nodes: Array
    values: Array
    states: Array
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
def _halve(sample: Sample, state: Record, children: Array, params: Record) -> None:
    """Part a node's cells between two children."""
    listing = sample.cells[-1, state.start : state.stop]
    n_left = part_in_two(listing, sample.marks, sample.spare)
    children[0].start, children[1].stop = state.start, state.stop
    children[0].stop = children[1].start = state.start + n_left
    for child in children:
        child.blank_start = child.blank_stop = 0
        child.free = state.free
    if state.depth + 1 == params.max_depth or (
        _all_alike(listing[:n_left], sample.targets)
        and _all_alike(listing[n_left:], sample.targets)
    ):
        return
    for column in range(len(sample.cells) - 1):
        cells = sample.cells[column, state.start : state.stop]
        if differ(cells[0], cells[-1]):  # a constant column is never read again
            part_in_two(cells, sample.marks, sample.spare)


@step
def _divide(sample: Sample, state: Record, children: Array, workspace: SplitWorkspace) -> int:
    """Part a node's cells among any number of children, spread cells last; return the largest."""
    starts, ends = workspace.items[0, : len(children) + 1], workspace.items[1, : len(children) + 1]
    weights = workspace.keys[: len(children) + 1]
    clear(ends)
    clear(weights)
    for row in sample.cells[-1, state.start : state.stop]:
        ends[sample.marks[row]] += 1
        weights[sample.marks[row]] += sample.targets[row].weight
    starts[0], known, largest = 0, 0.0, 0
    for branch in range(len(children)):
        starts[branch + 1] = starts[branch] + ends[branch]
        known += weights[branch]
        largest = branch if ends[branch] > ends[largest] else largest
    for branch in range(len(children)):
        child = children[branch]
        child.start, child.stop = state.start + starts[branch], state.start + starts[branch + 1]
        child.blank_start, child.blank_stop = state.start + starts[-1], state.stop
        child.share, child.home, child.free = weights[branch] / known, state.start, state.free
        if branch != largest and child.blank_start < child.blank_stop:
            child.home = state.free
            child.free += child.stop - child.start + child.blank_stop - child.blank_start
    for column in range(len(sample.cells)):
        cells = sample.cells[column, state.start : state.stop]
        if column == len(sample.cells) - 1 or differ(cells[0], cells[-1]):
            part_in_many(cells, sample.marks, sample.spare, starts, ends)
    return largest


@inlined
def branch_out(
    sample: Sample,
    tree: NodeBuffer,
    index: int,
    kind: Record,
    params: Record,
    workspace: SplitWorkspace,
    multiway: Multiway,
) -> None:
    """Carry out the split that was found for a node."""
    node, state, used = tree.nodes[index], tree.states[index], tree.used
    tested = sample.cells[node.feature, state.start : state.stop]
    mark_branches(tested, sample.marks, node, state.low, tree.table[used[ENTRIES] :], kind.nominal)
    if not kind.nominal:  # from here on they are rows of the table
        state.low = sample.origins[state.low & ROW]
        state.high = sample.origins[state.high & ROW]
    node.first_child, node.table_start = used[NODES], used[ENTRIES]
    used[NODES] += node.n_children
    used[ENTRIES] += node.table_size
    children = tree.states[node.first_child : used[NODES]]
    last = 0
    if multiway is not None and (node.n_children > 2 or tested[-1] >= FIRST_BLANK):
        last = _divide(sample, state, children, workspace)
    else:
        _halve(sample, state, children, params)
    for branch in range(len(children)):
        pass_down(state, children[branch], branch, signed(kind.direction))
        if params.one_level:
            tree.nodes[node.first_child + branch].feature = LEAF
        else:  # `last` goes on first, so that it comes off last
            tree.stack[used[WAITING]] = node.first_child + (last + branch) % node.n_children
            used[WAITING] += 1


@kernel
def grow(
    sample: Sample,
    tree: NodeBuffer,
    total: Array,
    columns: Array,
    params: Record,
    workspace: SplitWorkspace,
    multiway: Multiway,
) -> int:
    """Open waiting nodes until none is left, room runs out, or it is time to let Python run."""
    flat, used, budget = sample.cells.reshape(-1), tree.used, _CELLS_PER_CALL
    for column in range(len(columns)):
        workspace.spans[column, 0] = workspace.spans[column, 1] = column * len(sample.targets)
    while used[WAITING] > 0:
        index = tree.stack[used[WAITING] - 1]
        node, state = tree.nodes[index], tree.states[index]
        if used[NODES] + len(workspace.keys) > len(tree.nodes):
            return NEEDS_NODES
        if used[ENTRIES] + len(workspace.keys) > len(tree.table):
            return NEEDS_ENTRIES
        if state.free > len(sample.targets):
            return NEEDS_ROWS
        if budget < 0:
            return PAUSED
        used[WAITING] -= 1

        start, stop, n_spread = state.start, state.stop, state.blank_stop - state.blank_start
        if multiway is not None and n_spread:
            adopt_rows(sample, state)
            start, stop = state.home, state.home + stop - start + n_spread
        listing = sample.cells[-1, start:stop]
        width = summarise(listing, sample.targets, total, node, state, tree.values[index], params)
        budget -= len(listing) + params.n_classes
        if not may_split(node, state, params):
            continue
        if multiway is not None and n_spread:
            merge_columns(sample, state)
            state.start, state.stop = start, stop
        budget -= (len(listing) + 8) * len(columns) * (1 if width <= 4 else 4) + len(workspace.keys)
        entries = tree.table[used[ENTRIES] :]
        find_split(
            flat,
            sample.targets,
            total[:width],
            node,
            state,
            columns,
            params,
            workspace,
            entries,
            multiway,
        )
        if node.feature != LEAF:
            branch_out(sample, tree, index, columns[node.feature], params, workspace, multiway)
    return FINISHED
