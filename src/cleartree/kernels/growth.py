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
    subroutine,
    unsigned,
)
from cleartree.kernels.criteria import clear
from cleartree.kernels.matrix import scramble
from cleartree.kernels.partition import (
    SortedSamples,
    mark_branches,
    merge_columns,
    partition_in_many,
    partition_in_two,
    take_spread_rows,
)
from cleartree.kernels.records import Multiway, SplitWorkspace
from cleartree.kernels.search import find_split
from cleartree.kernels.summary import may_split, summarise
from cleartree.tree.nodes import LEAF


class NodeBuffer(NamedTuple):
    """A subtree while it grows. Its nodes are in the order that they were made."""

    nodes: Array
    """NODE (capacity,)."""
    values: Array
    """float64 (capacity, classes or 1)."""
    states: Array
    """NODE_STATE (capacity,)."""
    stack: Array
    """int64 (capacity,): the nodes waiting to be opened, that is, described and split."""
    table: Array
    """ENTRY (any,): the tables of the tests on categories."""
    used: Array
    """int64 (3,): how many `NODES`, table `ENTRIES` and `WAITING` nodes there are."""


NODES, ENTRIES, WAITING = range(3)

# Why `grow` returned.
FINISHED, PAUSED, NEEDS_NODES, NEEDS_ENTRIES, NEEDS_ROWS, HANDS_OVER = range(6)

_CELLS_PER_CALL = 20_000_000
"""`grow` returns after about this much work, so that Python can notice Ctrl-C."""


@kernel
def fill_targets(rows: Array, y: Array, weights: Array, samples: SortedSamples) -> None:
    """Fill `targets`, `origins` and the last row of `cells` in `samples` for these rows.

    `rows` is int32 (rows,). `y` and `weights` are float64 (table rows,); empty weights are all one.
    """
    for place in range(len(rows)):
        target, row = samples.targets[place], rows[place]
        target.y, target.weight, target.rows = y[row], weights[row] if len(weights) else 1.0, 1
        samples.origins[place], samples.cells[-1, place] = row, place


@brief_kernel
def init_root_state(given: Record, root: Record, n_rows: int) -> None:
    """Fill the NODE_STATE `root` of a subtree of `n_rows`, at the tree position of `given`."""
    root.depth, root.seed = given.depth, given.seed
    root.lower, root.upper = given.lower, given.upper
    root.start = root.blank_start = root.blank_stop = root.centre = 0
    root.stop = root.free = n_rows
    root.floor = -np.inf


@brief_kernel
def init_child_state(parent: Record, child: Record, branch: int, direction: int) -> None:
    """Fill a child's NODE_STATE with its depth, its seed and its monotonic limits.

    `direction` is the constraint on the column that the parent tests.
    """
    child.depth, child.seed = parent.depth + 1, scramble(parent.seed ^ unsigned(branch + 1))
    child.lower, child.upper, child.centre = parent.lower, parent.upper, parent.centre
    child.floor = -np.inf
    if direction != 0 and (direction > 0) == (branch == 0):
        child.upper = parent.middle
    elif direction != 0:
        child.lower = parent.middle


@inlined
def _all_alike(members: Array, targets: Array) -> bool:
    """Whether these rows all have the same target."""
    for row in members:  # noqa: SIM110
        if targets[row].y != targets[members[0]].y:
            return False
    return True


@inlined
def _partition_binary(
    samples: SortedSamples, state: Record, children: Array, params: Record
) -> None:
    """Partition a node's cells between two children, and give each its range."""
    members = samples.cells[-1, state.start : state.stop]
    n_left = partition_in_two(members, samples.marks, samples.spare)
    children[0].start, children[1].stop = state.start, state.stop
    children[0].stop = children[1].start = state.start + n_left
    for child in children:
        child.blank_start = child.blank_stop = 0
        child.free = state.free
    if state.depth + 1 == params.max_depth or (
        _all_alike(members[:n_left], samples.targets)
        and _all_alike(members[n_left:], samples.targets)
    ):
        return
    for column in range(len(samples.cells) - 1):
        cells = samples.cells[column, state.start : state.stop]
        if differ(cells[0], cells[-1]):  # a constant column is never read again
            partition_in_two(cells, samples.marks, samples.spare)


