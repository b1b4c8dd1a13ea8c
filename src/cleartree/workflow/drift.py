"""Whether a table changes over time, so that rows held out at random would flatter a tree."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cleartree.data.division import FEWEST_ROWS
from cleartree.errors import InputError
from cleartree.reporting.evaluation import Evaluation
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Floats, Tree
from cleartree.workflow.dataset import Dataset, LabelledRows
from cleartree.workflow.evaluating import evaluation_of, tallied
from cleartree.workflow.holdout import Division, Part, divide
from cleartree.workflow.identifiers import is_birth_date, is_named_as_time
from cleartree.workflow.learning import Learned, Learner
from cleartree.workflow.timeline import are_written_dates, times_if_any

_FILLED, _IN_ORDER = 0.9, 0.99
_FEWEST_PERIODS = 3
_SCORES = ("accuracy", "auc", "f1", "mae")
"""Not R² or RMSE, which a few extreme rows move far more often than their intervals say."""
_LEAST_FALL = 0.02
_MARGIN = 1.2
"""Times the reach of a 95% interval: chance goes so far one way about once in a hundred."""


class LatestTrial(NamedTuple):
    """How one tree did on the latest rows, and on earlier ones that it had not seen either."""

    column: Column
    is_sorted: bool
    """Whether the table is sorted by the column; if not, a tree tests it."""
    earlier: Evaluation
    latest: Evaluation

    @property
    def fallen(self) -> str | None:
        """The first score that is clearly worse on the latest rows, if any is."""
        for name in _SCORES:
            if name not in self.earlier.intervals or name not in self.latest.intervals:
                continue
            before, after = self.earlier.scores[name], self.latest.scores[name]
            # For an error, worse is higher, and the size of a change is relative.
            sign, unit = (-1, before) if name == "mae" else (1, 1)
            low, high = (
                self.earlier.intervals[name][::sign][0],
                self.latest.intervals[name][::sign][1],
            )
            chance = _MARGIN * math.hypot(before - low, high - after)
            if sign * (before - after) > max(chance, _LEAST_FALL * unit):
                return name
        return None

    @property
    def scores(self) -> dict[str, Evaluation]:
        """Those of the kind of rows that were not held out in the end."""
        return {"earlier": self.earlier} if self.fallen else {"latest": self.latest}


def learn_minding_drift(
    learner: Learner,
    dataset: Dataset,
    division: Division,
    idle_time: Column | None,
    progress: Callable[[float], None] | None,
) -> tuple[Learned, LatestTrial | None]:
    """Hold out the latest rows instead of random ones, if they prove clearly harder.

    A big table is tried on its sample, so that it is learned from only once.
    """
    learned = drift = None
    open_choice = "test" in division.shares and division.time is None
    if (
        open_choice
        and dataset.summary.rows >= FEWEST_ROWS
        and (dates := _dates(dataset.sample, idle_time))
    ):
        sample = dataset.subset(dataset.sample)
        if len(dataset.sample.y) == dataset.summary.rows and not dataset.large:
            learned = learner.learn(dataset, division, progress)
        # So few rows may lack the class of interest, or the earlier ones all the later classes.
        with suppress(InputError):
            if not (suspect := next((date for date in dates if dates[date]), None)):
                tree = (learned or learner.learn(sample, division)).model.tree
                suspect = _most_tested(tree, list(dates))
            if suspect:
                drift = LatestTrial(
                    suspect, dates[suspect], *_try(learner, sample, division, suspect)
                )
    if drift and drift.fallen:
        by_time = replace(division, time=drift.column)
        return learner.learn(dataset.timed_by(drift.column), by_time, progress), drift
    return learned or learner.learn(dataset, division, progress), drift


def _dates(sample: LabelledRows, idle_time: Column | None) -> dict[Column, bool]:
    """The columns that may say when a row was, and whether the table is sorted by each."""
    offered = [(idle_time, sample.times, False)] if idle_time else []
    for at, (column, cells) in enumerate(zip(sample.X.columns, sample.X.values.T, strict=True)):
        name = column.name
        if column.kind is Kind.NUMBER and is_named_as_time(name, loosely=True):
            # 202403, 20240304 and seconds since 1970 are dates. A year may be a car's or a house's.
            is_date = bool(
                np.fmin.reduce(cells) > 190_000
                and np.fmax.reduce(cells) < 1.5 * np.fmin.reduce(cells)
            )
            offered += [(Column(name), cells, is_date)] * (is_date or is_named_as_time(name))
        elif column.kind in (Kind.DATE, Kind.DATETIME) or are_written_dates(column.categories[:20]):
            date = Column(name, Kind.DATETIME)
            offered += [(date, times_if_any(date, sample.X.raw(at)), True)] * (
                not is_birth_date(name)
            )
    found = {}
    for column, cells, in_any_order in offered:
        assert cells is not None
        times = cells[~np.isnan(cells)]
        usable = len(times) >= _FILLED * len(cells) and len(np.unique(times)) >= _FEWEST_PERIODS
        if usable and ((is_sorted := _is_sorted(times)) or in_any_order):
            found[column] = is_sorted
    return found


def _is_sorted(times: Floats) -> bool:
    """Either way, and but for a few strays."""
    steps = np.diff(times[:: max(len(times) // 200, 1)])
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(min(rises, falls) <= (1 - _IN_ORDER) * (rises + falls))


def _most_tested(tree: Tree, dates: list[Column]) -> Column | None:
    shares = dict(zip(tree.schema.names, tree.importances(), strict=True))
    return best if shares[(best := max(dates, key=lambda date: shares[date.name])).name] else None


def _try(
    learner: Learner, sample: Dataset, division: Division, date: Column
) -> tuple[Evaluation, Evaluation]:
    """One tree scores both kinds of rows: two would differ by their own luck as well."""
    by_time = replace(division, shares={"test": division.shares["test"]}, time=date)
    parts = divide(sample.timed_by(date), by_time).parts
    [earlier], [rows] = parts["train"].rows.compute(), sample.partitions.compute()
    model, _, divided = learner.learn(sample.subset(rows.take(earlier.positions)), division)

    def scores(among: dict[str, Part]) -> Evaluation:
        if "test" not in among:
            raise InputError("There are too few rows to hold any out.")
        return evaluation_of(model, tallied(model, among["test"])[0])

    return scores(divided.parts), scores(parts)
