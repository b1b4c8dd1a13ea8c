"""Tables from the formats that declare their own types: ARFF, and any that Arrow holds."""

import re
from collections.abc import Container
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.io.arff import Attribute, parse_arff
from cleartree.io.cells import Arrow, Places, Rows, Wanted, as_mask, cell_text, is_text
from cleartree.io.column_types import type_column
from cleartree.io.columns import with_roles
from cleartree.io.errors import ReadError
from cleartree.io.limits import check_columns
from cleartree.io.long_text import TEXT
from cleartree.io.notes import Note, NoteKind
from cleartree.io.options import ReadOptions
from cleartree.io.source import Source
from cleartree.io.spellings import Context, Untyped
from cleartree.io.writers import as_list
from cleartree.tree.schema import Column, Kind

_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")
"""The columns in which pandas and Dask save an unnamed index."""


def read_arff(text: str, wanted: Wanted) -> Source:
    options = wanted.options
    attributes, rows, lines = parse_arff(text, set(options.skip_rows))
    check_shape([attribute.name for attribute in attributes], len(rows))
    own = [
        (attribute.name, pa.array(cells, pa.large_string()))
        for attribute, cells in zip(attributes, zip(*rows, strict=True), strict=True)
    ]
    places, table = Places.in_file(np.array(lines)), {}
    columns = with_roles([Untyped(*column) for column in own], wanted)
    for attribute, column in zip(attributes, columns, strict=True):
        order = options.date_order or attribute.date_order
        context = Context(replace(options, decimal=".", date_order=order), places, complete=True)
        table[column.name] = _arff_column(attribute, column, context)
    return Source.of(pd.DataFrame(table), places, own)


def _arff_column(attribute: Attribute, column: Untyped, context: Context) -> Any:
    cells = column.cells
    if attribute.kind == "nominal":
        codes = pc.index_in(cells, pa.array(attribute.categories, cells.type))
        if codes.null_count > cells.null_count:
            row = pc.index(pc.and_(codes.is_null(), cells.is_valid()), True).as_py()
            cell = f"{quoted(cells[row])} in column {quoted(column.name)}"
            fault = f"has {cell}, which the header doesn't declare."
            raise ReadError.on_line(context.places.lines[row], fault, column=column.name)
        if not column.model:
            values = pd.Categorical.from_codes(codes.fill_null(-1), list(attribute.categories))
            return values.remove_categories(set(context.options.missing) & {*attribute.categories})
    elif attribute.kind == "string" and not column.model:
        return pd.array(cells, dtype=TEXT)
    elif not column.model and not column.categorical:
        kind = Kind.NUMBER if attribute.kind == "numeric" else Kind.DATETIME
        column = replace(column, model=Column(column.name, kind), kind=kind)
    return _retyped(column, context)[0]


def is_index(name: str) -> bool:
    return bool(_INDEX.fullmatch(name))


def rows_to_read(stored: Any, options: ReadOptions, rows_before: int = 0) -> tuple[Any, Rows]:
    """The rows of an Arrow table that are not to be skipped, and their numbers in the file."""
    stored.validate(full=True)
    lines = np.arange(len(stored)) + 1 + rows_before
    if options.skip_rows:
        lines = np.setdiff1d(lines, options.skip_rows)
        stored = stored.take(lines - 1 - rows_before)
    return stored, lines


def from_arrow(
    stored: Any, places: Places, wanted: Wanted, nullable: Container[str] = ()
) -> Source:
    """An Arrow table keeps its types, but for what the options or the model say.

    The `nullable` columns get the type that they would have with a blank among these rows.
    """
    own = [(name, stored[name]) for name in stored.column_names if not is_index(name)]
    kept = [_as_stored(column, name in nullable) for name, column in own]
    options, context = wanted.options, Context(wanted.options, places, complete=True)
    columns = with_roles([Untyped(*column) for column in own], wanted)
    table, notes = {}, []
    for column, values in zip(columns, kept, strict=True):
        worded = is_text(column.cells) or pa.types.is_dictionary(column.cells.type)
        listed = column.model is not None and bool(column.model.categories)
        if listed or (worded and column.model) or (column.categorical and not worded):
            values, noted = _retyped(replace(column, cells=_spelled(column, values)), context)
            notes += [note for note in noted if note.kind is NoteKind.RESPELLED]
        elif options.missing:
            values = values.mask(values.map(cell_text).isin(options.missing))
        table[column.name] = values
    levels = [name for name in stored.column_names if is_index(name) and "dask" not in name]
    index = {f"level_{at}" if levels[1:] else "index": stored[n] for at, n in enumerate(levels)}
    return replace(Source.of(pd.DataFrame(table), places, own), notes=notes, index=index)


def _as_stored(column: Arrow, nullable: bool) -> pd.Series:
    if isinstance(column.type, pa.ExtensionType):  # A `types_mapper` would strip it.
        return column.to_pandas()
    if pa.types.is_decimal(column.type) and column.type.precision <= 15:
        column = column.cast(pa.string()).cast(pa.float64())
    types = {pa.string(): TEXT, pa.large_string(): TEXT}
    if column.null_count or nullable:
        types[pa.bool_()] = pd.BooleanDtype()
        if pa.types.is_integer(column.type):
            ends = pc.min_max(column).as_py().values()
            if any(abs(end or 0) > 2**53 for end in ends):
                types |= {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
            else:
                column = column.cast(pa.float64())
    return column.to_pandas(date_as_object=False, types_mapper=types.get)


def _spelled(column: Untyped, stored: pd.Series) -> Arrow:
    """The values as text. One that is a category of the model is spelled as that category."""
    if is_text(column.cells):
        return column.cells
    from cleartree.data.labels import as_label  # Loads Numba.

    known = set(column.model.categories if column.model else ())
    # A fit learns from `stored`, unless it was told to take the column as text.
    pairs = zip(map(as_label, stored), as_list(column.cells), strict=True)
    texts = [cell_text(label if label in known else value) for label, value in pairs]
    return pa.array(texts, pa.large_string(), mask=stored.isna().to_numpy())


def _retyped(column: Untyped, context: Context) -> tuple[Any, list[Note]]:
    cells = column.cells
    values, notes = type_column(replace(column, cells=cells.fill_null("")), context)
    # Empty text may be one of the model's categories, but a null never is.
    values = pd.Series(values).mask(as_mask(cells.is_null())) if cells.null_count else values
    return values, notes


def check_names(names: list[str]) -> None:
    check_columns(len(names))
    if len(set(names)) < len(names):
        repeated = pd.Index(names)[pd.Index(names).duplicated()][0]
        raise InputError(f"Two columns have the name {quoted(repeated)}. Rename one.")


def check_shape(names: list[str], rows: int) -> None:
    check_names(names)
    if not rows:
        raise InputError("It has column names but no rows.")
