"""CSV and its relatives, to cells.

Arrow parses a regular file, one row to a line. Python's parser takes the rest, since it copes
with ragged rows and tells which line each row starts on.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from cleartree.data.names import name_key, quoted
from cleartree.errors import InputError, Keyword, NoRowsError
from cleartree.io.cells import Arrow, Grid, Places, Rows, Wanted, is_text, looks_like_value
from cleartree.io.errors import ReadError
from cleartree.io.header import HEAD_ROWS, Header, find_header
from cleartree.io.limits import LONGEST_CELL, check_columns, is_mostly_empty, long_cell
from cleartree.io.notes import Note
from cleartree.io.numbers import plain_decimals
from cleartree.io.spaces import Ruler, find_ruler, respaced, spaced_rows

_DELIMITERS = "\t;|,，；"
_ID = re.compile(r"(?i)(^|[\W_])(id|no|nr)\.?$|号$")
_COME_APART = {",": r", |,-?\d+,\d+(,|$)", " ": r"\d \d\d?:\d\d"}
"""What a cell with a bare delimiter in it looks like: "Lee, Ann", 2,5 or a date and its time."""
_BATCH_CELLS = 500_000
Record = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""


class Dialect(NamedTuple):
    """What a text file's first rows show."""

    header: Header
    delimiter: str
    lines_above: int
    """How many lines come before the first row."""


def find_dialect(data: bytes, wanted: Wanted) -> Dialect:
    if re.match(rb"\s*(<[!?]|<html|<table|%PDF)", data, re.IGNORECASE):
        raise InputError("It holds HTML, XML or PDF. Save the table as CSV or xlsx.")
    data = _without_empty_end(data)
    declared = re.match(rb'"?sep=([\t -~])"?(?=[\r\n])', data)
    delimiter = wanted.options.delimiter or (
        declared[1].decode() if declared else _sniff(_first_lines(data), wanted)
    )
    ruler = find_ruler(_first_lines(data)) if delimiter == " " else None
    padded = _is_padded(data[: 2**22], delimiter)
    records = _records(data, delimiter, ruler, padded, int(bool(declared)))
    head = list(islice(records, HEAD_ROWS + (wanted.options.header_row or 0) + 1))
    header = find_header([row for _, row in head], [line for line, _ in head], wanted)
    if header.body == len(head):
        raise NoRowsError("It has column names but no rows.")
    _check_split(header, wanted)
    rows = [
        row for line, row in head[header.body :] if row and line not in wanted.options.skip_rows
    ]
    if header.line and _has_row_names(rows, header.headings, delimiter, b'"' in data[: 2**16]):
        header = replace(header, headings=["", *header.headings])
    return Dialect(replace(header, ruler=ruler), delimiter, head[header.body][0] - 1)


def _check_split(header: Header, wanted: Wanted) -> None:
    """Name the delimiter, if a wanted name is only a part of the one heading."""
    keys = set(map(name_key, wanted.names))
    if len(header.headings) == 1 and name_key(heading := header.headings[0]) not in keys:
        for mark in dict.fromkeys(re.findall(r'[^\w"\r\n]', heading)):
            if keys & {name_key(part.strip('"')) for part in heading.split(mark)}:
                raise ReadError.on_line(
                    header.line,
                    f"reads as one name, {quoted(heading)}. If it is several, use ",
                    Keyword("delimiter", {" ": "space", "\t": "tab"}.get(mark, mark)),
                    ".",
                )


def _has_row_names(rows: list[list[str]], names: list[str], delimiter: str, quotes: bool) -> bool:
    """Whether each row starts with a name of its own that has no heading, as R writes them."""
    if len(rows) < 2 or any(len(row) != len(names) + 1 for row in rows):
        return False
    firsts = [row[0] for row in rows]
    if len(set(firsts)) < len(rows) or not any(row[-1].strip() for row in rows):
        return False
    if quotes:
        return True
    # Or the first name is theirs: the last is then missing, or a cell has come apart.
    if _ID.search(names[0]):
        if len({row[1] for row in rows}) < len(rows):
            return False
    elif firsts == [str(number + 1) for number in range(len(rows))]:
        return True
    apart = _COME_APART.get(delimiter)
    return not (apart and all(re.search(apart, delimiter.join(row)) for row in rows))


