"""Dividing a table into the rows that a tree learns from and those that it is only scored on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.data.division import (
    FEWEST_ROWS,
    FOLD_SALT,
    LAST_DRAW,
    EvenDraws,
    hashed_draws,
    is_large,
    parts_of,
    stratified_draws,
)
from cleartree.data.encoded import EncodedTable
from cleartree.data.grouping import Grouping
from cleartree.data.names import quoted
from cleartree.data.partitions import Partitions, Rows
from cleartree.data.repeats import Repeats
from cleartree.errors import InputError, Keyword
from cleartree.kernels.compile import Array
from cleartree.tree.schema import Column
from cleartree.tree.tree import Floats, Ints
from cleartree.workflow.dataset import Dataset, LabelledRows
from cleartree.workflow.timeline import time_text

FEWEST_GROUPS = 3
"""One to hold out, and two for the folds."""


@dataclass(frozen=True)
class Division:
    """How to divide a table."""

    shares: dict[str, float]
    """The share of the rows in "test" and in "validation", where it is not 0."""
    regression: bool
    seed: int = 0
    key: str | None = None
    """The column whose equal values stay together. With none, the copies of a row do."""
    grouping: Grouping = field(default_factory=Grouping)
    correlation: float = 1.0
    """Of the target, among rows that stay together."""
    time: Column | None = None
    """If given, the latest rows are held out."""
    test_from: float | None = None
    turn: float = 0.0
    """The draw at which the held-out rows start; each fold of a cross-validation has its own."""

    def keys(self, rows: LabelledRows, first_row: int) -> Array:
        return self.grouping.keys(rows.codes[self.key] if self.key else rows.hashes, first_row)


class PartRows(NamedTuple):
    """The rows that one partition gives to one part. The first fields are those of `Rows`."""

    X: EncodedTable
    y: pd.Series
    sample_weight: Floats | None = None
    groups: Array | None = None
    draws: Floats | None = None
    positions: Ints | None = None
    """Among all the rows that have a target, if that is known."""

    @property
    def for_learning(self) -> Rows:
        return Rows(*self[: len(Rows._fields)])


class Part(NamedTuple):
    rows: Partitions
    """Of `PartRows`."""
    correlation: float = 0.0
    """Of the rows that share a group, if each group lies in one partition."""
    design_effect: float = 1.0
    """Otherwise, how many rows tell as much as an independent one."""


class Divided(NamedTuple):
    parts: dict[str, Part]
    """One for each share that gets any row, and last "train", with the rest."""
    groups: Repeats
    """Of the rows that stay together."""
    latest_from: float | None
    """The earliest time that is held out, if time divided the rows."""


class _Drawn(NamedTuple):
    rows: PartRows
    draws: Floats
    times: Floats | None


@dataclass(frozen=True)
class _Rule:
    """How any partition's rows get their parts."""

    division: Division
    target_casts: tuple[str, ...]
    large: bool
    timeline: EvenDraws | None
    """Of the times, but for those from `test_from` on."""
    few_groups: EvenDraws | None
    """Of a large table's groups, if they are all known: a hash might hold out none of a few."""
    forced_to_train: tuple[float, ...] = ()
    """Draws that go to training anyway, so that no class is left with nothing to learn from."""

    def draw(self, rows: LabelledRows, first_row: int) -> _Drawn:
        y, division = reduce(pd.Series.astype, self.target_casts, rows.y), self.division
        keys, positions = division.keys(rows, first_row), first_row + np.arange(len(y))
        if not division.shares:
            draws = np.ones(len(y))
        elif self.timeline is not None:
            draws = self.by_time(rows.times)
        elif self.large:
            draws = self.by_key(keys)
        else:
            targets = y.to_numpy(np.float64) if division.regression else pd.factorize(y)[0]
            random = np.random.default_rng(division.seed)
            draws = stratified_draws(targets, division.regression, pd.factorize(keys)[0], random)
            # Even of a few large groups, one is held out and one is not.
            draws[draws == draws.min()], draws[draws == draws.max()] = 0.0, LAST_DRAW
            draws = ((draws - division.turn) % 1).round(13) if division.turn else draws
        return _Drawn(PartRows(rows.X, y, rows.weights, keys, None, positions), draws, rows.times)

    def by_key(self, keys: Array) -> Floats:
        few = self.few_groups
        return hashed_draws(keys, self.division.seed) if few is None else few.of(keys)

    def by_time(self, times: Any) -> Floats:
        assert self.timeline is not None
        draws, start = self.timeline.of(times), self.division.test_from
        if start is None:
            return draws
        share = self.division.shares["test"]
        return np.where(times >= start, 0.0, share + (1 - share) * draws)

    def parts(self, draws: Floats) -> Ints:
        """For each draw, its part's place in `shares`; training comes last."""
        draws = np.where(np.isin(draws, self.forced_to_train), 1.0, draws)
        return parts_of(draws, self.division.shares.values())

    def count(self, drawn: _Drawn) -> Ints:
        return np.bincount(self.parts(drawn.draws), minlength=len(self.division.shares) + 1)

    def take(self, drawn: _Drawn, place: int) -> PartRows:
        if not self.division.shares:
            return drawn.rows
        rows = np.flatnonzero(self.parts(drawn.draws) == place)
        return PartRows._make(None if own is None else own.take(rows) for own in drawn.rows)

    def training(self, drawn: _Drawn, lone_fold: bool) -> PartRows:
        """With the draws that make its folds, where its groups alone can't."""
        division, draws, keys = self.division, None, drawn.rows.groups
        assert keys is not None
        by_time = division.time is not None and division.key in (None, division.time.name)
        if by_time and (periods := self._in_training(self.timeline, self.by_time)):
            draws = periods.of(drawn.times)
        elif lone_fold and division.time is None and self.few_groups:
            draws = (self._in_training(self.few_groups, self.by_key) or self.few_groups).of(keys)
        elif lone_fold and self.few_groups:
            draws = self.few_groups.of(keys)
        elif lone_fold:
            draws = hashed_draws(keys, 0, FOLD_SALT)
        rows = drawn.rows._replace(draws=draws)
        return self.take(drawn._replace(rows=rows), len(division.shares))

    def _in_training(self, known: EvenDraws | None, draw: Any) -> EvenDraws | None:
        assert known is not None
        among = self.parts(draw(known.values)) == len(self.division.shares)
        return known.among(among) if among.sum() > 1 else None


