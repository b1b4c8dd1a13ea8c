"""The steps that split large nodes from their histograms, each for many nodes at once.

Nothing here reads a row, so the counts and values may come from threads or from a cluster.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, Record, inlined, kernel, signed
from cleartree.kernels.compressed_samples import (
    CompressedSamples,
    add_aggregates,
    choose_bins,
    group_by_column,
)
from cleartree.kernels.criteria import SLOTS, WEIGHT
from cleartree.kernels.growth import init_child_state
from cleartree.kernels.records import Multiway, SplitWorkspace
from cleartree.kernels.screening import screen_bins
from cleartree.kernels.search import find_split
from cleartree.kernels.summary import describe_histogram
from cleartree.tree.nodes import LEAF

# A node's `status`.
DONE, TO_SEARCH, TO_SORT, TO_COUNT, TO_SEARCH_ALL = range(5)
"""It is a leaf or has its split; its candidate bins are to be searched; its subtree is to be grown
from sorted rows; it must be counted again; or rounding hid its split, so no bin may be skipped."""

_MOST_SHRINKAGE = 1000.0
"""A histogram is too imprecise for a node with this many times less weight or squared error than
the sums that it was worked out from.
"""
_MOST_RECOUNTS = 4


class Level(NamedTuple):
    """Open nodes of about one depth, and what the steps find out about them."""

    opened: Array
    """OPEN_NODE (nodes,)."""
    states: Array
    """NODE_STATE (nodes,)."""
    histograms: Array
    """float64 (nodes, columns, PADDED_BINS, classes, lanes). Leaves need only the first column."""
    nodes: Array
    """NODE (nodes,)."""
    values: Array
    """float64 (nodes, classes or 1)."""
    totals: Array
    """float64 (nodes, 2 + classes or 3): the sums, of the classes present only."""
    classes: Array
    """int64 (nodes, classes or 1): those present."""
    slots: Array
    """int64 (nodes, classes): each class's place among those present."""
    marks: Array
    """uint8 (nodes, columns, BINS): what `choose_bins` makes of each bin."""


@inlined
def _is_precise(level: Level, at: int, squares: float) -> bool:
    """If not, the node's centre is moved to its mean, about which to count it again."""
    own, node, state, total = level.opened[at], level.nodes[at], level.states[at], level.totals[at]
    if level.histograms.shape[4] == 1 or own.recounts >= _MOST_RECOUNTS:  # Plain counts are exact.
        return True
    subtracted, most = own.counted_weight > 0, _MOST_SHRINKAGE * node.weight
    own.counted_weight = max(own.counted_weight, node.weight)
    own.counted_squares = max(own.counted_squares, squares)
    # Gains come from sums of y, which lose only the square root of what the squares lose.
    if own.counted_weight <= most and own.counted_squares <= most * node.impurity * (
        100 if subtracted else 1
    ):
        return True
    mean = state.centre + total[SLOTS] / total[WEIGHT] if own.counted_squares else state.centre
    if not subtracted and mean == state.centre:
        return True
    if np.isfinite(mean):  # Subtraction may have left no weight at all.
        state.centre = mean
    own.recounts, own.counted_weight, own.counted_squares = own.recounts + 1, 0.0, 0.0
    return False


@kernel
def screen_level(
    level: Level, single: Array, workspace: SplitWorkspace, bounds: Array, multiway: Multiway
) -> None:
    """Describe each node and set its `status`. One `TO_SEARCH` also gets its candidate bins.

    `single` is as in `choose_bins`. `bounds`, float64 (columns, BINS), is scratch.
    """
    for at in range(len(level.opened)):
        own, node, state = level.opened[at], level.nodes[at], level.states[at]
        histogram, classes, total = level.histograms[at], level.classes[at], level.totals[at]
        own.n_present, squares, may_split = describe_histogram(
            histogram[0], total, classes, node, state, level.values[at], workspace.params
        )
        all_bins, own.n_cells = own.status == TO_SEARCH_ALL, 0
        if not _is_precise(level, at, squares):
            own.status = TO_COUNT
        elif not may_split or own.is_small:
            own.status = TO_SORT if may_split else DONE
        else:
            own.status, classes, total = (
                TO_SEARCH,
                classes[: own.n_present],
                total[: own.n_present + SLOTS],
            )
            for slot in range(len(classes) if level.slots.shape[1] else 0):
                level.slots[at, classes[slot]] = slot
            floor = screen_bins(
                histogram, classes, total, node, state, workspace, bounds, not all_bins, multiway
            )
            state.floor = floor
            own.n_cells, n_runs = choose_bins(histogram, bounds, floor, single, level.marks[at])
            own.n_aggregates = n_runs * own.n_present + 1


@kernel
def add_level_aggregates(
    level: Level, edges: Array, run_sums: Array, samples: CompressedSamples, ranges: Array
) -> None:
    """Add the aggregates of each node `TO_SEARCH` to `samples`.

    `ranges`, int64 (nodes, 2), is where each one's samples start and stop; the stops are moved on.
    """
    for at in range(len(level.opened)):
        own = level.opened[at]
        if own.status == TO_SEARCH:
            histogram, classes = level.histograms[at], level.classes[at, : own.n_present]
            marks, stop = level.marks[at], ranges[at, 1]
            ranges[at, 1] = add_aggregates(
                histogram, classes, edges, marks, run_sums, samples, stop
            )


@kernel
def search_level(
    level: Level,
    samples: CompressedSamples,
    ranges: Array,
    cells: Array,
    workspace: SplitWorkspace,
    table: Array,
    multiway: Multiway,
) -> int:
    """Find the split of each node `TO_SEARCH`. Returns how many entries `table` then holds.

    - ranges: int64 (nodes, 2), where each one's samples start and stop.
    - cells: int64 (2, samples). The first row has each range sorted; the second is scratch.
    - table: ENTRY (enough,). Filled with the tables of the tests on categories.
    """
    used = signed(0)
    for at in range(len(level.opened)):
        own, node, state = level.opened[at], level.nodes[at], level.states[at]
        if own.status != TO_SEARCH:
            continue
        mixed, total = (
            cells[0, ranges[at, 0] : ranges[at, 1]],
            level.totals[at, : own.n_present + SLOTS],
        )
        group_by_column(mixed, ranges[at, 0], samples, workspace.columns, cells[1], workspace.spans)
        state.start = state.stop = 0  # `spans` alone say where each column's cells are
        find_split(cells[1], samples.targets, total, node, state, workspace, table[used:], multiway)
        node.table_start, used = used, used + node.table_size
        # Where weights are far apart, rounding can put the floor above the best gain.
        hidden = node.feature == LEAF and state.floor >= workspace.params.min_gain
        own.status = TO_SEARCH_ALL if hidden else DONE
    return used


@inlined
def _inherit(parent: Record, child: Record, gain: float) -> None:
    child.path_gain, child.undone = min(parent.path_gain, gain), parent.undone
    child.counted_weight, child.counted_squares = parent.counted_weight, parent.counted_squares


@kernel
def open_children(
    level: Level, columns: Array, first_id: int, opened: Array, states: Array
) -> None:
    """Number the nodes' children from `first_id`, and fill their `opened` and `states`."""
    child = 0
    for at in range(len(level.opened)):
        node, state = level.nodes[at], level.states[at]
        node.first_child = first_id + child
        for branch in range(node.n_children):
            init_child_state(state, states[child], branch, signed(columns[node.feature].direction))
            _inherit(level.opened[at], opened[child], state.gain)
            opened[child].id, opened[child].parent, child = first_id + child, at, child + 1
