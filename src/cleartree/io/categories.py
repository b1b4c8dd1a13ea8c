"""Which spellings are one category."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.io.cells import (
    Arrow,
    Rows,
    as_mask,
    cell_text,
    matches,
    may_hold,
    normalized,
)
from cleartree.tree.schema import Label

_SHORT_ANSWERS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_SHORT_WORDS = ("no", "ok", "si", "ja", "on", "up")
_TYPOGRAPHY = {
    "[‘’]": "'",
    "[“”]": '"',
    "[–—]": "-",
    "[\u200b\ufeff]": "",
    "[\t-\r\x85\u2028\u2029]": " ",
    "  +": " ",
}
_ENDINGS = {r"([\pL\pN]{2})[.。]$": r"\1", r"^(-?\d+)\.0+$": r"\1"}
"""A closing full stop, and the zeros of 1.0."""


def _plain(texts: Arrow) -> Arrow:
    plain = pc.replace_substring(normalized(texts), "_", " ")
    for fancy, usual in _TYPOGRAPHY.items():
        if may_hold(plain, fancy):
            plain = pc.replace_substring_regex(plain, fancy, usual)
    plain = pc.ascii_trim(plain, " ")
    if pc.any(pc.match_substring_regex(plain, r"[.。]0*$")).as_py():
        for ending, rest in _ENDINGS.items():
            plain = pc.replace_substring_regex(plain, ending, rest)
    return pc.if_else(pc.equal(plain, ""), texts, plain)


def _is_code(key: str, longest_code: int) -> bool:
    """Whether case carries meaning: in short codes, genotypes (AaBb) and keys such as a3X9."""
    if not key.isascii() or key in _SHORT_WORDS:
        return False
    mixed = re.search(r"\d", key) and re.fullmatch(r"(?!.*[a-z]{3})[a-z\d]+", key)
    return bool(len(key) <= longest_code or mixed or re.fullmatch(r"(([a-z])\2)+", key))


def same_categories(texts: Arrow) -> Rows:
    """A group number for each text, shared by those that differ only in case, spacing or width."""
    plain = _plain(texts)
    keys = pc.utf8_lower(plain)
    encoded = pc.dictionary_encode(keys)
    groups, distinct = np.array(encoded.indices, dtype=np.int64), encoded.dictionary
    if len(distinct) == len(texts):
        return groups
    short = distinct.filter(as_mask(pc.less_equal(pc.utf8_length(distinct), 2)))
    letters = set(short.filter(matches(short, "[a-z]+")).to_pylist())
    longest_code = 0 if letters in _SHORT_ANSWERS else 2 if len(short) * 2 > len(distinct) else 1
    cased: dict[str, int] = {}
    for i in np.flatnonzero(np.bincount(groups)[groups] > 1):
        if _is_code(keys[i].as_py(), longest_code):
            groups[i] = cased.setdefault(plain[i].as_py(), len(distinct) + len(cased))
    return groups


def commonest_spellings(texts: Arrow, counts: Rows) -> Rows:
    """For each text, the position of its category's commonest spelling (of equals, the first)."""
    return _leaders(same_categories(texts), np.argsort(-counts, kind="stable"))


def known_categories(texts: Arrow, categories: Sequence[Label]) -> Rows:
    """For each text, its position among a model's categories, or -1."""
    written = [cell_text(label) for label in categories]
    known = pa.array([text.strip() or text for text in written], texts.type)
    both = pa.concat_arrays([known, texts])
    first = _leaders(same_categories(both), np.arange(len(both)))[len(known) :]
    found = np.where(first < len(known), first, -1)
    for closer in known, pa.array(written, texts.type):
        exact = np.asarray(pc.index_in(texts, closer).fill_null(-1))
        found = np.where(exact >= 0, exact, found)
    if matches(known, r"0\d+").any() and not matches(texts, r"0\d+").any():
        # A spreadsheet drops leading zeros, so 10 is 010 if no other code could have become 10.
        bare = pc.replace_substring_regex(known, r"^0+(\d+)$", r"\1").to_pylist()
        counts = Counter(bare)
        only = pa.array([code if counts[code] == 1 else None for code in bare], texts.type)
        found = np.where(found >= 0, found, np.asarray(pc.index_in(texts, only).fill_null(-1)))
    return found


def _leaders(groups: Rows, ranked: Rows) -> Rows:
    """For each member, the one of its group that comes first in `ranked`."""
    places = np.full(groups.max(initial=0) + 1, len(ranked))
    np.minimum.at(places, groups[ranked], np.arange(len(ranked)))
    return np.asarray(ranked[places[groups]])
