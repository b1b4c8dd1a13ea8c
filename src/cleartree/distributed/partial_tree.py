"""The top of a tree while it grows on a cluster, and which rows have reached its open nodes.

Workers remember nothing between passes: each pass sends the rows down from the root again. So a
lost worker costs only its chunks.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleartree.distributed.chunks import Chunk
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.routing import BATCH, descend, group_rows
from cleartree.tree.nodes import LEAF


class Arrival(NamedTuple):
    """Rows of a chunk that reach a node."""

    place: int
    """The node's place among those asked for."""
    rows: Array
    shares: Array | None
    """What part of each row gets there, if blanks have spread them."""


@dataclass(frozen=True)
class PartialTree:
    nodes: Array
    table: Array
    shares: Array
    """The part of a spread row that each node gets from its parent."""
    in_fold: bool
    """Whether this is the fold's tree, which leaves out the held-out rows."""

    def arrivals(self, chunk: Chunk, asked: list[int]) -> Iterator[Arrival]:
        """For each of the `asked` nodes, its whole rows and then, if there are any, spread ones."""
        places = {node: place for place, node in enumerate(asked)}
        ends = ends_of(self.nodes, self.table, chunk.binned().matrix)
        # A last group takes the rows that nobody wants, and those with a negative end.
        groups = np.full(2 * len(self.nodes) + 1, len(asked))
        groups[asked] = np.arange(len(asked))
        if self.in_fold:
            ends[chunk.held_out >= 0] = len(self.nodes)
        for place, rows in _grouped(ends, groups):
            if place < len(asked):
                yield Arrival(place, rows, None)
        for node, rows, shares in self._spread(chunk, np.flatnonzero(ends < 0), ends):
            if node in places:
                yield Arrival(places[node], rows, shares)

    def _spread(self, chunk: Chunk, rows: Array, ends: Array) -> Iterator[tuple[int, Array, Array]]:
        """Follow `rows` from the nodes where blanks spread them to all the leaves they reach."""
        if not len(rows):
            return
        waiting: dict[int, list[tuple[Array, Array]]] = defaultdict(list)
        own_node = np.r_[0 : len(self.nodes), len(self.nodes) - 1 : -1 : -1]

        def hand_over(rows: Array, shares: Array, ends: Array) -> None:
            for node, some in _grouped(ends, own_node):
                waiting[node].append((rows[some], shares[some]))

        hand_over(rows, np.ones(len(rows)), ends[rows])
        for index, node in enumerate(self.nodes):  # parents come before their children
            if index not in waiting:
                continue
            rows, shares = map(np.concatenate, zip(*waiting.pop(index), strict=True))
            if node["feature"] == LEAF:
                yield index, rows, shares
                continue
            matrix = Matrix.of(chunk.take(rows).values)
            for child in range(node["first_child"], node["first_child"] + node["n_children"]):
                ends = ends_of(self.nodes, self.table, matrix, child)
                hand_over(rows, shares * self.shares[child], ends)


def ends_of(nodes: Array, table: Array, matrix: Matrix, start: int = 0) -> Array:
    """Where each row rests when sent down from `start`, or the complement of where it spreads."""
    nodes, table = nodes.copy(), table.copy()
    nodes[0] = nodes[start]
    nodes.flags.writeable = table.flags.writeable = False
    ends = np.empty(matrix.n_rows, np.intp)
    descend(matrix, nodes, table, 0, ends, np.empty(BATCH, np.uint32))
    if start:
        ends[ends == 0], ends[ends == ~0] = start, ~start
    return ends


def _grouped(ends: Array, groups: Array) -> Iterator[tuple[int, Array]]:
    """Each group that occurs, and the places of its ends."""
    stops, rows = np.zeros(groups.max() + 1, np.int64), np.empty(len(ends), np.int32)
    group_rows(ends, groups, stops, rows)
    for group in np.flatnonzero(np.diff(stops, prepend=0)).tolist():
        yield group, rows[stops[group - 1] if group else 0 : stops[group]]
