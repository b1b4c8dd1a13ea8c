"""Sizes far above real use, past which a file is refused."""

from cleartree.errors import InputError
from cleartree.io.errors import ReadError

MOST_COLUMNS = 50_000
LONGEST_CELL = 100_000
LARGEST_WORKBOOK = 2**31
"""Bytes, unpacked."""
GZIP_ALLOWANCE = 2**28
GZIP_RATIO = 200
"""A gzipped file may unpack to the allowance or to this many times its size, whichever is more."""
SPAN_ALLOWANCE = 5_000_000
EMPTY_RATIO = 20
"""Rows times columns may come to the allowance, or to this many times the cells that are there."""


def is_mostly_empty(span: int, cells: int) -> bool:
    return span > max(SPAN_ALLOWANCE, EMPTY_RATIO * cells)


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise InputError(f"It has {count:,} columns; the limit is {MOST_COLUMNS:,}.")


def long_cell(line: int) -> ReadError:
    return ReadError.on_line(
        line,
        f"has a cell of over {LONGEST_CELL:,} characters, which is the limit. "
        "A quotation mark that is never closed can cause this.",
    )