@subroutine
def _partition_multiway(
    samples: SortedSamples, state: Record, children: Array, workspace: SplitWorkspace
) -> int:
    """Partition a node's cells among its children, spread cells last. Returns the largest child.

    If there are spread cells, that child takes over the node's range, and the others get copies.
    """
    starts, ends = workspace.items[0, : len(children) + 1], workspace.items[1, : len(children) + 1]
    weights = workspace.keys[: len(children) + 1]
    clear(ends)
    clear(weights)
    for row in samples.cells[-1, state.start : state.stop]:
        ends[samples.marks[row]] += 1
        weights[samples.marks[row]] += samples.targets[row].weight
    starts[0], known, largest = 0, 0.0, 0
    for branch in range(len(children)):
        starts[branch + 1] = starts[branch] + ends[branch]
        known += weights[branch]
        largest = branch if ends[branch] > ends[largest] else largest
    for branch in range(len(children)):
        child = children[branch]
        child.start, child.stop = state.start + starts[branch], state.start + starts[branch + 1]
        child.blank_start, child.blank_stop = state.start + starts[-1], state.stop
        child.share = weights[branch] / known
        child.merged_start, child.free = state.start, state.free
        if branch != largest and child.blank_start < child.blank_stop:
            child.merged_start = state.free
            child.free += child.stop - child.start + child.blank_stop - child.blank_start
    for column in range(len(samples.cells)):
        cells = samples.cells[column, state.start : state.stop]
        if column == len(samples.cells) - 1 or differ(cells[0], cells[-1]):
            partition_in_many(cells, samples.marks, samples.spare, starts, ends)
    return largest


@inlined
def apply_split(
    samples: SortedSamples,
    tree: NodeBuffer,
    index: int,
    workspace: SplitWorkspace,
    multiway: Multiway,
) -> None:
    """Make the children of a node that has its test, and partition its cells among them."""
    node, state, used = tree.nodes[index], tree.states[index], tree.used
    traits, params = workspace.columns[node.feature], workspace.params
    tested = samples.cells[node.feature, state.start : state.stop]
    entries = tree.table[used[ENTRIES] :]
    mark_branches(tested, samples.marks, node, state.low, entries, traits.nominal)
    if not traits.nominal:  # from here on they are rows of the table
        state.low = samples.origins[state.low & ROW]
        state.high = samples.origins[state.high & ROW]
    node.first_child, node.table_start = used[NODES], used[ENTRIES]
    used[NODES] += node.n_children
    used[ENTRIES] += node.table_size
    children = tree.states[node.first_child : used[NODES]]
    if multiway is not None and (node.n_children > 2 or tested[-1] >= FIRST_BLANK):
        last = _partition_multiway(samples, state, children, workspace)
    else:
        _partition_binary(samples, state, children, params)
        last = signed(2 * children[0].stop < state.start + state.stop)
    for branch in range(len(children)):
        init_child_state(state, children[branch], branch, signed(traits.direction))
        if params.one_level:
            tree.nodes[node.first_child + branch].feature = LEAF
        else:  # The largest child is opened last, as it may reuse its parent's range.
            tree.stack[used[WAITING]] = node.first_child + (last + branch) % node.n_children
            used[WAITING] += 1


@kernel
def grow(
    samples: SortedSamples,
    tree: NodeBuffer,
    workspace: SplitWorkspace,
    least_handed: int,
    multiway: Multiway,
) -> int:
    """Open the nodes on `tree.stack` and those below them, filling `tree`. Reorders `samples`.

    Returns `FINISHED`, or why the caller must call again: `PAUSED`, or an array `NEEDS_` more room.
    Or it `HANDS_OVER` the node that it has just taken off the stack: one of `least_handed` rows or
    more that has a larger sibling.
    """
    columns, params, total = workspace.columns, workspace.params, workspace.total
    flat, used, budget = samples.cells.reshape(-1), tree.used, _CELLS_PER_CALL
    for column in range(len(columns)):
        workspace.spans[column, 0] = workspace.spans[column, 1] = column * len(samples.targets)
    while used[WAITING] > 0:
        index = tree.stack[used[WAITING] - 1]
        node, state = tree.nodes[index], tree.states[index]
        if used[NODES] + len(workspace.keys) > len(tree.nodes):
            return NEEDS_NODES
        if used[ENTRIES] + len(workspace.keys) > len(tree.table):
            return NEEDS_ENTRIES
        start, stop, n_spread = state.start, state.stop, state.blank_stop - state.blank_start
        if used[WAITING] > 1 and stop - start + n_spread >= least_handed:
            used[WAITING] -= 1
            return HANDS_OVER
        if state.free > len(samples.targets):
            return NEEDS_ROWS
        if budget < 0:
            return PAUSED
        used[WAITING] -= 1

        if multiway is not None and n_spread:
            take_spread_rows(samples, state, samples, state.merged_start)
            start, stop = state.merged_start, state.merged_start + stop - start + n_spread
        members = samples.cells[-1, start:stop]
        width = summarise(members, samples.targets, total, node, state, tree.values[index], params)
        budget -= len(members) + params.n_classes
        if not may_split(node, state, params):
            continue
        if multiway is not None and n_spread:
            merge_columns(samples, state, samples, state.merged_start)
            state.start, state.stop = start, stop
        budget -= (len(members) + 8) * len(columns) * (1 if width <= 4 else 4) + len(workspace.keys)
        sums, entries = total[:width], tree.table[used[ENTRIES] :]
        find_split(flat, samples.targets, sums, node, state, workspace, entries, multiway)
        if node.feature != LEAF:
            apply_split(samples, tree, index, workspace, multiway)
    return FINISHED
