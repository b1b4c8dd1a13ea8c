"""Columns to CSV, xlsx and Parquet."""

import math
from datetime import date, datetime, time, timedelta
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.errors import InputError
from cleartree.io.cells import Arrow, Mask, as_mask, as_text, cell_text, is_text, matches, trimmed
from cleartree.io.numbers import either_way, narrowed
from cleartree.io.source import Source

Columns = list[tuple[str, Any]]
"""Headings, each with an Arrow array or a list of a workbook's values."""

BYTE_ORDER_MARK = "\ufeff".encode()
"""Without it, Excel garbles Chinese."""

_PLAIN_NUMBER = r"-?(0|[1-9]\d*)([.,]\d+)?([eE][-+]?\d+)?"
_BATCH_ROWS = 50_000
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL = 1_048_576, 16_384, 32_767
_TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def as_arrow(values: Any) -> Arrow:
    """An array of the values' own type, or of text if they have several."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, list) and len({type(v) for v in values} - {type(None)}) > 1:
        if all(isinstance(value, date | None) for value in values):  # Midnight reads as a date.
            return pa.array([v and datetime.fromisoformat(v.isoformat()) for v in values])
        return _texts(values)
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return _texts(list(values))


def _texts(cells: Any) -> Arrow:
    if isinstance(cells, list):
        return as_text(cells)
    quick = is_text(cells) or pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
    return cells.cast(pa.large_string()).fill_null("") if quick else as_text(as_list(cells))


def write_csv(
    own: Columns, new: Columns, file: BinaryIO, delimiter: str, decimal: str, header: bool = True
) -> int:
    """Write the rows, and count the cells that had to be kept from running as formulas."""
    escaped = 0

    def fields(cells: Any) -> Arrow:
        nonlocal escaped
        texts = _texts(cells).cast(pa.string())
        texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
        if delimiter != "," and not isinstance(cells, list) and pa.types.is_floating(cells.type):
            texts = pc.replace_substring(texts, ".", decimal)
        # Searching all their bytes at once spares most columns a look at each cell.
        joined = bytes(_bytes_of(texts))
        if _may_hold_formula(texts, joined) and (formula := _formulas(texts)).any():
            escaped += int(formula.sum())
            texts = pc.if_else(formula, pc.binary_join_element_wise("'", texts, ""), texts)
        if any(mark.encode() in joined for mark in f'{delimiter}"\r\n'):
            special = pc.match_substring_regex(texts, f'[{delimiter}"\r\n]')
            doubled = pc.replace_substring(texts, '"', '""')
            texts = pc.if_else(special, pc.binary_join_element_wise('"', doubled, '"', ""), texts)
        return texts

    headings, columns = zip(*own, *new, strict=True)
    if header:
        file.write(f"{delimiter.join(fields(list(headings)).to_pylist())}\n".encode())
    for start in range(0, len(columns[0]), _BATCH_ROWS):
        batch = [fields(cells[start : start + _BATCH_ROWS]) for cells in columns]
        batch[-1] = pc.binary_join_element_wise(batch[-1], "\n", "")
        file.write(_bytes_of(pc.binary_join_element_wise(*batch, delimiter)))
    return escaped


def _may_hold_formula(texts: Arrow, joined: bytes) -> bool:
    """False if no cell has a formula's first character, other than a negative number's sign."""
    if not any(mark in joined for mark in b"=+-@\t\r"):
        return False
    return bool(
        len(joined.translate(None, b"0123456789.")) > pc.sum(pc.starts_with(texts, "-")).as_py()
    )


def _formulas(texts: Arrow) -> Mask:
    """The cells that a spreadsheet could run. It takes a number or a lone sign for what it is."""
    found = matches(texts, r"(?s)[=@\t\r].*|[-+].*[^\d.].*")
    rest = trimmed(texts.filter(found))
    signs = matches(rest, "[-+]+") | ~np.isnan(either_way(pc.utf8_lower(rest)))
    found[found.copy()] = ~(signs & matches(texts.filter(found), "(?s)[-+].*"))
    return found


def _bytes_of(texts: Arrow) -> Any:
    """The bytes of all the cells, one after another."""
    _, ends, joined = texts.buffers()
    ends = np.frombuffer(ends, np.int32, len(texts) + 1, 4 * texts.offset)
    return joined[ends[0] : ends[-1]] if joined else b""


def with_numbers(own: Columns, source: Source) -> Columns:
    """A text file's plain numbers as numbers, so that a workbook can add them up."""
    columns = []
    for (heading, cells), (_, typed) in zip(own, source.table.items(), strict=True):
        if (plain := _plain_numbers(cells, typed)) is not None:
            triples = zip(plain, typed.tolist(), cells.to_pylist(), strict=True)
            cells = [number if use else text for use, number, text in triples]
        columns.append((heading, cells))
    return columns


