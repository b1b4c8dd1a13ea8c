"""Asking the grower about one node: for one split, on one column or on all of them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cleartree.explain.steps.facts import Group
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import COLUMN
from cleartree.learn.shoot import Shoot
from cleartree.learn.sorting import Sorter
from cleartree.learn.training import Training
from cleartree.tree.condition import Condition
from cleartree.tree.tree import LEAF, SPREAD

_NO_LIMITS = {
    "gain_ratio": False,
    "one_level": False,
    "min_split_rows": 0,
    "min_rows": 0,
    "min_weight": 0,
    "min_gain": -np.inf,
}


class Crowd(NamedTuple):
    """The rows at a node."""

    rows: Array
    weights: Array
    spread: Array
    """Which are only the share that a blank further up sent here."""
    task: Array

    @classmethod
    def at_root(cls, training: Training) -> "Crowd":
        rows = training.all_rows()
        spread = np.zeros(len(rows), bool)
        return cls(rows, training.weights_of(rows), spread, training.root_task())

    def only(self, picked: Array) -> "Crowd":
        return Crowd(self.rows[picked], self.weights[picked], self.spread[picked], self.task)


def search(training: Training, crowd: Crowd, feature: int | None = None) -> Shoot:
    """Look for the node's split. The candidates of columns that were not tried have a NaN gain.

    A search skips what can't beat an earlier column, so a column's own best needs its `feature`.
    """
    training = training.with_rules(one_level=True)
    if feature is None:
        return _opened(training, crowd, training.matrix.values[crowd.rows], training.columns)
    values = training.matrix.values[crowd.rows, feature]
    alone = training.with_rules(min_gain=-np.inf)
    return _opened(alone, crowd, values[:, None], training.columns[[feature]])


def measure(
    training: Training, crowd: Crowd, sides: Array | None = None
) -> tuple[Group, list[Group], float]:
    """Score a given split: all the rows, those of each side, and the fall in impurity.

    `sides` has a number for each row, and skips none from 0 up.
    """
    sides = np.zeros(len(crowd.rows), np.intp) if sides is None else sides
    count = int(sides.max()) + 1
    free = replace(training, most_categories=count).with_rules(max_depth=1, **_NO_LIMITS)
    nominal = np.zeros(1, COLUMN)
    nominal["nominal"] = True
    shoot = _opened(free, crowd._replace(task=free.root_task()), sides[:, None] + 0.0, nominal)
    node, task = shoot.node(0)
    is_split = node["feature"] != LEAF
    gain = max(float(task["gain"] / node["weight"]), 0.0) if is_split else 0.0
    shoot.finish()
    whole, *parts = [
        _group(training, float(node["weight"]), value, float(node["impurity"]))
        for node, value in zip(shoot.nodes, shoot.values, strict=True)
    ]
    if not is_split:  # there is one side, or the rows are all alike
        weights = np.bincount(sides, crowd.weights).tolist()
        impurity = float(shoot.nodes["impurity"][0])
        parts = [_group(training, weight, shoot.values[0], impurity) for weight in weights]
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


def _opened(training: Training, crowd: Crowd, values: Array, columns: Array) -> Shoot:
    own = replace(
        training,
        matrix=Matrix.of(values),
        y=training.y[crowd.rows],
        weights=crowd.weights,
        columns=columns,
    )
    shoot = Shoot(own, Sorter(own), own.all_rows(), crowd.task)
    shoot.mark_spread(crowd.spread)
    shoot.bench.candidates["gain"] = np.nan
    shoot.open(0)
    return shoot


def _group(training: Training, weight: float, value: Array, impurity: float) -> Group:
    weight, unit = weight * training.weight_unit, training.y_unit
    amounts = value * (weight if training.schema.classes else unit)
    return Group(weight, tuple(amounts.tolist()), impurity * unit * unit)
