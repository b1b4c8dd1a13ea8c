"""Reading a table once: its rows that have a target are encoded, and the whole is summed up."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_array

from cleartree.data.division import is_large, surveyed_rows
from cleartree.data.encoded import EncodedTable, joined_rows, joined_series
from cleartree.data.grouping import Grouping
from cleartree.data.labels import as_label
from cleartree.data.names import listed, quoted
from cleartree.data.partitions import Partitions, Rows, starts_of
from cleartree.data.raw import Raw, raw_column
from cleartree.data.repeats import Repeats, row_hashes
from cleartree.data.target import encode_target, read_weights
from cleartree.errors import InputError
from cleartree.io import Note, Source
from cleartree.io.notes import merged_notes
from cleartree.tree.schema import Column
from cleartree.tree.tree import Floats, Ints
from cleartree.workflow.orders import in_order
from cleartree.workflow.roles import Roles, as_target
from cleartree.workflow.sources import naming_lines
from cleartree.workflow.timeline import times_if_any, times_of

BLANK_CODE = np.uint64(2**64 - 1)
_MOST_NUMBERS = 10_000
"""So many different values settle that a numeric target does not hold classes."""


class DatasetSummary(NamedTuple):
    """What one partition holds, or consecutive ones. Only rows with a target count."""

    sizes: list[int]
    """The number of rows in each partition."""
    rows_without_target: int = 0
    n_columns: int = 0
    """All the table's columns, the unused ones too."""
    notes: Sequence[Note] = ()
    examples: Any = None
    """An `EncodedTable` with some rows, which show the kinds and categories of the features."""
    targets: Any = None
    """A series with each target once; of numbers, enough to tell whether they are classes."""
    blanks: Any = 0
    """The number of blank cells in each feature."""

    @property
    def rows(self) -> int:
        return sum(self.sizes)

    def count_values(self, feature: int) -> int:
        """The number of distinct values in a feature that has categories."""
        return int(pd.Series(self.examples.values[:, feature]).nunique())

    def with_examples(self, X: EncodedTable, y: pd.Series) -> "DatasetSummary":
        targets = y.drop_duplicates()
        if targets.dtype.kind in "iuf" and len(targets) > _MOST_NUMBERS:
            fraction = int((targets % 1 != 0).argmax())  # One is enough to tell.
            targets = targets.take([*range(_MOST_NUMBERS), fraction])
        return self._replace(examples=X.take(X.examples()), targets=targets)

    @classmethod
    def merged(cls, parts: Sequence["DatasetSummary"]) -> "DatasetSummary":
        whole = cls(
            [size for part in parts for size in part.sizes],
            sum(part.rows_without_target for part in parts),
            max(part.n_columns for part in parts),
            merged_notes([note for part in parts for note in part.notes]),
            blanks=sum(part.blanks for part in parts),
        )
        some = joined_rows([Rows(part.examples, part.targets) for part in parts if part.rows])
        return whole.with_examples(some.X, some.y) if some else whole


class LabelledRows(NamedTuple):
    X: EncodedTable
    y: pd.Series
    hashes: Any
    """`row_hashes` of `X`."""
    weights: Floats | None
    times: Floats | None
    codes: dict[str, Any]
    """For each of `Roles.codes`, a uint64 hash of each cell, or `BLANK_CODE`."""

    def take(self, rows: Ints) -> "LabelledRows":
        *others, codes = self
        taken = [None if own is None else own.take(rows) for own in others]
        return LabelledRows._make([*taken, {name: own[rows] for name, own in codes.items()}])


@dataclass(frozen=True, eq=False)
class Dataset:
    partitions: Partitions
    """Of `LabelledRows`. Only a `large` table has more than one."""
    summary: DatasetSummary
    large: bool
    repeats: Repeats

    @property
    def starts(self) -> list[int]:
        """How many rows come before each partition."""
        return starts_of([size for size in self.summary.sizes if size])[: len(self.partitions)]

    @cached_property
    def sample(self) -> LabelledRows:
        """Random rows, in the table's order. Of a small table, all."""
        shape = self.summary.rows, len(self.summary.examples.columns)
        sample: LabelledRows = self.partitions.map(_sampled, shape, each=self.starts).reduce(
            _joined
        )
        return sample

    @cached_property
    def copies(self) -> Grouping:
        return Grouping.of_copies(self.repeats, lambda: (self.sample.X.values, self.sample.hashes))

    def subset(self, rows: LabelledRows) -> "Dataset":
        """Some of its rows as a table of their own, in memory."""
        summary, repeats = (
            self.summary._replace(sizes=[len(rows.y)]),
            Repeats.of(rows.hashes, False),
        )
        return Dataset(Partitions.from_values([rows]), summary, False, repeats)

    def timed_by(self, feature: Column) -> "Dataset":
        """Any other column than a feature is the one that the rows have as `times` already."""

        def timed(rows: LabelledRows) -> LabelledRows:
            if feature.name not in rows.X.names:
                return rows
            raw = rows.X.raw(rows.X.names.index(feature.name))
            return rows._replace(times=times_if_any(feature, raw))

        return replace(self, partitions=self.partitions.map(timed))


