"""Telling a file's format from its content, and taking it through the stages of reading."""

import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from cleartree.io.cells import Grid, Wanted
from cleartree.io.columns import type_columns, with_roles
from cleartree.io.content import as_utf8, load_bytes
from cleartree.io.declared import Declared, read_arff, read_parquet
from cleartree.io.delimited import read_delimited
from cleartree.io.layout import lay_out
from cleartree.io.notes import Note, NoteKind
from cleartree.io.options import ReadOptions
from cleartree.io.placeholders import placeholder_notes
from cleartree.io.source import Source
from cleartree.io.spellings import Context, Untyped
from cleartree.io.workbook import read_workbook
from cleartree.tree.schema import Column

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(rb"(?:\s|%[^\r\n]*)*+@relation\b", re.IGNORECASE)


def read_any(path: Path | None, name: str, options: ReadOptions, model: Sequence[Column]) -> Source:
    data = load_bytes(path)
    notes: list[Note] = []
    wanted = Wanted(options, tuple(column.name for column in model))
    if data.startswith(b"PAR1") and b"\0" in data:
        return _from_declared(read_parquet(data, options, model), name, path, notes)
    if data.startswith(_WORKBOOK):
        grid = read_workbook(data, wanted, notes)
        name += "".join(f" [{note.values[0]}]" for note in notes if note.kind is NoteKind.SHEET)
    else:
        data = as_utf8(data, options.encoding, notes)
        if _ARFF.match(data):
            return _from_declared(read_arff(data.decode(), options, model), name, path, notes)
        grid = read_delimited(data, wanted, notes)
    return _from_grid(grid, wanted, model, name, path, notes)


def _from_declared(declared: Declared, name: str, path: Path | None, notes: list[Note]) -> Source:
    table, own, lines = declared
    return Source(pd.DataFrame(table), name, path, lines.item, own.copy, notes)


def _from_grid(
    grid: Grid,
    wanted: Wanted,
    model: Sequence[Column],
    name: str,
    path: Path | None,
    notes: list[Note],
) -> Source:
    layout = lay_out(grid, wanted, notes)
    every_row = layout.rows.all()

    def kept(cells: Any) -> Any:
        if isinstance(cells, list):
            return list(compress(cells, layout.rows))
        return cells if every_row else cells.filter(layout.rows)

    columns = [
        Untyped(
            title, kept(grid.columns[j]), stored_numbers=grid.stored_numbers.get(j, frozenset())
        )
        for j, title in layout.names.items()
    ]
    lines = grid.lines[layout.rows]
    context = Context(wanted.options, lines, grid.delimiter, set(grid.decimal or ""))
    typed = type_columns(with_roles(columns, wanted.options, model), context, bool(model), notes)
    if not model:
        notes += placeholder_notes(typed)
    originals, headings = grid.originals, dict(enumerate(grid.headings))

    def cells() -> list[tuple[str, Any]]:
        own, empty = dict(enumerate(originals())), [None] * len(layout.rows)
        return [
            (headings.get(j, "" if headings else title), kept(own.get(j, empty)))
            for j, title in layout.names.items()
        ]

    decimal = wanted.options.decimal or ("," if context.decimals == {","} else ".")
    table = pd.DataFrame(typed, copy=False)
    return Source(table, name, path, lines.item, cells, notes, grid.delimiter, decimal)
