"""Parquet files as pieces, with one type for each column."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from cleartree.data.names import find_name, quoted
from cleartree.data.partitions import writing
from cleartree.errors import InputError
from cleartree.io import ReadOptions, Source
from cleartree.io.column_types import type_column
from cleartree.io.declared import check_names, from_arrow, refusing_damage, rows_to_read
from cleartree.io.many.agreement import shared_names
from cleartree.io.many.listing import Member
from cleartree.io.many.places import Places
from cleartree.io.spellings import Context, Untyped
from cleartree.io.writers import as_arrow
from cleartree.tree.schema import Column

Stored = tuple[Any, Places]
"""An Arrow table, and where its rows came from."""

_INDEXES = ("__index_level_", "__null_dask_index__")


@dataclass(frozen=True)
class ParquetPiece:
    path: Path
    groups: list[int]
    rows_before: int
    rows: int
    size: int
    """Its bytes once it is read, roughly."""


@dataclass(frozen=True)
class ParquetFile:
    member: Member
    types: dict[str, Any]
    blank: set[str]
    """The columns that hold nothing, and whose type is therefore an accident."""
    pieces: list[ParquetPiece]


@dataclass(frozen=True)
class Placing:
    """How a file's columns become the table's."""

    file: str
    names: dict[str, str]
    keys: dict[str, Any]


def unpacked_size(path: Path) -> int:
    try:
        return sum(piece.size for piece in parquet_file(Member(path, "", {}), 2**62).pieces)
    except InputError:
        return 0  # Reading it says what is wrong.


def parquet_file(member: Member, size: int) -> ParquetFile:
    """Its pieces are runs of row groups, of up to `size` bytes unless one group is larger."""
    with refusing_damage(), parquet.ParquetFile(member.path) as file:
        schema, facts = file.schema_arrow, file.metadata
    check_names(schema.names)
    types = {field.name: field.type for field in schema if not field.name.startswith(_INDEXES)}
    pieces: list[ParquetPiece] = []
    before, blank = 0, {facts.schema.column(at).path: at for at in range(facts.num_columns)}
    for place in range(facts.num_row_groups):
        group = facts.row_group(place)
        if not (rows := group.num_rows):
            continue
        blank = {name: at for name, at in blank.items() if _is_blank(group.column(at))}
        own = max(group.total_byte_size, 4 * rows * len(types))
        if pieces and (last := pieces[-1]).size + own <= size:
            groups = [*last.groups, place]
            pieces[-1] = replace(last, groups=groups, rows=last.rows + rows, size=last.size + own)
        else:
            pieces.append(ParquetPiece(member.path, [place], before, rows, own))
        before += rows
    return ParquetFile(member, types, set(blank), pieces)


def _is_blank(chunk: Any) -> bool:
    return bool(chunk.is_stats_set and chunk.statistics.null_count == chunk.num_values)


def in_smaller_pieces(piece: ParquetPiece, size: int, folder: Path) -> list[ParquetPiece]:
    """A row group can be read only from its start, so a huge one is copied out in one go."""
    pieces, before = list[ParquetPiece](), piece.rows_before
    options = {"buffer_size": 2**18, "pre_buffer": False}
    with refusing_damage():
        file = parquet.ParquetFile(piece.path, **options)
    batches = file.iter_batches(max(piece.rows * size // piece.size, 1), piece.groups)
    while True:
        with refusing_damage():
            batch = next(batches, None)
        if batch is None:
            return pieces
        with writing(folder / "copy"), NamedTemporaryFile(dir=folder, delete=False) as copy:
            plain = {"compression": None, "use_dictionary": False, "write_statistics": False}
            parquet.write_table(pa.table(batch), copy, row_group_size=len(batch), **plain)
        pieces.append(ParquetPiece(Path(copy.name), [0], before, len(batch), size))
        before += len(batch)


def joint_schema(files: Sequence[ParquetFile], options: ReadOptions) -> tuple[Any, list[Placing]]:
    """The table's columns, with types that hold every file's values; and each file's part in it."""
    keys: list[dict[str, Any]] = [
        {k: v for k, v in file.member.keys.items() if find_name(k, list(file.types)) is None}
        for file in files
    ]
    names = {file.member.name: [*file.types, *own] for file, own in zip(files, keys, strict=True)}
    spellings = list(shared_names(names).values())
    keys = [{to[k]: v for k, v in own.items()} for to, own in zip(spellings, keys, strict=True)]
    for key in {key for own in keys for key in own}:
        _type_key(key, [own for own in keys if key in own], options)

    settled: dict[str, tuple[Any, str]] = {}
    order: dict[str, Any] = {}
    for file, spelled, own in zip(files, spellings, keys, strict=True):
        types = {spelled[name]: kind for name, kind in file.types.items()}
        blank = {spelled.get(name) for name in file.blank}
        for name, kind in (types | {key: value.type for key, value in own.items()}).items():
            order.setdefault(name, kind)
            if name not in blank and kind != pa.null():
                usual, where = settled.get(name, (kind, file.member.name))
                with _disagreeing(name, kind, file.member.name, usual, where):
                    settled[name] = _holding_both(usual, kind), where
    schema = pa.schema(order | {name: kind for name, (kind, _) in settled.items()})
    return schema, [Placing(*own) for own in zip(names, spellings, keys, strict=True)]


