"""The nodes that the client knows of while a tree grows on a cluster."""

from dataclasses import dataclass, field

import numpy as np

from cleartree.distributed.jobs import Branches, GrownNodes
from cleartree.distributed.partial_tree import PartialTree
from cleartree.kernels.compile import Array
from cleartree.learn.grow.histogram_splitter import HistogramSplitter
from cleartree.learn.subtrees import Subtree, cutting
from cleartree.tree.nodes import ENTRY, LEAF, NODE


@dataclass(eq=False)
class ClusterNode:
    index: int
    state: Array
    size: int
    """Its rows, whole or spread; until they are counted, at most so many."""
    share: float = 1.0
    splitter: HistogramSplitter | None = None
    """Set once the node is known to be a leaf or has its split."""
    branches: Branches | None = None
    children: list["ClusterNode"] = field(default_factory=list)
    subtree: GrownNodes | None = None
    """Set if one task has grown all that lies below."""
    distrusts_bounds: bool = False
    counts: Array | None = None
    """Its histogram, kept until it is divided."""
    rest_of: "tuple[Array, ClusterNode] | None" = None
    """The parent's histogram and a smaller sibling, which together spare counting this one."""

    @property
    def gain(self) -> float | None:
        return None if self.branches is None else float(self.state[0]["gain"])

    def divide(self, sites: list["ClusterNode"]) -> list["ClusterNode"]:
        """Its children, which are added to the list of all `sites` when first asked for."""
        if self.splitter and self.branches and not self.children:
            spread = self.size - int(self.branches.rows.sum())
            for branch, (rows, share, centre) in enumerate(zip(*self.branches, strict=True)):
                state = self.splitter.child_state(branch)
                state["centre"] = centre
                self.children.append(
                    ClusterNode(len(sites) + branch, state, int(rows) + spread, share)
                )
            sites += self.children
            if self.counts is not None and len(self.children) == 2:
                small, large = sorted(self.children, key=lambda child: child.size)
                large.rest_of, self.counts = (self.counts, small), None
        return self.children

    @property
    def cutting(self) -> Subtree:
        piece = self.subtree or self.splitter
        assert piece is not None
        nodes = piece.nodes.copy()
        if self.splitter and not self.children:
            nodes["feature"] = LEAF
        return cutting(nodes, piece.values, piece.table)


def partial_tree(sites: list[ClusterNode], in_fold: bool) -> PartialTree:
    nodes, tables, n_entries = np.zeros(len(sites), NODE), [np.empty(0, ENTRY)], 0
    nodes["feature"] = LEAF
    for site in sites:
        if site.splitter and site.children:
            nodes[site.index] = site.splitter.nodes[0]
            node = nodes[site.index]
            node["first_child"], node["table_start"] = site.children[0].index, n_entries
            tables.append(site.splitter.table)
            n_entries += len(site.splitter.table)
    table = np.concatenate(tables, dtype=ENTRY)
    return PartialTree(nodes, table, np.array([site.share for site in sites]), in_fold)
