"""Months, units, survey blanks, durations and targets, and the columns that only resemble them."""

from datetime import time, timedelta

import pandas as pd
import pytest

from cleartree import InputError, read_table
from cleartree.io import NoteKind, ReadOptions, read_source
from cleartree.text.file_notes import note_text
from cleartree.tree.schema import Column, Kind


def values(series):
    return [None if pd.isna(value) else value for value in series]


@pytest.fixture(params=["csv", "xlsx"])
def column(request, csv, xlsx):
    """A file whose column x holds the cells between the bars."""

    def write(cells):
        if request.param == "xlsx":
            return xlsx(data=[["k", "x"], *(["a", cell] for cell in cells.split("|"))])
        return csv("k,x|" + "".join(f'a,"{cell}"|' for cell in cells.split("|")))

    return write


@pytest.mark.parametrize(
    ("cells", "months"),
    [
        ("Apr-11|Dec-88|NA", "2011-04 1988-12 NaT"),
        ("Jan-19|Feb-23", "2019-01 2023-02"),
        ("Apr-2011|September 2004|Mar. 2020", "2011-04 2004-09 2020-03"),
        ("APR2011|Dec '99|2020 Mar|2021-Jan", "2011-04 1999-12 2020-03 2021-01"),
        ("Jan-85|11-Dec|1-Feb", "1985-01 2011-12 2001-02"),
        ("2011-12|2012-01|2012/3|2013M04", "2011-12 2012-01 2012-03 2013-04"),
        ("12/2011|1/2012|03-2012", "2011-12 2012-01 2012-03"),
        ("2011年12月份|12年1月|2013 年 2 月", "2011-12 2012-01 2013-02"),
        ("Mrz-11|Okt 2012|janv.-98|enero de 2020", "2011-03 2012-10 1998-01 2020-01"),
    ],
)
def test_a_month_with_its_year_is_its_first_day(column, cells, months):
    assert values(read_table(column(cells))["x"]) == values(pd.to_datetime(months.split()))


@pytest.mark.parametrize(
    "cells",
    [
        "2009-10|2010-11|2011-12",
        "2011/12|2012/13",
        "".join(f"20{year:02}-{year + 1:02}|" for year in range(13)) + "Career",
        "3-1|0-0|2-2|10-12",
        "1234-05|5678-11",
        "2020-01|2020-14|2020-27|2020-52",
        "SET-10|SET-45|SET-12",
        "MAR-12|ABC-12|XYZ-99",
        "Apr-05|May-30|Jun-17",
        "Apr 11|May 12",
        "1001AB|1002AB|1003AB",
        "720p|1080p",
        "1号线|2号线|10号线",
        "7天酒店|58同城|360安全",
        "1楼|2楼|3楼|地下室",
        "1 Poor|2 Fair|3 Good",
        "< 1 year|1 year|2 years|10+ years",
        "1年以下|1年|2年|3年|3年以上",
        "|".join([*map(str, range(15)), "15+"]),
        "16:10|50:50|60:40",
        "09:30:00|14:00:00|23:59:59",
    ],
)
def test_what_only_looks_like_months_numbers_or_durations_stays_text(column, cells):
    assert values(read_table(column(cells))["x"]) == cells.split("|")


def test_a_number_that_may_be_a_day_or_a_year_is_noted_with_its_option(column):
    path = column("11-Apr|12-May")
    [note] = read_source(path).notes
    assert "'11-Apr' may be no year. If it is one, use --date-order ymd" in note_text(note)
    assert str(read_table(path, date_order="ymd")["x"][0].date()) == "2011-04-01"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("55秒|1,042秒|(跳过)", [55, 1042, None]),
        ("3个月|18 个月|（空）", [3, 18, None]),
        ("2年|0.5年", [2, 0.5]),
        ("90分|８５分|分", [90, 85, None]),
        ("89.5平米|120平米|--平米", [89.5, 120, None]),
        ("5000元/月|800元/月", [5000, 800]),
        ("1 year|2 years|(Skipped)", [1, 2, None]),
        ("1200 sq ft|950 sq ft", [1200, 950]),
        ("1248 CC|998 CC| CC", [1248, 998, None]),
        ("64GB|128GB", [64, 128]),
        ("5.5 mmol/L|7 mmol/L", [5.5, 7]),
        ("55%|%|nan%|N/A %", [0.55, None, None, None]),
        ("$5|$|$7", [5, None, 7]),
        ("超市|(空)|网店|(跳过)", ["超市", None, "网店", None]),
    ],
)
def test_any_one_unit_and_the_blanks_beside_it(column, cells, expected):
    assert values(read_table(column(cells))["x"]) == expected


