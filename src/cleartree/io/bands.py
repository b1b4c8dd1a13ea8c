"""Text that names bands of numbers, such as `<18`, `18-25` and `26岁以上`, and their order."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from cleartree.io.cells import BLANK_AMONG_VALUES, UNKNOWN_WORDS
from cleartree.tree.schema import Column, Kind

MOST_BANDS = 200
_FEWEST = 3

_NONE = re.compile(r"none|never|zero|nil|无|没有|从[不未]\w{,2}")
_NO_ANSWER = re.compile(
    r".*(prefer|rather|decline|refuse|not (sure|applicable|\w+ed)|no answer|know|unsure"
    r"|other|不[详清知确方便愿想适]|保密|拒|其[他它]|未[知填答]|面议|不限).*"
)
_BELOW = re.compile(
    r"[<≤]=?|\b(under|below|less|fewer|younger|upto|within|before|[lL][te](?=\d))(?![a-z])"
    r"|及?以[下内前]|不[足满]|不超过|未满|[小少低]于(等于)?"
)
_ABOVE = re.compile(
    r"[>≥]=?|\+|(?<![a-z])(over|above|more|greater|older|plus|up|at least|after|g[te])(?![a-z])"
    r"|及?以[上后]|超过|至少|[大多高]于(等于)?"
)
_TO = re.compile(r"\.{2,}|[‐–—~〜至到]|\bto\b|(?<=\d)_|<=? ?[a-z]+ ?<=?|(?<=[\w%])-|(?<=[\d%]) -")
_RESPELLED = {
    r"^([a-z][.)、:]|\d\d?[.)、:] |\d\d?、) ?": "",  # an option's letter or number
    r"^[^\d(]+\((.*\d.*)\)$": r"\1",  # Low (0-10)
    r"^([\[(][^,]*),([^,]*[\])].*)": r"\1~\2",  # (0, 10]
    r"^([1-9])0(s|多岁)$": r"\g<1>0~\g<1>9",
    r"(?<=\d),(?=\d\d?(?!\d))": ".",
    "up to|不到": "<",
    "m2": "平米",
    "−": "-",
}
"""What would be mistaken for a number or a range, or hide one."""
_FILLER = re.compile(r"\b(than|or|and|from|between)\b|[含或及]|s\b|[\W_]")
_SCALES = {"k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "m": 1e6, "million": 1e6, "亿": 1e8}
_MINUTES = {
    "min": 1,
    "minute": 1,
    "分钟": 1,
    "hour": 60,
    "hr": 60,
    "小时": 60,
    "day": 1440,
    "天": 1440,
}
_MINUTES |= {"week": 10_080, "周": 10_080, "month": 43_800, "个月": 43_800}
_MINUTES |= {"year": 525_600, "yr": 525_600, "年": 525_600}
_NUMBER = re.compile(
    r"(-?(?:\d{1,3}(?:[, ]\d{3}(?!\d))+|\d+|inf\b)(?:\.\d+)?) ?"
    rf"(?:({'|'.join([*_SCALES, *_MINUTES])})s?(?![a-z岁]))?"
)


class _Band(NamedTuple):
    low: float
    high: float
    side: int
    """-1 for all below `low`, 1 for all above it, otherwise 0."""
    words: str
    """What is left without the numbers, such as a unit."""


def band_order(texts: Sequence[str]) -> list[str] | None:
    """Distinct texts from the lowest band to the highest; None if they are not bands of one thing.

    Those that give no answer, such as "Prefer not to say", are left out.
    """
    if not _FEWEST <= len(texts) <= MOST_BANDS:
        return None
    plain = {text: _plain(text) for text in texts}
    numbered = {text: own.replace("半", "0.5") for text, own in plain.items()}
    numbered = {text: own for text, own in numbered.items() if re.search(r"\d", own)}
    words = sorted(plain.keys() - numbered.keys())
    zeros = [text for text in words if _NONE.fullmatch(plain[text])]
    if not all(text in zeros or _is_no_answer(plain[text]) for text in words):
        return None
    # 1-2 beside "3 years or more" is in years too.
    units = {unit for own in numbered.values() for _, unit in _NUMBER.findall(own)} & {*_MINUTES}
    scales = _SCALES | (_MINUTES if len(units) > 1 else {})
    bands = {text: band for text, own in numbered.items() if (band := _band(own, scales))}
    if len(bands) < max(len(numbered), _FEWEST - len(zeros), 2):
        return None
    order = sorted(bands, key=lambda text: (bands[text], text))
    return zeros + order if _tile([bands[text] for text in order]) else None


def non_answers(column: Column | None, texts: Iterable[object]) -> list[str]:
    """The texts that were blanks when a model learned this column of bands, and so are no news."""
    if column is None or column.kind is not Kind.ORDERED or not column.has_blanks:
        return []
    if not band_order([*map(str, column.categories)]):
        return []
    unknown = (text for text in texts if isinstance(text, str) and text not in column.categories)
    return [text for text in unknown if _is_no_answer(_plain(text))]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().strip()


def _is_no_answer(word: str) -> bool:
    return word in BLANK_AMONG_VALUES or word in UNKNOWN_WORDS or bool(_NO_ANSWER.fullmatch(word))


def _band(text: str, scales: dict[str, float]) -> _Band | None:
    for odd, usual in _RESPELLED.items():
        text = re.sub(odd, usual, text)
    text = _TO.sub("~", text)
    found, rest = _NUMBER.findall(text), _NUMBER.sub(" ", text)
    numbers = [float(re.sub("[, ]", "", digits)) for digits, _ in found]
    factors = [scales.get(unit, 1) for _, unit in found]
    side = -1 if _BELOW.search(rest) else 1 if _ABOVE.search(rest) else 0
    words = _FILLER.sub("", _ABOVE.sub(" ", _BELOW.sub(" ", rest)))
    if len(found) == 1:
        side = side or text.endswith("~") - text.startswith("~")
        return _Band(numbers[0] * factors[0], numbers[0] * factors[0], side, words)
    if len(found) != 2 or not (side or re.search(r"~|\band\b", rest)):
        return None
    if not found[0][1] and numbers[0] <= numbers[1]:
        factors[0] = factors[1]  # 1-2万, but 5000-1万
    low, high = numbers[0] * factors[0], numbers[1] * factors[1]
    if 1800 < low < 2200 and high == (low + 1) % 100:
        high = low + 1  # the season 2011-12
    return _Band(low, high, 0, words) if low <= high else None


def _tile(bands: list[_Band]) -> bool:
    """Whether sorted bands of one unit follow one another, as scores and codes don't."""
    widths = [math.inf if band.side else band.high - band.low for band in bands]
    gaps = [after.low - before.high for before, after in pairwise(bands)]
    close = sum(gap <= max(1, *pair) for gap, pair in zip(gaps, pairwise(widths), strict=True))
    spans = [(band.low, band.high) for band in bands]
    overlap = any(one != other and other[0] < one[1] for one, other in pairwise(spans))
    longest = max((band.words for band in bands), key=len)
    alike = all(band.words in longest for band in bands)
    return any(widths) and alike and not overlap and 2 * close >= len(gaps)
