"""Reading a table once: its rows that have a target are encoded, and the whole is summed up."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.data.division import is_large
from cleartree.data.encoded import EncodedTable, joined_rows
from cleartree.data.names import listed, quoted
from cleartree.data.partitions import Partitions, Rows
from cleartree.data.repeats import Repeats, row_hashes
from cleartree.data.target import encode_target
from cleartree.errors import InputError
from cleartree.io import Note, Source
from cleartree.io.notes import merged_notes
from cleartree.tree.tree import Ints
from cleartree.workflow.orders import in_order
from cleartree.workflow.roles import as_target
from cleartree.workflow.sources import naming_lines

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


@dataclass(frozen=True, eq=False)
class Dataset:
    partitions: Partitions
    """Of `LabelledRows`. Only a `large` table has more than one."""
    summary: DatasetSummary
    large: bool
    repeats: Repeats


@contextmanager
def encoded(
    sources: Partitions,
    name: str,
    features: list[str],
    target: str,
    orders: Mapping[str, Sequence[Any]],
) -> Iterator[Dataset]:
    """The sources' rows, kept encoded until the block ends. Errors call the table `name`."""
    with ExitStack() as stack:
        read = sources.map(_encode, name, features, target, orders, each=sources.names)
        read = stack.enter_context(read.persisted())
        summary = read.map(lambda both: both[0]).reduce(DatasetSummary.merged)
        if not summary.rows:
            raise InputError(f"No row of {name} has a value for {quoted(target)}.")
        rows = read.pick(np.flatnonzero(summary.sizes).tolist()).map(lambda both: both[1])
        large = is_large(summary.rows, len(features))
        if not large and len(rows) > 1:
            rows = stack.enter_context(rows.gathered(_joined).persisted())
        repeats = rows.map(lambda own: Repeats.of(own.hashes, large)).reduce(Repeats.merged)
        yield Dataset(rows, summary, large, repeats)


def _encode(
    source: Source | None,
    called: str,
    features: list[str],
    target: str,
    orders: Mapping[str, Sequence[Any]],
    origin: str,
) -> tuple[DatasetSummary, LabelledRows | None]:
    if source is None:
        return DatasetSummary([0]), None
    table = source.table
    if absent := [name for name in (*features, target) if name not in table]:
        raise InputError(f"{source.name or called} lacks the columns {listed(absent)}.")
    positions = np.flatnonzero(table[target].notna())
    summary = DatasetSummary(
        [len(positions)], len(table) - len(positions), table.shape[1], source.notes
    )
    if not len(positions):
        return summary, None
    table = table[[*features, target]]
    table = table if len(positions) == len(table) else table.iloc[positions]
    y = as_target(table.pop(target)).reset_index(drop=True)
    with naming_lines(source, positions):
        table = table.copy(deep=False)
        for name, order in orders.items():
            table[name] = in_order(table[name], order, exact=not source.name)
        X = EncodedTable.of(table, origin=origin)
        if y.dtype.kind in "iuf":
            encode_target(y, len(y), regression=y.dtype.kind == "f")  # refuses infinities
        else:
            y = y.astype("category")  # so that its text too is read only once
    summary = summary.with_examples(X, y)._replace(blanks=_count_blanks(X))
    return summary, LabelledRows(X, y, row_hashes(np.asarray(X), X.columns))


def _count_blanks(X: EncodedTable) -> Ints:
    pairs = zip(X.columns, X.values.T, strict=True)
    return np.array([np.isnan(cells).sum() if column.has_blanks else 0 for column, cells in pairs])


def _joined(parts: list[LabelledRows]) -> LabelledRows:
    rows = joined_rows([Rows(part.X, part.y) for part in parts])
    assert rows is not None
    return LabelledRows(rows.X, rows.y, np.concatenate([part.hashes for part in parts]))
