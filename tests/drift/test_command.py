"""`cleartree check`, on one file and on many."""

import json
import re
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pytest
from drifting_tables import FAULTS, FEATURES, broken, loans

import cleartree as ct


@pytest.fixture(scope="module")
def model():
    table = loans(0, 3000)
    return ct.CARTClassifier(max_depth=6).fit(table[FEATURES], table["bad"])


@pytest.fixture(autouse=True)
def saved(run, model):
    ct.save(model, "model.json")
    loans(1, 1200).to_csv("fresh.csv", index=False)


def test_a_fresh_file_passes(run):
    done = run("check", "model.json", "fresh.csv")
    assert done.out.startswith("Checked 1,200 rows of fresh.csv. These rows are like")
    assert done.err == ""


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("fault", ["shares for percentages", "thousands", "capitals", "new blanks"])
def test_a_broken_file_exits_with_3_and_names_the_column(run, fault, suffix):
    getattr(broken(loans(1, 600), fault), f"to_{suffix}")(f"broken.{suffix}", index=False)
    found = json.loads(run("check", "model.json", f"broken.{suffix}", "--json", code=3).out)
    assert not found["ok"]
    assert [one["column"] for one in found["findings"] if one["column"]] == [FAULTS[fault][0]]


def test_spellings_that_were_always_mixed_are_no_finding(run):
    table = loans(1, 1200)
    table.loc[::3, "sex"] = table["sex"].str.upper()
    table.to_csv("mixed.csv", index=False)
    assert "spelled" not in run("check", "model.json", "mixed.csv").out


def test_a_sheet_need_not_have_the_target(run):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"about": ["loans"]}).to_excel(book, sheet_name="About", index=False)
        loans(1, 60)[FEATURES].to_excel(book, sheet_name="Rows", index=False)
    assert "no values of the target" in run("check", "model.json", "book.xlsx").out


def rounded(found):
    text = json.dumps(found | {"notes": None})
    return json.loads(text, parse_float=lambda number: round(float(number), 8))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_partitions_add_up_to_the_whole(run, tune, model, suffix):
    table = broken(loans(1, 2400), "thousands").sort_values("joined", ignore_index=True)
    table = table.assign(w=table.index % 3, bad=table["bad"].mask(table.index >= 1800))
    Path("parts").mkdir()
    for number, part in table.groupby(table.index // 400):
        getattr(part, f"to_{suffix}")(f"parts/{number}.{suffix}", index=False)
    options = {"time": "joined", "weight": "w"}
    whole = rounded(ct.check(model, table, **options).to_dict())
    assert whole["rows"] == 1600
    assert rounded(ct.check(model, dd.from_pandas(table, 5), **options).to_dict()) == whole
    tune(large_bytes=1000, text_piece_bytes=30_000, parquet_piece_bytes=30_000)
    arguments = "--time", "joined", "--weight", "w", "--json"
    assert rounded(json.loads(run("check", "model.json", "parts", *arguments, code=3).out)) == whole
    warnings = re.findall("Warning: .*", run("predict", "model.json", "parts", "-o", "out.csv").err)
    assert len(warnings) == 1
    assert "'income' has values about 1,000 times" in warnings[0]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_new_spelling_is_counted_over_pieces(run, tune, suffix):
    table = loans(1, 2400)
    Path("parts").mkdir()
    for number, part in broken(table, "capitals").groupby(table.index // 600):
        getattr(part, f"to_{suffix}")(f"parts/{number}.{suffix}", index=False)
    tune(large_bytes=1000, text_piece_bytes=30_000, parquet_piece_bytes=30_000)
    found = json.loads(run("check", "model.json", "parts", "--json", code=3).out)
    assert [one["column"] for one in found["findings"]] == ["sex"]
    assert f"({table['sex'].eq('female').sum()} cells)" in found["notes"][-1]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_page_stands_alone_and_keeps_text_as_text(run, lang):
    nasty = "<script>\x1b{{ 7 }}</style>"
    table = loans(0, 1000).replace("male", nasty).rename(columns={"sex": f"a{nasty}"})
    columns = ["rate", f"a{nasty}"]
    ct.save(ct.CARTClassifier().fit(table[columns], table["bad"].replace("yes", nasty)), "m.json")
    table.replace("female", f"<b>{nasty}").assign(when=nasty).to_parquet("new.parquet")
    arguments = "--time", "when", "--out", "check.html", "--lang", lang
    done = run("check", "m.json", "new.parquet", *arguments, code=3)
    page = Path("check.html").read_text("utf-8")
    assert "&lt;b&gt;&lt;script&gt;" in page
    assert not re.search("<script|https?:|\x1b", page)
    assert page.count("</style>") == 1
    assert "\x1b" not in done.out
    assert ("明显异常" in page) == ("明显异常" in done.out) == (lang == "zh")


def test_the_page_replaces_no_input(run):
    Path("model.json").rename("model.html")
    before = Path("model.html").read_bytes()
    assert (
        "it is the input" in run("check", "model.html", "fresh.csv", "-o", "model.html", code=2).err
    )
    assert "must end in .html" in run("check", "model.html", "fresh.csv", "-o", "fresh", code=2).err
    assert Path("model.html").read_bytes() == before


def test_errors_name_the_option_or_the_line(run):
    assert (
        "--time: There is no" in run("check", "model.json", "fresh.csv", "--time", "x", code=2).err
    )
    loans(1, 30).assign(w=[1] * 29 + [-1]).to_csv("bad.csv", index=False)
    assert "line 31" in run("check", "model.json", "bad.csv", "--weight", "w", code=2).err
