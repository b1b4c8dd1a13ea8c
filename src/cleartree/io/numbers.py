"""Numbers as people write them."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleartree.io.cells import (
    BLANK_AMONG_VALUES,
    Arrow,
    Mask,
    Rows,
    among,
    as_mask,
    bytes_within,
    matches,
    may_hold,
    parts,
)

Floats = NDArray[np.float64]

CODE = r"0\d+|\d{16,}"
"""Digits that a number would not keep: leading zeros, or more than a float holds."""

_RUN = 2**15
_CURRENCY = r"[$€£¥₹]|us\$|r\$|usd|eur|gbp|cny|rmb|chf|pln|zł|czk|kč|huf|sek|dkk|nok|kr\.?"
# These are units wherever they stand, so a column that mixes them is an error.
# A lone letter counts only after a space: 5G and 3M are names.
_UNIT = (
    rf"{_CURRENCY}|%|[km]g|lbs?|[kcm]m|ml|kwh?|min|ms|°[cf]?|km/h|mph|m2|years|months|days|hours"
    r"| [ghlmst]|万?元|岁|天|人|个|次|件|米|厘米|公里|千克|公斤|克|小时|分钟"
)
_ANY_UNIT = (
    r"^[-+−(]?\p{Sc}?[\d.,]*\d[\d., ]*?"
    r"(?P<unit>(?:\p{Han}| \pL|\pL\p{Ll}|[KMGT]B|[°/])[^\d,;:()]*[23]?)$"
)
_UNIT_WORD = re.compile(r"(?![号號班组类型区路线队栋座])[\w/ .°]{1,12}")
"""Some words make a name of a number, such as 3号线."""
_PARTS = (
    rf"^(?P<open>\(?)(?P<sign>[-+−–]?) ?(?P<before>(?:{_CURRENCY})?) ?(?P<late>[-−]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,'’ ]*[\d.])?)(?P<power>(?:e[-+]?\d+)?)"
    rf" ?(?P<after>(?:{_UNIT}|OWN)?)(?P<close>[-)]?)$"
)
_PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?"
_SHORTHAND = {
    r"(\d),[-–]+( ?\D*)$": r"\1,00\2",  # 12,- and 12.- are whole prices.
    r"(\d)\.[-–]+( ?\D*)$": r"\1.00\2",
    r"^([$€£¥]) *[-–]$|^[-–] +([$€£¥])$": r"\1\2 0",  # Zero in Excel's accounting format.
    r"(\d) ?万$": r"\1e4",
    r"(\d) ?亿$": r"\1e8",
    r"(\d) ?‰$": r"\1e-3",
}


@dataclass(frozen=True)
class Numbers:
    values: dict[str, Floats]
    """Each text's value under each decimal mark; NaN where it is no number."""
    units: Arrow
    """Each text's unit, or ""."""

    @property
    def valid(self) -> Mask:
        return ~(np.isnan(self.values["."]) & np.isnan(self.values[","]))


def usual_unit(texts: Arrow, counts: Rows) -> str:
    """The word that follows the number in most cells, as `Numbers` spells it; "" if there is none.

    `counts` has the number of cells for each text. Capitals, as in 1001AB, make a code.
    """
    texts, counts = texts[:_RUN], counts[:_RUN]
    matched, part = parts(texts, _ANY_UNIT)
    units = _singular(pc.utf8_lower(pc.utf8_trim_whitespace(part["unit"]))).dictionary_encode()
    sizes = np.bincount(units.indices, counts[matched], 1)
    unit = units.dictionary[sizes.argmax()].as_py() if sizes.max() * 2 > counts.sum() else ""
    return str(unit) if _UNIT_WORD.fullmatch(unit) else ""


def _singular(units: Arrow) -> Arrow:
    return pc.replace_substring_regex(units, r"([a-z]{2})s\b", r"\1")


