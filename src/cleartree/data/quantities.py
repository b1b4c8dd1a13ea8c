"""Numbers and dates as floats, exactly or not at all."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any, NoReturn, cast

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cleartree.data.names import quoted
from cleartree.data.raw import Raw
from cleartree.errors import Row, RowError
from cleartree.kernels.compile import Array
from cleartree.tree.schema import MICROSECONDS_A_DAY, Kind

_DURATIONS = (timedelta, np.timedelta64)
_NUMBERS = (Real, Decimal, *_DURATIONS)
_DATES = (date, np.datetime64, pd.Period)
_EXACT = 2**53
_TOO_LONG = "It has more digits than a float keeps. If it is a code, make the column text."


def natural_kind(raw: Raw) -> Kind:
    """NUMBER, DATETIME, NOMINAL or ORDERED, from the values alone."""
    if raw.labels is None:
        return Kind.DATETIME if raw.values.dtype.kind == "M" else Kind.NUMBER
    if raw.declared or raw.nominal:
        return Kind.ORDERED if raw.ordered else Kind.NOMINAL
    types = set(map(type, raw.labels))
    if bool not in types and all(issubclass(one, _NUMBERS) for one in types):
        return Kind.NUMBER
    return Kind.DATETIME if all(issubclass(one, _DATES) for one in types) else Kind.NOMINAL


def holds_durations(raw: Raw) -> bool:
    if raw.labels is None or not len(raw.labels):
        return raw.duration
    return all(isinstance(label, _DURATIONS) for label in raw.labels)


def refuse(bad: Array, what: str, problem: str, advice: str) -> NoReturn:
    """Raise for the first row marked in `bad`."""
    raise RowError(
        f"{what[0].upper()}{what[1:]} has {problem} in ", Row(int(bad.argmax())), f". {advice}"
    )


def as_numbers(raw: Raw, what: str) -> Array:
    """Floats, with NaN for blanks: float32 if they were, or are small whole numbers."""
    if raw.labels is not None:
        numbers = _convert_labels(raw, what, _number, "It must hold numbers.")
    elif raw.values.dtype.kind == "M":
        refuse(~np.isnat(raw.values), what, "a date", "It must hold numbers.")
    elif raw.values.dtype.kind != "f":
        size = max(int(raw.values.max(initial=0)), -int(raw.values.min(initial=0)))
        if size > _EXACT:
            return as_numbers(Raw(np.arange(len(raw.values)), raw.values.astype(object)), what)
        return raw.values.astype(np.float32 if size < 2**24 else np.float64)
    else:
        numbers = raw.values.astype(
            np.float32 if raw.values.itemsize <= 4 else np.float64, copy=False
        )
    if np.isinf(numbers).any():
        refuse(np.isinf(numbers), what, "an infinite value", "Make it a blank or a finite number.")
    return numbers


def as_moments(raw: Raw, what: str, kind: Kind) -> Array:
    """Dates in the encoding of `kind`."""
    if raw.labels is None and raw.values.dtype.kind != "M":
        codes, labels = pd.factorize(raw.values)
        raw = Raw(codes, labels.astype(object))
    if raw.labels is not None:
        moments = _convert_labels(raw, what, _microseconds, "It must hold dates.")
    else:
        moments = raw.values.astype("datetime64[us]").view(np.int64).astype(np.float64)
        moments[np.isnat(raw.values)] = np.nan
    return np.floor(moments / MICROSECONDS_A_DAY) if kind is Kind.DATE else moments


def _convert_labels(raw: Raw, what: str, convert: Any, advice: str) -> Array:
    assert raw.labels is not None
    if convert is _number and infer_dtype(raw.labels) == "floating":
        return np.append(raw.labels.astype(np.float64), np.nan).take(raw.values)
    converted = np.full(len(raw.labels) + 1, np.nan)
    for place, label in enumerate(raw.labels):
        try:
            converted[place] = convert(label)
        except (TypeError, ValueError, OverflowError) as error:
            if (raw.values == place).any():
                inexact = isinstance(error, OverflowError) and convert is _number
                refuse(raw.values == place, what, quoted(label), _TOO_LONG if inexact else advice)
    return converted.take(raw.values)


def _number(value: Any) -> float:
    if isinstance(value, _DURATIONS):
        return float(pd.Timedelta(value).to_timedelta64() / np.timedelta64(1, "s"))
    number = float(value)
    if abs(number) == np.inf:
        return number
    if abs(number) >= _EXACT and not isinstance(value, str | float) and int(value) != int(number):
        raise OverflowError
    return number


def _microseconds(value: Any) -> float:
    moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    if isinstance(moment, pd.Period):
        moment = moment.start_time
    if not isinstance(moment, date | np.datetime64):
        raise TypeError
    if isinstance(moment, datetime) and moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return float(np.datetime64(cast(Any, moment), "us").view(np.int64))
