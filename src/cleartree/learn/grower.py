"""The one grower: it splits large nodes from histograms and small ones from sorted rows."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from cleartree.kernels.arrange import graft
from cleartree.kernels.compile import Array
from cleartree.learn.binning import Bins, bin_table
from cleartree.learn.blocks import Blocks
from cleartree.learn.fork import Bud, Fork, is_large
from cleartree.learn.shoot import Shoot
from cleartree.learn.sorting import Sorter
from cleartree.learn.training import Training
from cleartree.learn.trimming import NODES_PER_JOB, arranged
from cleartree.learn.workers import ALONE
from cleartree.tree.tree import ENTRY, LEAF, NODE, Tree

BINNED_CELLS = 800_000
"""A smaller table gains too little from histograms to be worth compiling them for. A narrow one
counts as 20 columns wide."""


@dataclass
class _Part:
    """A place in the tree, and what has been grown there."""

    bud: Bud | None
    piece: Fork | Shoot = field(init=False)
    children: list["_Part"] = field(default_factory=list)


class Grower:
    """Grows trees from any rows of one table. For `several`, it bins or sorts only once."""

    def __init__(self, training: Training, *, several: bool = False) -> None:
        self.training = training
        self.settled: Callable[[float], None] = lambda rows: None
        """Told how many more rows have reached their leaves."""
        rules, matrix = training.rules, training.matrix
        # Spread rows, and columns drawn at random, need the sorted path throughout.
        additive = not training.multiway and rules["max_features"] >= matrix.n_columns
        large = is_large(matrix.n_rows, int(rules["max_depth"]), training.n_values)
        large &= matrix.n_rows * max(matrix.n_columns, 20) >= BINNED_CELLS
        self.bins: Bins | None = bin_table(training) if additive and large else None
        self._sorter = Sorter(training, often=several and self.bins is None)

    def grow(self, rows: Array) -> Tree:
        root = _Part(Bud(rows, self.training.root_task()))
        if self.training.max_leaves is not None:
            self._grow_best_first(root, self.training.max_leaves)
            self.settled(len(rows))
        elif self.bins is None:
            self._grow_fully(root)
        else:
            self.training.workers.drain(self._grow_fully, root)
        return self._in_users_units(self._assemble(root))

    def _open(self, part: _Part) -> None:
        training, bud = self.training, part.bud
        assert bud is not None
        part.bud = None
        levels_left = int(training.rules["max_depth"] - bud.task["depth"][0])
        if self.bins and is_large(len(bud.rows), levels_left, training.n_values):
            part.piece = Fork(Blocks(training, self.bins), bud)
            if part.piece.decide():
                return
        part.piece = Shoot(training, self._sorter, bud.rows, bud.task)
        part.piece.open(0)

    def _grow_fully(self, part: _Part) -> list[_Part]:
        rows = len(part.bud.rows) if part.bud else 0
        self._open(part)
        if isinstance(part.piece, Fork) and part.piece.node(0)[0]["feature"] != LEAF:
            part.children = [_Part(bud) for bud in part.piece.divide()]
        part.piece.finish()
        if not part.children:
            self.settled(rows)
        return part.children

    def _grow_best_first(self, root: _Part, max_leaves: int) -> None:
        """Always carry out the waiting split that gains most; of equal ones, the oldest."""
        waiting: list[tuple[float, int, _Part, int]] = []
        parts, age = [root], count()

        def offer(part: _Part, index: int) -> None:
            node, task = part.piece.node(index)
            if node["feature"] != LEAF:
                gain = float(f"{task['gain']:.10g}")  # so that rounding can't break a tie
                heapq.heappush(waiting, (-gain, next(age), part, index))

        self._open(root)
        offer(root, 0)
        for _ in range(max_leaves - 1):
            if not waiting:
                break
            *_, part, index = heapq.heappop(waiting)
            if isinstance(part.piece, Fork):
                part.children = [_Part(bud) for bud in part.piece.divide()]
                self.training.workers.map(self._open, part.children)
                parts += part.children
                for child in part.children:
                    offer(child, 0)
            else:
                first = int(part.piece.node(index)[0]["first_child"])
                for sibling in (first, first + 1):
                    part.piece.open(sibling)
                    offer(part, sibling)
        for *_, part, index in waiting:
            node = part.piece.node(index)[0]
            node["feature"], node["n_children"] = LEAF, 0
        for part in parts:
            part.piece.finish()

    def _assemble(self, root: _Part) -> Tree:
        schema = self.training.schema
        if not root.children:
            return arranged(schema, root.piece.nodes, root.piece.values, root.piece.table)
        parts = [root]
        for part in parts:
            parts += part.children
        # The roots of all parts come first, which keeps siblings together.
        bodies = np.cumsum([len(parts), *(len(part.piece.nodes) - 1 for part in parts)]).tolist()
        entries = np.cumsum([0, *(len(part.piece.table) for part in parts)]).tolist()
        children = np.cumsum([1, *(len(part.children) for part in parts)]).tolist()
        nodes, table = np.empty(bodies[-1], NODE), np.empty(entries[-1], ENTRY)
        values = np.empty((len(nodes), self.training.n_values))

        def copy(head: int) -> None:
            piece = parts[head].piece
            del parts[head].piece
            body = children[head] if parts[head].children else bodies[head]
            graft(piece.nodes, piece.values, nodes, values, head, body, entries[head])
            if len(piece.table):
                table[entries[head] : entries[head + 1]] = piece.table

        workers = self.training.workers if len(nodes) > NODES_PER_JOB else ALONE
        workers.map(copy, range(len(parts)))
        return arranged(schema, nodes, values, table, workers=workers)

    def _in_users_units(self, tree: Tree) -> Tree:
        weight_unit, y_unit = self.training.weight_unit, self.training.y_unit
        if weight_unit == y_unit == 1:
            return tree
        nodes = tree.nodes.copy()
        nodes["weight"] *= weight_unit
        nodes["impurity"] *= y_unit * y_unit
        return replace(tree, nodes=nodes, value=tree.value * y_unit)
