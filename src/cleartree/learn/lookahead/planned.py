"""One node of the grower's that takes its test from a plan."""

from dataclasses import dataclass

import numpy as np

from cleartree.kernels.compile import Record
from cleartree.kernels.plans import UNPLANNED
from cleartree.learn.grow.histogram_node import OpenNode
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.lookahead.plan_builder import PlanBuilder, excerpt
from cleartree.learn.lookahead.plans import lone_test
from cleartree.learn.predict import resting_nodes
from cleartree.learn.subtrees import arranged
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF
from cleartree.tree.tree import Tree


@dataclass(kw_only=True)
class PlannedNode(OpenNode):
    plan: Tree
    guide: int = 0
    """Its node in the plan."""
    whole: bool = True
    """Whether the plan's leaves stay leaves. Otherwise greedy growth goes on from them."""


class PlannedSplit:
    """Has the `nodes`, `values` and `table` of a subtree of one node."""

    def __init__(self, training: TrainingData, opened: PlannedNode) -> None:
        self._training, self._opened = training, opened

    def decide(self) -> bool:
        """Describe the node and fit its test to its rows. False if the plan has none for it."""
        opened = self._opened
        feature = int(opened.plan.feature[opened.guide])
        if feature == LEAF and not opened.whole:
            return False
        depth = opened.state["depth"][0] + (feature != LEAF)
        column = excerpt(self._training, opened.rows, max(feature, 0))
        column = column.with_params(max_depth=depth, max_features=1)
        planner = PlanBuilder(column, Sorter(column), column.all_rows(), opened.state)
        grown = planner.follow(lone_test(opened.plan, opened.guide, min(feature, 0)), 1)
        self.nodes, self.values = grown.nodes[:1].copy(), grown.values[:1].copy()
        self.table, self._states = grown.table.copy(), grown.states[:3].copy()
        if feature == LEAF:
            return True
        self._guides = planner.guides()
        if len(grown.nodes) == 1 or UNPLANNED in self._guides:  # the rules forbid the test here
            return False
        stump = arranged(column.schema, grown.nodes, grown.values, grown.table)
        self._sides = resting_nodes(stump, column.matrix)
        self.nodes["feature"], self._states["gain"][0] = feature, np.inf  # its turn comes first
        return True

    def node(self, index: int) -> tuple[Record, Record]:
        return self.nodes[0], self._states[0]

    def divide(self) -> list[OpenNode]:
        opened = self._opened
        children = opened.plan.children(opened.guide)
        return [
            PlannedNode(
                opened.rows[self._sides == child],
                self._states[child : child + 1].copy(),
                plan=opened.plan,
                guide=children[guide - 1],
                whole=opened.whole,
            )
            for child, guide in enumerate(self._guides, 1)
        ]

    def finish(self) -> None:
        del self._opened
