"""Parquet files as pieces, with one type for each column, settled from the files' footers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from cleartree.data.names import find_name, quoted
from cleartree.data.partitions import Partitions, batches, writing
from cleartree.errors import InputError
from cleartree.io.cells import Places, Wanted
from cleartree.io.columns import type_columns
from cleartree.io.declared import check_names, from_arrow, is_index, rows_to_read
from cleartree.io.errors import reading
from cleartree.io.many.agreement import check_same_columns
from cleartree.io.many.listing import Member
from cleartree.io.parquet import (
    named_ranges,
    open_parquet,
    refusing_damage,
    row_group_bytes,
    with_ranges,
)
from cleartree.io.source import Source
from cleartree.io.spellings import Context, Untyped
from cleartree.io.writers import as_arrow

_OVERSIZE = 3
"""A row group of so many pieces' bytes is cut up first."""


@dataclass(frozen=True)
class ParquetPiece:
    member: Member
    groups: list[int]
    rows_before: int
    size: int
    """Its bytes once it is read, roughly."""
    ranges: dict[str, range]
    """The file's `named_ranges`."""
    schema: Any = None
    """The whole table's. A field is nullable if any file may have a blank there."""


class _Footer(NamedTuple):
    types: dict[str, Any]
    """Each column's Arrow type, with the columns that folder names give."""
    blank: set[str]
    """The columns that hold nothing, and whose type is therefore an accident."""
    full: set[str]
    """The columns that are known to have no blank."""
    pieces: list[ParquetPiece]


def parquet_pieces(
    members: list[Member], wanted: Wanted, size: int, runner: type[Partitions], folder: Path | None
) -> list[ParquetPiece]:
    """Runs of row groups, of about `size` bytes at most. `folder` is for copies."""
    found = runner.from_values(_with_typed_keys(members, wanted)).map(_footer, size, folder)
    files = {one.pieces[0].member.name: one for one in found.compute() if one.pieces}
    if not files:
        return []
    check_same_columns({name: [*filterfalse(is_index, one.types)] for name, one in files.items()})
    types = next(iter(files.values())).types
    # An unnamed index is kept only if all the files have it alike.
    fields = [
        _joint_field(name, kind, files)
        for name, kind in types.items()
        if not is_index(name) or all(file.types.get(name) == kind for file in files.values())
    ]
    schema = pa.schema(fields)
    return [replace(piece, schema=schema) for file in files.values() for piece in file.pieces]


def read_parquet_pieces(
    pieces: Sequence[ParquetPiece], wanted: Wanted, name: str, whole: bool = False
) -> Source | None:
    """The pieces' rows; None if there are none.

    Unless they are the `whole` table, the types allow for the blanks of the other pieces.
    """
    tables, places = zip(*(_read_piece(piece, wanted, whole) for piece in pieces), strict=True)
    if not len(table := pa.concat_tables(tables)):
        return None
    nullable = {
        field.name for field in pieces[0].schema if field.nullable or wanted.options.missing
    }
    with reading(name), refusing_damage():
        source = from_arrow(table, Places.joined(places), wanted, () if whole else nullable)
    return replace(source, name=name)


def _with_typed_keys(members: list[Member], wanted: Wanted) -> list[Member]:
    """The values in folder names become Arrow scalars, typed as the cells of a text file are."""
    context = Context(wanted.options, Places.in_file(np.arange(len(members))))
    columns = [
        Untyped(key, pa.array([member.keys.get(key, "") for member in members]), unused=True)
        for key in {key for member in members for key in member.keys}
    ]
    typed = {
        key: as_arrow(pd.Series(own)) for key, own in type_columns(columns, context, []).items()
    }
    return [
        replace(member, keys={key: typed[key][at] for key in member.keys})
        for at, member in enumerate(members)
    ]