def divide(dataset: Dataset, division: Division) -> Divided:
    if dataset.summary.rows < FEWEST_ROWS:
        division = replace(division, shares={}, time=None)
    shares, large, groups = division.shares, dataset.large, groups_of(dataset, division)
    timeline = _timeline(dataset, division) if division.time else None
    few_groups = None
    if large and division.key and groups.is_exact:
        ranks = hashed_draws(groups.hashes, division.seed)
        few_groups = EvenDraws(groups.hashes, groups.counts, ranks)
    types = target_casts(dataset.summary.targets, division.regression)
    rule = _Rule(division, types, large, timeline, few_groups)
    drawn = dataset.partitions.map(rule.draw, each=dataset.starts)
    if shares and not division.regression and timeline is None:
        highest = drawn.map(_highest_draws).reduce(_highest)
        rule = replace(rule, forced_to_train=tuple(highest.values()))
    counts, parts = drawn.map(rule.count).reduce(sum), {}
    if division.test_from is not None and shares and not counts[0]:
        raise InputError("No row is as late as ", Keyword("test_from"), ".")
    lone_fold = is_large(counts[-1], len(dataset.summary.examples.columns))
    for place, name in enumerate([*shares, "train"]):
        rows = (
            drawn.map(rule.take, place) if name in shares else drawn.map(rule.training, lone_fold)
        )
        if counts[place] and large:
            # Time may hold out any of the groups, but only a share of each one's rows.
            among = (rule.parts(rule.by_key(groups.hashes)) == place) | bool(timeline)
            size = groups.typical_count(among) * (counts[place] / sum(counts) if timeline else 1)
            parts[name] = Part(rows, 0.0, 1 + division.correlation * max(size - 1, 0))
        elif counts[place]:
            parts[name] = Part(rows, division.correlation if groups.copies else 0.0)
    timed = timeline and "test" in parts
    start = drawn.map(_earliest_held_out, rule).reduce(min) if timed else None
    return Divided(parts, groups, start)


def groups_of(dataset: Dataset, division: Division) -> Repeats:
    """How many rows each group has."""
    if division.key is None and division.grouping.together and not len(division.grouping.apart):
        return dataset.repeats
    large, keys = dataset.large, dataset.partitions.map(division.keys, each=dataset.starts)
    groups: Repeats = keys.map(Repeats.of, large).reduce(Repeats.merged)
    if division.key and len(groups.hashes) < min(FEWEST_GROUPS, groups.rows):
        raise InputError(
            Keyword("group"),
            f" needs at least {FEWEST_GROUPS} different values, but {quoted(division.key)} has "
            f"{len(groups.hashes)}.",
        )
    return groups


def _timeline(dataset: Dataset, division: Division) -> EvenDraws:
    assert division.time is not None
    times = dataset.sample.times
    if not dataset.large:
        [times] = dataset.partitions.map(lambda rows: rows.times).compute()
    assert times is not None
    values, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    if len(values) < 2:
        raise InputError(
            Keyword("time"), f" needs two different times or more in {quoted(division.time.name)}."
        )
    timeline = EvenDraws(values, counts, -values)
    if division.test_from is None:
        return timeline
    if values[0] >= division.test_from:
        first = time_text(division.time, values[0])
        raise InputError(
            Keyword("test_from"), f" leaves no rows for training: they start at {first}."
        )
    return timeline.among(values < division.test_from)


def _earliest_held_out(drawn: _Drawn, rule: _Rule) -> float:
    assert drawn.times is not None
    return float(drawn.times[rule.parts(drawn.draws) == 0].min(initial=np.inf))


def as_one_part(dataset: Dataset, regression: bool) -> Part:
    return divide(dataset, Division({}, regression, grouping=Grouping(False))).parts["train"]


def target_casts(targets: pd.Series, regression: bool) -> tuple[str, ...]:
    """The dtypes to give the target, in order, going by all its distinct values.

    A blank makes a column of 0 and 1 one of 0.0 and 1.0, which must not rename the classes. And
    the learner takes fractions for classes only when they are declared so.
    """
    if regression or targets.dtype.kind != "f":
        return ()
    whole = ((targets % 1 == 0) & (targets.abs() < 2**53)).all()
    return ("int64",) if whole else ("float64", "category")


def _highest_draws(drawn: _Drawn) -> dict[Any, float]:
    codes, labels = pd.factorize(drawn.rows.y)
    np.maximum.at(highest := np.zeros(len(labels)), codes, drawn.draws)
    return dict(zip(labels, highest.tolist(), strict=True))


def _highest(parts: Sequence[dict[Any, float]]) -> dict[Any, float]:
    return dict(sorted((pair for part in parts for pair in part.items()), key=lambda pair: pair[1]))
