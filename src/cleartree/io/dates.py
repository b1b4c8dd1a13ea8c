"""Dates and times as people write them."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleartree.io.cells import Arrow, Mask, Rows, as_mask, matches, parts

Moments = NDArray[np.datetime64]

ORDERS = ("dmy", "mdy", "ymd")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
# German, French, Spanish, Italian and Dutch.
_OTHER_MONTHS = (
    "januari?|jän(?:ner)?|janv(?:ier)?|ene(?:ro)?|gen(?:naio)?",
    "februari?|févr?(?:ier)?|febrero|febbraio",
    "märz?|mrz|mars|marzo|maart|mrt",
    "avr(?:il)?|abr(?:il)?|aprile",
    "mai|mayo|mag(?:gio)?|mei",
    "junio?|juin|giu(?:gno)?",
    "julio?|juil(?:let)?|lug(?:lio)?",
    "août|ago(?:sto)?|augustus",
    "sept(?:i?embre)?|set(?:tembre)?",
    "okt(?:ober)?|oct[ou]bre|ott(?:obre)?",
    "novi?embre",
    "dez(?:ember)?|déc(?:embre)?|dic(?:i?embre)?",
)
_PARTS = (
    rf"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<a>\d{{4}}|\d\d?|{_MONTH})(?:st|nd|rd|th)?"
    rf"(?P<mark>[-/.年] ?| )(?P<b>\d\d?|{_MONTH})(?:st|nd|rd|th)?(?:[-/.,月] ?| )"
    r"(?P<c>\d{4}|\d\d?)[日号]?(?:(?:t|,? +)(?P<early>[上下]午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
_YEAR, _GAP = r"(?:1[89]|2[01])\d\d", r"\.?[-/ ,'’]{0,2}"
_MONTHS_ALONE = {
    rf"({_YEAR})(?:[-/m]| ?年 ?)(\d\d?)(?: ?月份?)?": r"\1年\2",
    r"(\d\d)年(\d\d?)月份?": r"\1年\2",
    rf"(\d\d?)[-/]({_YEAR})": r"\2年\1",
    rf"({_MONTH}){_GAP}({_YEAR}|\d\d)": r"\2年\1",
    rf"({_YEAR}|\d\d){_GAP}({_MONTH})": r"\1年\2",
    rf"(\d)-({_MONTH})": r"0\1年\2",  # Excel, on saving Jan-01 again
}
"""Each spelling of a month with its year, and how to put the year first."""
_NOT_A_TIME = np.datetime64("NaT", "us")


def iso_moments(column: Arrow) -> Moments | None:
    """A column of only ISO dates, parsed quickly; else None."""
    if matches(column[:100], r"\d{4}-\d\d-\d\d([ T][\d:.]+)?").all():
        with suppress(pa.ArrowInvalid):
            return np.array(pc.cast(column, pa.timestamp("us")))
    return None


def parse_dates(texts: Arrow) -> dict[str, Moments]:
    """Read trimmed, lower-case texts in each order; NaT where that gives no date.

    A four-digit year in front, or a month's name, settles the order by itself.
    A time with an offset is moved to UTC.
    """
    readings: dict[str, Moments] = {order: np.full(len(texts), _NOT_A_TIME) for order in ORDERS}
    dated, part = parts(_in_usual_words(texts), _PARTS)
    if not dated.any():
        return readings
    numbers = np.array([_number(part[name]) for name in "abc"])
    sizes = np.array([pc.utf8_length(part[name]) for name in "abc"])
    named = np.array([as_mask(pc.ascii_is_alpha(part[name])) for name in "abc"])
    year_first = ((sizes[0] == 4) & ~named[0]) | matches(part["mark"], "年.*")
    # 1.2.10 is a version and 1 2 10 a list.
    doubtful = matches(part["mark"], r"\. ?") & (sizes.sum(axis=0) < 6)
    doubtful &= doubtful.all() or (sizes[2] < 2).any()  # But 1.3.24 beside 13.11.24 is a date.
    doubtful = (doubtful | matches(part["mark"], " ")) & ~named.any(axis=0)
    clock, clock_valid = _time_of_day(part)
    each = np.arange(len(clock))
    for order, moments in readings.items():
        places = np.select(
            [year_first, named[0], named[1] & ((sizes[2] == 4) | (order != "ymd"))],
            [_places("ymd"), _places("mdy"), _places("dmy")],
            _places(order),
        )
        if order == "mdy":  # 05-Jan-24 is never month first.
            places = np.where(named[1] & ~year_first, _places("dmy"), places)
        year, month, day = (numbers[place, each] for place in places)
        digits = sizes[places[0], each]
        year = year + np.where(digits == 2, np.where(year < 50, 2000, 1900), 0)
        first = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        date = first.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
        valid = (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == first)
        valid &= (digits > 1) & (year > 0) & clock_valid & ~doubtful
        moments[dated] = np.where(valid, date + clock.astype("timedelta64[us]"), _NOT_A_TIME)
    return readings


def has_month_names(texts: Arrow) -> bool:
    return bool(matches(_in_usual_words(texts), rf".*\b{_MONTH}\b.*").any())


def are_seasons(texts: Arrow) -> bool:
    """Whether each text that starts with a digit is a year and the next, such as 2011-12."""
    texts = texts.filter(matches(texts, r"\d.*"))
    matched, part = parts(texts, rf"^(?P<year>{_YEAR})[-/](?P<next>\d\d)$")
    return bool(
        len(texts)
        and matched.all()
        and ((_number(part["year"]) + 1) % 100 == _number(part["next"])).all()
    )


def may_lack_years(texts: Arrow) -> bool:
    """Whether all texts are a month's name and a number that may well be no year, as in 11-Apr."""
    texts = _in_english(texts)
    if not matches(texts, rf"{_MONTH}{_GAP}\d\d?|\d\d?{_GAP}{_MONTH}").all():
        return False
    if len(pc.unique(pc.replace_substring_regex(texts, r"\PL", ""))) == 1:
        return True  # Codes such as SET-10 and SET-45.
    numbers = _number(pc.replace_substring_regex(texts, r"\D", ""))
    if numbers.min() == 0 or numbers.max() > 31:
        return False
    # Apr-11 is how Excel writes a month, but years don't run from 2010 to 2028 and stop by 2031.
    like_excel = matches(texts, r"\pL+\.?([-/'’]| ['’])?\d\d").all()
    return bool(not like_excel or (numbers.min() <= 10 and numbers.max() >= 28))


