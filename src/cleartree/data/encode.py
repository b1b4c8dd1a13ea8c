"""A table as one matrix of floats: typed afresh for training, or by a schema for prediction."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from cleartree.data.containers import open_table
from cleartree.data.labels import categorise, codes_among, with_labels
from cleartree.data.matching import column_positions, match_columns
from cleartree.data.names import quoted
from cleartree.data.quantities import as_moments, as_numbers, holds_durations, natural_kind
from cleartree.data.raw import Raw, raw_column
from cleartree.errors import InputError, Row, RowError
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix, all_finite
from cleartree.tree.schema import MICROSECONDS_A_DAY, UNSEEN, Column, Kind, Schema

FEW_VALUES = 10
"""ID3 takes a whole-number column with at most this many values as nominal."""

Mapper = Callable[[Callable[[int], Any], Sequence[int]], list[Any]]


def _serially(function: Callable[[int], Any], items: Sequence[int]) -> list[Any]:
    return [function(item) for item in items]


def encode_table(
    X: Any,
    categorical: Any = "auto",
    *,
    few_values: bool = False,
    rows: Array | None = None,
    mapper: Mapper = _serially,
) -> tuple[tuple[Column, ...], Matrix, tuple[bool, ...]]:
    """Type and encode the columns, from all rows or only from `rows`.

    The last result marks those whose categories are declared.

    `categorical` has names, positions or a mask of further columns to take as nominal. Under
    "auto", and with `few_values`, whole-number columns of at most `FEW_VALUES` values are.
    """
    table = open_table(X)
    shape = f"(shape=({table.n_rows}, {table.n_columns})) while a minimum of 1 is required."
    if not table.n_rows or not table.n_columns:
        raise InputError(f"X has 0 {'feature' if table.n_rows else 'sample'}(s) {shape}")
    names = table.names or [f"x{index}" for index in range(table.n_columns)]
    automatic = categorical is None or (isinstance(categorical, str) and categorical == "auto")
    forced = set() if automatic else column_positions(categorical, names, "categorical_features")
    few_values &= automatic

    if table.numbers is not None and not forced and not few_values:
        matrix = Matrix.of(table.numbers if rows is None else table.numbers[rows])
        blanks = _find_blanks(matrix, mapper)
        if blanks is not None:
            return tuple(map(_number_column, names, blanks)), matrix, (False,) * len(names)

    def encode(index: int) -> tuple[Column, Array, bool]:
        raw = raw_column(table.column(index), f"column {quoted(names[index])}")
        if rows is None:
            return _type_column(names[index], raw, index in forced, few_values)
        try:
            return _type_column(names[index], raw.take(rows), index in forced, few_values)
        except RowError as error:
            raise error.at(Row(int(rows[error.row]))) from None

    columns, arrays, declared = zip(*mapper(encode, range(table.n_columns)), strict=True)
    return columns, _stack(arrays, len(arrays[0]), mapper), declared


def encode_for(
    schema: Schema, X: Any, used: Collection[int] | None = None, mapper: Mapper = _serially
) -> Matrix:
    """Encode a table as the training table was. Columns outside `used` may be absent."""
    table = open_table(X)
    if not table.n_rows and not table.n_columns:  # an empty list of rows
        return Matrix.of(np.empty((0, len(schema.columns))))
    places = match_columns(schema, table, used)
    encoded = table.encoded if places is None else None
    if encoded is not None and _codes(encoded.columns) == _codes(schema.columns):
        return Matrix.of(np.asarray(encoded))
    if table.numbers is not None and places is None and schema.all_numbers:
        matrix = Matrix.of(table.numbers)
        if _find_blanks(matrix, mapper) is not None:
            return matrix

    def encode(index: int) -> Array | None:
        if used is not None and index not in used:
            return None
        column = schema.columns[index]
        what = f"column {quoted(column.name)}"
        raw = raw_column(table.column(places[index] if places else index), what)
        if column.kind is Kind.NUMBER:
            return as_numbers(raw, what)
        if column.kind in (Kind.DATE, Kind.DATETIME):
            return as_moments(raw, what, column.kind)
        raw = with_labels(raw)
        codes = np.array([*codes_among(column.categories, raw.labels), np.nan], np.float32)  # type: ignore[arg-type]
        if column.kind is Kind.ORDERED:
            codes[codes == UNSEEN] = np.nan
        return codes.take(raw.values)

    return _stack(mapper(encode, range(len(schema.columns))), table.n_rows, mapper)


def _codes(columns: Sequence[Column]) -> list[tuple[Any, ...]]:
    """What decides how each column is encoded."""
    return [(column.kind, column.categories) for column in columns]


def _number_column(name: str, has_blanks: bool) -> Column:
    return Column(name, Kind.NUMBER, (), has_blanks)


def _find_blanks(matrix: Matrix, mapper: Mapper) -> list[bool] | None:
    """Which columns have blanks; None if any value is infinite."""
    size = 1 << 21
    starts = range(0, len(matrix.flat), size)
    if all(mapper(lambda start: all_finite(matrix.flat[start : start + size]), starts)):
        return [False] * matrix.n_columns
    if any(mapper(lambda start: np.isinf(matrix.flat[start : start + size]).any(), starts)):
        return None
    some = np.isnan(matrix.values[:1000]).any(axis=0)
    found = some if some.all() else np.isnan(matrix.values).any(axis=0)
    return [bool(flag) for flag in np.asarray(found)]


def _type_column(
    name: str, raw: Raw, nominal: bool, few_values: bool
) -> tuple[Column, Array, bool]:
    what, kind, duration = f"column {quoted(name)}", natural_kind(raw), holds_durations(raw)
    if nominal and kind is not Kind.ORDERED:
        kind = Kind.NOMINAL
    if kind is Kind.DATETIME:
        values = as_moments(raw, what, kind)
        if not (values % MICROSECONDS_A_DAY > 0).any():
            kind, values = Kind.DATE, values / MICROSECONDS_A_DAY
    elif kind is Kind.NUMBER:
        values = as_numbers(raw, what)
        if few_values and _has_few_whole_values(values):
            kind, raw = Kind.NOMINAL, Raw(values)
    categories: tuple[Any, ...] = ()
    if kind in (Kind.NOMINAL, Kind.ORDERED):
        values, categories = categorise(raw)
        values = values.astype(np.float32) if len(categories) < 1 << 24 else values
    column = Column(name, kind, categories, bool(np.isnan(values).any()), duration=duration)
    return column, values, raw.declared


def _has_few_whole_values(values: Array) -> bool:
    for part in (values[:1000], values):  # the start rules most columns out
        distinct = np.unique(part[part == part])
        if len(distinct) > FEW_VALUES:
            return False
    return len(distinct) > 0 and not (distinct % 1).any()


def _stack(arrays: Sequence[Array | None], n_rows: int, mapper: Mapper) -> Matrix:
    narrow = all(array is None or array.dtype == np.float32 for array in arrays)
    stacked = np.zeros((len(arrays), n_rows), np.float32 if narrow else np.float64)
    present = [index for index, array in enumerate(arrays) if array is not None]
    mapper(lambda index: np.copyto(stacked[index], arrays[index]), present)  # type: ignore[arg-type]
    return Matrix.of(stacked.T)
