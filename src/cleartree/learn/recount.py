"""Giving a finished tree the real rows and rates that its weights or constraints hide."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.routing import count_arrivals
from cleartree.learn.training_data import TrainingData
from cleartree.tree.observed import Observed, Weighted
from cleartree.tree.tree import Tree


def with_real_counts(
    tree: Tree, training: TrainingData, count: Callable[[Tree], Array] | None = None
) -> Tree:
    """`count` stands in for `count_rows` if the rows are not in `training`."""
    by_class, sample_weighted = training.class_weights, training.sample_weighted
    clipped = training.columns["direction"].any()
    if by_class is None and not sample_weighted and not clipped:
        return tree
    rows, weight, value = tree.nodes["rows"].astype(np.float64), tree.weight, tree.value
    if clipped or (sample_weighted and tree.has_spread_rows):
        counts = tree.sum_upward(count(tree) if count else count_rows(tree, training))
        rows, weight = counts[:, 0], counts[:, 1] * training.weight_unit
        value = counts[:, 2:] / counts[:, 1:2] * training.y_unit + _centre(tree)
    if by_class is not None:
        sums = value * weight[:, None] / np.where(by_class > 0, by_class, 1.0)
        weight = sums.sum(axis=1)
        value = sums / weight[:, None]
    if sample_weighted:
        return replace(tree, recount=Observed(rows, weight, value, Weighted.RATES))
    rows = weight if tree.has_spread_rows else rows
    return replace(tree, recount=Observed(rows, rows, value))


def count_rows(tree: Tree, training: TrainingData) -> Array:
    """What ends at each node, as `count_arrivals` lays it out and in the units of `training`."""
    size, weights = len(tree.nodes), training.weights_of(training.all_rows())
    counts, room = (
        np.zeros((size, 2 + training.n_values)),
        (np.empty(size, np.int64), np.empty(size)),
    )
    by_class = tree.schema.classes is not None
    y = training.y - _centre(tree) / training.y_unit
    count_arrivals(training.matrix, tree.nodes, tree.table, y, weights, by_class, counts, *room)
    return counts


def _centre(tree: Tree) -> float:
    """What a numeric target is measured from, so that its sums keep their precision."""
    return 0.0 if tree.schema.classes else float(tree.value[0, 0])
