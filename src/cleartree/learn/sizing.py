"""Choosing CART's size along the cost-complexity path, by its score on held-out rows."""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.weakest_link import held_out_losses
from cleartree.learn.cost_complexity import node_alphas, pruned_at, pruning_path
from cleartree.learn.folds import DEFAULT_FOLDS, Fold
from cleartree.learn.grower import Grower
from cleartree.learn.predict import resting_nodes
from cleartree.tree.model import SizeCurve
from cleartree.tree.tree import Tree

_ERROR, _SQUARED = 0, 1
_ERROR_ALLOWANCE = 0.5
_SQUARED_ALLOWANCE = 1.0
_REGRESSION_ALLOWANCE = 0.5
_CURVE_POINTS = 200


class HeldOut(NamedTuple):
    matrix: Matrix
    y: Array
    weights: Array


def size_by_folds(grower: Grower, folds: list[Fold]) -> tuple[Tree, SizeCurve | None]:
    training = grower.training
    tree = grower.grow(training.all_rows())
    if not folds:
        return tree, None
    path = _Path(tree)

    def score(fold: Fold) -> list[tuple[Array, float]]:
        train, test = fold
        held_out = HeldOut(
            Matrix.of(training.matrix.values[test]),
            training.y[test] * training.y_unit,
            training.weights_of(test),
        )
        return path.score(grower.grow(train), held_out, -(-DEFAULT_FOLDS // len(folds)))

    # A large table's own growth keeps every thread busy.
    scored = [*map(score, folds)] if grower.bins else training.workers.map(score, folds)
    return path.choose([part for parts in scored for part in parts])


def size_by_validation(tree: Tree, held_out: HeldOut) -> tuple[Tree, SizeCurve]:
    path = _Path(tree)
    return path.choose(path.score(tree, held_out, DEFAULT_FOLDS))


class _Path:
    """The pruned trees on offer."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.node_alphas = tree, node_alphas(tree)
        self.alphas, self.leaves, _ = pruning_path(tree, self.node_alphas)
        # Each tree is best over a range of alphas; other trees are pruned at its middle.
        self.typical = np.r_[np.sqrt(self.alphas[:-1]) * np.sqrt(self.alphas[1:]), np.inf]

    def score(self, tree: Tree, rows: HeldOut, n_parts: int) -> list[tuple[Array, float]]:
        """For each part of the rows: both losses of `tree` at every alpha, and its weight."""
        alphas = self.node_alphas if tree is self.tree else node_alphas(tree)
        # A node is a leaf from the alpha that collapses it to the one that collapses its parent.
        begins = self.typical.searchsorted(alphas * (1 - 1e-9))
        ends = np.r_[len(self.typical), begins[tree.parent[1:]]]
        guesses = tree.majority if tree.schema.classes else np.empty(0, np.intp)
        reached = resting_nodes(tree, rows.matrix)
        parts = []
        for part in range(min(n_parts, len(reached))):
            nodes, y, weights = (
                array[part::n_parts].copy() for array in (reached, rows.y, rows.weights)
            )
            losses = np.zeros((len(alphas), 2))
            held_out_losses(tree.parent, tree.value, nodes, y, weights, guesses, losses)
            size = len(self.typical) + 1
            changes = [
                np.bincount(begins, loss, size) - np.bincount(ends, loss, size) for loss in losses.T
            ]
            parts.append((np.cumsum(changes, axis=1)[:, :-1], float(weights.sum())))
        return parts

    def choose(self, parts: list[tuple[Array, float]]) -> tuple[Tree, SizeCurve]:
        totals, weights = (
            np.array([part[0] for part in parts]),
            np.array([part[1] for part in parts]),
        )
        mean = totals.sum(axis=0) / weights.sum()
        strays = (totals - mean * weights[:, None, None]) / weights.sum()
        error = np.sqrt((strays**2).sum(axis=0) * len(parts) / max(len(parts) - 1, 1))

        def smallest_within(loss: int, allowance: float) -> int:
            slack = 1e-9 * mean[loss].max()
            best = np.flatnonzero(mean[loss] <= mean[loss].min() + slack)[-1]
            limit = mean[loss, best] + allowance * error[loss, best] + slack
            return int(np.flatnonzero(mean[loss] <= limit)[-1])

        if self.tree.schema.classes:
            chosen = min(
                smallest_within(_ERROR, _ERROR_ALLOWANCE),
                smallest_within(_SQUARED, _SQUARED_ALLOWANCE),
            )
            score, spread = 1 - mean[_ERROR], error[_ERROR]
        else:
            chosen = smallest_within(_SQUARED, _REGRESSION_ALLOWANCE)
            variance = mean[_SQUARED, -1] or 1.0
            score, spread = 1 - mean[_SQUARED] / variance, error[_SQUARED] / variance
        shown = np.arange(len(score))
        if len(shown) > _CURVE_POINTS:
            spaced = len(shown) - np.geomspace(1, len(shown), _CURVE_POINTS).round().astype(int)
            shown = np.union1d(spaced, [chosen])
        series = (self.alphas, self.leaves, score, spread)
        alpha, leaves, score, spread = (tuple(values[shown].tolist()) for values in series)
        curve = SizeCurve(alpha, leaves, score, spread, int(shown.searchsorted(chosen)))
        return pruned_at(self.tree, self.alphas[chosen], self.node_alphas), curve
