"""A file to a table."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cleartree.io.options import ReadOptions
from cleartree.io.source import Source
from cleartree.tree.schema import Column

if TYPE_CHECKING:
    import pandas as pd

_DEFAULTS = ReadOptions()


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    missing: Sequence[str] = (),
    date_order: str | None = None,
    decimal: str | None = None,
    categorical: Sequence[str] = (),
    target: str | None = None,
    delimiter: str | None = None,
    header_row: int | None = None,
    skip_rows: Sequence[int] = (),
) -> pd.DataFrame:
    """Read a table from text, a workbook, Parquet, JSON, SPSS, Stata, SAS or ARFF.

    The file may be gzipped, and "-" is standard input.
    Where a file is ambiguous, an `InputError` names the cell and the keyword that settles it.

    Args:
        sheet: The sheet's name, or its position from 0.
        encoding: The encoding of a text file, such as "gbk".
        missing: More words or numbers that stand for a blank.
        date_order: "dmy", "mdy" or "ymd", for dates such as 03/04/2024.
        decimal: The decimal mark, "." or ",".
        categorical: Columns to read as text, even if they hold numbers.
        target: A column that must be there; it picks the sheet.
        delimiter: The character between the cells of a text file, or "tab" or "space".
        header_row: The line or row with the column names, from 1; 0 if there is none.
        skip_rows: Lines or rows to leave out, from 1.
    """
    options = ReadOptions(
        sheet=sheet,
        encoding=encoding,
        missing=missing,
        date_order=date_order,
        decimal=decimal,
        categorical=categorical,
        target=target,
        delimiter=delimiter,
        header_row=header_row,
        skip_rows=skip_rows,
    )
    return read_source(path, options).table


def read_source(
    path: str | os.PathLike[str],
    options: ReadOptions = _DEFAULTS,
    *,
    columns: Sequence[Column] | None = None,
) -> Source:
    """Read a table, with notes on how it was read and what it takes to write it out again.

    Those of a model's `columns` that the file has are named and typed as in the model, and no
    other column's cells can cause an error. Absent ones are left for the caller to report.
    """
    from cleartree.io.cells import Wanted  # Loads Arrow.
    from cleartree.io.formats import read_file

    return read_file(Path(path).expanduser(), os.fspath(path), Wanted(options, columns or ()))
