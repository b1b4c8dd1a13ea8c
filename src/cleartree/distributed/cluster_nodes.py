"""The nodes that the client knows of while a tree grows on a cluster."""

import numpy as np

from cleartree.distributed.jobs import Branches
from cleartree.distributed.partial_tree import PartialTree
from cleartree.distributed.passes import CellRequest
from cleartree.kernels.compile import Array
from cleartree.learn.grow.histogram_splitter import HistogramSplitter
from cleartree.learn.subtrees import Subtree, make_subtree
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, LEAF, NODE


class ClusterNode(HistogramSplitter):
    """One node on the client. It is open until it is a leaf, has its split, or is grown whole."""

    def __init__(self, training: TrainingData, state: Array, index: int, size: int) -> None:
        super().__init__(training, state)
        self.index, self.is_open = index, True
        self.size = size
        """Its rows, whole or spread; until they are counted, at most so many."""
        self.share = 1.0
        """The part of a row spread by its parent's test that comes here."""
        self.branches: Branches | None = None
        """Set once it has a split."""
        self.children: list[ClusterNode] = []
        self.ignores_bounds = False
        """Set if rounding made the bounds hide its split, so that every bin must be searched."""
        self.counts: Array | None = None
        """Its histogram, kept until it is divided."""
        self.rest_of: tuple[Array, ClusterNode] | None = None
        """The parent's histogram and a smaller sibling: this node's histogram is the difference."""

    @property
    def gain(self) -> float | None:
        return None if self.branches is None else float(self.state[0]["gain"])

    def divide(self, known: list["ClusterNode"]) -> list["ClusterNode"]:
        """Its children. The first call makes them, and appends them to the `known` nodes."""
        if self.branches and not self.children:
            spread = self.size - int(self.branches.rows.sum())
            for branch, (rows, share, centre) in enumerate(zip(*self.branches, strict=True)):
                state = self.child_state(branch)
                child = ClusterNode(self.training, state, len(known), int(rows) + spread)
                state["centre"], child.share = centre, share
                self.children.append(child)
                known.append(child)
            if self.counts is not None and len(self.children) == 2:
                small, large = sorted(self.children, key=lambda child: child.size)
                large.rest_of, self.counts = (self.counts, small), None
        return self.children

    @property
    def subtree(self) -> Subtree:
        nodes = self.nodes.copy()
        if self.branches and not self.children:  # the limit on leaves left its split unused
            nodes["feature"] = LEAF
        return make_subtree(nodes, self.values, self.table)

    def cell_request(self, wanted: Array) -> CellRequest:
        """What a chunk needs to know in order to send or recount these bins."""
        return CellRequest(wanted, self.columns, self.slots(), self.state[0]["centre"])


def partial_tree(known: list[ClusterNode], in_fold: bool) -> PartialTree:
    """What workers need of the `known` nodes in order to route their rows."""
    nodes, tables, n_entries = np.zeros(len(known), NODE), [np.empty(0, ENTRY)], 0
    nodes["feature"] = LEAF
    for node in known:
        if node.children:
            nodes[node.index] = node.nodes[0]
            record = nodes[node.index]
            record["first_child"], record["table_start"] = node.children[0].index, n_entries
            tables.append(node.table)
            n_entries += len(node.table)
    table = np.concatenate(tables, dtype=ENTRY)
    return PartialTree(nodes, table, np.array([node.share for node in known]), in_fold)
