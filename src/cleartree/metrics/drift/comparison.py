"""All the tests of a check, each made if the model and the rows allow it."""

from dataclasses import dataclass

import pandas as pd

from cleartree.io.notes import Note
from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.column_tally import profiles_of
from cleartree.metrics.drift.columns import column_drifts, spelling_drifts
from cleartree.metrics.drift.periods import by_period
from cleartree.metrics.drift.scores import Estimates, expected_scores, period_drifts, score_drifts
from cleartree.metrics.drift.segments import Segments
from cleartree.metrics.drift.shares import FEWEST_ROWS
from cleartree.metrics.drift.table_tally import TableTally
from cleartree.tree.model import Model
from cleartree.tree.observed import Weighted
from cleartree.tree.profile import ByColumn


@dataclass(frozen=True, eq=False)
class Comparison:
    model: Model
    tally: TableTally
    profiles: ByColumn
    segments: Segments
    periods: pd.DataFrame | None
    expected: Estimates
    """Empty if there is no honest expectation."""
    drifts: list[Drift]
    """Alarms first."""
    moved_dates: list[Drift]
    """These are to be expected of next month's rows, and so are no findings."""
    unchecked: list[str]
    """Why some tests could not be made: the keys of phrases, less the prefix."""


def compare(
    model: Model, tally: TableTally, scores: Estimates, notes: list[Note], *, weighted: bool
) -> Comparison:
    """`scores` and the reader's `notes` are of the new rows, which may be `weighted`."""
    tree, profiles, has_target = model.tree, profiles_of(model), tally.scored is not None
    segments = Segments(model, tally, weighted)
    periods = None if tally.times is None else by_period(tally.times)
    weighed = tree.observed.weighted
    # Format 1 has no rates without the class weights in them.
    class_weighted = model.profile is None and model.parameters.get("class_weight") is not None
    class_weighted &= weighed is not Weighted.NOTHING
    lacks_weights = weighed is not Weighted.NOTHING and not weighted and not class_weighted
    comparable = tree.counted and not class_weighted and not lacks_weights
    expected = expected_scores(model) if comparable else {}
    reasons = {
        "few rows": tally.rows < FEWEST_ROWS,
        "written": not tree.counted,
        "profile": tree.counted and model.profile is None,
        "target" if tree.schema.target else "unnamed target": not has_target,
        "weights": lacks_weights and (has_target or weighed is Weighted.EVERYTHING),
        "class weights": class_weighted and has_target,
        "scores": has_target and not expected and not lacks_weights,
    }

    changes = column_drifts(tree, profiles, tally.columns)
    dates = [drift for drift in changes if drift.kind == "dates"]
    drifts = [drift for drift in changes if drift.kind != "dates"]
    explained = any(drift.alarm for drift in drifts)
    drifts += spelling_drifts(tree, notes, tally.rows, {drift.column for drift in drifts})
    if tree.counted and (comparable or not (weighted or weighed is Weighted.EVERYTHING)):
        drifts += (moved := segments.share_drifts())
        if moved and model.profile is None and not explained:
            drifts.append(Drift("tests", moved[0].alarm, 0.0, 0.0, segments.most_moved_column()))
    if has_target:
        drifts += segments.new_class_drifts()
        rates = segments.rate_drifts(model.positive_class) if comparable else []
        # A broken column upsets the nodes below its tests, whose conditions would blame others.
        drifts += [drift for drift in rates if not (explained and drift.kind == "node rate")]
        drifts += score_drifts(expected, scores, segments.worth / tally.worth)
        if periods is not None:
            by_rate = comparable and has_one_figure(model)
            drifts += period_drifts(model, periods, segments.worth, by_rate)
    drifts.sort(key=lambda drift: not drift.alarm)
    unchecked = [reason for reason, holds in reasons.items() if holds]
    return Comparison(model, tally, profiles, segments, periods, expected, drifts, dates, unchecked)


def has_one_figure(model: Model) -> bool:
    """Whether one rate or mean sums the target up, which needs a class of interest or a number."""
    return model.positive_class is not None or not model.tree.schema.classes
