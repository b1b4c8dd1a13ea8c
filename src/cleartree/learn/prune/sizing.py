"""Choosing CART's size along the cost-complexity path, by its losses on held-out rows.

Each loss asks for the smallest tree that comes close to its best one, and the largest request is
granted. So a split stays if it helps the guesses, the probabilities or the search for a rare class.
docs/accuracy.md has the measurements behind the numbers here.
"""

from typing import NamedTuple

import numpy as np

from cleartree.data.encoded import take_rows
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow.grower import Grower
from cleartree.learn.predict import resting_nodes
from cleartree.learn.prune.cost_complexity import (
    SAME_ALPHA,
    node_alphas,
    pruned_at,
    pruned_unless_zero,
    pruning_path,
)
from cleartree.learn.prune.folds import Fold
from cleartree.learn.prune.losses import BALANCED, ERRORS, SQUARED, node_losses
from cleartree.learn.training_data import TrainingData
from cleartree.tree.model import SizeCurve
from cleartree.tree.tree import Tree

PARTS = 5
"""A lone held-out set is scored in this many parts, whose spread gives its standard error."""
_CURVE_POINTS = 200
_ROUNDING = 1e-9
_LEAST_SHARE_OF_IMPURITY = 1e-5


class HeldOut(NamedTuple):
    matrix: Matrix
    y: Array
    weights: Array
    positions: Array | None = None
    """These numbers, and not the order of the rows, deal them into parts."""


def least_share(large: bool, few_folds: int | None) -> float:
    """The share of the root's impurity that a leaf must remove to be on offer.

    It spares growing a big table's tree to the end, and keeps that of a `large` one under 100,000
    leaves.
    """
    return _LEAST_SHARE_OF_IMPURITY if large else _LEAST_SHARE_OF_IMPURITY / 10 * bool(few_folds)


def least_alpha(impurity: float, share: float = _LEAST_SHARE_OF_IMPURITY) -> float:
    """That share of the root's impurity, rounded so as to be the same however rows were summed."""
    return float(f"{share * impurity:.3g}")


def held_out_of(training: TrainingData, rows: Array) -> HeldOut:
    matrix = Matrix.of(take_rows(training.matrix.values, rows))
    return HeldOut(matrix, training.y[rows] * training.y_unit, training.weights_of(rows))


class Trial(NamedTuple):
    """The summed losses of some held-out rows, by loss and size, and the weight of those rows."""

    losses: Array
    weight: float


class _Loss(NamedTuple):
    """One loss at each size, from the largest tree to the root."""

    mean: Array
    standard_error: Array

    def smallest_within(self, allowance: float, lead: Array | float = 0.0) -> int:
        """The smallest tree within `allowance` standard errors of the best.

        Only the root competes, and the trees that beat it by `lead` standard errors.
        """
        slack = _ROUNDING * self.mean.max()
        competes = self.mean + lead * self.standard_error <= self.mean[-1]
        competes[-1] = True
        mean = np.where(competes, self.mean, np.inf)
        best = np.flatnonzero(mean <= mean.min() + slack)[-1]
        limit = mean[best] + allowance * self.standard_error[best] + slack
        return int(np.flatnonzero(mean <= limit)[-1])


def _size_for_classes(losses: list[_Loss], leaves: Array) -> int:
    # A tree grown on noise guesses no worse than the root, so among many sizes one wins by luck.
    # Hence the lead, which grows with the tree. Squared error punishes such a tree by itself.
    lead = 0.5 + np.log(leaves)
    return min(
        losses[ERRORS].smallest_within(0.25, lead),
        losses[BALANCED].smallest_within(1.0, lead),
        losses[SQUARED].smallest_within(0.0),
    )


def _size_for_numbers(losses: list[_Loss]) -> int:
    return losses[SQUARED].smallest_within(0.1)


