"""Taking the columns out of whatever holds them: pandas, Polars, Arrow, NumPy or lists."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.names import quoted
from cleartree.errors import InputError, InputTypeError
from cleartree.kernels.compile import Array

_HINTS = {
    "str": " To read a file, use cleartree.read_table.",
    "dict": " Pass [row] for a single row, or pandas.DataFrame(columns) for columns.",
    "LazyFrame": " Call collect() on it first.",
}


@dataclass(frozen=True)
class Raw:
    """One column in plain NumPy."""

    values: Array
    """Numbers or datetime64, with NaN or NaT for blanks; or positions in `labels`, with -1."""
    labels: Array | None = None
    declared: bool = False
    """Whether the labels are a category type's own list, not just the values that occur."""
    ordered: bool = False

    def take(self, rows: Array) -> "Raw":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True)
class Table:
    names: list[str] | None
    n_rows: int
    n_columns: int
    column: Callable[[int], Any]
    """The column at a position, for `raw_column`."""
    numbers: Array | None = None
    """The whole table, if it is already one array of floats."""
    numbered: bool = False
    """Whether it is a data frame whose columns are just labelled 0, 1, 2..."""


def is_dask(value: Any) -> bool:
    return hasattr(type(value), "__dask_graph__")


def open_table(X: Any) -> Table:
    if isinstance(X, np.ndarray):
        return _from_array(X)
    if isinstance(X, pd.DataFrame):
        return _from_pandas(X)
    if hasattr(X, "toarray"):
        raise InputTypeError("Sparse input is not supported: pass X.toarray() instead.")
    if hasattr(X, "get_columns"):  # Polars
        return Table(X.columns, X.height, X.width, X.get_columns().__getitem__)
    if hasattr(X, "__arrow_c_stream__") and not hasattr(X, "dtype") and not hasattr(X, "type"):
        table = pa.table(X)
        return Table(_names(table.column_names), table.num_rows, table.num_columns, table.column)
    if isinstance(X, Sequence) and len(X) and isinstance(X[0], dict | pd.Series):
        return open_table(pd.DataFrame(X, dtype=object))
    if not isinstance(X, list | tuple) and not hasattr(X, "__array__"):
        kind = type(X).__name__
        raise InputTypeError(
            f"X must be a table or a list of rows, not {kind}.{_HINTS.get(kind, '')}"
        )
    if isinstance(X, list | tuple) and not X:
        return _from_array(np.empty((0, 0)))
    return _from_array(_array(X))


def _from_pandas(X: Any) -> Table:
    labels = X.columns.tolist()
    numbered = X.columns.dtype.kind in "iu" and labels == list(range(len(labels)))
    names = None if numbered else _names(labels)
    if set(X.dtypes.tolist()) in ({np.dtype(np.float32)}, {np.dtype(np.float64)}):
        numbers = X.to_numpy()
        return Table(names, len(X), len(labels), numbers.T.__getitem__, numbers, numbered)
    columns = [column for _, column in X.items()]
    return Table(names, len(X), len(columns), columns.__getitem__, None, numbered)


