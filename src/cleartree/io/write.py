"""Writing a table's rows again as one file, in order, with new columns beside them."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa

from cleartree.atomic import replacing
from cleartree.data.names import name_key
from cleartree.data.partitions import Partitions
from cleartree.errors import InputError
from cleartree.io import writers
from cleartree.io.notes import Note, NoteKind, merged_notes
from cleartree.io.source import Source

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

Adder = Callable[[Source], tuple[Mapping[str, Any], Any]]
"""Gives a piece's new columns by name, and any facts that the caller wants of that piece."""


class Written(NamedTuple):
    rows: int
    notes: list[Note]
    """On reading the rows, and on writing them."""
    facts: list[Any]
    """What the `Adder` said of each piece."""


def suffix_of(path: Path | None) -> str:
    suffix = ".csv" if path is None else path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"Can't write {path}: its name must end in {', '.join(_SUFFIXES)}.")
    return suffix


def write_rows(sources: Partitions, add: Adder, path: Path | None) -> Written:
    """Write each `Source`'s own cells and then the added columns, in the format of the suffix.

    With no path, CSV goes to standard output. Only a few pieces are in memory at a time.
    """
    suffix, done = suffix_of(path), Written(0, [], [])
    numbers = _shared_number_types(sources) if suffix == ".parquet" and len(sources) > 1 else None

    def contents() -> Iterator[Any]:
        nonlocal done
        places = range(len(sources))
        while places:
            # Until a piece has written the header, they go one at a time.
            step = 2 * sources.thread_count() if done.rows else 1
            some = sources.pick(places[:step]).map(_encode, add, suffix, numbers, not done.rows)
            for content, own in filter(None, some.compute()):
                notes = merged_notes(done.notes + own.notes)
                done = Written(done.rows + own.rows, notes, done.facts + own.facts)
                if suffix == ".xlsx":
                    writers.check_sheet(done.rows, len(content))
                yield content
            places = places[step:]

    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(contents())
        sys.stdout.flush()
    else:
        with replacing(path) as draft, draft.open("wb") as file:
            _write_file(contents(), suffix, file)
    return done


def _encode(
    source: Source | None, add: Adder, suffix: str, numbers: dict[int, Any] | None, header: bool
) -> tuple[Any, Written] | None:
    """A piece's part of the file: bytes of CSV, an Arrow table, or a workbook's columns."""
    if source is None:
        return None
    added, facts = add(source)
    own, notes = source.cells(), list(source.notes)
    new = _new_columns(own, {**source.index, **added}, notes)
    if suffix == ".xlsx":
        content: Any = writers.with_numbers(own, source) + new
    elif suffix == ".parquet":
        content = writers.parquet_table(source, new, numbers)
    else:
        # Semicolons stay, as the Excel that wrote them expects them.
        delimiter = "\t" if suffix == ".tsv" else ";" if source.delimiter == ";" else ","
        text = io.BytesIO()
        if escaped := writers.write_csv(own, new, text, delimiter, source.decimal, header):
            notes.append(Note(NoteKind.ESCAPED, count=escaped))
        content = text.getvalue()
    return content, Written(len(source.table), notes, [facts])


def _new_columns(
    own: writers.Columns, added: Mapping[str, Any], notes: list[Note]
) -> writers.Columns:
    """The added columns, under names that the input's own don't have."""
    taken, new = {name_key(heading) for heading, _ in own}, []
    for asked, values in added.items():
        name, number = asked, 1
        while name_key(name) in taken:
            number += 1
            name = f"{asked}_{number}"
        if name != asked:
            taken.add(name_key(name))
            notes.append(Note(NoteKind.RENAMED, asked, values=(name,)))
        new.append((name, writers.as_arrow(values)))
    return new


def _shared_number_types(sources: Partitions) -> dict[int, Any]:
    """The `number_types` that suit every piece, since a Parquet file has one schema."""
    types = sources.map(writers.number_types)
    if types.pick([0]).compute() == [{}]:
        return {}
    first, *others = (own for own in types.compute() if own is not None)
    return {
        j: kind if all(own[j] == kind for own in others) else pa.float64()
        for j, kind in first.items()
        if all(j in own for own in others)
    }


def _write_file(contents: Iterator[Any], suffix: str, file: BinaryIO) -> None:
    if suffix == ".xlsx":
        columns = [
            (parts[0][0], [*chain.from_iterable(writers.as_list(cells) for _, cells in parts)])
            for parts in zip(*contents, strict=True)
        ]
        writers.write_xlsx(columns, file)
    elif suffix == ".parquet":
        from pyarrow import parquet

        first = next(contents)
        with parquet.ParquetWriter(file, first.schema) as writer:
            for table in chain([first], contents):
                writer.write_table(table)
    else:
        file.writelines(chain([writers.BYTE_ORDER_MARK], contents))