def _plain_numbers(cells: Any, typed: Any) -> Mask | None:
    """In a column of text that was typed as numbers, the cells that are nothing but a number."""
    if isinstance(cells, list) or not is_text(cells) or typed.dtype.kind not in "if":
        return None
    return np.asarray(matches(cells, _PLAIN_NUMBER) & typed.notna().to_numpy())


def check_sheet(rows: int, columns: int) -> None:
    if rows >= _SHEET_ROWS or columns > _SHEET_COLUMNS:
        raise InputError(
            f"A sheet holds {_SHEET_ROWS - 1:,} rows and {_SHEET_COLUMNS:,} columns at most. "
            "Write CSV or Parquet instead."
        )


def as_list(cells: Any) -> list[Any]:
    if isinstance(cells, list):
        return cells
    if getattr(cells.type, "extension_name", "").startswith("pandas."):  # Periods and intervals.
        values = cells.to_pandas()
        return list(values.astype(object).where(values.notna(), None))
    return list(cells.to_pylist())


def write_xlsx(columns: Columns, file: BinaryIO) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    check_sheet(len(columns[0][1]), len(columns))
    # After a failure, XlsxWriter leaves its archive open and its temporary files behind.
    archive = BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = Workbook(archive, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        _add_sheet(book, columns)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    file.write(archive.getvalue())


def _add_sheet(book: Any, columns: Columns) -> None:
    lists = [[heading, *as_list(cells)] for heading, cells in columns]
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    formats = {kind: book.add_format({"num_format": f}) for kind, f in _TIME_FORMATS.items()}
    for j, cells in enumerate(lists):  # Excel shows #### in a column too narrow for a date.
        longest = max(len(cell_text(cell)) for cell in cells[:100])
        sheet.set_column(j, j, min(40, max(10, longest + 3)))
    for i, row in enumerate(zip(*lists, strict=True)):
        for j, value in enumerate(row):
            if isinstance(value, bool):
                sheet.write_boolean(i, j, value)
            elif _fits_number_cell(value):
                sheet.write_number(i, j, value)
            elif type(value) in formats and _fits_date_cell(value):
                sheet.write_datetime(i, j, value, formats[type(value)])
            elif text := cell_text(value):
                _write_text(sheet, i, j, text)


def _write_text(sheet: Any, i: int, j: int, text: str) -> None:
    if len(text) > _SHEET_CELL:
        raise InputError(
            f"Row {i + 1} has a cell longer than the {_SHEET_CELL:,} characters that a sheet "
            "allows. Write CSV or Parquet instead."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take it for its own markup and not escape it.
        sheet.write_rich_string(i, j, text[0], text[1], text[2:])
    else:
        sheet.write_string(i, j, text)


def _fits_number_cell(value: object) -> bool:
    if isinstance(value, int):
        return abs(value) < 10**15
    return isinstance(value, float) and math.isfinite(value)


def _fits_date_cell(value: object) -> bool:
    return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900


def number_types(source: Source | None) -> dict[int, Any] | None:
    """An Arrow type, by position, for each text column that holds only plain numbers."""
    if source is None:
        return None
    types = {}
    for j, (_, own) in enumerate(source.cells()):
        cells, typed = as_arrow(own), source.table.iloc[:, j]
        plain = _plain_numbers(cells, typed)
        if plain is not None and (plain | as_mask(pc.equal(cells.fill_null(""), ""))).all():
            types[j] = pa.from_numpy_dtype(narrowed(typed.to_numpy()).dtype)
    return types


def parquet_table(source: Source, new: Columns, numbers: dict[int, Any] | None) -> Any:
    """The source's own cells and the `new` columns. `numbers` overrides its `number_types`."""
    headings, own = zip(*source.cells(), strict=True)
    arrays = [as_arrow(cells) for cells in own]
    for j, kind in ((number_types(source) or {}) if numbers is None else numbers).items():
        arrays[j] = as_arrow(source.table.iloc[:, j]).cast(kind)
    names = headings if all(headings) and len({*headings}) == len(own) else source.table.columns
    return pa.table(arrays + [array for _, array in new], [*names, *(name for name, _ in new)])
