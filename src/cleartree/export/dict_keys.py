"""The keys of one node of a nested dict: written from its branches, and read back."""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from cleartree.errors import InputError
from cleartree.text.values import value_text
from cleartree.tree.condition import Condition
from cleartree.tree.nodes import SPREAD, STOP
from cleartree.tree.schema import EPOCH, Kind, Label, label_order

_OR_BLANK = " or blank"
_MISSING_KEYS = ["is not missing", "is missing"]
_TEST = re.compile(
    r"is (not )?missing|((not )?in \[.*\]|(<=|>) (-?[0-9][-+.:0-9e ]*|.+ of \[.*\]))( or blank)?"
)
_CUT = re.compile(r"(<=|>=|[<>≤≥]) *([-+]?\.?[0-9][-+.:0-9e ]*?|.+ of \[.*\])( or blank)?")
_ORDER = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\S+) of (\[.*\])""")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_OPPOSITE = {"<=": ">", "≤": ">", "<": ">="}


def write_keys(conditions: list[Condition]) -> Sequence[Label]:
    """A key for each branch of a test."""
    first = conditions[0]
    column = first.column
    if column.kind is Kind.NOMINAL and (categories := _plain_categories(conditions)):
        return categories
    last = conditions[-1]
    if len(conditions) == 2:
        if last.takes_no_value and (first.negated or column.kind is not Kind.NOMINAL):
            return _MISSING_KEYS
        if first.takes_no_value and last.negated:
            return _MISSING_KEYS[::-1]
    if column.kind is Kind.NOMINAL:
        tests = [
            f"{'not in' if c.negated else 'in'} {sorted(c.categories, key=label_order)!r}"
            for c in conditions
        ]
    else:
        if first.codes is None:
            cut = value_text(column, first.at_most)
        else:
            cut = f"{column.categories[len(first.codes) - 1]!r} of {list(column.categories)!r}"
        tests = [f"<= {cut}", f"> {cut}"]
    return [
        test + _OR_BLANK if condition.blank == 1 else test
        for test, condition in zip(tests, conditions, strict=True)
    ]


def _plain_categories(conditions: list[Condition]) -> list[Label] | None:
    """Each branch's one category; None if those alone would not read back as the same test."""
    only_branch = len(conditions) == 1
    if any(
        c.negated or len(c.codes or ()) != 1 or (c.blank == 1 and not only_branch)
        for c in conditions
    ):
        return None
    categories = [condition.categories[0] for condition in conditions]
    collide = len(set(categories)) < len(categories)  # as True and 1 do
    return None if collide or _read_cut_keys(categories) or _all_tests(categories) else categories


@dataclass(slots=True)
class ParsedKeys:
    """The test that the keys of one node describe."""

    keys: list[Any]
    """In the order of the branches."""
    kind: Kind | None
    """None if the test only parts blanks from the rest, which suits any column."""
    missing: int = SPREAD
    threshold: float = math.nan
    order: Sequence[Any] = ()
    groups: Sequence[Sequence[Any]] = ()
    """The categories of each branch."""
    unlisted: int = STOP


def read_keys(keys: list[Any]) -> ParsedKeys:
    """Keys are tests if all have the form of one; otherwise they are categories."""
    if cut := _read_cut_keys(keys):
        return _read_cut(*cut)
    if not _all_tests(keys):
        return ParsedKeys(keys, Kind.NOMINAL, groups=[[key] for key in keys])
    if set(keys) == set(_MISSING_KEYS):
        return ParsedKeys(_MISSING_KEYS, None, missing=1, threshold=math.inf)
    if all(key.startswith(("in ", "not in ")) for key in keys):
        return _read_lists(keys)
    raise InputError(
        f"the keys {keys[:4]} are not the sides of one test, as '<= 3' and '> 3' are. "
        f'If they are categories, write each like "in [{keys[0]!r}]"'
    )


def _all_tests(keys: Sequence[Any]) -> bool:
    return all(isinstance(key, str) and _TEST.fullmatch(key) for key in keys)


def _read_cut_keys(keys: Sequence[Any]) -> tuple[re.Match[str], re.Match[str]] | None:
    """The low key and the high one, if these are the two sides of one threshold."""
    if len(keys) != 2 or not (isinstance(keys[0], str) and isinstance(keys[1], str)):
        return None
    one, other = _CUT.fullmatch(keys[0]), _CUT.fullmatch(keys[1])
    if not one or not other or one[2] != other[2]:
        return None
    low, high = (one, other) if one[1] in _OPPOSITE else (other, one)
    return (low, high) if _OPPOSITE.get(low[1]) == high[1].replace("≥", ">=") else None


def _read_cut(low: re.Match[str], high: re.Match[str]) -> ParsedKeys:
    keys, text, strict = [low[0], high[0]], low[2], low[1] == "<"
    test = ParsedKeys(keys, Kind.NUMBER, _blank_route(keys))
    try:
        if ordered := _ORDER.fullmatch(text):
            test.kind, test.order = Kind.ORDERED, _literal_list(ordered[2])
            test.threshold = test.order.index(_literal_list(f"[{ordered[1]}]")[0]) - strict
            inside = 0 <= test.threshold < len(test.order) - 1
        elif _DATE.match(text):
            test.kind = Kind.DATE if _DATE.fullmatch(text) else Kind.DATETIME
            unit = timedelta(days=1) if test.kind is Kind.DATE else timedelta(microseconds=1)
            test.threshold = (datetime.fromisoformat(text) - EPOCH) // unit - strict
            inside = test.threshold >= (datetime.min - EPOCH) // unit
        else:
            test.threshold = math.nextafter(float(text), -math.inf) if strict else float(text)
            inside = math.isfinite(test.threshold)
    except (ValueError, TypeError):
        inside = False
    if not inside:
        raise InputError(f"{low[0]!r} has no number, date or place inside an order to cut at")
    return test


def _read_lists(keys: list[str]) -> ParsedKeys:
    groups = [_literal_list(key.removesuffix(_OR_BLANK).partition("in ")[2]) for key in keys]
    test = ParsedKeys(keys, Kind.NOMINAL, _blank_route(keys), groups=groups)
    negated = [at for at, key in enumerate(keys) if key.startswith("not ")]
    if negated:
        test.unlisted = negated[0]
        refused, groups[test.unlisted] = groups[test.unlisted], []
        named = {repr(label) for group in groups for label in group}
        if len(negated) > 1 or set(map(repr, refused)) != named:
            raise InputError("one 'not in' key must list just the categories of the other keys")
    idle = [
        key
        for at, key in enumerate(keys)
        if not groups[at] and at not in (test.missing, test.unlisted)
    ]
    if idle or not any(groups):
        raise InputError(f"the key {(idle or keys)[0]!r} names no category")
    return test


def _blank_route(keys: list[str]) -> int:
    taking = [at for at, key in enumerate(keys) if key.endswith(_OR_BLANK)]
    if len(taking) > 1:
        raise InputError("only one key can end in 'or blank'")
    return taking[0] if taking else SPREAD


def _literal_list(text: str) -> list[Any]:
    try:
        items = ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        items = None
    if not isinstance(items, list):
        raise InputError(f"{text} is not a Python list, such as ['a', 'b']")
    return items