def _footer(member: Member, size: int, folder: Path | None) -> _Footer:
    with reading(member.name), refusing_damage(), open_parquet(member.path) as file:
        schema, facts, ranges = file.schema_arrow, file.metadata, named_ranges(file)
        check_names(schema.names)
    types = {field.name: field.type for field in schema} | dict.fromkeys(ranges, pa.int64())
    keys = {key: value for key, value in member.keys.items() if not find_name(key, list(types))}
    groups = [facts.row_group(at) for at in range(facts.num_row_groups)]
    filled = [at for at, group in enumerate(groups) if group.num_rows]
    blank, full = set(), {key for key, value in keys.items() if value.is_valid} | {*ranges}
    for j in range(facts.num_columns):
        chunks = [groups[at].column(j) for at in filled]
        counts = [one.statistics.null_count if one.is_stats_set else None for one in chunks]
        if counts == [chunk.num_values for chunk in chunks]:
            blank.add(facts.schema.column(j).path)
        elif set(counts) == {0}:
            full.add(facts.schema.column(j).path)
    pieces, before = [], 0
    for run in batches(filled, lambda at: row_group_bytes(groups[at]), size):
        rows = sum(groups[at].num_rows for at in run)
        piece = ParquetPiece(
            member, run, before, sum(row_group_bytes(groups[at]) for at in run), ranges
        )
        if folder and piece.size > _OVERSIZE * size:
            pieces += _in_smaller_pieces(piece, max(rows * size // piece.size, 1), size, folder)
        else:
            pieces.append(piece)
        before += rows
    return _Footer(types | {key: value.type for key, value in keys.items()}, blank, full, pieces)


def _in_smaller_pieces(
    piece: ParquetPiece, rows: int, size: int, folder: Path
) -> list[ParquetPiece]:
    """A row group can be read only from its start, so a huge one is copied out in one go."""
    pieces, before = [], piece.rows_before
    plain = {"compression": None, "use_dictionary": False, "write_statistics": False}
    with reading(piece.member.name), refusing_damage():
        file = open_parquet(piece.member.path, buffer_size=2**18, pre_buffer=False)
        for batch in file.iter_batches(rows, piece.groups):
            with writing(folder / "copy"), NamedTemporaryFile(dir=folder, delete=False) as copy:
                parquet.write_table(pa.table(batch), copy, row_group_size=len(batch), **plain)
            member = replace(piece.member, path=Path(copy.name))
            pieces.append(ParquetPiece(member, [0], before, size, piece.ranges))
            before += len(batch)
    return pieces


def _joint_field(name: str, kind: Any, files: dict[str, _Footer]) -> Any:
    """A column's field, with a type that holds every file's values. `kind` is the first file's."""
    first, nullable = None, False
    for file, footer in files.items():
        own = name if name in footer.types else find_name(name, list(footer.types))
        nullable |= own not in footer.full
        if own is None or own in footer.blank or footer.types[own] == pa.null():
            continue
        try:
            kind = _holding_both(kind if first else footer.types[own], footer.types[own])
        except pa.ArrowException:
            raise InputError(
                f"The column {quoted(name)} has the type {footer.types[own]} in {file}, but "
                f"{kind} in {first}."
            ) from None
        first = first or file
    return pa.field(name, kind, nullable)


def _holding_both(one: Any, other: Any) -> Any:
    if one == other and not pa.types.is_dictionary(one):
        return one
    coded = [kind for kind in (one, other) if pa.types.is_dictionary(kind)]
    plain = [kind.value_type if kind in coded else kind for kind in (one, other)]
    plain = [pa.large_string() if pa.types.is_string_view(kind) else kind for kind in plain]
    schemas = [pa.schema({"": kind}) for kind in plain]
    both = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    return pa.dictionary(pa.int32(), both, one.ordered and other.ordered) if coded[1:] else both


def _read_piece(piece: ParquetPiece, wanted: Wanted, threads: bool) -> tuple[Any, Places]:
    member, columns = piece.member, {}
    with reading(member.name):
        with refusing_damage(), open_parquet(member.path) as file:
            stored = file.read_row_groups(piece.groups, use_threads=threads)
            stored = with_ranges(stored, piece.ranges, piece.rows_before)
            stored, lines = rows_to_read(stored, wanted.options, piece.rows_before)
        names = stored.column_names
        for field in piece.schema:
            if (own := find_name(field.name, names)) is not None:
                cells = stored[own]
            else:
                key = find_name(field.name, list(member.keys)) or field.name
                cells = pa.repeat(member.keys[key], len(stored))
            columns[field.name] = _as_type(cells, field)
    return pa.table(columns), Places.in_file(lines, member.name)


def _as_type(column: Any, field: Any) -> Any:
    if column.type == field.type:
        return column
    if column.null_count == len(column):
        return pa.nulls(len(column), field.type)
    try:
        return column.cast(field.type)
    except pa.ArrowException:
        raise InputError(
            f"The column {quoted(field.name)} has values that the other files' type, {field.type}, "
            "can't hold."
        ) from None
