"""Choosing a workbook's sheet and turning it into cells."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from cleartree.data.names import find_name, listed, name_key, unknown_name
from cleartree.errors import InputError, Keyword
from cleartree.io.cells import Arrow, Grid, Places, Wanted, cell_text
from cleartree.io.extents import check_extents, loaded_extent, ods_extents, xlsx_extents
from cleartree.io.formulas import uncalculated_cells
from cleartree.io.header import HEAD_ROWS, Header, find_header
from cleartree.io.hidden_rows import hidden_rows
from cleartree.io.layout import table_in
from cleartree.io.limits import LARGEST_WORKBOOK, LONGEST_CELL, long_cell
from cleartree.io.notes import Note, NoteKind

_PASSWORD = "It has a password. Open it, and save a copy without one."
_ENCRYPTED = re.compile(
    "EncryptedPackage".encode("utf-16-le")
    + rb"|\x09\x08\x10\0\0\x06\x05\0.{12}(\x86\0\0\0)?\x2f\0",
    re.DOTALL,
)
"""The stream that holds an encrypted xlsx, or an xls whose first record is followed by FILEPASS."""


def read_workbook(data: bytes, wanted: Wanted, notes: list[Note]) -> Grid:
    with _library_errors():
        mergeable = _check_package(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _candidates(book, wanted.options.sheet)
        check_extents(measured := list(xlsx_extents(data, names)))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=mergeable) for name in names]
        sheets = [sheet for sheet in sheets if sheet.start is not None]
        if not measured:
            check_extents([loaded_extent(sheet) for sheet in sheets])
    sheet = _choose(sheets, wanted)
    if len(book.sheet_names) > 1:
        notes.append(Note(NoteKind.SHEET, values=(sheet.name,)))
    header = _header(sheet, wanted)
    notes += header.notes
    own = [_plain(cells) for cells in zip(*_rows(sheet)[header.body :], strict=True)]
    lines = np.arange(sheet.start[0] + header.body, sheet.end[0] + 1) + 1
    grid = Grid(header.headings, header.line, [], Places.in_file(lines), notes, originals=own)
    with _library_errors():
        formulas = uncalculated_cells(data, sheet.name)
        hidden = hidden_rows(data, sheet.name, sheet.end[0] + 1)
    grid.uncalculated = [(line, j - sheet.start[1], cell) for line, j, cell in formulas]
    merged = sheet.merged_cell_ranges if mergeable else []
    corner = (sheet.start[0] + header.body, sheet.start[1])
    for j, cells in enumerate(_spread_merged(own, merged, corner, notes)):
        grid.columns.append(_column(cells, j, grid))
    grid = table_in(grid, wanted)
    if used := tuple(np.intersect1d(hidden, grid.lines).astype(int).tolist()):
        notes.append(Note(NoteKind.HIDDEN_ROWS, count=len(used), lines=used))
    return grid


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic in the Rust library is not an Exception.
        if "Cell limit" in str(error):
            raise InputError(
                "A sheet spans over 100,000,000 cells, which is the limit. "
                "Look for a stray cell far from the table (Ctrl+End)."
            ) from None
        raise InputError(
            "It is damaged, or isn't a workbook. Open it and save it again as xlsx or CSV."
        ) from error


def _check_package(data: bytes) -> bool:
    """Refuse a locked or outsize workbook; say whether it tells of merged cells (ods doesn't)."""
    if not data.startswith(b"PK"):
        if _ENCRYPTED.search(data):
            raise InputError(_PASSWORD)
        return True
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        size = sum(part.file_size for part in package.infolist())
        if size > LARGEST_WORKBOOK:
            raise InputError(
                f"It unpacks to {size:,} bytes; the limit is {LARGEST_WORKBOOK:,}. Save it as CSV."
            )
        names, manifest = package.namelist(), "META-INF/manifest.xml"
        if manifest in names and b"encryption-data" in package.read(manifest):
            raise InputError(_PASSWORD)
        check_extents(ods_extents(package))  # The library loads all its sheets at once.
        return "content.xml" not in names


def _candidates(book: CalamineWorkbook, asked: str | int | None) -> list[str]:
    names = book.sheet_names
    if asked is None:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if name := find_name(str(asked), names):
        return [name]
    if isinstance(asked, int) and 0 <= asked < len(names):
        return [names[asked]]
    raise InputError(unknown_name(str(asked), names, "sheet"))


def _choose(sheets: list[Any], wanted: Wanted) -> Any:
    if not sheets:
        raise InputError("It is empty.")
    if len(sheets) == 1:
        return sheets[0]
    keys, found = {name_key(name) for name in wanted.names}, {}
    for sheet in sheets if keys else ():
        with suppress(InputError):
            found[sheet] = set(map(name_key, _header(sheet, wanted).headings))
    untested = wanted.options.unused if wanted.model else ()
    fitting = [sheet for sheet, headings in found.items() if keys <= headings]
    needed = keys - set(map(name_key, untested))
    fitting = fitting or [sheet for sheet, headings in found.items() if needed <= headings]
    if len(fitting) == 1:
        return fitting[0]
    which = f" {'with' if fitting else 'and none has'} {listed(wanted.names, 3)}" if keys else ""
    raise InputError(
        f"It has several sheets{which}: {listed([sheet.name for sheet in fitting or sheets], 30)}. "
        "Choose one with ",
        Keyword("sheet"),
        ".",
    )


def _rows(sheet: Any, count: int | None = None) -> list[list[Any]]:
    with _library_errors():
        return list(sheet.to_python(nrows=count, preserve_errors=True, empty_as_none=True))


def _header(sheet: Any, wanted: Wanted) -> Header:
    rows = _rows(sheet, min(sheet.height, HEAD_ROWS + (wanted.options.header_row or 0)))
    texts = [[cell_text(cell) for cell in _plain(row)] for row in rows]
    return find_header(texts, [sheet.start[0] + i + 1 for i in range(len(rows))], wanted)


def _plain(cells: Sequence[Any]) -> list[Any]:
    """The cells, with Excel's errors as their text."""
    if CellError not in set(map(type, cells)):
        return list(cells)
    return [cell.value if isinstance(cell, CellError) else cell for cell in cells]


def _spread_merged(
    columns: Sequence[Sequence[Any]], merged: list[Any], corner: tuple[int, int], notes: list[Note]
) -> list[Sequence[Any]]:
    """A cell merged down several rows shows its value on each, but stores it in the first."""
    changed: dict[int, list[Any]] = {}
    count = 0
    for (top, left), (bottom, right) in merged:
        i, j = top - corner[0], left - corner[1]
        if left == right and 0 <= j < len(columns) and 0 <= i < len(columns[j]):
            if j not in changed:
                changed[j] = list(columns[j])
            for below in range(i + 1, min(i + 1 + bottom - top, len(columns[j]))):
                changed[j][below] = columns[j][i]
                count += 1
    if count:
        notes.append(Note(NoteKind.MERGED_CELLS, count=count))
    return [changed.get(j, cells) for j, cells in enumerate(columns)]


def _column(cells: Sequence[Any], j: int, grid: Grid) -> Arrow:
    types = set(map(type, cells)) - {type(None)}
    if types <= {float}:
        return pa.array(cells, pa.float64())
    texts = cells if types == {str} and None not in cells else [*map(cell_text, cells)]
    if max(map(len, texts)) > LONGEST_CELL:
        raise long_cell(grid.lines[texts.index(max(texts, key=len))])
    stored = (cell for cell in cells if type(cell) in (float, timedelta))
    grid.stored_numbers[j] = frozenset(map(cell_text, stored))
    return pa.array(texts, pa.large_string())
