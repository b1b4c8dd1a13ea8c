"""Keeping the searched tree unless the greedy one does clearly better on held-out rows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.learn.grow.grower import Grower
from cleartree.learn.lookahead.plan_builder import MOST_LEAVES
from cleartree.learn.lookahead.planned import PlannedNode
from cleartree.learn.lookahead.search import EFFORT, most_leaves, search
from cleartree.learn.predict import resting_nodes
from cleartree.learn.prune.cost_complexity import pruned_unless_zero
from cleartree.learn.prune.folds import Fold
from cleartree.learn.prune.losses import row_losses
from cleartree.learn.prune.sizing import PARTS, HeldOut, Path, held_out_of, size_by_validation
from cleartree.tree.model import SizeCurve
from cleartree.tree.tree import Tree

N_FOLDS = 3
_ENOUGH_HELD_OUT = 4_000


class Sized(NamedTuple):
    """A pruned tree and, if held-out rows chose its size, their scores at each size."""

    tree: Tree
    curve: SizeCurve | None


def comparison_folds(folds: list[Fold]) -> list[Fold]:
    """The first folds that hold out enough rows to tell two trees apart."""
    held_out = np.cumsum([len(test) for _, test in folds])
    return folds[: 1 + int(held_out.searchsorted(_ENOUGH_HELD_OUT))]


def grow_searched(grower: Grower, rows: Array, effort: float = EFFORT) -> Tree:
    """Search for a plan, and grow the unpruned tree of these rows along it."""
    training = grower.training
    plan, whole = search(training, rows, effort), most_leaves(training) <= MOST_LEAVES
    root = PlannedNode(rows, training.root_state(), plan=plan, whole=whole)
    return training.in_users_units(grower.grow_from(root))


def compare_on_validation(grower: Grower, greedy: Tree, rows: HeldOut) -> Sized | None:
    """The searched tree, sized on these rows; None if the greedy one does clearly better."""
    searched = Sized(*size_by_validation(grow_searched(grower, grower.training.all_rows()), rows))
    return searched if _wins(searched.tree, [(searched.tree, greedy, rows)]) else None


def compare_on_folds(
    grower: Grower, greedy: Sized, folds: list[Fold], alpha: float
) -> Sized | None:
    """The searched tree; None if greedy growth does clearly better on the folds.

    It is pruned as `greedy` was: to a size that the folds choose, or at `alpha`.
    """
    training, rows = grower.training, grower.training.all_rows()
    effort = EFFORT * min(N_FOLDS / len(folds), 1)
    jobs = [(rows, float(EFFORT)), *((train, effort) for train, _ in folds)]
    tree, *searched_trees = training.workers.map(lambda job: grow_searched(grower, *job), jobs)
    greedy_trees = training.workers.map(lambda fold: grower.grow(fold[0]), folds)
    held_out = [held_out_of(training, test) for _, test in folds]
    if greedy.curve is None:
        searched, searched_alpha, greedy_alpha = (
            Sized(pruned_unless_zero(tree, alpha), None),
            alpha,
            alpha,
        )
    else:
        path, parts = Path(tree), 1 if len(folds) > 1 else PARTS
        trials = [path.try_on(*pair, parts) for pair in zip(searched_trees, held_out, strict=True)]
        rounds = max(sum(len(test) for _, test in folds) / len(rows), 1.0)
        tree, curve = path.choose([trial for some in trials for trial in some], rounds)
        searched = Sized(tree, curve)
        searched_alpha, greedy_alpha = _typical_alpha(curve), _typical_alpha(greedy.curve)
    comparisons = (
        (pruned_unless_zero(one, searched_alpha), pruned_unless_zero(other, greedy_alpha), test)
        for one, other, test in zip(searched_trees, greedy_trees, held_out, strict=True)
    )
    return searched if _wins(searched.tree, comparisons) else None


def _wins(searched: Tree, comparisons: Iterable[tuple[Tree, Tree, HeldOut]]) -> bool:
    """Whether to keep the searched tree.

    Each comparison has a searched tree, a greedy one, and rows that neither grew on.
    """
    if len(searched.nodes) == 1:  # the search found nothing
        return False
    worse = np.concatenate([_losses(a, rows) - _losses(b, rows) for a, b, rows in comparisons])
    worse /= np.abs(worse).max() or 1.0  # so that squares neither overflow nor vanish
    # Searching usually helps, and a few hundred rows often can't show it: so the greedy tree must
    # lead by a standard error.
    return bool(worse.sum() < np.sqrt((worse**2).sum()) * (1 - 1e-9))


def _losses(tree: Tree, rows: HeldOut) -> Array:
    """Each row's weighted loss. For classes, squared error is added to errors to steady them."""
    leaves = resting_nodes(tree, rows.matrix)
    error_cost = 1.0 if tree.schema.classes else None
    return np.asarray(rows.weights * row_losses(tree.value, leaves, rows.y, error_cost))


def _typical_alpha(curve: SizeCurve) -> float:
    """The middle of the range over which the chosen size is the best."""
    low, high = (*curve.alpha, np.inf)[curve.chosen : curve.chosen + 2]
    return float(np.sqrt(low) * np.sqrt(high)) if high < np.inf else np.inf