def _type_key(key: str, holders: list[dict[str, Any]], options: ReadOptions) -> None:
    """Type the folders' values as the cells of a text file, in place."""
    column = Untyped(key, pa.array([own[key] for own in holders], pa.large_string()))
    context = Context(options, np.zeros(len(holders), np.int64), complete=True)
    try:
        values, _ = type_column(column, context)
    except InputError:
        values, _ = type_column(replace(column, categorical=True), context)
    for own, value in zip(holders, as_arrow(pd.Series(values)), strict=True):
        own[key] = value


def _holding_both(one: Any, other: Any) -> Any:
    if one == other and not pa.types.is_dictionary(one):
        return one
    coded = [kind for kind in (one, other) if pa.types.is_dictionary(kind)]
    plain = [kind.value_type if kind in coded else kind for kind in (one, other)]
    plain = [pa.large_string() if pa.types.is_string_view(kind) else kind for kind in plain]
    schemas = [pa.schema({"": kind}) for kind in plain]
    both = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    return pa.dictionary(pa.int32(), both, one.ordered and other.ordered) if coded[1:] else both


@contextmanager
def _disagreeing(name: str, kind: Any, file: str, usual: Any, where: str) -> Iterator[None]:
    try:
        yield
    except pa.ArrowException:
        raise InputError(
            f"The column {quoted(name)} has the type {kind} in {file}, but {usual} in {where}."
        ) from None


def read_stored(
    job: tuple[ParquetPiece, Placing, int], schema: Any, options: ReadOptions
) -> Stored:
    """The job ends with the piece's number."""
    piece, placing, number = job
    with refusing_damage(), parquet.ParquetFile(piece.path) as file:
        stored = file.read_row_groups(piece.groups, use_threads=False)
        stored, lines = rows_to_read(stored, options, piece.rows_before)
    names = [placing.names.get(name, name) for name in stored.column_names]
    given = dict(zip(names, stored.columns, strict=True))
    given |= {key: pa.repeat(value, len(stored)) for key, value in placing.keys.items()}
    table = pa.table([_as_type(given[field.name], field) for field in schema], schema=schema)
    return table, Places.of_lines(lines, placing.file, number)


def join_stored(pieces: Sequence[Stored]) -> Stored:
    tables, places = zip(*pieces, strict=True)
    return pa.concat_tables(tables), Places.joined(places)


def stored_source(
    stored: Stored, options: ReadOptions, model: Sequence[Column], with_cells: bool
) -> Source:
    table, places = stored
    with places.naming_files():
        typed, own, _ = from_arrow(table, places.codes, options, model)
    cells = own.copy if with_cells else list
    return Source(pd.DataFrame(typed), "", None, places.line, cells, file=places.file)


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
