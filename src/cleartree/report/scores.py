"""How well predictions match the truth."""

import numpy as np

from cleartree.tree.tree import Floats, Ints

Scores = dict[str, float]


def class_scores(truth: Ints, predicted: Ints, positive: int | None) -> Scores:
    """Accuracy, with the precision, recall and F1 of the class numbered `positive`.

    Without one, those are plain means over the classes that occur or are predicted. A ratio
    with nothing to divide by is 0.
    """
    size = max(int(truth.max()), int(predicted.max()), positive or 0) + 1
    actual = np.bincount(truth, minlength=size)
    claimed = np.bincount(predicted, minlength=size)
    right = np.bincount(truth[truth == predicted], minlength=size)
    scored = np.flatnonzero(actual + claimed) if positive is None else np.array([positive])

    def mean_ratio(part: Ints, whole: Ints) -> float:
        return float(np.mean(part[scored] / np.maximum(whole[scored], 1)))

    return {
        "accuracy": float(right.sum() / len(truth)),
        "precision": mean_ratio(right, claimed),
        "recall": mean_ratio(right, actual),
        "f1": mean_ratio(2 * right, actual + claimed),
    }


def number_scores(truth: Floats, predicted: Floats) -> Scores:
    """R², RMSE and MAE. Where the truth is constant, R² is 1 if it is met and 0 if not."""
    # Dividing by a power of two is exact, and keeps the squares of huge or tiny numbers in range.
    largest = max(np.abs(truth).max(), np.abs(predicted).max())
    unit = float(np.ldexp(0.5, np.frexp(largest)[1]))
    errors = predicted / unit - truth / unit
    squared = float(np.mean(errors**2))
    constant = truth.min() == truth.max()
    return {
        "r2": float(squared == 0) if constant else 1 - squared / float(np.var(truth / unit)),
        "rmse": squared**0.5 * unit,
        "mae": float(np.mean(np.abs(errors))) * unit,
    }