def _in_usual_words(texts: Arrow) -> Arrow:
    """Months get their English names, and a month alone its first day."""
    texts = _in_english(texts)
    spellings = {f"^{spelling}$": f"{usual}月1" for spelling, usual in _MONTHS_ALONE.items()}
    return _rewritten(texts, "|".join(_MONTHS_ALONE), spellings)


def _in_english(texts: Arrow) -> Arrow:
    names = {
        rf"(^|[-. ])(?:de )?(?:{month}|{others})\.?([- /])(?:de )?": rf"\1{month}\2"
        for month, others in zip(_MONTHS, _OTHER_MONTHS, strict=True)
    }
    return _rewritten(texts, r"\d\d?[-. ]+(de )?\pL{3}.*\d\d|\pL+\.?[- /](de )?\d{2,4}", names)


def _rewritten(texts: Arrow, which: str, changes: dict[str, str]) -> Arrow:
    """One search for `which` spares the other texts a search for each change."""
    if not (chosen := matches(texts, which)).any():
        return texts
    some = texts.filter(chosen)
    for pattern, replacement in changes.items():
        some = pc.replace_substring_regex(some, pattern, replacement)
    return pc.replace_with_mask(texts, pa.array(chosen), some)


def _places(order: str) -> Rows:
    """Where the year, the month and the day stand."""
    return np.array([[order.index(letter)] for letter in "ymd"])


def _number(texts: Arrow) -> Rows:
    """Digits, or a month's name, as a number; 0 for nothing."""
    month = pc.index_in(pc.utf8_slice_codeunits(texts, 0, 3), pa.array(_MONTHS)).fill_null(-1)
    digits = pc.cast(pc.if_else(pc.ascii_is_decimal(texts), texts, "0"), pa.int64())
    return np.asarray(np.asarray(digits) + np.asarray(month) + 1)


def _time_of_day(part: dict[str, Arrow]) -> tuple[Rows, Mask]:
    hour, minute, second = (_number(part[name]) for name in ("hour", "minute", "second"))
    half = pc.binary_join_element_wise(part["half"], part["early"], "")
    valid = (hour < 24) & (minute < 60) & (second < 60)
    hour = np.where(matches(half, ""), hour, hour % 12 + 12 * matches(half, "pm|下午"))
    zone = _number(part["zone_hour"]) * 60 + _number(part["zone_minute"])
    minutes = hour * 60 + minute - np.where(matches(part["sign"], "-"), -zone, zone)
    nanoseconds = _number(pc.utf8_rpad(part["fraction"], 9, "0"))
    return (minutes * 60 + second) * 10**6 + nanoseconds // 1000, valid
