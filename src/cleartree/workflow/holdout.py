"""Dividing a table into the rows that a tree learns from and those that it is only scored on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.data.division import FEWEST_ROWS, hashed_draws, parts_of, stratified_draws
from cleartree.data.encoded import EncodedTable
from cleartree.data.partitions import Partitions, starts_of
from cleartree.tree.tree import Floats, Ints
from cleartree.workflow.dataset import Dataset, LabelledRows


class PartRows(NamedTuple):
    """The rows that one partition gives to one part."""

    X: EncodedTable
    y: pd.Series
    positions: Ints | None = None
    """Among all the rows that have a target, if that is known."""
    groups: Ints | None = None
    """A number that the copies of a row share, if they were kept together in one partition."""


class Part(NamedTuple):
    rows: Partitions
    """Of `PartRows`."""
    worth: float = 1.0
    """The most that a row adds to the effective sample size, given copies in other partitions."""


class _Drawn(NamedTuple):
    rows: PartRows
    draws: Floats


@dataclass(frozen=True)
class _Rule:
    """How any partition's rows get their parts."""

    shares: dict[str, float]
    seed: int
    regression: bool
    target_casts: tuple[str, ...]
    large: bool
    copies_together: bool
    forced_to_train: tuple[float, ...] = ()
    """Draws that go to training anyway, so that no class is left with nothing to learn from."""

    def draw(self, rows: LabelledRows, first_row: int) -> _Drawn:
        y = reduce(pd.Series.astype, self.target_casts, rows.y)
        positions, groups = first_row + np.arange(len(y)), None
        if not self.shares:
            draws = np.ones(len(y))
        elif self.large:
            draws = hashed_draws(rows.hashes if self.copies_together else positions, self.seed)
        else:
            groups = pd.factorize(rows.hashes)[0] if self.copies_together else None
            targets = y.to_numpy(np.float64) if self.regression else pd.factorize(y)[0]
            random = np.random.default_rng(self.seed)
            draws = stratified_draws(targets, self.regression, groups, random)
        return _Drawn(PartRows(rows.X, y, positions, groups), draws)

    def parts(self, draws: Floats) -> Ints:
        """For each draw, its part's place in `shares`; training comes last."""
        return parts_of(
            np.where(np.isin(draws, self.forced_to_train), 1.0, draws), self.shares.values()
        )

    def count(self, drawn: _Drawn) -> Ints:
        return np.bincount(self.parts(drawn.draws), minlength=len(self.shares) + 1)

    def take(self, drawn: _Drawn, place: int) -> PartRows:
        if not self.shares:
            return drawn.rows
        rows = np.flatnonzero(self.parts(drawn.draws) == place)
        return PartRows._make(None if own is None else own.take(rows) for own in drawn.rows)


def divide(
    dataset: Dataset, shares: dict[str, float], regression: bool, seed: int
) -> dict[str, Part]:
    """A part for each of the `shares` that gets any row, and last "train", with the rest."""
    repeats, sizes = dataset.repeats, [size for size in dataset.summary.sizes if size]
    shares = shares if repeats.rows >= FEWEST_ROWS else {}
    types = target_casts(dataset.summary.targets, regression)
    rule = _Rule(shares, seed, regression, types, dataset.large, repeats.stay_together)
    drawn = dataset.partitions.map(rule.draw, each=starts_of(sizes)[: len(dataset.partitions)])
    if shares and not regression:
        rule = replace(
            rule, forced_to_train=tuple(drawn.map(_highest_draws).reduce(_highest).values())
        )
    counts, parts = drawn.map(rule.count).reduce(sum), {}
    for place, name in enumerate([*shares, "train"]):
        worth = 1.0
        if shares and dataset.large and repeats.stay_together:
            worth = repeats.worth(rule.parts(hashed_draws(repeats.hashes, seed)) == place)
        if counts[place]:
            parts[name] = Part(drawn.map(rule.take, place), worth)
    return parts


def as_one_part(dataset: Dataset, regression: bool) -> Part:
    return divide(dataset, {}, regression, seed=0)["train"]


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
