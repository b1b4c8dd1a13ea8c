"""The nodes that the client knows of while a tree grows on a cluster."""

from dataclasses import dataclass, field

import numpy as np

from cleartree.cluster.crown import Crown
from cleartree.cluster.jobs import Branches, Subtree
from cleartree.kernels.compile import Array
from cleartree.learn.decision import Decision
from cleartree.learn.trimming import Cutting, cutting
from cleartree.tree.tree import ENTRY, LEAF, NODE


@dataclass(eq=False)
class Site:
    index: int
    task: Array
    size: int
    """Its rows, whole or spread; until they are counted, at most so many."""
    share: float = 1.0
    decision: Decision | None = None
    """Set once the node is known to be a leaf or has its split."""
    branches: Branches | None = None
    children: list["Site"] = field(default_factory=list)
    subtree: Subtree | None = None
    """Set if one task has grown all that lies below."""
    distrusts_bounds: bool = False
    counts: Array | None = None
    """Its histogram, kept until it is divided."""
    rest_of: "tuple[Array, Site] | None" = None
    """The parent's histogram and a smaller sibling, which together spare counting this one."""

    @property
    def gain(self) -> float | None:
        return None if self.branches is None else float(self.task[0]["gain"])

    def divide(self, sites: list["Site"]) -> list["Site"]:
        """Its children, which are added to the list of all `sites` when first asked for."""
        if self.decision and self.branches and not self.children:
            spread = self.size - int(self.branches.rows.sum())
            for branch, (rows, share, centre) in enumerate(zip(*self.branches, strict=True)):
                task = self.decision.child_task(branch)
                task["centre"] = centre
                self.children.append(Site(len(sites) + branch, task, int(rows) + spread, share))
            sites += self.children
            if self.counts is not None and len(self.children) == 2:
                small, large = sorted(self.children, key=lambda child: child.size)
                large.rest_of, self.counts = (self.counts, small), None
        return self.children

    @property
    def cutting(self) -> Cutting:
        piece = self.subtree or self.decision
        assert piece is not None
        nodes = piece.nodes.copy()
        if self.decision and not self.children:
            nodes["feature"] = LEAF
        return cutting(nodes, piece.values, piece.table)


def crown_of(sites: list[Site], lottery: int | None) -> Crown:
    nodes, tables, n_entries = np.zeros(len(sites), NODE), [np.empty(0, ENTRY)], 0
    nodes["feature"] = LEAF
    for site in sites:
        if site.decision and site.children:
            nodes[site.index] = site.decision.nodes[0]
            node = nodes[site.index]
            node["first_child"], node["table_start"] = site.children[0].index, n_entries
            tables.append(site.decision.table)
            n_entries += len(site.decision.table)
    table = np.concatenate(tables, dtype=ENTRY)
    return Crown(nodes, table, np.array([site.share for site in sites]), lottery)
