"""Typing the columns of all pieces as one file's would be: once, from examples of their cells."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.names import find_names
from cleartree.errors import InputError
from cleartree.io import Note, ReadOptions, Source
from cleartree.io.cells import Arrow, matches
from cleartree.io.column_types import type_column
from cleartree.io.columns import type_columns, with_roles
from cleartree.io.dates import ORDERS
from cleartree.io.many.cells import Cells
from cleartree.io.many.examples import Examples
from cleartree.io.many.places import Places
from cleartree.io.spellings import Context, Untyped
from cleartree.io.writers import numbers_or_text
from cleartree.tree.schema import Column, Kind


@dataclass(frozen=True)
class Contents:
    """What some pieces hold."""

    columns: dict[str, Examples]
    headings: dict[str, str]
    sizes: list[int]
    notes: list[Note]
    files: dict[int, str]

    @classmethod
    def of_cells(cls, cells: Cells | None) -> "Contents":
        if cells is None:
            return cls({}, {}, [0], [], {})
        codes = cells.places.codes
        columns = {
            name: Examples.of_cells(own, codes, cells.marks.get(name, "."))
            for name, own in cells.columns.items()
        }
        return cls(columns, cells.headings, [len(codes)], cells.notes, dict(cells.places.files))

    def column(self, name: str) -> Examples:
        """A column with no heading is not there at all where it is empty."""
        blank = (
            pa.array([""], pa.large_string()),
            np.array([sum(self.sizes)]),
            np.zeros(1, np.int64),
        )
        return self.columns.get(name) or Examples(*blank)

    @classmethod
    def merged(cls, parts: Sequence["Contents"]) -> "Contents":
        columns = {
            name: Examples.merged([part.column(name) for part in parts if part.columns])
            for name in dict.fromkeys(name for part in parts for name in part.columns)
        }
        headings = {name: text for part in parts[::-1] for name, text in part.headings.items()}
        sizes = [size for part in parts for size in part.sizes]
        notes = [note for part in parts for note in part.notes]
        files = {number: file for part in parts for number, file in part.files.items()}
        return cls(columns, headings, sizes, notes, files)


@dataclass(frozen=True)
class ColumnType:
    heading: str
    role: Untyped
    """Holds the examples, and what is known of the column."""
    values: Any
    """The examples, typed."""
    options: ReadOptions | None
    """What each piece's cells are typed with; None if the examples hold them all."""

    def typed(self, cells: Arrow, lines: Any) -> Any:
        if self.options is None:
            return self.values[np.asarray(pc.index_in(cells, self.role.cells))]
        column = replace(self.role, cells=cells, counts=None, lines=None)
        return type_columns([column], Context(self.options, lines), False, [])[column.name]

    @property
    def stored_type(self) -> Any:
        """Its type in a Parquet file of predictions."""
        found = numbers_or_text(self.role.cells, pd.Series(self.values)).type
        if self.options is None or not pa.types.is_integer(found):
            return found
        return found if matches(self.role.cells, r"-?\d+").all() else pa.float64()


@dataclass(frozen=True)
class JointTypes:
    columns: dict[str, ColumnType]
    delimiter: str
    decimal: str
    notes: list[Note]


def joint_types(
    contents: Contents,
    options: ReadOptions,
    model: Sequence[Column],
    delimiter: str,
) -> JointTypes:
    untyped = [
        Untyped(name, own.texts, counts=own.counts, lines=own.places)
        for name, own in contents.columns.items()
    ]
    roles = with_roles(untyped, options, model)
    context, notes = Context(options, np.zeros(0, np.int64), delimiter), list[Note]()
    with Places(context.lines, contents.files).naming_files():
        typed = type_columns(roles, context, bool(model), notes)
    unused = options.unused if model else find_names(options.unused, list(typed))
    columns = {}
    for (name, examples), role in zip(contents.columns.items(), roles, strict=True):
        values, settled = typed[role.name], None
        if not examples.complete:
            ignored = role.name in unused or (bool(model) and role.model is None)
            own = replace(options, target=None, unused=[role.name] * ignored)
            role, settled = _settled(role, values, own)
        columns[name] = ColumnType(contents.headings.get(name, name), role, values, settled)
    decimal = options.decimal or ("," if context.decimals == {","} else ".")
    return JointTypes(columns, delimiter, decimal, notes)


def typed_source(cells: Cells, types: JointTypes) -> Source:
    places, originals, table, own = cells.places, replace(cells, columns=cells.originals), {}, []
    for name, column in types.columns.items():
        with places.naming_files():
            table[column.role.name] = column.typed(cells.column(name), places.codes)
        if cells.originals:
            own.append((column.heading, originals.column(name)))
    marks = types.delimiter, types.decimal
    return Source(pd.DataFrame(table), "", None, places.line, own.copy, [], *marks, places.file)


def _settled(role: Untyped, values: Any, options: ReadOptions) -> tuple[Untyped, ReadOptions]:
    """The role and options under which any piece is read as the examples were."""
    if role.model and role.model.categories:
        return role, options
    if values.dtype.kind == "M":
        kind, choices = Kind.DATETIME, [replace(options, date_order=order) for order in ORDERS]
    elif values.dtype.kind in "if":
        kind, choices = Kind.NUMBER, [replace(options, decimal=mark) for mark in ".,"]
    else:
        return replace(role, model=None, categorical=True), options
    role = replace(role, model=Column(role.name, kind))
    for choice in choices:
        with suppress(InputError):
            again, _ = type_column(role, Context(choice, np.zeros(0, np.int64)))
            if pd.Series(again).equals(pd.Series(values)):
                return role, choice
    return role, options
