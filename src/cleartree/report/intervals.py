"""95% intervals: how far a score might move on another sample of rows like these."""

from dataclasses import dataclass

import numpy as np

from cleartree.report.scores import scaled_errors
from cleartree.tree.tree import Flags, Floats, Ints

Interval = tuple[float, float]

_Z = 1.959963984540054


def wilson(share: float, rows: float) -> Interval:
    """Wilson's interval for a share of so many rows."""
    if not rows:
        return 0.0, 1.0
    pull = _Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = (pull * max(share * (1 - share), 0) + pull**2 / 4) ** 0.5 / (1 + pull)
    return min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What scored rows are worth: uneven weights, and copies of a row, tell less."""

    weights: Floats
    groups: Ints | None = None
    """A number a row, which copies share."""

    def size(self, among: Flags | slice = slice(None)) -> float:
        """Kish's effective number of rows."""
        weights = self.weights[among] / self.weights.max()
        if self.groups is not None:
            weights = np.bincount(self.groups[among], weights).astype(np.float64)
        return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0


def positive_intervals(
    scores: dict[str, float], actual: Flags, claimed: Flags, evidence: Evidence
) -> dict[str, Interval]:
    """For the scores of one class, given the rows that are of it and those predicted to be."""
    # F1 is 2J / (1 + J), where J is the share that is right of the rows in either set.
    low, high = wilson(scores["f1"] / (2 - scores["f1"]), evidence.size(actual | claimed))
    found = {
        "precision": wilson(scores["precision"], evidence.size(claimed)),
        "recall": wilson(scores["recall"], evidence.size(actual)),
        "f1": (2 * low / (1 + low), 2 * high / (1 + high)),
    }
    if "auc" in scores:
        found["auc"] = _auc_interval(scores["auc"], evidence.size(actual), evidence.size(~actual))
    return found


def _auc_interval(auc: float, positives: float, negatives: float) -> Interval:
    """Wilson's, on the number of rows that would give Hanley and McNeil's variance."""
    pairs = 1 + (positives - 1) * (1 - auc) / (2 - auc) + (negatives - 1) * auc / (1 + auc)
    return wilson(auc, positives * negatives / pairs)


def number_intervals(
    scores: dict[str, float], truth: Floats, predicted: Floats, evidence: Evidence
) -> dict[str, Interval]:
    """By the delta method, on a log scale because errors are skewed and never below zero."""
    errors, strays, _ = scaled_errors(truth, predicted, evidence.weights)
    rows = evidence.size()
    if rows < 2 or not (errors**2).any():
        return {}

    def relative(losses: Floats) -> Floats:
        return losses / float(np.average(losses, weights=evidence.weights)) - 1

    def around(score: float, influence: Floats) -> Interval:
        variance = np.average(influence**2, weights=evidence.weights) / (rows - 1)
        factor = float(np.exp(_Z * variance**0.5))
        return score / factor, score * factor

    found = {
        "rmse": around(scores["rmse"], relative(errors**2) / 2),
        "mae": around(scores["mae"], relative(np.abs(errors))),
    }
    if scores["baseline"]:
        low, high = around(1 - scores["r2"], relative(errors**2) - relative(strays**2))
        found["r2"] = (1 - high, 1 - low)
    return found
