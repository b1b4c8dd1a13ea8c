"""A grid of cells, from text files or a workbook, as a typed table."""

from dataclasses import replace
from typing import Any

import pandas as pd

from cleartree.data.names import quoted
from cleartree.io.cells import Grid, Wanted, is_text
from cleartree.io.columns import type_columns, with_roles
from cleartree.io.errors import ReadError
from cleartree.io.layout import column_names
from cleartree.io.notes import NoteKind
from cleartree.io.placeholders import placeholder_notes
from cleartree.io.source import Source
from cleartree.io.spellings import Context, Untyped


def from_grid(grid: Grid, wanted: Wanted) -> Source:
    columns = untyped_columns(grid, wanted)
    _check_formulas(grid, columns, wanted)
    context = Context(wanted.options, grid.places, grid.delimiter)
    if grid.originals is None and not all(map(is_text, grid.columns)):
        context.decimals.add(".")  # A text file's floats were parsed with a decimal point.
    table = type_columns(list(columns.values()), context, grid.notes)
    if not wanted.model:
        grid.notes += placeholder_notes(table)
    return grid_source(grid, list(columns), table, context)


def untyped_columns(grid: Grid, wanted: Wanted, *, keep_empty: bool = False) -> dict[int, Untyped]:
    """The table's columns with their names and roles, by position in the grid."""
    names = column_names(grid, wanted, keep_empty=keep_empty)
    columns = [
        Untyped(name, grid.columns[j], stored_numbers=grid.stored_numbers.get(j, frozenset()))
        for j, name in names.items()
    ]
    return dict(zip(names, with_roles(columns, wanted), strict=True))


def grid_source(
    grid: Grid, positions: list[int], table: dict[str, Any], context: Context
) -> Source:
    """`table` holds the typed values of the grid's columns at these positions."""
    cells = grid.columns if grid.originals is None else grid.originals
    own = [
        (grid.headings[j] if grid.header_line else name, cells[j])
        for j, name in zip(positions, table, strict=True)
    ]
    decimal = context.options.decimal or ("," if context.decimals == {","} else ".")
    source = Source.of(pd.DataFrame(table, copy=False), grid.places, own)
    return replace(source, notes=grid.notes, delimiter=grid.delimiter, decimal=decimal)


def _check_formulas(grid: Grid, columns: dict[int, Untyped], wanted: Wanted) -> None:
    """Refuse a formula with no result, unless its row or its column goes unused."""
    used = NoteKind.HIDDEN_ROWS, NoteKind.JOINED_NAMES
    skipped = {line for note in grid.notes if note.kind not in used for line in note.lines}
    skipped.update(wanted.options.skip_rows)
    for line, j, cell in grid.uncalculated:
        if (
            j in columns
            and not columns[j].unused
            and line >= grid.header_line
            and line not in skipped
        ):
            error = ReadError(
                f"Cell {cell}, in column {quoted(columns[j].name)}, has a formula that was never "
                "calculated. Open the workbook in Excel or LibreOffice and save it again."
            )
            error.line, error.column = line, columns[j].name
            raise error
