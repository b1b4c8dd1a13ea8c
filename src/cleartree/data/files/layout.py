"""Telling the table's own rows and columns from what surrounds and interrupts them."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.files.cells import (
    Arrow,
    Grid,
    Mask,
    Rows,
    Wanted,
    filled,
    is_text,
    is_word,
    looks_like_value,
    matches,
    tidy_name,
    trimmed,
)
from cleartree.data.files.header import HEAD_ROWS
from cleartree.data.files.notes import Note, NoteKind
from cleartree.data.files.options import option
from cleartree.data.files.short_rows import shifted_row
from cleartree.data.files.totals import total_rows
from cleartree.data.names import find_names, name_key, quoted
from cleartree.errors import InputError

_REMARK = re.compile(
    r"# |//|```|\*|\(?\d+ rows|(notes?|sources?|generated|exported|printed)\b.*\W|备?注[:：]"
    r"|(数据)?来源|说明|制表",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[^\d:：]+[:：]")


@dataclass(frozen=True)
class Layout:
    names: dict[int, str]
    """The table's columns, by their position in the grid."""
    rows: Mask


def lay_out(grid: Grid, wanted: Wanted, notes: list[Note]) -> Layout:
    if not len(grid.lines) or not grid.columns:
        raise InputError("It has column names but no rows.")
    # A header can be longer than every row under it, or shorter.
    lacking = len(grid.headings) - len(grid.columns)
    grid.columns += [pa.repeat("", len(grid.lines))] * lacking
    headings = [tidy_name(heading) for heading in grid.headings] + [""] * -lacking
    rows = ~np.isin(grid.lines, wanted.options.skip_rows)
    used = [j for j, name in enumerate(headings) if name or (filled(grid.columns[j]) & rows).any()]
    used = _without_side_notes(grid, headings, used, notes)
    columns = [grid.columns[j] for j in used]

    def skip(found: Rows, kind: NoteKind) -> None:
        if len(found := found[rows[found]]):
            notes.append(Note(kind, count=len(found), lines=tuple(grid.lines[found].tolist())))
            rows[found] = False

    rows[_sparse_rows(columns, 0)] = False
    repeated = _repeated_headers(columns, [headings[j] for j in used])
    lone = _sparse_rows(columns, 1) if len(columns) > 1 else repeated[:0]
    skip(_rows_below(columns, rows), NoteKind.ROWS_BELOW)
    titles = _titles(columns, lone[rows[lone]], repeated)
    skip(np.union1d(np.union1d(repeated, titles), _rules(columns)), NoteKind.HEADINGS)
    skip(_signatures(columns, rows), NoteKind.ROWS_BELOW)
    skip(total_rows(columns, rows), NoteKind.TOTALS)
    if not rows.any():
        raise InputError("It has column names but no rows.")
    used = [j for j in used if headings[j] or (filled(grid.columns[j]) & rows).any()]
    if grid.header_line:
        _check_widths(grid, headings, used, rows, wanted, notes)
    names = _names(grid, headings, used, wanted, notes)
    _check_formulas(grid, names, wanted, notes)
    return Layout(names, rows)


def _texts(column: Arrow, rows: Rows) -> list[str]:
    """Some cells of a column; "" where it is empty and "0" for any parsed number."""
    if is_text(column):
        return list(trimmed(column.take(rows)).to_pylist())
    return ["0" if full else "" for full in filled(column.take(rows))]


def _is_numeric(column: Arrow) -> bool:
    cells = [cell for cell in _texts(column, np.arange(min(len(column), HEAD_ROWS))) if cell]
    return sum(map(looks_like_value, cells)) * 2 > len(cells)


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


def _sparse_rows(columns: list[Arrow], most: int) -> Rows:
    """The rows with at most so many filled cells. Few survive the first columns."""
    if sum(not is_text(column) and not column.null_count for column in columns) > most:
        return np.arange(0)
    counts = np.zeros(len(columns[0]) if columns else 0, dtype=np.int32)
    rows = np.arange(len(counts))
    for column in sorted(columns, key=is_text):
        counts += filled(column if len(rows) == len(column) else column.take(rows))
        if not (few := counts <= most).all():
            rows, counts = rows[few], counts[few]
        if not len(rows):
            break
    return rows


def _repeated_headers(columns: list[Arrow], headings: list[str]) -> Rows:
    named = [(column, name) for column, name in zip(columns, headings, strict=True) if name]
    if len(named) < 2 or not all(is_text(column) for column, _ in named):
        return np.arange(0)
    rows = np.arange(len(columns[0]))
    for column, name in named:
        cells = column if len(rows) == len(column) else column.take(rows)
        cells = pc.utf8_lower(trimmed(cells))
        rows = rows[np.asarray(pc.equal(cells, name.lower()))]
        if not len(rows):
            break
    return rows


def _titles(columns: list[Arrow], lone: Rows, repeated: Rows) -> Rows:
    """Of the rows with one cell, those that introduce or comment on the rows around them."""
    if not len(lone):
        return lone
    titles = np.isin(lone + 1, repeated) | np.isin(lone + 2, repeated)
    texts = _texts(columns[0], lone)
    numeric = len(columns) > 2 and _is_numeric(columns[0])
    titles |= [bool(_REMARK.match(text)) or (numeric and is_word(text)) for text in texts]
    return lone[titles]


def _rules(columns: list[Arrow]) -> Rows:
    """Lines drawn with dashes or the like."""
    if not columns or not all(map(is_text, columns)):
        return np.arange(0)
    rows = np.flatnonzero(matches(columns[0], r"\s*[-=_*]{3}[-=_*+\s]*"))
    for column in columns[1:] if len(rows) else ():
        rows = rows[matches(column.take(rows), r"[-=_*+\s]*")]
    return rows


def _rows_below(columns: list[Arrow], rows: Mask) -> Rows:
    """Notes under the table: after an empty row come only sparse rows, and they read as notes."""
    tail = np.arange(max(0, len(rows) - 5 * HEAD_ROWS), len(rows))
    if len(columns) < 2 or rows[tail].all():
        return tail[:0]
    cells = list(zip(*(_texts(column, tail) for column in columns), strict=True))
    sizes = np.array([sum(map(bool, row)) for row in cells]) * rows[tail]
    wide = np.flatnonzero(sizes > max(1, min(2, len(columns) // 2)))
    gaps = np.flatnonzero(sizes == 0)
    if not len(wide) or not len(gaps := gaps[gaps > wide[-1]]):
        return tail[:0]
    numeric = [_is_numeric(column) for column in columns]
    for row in cells[gaps[0] :]:
        for text, among_numbers in zip(row, numeric, strict=True):
            prose = text.count(" ") > 2 or ":" in text or "：" in text or _REMARK.match(text)
            if is_word(text) and (among_numbers or prose):
                return tail[gaps[0] :]
    return tail[:0]


def _signatures(columns: list[Arrow], rows: Mask) -> Rows:
    """Last rows of nothing but labels such as `Checked by: Li`, one of them among numbers."""
    tail = np.flatnonzero(rows)[-3:]
    signed = np.ones(len(tail), dtype=bool)
    misplaced = ~signed
    for column in columns:
        texts = _texts(column, tail)
        signed &= np.array([not text or bool(_LABEL.match(text)) for text in texts], dtype=bool)
        if not signed[-1:].any():
            return tail[:0]
        misplaced |= np.array(list(map(bool, texts))) & _is_numeric(column)
    return tail[signed & misplaced]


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
