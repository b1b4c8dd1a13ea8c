"""Taking the columns out of whatever holds them: pandas, Polars, Arrow, NumPy or lists."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from cleartree.data.names import quoted
from cleartree.data.raw import plain_array
from cleartree.errors import InputError, InputTypeError
from cleartree.kernels.compile import Array

_HINTS = {
    "str": " To read a file, use cleartree.read_table.",
    "dict": " Pass [row] for a single row, or pandas.DataFrame(columns) for columns.",
    "LazyFrame": " Call collect() on it first.",
}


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
    first_lacking: Callable[[int], int | None] = lambda place: None
    """Of rows given as dicts, the first that has no key for the column at a position."""
    encoded: Any = None
    """The `EncodedTable` that it stands for, if any."""


def is_dask(value: Any) -> bool:
    return hasattr(type(value), "__dask_graph__")


def open_table(X: Any) -> Table:
    if isinstance(X, np.ndarray):
        return _from_array(X)
    if isinstance(X, Table):
        return X
    if hasattr(type(X), "as_table"):  # an `EncodedTable`
        return cast(Table, X.as_table())
    if isinstance(X, pd.DataFrame):
        return _from_pandas(X)
    if hasattr(X, "toarray"):
        raise InputTypeError(
            "Sparse input is not supported: pass X.toarray() instead. In a pipeline, give "
            "OneHotEncoder sparse_output=False, or leave it out: text needs no encoding."
        )
    if hasattr(X, "get_columns"):  # Polars
        return Table(X.columns, X.height, X.width, X.get_columns().__getitem__)
    if hasattr(X, "__arrow_c_stream__") and not hasattr(X, "dtype") and not hasattr(X, "type"):
        table = pa.table(X)
        return Table(_names(table.column_names), table.num_rows, table.num_columns, table.column)
    if isinstance(X, Sequence) and len(X) and isinstance(X[0], dict | pd.Series):
        return _from_dicts(X)
    if not isinstance(X, list | tuple) and not hasattr(X, "__array__"):
        kind = type(X).__name__
        raise InputTypeError(
            f"X must be a table or a list of rows, not {kind}.{_HINTS.get(kind, '')}"
        )
    if isinstance(X, list | tuple) and not X:
        return _from_array(np.empty((0, 0)))
    return _from_array(plain_array(X))


def _from_dicts(rows: Sequence[Any]) -> Table:
    frame = pd.DataFrame(rows, dtype=object)

    def first_lacking(place: int) -> int | None:
        key, blank = frame.columns[place], np.flatnonzero(frame.iloc[:, place].isna()).tolist()
        return next((row for row in blank if key not in rows[row]), None)

    return replace(_from_pandas(frame), first_lacking=first_lacking)


def _from_pandas(X: Any) -> Table:
    labels = X.columns.tolist()
    numbered = X.columns.dtype.kind in "iu" and labels == list(range(len(labels)))
    names = None if numbered else _names(labels)
    if set(X.dtypes.tolist()) in ({np.dtype(np.float32)}, {np.dtype(np.float64)}):
        numbers = X.to_numpy()
        return Table(names, len(X), len(labels), numbers.T.__getitem__, numbers, numbered)
    columns = [column for _, column in X.items()]
    return Table(names, len(X), len(columns), columns.__getitem__, None, numbered)


def _from_array(X: Array) -> Table:
    if X.dtype.names:
        return open_table(pd.DataFrame(X))
    if X.ndim != 2:
        raise InputError(
            f"X must be 2-D, with rows of equal length, but its shape is {X.shape}. Reshape your "
            "data: [row] for a single row, or X.reshape(-1, 1) for a single column."
        )
    array = X if type(X) is np.ndarray else plain_array(X)
    numbers = array if array.dtype.char in "fd" and array.dtype.isnative else None
    return Table(None, array.shape[0], array.shape[1], array.T.__getitem__, numbers)


def _names(given: list[Any]) -> list[str]:
    names = [str(name) for name in given]
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise InputError(f"More than one column is called {quoted(name)}: rename one.")
    return names
