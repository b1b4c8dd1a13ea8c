"""How well predictions match the truth."""

import numpy as np

from cleartree.tree.tree import Floats, Ints


def confusion_matrix(truth: Ints, predicted: Ints, weights: Floats, size: int) -> Floats:
    """A row for each true class, a column for each predicted one."""
    cells = np.bincount(truth * size + predicted, weights, size * size)
    return np.asarray(cells, np.float64).reshape(size, size)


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
    high, low = (np.bincount(rank, side / side.sum()) for side in (positives, negatives))
    return min(float(high @ (np.cumsum(low) - low / 2)), 1.0)


def number_scores(truth: Floats, predicted: Floats, weights: Floats) -> dict[str, float]:
    """R², RMSE, MAE, and as `baseline` the RMSE of always guessing the mean.

    Where the truth is constant, R² is 1 if it is met and 0 if not.
    """
    errors, strays, unit = scaled_errors(truth, predicted, weights)
    squared, variance, absolute = (
        float(np.average(losses, weights=weights)) for losses in (errors**2, strays**2, abs(errors))
    )
    return {
        "r2": 1 - squared / variance if variance else float(squared == 0),
        "rmse": squared**0.5 * unit,
        "mae": absolute * unit,
        "baseline": variance**0.5 * unit,
    }


def scaled_errors(
    truth: Floats, predicted: Floats, weights: Floats
) -> tuple[Floats, Floats, float]:
    """The errors of the predictions and of the mean, and the unit that both are in."""
    # Dividing by a power of two is exact, and keeps the squares of huge or tiny numbers in range.
    largest = max(np.abs(truth).max(), np.abs(predicted).max())
    unit = float(np.ldexp(0.5, np.frexp(largest)[1]))
    shifted = truth / unit - truth[0] / unit  # so that a constant has no variance at all
    return predicted / unit - truth / unit, shifted - np.average(shifted, weights=weights), unit
