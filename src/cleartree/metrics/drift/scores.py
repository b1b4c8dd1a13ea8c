"""Whether the tree scores as well as it should, on all the new rows and in each period."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.segments import LARGE_GAP, gap_size
from cleartree.metrics.drift.shares import FEWEST_ROWS, z_needed
from cleartree.metrics.intervals import Interval, wilson
from cleartree.tree.model import Estimate, Model
from cleartree.tree.tree import Floats

Estimates = dict[str, Estimate]

_ERRORS = ("rmse", "mae")


def estimates_of(
    scores: Mapping[str, float], intervals: Mapping[str, Interval], rows: float
) -> Estimates:
    """The scores that a check compares; none if there were too few rows to trust the intervals."""
    found = {
        # Rounded, so that the last bits of a sum don't reach the model file.
        name: Estimate(*(float(f"{one:.6g}") for one in (scores[name], *intervals[name])))
        for name in ("accuracy", "auc", "r2", *_ERRORS)
        if name in intervals and rows >= FEWEST_ROWS
    }
    return {name: one for name, one in found.items() if one.low <= one.value <= one.high}


def expected_scores(model: Model) -> Estimates:
    """What new rows should score: as held-out rows did, or else as the rows that chose the size.

    With neither there is no honest expectation, since a training score is too high.
    """
    curve, tree = model.curve, model.tree
    if model.held_out or curve is None or model.parameters.get("class_weight") is not None:
        return model.held_out
    # The chosen size was a lucky one, and the standard error comes from a few folds.
    score, reach = curve.score[curve.chosen], 3.5 * curve.standard_error[curve.chosen]
    if not math.isfinite(score + reach):
        return {}
    if tree.schema.classes:
        low, high = wilson(score, tree.observed.rows[0] / 5)
        low, high = min(low, score - reach), max(high, score + reach)
        return {"accuracy": Estimate(score, max(low, 0.0), min(high, 1.0))}
    r2 = Estimate(score, score - reach, min(score + reach, 1.0))
    errors = (math.sqrt(max(1 - one, 0) * tree.impurity[0]) for one in (score, r2.high, r2.low))
    return {"r2": r2, "rmse": Estimate(*errors)}


def score_drifts(expected: Estimates, actual: Estimates, worth: float) -> list[Drift]:
    """A fall in accuracy or AUC; or in all the scores of a regression, as outliers sway each.

    `worth` is what a new row counts for, beyond what the `actual` intervals allow for.
    """
    names = [name for name in expected if name in actual]
    worse = [name for name in names if _is_worse(name, expected[name], actual[name], worth)]
    if not worse or ("r2" in expected and (worse != names or "r2" not in names)):
        return []
    return [Drift("score", True, expected[worse[0]].value, actual[worse[0]].value, None, worse[0])]


def _is_worse(name: str, then: Estimate, now: Estimate, worth: float) -> bool:
    below, above = (abs(end - now.value) / math.sqrt(worth) for end in (now.low, now.high))
    if name in _ERRORS:
        gap, reach = now.value - then.value, math.hypot(then.high - then.value, below)
        matters = gap >= 0.2 * then.value
    else:
        gap, reach = then.value - now.value, math.hypot(then.value - then.low, above)
        # Near a perfect score, a small fall doubles the mistakes.
        matters = gap >= min(0.05, max(1 - then.value, 0.02))
    return matters and 1.96 * gap >= z_needed(2) * reach


def period_drifts(model: Model, sums: pd.DataFrame, worth: float, rates: bool) -> list[Drift]:
    """The periods that stand out from the others: by their loss or, if `rates`, by the gap between
    actual and expected. Flattery in the expectation is the same in all periods, and cancels."""
    sums = sums[sums["scored"] > 0]
    if len(sums) < 2:
        return []
    tree, z, found = model.tree, z_needed(4 * len(sums)), []
    loss, usual, loss_z = _against_the_rest(sums, "loss", worth)
    least = np.clip(usual, 0.02, 0.05) if tree.schema.classes else 0.25 * usual
    # A period may just have more rows from the segments that are hard to predict.
    beyond_mix = _against_the_rest(sums, "excess", worth)[2] >= z
    if (worse := beyond_mix & (loss_z >= z) & (loss - usual >= least)).any():
        at = int(np.where(worse, loss_z, 0).argmax())
        periods = [sums.index[at], *sums.index[worse].drop(sums.index[at])]
        figures = (1 - usual[at], 1 - loss[at]) if tree.schema.classes else (usual[at], loss[at])
        found.append(Drift("period score", True, figures[0], figures[1], None, periods))
    if rates:
        gap, usual, gap_z = _against_the_rest(sums, "gap", worth)
        expected = (sums["scored expected"] / sums["scored"]).to_numpy()
        beyond = np.abs(gap - np.clip(gap, np.minimum(usual, 0), np.maximum(usual, 0)))
        middle = expected + gap / 2
        size = gap_size(tree, beyond, np.maximum(middle * (1 - middle), 0.005))
        if (off := (np.abs(gap_z) >= z) & (size >= LARGE_GAP)).any():
            at = int(np.where(off, size, 0).argmax())
            periods = [sums.index[at], *sums.index[off].drop(sums.index[at])]
            actual = expected[at] + gap[at]
            found.append(Drift("period rate", True, expected[at], actual, None, periods))
    return found


def _against_the_rest(sums: pd.DataFrame, term: str, worth: float) -> tuple[Floats, Floats, Floats]:
    """A term's mean in each period, its mean in all the others, and the z score of the two."""
    own = sums[["scored rows", "scored", term, f"{term} squared"]].to_numpy().T
    rows, weight, total, squares = np.stack([own, own.sum(axis=1, keepdims=True) - own], axis=1)
    rows, mean = rows * worth, total / np.maximum(weight, 1e-300)
    variance = np.maximum((squares / np.maximum(weight, 1e-300) - mean**2).max(axis=0), 1e-300)
    z = (mean[0] - mean[1]) / np.sqrt(variance * (1 / rows).sum(axis=0))
    return mean[0], mean[1], np.where(rows.min(axis=0) >= FEWEST_ROWS, z, 0.0)
