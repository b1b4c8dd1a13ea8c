"""Asking the grower about one node: for one split, on one column or on all of them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import COLUMN
from cleartree.learn.grow.sorted_builder import SortedBuilder
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.training_data import TrainingData
from cleartree.tree.condition import Condition
from cleartree.tree.nodes import LEAF, SPREAD
from cleartree.worked_steps.facts import Group

_NO_LIMITS = {
    "gain_ratio": False,
    "one_level": False,
    "min_split_rows": 0,
    "min_rows": 0,
    "min_weight": 0,
    "min_gain": -np.inf,
}


class NodeSamples(NamedTuple):
    """The rows at a node."""

    rows: Array
    weights: Array
    spread: Array
    """Which are only the share that a blank further up sent here."""
    state: Array

    @classmethod
    def at_root(cls, training: TrainingData) -> "NodeSamples":
        rows = training.all_rows()
        spread = np.zeros(len(rows), bool)
        return cls(rows, training.weights_of(rows), spread, training.root_state())

    def only(self, picked: Array) -> "NodeSamples":
        return NodeSamples(self.rows[picked], self.weights[picked], self.spread[picked], self.state)


def search(
    training: TrainingData, reached: NodeSamples, feature: int | None = None
) -> SortedBuilder:
    """Look for the node's split. The candidates of columns that were not tried have a NaN gain.

    A search skips what can't beat an earlier column, so a column's own best needs its `feature`.
    """
    training = training.with_params(one_level=True)
    if feature is None:
        return _opened(training, reached, training.matrix.values[reached.rows], training.columns)
    values = training.matrix.values[reached.rows, feature]
    alone = training.with_params(min_gain=-np.inf)
    return _opened(alone, reached, values[:, None], training.columns[[feature]])


def measure(
    training: TrainingData, reached: NodeSamples, sides: Array | None = None
) -> tuple[Group, list[Group], float]:
    """Score a given split: all the rows, those of each side, and the fall in impurity.

    `sides` has a number for each row, and skips none from 0 up.
    """
    sides = np.zeros(len(reached.rows), np.intp) if sides is None else sides
    count = int(sides.max()) + 1
    free = replace(training, most_categories=count).with_params(max_depth=1, **_NO_LIMITS)
    nominal = np.zeros(1, COLUMN)
    nominal["nominal"] = True
    builder = _opened(
        free, reached._replace(state=free.root_state()), sides[:, None] + 0.0, nominal
    )
    node, state = builder.node(0)
    is_split = node["feature"] != LEAF
    gain = max(float(state["gain"] / node["weight"]), 0.0) if is_split else 0.0
    builder.finish()
    whole, *parts = [
        _group(training, float(node["weight"]), value, float(node["impurity"]))
        for node, value in zip(builder.nodes, builder.values, strict=True)
    ]
    if not is_split:  # there is one side, or the rows are all alike
        weights = np.bincount(sides, reached.weights).tolist()
        impurity = float(builder.nodes["impurity"][0])
        parts = [_group(training, weight, builder.values[0], impurity) for weight in weights]
    return whole, parts, gain * training.y_unit * training.y_unit


def sides_of(conditions: list[Condition], values: Array) -> Array:
    """The condition that each training value meets, or `SPREAD` for a blank that is shared."""
    blank = np.isnan(values)
    if conditions[0].codes is None:
        sides = (values > np.float64(conditions[0].at_most)).astype(np.intp)
    else:
        rest = next((side for side, one in enumerate(conditions) if one.negated), 0)
        table = np.full(len(conditions[0].column.categories), rest)
        for side, condition in enumerate(conditions):
            if not condition.negated:
                table[list(condition.codes or ())] = side
        sides = table[np.where(blank, 0, values).astype(np.intp)]
    sides[blank] = next((side for side, one in enumerate(conditions) if one.blank == 1), SPREAD)
    return sides


def _opened(
    training: TrainingData, reached: NodeSamples, values: Array, columns: Array
) -> SortedBuilder:
    own = replace(
        training,
        matrix=Matrix.of(values),
        y=training.y[reached.rows],
        weights=reached.weights,
        columns=columns,
    )
    builder = SortedBuilder(own, Sorter(own), own.all_rows(), reached.state)
    builder.mark_spread(reached.spread)
    builder.workspace.candidates["gain"] = np.nan
    builder.open(0)
    return builder


def _group(training: TrainingData, weight: float, value: Array, impurity: float) -> Group:
    weight, unit = weight * training.weight_unit, training.y_unit
    amounts = value * (weight if training.schema.classes else unit)
    return Group(weight, tuple(amounts.tolist()), impurity * unit * unit)
