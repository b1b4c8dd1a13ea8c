"""Spellings and layouts from Chinese and European offices."""

import pytest

from cleartree import InputError, read_table
from cleartree.io import read_source
from cleartree.tree.schema import Column, Kind

HEADER = ["team", "age", "pay"]
BODY = [["ab"[i % 2], 20 + i * 7 % 30, 3000 + i * i] for i in range(12)]
SUMS = [sum(row[j] for row in BODY) for j in (1, 2)]


def column(csv, cells, **options):
    path = csv("g;v|" + "".join(f"a;{cell}|" for cell in cells))
    return read_source(path, **options).table["v"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12,-", "13,50", "1.200,-"], [12, 13.5, 1200]),
        (["CHF 1'200.–", "CHF 12.50"], [1200, 12.5]),
        (["12 €", "-   €", "-13,5 €"], [12, 0, -13.5]),
        ([" ¥-   ", "¥1,200.50", "¥-3"], [0, 1200.5, -3]),
        (["1.2万", "3500", "2亿"], [12_000, 3500, 200_000_000]),
        (["5‰", "1,5 ‰"], [0.005, 0.0015]),
        (["100 zł", "1 200,50 zł"], [100, 1200.5]),
        (["1", "#WERT!", "k.A.", "2\u200e"], [1, -99, -99, 2]),
    ],
)
def test_numbers(csv, cells, values):
    assert column(csv, cells).fillna(-99).tolist() == values


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["3. März 2024", "1. Okt. 2023"], ["2024-03-03", "2023-10-01"]),
        (["3 févr. 2024", "5 de enero de 2024"], ["2024-02-03", "2024-01-05"]),
        (["03-Mrz-24", "05-Dez-23"], ["2024-03-03", "2023-12-05"]),
        (["2024年1月", "2023年12月"], ["2024-01-01", "2023-12-01"]),
        (["1.3.24", "13.11.55"], ["2024-03-01", "1955-11-13"]),
    ],
)
def test_dates(csv, cells, days):
    assert column(csv, cells).dt.strftime("%Y-%m-%d").tolist() == days


@pytest.mark.parametrize(
    ("cells", "noted"),
    [
        ([3, 900, -200, -200, -200], True),
        ([-4, 30, -999, -999, -999], True),
        ([-15, 30, -20, -20, -20], False),
        ([0, 1, -1, -1, -1], False),
        ([3, 900, -200], False),
    ],
)
def test_a_number_that_may_stand_for_a_blank_is_pointed_out(csv, cells, noted):
    source = read_source(csv("g;v|" + "".join(f"a;{cell}|" for cell in cells)))
    assert source.table["v"].tolist() == cells
    assert [note.values for note in source.notes] == [(str(cells[-1]), "v")] * noted


def test_many_different_remarks_do_not_turn_numbers_into_categories(csv):
    with pytest.raises(InputError, match="missing='未知'"):
        column(csv, [*range(40), "未知", "不详", "待查", "缺", "拒答", "未测"])


@pytest.mark.parametrize(
    "rows",
    [
        [["合计", *SUMS], *BODY],
        [*BODY, ["Gesamtergebnis", *SUMS]],
        [*BODY, ["Vertrieb Ergebnis", *SUMS]],
        [*BODY, ["Razem", *SUMS]],
        [*BODY, ["合 计", *SUMS], ["制表人：张三", None, "审核：李四"]],
        [["(1)", "(2)", "(3)"], *BODY],
        [["甲", 1, 2], *BODY],
    ],
)
def test_rows_that_are_not_data(xlsx, rows):
    assert read_table(xlsx(data=[HEADER, *rows])).to_numpy().tolist() == BODY


def test_a_slip_is_seen_among_many_short_rows(csv):
    rows = "age,pay,kids,left|21,5000,1,0|35,7000,0,1|50,6000,2,1|" + "60,5500,1|" * 3
    assert read_table(csv(rows))["left"].isna().sum() == 3
    with pytest.raises(InputError, match="Line 8 has 3 of the 4"):
        read_table(csv(rows + "5200,2,1"))


@pytest.mark.parametrize(
    ("known", "cells", "read"),
    [
        (("001", "010"), ["10", "1", "7"], ["010", "001", "7"]),
        (("001", "010"), ["10", "001"], ["10", "001"]),
        (("01", "001"), ["1"], ["1"]),
    ],
)
def test_codes_that_lost_their_zeros(csv, known, cells, read):
    assert column(csv, cells, columns=[Column("v", Kind.NOMINAL, known)]).tolist() == read
