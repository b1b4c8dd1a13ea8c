"""A node that takes its test from a plan, while the grower grows the real tree."""

from dataclasses import dataclass

from cleartree.kernels.compile import Array
from cleartree.kernels.plans import UNPLANNED
from cleartree.kernels.routing import branches_taken
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.lookahead.plan_builder import PlanBuilder, subset
from cleartree.learn.lookahead.plans import lone_test
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF
from cleartree.tree.tree import Tree


@dataclass
class OpenNode:
    """A node that has its rows, but is not yet described or split."""

    rows: Array
    state: Array
    """NODE_STATE (1,)."""
    spread: Array | None = None
    """Marks the rows that are only the shares that a blank further up sent here."""


@dataclass(kw_only=True)
class PlannedNode(OpenNode):
    """An open node, and the node of a plan that it is to follow."""

    plan: Tree
    plan_node: int = 0
    """Its number in the plan."""
    whole: bool = True
    """Whether the plan's leaves stay leaves. Otherwise greedy growth goes on from them."""


class PlannedSplit:
    """Builds the `nodes`, `values` and `table` of one planned node."""

    def __init__(self, training: TrainingData, open_node: PlannedNode) -> None:
        self._training, self._open_node = training, open_node

    def decide(self) -> bool:
        """Describe the node and fit its test to its rows. False if the plan has none for it."""
        open_node = self._open_node
        feature = int(open_node.plan.feature[open_node.plan_node])
        if feature == LEAF and not open_node.whole:
            return False
        depth = open_node.state["depth"][0] + (feature != LEAF)
        column = subset(self._training, open_node.rows, max(feature, 0))
        column = column.with_params(max_depth=depth, max_features=1)
        builder = PlanBuilder(column, Sorter(column), column.all_rows(), open_node.state)
        grown = builder.follow(lone_test(open_node.plan, open_node.plan_node, min(feature, 0)), 1)
        self.nodes, self.values = grown.nodes[:1].copy(), grown.values[:1].copy()
        self.table, self._states = grown.table.copy(), grown.states[:3].copy()
        self._followed = [] if feature == LEAF else builder.followed()
        if feature == LEAF:
            return True
        if len(grown.nodes) == 1 or UNPLANNED in self._followed:  # the limits forbid the test here
            return False
        self._sides = branches_taken(self.nodes[0], self.table, column.matrix.flat)
        self.nodes["feature"] = feature
        return True

    def divide(self) -> list[OpenNode]:
        open_node = self._open_node
        children = open_node.plan.children(open_node.plan_node)
        return [
            PlannedNode(
                open_node.rows[self._sides == child - 1],
                self._states[child : child + 1].copy(),
                plan=open_node.plan,
                plan_node=children[plan_node - 1],
                whole=open_node.whole,
            )
            for child, plan_node in enumerate(self._followed, 1)
        ]
