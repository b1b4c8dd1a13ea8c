"""C4.5's thresholds, which are values that occur in training."""

from dataclasses import replace

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.thresholds import shortest_decimal
from cleartree.learn.workers import ALONE, Workers
from cleartree.tree.tree import Tree


def on_training_values(tree: Tree, matrix: Matrix, splits: Array, workers: Workers = ALONE) -> Tree:
    """Move the marked splits' midpoints down to the nearest values in the whole table."""
    nodes = tree.nodes.copy()
    cuts = np.flatnonzero(splits & np.isfinite(tree.threshold))

    def move(feature: int) -> None:
        own = cuts[tree.feature[cuts] == feature]
        nodes["threshold"][own] = moved_down(tree.threshold[own], matrix.values[:, feature])

    workers.map(move, np.unique(tree.feature[cuts]).tolist())
    return replace(tree, nodes=nodes)


def moved_down(midpoints: Array, column: Array) -> Array:
    """For each midpoint, the greatest value in the column that is not above it."""
    values = np.sort(column)
    chosen = values[values.astype(np.float64).searchsorted(midpoints, "right") - 1]
    return np.array([_just_above(value) for value in chosen]) if values.itemsize == 4 else chosen


def _just_above(value: np.float32) -> float:
    """A short decimal from `value` up to, but not including, the next float32."""
    low, step = float(value), abs(float(np.spacing(value)))
    if float(str(value)) == low:
        return low
    decimal = shortest_decimal(low + step / 4, step / 4, 0.0)
    return decimal if low <= decimal < np.nextafter(value, np.float32(np.inf)).item() else low
