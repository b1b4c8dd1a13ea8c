"""A column that says when each row was, as numbers that rise with time."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.labels import as_label, codes_among
from cleartree.data.names import quoted
from cleartree.data.quantities import as_moments, as_numbers, natural_kind
from cleartree.data.raw import Raw
from cleartree.errors import InputError, Keyword, RowError
from cleartree.tree.schema import UNSEEN, Column, Kind
from cleartree.tree.tree import Floats

_YEAR = r"(?P<year>(19|20)\d\d)"
_QUARTER = re.compile(
    rf"(?i)(?=.*?{_YEAR})(\d{{4}}[-/ ]?|\d{{4}}年第?)?"
    r"(Q|(?=\d季))(?P<quarter>[1-4])(季度?|[-/ ]\d{4})?"
)
_DAY = re.compile(rf"{_YEAR}[-/](?P<month>\d\d?)([-/](?P<day>\d\d?)(?P<rest>[ T].*)?)?")


def time_column(name: str, raw: Raw) -> Column:
    """Numbers, ordered categories, or else dates, which may be written as ISO 8601 text."""
    kind = natural_kind(raw)
    if kind is Kind.ORDERED and raw.labels is not None:
        return Column(name, kind, tuple(map(as_label, raw.labels)))
    return Column(name, Kind.NUMBER if kind is Kind.NUMBER else Kind.DATETIME)


def times_of(column: Column, raw: Raw) -> Floats:
    """NaN for a blank."""
    what = f"the time column {quoted(column.name)}"
    if column.kind is Kind.NUMBER:
        return as_numbers(raw, what).astype(np.float64)
    if column.kind is Kind.ORDERED:
        codes = np.array([*codes_among(column.categories, raw.labels), UNSEEN])[raw.values]  # type: ignore[arg-type]
        return np.where(codes == UNSEEN, np.nan, codes)
    if raw.labels is not None:
        raw = replace(raw, labels=np.array([*map(_in_iso, raw.labels)], object))
    try:
        return as_moments(raw, what, Kind.DATETIME)
    except RowError as error:
        advice = " Or give numbers, or list the periods in ", Keyword("order"), "."
        raise RowError(*error.args, *advice) from None


def times_if_any(column: Column, raw: Raw) -> Floats:
    """`times_of` a column that only seems to hold times: all blank if it doesn't."""
    try:
        return times_of(column, raw)
    except InputError:
        return np.full(len(raw.values), np.nan)


def are_written_dates(labels: Sequence[Any]) -> bool:
    """Whether these are text such as 2024-03-04, 2024-03, 2024Q1 or 2024-W10."""
    if not labels or not all(isinstance(label, str) and not label.isdigit() for label in labels):
        return False
    raw = Raw(np.arange(len(labels)), np.array(labels, object))
    return not np.isnan(times_if_any(Column("", Kind.DATETIME), raw)).any()


def _in_iso(label: Any) -> Any:
    """A month or a quarter as its first day."""
    if isinstance(label, str) and (found := _QUARTER.fullmatch(label)):
        return f"{found['year']}-{3 * int(found['quarter']) - 2:02}-01"
    if isinstance(label, str) and (found := _DAY.fullmatch(label)):
        return f"{found['year']}-{found['month']:0>2}-{found['day'] or 1:0>2}{found['rest'] or ''}"
    return label


def time_called(column: Column, given: Any) -> float:
    """The time that the user gave as `test_from`."""
    label = str(given) if column.kind is Kind.DATETIME and isinstance(given, int) else given
    if isinstance(label, str) and column.kind is Kind.DATETIME:
        label = label + "-01" * (len(label) == len("2024"))
    try:
        [time] = times_of(column, Raw(np.zeros(1, np.intp), np.array([label], object)))
    except InputError:
        time = np.nan
    if np.isnan(time):
        kinds = {Kind.NUMBER: "a number", Kind.ORDERED: "one of its values"}
        wanted = kinds.get(column.kind, "a date such as 2024-07-01")
        raise InputError(
            Keyword("test_from"), f" must be {wanted} for {quoted(column.name)}, not {given!r}."
        )
    return float(time)


def time_text(column: Column, time: float) -> str:
    if column.kind is Kind.ORDERED:
        return str(column.categories[int(time)])
    return str(as_label(time if column.kind is Kind.NUMBER else pd.Timestamp(column.moment(time))))
