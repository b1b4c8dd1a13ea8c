"""Writing the rows of all pieces again as one file, in order, with new columns beside them."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pyarrow import parquet

from cleartree.atomic import replacing
from cleartree.distributed.scheduler import thread_count
from cleartree.io import Note, NoteKind, Source, writers
from cleartree.io.many.opening import OpenFiles
from cleartree.io.write import csv_delimiter, new_columns, suffix_of

Adder = Callable[[Source], tuple[Mapping[str, Any], Any]]
"""Gives a piece's new columns, and anything else that the caller wants to know of it."""


class _Written(NamedTuple):
    content: Any
    renamed: list[Note]
    escaped: int
    facts: Any


def write_files(files: OpenFiles, add: Adder, path: Path | None) -> tuple[list[Note], list[Any]]:
    """As `write_predictions`. Only a few pieces are in memory at a time."""
    suffix, places = suffix_of(path), range(len(files.sizes))
    if suffix == ".xlsx":
        writers.check_sheet(sum(files.sizes), len(files.columns))
    pieces = files.sources.map(_write_piece, add, suffix, files.stored_types, each=places)
    done: list[_Written] = []

    def contents() -> Iterator[Any]:
        step = 2 * thread_count()
        for start in places[::step]:
            for written in pieces.pick(places[start : start + step]).compute():
                done.append(written._replace(content=None))
                yield written.content

    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(contents())
        sys.stdout.flush()
    else:
        with replacing(path) as draft, draft.open("wb") as file:
            _join(contents(), suffix, file)
    escaped = sum(written.escaped for written in done)
    notes = done[0].renamed + [Note(NoteKind.ESCAPED, count=escaped)] * bool(escaped)
    return notes, [written.facts for written in done]


def _write_piece(
    source: Source, add: Adder, suffix: str, types: list[Any] | None, place: int
) -> _Written:
    added, facts = add(source)
    own = source.cells()
    new, renamed = new_columns(own, added)
    if suffix == ".xlsx":
        return _Written(writers.with_numbers(own, source) + new, renamed, 0, facts)
    if suffix == ".parquet":
        return _Written(writers.parquet_table(own, new, source, types), renamed, 0, facts)
    text, delimiter = io.BytesIO(), csv_delimiter(suffix, source)
    escaped = writers.write_csv(own, new, text, delimiter, source.decimal, header=not place)
    return _Written(text.getvalue(), renamed, escaped, facts)


def _join(contents: Iterator[Any], suffix: str, file: BinaryIO) -> None:
    if suffix == ".xlsx":
        columns = [
            (parts[0][0], [*chain.from_iterable(writers.as_list(cells) for _, cells in parts)])
            for parts in zip(*contents, strict=True)
        ]
        writers.write_xlsx(columns, file)
    elif suffix == ".parquet":
        with ExitStack() as stack:
            writer = None
            for table in contents:
                writer = writer or stack.enter_context(parquet.ParquetWriter(file, table.schema))
                writer.write_table(table)
    else:
        file.writelines(chain([writers.BYTE_ORDER_MARK], contents))
