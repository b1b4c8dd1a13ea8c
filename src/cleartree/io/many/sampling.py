"""Typing a large text table from a sample of its pieces, and holding the others to those types.

All typing is done by `io.columns`, as for one file. A sample can't show which spelling of a
category is the commonest, nor what a column holds that is blank there. So for such columns the
distinct texts of all pieces are counted first, and typed once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.partitions import Partitions
from cleartree.errors import Keyword, NoRowsError
from cleartree.io.cells import Arrow, Grid, Places, Rows, Wanted, distinct_texts, filled
from cleartree.io.columns import type_columns
from cleartree.io.errors import ReadError, reading
from cleartree.io.grids import grid_source, untyped_columns
from cleartree.io.many.joining import join_grids
from cleartree.io.notes import Note, NoteKind
from cleartree.io.placeholders import placeholder_notes
from cleartree.io.source import Source
from cleartree.io.spellings import Context, Untyped
from cleartree.tree.schema import Kind
from cleartree.tuning import TUNING

_KINDS = {"i": Kind.NUMBER, "f": Kind.NUMBER, "m": Kind.NUMBER, "M": Kind.DATETIME}
_NOTED_BY_EACH_PIECE = (NoteKind.BLANKS, NoteKind.MERGED, NoteKind.RESPELLED, NoteKind.UNIT)
_NOT_FROM_A_SAMPLE = (*_NOTED_BY_EACH_PIECE, NoteKind.STRAY)


@dataclass
class TableTypes:
    """How every piece is typed. Columns go by their position."""

    name: str
    header: Grid
    """The sample, without its rows."""
    context: Context
    columns: dict[int, Untyped]
    """Without their cells."""
    to_count: list[int]
    """The columns that the sample can't settle."""
    lookups: dict[int, tuple[Arrow, Any]] = field(default_factory=dict)
    """A column's distinct texts, and the typed value of each."""


class TextCounts(NamedTuple):
    """A column's distinct texts, how many cells hold each, and where the first of those is."""

    texts: Arrow
    counts: Rows
    places: Places


def typed_pieces(grids: Partitions, wanted: Wanted, name: str) -> Partitions:
    """Each piece's `Grid` as a `Source` with the same types. The first has the table's notes."""
    most = TUNING.most_spellings
    chosen = sorted({0, len(grids) // 2, len(grids) - 1})
    sample = grids.pick(chosen).join(join_grids, [range(len(chosen))])
    [(types, notes)] = sample.map(_type_sample, wanted, name, most).compute()
    grids = grids.map(_under_header, types.header)
    if types.to_count:
        counts = grids.map(_count_texts, types.to_count, most).reduce(partial(_merge_counts, most))
        for j, own in zip(types.to_count, counts, strict=True):
            notes += _type_counted(types, j, own, most)
    return grids.map(_type_piece, types, each=[notes] + [[]] * (len(grids) - 1))


def _type_sample(
    grid: Grid | None, wanted: Wanted, name: str, most: int
) -> tuple[TableTypes, list[Note]]:
    if grid is None:
        raise NoRowsError(f"There are no rows in {name}.")
    grid.notes = []  # Each piece has its own.
    context = Context(wanted.options, grid.places, grid.delimiter)
    with reading(name):
        columns = untyped_columns(grid, wanted, keep_empty=True)
        table = type_columns(list(columns.values()), context, grid.notes)
    nowhere, empty = Places.in_file(np.arange(0)), [pa.array([], pa.string())] * len(columns)
    header = replace(grid, columns=empty, places=nowhere, notes=[])
    types = TableTypes(name, header, replace(context, places=nowhere), {}, [])
    for j, column in columns.items():
        held = _held_to(column, table[column.name])
        if not (held.kind or held.unused) and pc.count_distinct(column.cells).as_py() <= most:
            types.to_count.append(j)
            held = column
        types.columns[j] = replace(held, cells=None)
    recounted = {columns[j].name for j in types.to_count}
    notes = [
        n for n in grid.notes if n.kind not in _NOT_FROM_A_SAMPLE and n.column not in recounted
    ]
    return types, notes + ([] if wanted.model else placeholder_notes(table))


def _held_to(column: Untyped, values: Any) -> Untyped:
    """The column, marked so that other rows get the type of these values, if any is not blank."""
    if column.model or pd.isna(values).all():
        return column
    kind = _KINDS.get(values.dtype.kind)
    return replace(column, kind=kind, categorical=kind is None)


def _under_header(grid: Grid | None, header: Grid) -> Grid | None:
    """A piece with its columns in the sample's order."""
    grid = grid and join_grids([header, grid])
    if grid and len(grid.columns) > len(header.columns):
        row = int(filled(grid.columns[-1]).argmax())
        line, fault = int(grid.lines[row]), "has more cells than other rows. Correct it, or use "
        keyword = Keyword("skip_rows", line)
        raise ReadError.on_line(line, fault, keyword, ".", file=grid.places.files[row])
    return grid


def _count_texts(grid: Grid | None, positions: list[int], most: int) -> list[TextCounts]:
    return [_counted(grid.columns[j], None, grid.places, most) for j in positions] if grid else []


def _merge_counts(most: int, pieces: Sequence[list[TextCounts]]) -> list[TextCounts]:
    merged = []
    for parts in zip(*filter(None, pieces), strict=True):
        texts, counts, places = zip(*parts, strict=True)
        joined = pa.concat_arrays(texts), np.concatenate(counts), Places.joined(places)
        merged.append(_counted(*joined, most))
    return merged


def _counted(cells: Arrow, weights: Rows | None, places: Places, most: int) -> TextCounts:
    """Of over `most` distinct texts, only the first `most` + 1 are kept."""
    texts, codes = distinct_texts(cells)
    kept = np.arange(min(len(texts), most + 1))
    firsts = np.searchsorted(np.maximum.accumulate(codes), kept)
    where = Places(places.lines[firsts], places.files[firsts])
    return TextCounts(texts.take(kept), np.bincount(codes, weights)[kept].astype(np.int64), where)


def _type_counted(types: TableTypes, j: int, counted: TextCounts, most: int) -> list[Note]:
    """Settle the type of column `j` in `types`, and give the notes that no piece will."""
    column, notes = types.columns[j], list[Note]()
    distinct = replace(column, cells=counted.texts, counts=counted.counts)
    with reading(types.name):
        context = replace(types.context, places=counted.places)
        values = type_columns([distinct], context, notes)[column.name]
    if len(counted.texts) <= most:
        types.lookups[j] = counted.texts, values
        return notes
    types.columns[j] = _held_to(column, values)
    return [note for note in notes if note.kind not in _NOTED_BY_EACH_PIECE]


def _type_piece(grid: Grid | None, types: TableTypes, notes: list[Note]) -> Source | None:
    if grid is None:
        return None
    grid = replace(grid, notes=grid.notes + notes)
    context = replace(types.context, places=grid.places, settled=dict(types.context.settled))
    table = {}
    for j, column in types.columns.items():
        if j in types.lookups:
            texts, values = types.lookups[j]
            values = values[np.asarray(pc.index_in(grid.columns[j], texts))]
        else:
            with reading(types.name):
                own = [replace(column, cells=grid.columns[j])]
                values = type_columns(own, context, grid.notes)[column.name]
        # Any other piece may have a blank or a fraction.
        whole = column.kind is Kind.NUMBER and values.dtype.kind in "ib"
        table[column.name] = values.astype(np.float64) if whole else values
    return replace(grid_source(grid, list(types.columns), table, context), name=types.name)
