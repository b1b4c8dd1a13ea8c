"""The top of a tree while it grows on a cluster, and which rows have reached its open nodes.

Workers remember nothing between passes: each pass sends the rows down from the root again. So a
lost worker costs only its chunks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleartree.distributed.chunks import Chunk
from cleartree.kernels.compile import Array
from cleartree.kernels.routing import BATCH, branches_taken, descend, group_rows
from cleartree.tree.nodes import LEAF, SPREAD


class NodeRows(NamedTuple):
    """Rows of a chunk that reach a node."""

    place: int
    """The node's place in the list of those asked for."""
    rows: Array
    shares: Array | None
    """What part of each row gets there, if blanks have spread them."""


@dataclass(frozen=True)
class PartialTree:
    """The tests found so far. Its leaves are the open nodes, and the finished ones."""

    nodes: Array
    table: Array
    shares: Array
    """The part of a spread row that each node gets from its parent."""
    in_fold: bool
    """Whether this is the fold's tree, which leaves out the held-out rows."""

    def rows_at(self, chunk: Chunk, asked: list[int]) -> Iterator[NodeRows]:
        """For each of the `asked` nodes, its whole rows and then, if there are any, spread ones."""
        places = {node: place for place, node in enumerate(asked)}
        nodes, table = self.nodes.copy(), self.table.copy()
        nodes.flags.writeable = table.flags.writeable = False  # as `descend` is compiled for
        ends = np.empty(len(chunk.y), np.intp)
        descend(chunk.binned().matrix, nodes, table, 0, ends, np.empty(BATCH, np.uint32))
        # A last group takes the rows of other nodes, and spread rows, whose ends are negative.
        groups = np.full(2 * len(self.nodes) + 1, len(asked))
        groups[asked] = np.arange(len(asked))
        if self.in_fold:
            ends[chunk.held_out >= 0] = len(self.nodes)
        stops, rows = np.zeros(len(asked) + 1, np.int64), np.empty(len(ends), np.int32)
        group_rows(ends, groups, stops, rows)
        for place, whole in enumerate(np.split(rows, stops)[: len(asked)]):
            if len(whole):
                yield NodeRows(place, whole, None)
        for node, rows, shares in self._spread(chunk, np.flatnonzero(ends < 0)):
            if node in places:
                yield NodeRows(places[node], rows, shares)

    def _spread(self, chunk: Chunk, rows: Array) -> Iterator[tuple[int, Array, Array]]:
        """Each open node that these rows reach, with those rows and the share of each."""
        waiting = [(0, rows, np.ones(len(rows)))] if len(rows) else []
        while waiting:
            index, rows, shares = waiting.pop()
            node = self.nodes[index]
            if node["feature"] == LEAF:
                yield index, rows, shares
                continue
            taken = branches_taken(node, self.table, chunk.values[rows, node["feature"]])
            blank = taken == SPREAD
            for branch in range(node["n_children"]):
                child = node["first_child"] + branch
                if len(own := np.flatnonzero(blank | (taken == branch))):
                    parts = np.where(blank[own], self.shares[child], 1.0)
                    waiting.append((child, rows[own], shares[own] * parts))
