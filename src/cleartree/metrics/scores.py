"""How well predictions match the truth."""

import numpy as np

from cleartree.metrics.moments import ERROR, ERROR_SQUARED, STRAY_SQUARED, Moments
from cleartree.tree.tree import Floats, Ints


def cross_table(rows: Ints, columns: Ints, weights: Floats, shape: tuple[int, int]) -> Floats:
    """The weight that has each pair of codes."""
    cells = np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1])
    return np.asarray(cells, np.float64).reshape(shape)


def class_scores(confusion: Floats) -> dict[str, Floats]:
    """Each class's precision, recall and F1. A ratio with nothing to divide by is 0."""
    right, actual, claimed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)

    def ratio(part: Floats, whole: Floats) -> Floats:
        return part / np.where(whole > 0, whole, np.inf)

    return {
        "precision": ratio(right, claimed),
        "recall": ratio(right, actual),
        "f1": ratio(right, actual / 2 + claimed / 2),
    }


def area_under_curve(scores: Floats, positives: Floats, negatives: Floats) -> float | None:
    """The chance that a positive row outscores a negative one, a tie counting half.

    The last two arrays give the weight that has each score. None if either is empty.
    """
    if not positives.any() or not negatives.any():
        return None
    rank = np.unique(scores, return_inverse=True)[1]
    high, low = (np.bincount(rank, side) / side.sum() for side in (positives, negatives))
    return min(float(high @ (np.cumsum(low) - low / 2)), 1.0)


def number_scores(moments: Moments) -> dict[str, float]:
    """R², RMSE, MAE, and as `baseline` the RMSE of always guessing the mean.

    Where the truth is constant, R² is 1 if it is met and 0 if not.
    """
    rmse = moments.mean(ERROR_SQUARED) ** 0.5 * moments.error_unit
    spread = moments.about_mean().mean(STRAY_SQUARED) ** 0.5 * moments.stray_unit
    return {
        "r2": 1 - (rmse / spread) * (rmse / spread) if spread else float(rmse == 0),
        "rmse": rmse,
        "mae": moments.mean(ERROR) * moments.error_unit,
        "baseline": spread,
    }
