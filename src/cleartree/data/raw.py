"""One column, from any library, in plain NumPy."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.errors import InputError, InputTypeError
from cleartree.kernels.compile import Array


@dataclass(frozen=True)
class Raw:
    values: Array
    """Numbers or datetime64, with NaN or NaT for blanks; or positions in `labels`, with -1."""
    labels: Array | None = None
    declared: bool = False
    """Whether the labels are a category type's own list, not just the values that occur."""
    ordered: bool = False
    duration: bool = False
    """Whether the numbers are the seconds of a duration type."""
    nominal: bool = False
    """Whether the labels are known to be categories, even if they are numbers."""

    def take(self, rows: Array) -> "Raw":
        return replace(self, values=self.values[rows])


def plain_array(values: Any) -> Array:
    """Lists keep the type of each item; NumPy would turn the numbers beside text into text."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), None, values.data.astype(object))  # type: ignore[call-overload,no-any-return]
    return np.asarray(values, object if isinstance(values, list | tuple) else None)


def raw_column(column: Any, what: str) -> Raw:
    """`what` names the column in errors."""
    if isinstance(column, Raw):
        return column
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
    return _from_numpy(plain_array(column), what)


def _from_numpy(values: Array, what: str) -> Raw:
    kind = values.dtype.kind
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    if kind in "fiuM":
        return Raw(values)
    if kind == "b":
        return Raw(values.astype(np.int8), np.array([False, True], object))
    if kind == "m":
        return Raw(values / np.timedelta64(1, "s"), duration=True)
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