def _array(values: Any) -> Array:
    """Lists keep the type of each item; NumPy would turn the numbers beside text into text."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), None, values.data.astype(object))  # type: ignore[call-overload,no-any-return]
    return np.asarray(values, object if isinstance(values, list | tuple) else None)


def _from_array(X: Array) -> Table:
    if X.dtype.names:
        return open_table(pd.DataFrame(X))
    if X.ndim != 2:
        raise InputError(
            f"X must be 2-D, with rows of equal length, but its shape is {X.shape}. Reshape your "
            "data: [row] for a single row, or X.reshape(-1, 1) for a single column."
        )
    array = X if type(X) is np.ndarray else _array(X)
    numbers = array if array.dtype.char in "fd" and array.dtype.isnative else None
    return Table(None, array.shape[0], array.shape[1], array.T.__getitem__, numbers)


def _names(given: list[Any]) -> list[str]:
    names = [str(name) for name in given]
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise InputError(f"More than one column is called {quoted(name)}: rename one.")
    return names


def raw_column(column: Any, what: str) -> Raw:
    """`what` names the column in errors."""
    if isinstance(column, pd.Series | pd.Index | pd.Categorical):
        dtype = column.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            values = pd.Categorical(column)
            return Raw(values.codes, values.categories.to_numpy(object), True, bool(dtype.ordered))
        if isinstance(dtype, pd.PeriodDtype):
            column = pd.PeriodIndex(column).to_timestamp()
        elif isinstance(dtype, pd.IntervalDtype):
            column = column.astype(object)
        elif isinstance(dtype, pd.DatetimeTZDtype) or hasattr(column.array, "__arrow_array__"):
            return _from_arrow(pa.array(column), what)
    elif hasattr(column, "to_arrow"):  # Polars, where only an Enum declares its categories
        kind = type(column.dtype).__name__
        if kind == "Enum":
            codes = column.to_physical().cast(int).fill_null(-1).to_numpy()
            return Raw(codes, column.dtype.categories.to_numpy(), True, True)
        if kind in ("Int128", "UInt128"):  # Arrow has no such types
            column = column.to_list()
        elif kind != "Object":
            return _from_arrow(
                (column.cast(str) if kind == "Categorical" else column).to_arrow(), what
            )
    elif isinstance(column, pa.Array | pa.ChunkedArray):
        return _from_arrow(column, what)
    return _from_numpy(_array(column), what)


def _from_numpy(values: Array, what: str) -> Raw:
    kind = values.dtype.kind
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    if kind in "fiuM":
        return Raw(values)
    if kind == "b":
        return Raw(values.astype(np.int8), np.array([False, True], object))
    if kind == "m":
        return Raw(values / np.timedelta64(1, "s"))
    if kind == "c":
        raise InputError(f"Complex data not supported: {what} holds complex numbers.")
    if kind == "U" and values.itemsize:  # as raw bytes, without making a Python string of each
        buffer = pa.py_buffer(np.ascontiguousarray(values))
        coded = pa.Array.from_buffers(
            pa.binary(values.itemsize), len(values), [None, buffer]
        ).dictionary_encode()
        labels = np.array(coded.dictionary.to_pylist(), f"S{values.itemsize}").view(values.dtype)
        return Raw(coded.indices.to_numpy(), labels.astype(object))
    try:
        codes, labels = pd.factorize(values)
    except TypeError as error:
        raise InputTypeError(
            f"A cell of {what} holds a list or the like ({error}); each argument must be a "
            "string, a number, a boolean, a date or blank."
        ) from error
    return Raw(codes, labels.astype(object))


def _from_arrow(values: Any, what: str) -> Raw:
    if isinstance(values, pa.Array):
        values = pa.chunked_array([values])
    kind, types = values.type, pa.types
    if not len(values):
        return Raw(np.empty(0))
    if types.is_run_end_encoded(kind):
        return _from_arrow(pc.run_end_decode(values), what)
    if types.is_nested(kind) or types.is_null(kind) or isinstance(kind, pa.BaseExtensionType):
        return _from_numpy(np.fromiter(values.to_pylist(), object), what)
    whole = types.is_integer(kind) and not values.null_count
    if whole or types.is_floating(kind) or types.is_duration(kind) or types.is_timestamp(kind):
        return _from_numpy(values.to_numpy(), what)
    if types.is_date(kind):
        return Raw(values.to_numpy())
    declared = types.is_dictionary(kind)
    coded = (
        values.unify_dictionaries() if declared else pc.dictionary_encode(values)
    ).combine_chunks()
    codes = coded.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    dictionary = coded.dictionary
    if declared and not (known := ~np.asarray(dictionary.is_null(nan_is_null=True))).all():
        codes = np.append(np.where(known, known.cumsum() - 1, -1), -1)[codes]
        dictionary = dictionary.filter(known)
    labels = dictionary.to_numpy(zero_copy_only=False)
    labels = labels if labels.dtype.kind in "mM" else labels.astype(object)
    return Raw(codes, labels, declared, declared and kind.ordered)
