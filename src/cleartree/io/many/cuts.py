"""Where a text file can be cut without splitting a row, even one with a line break in a cell."""

import re
from collections.abc import Iterator
from pathlib import Path

from cleartree.io.delimited import count_lines
from cleartree.io.limits import LONGEST_CELL

_WINDOW = 5 * LONGEST_CELL
"""More bytes than the longest cell has, so any quoted cell closes within so many."""
_TRIES = 50


def line_end(start: bytes) -> bytes:
    return b"\r" if b"\r" in start and b"\n" not in start else b"\n"


def cut_text(path: Path, delimiters: str, size: int) -> Iterator[tuple[int, int, int]]:
    """Ranges of about `size` bytes: the start, the stop, and how many lines come before."""
    total, start, lines = path.stat().st_size, 0, 0
    with path.open("rb") as file:
        end = line_end(file.read(_WINDOW))
        while total - start > size * 3 // 2:
            file.seek(start + size)
            ahead = row_start(file.read(2 * _WINDOW), delimiters, end)
            if ahead is None:
                break
            stop = start + size + ahead
            yield start, stop, lines
            file.seek(start)
            lines += count_lines(file.read(stop - start))
            start = stop
    yield start, total, lines


def row_start(data: bytes, delimiters: str, end: bytes) -> int | None:
    """A place just after a line break that is outside any quoted cell.

    Read from inside a cell, its closing mark turns up where no cell has been opened. The row that
    holds such a mark ends after it, so the search goes on from there.
    """
    edge = re.escape(delimiters.encode()) + rb"\r\n"
    marks = re.compile(rb'(?<=[%b]) *"(?:[^"]++|"")*+"(?=[%b])|(")(?=[%b])' % (edge, edge, edge))
    start = data.find(end) + 1
    for _ in range(_TRIES if b'"' in data else 0):
        closing = next((found for found in marks.finditer(data, start) if found[1]), None)
        if closing is None or closing.start() > start + _WINDOW:
            break
        if not (later := data.find(end, closing.end()) + 1):
            break
        start = later
    return start or None
