"""Sending the training rows down a finished tree, for the counts that outputs show."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.routing import Traversal, count_arrivals
from cleartree.learn.training_data import TrainingData
from cleartree.tree.observed import Observed, Weighted
from cleartree.tree.tree import Tree

RowCounter = Callable[[Tree, TrainingData], Array]
"""Counts the rows of a `TrainingData` in a tree. The results for parts of a table add up."""


def with_counts(
    tree: Tree, training: TrainingData, total: Callable[[RowCounter], Array] | None = None
) -> Tree:
    """The tree with its `recount`, if it needs one.

    If the rows are not in `training`, `total` must apply a counter to all of them and this tree.
    """
    total = total or (lambda count: count(tree, training))
    recount = _real_counts(tree, training, total)
    return replace(tree, recount=recount) if recount else tree


def _real_counts(
    tree: Tree, training: TrainingData, total: Callable[[RowCounter], Array]
) -> Observed | None:
    """Each node's real rows and rates; None unless weights or monotonic constraints hide them."""
    by_class, sample_weighted = training.class_weights, training.sample_weighted
    clipped = training.columns["direction"].any()
    if by_class is None and not sample_weighted and not clipped:
        return None
    rows, weight, value = tree.nodes["rows"].astype(np.float64), tree.weight, tree.value
    if clipped or (sample_weighted and tree.has_spread_rows):
        counts = tree.sum_upward(total(_count_arrivals))
        rows, weight = counts[:, 0], counts[:, 1] * training.weight_unit
        value = counts[:, 2:] / counts[:, 1:2] * training.y_unit + _centre(tree)
    if by_class is not None:
        sums = value * weight[:, None] / np.where(by_class > 0, by_class, 1.0)
        weight = sums.sum(axis=1)
        value = sums / weight[:, None]
    if sample_weighted:
        return Observed(rows, weight, value, Weighted.RATES)
    rows = weight if tree.has_spread_rows else rows
    return Observed(rows, rows, value)


def _count_arrivals(tree: Tree, training: TrainingData) -> Array:
    """What ends at each node, as `count_arrivals` lays it out and in the units of `training`."""
    counts = np.zeros((len(tree.nodes), 2 + training.n_values))
    y = training.y - _centre(tree) / training.y_unit
    weights = training.weights_of(training.all_rows())
    traversal, by_class = Traversal.of(tree.nodes, tree.table), tree.schema.classes is not None
    count_arrivals(training.matrix, traversal, y, weights, by_class, counts)
    return counts


def _centre(tree: Tree) -> float:
    """What a numeric target is measured from, so that its sums keep their precision."""
    return 0.0 if tree.schema.classes else float(tree.value[0, 0])
