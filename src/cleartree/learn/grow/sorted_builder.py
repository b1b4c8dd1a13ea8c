"""A subtree grown on one thread from sorted columns."""

from collections.abc import Callable

import numpy as np

from cleartree.kernels import growth
from cleartree.kernels.compile import Array
from cleartree.kernels.growth import ENTRIES, NODES, WAITING, NodeBuffer
from cleartree.kernels.partition import SortedSamples
from cleartree.kernels.records import NODE_STATE, TARGET
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, NODE

_FIRST_VALUES = 1 << 20
"""Room for this many node values comes first; more is added as needed."""


class SortedBuilder:
    """Call `open(0)` to grow the subtree, and `finish()` to get `nodes`, `values` and `table`."""

    nodes: Array
    values: Array
    table: Array

    def __init__(self, training: TrainingData, sorter: Sorter, rows: Array, state: Array) -> None:
        self._training = training
        n_rows = len(rows)
        levels = int(training.params["max_depth"] - state["depth"][0])
        self.workspace = training.workspace(n_rows)
        self._samples = sorted_samples(training, sorter, rows, sort=levels > 0)
        size = min(2 * n_rows, 2 << min(levels, 30), _FIRST_VALUES // (training.n_values + 16))
        most_branches = len(self.workspace.keys)
        self._tree = new_node_buffer(training, size + most_branches, 8 * most_branches)
        growth.init_root_state(state[0], self._tree.states[0], n_rows)

    def open(self, index: int, on_new_nodes: Callable[[int], None] = lambda n_nodes: None) -> None:
        """Describe and split a node and, unless `params["one_level"]`, all those below it.

        `on_new_nodes` is told every so often how many were added.
        """
        training = self._training
        self._tree.stack[0], self._tree.used[WAITING] = index, 1
        status = growth.PAUSED
        while status != growth.FINISHED:
            training.workers.checkpoint()
            self._make_room(status)
            before = self._tree.used[NODES]
            status = growth.grow(self._samples, self._tree, self.workspace, training.multiway)
            on_new_nodes(int(self._tree.used[NODES] - before))

    def node(self, index: int) -> tuple[Array, Array]:
        """The `NODE` and `NODE_STATE` of an opened node."""
        return self._tree.nodes[index], self._tree.states[index]

    def mark_spread(self, spread: Array) -> None:
        """Before opening, say which rows are only the shares that a blank further up sent here."""
        self._samples.targets["rows"][spread] = 0

    def finish(self) -> None:
        """Place the thresholds, and free all but the result."""
        training, tree = self._training, self._tree
        count = tree.used[NODES]
        place_thresholds(
            training.matrix, tree.nodes[:count], tree.states, training.columns, training.params
        )
        self.nodes, self.values = _resized(tree.nodes, count), tree.values[:count].copy()
        self.table = _resized(tree.table, tree.used[ENTRIES])
        del self._tree, self._samples, self.workspace

    def _make_room(self, status: int) -> None:
        """Enlarge the array that the `status` of `growth.grow` asks for, if any."""
        tree = self._tree
        if status == growth.NEEDS_NODES:
            per_node = [_resized(array, 2 * len(array)) for array in tree[:4]]
            self._tree = NodeBuffer._make([*per_node, *tree[4:]])
        elif status == growth.NEEDS_ENTRIES:
            self._tree = tree._replace(table=_resized(tree.table, 2 * len(tree.table)))
        elif status == growth.NEEDS_ROWS:
            cells, *per_row = self._samples
            more = cells.shape[1] // 2 + 1
            wider = np.pad(cells, ((0, 0), (0, more)))
            self._samples = SortedSamples(
                wider, *(_resized(array, wider.shape[1]) for array in per_row)
            )


def sorted_samples(
    training: TrainingData, sorter: Sorter, rows: Array, *, sort: bool
) -> SortedSamples:
    """The `SortedSamples` of these rows. Without `sort` they can be described, but not split."""
    n_rows = len(rows)
    cells = np.empty((training.matrix.n_columns + 1 if sort else 1, n_rows), np.int64)
    origins, marks = np.empty(n_rows, np.int32), np.zeros(n_rows, np.int32)
    samples = SortedSamples(
        cells, np.empty(n_rows, TARGET), origins, marks, np.empty(n_rows, np.int64)
    )
    growth.fill_targets(rows, training.y, training.weights, samples)
    if sort:
        sorter.fill(rows, cells)
    return samples


def new_node_buffer(training: TrainingData, n_nodes: int, n_entries: int) -> NodeBuffer:
    return NodeBuffer(
        nodes=np.empty(n_nodes, NODE),
        values=np.empty((n_nodes, training.n_values)),
        states=np.empty(n_nodes, NODE_STATE),
        stack=np.empty(n_nodes, np.int64),
        table=np.empty(n_entries, ENTRY),
        used=np.array([1, 0, 0]),
    )


def _resized(array: Array, size: int) -> Array:
    """A copy cut or padded with zeros to `size`; copied as bytes, which records need for speed."""
    resized = np.zeros((size, *array.shape[1:]), array.dtype)
    kept = min(size, len(array))
    resized[:kept].view(np.uint8)[:] = array[:kept].view(np.uint8)
    return resized
