"""Expected and actual outcomes, period by period."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.labels import categorise
from cleartree.data.quantities import as_moments, as_numbers, natural_kind
from cleartree.data.raw import raw_column
from cleartree.tree.schema import Kind
from cleartree.tree.tree import Floats

MOST_PERIODS = 36


def periods_of(cells: Any, what: str) -> "pd.Index[Any]":
    """Each row's day, number or text."""
    raw = raw_column(cells, what)
    if (kind := natural_kind(raw)) is Kind.DATETIME:
        return pd.Index(as_moments(raw, what, Kind.DATE).astype("datetime64[D]"))
    if kind is Kind.NUMBER:
        return pd.Index(as_numbers(raw, what).astype(np.float64))
    codes, labels = categorise(raw)
    places, texts = np.nan_to_num(codes, nan=-1).astype(np.intp), [*map(str, labels)]
    return pd.CategoricalIndex(pd.Categorical.from_codes(places, pd.Index(texts), raw.ordered))


def sums_by_time(times: "pd.Index[Any]", terms: dict[str, Floats]) -> pd.DataFrame:
    """A row for each time, with the sum of each term. Rows with no time are left out."""
    return _summed(pd.DataFrame(terms, times))


def add_sums(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return _summed(pd.concat([part for part in parts if len(part)] or parts).fillna(0))


def by_period(sums: pd.DataFrame) -> pd.DataFrame:
    """The sums of at most `MOST_PERIODS` periods, in order and by name."""
    times = sums.index
    if len(times) and times.dtype.kind == "O":
        with suppress(ValueError):  # A data frame may hold its dates as text.
            times = pd.to_datetime(times.astype(str), format="ISO8601")
    if isinstance(times, pd.DatetimeIndex):
        sums = _summed(sums.set_axis(times.tz_localize(None).to_period(_calendar_unit(times))))
    names = [_name(time) for time in sums.index]
    runs = np.arange(len(names)) // max(-(-len(names) // MOST_PERIODS), 1)
    ends = pd.Series(names, dtype=object).groupby(runs).agg(["first", "last"]).to_numpy()
    spans = [first if first == last else f"{first} – {last}" for first, last in ends]
    return sums.groupby(runs).sum().set_axis(spans)


def _calendar_unit(days: pd.DatetimeIndex) -> str:
    """Months, unless they would be too few or too many."""
    days = days.tz_localize(None)
    count = {unit: days.to_period(unit).nunique() for unit in "DMQY"}
    if count["M"] < min(3, count["D"]):
        return "D" if count["D"] <= 14 else "W"
    if count["D"] == count["Y"] > 2:
        return "Y"
    return next((unit for unit in "MQ" if count[unit] <= MOST_PERIODS), "Y")


def _name(time: Any) -> str:
    if isinstance(time, pd.Period) and time.freqstr.startswith("W"):
        return f"{time.start_time:%G-W%V}"
    return f"{time:.15g}" if isinstance(time, float) else str(time)


def _summed(sums: pd.DataFrame) -> pd.DataFrame:
    return sums.groupby(level=0, observed=True).sum()