def read_rows(data: bytes, dialect: Dialect, notes: list[Note], *, floats: bool = False) -> Grid:
    """With `floats`, Arrow parses the columns that start with plain fractions, which is quicker."""
    header, delimiter, above = dialect
    data, columns = _without_empty_end(data), None
    quotes = b'"' in data  # Not looking for them saves a tenth of the time.
    padded = _is_padded(data if quotes else b"", delimiter)
    head = list(islice(_records(data, delimiter, header.ruler, padded, above), HEAD_ROWS))
    if len(head) == HEAD_ROWS and delimiter.isascii() and not padded:
        rows = [row for _, row in head if len(row) == len(head[-1][1])]
        texts = [pa.string()] * len(rows[0])
        types = [*map(_arrow_type, zip(*rows, strict=True))] if floats else texts
        columns = _parse_regular(data, delimiter, above, types, quotes)
        if columns is None and types != texts:
            columns = _parse_regular(data, delimiter, above, texts, quotes)
    if columns is None:
        columns, lines, widths = _parse_any(_records(data, delimiter, header.ruler, padded, above))
    else:
        lines = np.arange(above + 1, above + 1 + len(columns[0]))
        widths = np.broadcast_to(len(columns), len(lines))
    for column in filter(is_text, columns):
        if (pc.max(pc.binary_length(column)).as_py() or 0) > LONGEST_CELL:
            lengths = np.asarray(pc.utf8_length(column))
            if lengths.max() > LONGEST_CELL:
                raise long_cell(lines[lengths.argmax()])
    places, notes = Places.in_file(lines), notes + header.notes
    return Grid(header.headings, header.line, columns, places, notes, delimiter, widths)


def _without_empty_end(data: bytes) -> bytes:
    return data if data[-HEAD_ROWS:].strip(b"\r\n") else data.rstrip(b"\r\n")


def _is_padded(data: bytes, delimiter: str) -> bool:
    """Whether spaces after a delimiter must be skipped, which Arrow can't do."""
    return delimiter == " " or (b'"' in data and f'{delimiter} "'.encode() in data)


def _first_lines(data: bytes) -> list[str]:
    found = (line[0] for line in re.finditer(rb"[^\r\n]{1,1048576}[\r\n]?", data))
    filled = (line.decode(errors="ignore") for line in found if line.strip(b" \t\r\n;|,"))
    return list(islice(filter(str.strip, filled), HEAD_ROWS))


