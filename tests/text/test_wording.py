import math
from dataclasses import replace

import numpy as np
import pytest
from hand_built import every_kind, fish

from cleartree import InputError
from cleartree import text as wording
from cleartree.text.conditions import condition_text
from cleartree.text.values import number_text
from cleartree.tree.condition import Condition
from cleartree.tree.schema import Column, Kind

X = Column("x")
GAPPY = Column("x", has_blanks=True)
SEX = Column("sex", Kind.NOMINAL, ("female", "male"), has_blanks=True)
CITY = Column("city", Kind.NOMINAL, ("a", "b, c", "d", "e", "f"))
COUNT = Column("n", whole=True)
PAY = Column("pay", Kind.ORDERED, ("low", "mid", "high", "top"), has_blanks=True)
DAY = Column("day", Kind.DATE)
TIME = Column("time", Kind.DATETIME)


def on(column, codes=None, known=None, **rest):
    plain = Condition(0, column, codes=None if codes is None else frozenset(codes), **rest)
    if column.kind is not Kind.NOMINAL:
        return plain
    return replace(plain, seen=known or range(len(column.categories)))


@pytest.mark.parametrize(
    ("condition", "english", "chinese"),
    [
        (on(X, at_most=3.0), "x <= 3", None),
        (on(X, above=0.1 + 0.2), "x > 0.30000000000000004", None),
        (on(X, above=-0.0, at_most=1e-9), "0 < x <= 1e-09", None),
        (on(X, at_most=3, blank=1), "x <= 3", None),
        (on(GAPPY, at_most=3, blank=1), "x <= 3 or blank", "x <= 3 或空白"),
        (on(GAPPY, at_most=3, blank=0.4), "x <= 3", None),
        (on(GAPPY), "x is not missing", "x 未缺失"),
        (on(GAPPY, above=math.inf, blank=1), "x is missing", "x 缺失"),
        (on(COUNT, at_most=0.5), "n <= 0", None),
        (on(COUNT, above=0.5), "n >= 1", None),
        (on(COUNT, above=-0.5), "n >= 0", None),
        (on(COUNT, at_most=-2.5), "n <= -3", None),
        (on(COUNT, above=2.5, at_most=7), "3 <= n <= 7", None),
        (on(COUNT, above=2, at_most=3.5), "n = 3", None),
        (on(COUNT, above=1e17), "n > 1e+17", None),
        (on(DAY, at_most=19783), "day <= 2024-03-01", None),
        (on(DAY, at_most=-0.5), "day <= 1969-12-31", None),
        (on(TIME, above=1_500_000), "time > 1970-01-01 00:00:01.500000", None),
        (on(SEX, [0], negated=True), "sex = male", None),
        (on(SEX, [0, 1]), "sex is not missing", "sex 未缺失"),
        (on(SEX, [0, 1], negated=True, blank=1), "sex is missing", "sex 缺失"),
        (on(CITY, [0], negated=True), "city != a", None),
        (on(CITY, [0, 2], negated=True), "city not in {a, d}", "city 不属于 {a、d}"),
        (on(CITY, [2, 3, 4], negated=True), 'city in {a, "b, c"}', 'city 属于 {a、"b, c"}'),
        (on(CITY, [2], [4, 2], negated=True), "city = f", None),
        (on(CITY, [0, 4], [4, 2, 0]), "city in {f, a}", "city 属于 {f、a}"),
        (on(CITY, [0, 4], [4, 0], negated=True, blank=1), "city is missing", "city 缺失"),
        (on(PAY, [0]), "pay = low", None),
        (on(PAY, [0, 1]), "pay <= mid", None),
        (on(PAY, [2, 3]), "pay >= high", None),
        (on(PAY, [1, 2]), "mid <= pay <= high", None),
        (on(PAY, [0, 1, 2, 3]), "pay is not missing", "pay 未缺失"),
    ],
)
def test_conditions(condition, english, chinese):
    assert condition_text(condition) == english
    assert condition_text(condition, "zh") == (chinese or english)


def test_a_list_is_cut_short_only_on_request():
    condition = on(CITY, [0, 2, 3, 4])
    assert condition_text(condition) == "city in {a, d, e, f}"
    assert condition_text(condition, most=2) == "city in {a, d and 2 more}"


def test_a_printed_number_is_the_number():
    numbers = np.random.default_rng(0).integers(0, 2**64, 2000, np.uint64).view(np.float64)
    for number in numbers[np.isfinite(numbers)]:
        assert float(number_text(number)) == number


@pytest.mark.parametrize(
    ("function", "value", "text"),
    [
        (wording.label_text, "a\nb\x1b[2J\x9b\u202e", r"a\nb\x1b[2J\x9b\u202e"),
        (wording.label_text, "{R&D} a\\b 好", "{R&D} a\\b 好"),
        (wording.label_text, "", '""'),
        (wording.label_text, "a ", '"a "'),
        (wording.label_text, True, "True"),
        (wording.weight_text, 1200.0, "1,200"),
        (wording.weight_text, 10 / 3, "3.33"),
        (wording.weight_text, 1e-6, "1e-06"),
        (wording.weight_text, 0, "0"),
        (wording.share_text, 1.0, "100%"),
        (wording.share_text, 0.99999, ">99.9%"),
        (wording.share_text, 0.00001, "<0.1%"),
        (wording.amount_text, 1e9 + 1, "1000000001"),
        (wording.amount_text, 1 / 3, "0.333333"),
    ],
)
def test_values(function, value, text):
    assert function(value) == text


def test_footnotes_name_only_the_routes_in_the_tree():
    spread, stop = wording.Wording(fish()).route_notes()
    assert "every branch" in spread
    assert "no branch" in stop
    assert len(wording.Wording(every_kind(), lang="zh").route_notes()) == 3


def test_class_names():
    model = every_kind()
    assert wording.class_labels(model, np.array(["stays", "goes"])) == ["stays", "goes"]
    assert wording.class_labels(model, {"1": "goes"}) == [0, "goes"]
    for wrong, message in [(["a"], "each of the 2"), ({2: "a"}, "no class 2"), ("ab", "a list")]:
        with pytest.raises(InputError, match=message):
            wording.class_labels(model, wrong)
