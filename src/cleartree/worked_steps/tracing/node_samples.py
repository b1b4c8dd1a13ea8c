"""The rows at one node, and what the learner's kernels make of them: sums, gains, a split."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.criteria import SLOTS, WEIGHT, purity_of
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import TARGET
from cleartree.kernels.routing import branches_taken
from cleartree.kernels.summary import summarise
from cleartree.learn.grow.sorted_builder import SortedBuilder
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import NODE
from cleartree.tree.tree import Tree
from cleartree.worked_steps.facts import Group


class NodeSamples(NamedTuple):
    """The rows at a node."""

    rows: Array
    weights: Array
    spread: Array
    """Marks the rows that are only the share that a blank further up sent here."""
    state: Array
    """The node's NODE_STATE (1,)."""

    @classmethod
    def at_root(cls, training: TrainingData) -> "NodeSamples":
        rows = training.all_rows()
        spread = np.zeros(len(rows), bool)
        return cls(rows, training.weights_of(rows), spread, training.root_state())

    def only(self, picked: Array) -> "NodeSamples":
        return NodeSamples(self.rows[picked], self.weights[picked], self.spread[picked], self.state)

    def sides(self, training: TrainingData, tree: Tree, node: int) -> Array:
        """The branch that each row takes at a node's test; negative for a blank that is spread."""
        values = training.matrix.values[self.rows, tree.feature[node]]
        return branches_taken(tree.nodes[node], tree.table, values)


def search(
    training: TrainingData, samples: NodeSamples, feature: int | None = None
) -> SortedBuilder:
    """Look for the node's split. The candidates of columns that were not tried have a NaN gain.

    A search skips what can't beat an earlier column, so a column's own best needs its `feature`.
    """
    picked = slice(None) if feature is None else slice(feature, feature + 1)
    training = training.with_params(one_level=True)
    own = replace(
        training if feature is None else training.with_params(min_gain=-np.inf),
        matrix=Matrix.of(training.matrix.values[samples.rows, picked]),
        y=training.y[samples.rows],
        weights=samples.weights,
        columns=training.columns[picked],
    )
    builder = SortedBuilder.of_rows(own, Sorter(own), own.all_rows(), samples.state, samples.spread)
    builder.workspace.candidates["gain"] = np.nan
    builder.open(0)
    return builder


def summary(training: TrainingData, samples: NodeSamples) -> Group:
    """The weight, value and impurity of these rows."""
    return _summarised(training, samples)[0]


def measure(
    training: TrainingData, samples: NodeSamples, sides: Array
) -> tuple[Group, list[Group], float]:
    """Score a given split: all the rows, those of each branch, and the fall in impurity.

    `sides` has each row's branch, and skips none from 0 up.
    """
    whole, targets, total = _summarised(training, samples)
    members = np.split(sides.argsort(kind="stable"), np.bincount(sides).cumsum()[:-1])
    sums, criterion = np.zeros((len(members), len(total))), int(training.params["criterion"])
    sums[:, WEIGHT] = np.bincount(sides, samples.weights)
    amounts = targets["weight" if training.schema.classes else "amount"]
    np.add.at(sums, (sides, SLOTS + targets["slot"]), amounts)
    if not training.multiway and len(sums) == 2:  # CART subtracts for one side; round as it does
        lower = int((sums[:, -1] / sums[:, WEIGHT]).argmin())
        sums[1 - lower] = total - sums[lower]
    gain = sum(purity_of(side, criterion) for side in sums) - purity_of(total, criterion)
    gain = max(float(gain / total[WEIGHT]), 0.0) if len(members) > 1 and whole.impurity else 0.0
    parts = [summary(training, samples.only(rows)) for rows in members]
    return whole, parts, gain * training.y_unit * training.y_unit


def _summarised(training: TrainingData, samples: NodeSamples) -> tuple[Group, Array, Array]:
    """The rows as a `Group`, their `TARGET`s, and their sums as the criterion reads them."""
    targets, node = np.zeros(len(samples.rows), TARGET), np.zeros(1, NODE)[0]
    targets["y"], targets["weight"] = training.y[samples.rows], samples.weights
    total, value = np.empty(SLOTS + training.n_values), np.empty(training.n_values)
    state = training.root_state()[0]  # so that no monotonic constraint clips the value
    width = summarise(np.arange(len(targets)), targets, total, node, state, value, training.params)
    weight, unit = float(node["weight"]) * training.weight_unit, training.y_unit
    amounts = value * (weight if training.schema.classes else unit)
    group = Group(weight, tuple(amounts.tolist()), float(node["impurity"]) * unit * unit)
    return group, targets, total[:width]
