"""A subtree grown on one thread from sorted columns."""

from collections.abc import Callable, Iterator

import numpy as np

from cleartree.kernels import growth
from cleartree.kernels.arrange import MOVED
from cleartree.kernels.compile import Array, Record
from cleartree.kernels.growth import ENTRIES, NODES, WAITING, NodeBuffer
from cleartree.kernels.partition import SortedSamples, copy_node
from cleartree.kernels.records import NODE_STATE, TARGET
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, NODE
from cleartree.tuning import TUNING

_FIRST_VALUES = 1 << 20
"""Room for this many node values comes first; more is added as needed."""


class SortedBuilder:
    """Call `grow(0)` to grow the subtree, and `finish()` to get `nodes`, `values` and `table`."""

    nodes: Array
    values: Array
    table: Array

    def __init__(self, training: TrainingData, samples: SortedSamples, state: Array) -> None:
        self._training, self._samples = training, samples
        self.n_rows = n_rows = len(samples.targets)
        levels = int(training.params["max_depth"] - state["depth"][0])
        self.workspace = training.workspace(n_rows)
        size = min(2 * n_rows, 2 << min(levels, 30), _FIRST_VALUES // (training.n_values + 16))
        most_branches = len(self.workspace.keys)
        self._tree = new_node_buffer(training, size + most_branches, 8 * most_branches)
        growth.init_root_state(state[0], self._tree.states[0], n_rows)

    @classmethod
    def of_rows(
        cls, training: TrainingData, sorter: Sorter, rows: Array, state: Array, spread: Array | None
    ) -> "SortedBuilder":
        """`spread` marks the rows that are only the shares that a blank further up sent here."""
        sort = training.params["max_depth"] > state["depth"][0]
        samples = sorted_samples(training, sorter, rows, sort=sort)
        if spread is not None:
            samples.targets["rows"][spread] = 0
        return cls(training, samples, state)

    def open(self, index: int, on_new_nodes: Callable[[int], None] = lambda n_nodes: None) -> None:
        """Describe and split just one node, as `params["one_level"]` must ask."""
        next(self.grow(index, on_new_nodes), None)

    def grow(
        self, index: int, on_new_nodes: Callable[[int], None]
    ) -> Iterator[tuple["SortedBuilder", Record]]:
        """Describe and split a node and, unless `params["one_level"]`, all those below it.

        A large branch is yielded instead, as a builder of its own and the NODE that stands for it
        here. `on_new_nodes` is told every so often how many nodes were added.
        """
        training = self._training
        least = self.n_rows if training.params["one_level"] else TUNING.handed_rows
        self._tree.stack[0], self._tree.used[WAITING] = index, 1
        status = growth.PAUSED
        while status != growth.FINISHED:
            training.workers.checkpoint()
            self._make_room(status)
            before = self._tree.used[NODES]
            status = growth.grow(
                self._samples, self._tree, self.workspace, least, training.multiway
            )
            on_new_nodes(int(self._tree.used[NODES] - before))
            if status == growth.HANDS_OVER:
                yield self._hand_over()

    def node(self, index: int) -> tuple[Array, Array]:
        """The `NODE` and `NODE_STATE` of an opened node."""
        return self._tree.nodes[index], self._tree.states[index]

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

    def _hand_over(self) -> tuple["SortedBuilder", Record]:
        tree = self._tree
        index = tree.stack[tree.used[WAITING]]
        state, node = tree.states[index : index + 1], tree.nodes[index]
        size = state["stop"] - state["start"] + state["blank_stop"] - state["blank_start"]
        samples = _empty_samples(len(self._samples.cells), int(size[0]))
        copy_node(self._samples, state[0], samples)
        node["feature"] = MOVED
        return SortedBuilder(self._training, samples, state), node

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
    samples = _empty_samples(training.matrix.n_columns + 1 if sort else 1, len(rows))
    growth.fill_targets(rows, training.y, training.weights, samples)
    if sort:
        sorter.fill(rows, samples.cells)
    return samples


def _empty_samples(height: int, n_rows: int) -> SortedSamples:
    cells, targets = np.empty((height, n_rows), np.int64), np.empty(n_rows, TARGET)
    origins, marks = np.empty(n_rows, np.int32), np.zeros(n_rows, np.int32)
    return SortedSamples(cells, targets, origins, marks, np.empty(n_rows, np.int64))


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