def size_by_folds(grower: Grower, folds: list[Fold], share: float) -> tuple[Tree, SizeCurve | None]:
    """Grow a tree on all the rows, and prune it as the trees grown on the folds advise.

    `share` is the `least_share`.
    """
    training, rows = grower.training, grower.training.all_rows()
    if not folds:
        return grower.grow(rows), None
    least = least_alpha(grower.impurity(), share) if share else 0.0
    path = Path(grower.grow(rows, least), least)

    def try_fold(fold: Fold) -> list[Trial]:
        train, test = fold
        held_out = held_out_of(training, test)._replace(positions=test if share else None)
        n_parts = -(-PARTS // len(folds)) if share or len(folds) == 1 else 1
        return path.try_on(pruned_unless_zero(grower.grow(train, least), least), held_out, n_parts)

    # A large table's own growth keeps every thread busy.
    tried = map(try_fold, folds) if grower.uses_bins else training.workers.map(try_fold, folds)
    trials = [trial for parts in tried for trial in parts]
    rounds = sum(trial.weight for trial in trials) * training.weight_unit / path.tree.weight[0]
    return path.choose(trials, max(rounds, 1.0))


def size_by_validation(
    tree: Tree, held_out: HeldOut, large: bool = False
) -> tuple[Tree, SizeCurve]:
    path = Path(tree, least_alpha(tree.impurity[0]) if large else 0.0)
    return path.choose(path.try_on(path.tree, held_out, PARTS))


def _average(trials: list[Trial], rounds: float) -> list[_Loss]:
    """`rounds` is how often each row was held out: a second time doesn't make it a second row."""
    weight = sum(trial.weight for trial in trials)
    mean = np.sum([trial.losses for trial in trials], axis=0) / weight
    unit = mean.max() or 1.0  # so that squares neither overflow nor vanish
    strays = np.array([trial.losses - trial.weight * mean for trial in trials]) / weight / unit
    variance = (strays**2).sum(axis=0) * rounds * len(trials) / max(len(trials) - 1, 1)
    return [_Loss(*pair) for pair in zip(mean, np.sqrt(variance) * unit, strict=True)]


class Path:
    """The pruned trees on offer, from the largest to the root."""

    def __init__(self, tree: Tree, least: float = 0.0) -> None:
        """None is pruned at an alpha under `least`."""
        tree = pruned_unless_zero(tree, least)
        self.tree, self.node_alphas = tree, node_alphas(tree)
        self.alphas, self.leaves, _ = pruning_path(tree, self.node_alphas)
        self.alphas[0] = least
        # Each tree is best over a range of alphas; other trees are pruned at its middle.
        self.typical = np.r_[np.sqrt(self.alphas[:-1]) * np.sqrt(self.alphas[1:]), np.inf]
        if self.leaves[0] < tree.n_leaves:
            # The first has lost the splits that gain nothing, which `ccp_alpha=0` would keep.
            self.alphas[0] = self.alphas[1] / 2 if len(self.alphas) > 1 else np.finfo(float).eps

    def try_on(self, tree: Tree, rows: HeldOut, n_parts: int) -> list[Trial]:
        """Score `tree`, pruned to match every size on offer, on each part of the rows."""
        alphas = self.node_alphas if tree is self.tree else node_alphas(tree)
        # A node is a leaf from the alpha that collapses it to the one that collapses its parent.
        n_sizes = len(self.typical)
        begins = self.typical.searchsorted(alphas * (1 - SAME_ALPHA))
        ends = np.append(n_sizes, begins[tree.parent[1:]])
        ever = np.flatnonzero(begins < ends)
        begins, ends = begins[ever], ends[ever]
        reached, trials = resting_nodes(tree, rows.matrix), []
        parts = (np.arange(len(reached)) if rows.positions is None else rows.positions) % n_parts
        for number in np.flatnonzero(np.bincount(parts)):
            part = parts == number if n_parts > 1 else slice(None)
            losses = node_losses(tree, reached[part], rows.y[part], rows.weights[part])
            changes = [
                np.bincount(begins, loss, n_sizes + 1) - np.bincount(ends, loss, n_sizes + 1)
                for loss in losses[:, ever]
            ]
            totals = np.maximum(np.cumsum(changes, axis=1)[:, :-1], 0.0)
            trials.append(Trial(totals, float(rows.weights[part].sum())))
        return trials

    def choose(self, trials: list[Trial], rounds: float = 1.0) -> tuple[Tree, SizeCurve]:
        losses = _average(trials, rounds)
        if self.tree.schema.classes:
            chosen, shown, unit = _size_for_classes(losses, self.leaves), losses[ERRORS], 1.0
        else:
            chosen, shown = _size_for_numbers(losses), losses[SQUARED]
            unit = shown.mean[-1] or 1.0  # R² is measured against the root
        curve = self._curve(1 - shown.mean / unit, shown.standard_error / unit, chosen)
        return pruned_at(self.tree, self.alphas[chosen], self.node_alphas), curve

    def _curve(self, scores: Array, errors: Array, chosen: int) -> SizeCurve:
        """Of a long path, only some sizes: densest among the small trees."""
        kept = np.arange(len(scores))
        if len(kept) > _CURVE_POINTS:
            spaced = len(kept) - np.geomspace(1, len(kept), _CURVE_POINTS).round().astype(int)
            kept = np.union1d(spaced, [chosen])
        alpha, leaves, score, error = (
            tuple(series[kept].tolist()) for series in (self.alphas, self.leaves, scores, errors)
        )
        return SizeCurve(alpha, leaves, score, error, int(kept.searchsorted(chosen)))
