"""Numbers and dates as floats, exactly or not at all."""

from datetime import UTC, date, datetime
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cleartree.data.containers import Raw
from cleartree.data.names import quoted
from cleartree.errors import RowError
from cleartree.kernels.compile import Array
from cleartree.tree.schema import MICROSECONDS_A_DAY, Kind

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"date", "datetime", "datetime64"}
_EXACT = 2**53


def natural_kind(raw: Raw) -> Kind:
    """NUMBER, DATETIME, NOMINAL or ORDERED, from the values alone."""
    if raw.labels is None:
        return Kind.DATETIME if raw.values.dtype.kind == "M" else Kind.NUMBER
    if raw.declared:
        return Kind.ORDERED if raw.ordered else Kind.NOMINAL
    holds = infer_dtype(raw.labels)
    return Kind.NUMBER if holds in _NUMBERS else Kind.DATETIME if holds in _DATES else Kind.NOMINAL


def refuse(bad: Array, what: str, problem: str, advice: str) -> NoReturn:
    """Raise for the first row marked in `bad`."""
    raise RowError(
        f"{what[0].upper()}{what[1:]} has {problem} in", int(bad.argmax()), f". {advice}"
    )


def as_numbers(raw: Raw, what: str) -> Array:
    """Floats, with NaN for blanks: float32 if they were, or if that loses nothing by type."""
    if raw.labels is not None:
        numbers = _convert_labels(raw, what, _number, "a number that float64 holds exactly")
    elif raw.values.dtype.kind == "M":
        refuse(~np.isnat(raw.values), what, "a date", "It must hold numbers.")
    else:
        values = raw.values
        narrow = values.dtype.itemsize <= (4 if values.dtype.kind == "f" else 2)
        numbers = values.astype(np.float32 if narrow else np.float64, copy=False)
        if values.dtype.kind != "f":
            if len(values) and max(int(values.max()), -int(values.min())) > _EXACT:
                return as_numbers(Raw(np.arange(len(values)), values.astype(object)), what)
            return numbers
    if np.isinf(numbers).any():
        refuse(np.isinf(numbers), what, "an infinite value", "Make it a blank or a finite number.")
    return numbers


def as_moments(raw: Raw, what: str, kind: Kind) -> Array:
    """Dates in the encoding of `kind`."""
    if raw.labels is None and raw.values.dtype.kind != "M":
        codes, labels = pd.factorize(raw.values)
        raw = Raw(codes, labels.astype(object))
    if raw.labels is not None:
        moments = _convert_labels(raw, what, _microseconds, "a date")
    else:
        moments = raw.values.astype("datetime64[us]").view(np.int64).astype(np.float64)
        moments[np.isnat(raw.values)] = np.nan
    return np.floor(moments / MICROSECONDS_A_DAY) if kind is Kind.DATE else moments


def _convert_labels(raw: Raw, what: str, convert: Any, expected: str) -> Array:
    assert raw.labels is not None
    if convert is _number and infer_dtype(raw.labels) == "floating":
        return np.append(raw.labels.astype(np.float64), np.nan).take(raw.values)
    converted = np.full(len(raw.labels) + 1, np.nan)
    for place, label in enumerate(raw.labels.tolist()):
        try:
            converted[place] = convert(label)
        except (TypeError, ValueError, OverflowError):
            if (raw.values == place).any():
                refuse(raw.values == place, what, quoted(label), f"That is not {expected}.")
    return converted.take(raw.values)


def _number(value: Any) -> float:
    number = float(value)
    if abs(number) >= _EXACT and not isinstance(value, str | float) and int(value) != int(number):
        raise ValueError
    return number


def _microseconds(value: Any) -> float:
    moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    if not isinstance(moment, date | np.datetime64):
        raise TypeError
    if isinstance(moment, datetime) and moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return float(np.datetime64(moment, "us").view(np.int64))
