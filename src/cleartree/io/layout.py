"""The table's own rows and columns, and the names of those columns."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cleartree.data.names import find_names, name_key, quoted
from cleartree.errors import InputError, NoRowsError
from cleartree.io.cells import Grid, Mask, Wanted, filled, tidy_name
from cleartree.io.notes import Note, NoteKind
from cleartree.io.options import option
from cleartree.io.short_rows import shifted_row
from cleartree.io.stray_rows import drop_stray_rows


@dataclass(frozen=True)
class Layout:
    names: dict[int, str]
    """The table's columns, by their position in the grid."""
    rows: Mask


def lay_out(grid: Grid, wanted: Wanted, notes: list[Note]) -> Layout:
    if not len(grid.lines) or not grid.columns:
        raise NoRowsError("It has column names but no rows.")
    # A header can be longer than every row under it, or shorter.
    lacking = len(grid.headings) - len(grid.columns)
    grid.columns += [pa.repeat("", len(grid.lines))] * lacking
    headings = [tidy_name(heading) for heading in grid.headings] + [""] * -lacking
    rows = ~np.isin(grid.lines, wanted.options.skip_rows)
    used = [j for j, name in enumerate(headings) if name or (filled(grid.columns[j]) & rows).any()]
    used = _without_side_notes(grid, headings, used, notes)
    columns = [grid.columns[j] for j in used]
    drop_stray_rows(columns, [headings[j] for j in used], grid.lines, rows, notes)
    if not rows.any():
        raise NoRowsError("It has column names but no rows.")
    used = [j for j in used if headings[j] or (filled(grid.columns[j]) & rows).any()]
    if grid.header_line:
        _check_widths(grid, headings, used, rows, wanted, notes)
    names = _names(grid, headings, used, wanted, notes)
    _check_formulas(grid, names, wanted, notes)
    return Layout(names, rows)


def _without_side_notes(
    grid: Grid, headings: list[str], used: list[int], notes: list[Note]
) -> list[int]:
    """Notes stand past an empty column, under no name of their own, beside a few of the rows."""
    for place, j in enumerate(used[1:], 1):
        unnamed = not headings[j] or headings[j].endswith((":", "："))
        if grid.header_line and j > used[place - 1] + 1 and unnamed:
            masks = [filled(grid.columns[k]) for k in used[place:]]
            if all(mask.mean() <= 0.5 for mask in masks):
                first = headings[j] or str(grid.columns[j][masks[0].argmax()])
                notes.append(Note(NoteKind.SIDE_NOTES, values=(first,)))
                return used[:place]
    return used


def _check_widths(
    grid: Grid, headings: list[str], used: list[int], rows: Mask, wanted: Wanted, notes: list[Note]
) -> None:
    """A cell past the last heading usually means that the row's cells have slipped."""
    named = max((j + 1 for j, name in enumerate(headings) if name), default=0)
    for j in used:
        if j >= named:
            extra = filled(grid.columns[j]) & rows
            if extra.sum() * 2 >= rows.sum() or wanted.model_names:
                extra &= grid.widths is not None and grid.widths > len(grid.headings)
            if extra.any():
                line = grid.lines[extra.argmax()]
                raise InputError(
                    f"Line {line} has more cells than the header on line {grid.header_line} has "
                    f"names: {quoted(grid.columns[j][extra.argmax()])} is under none. Correct the "
                    f"line or name that column, or leave it out with {option('skip_rows', line)}."
                )
    if grid.widths is not None and len(short := np.flatnonzero(rows & (grid.widths < named))):
        row = shifted_row(grid, short, rows & (grid.widths >= named), named - 1)
        if row is not None:
            line, width = grid.lines[row], grid.widths[row]
            raise InputError(
                f"Line {line} has {width} of the {named} cells, so "
                f"{quoted(grid.columns[width - 1][row])} could belong under "
                f"{quoted(headings[width - 1])} or {quoted(headings[named - 1])}. Add a "
                f"{quoted(grid.delimiter)} where each cell is missing, or leave the line out with "
                f"{option('skip_rows', line)}."
            )
        lines = tuple(grid.lines[short].tolist())
        notes.append(Note(NoteKind.SHORT_ROWS, count=len(lines), lines=lines))


def _check_formulas(grid: Grid, names: dict[int, str], wanted: Wanted, notes: list[Note]) -> None:
    """Refuse a formula with no result, unless its row or its column goes unused."""
    if not grid.uncalculated:
        return
    skipped = {line for note in notes for line in note.lines}.union(wanted.options.skip_rows)
    present, unused = list(names.values()), wanted.options.unused
    unused = unused if wanted.model_names else find_names(unused, present)
    needed = {name_key(name) for name in wanted.model_names or present if name not in unused}
    columns = {j for j, name in names.items() if name_key(name) in needed}
    for line, j, cell in grid.uncalculated:
        if j in columns and line >= grid.header_line and line not in skipped:
            raise InputError(
                f"Cell {cell}, in column {quoted(names[j])}, has a formula that was never "
                "calculated. Open the workbook in Excel or LibreOffice and save it again."
            )


def _names(
    grid: Grid, headings: list[str], used: list[int], wanted: Wanted, notes: list[Note]
) -> dict[int, str]:
    if not grid.header_line:
        numbered = {j: f"x{place}" for place, j in enumerate(used)}
        notes.append(Note(NoteKind.NO_HEADER, values=tuple(numbered.values())))
        return numbered
    needed = {name_key(name) for name in wanted.names}
    positions: dict[str, int] = {}
    for place, j in enumerate(used, 1):
        name = headings[j] or f"column {place}"
        if name in positions and (not wanted.model_names or name_key(name) in needed):
            raise InputError(
                f"Line {grid.header_line} gives two columns the name {quoted(name)}. Rename one."
            )
        while name in positions:
            name += f" ({place})"
        positions[name] = j
    if unnamed := tuple(name for name, j in positions.items() if not headings[j]):
        notes.append(Note(NoteKind.UNNAMED, values=unnamed))
    return {j: name for name, j in positions.items()}
