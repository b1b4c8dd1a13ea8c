"""The table's own rows and columns, and the names of those columns."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pyarrow as pa

from cleartree.data.names import name_key, quoted
from cleartree.errors import Keyword, NoRowsError
from cleartree.io.cells import Grid, Mask, Places, Wanted, filled, tidy_name
from cleartree.io.errors import ReadError
from cleartree.io.notes import Note, NoteKind
from cleartree.io.short_rows import shifted_row
from cleartree.io.stray_rows import drop_stray_rows


def table_in(grid: Grid, wanted: Wanted) -> Grid:
    """The grid without its stray rows and what lies to the right of the table."""
    if not len(grid.lines) or not grid.columns:
        raise NoRowsError("It has column names but no rows.")
    # A header can be longer than every row under it, or shorter.
    lacking = len(grid.headings) - len(grid.columns)
    grid.columns += [pa.repeat("", len(grid.lines))] * lacking
    given = grid.headings + [""] * -lacking
    headings = [tidy_name(heading) for heading in given]
    rows = ~np.isin(grid.lines, wanted.options.skip_rows)
    used = [j for j, name in enumerate(headings) if name or (filled(grid.columns[j]) & rows).any()]
    used = _without_side_notes(grid, headings, used)
    columns = [grid.columns[j] for j in used]
    drop_stray_rows(columns, [headings[j] for j in used], grid.lines, rows, grid.notes)
    if not rows.any():
        raise NoRowsError("It has column names but no rows.")
    used = [j for j in used if headings[j] or (filled(grid.columns[j]) & rows).any()]
    if grid.header_line:
        _check_widths(grid, headings, used, rows, wanted)
    table = replace(grid, headings=given[: used[-1] + 1], columns=grid.columns[: used[-1] + 1])
    if not rows.all():
        table.columns = [column.filter(rows) for column in table.columns]
        table.places = Places.in_file(grid.lines[rows])
        table.originals = grid.originals and [[*compress(own, rows)] for own in grid.originals]
    return table


def _without_side_notes(grid: Grid, headings: list[str], used: list[int]) -> list[int]:
    """Notes stand past an empty column, under no name of their own, beside a few of the rows."""
    for place, j in enumerate(used[1:], 1):
        unnamed = not headings[j] or headings[j].endswith((":", "："))
        if grid.header_line and j > used[place - 1] + 1 and unnamed:
            masks = [filled(grid.columns[k]) for k in used[place:]]
            if all(mask.mean() <= 0.5 for mask in masks):
                first = headings[j] or str(grid.columns[j][masks[0].argmax()])
                grid.notes.append(Note(NoteKind.SIDE_NOTES, values=(first,)))
                return used[:place]
    return used


def _check_widths(
    grid: Grid, headings: list[str], used: list[int], rows: Mask, wanted: Wanted
) -> None:
    """A cell past the last heading usually means that the row's cells have slipped."""
    named = max((j + 1 for j, name in enumerate(headings) if name), default=0)
    for j in used:
        if j >= named:
            extra = filled(grid.columns[j]) & rows
            if extra.sum() * 2 >= rows.sum() or wanted.model:
                extra &= grid.widths is not None and grid.widths > len(grid.headings)
            if extra.any():
                fault = (
                    f"has more cells than the header on line {grid.header_line} has names: "
                    f"{quoted(grid.columns[j][extra.argmax()])} is under none. Correct the line "
                    "or name that column"
                )
                raise _bad_row(grid, int(extra.argmax()), fault)
    if grid.widths is not None and len(short := np.flatnonzero(rows & (grid.widths < named))):
        row = shifted_row(grid, short, rows & (grid.widths >= named), named - 1)
        if row is not None:
            width = grid.widths[row]
            fault = (
                f"has {width} of the {named} cells, so {quoted(grid.columns[width - 1][row])} "
                f"could belong under {quoted(headings[width - 1])} or "
                f"{quoted(headings[named - 1])}. Add a {quoted(grid.delimiter)} where each cell "
                "is missing"
            )
            raise _bad_row(grid, row, fault)
        lines = tuple(grid.lines[short].tolist())
        grid.notes.append(Note(NoteKind.SHORT_ROWS, count=len(lines), lines=lines))


def _bad_row(grid: Grid, row: int, fault: str) -> ReadError:
    line = int(grid.lines[row])
    advice = ", or leave the line out with ", Keyword("skip_rows", line), "."
    return ReadError.on_line(line, fault, *advice)


def column_names(grid: Grid, wanted: Wanted, *, keep_empty: bool = False) -> dict[int, str]:
    """Names by position in the grid. A column with no heading and no cells is left out."""
    headings = [tidy_name(heading) for heading in grid.headings]
    used = [
        j for j, name in enumerate(headings) if name or keep_empty or filled(grid.columns[j]).any()
    ]
    needed = {name_key(name) for name in wanted.names}
    positions: dict[str, int] = {}
    for place, j in enumerate(used, 1):
        name = headings[j] or (f"column {place}" if grid.header_line else f"x{place - 1}")
        if name in positions and (not wanted.model or name_key(name) in needed):
            fault = f"gives two columns the name {quoted(name)}. Rename one."
            raise ReadError.on_line(grid.header_line, fault, column=name)
        while name in positions:
            name += f" ({place})"
        positions[name] = j
    if unnamed := tuple(name for name, j in positions.items() if not headings[j]):
        kind = NoteKind.UNNAMED if grid.header_line else NoteKind.NO_HEADER
        grid.notes.append(Note(kind, values=unnamed))
    return {j: name for name, j in positions.items()}
