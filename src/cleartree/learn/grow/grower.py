"""The one grower: it splits large nodes from histograms and small ones from sorted rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock

from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.learn.grow.assembly import assemble, in_users_units
from cleartree.learn.grow.best_first import split_best_first
from cleartree.learn.grow.binning import Bins, bin_table
from cleartree.learn.grow.blocks import Blocks
from cleartree.learn.grow.histogram_node import HistogramNode, OpenNode, is_large
from cleartree.learn.grow.sorted_builder import SortedBuilder
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.lookahead.planned import PlannedNode, PlannedSplit
from cleartree.learn.subtrees import Subtree, make_subtree
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

_MOST_SHARES = 40_000_000
_MOST_SHARES_A_ROW = 100
"""Every node stores a share for each class. A tree is refused if it has more shares in all than
both of these limits allow.
"""


@dataclass
class _Fragment:
    """What one builder makes: a whole subtree, or one node whose children are fragments too."""

    open_node: OpenNode | None
    """Its rows, until a builder has taken them."""
    on_new_nodes: Callable[[int], None]
    """Told of new nodes, so that a tree too large to hold is refused."""
    builder: HistogramNode | PlannedSplit | SortedBuilder = field(init=False)
    children: list["_Fragment"] = field(default_factory=list)
    subtree: Subtree = field(init=False)

    def divide(self) -> bool:
        """Give a fragment of one node its children, if it has a split. False for a sorted one."""
        if isinstance(self.builder, SortedBuilder):
            return False
        if self.builder.node(0)[0]["feature"] != LEAF:
            self.children = [_Fragment(child, self.on_new_nodes) for child in self.builder.divide()]
        return True

    def finish(self) -> None:
        builder = self.builder
        builder.finish()
        self.subtree = make_subtree(builder.nodes, builder.values, builder.table)


_Place = tuple[_Fragment, int]
"""A fragment, and a node's number in its builder."""


class Grower:
    """Grows trees from any rows of one table. If `several`, it bins or sorts only once for all."""

    def __init__(self, training: TrainingData, *, several: bool = False) -> None:
        self.training = training
        self.on_rows_done: Callable[[float], None] = lambda rows: None
        """Told how many more rows have reached their leaves."""
        params, matrix = training.params, training.matrix
        # Spread rows, and columns drawn at random, need the sorted path throughout.
        additive = not training.multiway and params["max_features"] >= matrix.n_columns
        large = is_large(matrix.n_rows, training)
        large &= matrix.n_rows * max(matrix.n_columns, 20) >= TUNING.binned_cells
        self.bins: Bins | None = bin_table(training) if additive and large else None
        self._sorter = Sorter(training, often=several and self.bins is None)

    def grow(self, rows: Array) -> Tree:
        """The unpruned tree of these rows, in the user's units."""
        tree = self.grow_from(OpenNode(rows, self.training.root_state()))
        return in_users_units(tree, self.training)

    def grow_from(self, open_node: OpenNode) -> Tree:
        """The subtree at any place in a tree, in the units of `training`."""
        root = _Fragment(open_node, _node_limit(self.training))
        if self.training.max_leaves is not None:
            self._grow_best_first(root, self.training.max_leaves)
            self.on_rows_done(len(open_node.rows))
        elif self.bins is None and not isinstance(open_node, PlannedNode):
            self._grow_fully(root)
        else:
            self.training.workers.drain(self._grow_fully, root)
        return assemble(self.training, root)

    def _open(self, fragment: _Fragment) -> None:
        """Give a fragment its builder: the first of plan, histogram and sorting that can do it."""
        training, open_node = self.training, fragment.open_node
        assert open_node is not None
        fragment.open_node = None
        if isinstance(open_node, PlannedNode):
            fragment.builder = PlannedSplit(training, open_node)
            if fragment.builder.decide():
                return
        if self.bins and is_large(len(open_node.rows), training):
            fragment.builder = HistogramNode(Blocks(training, self.bins), open_node)
            if fragment.builder.decide():
                return
        fragment.builder = SortedBuilder(training, self._sorter, open_node.rows, open_node.state)
        if open_node.spread is not None:
            fragment.builder.mark_spread(open_node.spread)
        fragment.builder.open(0, fragment.on_new_nodes)

    def _grow_fully(self, fragment: _Fragment) -> list[_Fragment]:
        """Build one fragment, and return those under it."""
        rows = len(fragment.open_node.rows) if fragment.open_node else 0
        self._open(fragment)
        fragment.divide()
        fragment.finish()
        if not fragment.children:
            self.on_rows_done(rows)
        return fragment.children

    def _grow_best_first(self, root: _Fragment, max_leaves: int) -> None:
        fragments = [root]

        def gain_of(place: _Place) -> float | None:
            node, state = place[0].builder.node(place[1])
            return None if node["feature"] == LEAF else float(state["gain"])

        def divide(place: _Place) -> list[_Place]:
            fragment, index = place
            if fragment.divide():
                self.training.workers.map(self._open, fragment.children)
                fragments.extend(fragment.children)
                return [(child, 0) for child in fragment.children]
            assert isinstance(fragment.builder, SortedBuilder)
            first = int(fragment.builder.node(index)[0]["first_child"])
            for sibling in (first, first + 1):
                fragment.builder.open(sibling, fragment.on_new_nodes)
            return [(fragment, first), (fragment, first + 1)]

        self._open(root)
        for fragment, index in split_best_first((root, 0), max_leaves, gain_of, divide):
            node = fragment.builder.node(index)[0]
            node["feature"], node["n_children"] = LEAF, 0
        for fragment in fragments:
            fragment.finish()


def _node_limit(training: TrainingData) -> Callable[[int], None]:
    """A thread-safe counter of new nodes, which refuses a tree that is too large to hold."""
    most = max(_MOST_SHARES, _MOST_SHARES_A_ROW * training.matrix.n_rows) // training.n_values
    total, lock = 0, Lock()

    def add(n_nodes: int) -> None:
        nonlocal total
        with lock:
            total += n_nodes
        if total > most:
            raise InputError(
                f"With {training.n_values:,} classes, a tree of these rows may have {most:,} "
                "nodes, and this one needs more. Limit its depth or its leaves, or merge classes. "
                "If the target is an amount, use regression."
            )

    return add