def _sniff(lines: list[str], wanted: Wanted) -> str:
    """The delimiter under which the most rows have the same number of cells, two or more.

    CleverCSV picks the same ones, but importing it adds a third of a second to every command.
    """

    def agreement(delimiter: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
                if len(row) > 1:
                    widths[len(row)] += 1
        # Counting every split row again keeps a ragged file's delimiter ahead.
        return max(widths.values(), default=0) + widths.total()

    best = max(_DELIMITERS, key=agreement)
    keys = set(map(name_key, wanted.names))
    if lines and name_key(lines[0].replace('"', "")) in keys:
        # One column, whose cells may hold such marks: unless that line is a title over the names.
        below = {name_key(cell.replace('"', "")) for line in lines[1:] for cell in line.split(best)}
        if not keys & below:
            return min(",;\t|", key=agreement)
    fits = agreement(best) * 2 > len(lines)
    if (not fits or _is_in_cells(best, lines)) and (rows := spaced_rows(lines)):
        # One column of names or times has spaces too, so more must speak for several.
        last, top = rows[-1], rows[:5]
        named = keys & {name_key(cell) for row in top if row[1:] for cell in row}
        numbers = any(map(looks_like_value, last)) and not re.search(r"\d:\d", last[-1])
        several = len(rows[0]) == len(last) > 2 or (numbers and len({r[-1] for r in rows[1:]}) > 1)
        if (named or (several and all(row[1:] for row in top))) and not keys & {
            *map(name_key, lines[:5])
        }:
            return " "
    return best if fits else ","


def _is_in_cells(mark: str, lines: list[str]) -> bool:
    """Whether the mark could be a part of cells that spaces separate, or of their padding."""
    if mark == "\t":
        return all(re.search(r"\S  +\S", line) for line in lines)
    loose = re.compile(rf"(?<!\d){re.escape(mark)}|{re.escape(mark)}(?!\d)")
    bare = (re.sub(r'"[^"]*"', "", line) for line in lines)
    return mark not in lines[0] and not any(map(loose.search, bare))


def _records(
    data: bytes, delimiter: str, ruler: Ruler | None, padded: bool, above: int
) -> Iterator[Record]:
    """The rows below the first `above` lines. A run of empty rows gives only its first."""
    taken: list[str] = []
    start, empty = 1, f"{delimiter} \t\r\n"

    def lines() -> Iterator[str]:
        nonlocal start
        in_gap = False
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        for number, line in islice(enumerate(text, 1), above, None):
            if not taken:
                start, was_in_gap, in_gap = number, in_gap, not line.strip(empty)
                if in_gap and was_in_gap:
                    continue
            taken.append(respaced(line, ruler) if delimiter == " " else line)
            yield taken[-1]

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
        raise ReadError.on_line(start, 'opens a quotation mark (") that is not closed.') from None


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
        raise ReadError.on_line(lines[sizes.argmax()], f"has {width:,} cells, far more than most.")
    firsts, empty = np.cumsum(sizes) - sizes, len(cells) - 1
    columns = [cells.take(np.where(j < sizes, firsts + j, empty)) for j in range(width)]
    return columns, np.array(lines, dtype=np.int64), sizes


def _arrow_type(first_cells: tuple[str, ...]) -> Any:
    found = plain_decimals(pa.array([cell for cell in first_cells if cell], pa.string()), ".")
    return pa.float64() if found and not np.isnan(found[0]).any() else pa.string()


def _parse_regular(
    data: bytes, delimiter: str, above: int, types: list[Any], quotes: bool
) -> list[Arrow] | None:
    """The columns; None unless every line below the first `above` is a row of these `types`."""
    width, most = len(types), len(data) // max(len(types), 2)
    count = count_lines(data) - above if quotes or _about_lines(data) > most / 2 else 0
    # A row has a byte for each cell at least. Arrow would give an empty line all its cells too.
    if not width or count > most:
        return None
    named = {str(j): kind for j, kind in enumerate(types)}
    block = min(max(len(data) // 32, 2**20), 2**22)  # Every later step has a cost for each block.
    reading = arrow_csv.ReadOptions(
        column_names=list(named), skip_rows=above, block_size=max(block, width * 2**12)
    )
    parsing = arrow_csv.ParseOptions(
        delimiter=delimiter, quote_char=quotes and '"', ignore_empty_lines=False
    )
    converting = arrow_csv.ConvertOptions(column_types=named, null_values=[""], check_utf8=False)
    try:
        table = arrow_csv.read_csv(pa.BufferReader(data), reading, parsing, converting)
    except pa.ArrowException:
        return None
    # "nan" is a word for a blank, which gets a note.
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        worded = any(pool.map(_holds_nan, table.columns))
    return None if worded or (quotes and len(table) != count) else list(table.columns)


def _holds_nan(column: Arrow) -> bool:
    return not is_text(column) and bool(pc.any(pc.is_nan(column)).as_py())


def _about_lines(data: bytes) -> int:
    """The number of lines, going by a sixteenth of the bytes. Short data gives its most."""
    runs = np.frombuffer(data, np.uint8, len(data) // 4093 * 4093).reshape(-1, 4093)
    return 16 * count_lines(runs[:, :256].tobytes()) if len(runs) > 100 else len(data)


def count_lines(data: bytes) -> int:
    """The number of lines. NumPy counts several times faster than `bytes.count`."""
    end = b"\n" if b"\n" in data else b"\r"
    blocks = np.array_split(np.frombuffer(data, np.uint8), len(data) // 2**18 + 1)
    return sum(int(np.count_nonzero(block == end[0])) for block in blocks) + (data[-1:] != end)
