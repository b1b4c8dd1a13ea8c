"""95% intervals: how far a score might move on another sample of rows like these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cleartree.metrics.moments import ERROR, ERROR_SQUARED, STRAY_SQUARED, Moments, unit_of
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


class Clusters(NamedTuple):
    """Rows that tell less than their number, being copies or those of one customer."""

    groups: Ints
    """A number from 0 for each row, which those of a cluster share."""
    correlation: float
    """Of the rows in a cluster: 1 for copies."""


def _sum_of_squares(values: Any) -> float:
    return float(np.einsum("i,i", values, values))  # BLAS would start its threads


@dataclass(frozen=True, eq=False)
class Evidence:
    """What scored rows are worth: uneven weights, and copies of a row, tell less."""

    totals: Floats
    """The weight of all rows. Then, if a class is positive: of the rows that are of it, are
    predicted to be, are either, and are not of it."""
    squares: Floats
    """For the same sets, the sum of the squared weights of their rows, and more for clusters."""
    unit: float
    """What the weights were divided by."""

    @classmethod
    def of_rows(
        cls, weights: Floats, clusters: Clusters | None, sides: tuple[Flags, Flags] | None = None
    ) -> "Evidence":
        """`sides` are the rows that are, and are predicted to be, of the positive class."""
        unit = unit_of(weights.max())
        weights, sums = weights / unit, []
        sets: list[Any] = [] if sides is None else [*sides, sides[0] | sides[1], ~sides[0]]
        for among in (True, *sets):
            own = weights * among
            squares = _sum_of_squares(own)
            if clusters is not None:
                whole = _sum_of_squares(np.bincount(clusters.groups, own))
                squares += clusters.correlation * (whole - squares)
            sums.append((own.sum(), squares))
        totals, squares = np.transpose(sums)
        return cls(totals, squares, unit)

    @classmethod
    def merged(cls, parts: Sequence["Evidence"]) -> "Evidence":
        unit = max(part.unit for part in parts)
        totals = np.sum([part.totals * (part.unit / unit) for part in parts], axis=0)
        squares = np.sum([part.squares * (part.unit / unit) ** 2 for part in parts], axis=0)
        return cls(totals, squares, unit)

    def discounted(self, design_effect: float) -> "Evidence":
        """Worth so many times fewer rows, as when clusters lie across partitions."""
        return Evidence(self.totals, self.squares * design_effect, self.unit)

    @property
    def sizes(self) -> list[float]:
        """Kish's effective number of rows in each set."""
        return list((self.totals**2 / np.where(self.squares > 0, self.squares, np.inf)).tolist())


def positive_intervals(scores: dict[str, float], evidence: Evidence) -> dict[str, Interval]:
    _, actual, claimed, either, others = evidence.sizes
    # F1 is 2J / (1 + J), where J is the share that is right of the rows in either set.
    low, high = wilson(scores["f1"] / (2 - scores["f1"]), either)
    found = {
        "precision": wilson(scores["precision"], claimed),
        "recall": wilson(scores["recall"], actual),
        "f1": (2 * low / (1 + low), 2 * high / (1 + high)),
    }
    if "auc" in scores:
        found["auc"] = _auc_interval(scores["auc"], actual, others)
    return found


def _auc_interval(auc: float, positives: float, negatives: float) -> Interval:
    """Wilson's, on the number of rows that would give Hanley and McNeil's variance."""
    pairs = 1 + (positives - 1) * (1 - auc) / (2 - auc) + (negatives - 1) * auc / (1 + auc)
    return wilson(auc, positives * negatives / pairs)


def number_intervals(
    scores: dict[str, float], moments: Moments, evidence: Evidence
) -> dict[str, Interval]:
    """By the delta method, on a log scale because errors are skewed and never below zero."""
    moments, rows = moments.about_mean(), evidence.sizes[0]
    if rows < 2 or not scores["rmse"]:
        return {}

    def relative(term: int) -> Floats:
        """A loss over its mean, less one, as a blend of the terms."""
        terms = np.eye(len(moments.products))
        return np.asarray(terms[term] / moments.mean(term) - terms[0])

    def around(score: float, influence: Floats) -> Interval:
        variance = max(float(influence @ moments.products @ influence), 0) / (rows - 1)
        factor = float(np.exp(_Z * variance**0.5))
        return score / factor, score * factor

    found = {
        "rmse": around(scores["rmse"], relative(ERROR_SQUARED) / 2),
        "mae": around(scores["mae"], relative(ERROR)),
    }
    if scores["baseline"]:
        low, high = around(1 - scores["r2"], relative(ERROR_SQUARED) - relative(STRAY_SQUARED))
        found["r2"] = (1 - high, 1 - low)
    return found
