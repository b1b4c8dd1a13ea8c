"""Whatever holds a table, as partitions of `Source`: files, a data frame or a Dask one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cleartree.data.containers import is_dask, open_table
from cleartree.data.labels import categorise
from cleartree.data.names import find_names, quoted
from cleartree.data.partitions import Partitions
from cleartree.data.raw import raw_column
from cleartree.distributed.connecting import partitions_of
from cleartree.errors import InputError, InputTypeError, Keyword, Row, RowError
from cleartree.io import ReadOptions, Source
from cleartree.io.bands import non_answers
from cleartree.io.cells import cell_text
from cleartree.io.many.listing import Listing, list_files
from cleartree.io.many.opening import open_files
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Ints

_FOR_FILES = ("sheet", "encoding", "delimiter", "decimal", "date_order", "header_row", "skip_rows")
_EXACT = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
"""As floats, which blanks would make them, long whole numbers lose their last digits."""


def paths_of(source: Any) -> list[Path]:
    """The files, folders and patterns that `source` names; none if it is a table itself."""
    items = source if isinstance(source, list | tuple) else [source]
    if any(isinstance(item, str) and not item for item in items):
        raise InputError("The name of the file is empty.")
    return [Path(item) for item in items if isinstance(item, str | os.PathLike)]


@contextmanager
def opened(
    source: Any, options: ReadOptions, runner: type[Partitions], columns: Sequence[Column] = ()
) -> Iterator[Partitions]:
    """The rows of a `Listing` or a data frame. Files are read with the types of `columns`."""
    if isinstance(source, Listing):
        with open_files(source, options, columns, runner) as sources:
            yield sources
    elif is_dask(source):
        yield partitions_of(source).map(lambda rows: _from_frame(rows.X, options, columns))
    else:
        yield runner.from_values([source]).map(_from_frame, options, columns)


def listing_of(source: Any, needed: Sequence[str] = ()) -> Listing | None:
    return list_files(paths, needed) if (paths := paths_of(source)) else None


def check_frame_options(options: ReadOptions) -> None:
    for name in _FOR_FILES:
        if getattr(options, name) not in (None, ()):
            raise InputError(Keyword(name), " is for reading a file, but this is a data frame.")


@contextmanager
def naming_lines(source: Source, positions: Ints | None = None) -> Iterator[None]:
    """Reword an error about one of the rows at `positions` with its line in the file."""
    try:
        yield
    except RowError as error:
        row = error.row if positions is None else int(positions[error.row])
        file = source.name if source.file is None else source.file(row)
        raise error.at(f"line {source.line(row)} of {file}" if file else Row(row)) from None


def _from_frame(frame: Any, options: ReadOptions, model: Sequence[Column]) -> Source:
    """Its columns keep their types, unless the options name them."""
    frame = frame.to_pandas(types_mapper=_EXACT.get) if hasattr(frame, "to_pandas") else frame
    if not isinstance(frame, pd.DataFrame):
        kind = type(frame).__name__
        raise InputTypeError(f"Give a file, a folder, a pattern or a data frame, not {kind}.")
    names = open_table(frame[:0]).names or [str(label) for label in frame.columns]
    table, as_text = frame.set_axis(names, axis=1), find_names(options.categorical, names)
    for name in as_text:
        if not (raw := raw_column(table[name], f"column {quoted(name)}")).ordered:
            # Spelled as an estimator spells them, so that the model knows this frame's values.
            codes, labels = categorise(raw)
            texts = pd.array([*map(str, labels), None], dtype="string")
            table[name] = texts.take(np.nan_to_num(codes, nan=-1).astype(np.intp))
    if options.missing:
        numbers = pd.to_numeric(pd.Series(options.missing), errors="coerce").dropna()
        for name in set(names) - set(find_names(options.unused, names)):
            if (column := table[name]).dtype.kind in "iuf":
                table[name] = column.mask(column.isin(numbers))
            else:
                texts = column.map(cell_text) if column.dtype.kind == "O" else column.astype(str)
                table[name] = column.mask(texts.isin(options.missing))
    for known in model:
        if known.kind is Kind.ORDERED and known.name in table:
            cells = table[known.name]
            table[known.name] = cells.mask(cells.isin(non_answers(known, cells.unique())))
    return Source(table, "", int, list)
