"""Reading one file: each format's reader, chosen by the file's content."""

from dataclasses import replace
from pathlib import Path

from cleartree.io.cells import Wanted
from cleartree.io.content import as_utf8, format_of, load_bytes, refuse_url
from cleartree.io.declared import read_arff
from cleartree.io.delimited import find_dialect, read_rows
from cleartree.io.errors import reading
from cleartree.io.grids import from_grid
from cleartree.io.layout import table_in
from cleartree.io.notes import Note, NoteKind
from cleartree.io.parquet import read_parquet
from cleartree.io.records import read_json
from cleartree.io.source import Source
from cleartree.io.stat_files import PROGRAMS, read_stat_file
from cleartree.io.workbook import read_workbook


def read_file(path: Path, given: str, wanted: Wanted) -> Source:
    """`given` is the path as the user wrote it, for errors; "-" is standard input."""
    refuse_url(path)
    file = None if given == "-" else path.absolute()
    name = path.name if file else "standard input"
    with reading(given if file else name):
        source = _read(load_bytes(file), wanted)
    name += "".join(f" [{note.values[0]}]" for note in source.notes if note.kind is NoteKind.SHEET)
    return replace(source, name=name)


def _read(data: bytes, wanted: Wanted) -> Source:
    notes, options, kind = list[Note](), wanted.options, format_of(data)
    if kind == "parquet":
        return read_parquet(data, wanted)
    if kind == "workbook":
        return from_grid(read_workbook(data, wanted, notes), wanted)
    if kind in PROGRAMS:
        return read_stat_file(data, kind, wanted)
    data = as_utf8(data, options.encoding, notes)
    if format_of(data) == "arff":
        return replace(read_arff(data.decode(), wanted), notes=notes)
    if format_of(data) == "json":
        return from_grid(read_json(data.decode(), wanted, notes), wanted)
    dialect = find_dialect(data, wanted)

    def typed(floats: bool) -> Source:
        return from_grid(table_in(read_rows(data, dialect, notes, floats=floats), wanted), wanted)

    if wanted.model or options.missing or options.categorical or options.decimal == ",":
        return typed(floats=False)
    # Floats have lost their spelling, so the file is parsed again if that is asked for.
    return replace(typed(floats=True), cells=lambda: typed(floats=False).cells())
