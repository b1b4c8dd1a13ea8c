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
from cleartree.learn.subtrees import Subtree, cutting
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

_MOST_SHARES = 40_000_000
_MOST_SHARES_A_ROW = 100
"""Every node stores a share for each class. A tree may pass one of these limits, but not both."""


@dataclass
class _Part:
    """A place in the tree, and what has been grown there."""

    opened: OpenNode | None
    grew: Callable[[int], None]
    """Counts the nodes of the whole tree."""
    piece: HistogramNode | PlannedSplit | SortedBuilder = field(init=False)
    children: list["_Part"] = field(default_factory=list)
    cutting: Subtree = field(init=False)

    def finish(self) -> None:
        piece = self.piece
        piece.finish()
        self.cutting = cutting(piece.nodes, piece.values, piece.table)


_Place = tuple[_Part, int]
"""A node of a part's piece."""


class Grower:
    """Grows trees from any rows of one table. For `several`, it bins or sorts only once."""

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
        tree = self.grow_from(OpenNode(rows, self.training.root_state()))
        return in_users_units(tree, self.training)

    def grow_from(self, opened: OpenNode) -> Tree:
        """The subtree at any place in a tree, in the units of `training`."""
        root = _Part(opened, _node_limit(self.training))
        if self.training.max_leaves is not None:
            self._grow_best_first(root, self.training.max_leaves)
            self.on_rows_done(len(opened.rows))
        elif self.bins is None and not isinstance(opened, PlannedNode):
            self._grow_fully(root)
        else:
            self.training.workers.drain(self._grow_fully, root)
        return assemble(self.training, root)

    def _open(self, part: _Part) -> None:
        training, opened = self.training, part.opened
        assert opened is not None
        part.opened = None
        if isinstance(opened, PlannedNode):
            part.piece = PlannedSplit(training, opened)
            if part.piece.decide():
                return
        if self.bins and is_large(len(opened.rows), training):
            part.piece = HistogramNode(Blocks(training, self.bins), opened)
            if part.piece.decide():
                return
        part.piece = SortedBuilder(training, self._sorter, opened.rows, opened.state)
        if opened.spread is not None:
            part.piece.mark_spread(opened.spread)
        part.piece.open(0, part.grew)

    def _grow_fully(self, part: _Part) -> list[_Part]:
        rows = len(part.opened.rows) if part.opened else 0
        self._open(part)
        if (
            isinstance(part.piece, HistogramNode | PlannedSplit)
            and part.piece.node(0)[0]["feature"] != LEAF
        ):
            part.children = [_Part(opened, part.grew) for opened in part.piece.divide()]
        part.finish()
        if not part.children:
            self.on_rows_done(rows)
        return part.children

    def _grow_best_first(self, root: _Part, max_leaves: int) -> None:
        parts = [root]

        def gain_of(place: _Place) -> float | None:
            node, state = place[0].piece.node(place[1])
            return None if node["feature"] == LEAF else float(state["gain"])

        def divide(place: _Place) -> list[_Place]:
            part, index = place
            if isinstance(part.piece, HistogramNode | PlannedSplit):
                part.children = [_Part(opened, part.grew) for opened in part.piece.divide()]
                self.training.workers.map(self._open, part.children)
                parts.extend(part.children)
                return [(child, 0) for child in part.children]
            first = int(part.piece.node(index)[0]["first_child"])
            for sibling in (first, first + 1):
                part.piece.open(sibling, part.grew)
            return [(part, first), (part, first + 1)]

        self._open(root)
        for part, index in split_best_first((root, 0), max_leaves, gain_of, divide):
            node = part.piece.node(index)[0]
            node["feature"], node["n_children"] = LEAF, 0
        for part in parts:
            part.finish()


def _node_limit(training: TrainingData) -> Callable[[int], None]:
    """A function to tell of new nodes, from any thread, which refuses a tree too large to hold."""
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
