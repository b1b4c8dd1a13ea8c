"""A table that is encoded once, and then cut up, joined and read without looking at its text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.containers import Table, open_table
from cleartree.data.encode import FEW_VALUES, encode_table
from cleartree.data.names import listed, quoted
from cleartree.data.partitions import Rows
from cleartree.data.raw import Raw
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.tree.schema import MICROSECONDS_A_DAY, Column, Kind

_HOLDS = {
    Kind.NUMBER: "numbers",
    Kind.DATE: "dates",
    Kind.DATETIME: "dates",
    Kind.NOMINAL: "categories",
    Kind.ORDERED: "ordered categories",
}


@dataclass(frozen=True, eq=False)
class EncodedTable:
    """A matrix of floats with its columns, accepted wherever an `X` is. A learner that is given
    some of its rows keeps only their categories and blanks, as it would from a data frame."""

    columns: tuple[Column, ...]
    values: Array
    """(rows, columns), as `Kind` describes."""
    declared: tuple[bool, ...]
    """For each column, whether its categories come from a dtype, and so stay even if unused."""
    named: bool = True
    origin: str = ""
    """The partition that it came from, for errors."""

    @classmethod
    def of(cls, X: Any, categorical: Any = "auto", origin: str = "") -> "EncodedTable":
        if isinstance(X, cls):
            return X
        table = open_table(X)
        columns, matrix, declared = encode_table(table, categorical)
        return cls(columns, matrix.values, declared, table.names is not None, origin)

    @classmethod
    def joined(cls, parts: Sequence["EncodedTable"]) -> "EncodedTable":
        """The rows of all, one part after another, as they would have been encoded together."""
        first, names = parts[0], parts[0].names
        for part in parts:
            if odd := set(names) ^ set(part.names):
                raise InputError(
                    f"The columns of {part.origin} differ from those of {first.origin}: only one "
                    f"of them has {listed(sorted(odd))}."
                )
        if len(parts) == 1:
            return first
        places = [{name: place for place, name in enumerate(part.names)} for part in parts]

        def column(place: int) -> Raw:
            return _joined_column(parts, [own[names[place]] for own in places])

        table = Table(names if first.named else None, sum(map(len, parts)), len(names), column)
        return cls.of(table, origin=first.origin)

    def __len__(self) -> int:
        return len(self.values)

    def __array__(self, *_: Any, **__: Any) -> Array:
        return np.asarray(self.values)  # It may be mapped from a file, which kernels don't know of.

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def take(self, rows: Array) -> "EncodedTable":
        return replace(self, values=take_rows(np.asarray(self), rows))

    def as_table(self) -> Table:
        plain = all(one.kind is Kind.NUMBER and not one.duration for one in self.columns)
        names, numbers = self.names if self.named else None, np.asarray(self) if plain else None
        return Table(names, len(self), len(self.columns), self.raw, numbers, encoded=self)

    def raw(self, place: int) -> Raw:
        column, values = self.columns[place], self.values[:, place]
        if column.kind is Kind.NUMBER:
            return Raw(values, duration=column.duration)
        if column.kind in (Kind.DATE, Kind.DATETIME):
            return Raw(values.astype("datetime64[D]" if column.kind is Kind.DATE else "M8[us]"))
        codes, labels = np.fmax(values, -1).astype(np.int32), np.array(column.categories, object)
        ordered = column.kind is Kind.ORDERED
        return Raw(codes, labels, self.declared[place], ordered, column.duration, nominal=True)

    def examples(self) -> Array:
        """A few rows that are typed just as the whole table is: they show each category, and a
        blank and a value that is not whole from each column that has one."""
        pairs = zip(self.columns, self.values.T, strict=True)
        return np.unique(np.concatenate([[0], *(at for pair in pairs for at in _examples(*pair))]))


def joined_rows(parts: Sequence[Rows | None]) -> Rows | None:
    """Partitions whose `X` is encoded, as one."""
    if not (present := [part for part in parts if part is not None]):
        return None
    X, *others = zip(*present, strict=True)
    return Rows(EncodedTable.joined(X), *map(joined_series, others))


def take_rows(values: Array, rows: Array) -> Array:
    by_column = values.flags.f_contiguous  # taking across the grain would copy it all
    return values.T.take(rows, 1).T if by_column else values.take(rows, 0)


def first_places(values: Array) -> Array:
    """Where each value first occurs."""
    return np.flatnonzero(~pd.Series(values, copy=False).duplicated().to_numpy())


def joined_series(parts: Sequence[Any]) -> Any:
    """Series or arrays, end to end. Nones give None."""
    if len(parts) == 1 or parts[0] is None:
        return parts[0]
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    # pandas keeps a category type only if all the parts have the same categories.
    whole = pd.concat(parts, ignore_index=True)
    return whole.astype("category") if parts[0].dtype == "category" else whole


def _joined_column(parts: Sequence[EncodedTable], places: list[int]) -> Raw:
    columns = [part.columns[place] for part, place in zip(parts, places, strict=True)]
    raws = [part.raw(place) for part, place in zip(parts, places, strict=True)]
    # A partition in which a column is all blank has no say in its kind.
    filled = [
        at
        for at, raw in enumerate(raws)
        if columns[at].kind is not Kind.NUMBER or not np.isnan(raw.values).all()
    ]
    usual = filled[0] if filled else 0
    for at in filled:
        if (holds := _HOLDS[columns[at].kind]) != _HOLDS[columns[usual].kind]:
            raise InputError(
                f"Column {quoted(columns[at].name)} holds {_HOLDS[columns[usual].kind]} in "
                f"{parts[usual].origin}, but {holds} in {parts[at].origin}."
            )
    labels = [np.array(column.categories, object) for column in columns]
    starts, like = np.cumsum([0, *map(len, labels)]), raws[usual]
    if like.labels is None:
        # The NaN of a blank partition becomes NaT among dates.
        kind = np.result_type(*(raws[at].values for at in (usual, *filled)))
        return replace(like, values=np.concatenate([raw.values.astype(kind) for raw in raws]))
    codes = [
        np.where(raw.values >= 0, raw.values + start, -1).astype(np.int32)
        for raw, start in zip(raws, starts, strict=False)
    ]
    return replace(like, values=np.concatenate(codes), labels=np.concatenate(labels))


def _examples(column: Column, values: Array) -> Iterator[Array]:
    if column.categories:
        yield first_places(values)
        return
    if column.has_blanks:
        yield np.array([np.isnan(values).argmax()])
    unit = MICROSECONDS_A_DAY if column.kind is Kind.DATETIME else 1
    for part in (values[:1000], values):  # the start settles most columns
        if (fractional := part > np.floor(part / unit) * unit).any():
            yield np.array([fractional.argmax()])
            return
    enough = FEW_VALUES + 2  # a blank may be one of them
    firsts = first_places(values[:1000])
    yield (firsts if len(firsts) >= enough else first_places(values))[:enough]
