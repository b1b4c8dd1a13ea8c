"""One node of the grower's that takes its test from a plan."""

from dataclasses import dataclass

import numpy as np

from cleartree.kernels.compile import Record
from cleartree.kernels.plans import UNPLANNED
from cleartree.learn.fork import Bud
from cleartree.learn.lookahead.patch import Patch, excerpt
from cleartree.learn.lookahead.plans import lone_test
from cleartree.learn.predict import resting_nodes
from cleartree.learn.sorting import Sorter
from cleartree.learn.training import Training
from cleartree.learn.trimming import arranged
from cleartree.tree.tree import LEAF, Tree


@dataclass(kw_only=True)
class PlannedBud(Bud):
    plan: Tree
    guide: int = 0
    """Its node in the plan."""
    whole: bool = True
    """Whether the plan's leaves stay leaves. Otherwise greedy growth goes on from them."""


class Planned:
    """Has the `nodes`, `values` and `table` of a subtree of one node."""

    def __init__(self, training: Training, bud: PlannedBud) -> None:
        self._training, self._bud = training, bud

    def decide(self) -> bool:
        """Describe the node and fit its test to its rows. False if the plan has none for it."""
        bud = self._bud
        feature = int(bud.plan.feature[bud.guide])
        if feature == LEAF and not bud.whole:
            return False
        depth = bud.task["depth"][0] + (feature != LEAF)
        column = excerpt(self._training, bud.rows, max(feature, 0))
        column = column.with_rules(max_depth=depth, max_features=1)
        patch = Patch(column, Sorter(column), column.all_rows(), bud.task)
        grown = patch.follow(lone_test(bud.plan, bud.guide, min(feature, 0)), 1)
        self.nodes, self.values = grown.nodes[:1].copy(), grown.values[:1].copy()
        self.table, self._tasks = grown.table.copy(), grown.tasks[:3].copy()
        if feature == LEAF:
            return True
        self._guides = patch.guides()
        if len(grown.nodes) == 1 or UNPLANNED in self._guides:  # the rules forbid the test here
            return False
        stump = arranged(column.schema, grown.nodes, grown.values, grown.table)
        self._sides = resting_nodes(stump, column.matrix)
        self.nodes["feature"], self._tasks["gain"][0] = feature, np.inf  # its turn comes first
        return True

    def node(self, index: int) -> tuple[Record, Record]:
        return self.nodes[0], self._tasks[0]

    def divide(self) -> list[Bud]:
        bud = self._bud
        children = bud.plan.children(bud.guide)
        return [
            PlannedBud(
                bud.rows[self._sides == child],
                self._tasks[child : child + 1].copy(),
                plan=bud.plan,
                guide=children[guide - 1],
                whole=bud.whole,
            )
            for child, guide in enumerate(self._guides, 1)
        ]

    def finish(self) -> None:
        del self._bud
