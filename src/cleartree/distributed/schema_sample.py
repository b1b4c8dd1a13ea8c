"""The first pass: a few rows that are typed just as the whole table would be.

These *witnesses* hold every category and class, a blank and a fraction of each column that has one,
the largest target and weight, and a random sample for the bin edges. The ordinary preparation then
runs on them, so a table is typed the same way whether it is in memory or not.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from dask.dataframe.dispatch import concat

from cleartree.data.encode import encode_table
from cleartree.data.labels import codes_among
from cleartree.data.names import listed, quoted
from cleartree.data.partitions import Partitions, Rows
from cleartree.data.target import Target, encode_target, read_weights
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.learn.grow.binning import SAMPLE
from cleartree.learn.recipes import ID3_NOMINAL_VALUES
from cleartree.tree.schema import MICROSECONDS_A_DAY, UNSEEN, Column, Kind, Label

MOST_CATEGORIES = 200_000
"""Every task gets the list of a column's categories."""

_HOLDS = {
    Kind.NUMBER: "numbers",
    Kind.DATE: "dates",
    Kind.DATETIME: "dates",
    Kind.NOMINAL: "categories",
    Kind.ORDERED: "ordered categories",
}


@dataclass(frozen=True)
class Survey:
    """Of one partition, or of several in a row."""

    witnesses: Rows
    lots: Array
    """A random number for each witness; the lowest make the sample."""
    sizes: list[int]
    """The rows that have any weight, in each partition."""
    name: str
    """That of its first partition with rows."""
    holds: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each column that isn't all blank: what it holds, and a partition that shows it."""
    classes: list[tuple[Label, float]] = field(default_factory=list)
    """Labels with their sample weight. A label may come more than once."""
    float64: bool = False
    """Whether some value needs that precision."""

    def by_class(self, classes: tuple[Label, ...]) -> Array:
        """The sample weight of each."""
        labels, weights = zip(*self.classes, strict=True)
        return np.bincount(codes_among(classes, labels), weights, len(classes))


@dataclass(frozen=True)
class Surveyor:
    regression: bool
    categorical: Any
    class_weight: Any

    def survey(self, partitions: Partitions) -> Survey:
        places = list(enumerate(partitions.names))
        whole: Survey = partitions.map(self._of_partition, each=places).fold(self._merge)
        return whole

    def _of_partition(self, rows: Rows, place: tuple[int, str]) -> Survey:
        lots = np.random.default_rng(place[0]).random(len(rows.X), np.float32)
        return self._of_rows(rows, lots, place[1])

    def _of_rows(self, rows: Rows, lots: Array, name: str) -> Survey:
        if not len(rows.X):
            return Survey(rows, lots, [0], name)
        target = encode_target(rows.y, len(lots), regression=self.regression)
        given = 1.0 if rows.sample_weight is None else rows.sample_weight
        weights = read_weights(given, len(lots))
        weighty = (weights > 0) & ~self._left_out(target)
        kept = np.flatnonzero(weighty)
        # Classes come from all rows, but columns are typed from those with weight alone.
        picked = [_firsts(target.values) if target.classes else np.zeros(1, np.intp)]
        holds, float64 = {}, False
        if len(kept):
            columns, matrix = encode_table(
                rows.X, self.categorical, rows=None if weighty.all() else kept
            )
            among_kept = [np.abs(target.values[kept]).argmax(), weights[kept].argmax()]
            picked += [kept[among_kept], kept[lots[kept] <= _sample_limit(lots[kept])]]
            for column, values in zip(columns, matrix.values.T, strict=True):
                picked += [kept[found] for found in _witnesses(column, values)]
                if not (column.has_blanks and np.isnan(values).all()):
                    holds[column.name] = _HOLDS[column.kind], name
            float64 = matrix.flat.dtype == np.float64
        chosen = np.unique(np.concatenate(picked))
        witnesses = Rows(*(_take(part, chosen) for part in rows))
        classes = _class_sizes(target, weights)
        return Survey(witnesses, lots[chosen], [len(kept)], name, holds, classes, float64)

    def _left_out(self, target: Target) -> Array:
        """Which rows are of a class that is given no weight."""
        if not isinstance(self.class_weight, Mapping) or not target.classes:
            return np.zeros(len(target.values), np.bool_)
        unwanted = [label for label, weight in self.class_weight.items() if weight == 0]
        codes = [code for code in codes_among(target.classes, unwanted) if code != UNSEEN]
        return np.isin(target.values, codes)

    def _merge(self, surveys: list[Survey]) -> Survey:
        filled = [survey for survey in surveys if len(survey.lots)] or surveys[:1]
        holds = _agreed_columns(filled)
        parts = zip(*(survey.witnesses for survey in filled), strict=True)
        rows = Rows(*(None if part[0] is None else concat(list(part)) for part in parts))
        fewer = self._of_rows(rows, np.concatenate([one.lots for one in filled]), filled[0].name)
        return Survey(
            fewer.witnesses,
            fewer.lots,
            [size for survey in surveys for size in survey.sizes],
            fewer.name,
            holds,
            [entry for survey in filled for entry in survey.classes],
            any(survey.float64 for survey in filled),
        )


def _agreed_columns(surveys: list[Survey]) -> dict[str, tuple[str, str]]:
    first, holds = surveys[0], dict(surveys[0].holds)
    for survey in surveys[1:]:
        if odd := set(first.witnesses.X.columns) ^ set(survey.witnesses.X.columns):
            raise InputError(
                f"The columns of {survey.name} differ from those of {first.name}: only one of "
                f"them has {listed(sorted(map(str, odd)))}."
            )
        for column, (kind, name) in survey.holds.items():
            usual, seen_in = holds.setdefault(column, (kind, name))
            if kind != usual:
                raise InputError(
                    f"Column {quoted(column)} holds {usual} in {seen_in}, but {kind} in {name}."
                )
    return holds


def _witnesses(column: Column, values: Array) -> Iterator[Array]:
    if len(column.categories) > MOST_CATEGORIES:
        raise InputError(
            f"Column {quoted(column.name)} has over {MOST_CATEGORIES:,} categories, which is the "
            "limit for a table in partitions. If it is an identifier, leave it out."
        )
    if column.categories:
        yield _firsts(values)
        return
    if column.has_blanks:
        yield np.array([np.isnan(values).argmax()])
    unit = MICROSECONDS_A_DAY if column.kind is Kind.DATETIME else 1
    for part in (values[:1000], values):  # the start settles most columns
        if (broken := part > np.floor(part / unit) * unit).any():
            yield np.array([broken.argmax()])
            return
    enough = ID3_NOMINAL_VALUES + 2  # a blank may be one of them
    firsts = _firsts(values[:1000])
    yield (firsts if len(firsts) >= enough else _firsts(values))[:enough]


def _firsts(values: Array) -> Array:
    """Where each value first occurs."""
    return np.flatnonzero(~pd.Series(values, copy=False).duplicated().to_numpy())


def _sample_limit(lots: Array) -> float:
    return float(np.partition(lots, SAMPLE)[SAMPLE]) if len(lots) > SAMPLE else 1.0


def _take(part: Any, rows: Array) -> Any:
    return None if part is None else part.take(rows).reset_index(drop=True)


def _class_sizes(target: Target, weights: Array) -> list[tuple[Label, float]]:
    if not target.classes:
        return []
    totals = np.bincount(target.values.astype(np.intp), weights).tolist()
    return list(zip(target.classes, totals, strict=True))
