"""Lengths of time, as Excel's [h]:mm:ss and pandas write them."""

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleartree.io.cells import Arrow, Mask, matches, parts

_PARTS = (
    r"^(?:(?P<days>-?\d{1,5}) days?,? \+?)?(?P<sign>-?)(?P<hours>\d{1,7}):(?P<minutes>[0-5]\d)"
    r"(?::(?P<seconds>[0-5]\d(?:[.,]\d+)?))?$"
)
_HOUR, _FEW = np.timedelta64(1, "h"), 10


def parse_durations(texts: Arrow) -> NDArray[np.timedelta64]:
    """Read trimmed, lower-case texts; NaT where one is no duration."""
    timed, part = parts(texts, _PARTS)
    days, hours, minutes, seconds = (
        np.asarray(pc.replace_substring(pc.utf8_lpad(part[name], 1, "0"), ",", ".").cast("double"))
        for name in ("days", "hours", "minutes", "seconds")
    )
    clock = (hours * 3600 + minutes * 60 + seconds) * np.where(matches(part["sign"], "-"), -1, 1)
    durations = np.full(len(texts), np.timedelta64("NaT", "us"))
    durations[timed] = np.rint((days * 86_400 + clock) * 1e6).astype("timedelta64[us]")
    return durations


def are_durations(texts: Arrow, stored: Mask) -> bool:
    """Whether distinct texts that all parse are no times of day, nor ratios such as 16:10.

    `stored` marks those that a workbook holds as durations.
    """
    if stored.any() or matches(texts, ".*day.*").any():
        return True
    hours = parse_durations(texts) / _HOUR
    unlike_clock = hours.min() < 0 or hours.max() > 24 or np.median(hours) < 5
    return bool(unlike_clock and (len(texts) > _FEW or matches(texts, ".*:.*:.*").all()))