def parse_numbers(texts: Arrow, own_unit: str = "") -> Numbers:
    """Read trimmed, lower-case texts both ways: with a decimal point and with a decimal comma."""
    texts = _spelled_out(texts)
    plain = matches(texts, _PLAIN)
    point = np.full(len(texts), np.nan)
    point[plain] = pc.cast(texts.filter(plain), pa.float64())
    comma = np.where(as_mask(pc.match_substring(texts, ".")), np.nan, point)
    values = {".": point, ",": comma}
    rest = ~plain | matches(texts, r"[-+]?[1-9]\d{0,2}\.\d{3}")
    own = re.sub(r"(?<=[a-z])\b", "s?", re.escape(own_unit))
    matched, part = parts(texts.filter(rest), _PARTS.replace("OWN", own))
    rest[rest.copy()] = matched
    unit = pc.utf8_trim_whitespace(pc.binary_join_element_wise(part["before"], part["after"], ""))
    unit = _singular(unit) if may_hold(unit, "s") else unit
    signs = pc.binary_join_element_wise(*(part[n] for n in ("open", "sign", "late", "close")), "")
    factor = np.select([matches(signs, r"\+?"), matches(signs, r"[-−–]|\(\)")], [1, -1], np.nan)
    # An exponent keeps 12.3% exactly 0.123, which dividing would not.
    percent = pc.and_(pc.equal(unit, "%"), pc.equal(part["power"], ""))
    power = pc.if_else(percent, "e-2", part["power"])
    factor[as_mask(pc.equal(unit, "%")) & ~as_mask(percent)] /= 100
    for mark, other in (".", ","), (",", "."):
        grouped = rf"[1-9]\d{{0,2}}([{other} '’]\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}}"
        valid = matches(part["digits"], rf"(\d+|{grouped})([{mark}]\d*)?|[{mark}]\d+")
        if mark == ",":
            valid &= ~matches(part["digits"], ".*,.*,.*")
        digits = pc.replace_substring_regex(part["digits"], f"[{other} '’]", "")
        spelled = pc.binary_join_element_wise(pc.replace_substring(digits, ",", "."), power, "")
        read = np.full(len(valid), np.nan)
        read[valid] = pc.cast(spelled.filter(valid), pa.float64())
        values[mark][rest] = read * factor
    return Numbers(values, pc.replace_with_mask(pa.repeat("", len(texts)), pa.array(rest), unit))


def _spelled_out(texts: Arrow) -> Arrow:
    if may_hold(texts, r"[.,][-–]|[-–] |[$€£¥] *[-–]|万|亿|‰"):
        for short, full in _SHORTHAND.items():
            texts = pc.replace_substring_regex(texts, short, full)
    return texts


def either_way(texts: Arrow) -> Floats:
    """Each text's value with a decimal point, or failing that with a decimal comma."""
    readings = parse_numbers(texts).values
    return np.where(np.isnan(readings["."]), readings[","], readings["."])


def whole_numbers(column: Arrow) -> Floats | NDArray[np.int64] | None:
    """A column of only plain whole numbers and empty cells, parsed quickly; else None."""
    if not matches(column[:100], r"(-?\d{1,15})?").all():
        return None
    lengths = pc.binary_length(column)
    characters = pc.sum(lengths).as_py()
    if pc.min(lengths).as_py():
        return _integers(column, characters)
    present = np.asarray(lengths) > 0
    known = _integers(column.filter(present), characters) if characters else None
    if known is None:
        return None
    values = np.full(len(column), np.nan)
    values[present] = known
    return values


def _integers(column: Arrow, characters: int) -> NDArray[np.int64] | None:
    kind = pa.uint64() if bytes_within(column, "0", "9") else pa.int64()  # The quicker, if it can.
    try:
        values = np.array(pc.cast(column, kind))
    except pa.ArrowInvalid:
        return None
    least, most = int(values.min()), int(values.max())
    if max(-least, most) >= 10**15:
        return None
    values = values.view(np.int64)
    # Arrow also takes 007 and 0x1F, which are longer than the numbers that they stand for.
    sizes = np.abs(values) if least < 0 else values
    tens = (10**power for power in range(1, len(str(max(-least, most)))))
    length = len(values) + sum(np.count_nonzero(sizes >= ten) for ten in tens)
    length += np.count_nonzero(values < 0) if least < 0 else 0
    return values if length == characters else None


def plain_decimals(column: Arrow, marks: str) -> tuple[Floats, str] | None:
    """A column of only plain numbers and blanks, parsed quickly, and its decimal mark; else None.

    The first cells must show which of the `marks` that is, as 1.234 alone does not.
    """
    start = column[:200]
    telltale = r"-?(0[{0}]\d+|\d+[{0}](\d\d?|\d{{4,}}))(e[-+]?\d+)?"
    mark = next((mark for mark in marks if matches(start, telltale.format(mark)).any()), None)
    if mark is None or (mark == "," and may_hold(column, r"\.")):
        return None
    texts = column if mark == "." else pc.replace_substring(column, mark, ".")
    words = {text for text in start.to_pylist() if text.lower() in BLANK_AMONG_VALUES}
    if words or not pc.min(pc.binary_length(texts)).as_py():
        texts = pc.if_else(among(texts, frozenset({"", *words})), None, texts)
    values = np.empty(len(texts))
    try:
        # In short runs, since Arrow goes on to the end after a cell that fails.
        for at in range(0, len(texts), _RUN):
            values[at : at + _RUN] = texts[at : at + _RUN].cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    if np.count_nonzero(np.isnan(values)) > texts.null_count:
        return None  # "nan" is a blank, and is noted as one.
    some = values[:: len(values) // _RUN + 1]
    many_whole = 3 * np.count_nonzero(some == np.rint(some)) > np.count_nonzero(~np.isnan(some))
    return None if many_whole and matches(column, CODE).any() else (values, mark)


def narrowed(values: Floats) -> Floats | NDArray[np.int64]:
    """Whole numbers as integers, however they were spelled: a workbook can't tell 1 from 1.0."""
    for part in values[:100], values:
        if not ((np.abs(part) <= 2**53) & (part == np.rint(part))).all():
            return values
    return values.astype(np.int64)