@contextmanager
def encoded(sources: Partitions, name: str, roles: Roles) -> Iterator[Dataset]:
    """The sources' rows, kept encoded until the block ends. Errors call the table `name`."""
    with ExitStack() as stack:
        read = sources.map(_encode, name, roles, each=sources.names)
        read = stack.enter_context(read.persisted())
        summary = read.map(lambda both: both[0]).reduce(DatasetSummary.merged)
        if not summary.rows:
            raise InputError(f"No row of {name} has a value for {quoted(roles.target)}.")
        rows = read.pick(np.flatnonzero(summary.sizes).tolist()).map(lambda both: both[1])
        if roles.weight and not rows.map(lambda own: own.weights.any()).reduce(any):
            raise InputError(f"Every weight in {quoted(roles.weight)} is zero.")
        large = is_large(summary.rows, len(roles.features))
        if not large and len(rows) > 1:
            rows = stack.enter_context(rows.gathered(_joined).persisted())
        repeats = rows.map(lambda own: Repeats.of(own.hashes, large)).reduce(Repeats.merged)
        yield Dataset(rows, summary, large, repeats)


def _encode(
    source: Source | None, called: str, roles: Roles, origin: str
) -> tuple[DatasetSummary, LabelledRows | None]:
    if source is None:
        return DatasetSummary([0]), None
    table, target = source.table, roles.target
    if absent := [name for name in roles.needed if name not in table]:
        raise InputError(f"{source.name or called} lacks the columns {listed(absent)}.")
    positions = np.flatnonzero(table[target].notna())
    summary = DatasetSummary(
        [len(positions)], len(table) - len(positions), table.shape[1], source.notes
    )
    if not len(positions):
        return summary, None
    table = table[roles.needed]
    table = table if len(positions) == len(table) else table.iloc[positions]
    y = as_target(table.pop(target)).reset_index(drop=True)
    with naming_lines(source, positions):
        table = table.copy(deep=False)
        for name in filter(table.__contains__, roles.orders):
            table[name] = in_order(table[name], roles.orders[name], exact=not source.name)
        X = EncodedTable.of(table[roles.features], origin=origin)

        def raw(name: str) -> Raw:
            return raw_column(table[name], f"column {quoted(name)}")

        weights = times = None
        if roles.weight is not None:
            weights = read_weights(
                table[roles.weight], len(y), f"the column {quoted(roles.weight)}"
            )
        if roles.time is not None:
            times = times_of(roles.time, raw(roles.time.name))
        elif roles.idle_time is not None:
            times = times_if_any(roles.idle_time, raw(roles.idle_time.name))
        codes = {name: _hashed(raw(name)) for name in roles.codes}
        if y.dtype.kind in "iuf":
            encode_target(y, len(y), regression=y.dtype.kind == "f")  # refuses infinities
        else:
            y = y.astype("category")  # so that its text too is read only once
    summary = summary.with_examples(X, y)._replace(blanks=_count_blanks(X))
    return summary, LabelledRows(X, y, row_hashes(np.asarray(X), X.columns), weights, times, codes)


def _hashed(raw: Raw) -> Any:
    """Whole numbers hash alike whether or not a blank in their partition has made them floats."""
    if raw.labels is not None:
        labels = raw.labels
        if pd.api.types.infer_dtype(labels) != "string":
            labels = np.array([str(as_label(label)) for label in labels], object)
        return np.append(hash_array(labels, categorize=False), BLANK_CODE)[raw.values]
    values, blank = raw.values, pd.isna(raw.values)
    if values.dtype.kind == "f":
        whole, values = (values % 1 == 0) & (abs(values) < 2**63), values.astype(np.float64)
        values = np.where(whole, np.where(whole, values, 0).astype(np.int64), values.view(np.int64))
    elif values.dtype.kind == "M":
        values = values.astype("M8[us]")
    return np.where(blank, BLANK_CODE, hash_array(values.astype(np.int64)))


def _sampled(rows: LabelledRows, shape: tuple[int, int], first_row: int) -> LabelledRows:
    chosen = surveyed_rows(first_row, len(rows.y), shape)
    return rows if len(chosen) == len(rows.y) else rows.take(chosen)


def _count_blanks(X: EncodedTable) -> Ints:
    pairs = zip(X.columns, X.values.T, strict=True)
    return np.array([np.isnan(cells).sum() if column.has_blanks else 0 for column, cells in pairs])


def _joined(parts: list[LabelledRows]) -> LabelledRows:
    X, *others, codes = zip(*([part for part in parts if len(part.y)] or parts[:1]), strict=True)
    joined = {name: joined_series([own[name] for own in codes]) for name in codes[0]}
    return LabelledRows._make([EncodedTable.joined(X), *map(joined_series, others), joined])
