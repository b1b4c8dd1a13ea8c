"""Whether a table changes over time, so that rows held out at random would flatter a tree."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cleartree.errors import InputError
from cleartree.reporting.evaluation import Evaluation
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Floats, Tree
from cleartree.workflow.dataset import Dataset, LabelledRows
from cleartree.workflow.identifiers import is_birth_date, is_named_as_time
from cleartree.workflow.learning import Learned, Learner

_FILLED, _IN_ORDER = 0.9, 0.99
_FEWEST_PERIODS = 3
_SCORES = ("accuracy", "auc", "f1", "r2", "rmse")
_LEAST_FALL = 0.02
_MARGIN = 1.2
"""Times the reach of a 95% interval: chance goes so far one way about once in a hundred."""


class Drift(NamedTuple):
    """What came of holding out the latest rows."""

    column: str
    is_sorted: bool
    """Whether the table is sorted by the column; if not, the tree tests it."""
    learned: Learned
    """What to go on with: divided by time if a score has `fallen`, and else as before."""
    fallen: str | None
    usual: Evaluation
    latest: Evaluation
    """The two that were compared. For a big table, both come from a sample of it."""

    @property
    def scores(self) -> dict[str, Evaluation]:
        """Those of the division that was not kept."""
        return {"random": self.usual} if self.fallen else {"latest": self.latest}


def tried_on_latest(
    learner: Learner, dataset: Dataset, learned: Learned, progress: Callable[[float], None] | None
) -> Drift | None:
    """Learn again without the latest rows, if a date gives cause to, and score on those."""
    if not learned.holds_out_at_random or not (
        found := _suspect(learned.model.tree, dataset.sample)
    ):
        return None
    (column, is_sorted), sample, alike = found, dataset.sampled(), learner.like(learned.model)
    by_time = replace(learned.division, time=column)
    try:
        at_random = learned if sample is dataset else alike.learn(sample, learned.division)
        in_order = alike.learn(sample.timed_by(column), by_time)
        usual, latest = at_random.test_scores(), in_order.test_scores()
    except InputError:  # The earlier rows lack the class of interest, or all the later classes.
        return None
    if fallen := _fallen_score(usual, latest):
        whole = dataset.timed_by(column)
        learned = in_order if sample is dataset else alike.learn(whole, by_time, progress)
    return Drift(column.name, is_sorted, learned, fallen, usual, latest)


def _suspect(tree: Tree, sample: LabelledRows) -> tuple[Column, bool] | None:
    """The date that the table is sorted by (True), or else the one that the tree leans on most."""
    importances, found = tree.importances(), []
    for at, (column, cells) in enumerate(zip(sample.X.columns, sample.X.values.T, strict=True)):
        is_date = column.kind in (Kind.DATE, Kind.DATETIME) and not is_birth_date(column.name)
        if not (is_date or (column.kind is Kind.NUMBER and is_named_as_time(column.name))):
            continue
        times = cells[~np.isnan(cells)]
        if len(times) < _FILLED * len(cells) or len(np.unique(times)) < _FEWEST_PERIODS:
            continue
        if (in_order := _is_sorted(times)) or (is_date and at in tree.features_used):
            kind = Kind.DATETIME if is_date else Kind.NUMBER
            found.append(((in_order, importances[at]), (Column(column.name, kind), in_order)))
    return max(found, key=lambda one: one[0])[1] if found else None


def _is_sorted(times: Floats) -> bool:
    """Either way, but for a few strays. Runs that start again, as one a customer, don't count."""
    steps = np.diff(times[:: max(len(times) // 200, 1)])
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(min(rises, falls) <= (1 - _IN_ORDER) * (rises + falls))


def _fallen_score(usual: Evaluation, latest: Evaluation) -> str | None:
    """The first score that is clearly worse on the latest rows, if any is."""
    for name in _SCORES:
        if name not in usual.intervals or name not in latest.intervals:
            continue
        before, after = usual.scores[name], latest.scores[name]
        # For an error, worse is higher, and the size of a change is relative.
        sign, unit = (-1, before) if name == "rmse" else (1, 1)
        low, high = usual.intervals[name][::sign][0], latest.intervals[name][::sign][1]
        chance = _MARGIN * math.hypot(before - low, high - after)
        if sign * (before - after) > max(chance, _LEAST_FALL * unit):
            return name
    return None
