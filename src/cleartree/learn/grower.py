"""The one grower: it splits large nodes from histograms and small ones from sorted rows."""

import heapq
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from cleartree.kernels.arrange import graft
from cleartree.kernels.compile import Array
from cleartree.learn.binning import Bins, bin_table
from cleartree.learn.blocks import Blocks
from cleartree.learn.fork import Bud, Fork, is_large
from cleartree.learn.shoot import Shoot
from cleartree.learn.training import Training
from cleartree.learn.trimming import arranged
from cleartree.tree.tree import ENTRY, LEAF, NODE, Tree


@dataclass
class _Part:
    """A place in the tree, and what has been grown there."""

    bud: Bud | None
    piece: Fork | Shoot = field(init=False)
    children: list["_Part"] = field(default_factory=list)


class Grower:
    """Grows trees from any rows of one table, which it bins only once."""

    def __init__(self, training: Training) -> None:
        self.training = training
        rules, matrix = training.rules, training.matrix
        # Spread rows, and columns drawn at random, need the sorted path throughout.
        additive = not rules["multiway"] and rules["max_features"] >= matrix.n_columns
        large = is_large(matrix.n_rows, int(rules["max_depth"]), training.n_values)
        self.bins: Bins | None = bin_table(training) if additive and large else None

    def grow(self, rows: Array) -> Tree:
        root = _Part(Bud(rows, self.training.root_task()))
        if self.training.max_leaves is not None:
            self._grow_best_first(root, self.training.max_leaves)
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
        part.piece = Shoot(training, bud.rows, bud.task)
        part.piece.open(0)

    def _grow_fully(self, part: _Part) -> list[_Part]:
        self._open(part)
        if isinstance(part.piece, Fork) and part.piece.node(0)[0]["feature"] != LEAF:
            part.children = [_Part(bud) for bud in part.piece.divide()]
        part.piece.finish()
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
        nodes = np.empty(sum(len(part.piece.nodes) for part in parts), NODE)
        values = np.empty((len(nodes), self.training.n_values))
        table = np.empty(sum(len(part.piece.table) for part in parts), ENTRY)
        body, entry, child = len(parts), 0, 1
        for head, part in enumerate(parts):
            piece = part.piece
            del part.piece
            graft(piece.nodes, nodes, head, body, entry)
            values[head] = piece.values[0]
            if part.children:
                nodes["first_child"][head], child = child, child + len(part.children)
            elif len(piece.nodes) > 1:
                values[body : body + len(piece.nodes) - 1] = piece.values[1:]
            if len(piece.table):
                table[entry : entry + len(piece.table)] = piece.table
            body, entry = body + len(piece.nodes) - 1, entry + len(piece.table)
        return arranged(schema, nodes, values, table)

    def _in_users_units(self, tree: Tree) -> Tree:
        weight_unit, y_unit = self.training.weight_unit, self.training.y_unit
        if weight_unit == y_unit == 1:
            return tree
        nodes = tree.nodes.copy()
        nodes["weight"] *= weight_unit
        nodes["impurity"] *= y_unit * y_unit
        return replace(tree, nodes=nodes, value=tree.value * y_unit)