def test_a_long_column_of_distinct_amounts_has_its_unit(csv):
    path = csv("k,x|" + "".join(f"a,{n}秒|" for n in range(12_000)))
    assert read_table(path)["x"].tolist() == list(range(12_000))


def test_another_unit_among_many_values_is_named(column):
    with pytest.raises(InputError, match="Line 32 has '2分钟'"):
        read_table(column("".join(f"{n}秒|" for n in range(30)) + "2分钟"))


def test_a_surveys_codes_for_no_answer_are_pointed_out(column):
    notes = read_source(column("0|1|5|-3|-3|-3|-2|-2|-2")).notes
    assert [note.values for note in notes] == [("-3", "x"), ("-2", "x")]


@pytest.mark.parametrize(
    ("cells", "kind", "categories", "expected"),
    [
        ("Apr-11|May-10", Kind.NOMINAL, ("Apr-11", "May-10"), ["Apr-11", "May-10"]),
        ("55秒|(空)", Kind.NOMINAL, ("(空)", "55秒"), ["55秒", "(空)"]),
        ("2011-12", Kind.DATE, (), [pd.Timestamp("2011-12-01")]),
        ("55秒", Kind.NUMBER, (), [55]),
        ("%", Kind.NUMBER, (), [None]),
    ],
)
def test_a_model_keeps_its_own_reading(column, cells, kind, categories, expected):
    table = read_source(column(cells), columns=[Column("x", kind, categories)]).table
    assert values(table["x"]) == expected


@pytest.mark.parametrize(
    ("cells", "blanks"),
    [
        ("keep|drop|NA", ["NA"]),
        ("YES|NO|NA|N/A", ["NA", "N/A"]),
        ("是|否|NULL|nan|-|.", ["NULL", "nan", "-", "."]),
        ("US|DE|NA|null", ["null"]),
        ("EMEA|APAC|NA", []),
        ("soft|hard|none", []),
        ("+|-|0", []),
        ("fraud|-", []),
        ("Na|K|Ca", []),
    ],
)
def test_words_for_a_blank_are_no_classes(column, cells, blanks):
    path, cells = column(cells), cells.split("|")
    assert values(read_table(path, target="x")["x"]) == [None if c in blanks else c for c in cells]
    assert values(read_table(path, target="x", categorical="x")["x"]) == cells


def test_a_few_numbered_classes_keep_their_names(column):
    assert values(read_table(column("1级|2级|3级"), target="x")["x"]) == ["1级", "2级", "3级"]


@pytest.mark.parametrize(
    ("cells", "strays"),
    [
        ("yes|no|" * 10 + "ye", [("ye", 22)]),
        ("11|" + "0|1|" * 10 + "0", [("11", 2)]),
        ("是|否|" * 10 + "事|是|不", [("事", 22), ("不", 24)]),
        ("yes|no|" * 10 + "rare|rare", []),
        ("a|a|b|b|c", []),
    ],
)
def test_a_stray_target_is_kept_and_its_line_named(column, cells, strays):
    source = read_source(column(cells), ReadOptions(target="x"))
    assert [(*note.values, *note.lines) for note in source.notes] == strays
    assert all(note.kind is NoteKind.STRAY for note in source.notes)
    assert source.table["x"].notna().all()


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        ("26:30:00|1:05:00.25|-0:30:00|NA", [95_400, 3900.25, -1800, None]),
        ("00:03:25|00:12:00", [205, 720]),
        ("0 days 09:00:00|1 day, 2:00:00", [32_400, 93_600]),
        ("|".join(f"{h}:15" for h in range(20, 40)), [h * 3600 + 900 for h in range(20, 40)]),
    ],
)
def test_durations_in_text(column, cells, seconds):
    assert values(read_table(column(cells))["x"].dt.total_seconds()) == seconds


def test_a_workbook_tells_durations_from_times_of_day(xlsx):
    spans = [timedelta(hours=9, seconds=0.5), timedelta(hours=14), None]
    rows = [[span, time(9 + at), "a"] for at, span in enumerate(spans)]
    table = read_table(xlsx(data=[["span", "clock", "k"], *rows]))
    assert values(table["span"]) == spans
    assert table["clock"][0] == "09:00:00"


@pytest.mark.parametrize(
    ("late", "expected"),
    [("Sales", "sales"), (" sales", "sales"), ("?", None), ("", None), ("it", "it")],
)
def test_a_late_cell_among_many_plain_words_is_seen(csv, late, expected):
    path = csv("k,x|" + "1,sales|2,support|" * 6000 + f"3,{late}|4,sales")
    assert values(read_table(path)["x"][-2:]) == [expected, "sales"]
