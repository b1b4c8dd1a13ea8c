"""CSV and its relatives, to cells.

Arrow parses a regular file, one row to a line. Python's parser takes the rest, since it copes
with ragged rows and tells which line each row starts on.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from cleartree.data.names import name_key
from cleartree.errors import InputError
from cleartree.io.cells import BLANK_AMONG_VALUES, Arrow, Grid, Rows, Wanted, is_text
from cleartree.io.header import HEAD_ROWS, Header, find_header
from cleartree.io.limits import LONGEST_CELL, check_columns, is_mostly_empty, long_cell
from cleartree.io.line_error import LineError
from cleartree.io.notes import Note

_DELIMITERS = "\t;|,，"
_BATCH_CELLS = 500_000
Record = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""


def read_delimited(data: bytes, wanted: Wanted, notes: list[Note]) -> Grid:
    if re.match(rb'\s*(<[!?]|<html|<table|%PDF|[\[{]\s*["{\[])', data, re.IGNORECASE):
        raise InputError("It holds HTML, XML, JSON or PDF. Save the table as CSV or xlsx.")
    declared = re.match(rb'"?sep=([\t -~])"?(?=[\r\n])', data)
    if declared:
        data = data[declared.end() :]
    delimiter = wanted.options.delimiter or (
        declared[1].decode() if declared else _sniff(data, wanted)
    )
    return read_rows(data, delimiter, wanted, notes)


def read_rows(
    data: bytes, delimiter: str, wanted: Wanted, notes: list[Note], header: Header | None = None
) -> Grid:
    """With a `header`, `data` is some of the rows below it."""
    if not data[-HEAD_ROWS:].strip(b"\r\n"):
        data = data.rstrip(b"\r\n")
    padded = delimiter == " " or (b'"' in data and f'{delimiter} "'.encode() in data)
    records = partial(_records, data, delimiter, padded)
    enough = HEAD_ROWS + (wanted.options.header_row or 0)
    head = list(islice(records(), enough))
    rows, starts = [row for _, row in head], [line for line, _ in head]
    header = header or find_header(rows, starts, wanted)
    notes += header.notes
    body = rows[header.body :]

    if len(head) == enough and body and delimiter.isascii() and not padded:
        parse = partial(_parse_regular, data, delimiter, starts[header.body], len(body[-1]))
        decimal, direct, blanks = _plain_decimals(body, header, wanted)
        columns = parse(direct, decimal, blanks) if direct else None
        if columns is None:
            direct, columns = [], parse([])
        if columns is not None:
            lines = np.arange(len(columns[0])) + starts[header.body]
            grid = _grid(header, columns, lines, np.full(len(lines), len(columns)), delimiter)
            if direct:
                grid.originals, grid.decimal = lambda: parse([]) or [], decimal
            return grid
    return _grid(header, *_parse_any(islice(records(), header.body, None)), delimiter)


def _grid(header: Header, columns: list[Arrow], lines: Rows, widths: Rows, delimiter: str) -> Grid:
    for column in filter(is_text, columns):
        if (pc.max(pc.binary_length(column)).as_py() or 0) > LONGEST_CELL:
            lengths = np.asarray(pc.utf8_length(column))
            if lengths.max() > LONGEST_CELL:
                raise long_cell(lines[lengths.argmax()])
    return Grid(header.headings, header.line, columns, lines, columns.copy, delimiter, widths)


def filled_lines(data: bytes, most: int) -> list[bytes]:
    """The first lines that are not empty, however many empty ones lie between."""
    found = re.finditer(rb"[^\r\n]{1,1048576}[\r\n]?", data)
    return list(islice((line[0] for line in found if line[0].strip(b" \t\r\n;|,")), most))


def _sniff(data: bytes, wanted: Wanted) -> str:
    """The delimiter under which the most rows have the same number of cells, two or more.

    CleverCSV picks the same ones, but importing it adds a third of a second to every command.
    """
    lines = [line.decode(errors="ignore") for line in filled_lines(data, HEAD_ROWS)]

    def agreement(delimiter: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
                if len(row) > 1:
                    widths[len(row)] += 1
        # Counting every split row again keeps a ragged file's delimiter ahead.
        return max(widths.values(), default=0) + widths.total()

    best = max(_DELIMITERS, key=agreement)
    keys = set(map(name_key, wanted.model_names))
    if lines and name_key(lines[0].replace('"', "")) in keys:
        # One column, whose cells may hold such marks: unless that line is a title over the names.
        below = {name_key(cell.replace('"', "")) for line in lines[1:] for cell in line.split(best)}
        if not keys & below:
            return min(",;\t|", key=agreement)
    return best if agreement(best) * 2 > len(lines) else ","


def _records(data: bytes, delimiter: str, padded: bool) -> Iterator[Record]:
    """Of empty rows that follow one another, only the first."""
    taken: list[str] = []
    start, empty = 1, f"{delimiter} \t\r\n"

    def lines() -> Iterator[str]:
        nonlocal start
        in_gap = False
        for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), 1):
            if not taken:
                start, was_in_gap, in_gap = number, in_gap, not line.strip(empty)
                if in_gap and was_in_gap:
                    continue
            taken.append(line)
            yield line

    parser = partial(csv.reader, delimiter=delimiter, skipinitialspace=padded)
    try:
        for row in parser(lines()):
            if len(taken) > 1:  # A stray quotation mark would swallow the rows after it.
                list(parser(taken, strict=True))
            check_columns(len(row))
            yield start, row
            taken.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise long_cell(start) from None
        raise LineError(start, 'opens a quotation mark (") that is not closed.') from None


def _parse_any(records: Iterator[Record]) -> tuple[list[Arrow], Rows, Rows]:
    """The columns, each row's line, and each row's number of cells."""
    lines, widths, chunks, pending = [], [], [], []
    for line, row in records:
        lines.append(line)
        widths.append(len(row))
        pending += row
        if len(pending) > _BATCH_CELLS:
            chunks.append(pa.array(pending, pa.large_string()))
            pending.clear()
    cells = pa.concat_arrays([*chunks, pa.array([*pending, ""], pa.large_string())])
    sizes = np.array(widths, dtype=np.int64)
    width = int(sizes.max(initial=0))
    if is_mostly_empty(width * len(sizes), len(cells)):
        raise LineError(lines[sizes.argmax()], f"has {width:,} cells, far more than most.")
    firsts, empty = np.cumsum(sizes) - sizes, len(cells) - 1
    columns = [cells.take(np.where(j < sizes, firsts + j, empty)) for j in range(width)]
    return columns, np.array(lines, dtype=np.int64), sizes


def _plain_decimals(
    body: list[list[str]], header: Header, wanted: Wanted
) -> tuple[str, list[int], list[str]]:
    """The decimal mark, the columns that Arrow can parse straight to floats, and their blanks.

    Only columns with a telltale fraction qualify: whole numbers may yet turn out to be codes.
    """
    options = wanted.options
    if wanted.model_names:  # The cells will be written out again, so their text is needed.
        return ".", [], []
    as_text = {name_key(name) for name in options.categorical}
    columns = list(zip(*(row for row in body if len(row) == len(body[-1])), strict=True))
    for mark in options.decimal or ".,":
        plain = re.compile(rf"-?\d+([{mark}]\d+)?([eE][-+]?\d+)?", re.ASCII).fullmatch
        telltale = re.compile(rf"-?(0[{mark}].*|\d+[{mark}](?!\d{{3}}$).*)").fullmatch
        direct, blanks = [], {""}
        for j, (heading, cells) in enumerate(zip(header.headings, columns, strict=False)):
            others = {cell for cell in cells if not plain(cell)}
            clean = all(cell.strip().lower() in BLANK_AMONG_VALUES for cell in others)
            if clean and any(map(telltale, cells)) and name_key(heading) not in as_text:
                direct.append(j)
                blanks |= others
        if direct:
            # One column stays text, so that a row of nothing but NA isn't taken for empty.
            return mark, direct[len(blanks) > 1 :], list(blanks)
    return ".", [], []


def _parse_regular(
    data: bytes,
    delimiter: str,
    first_line: int,
    width: int,
    direct: list[int],
    decimal: str = ".",
    blanks: list[str] | None = None,
) -> list[Arrow] | None:
    """The columns; None unless every line is one row of `width` cells that parse as asked."""
    count = _count_lines(data) - first_line + 1
    # A row has a byte for each cell at least. Arrow would give an empty line all its cells too.
    if not width or count * max(width, 2) > len(data):
        return None
    types = {str(j): pa.string() for j in range(width)} | {str(j): pa.float64() for j in direct}
    reading = arrow_csv.ReadOptions(
        column_names=list(types), skip_rows=first_line - 1, block_size=max(2**20, width * 2**12)
    )
    quotes = b'"' in data  # Not looking for them saves a tenth of the time.
    parsing = arrow_csv.ParseOptions(
        delimiter=delimiter, quote_char=quotes and '"', ignore_empty_lines=False
    )
    converting = arrow_csv.ConvertOptions(
        column_types=types, null_values=blanks or [""], decimal_point=decimal, check_utf8=False
    )
    try:
        table = arrow_csv.read_csv(pa.BufferReader(data), reading, parsing, converting)
    except pa.ArrowException:
        return None
    if quotes and len(table) != count:
        return None
    return list(table.columns)


def _count_lines(data: bytes) -> int:
    end = b"\n" if b"\n" in data else b"\r"
    return data.count(end) + (not data.endswith(end))
