"""Joining the subtrees that were grown apart into one tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from cleartree.kernels.arrange import graft
from cleartree.kernels.compile import Array
from cleartree.learn.training import Training
from cleartree.learn.trimming import NODES_PER_JOB, arranged
from cleartree.learn.workers import ALONE
from cleartree.tree.tree import ENTRY, NODE, Tree


class Piece(Protocol):
    """A subtree, with its root first."""

    @property
    def nodes(self) -> Array: ...
    @property
    def values(self) -> Array: ...
    @property
    def table(self) -> Array: ...


class Part(Protocol):
    """A whole subtree, or one node and the parts under it."""

    @property
    def children(self) -> Sequence["Part"]: ...

    def give_up_piece(self) -> Piece: ...


def assemble(training: Training, root: Part) -> Tree:
    if not root.children:
        piece = root.give_up_piece()
        return arranged(training.schema, piece.nodes, piece.values, piece.table)
    parts = [root]
    for part in parts:
        parts += part.children
    pieces = {head: part.give_up_piece() for head, part in enumerate(parts)}
    # The roots of all parts come first, which keeps siblings together.
    bodies = np.cumsum([len(parts), *(len(piece.nodes) - 1 for piece in pieces.values())]).tolist()
    entries = np.cumsum([0, *(len(piece.table) for piece in pieces.values())]).tolist()
    children = np.cumsum([1, *(len(part.children) for part in parts)]).tolist()
    nodes, table = np.empty(bodies[-1], NODE), np.empty(entries[-1], ENTRY)
    values = np.empty((len(nodes), training.n_values))

    def copy(head: int) -> None:
        piece = pieces.pop(head)  # so that its memory is freed at once
        body = children[head] if parts[head].children else bodies[head]
        graft(piece.nodes, piece.values, nodes, values, head, body, entries[head])
        if len(piece.table):
            table[entries[head] : entries[head + 1]] = piece.table

    workers = training.workers if len(nodes) > NODES_PER_JOB else ALONE
    workers.map(copy, range(len(parts)))
    return arranged(training.schema, nodes, values, table, workers=workers)


def in_users_units(tree: Tree, training: Training) -> Tree:
    weight_unit, y_unit = training.weight_unit, training.y_unit
    if weight_unit == y_unit == 1:
        return tree
    nodes = tree.nodes.copy()
    nodes["weight"] *= weight_unit
    nodes["impurity"] *= y_unit * y_unit
    return replace(tree, nodes=nodes, value=tree.value * y_unit)
