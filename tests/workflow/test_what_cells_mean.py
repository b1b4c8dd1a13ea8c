"""The job on bands, durations, headerless files and targets with faults."""

import re
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import cleartree as ct
from cleartree.io import ReadOptions
from cleartree.tree.schema import Kind
from cleartree.workflow.predicting import predict_files

AGES = ["18岁以下", "18-25岁", "26-40岁", "41-60岁", "60岁以上"]


def said(fit):
    return " ".join(note.text() for note in fit.findings.notes)


def columns(fit):
    return {column.name: column for column in fit.model_.tree.schema.columns}


@pytest.fixture
def survey():
    """Sorted, so that the first rows lack some of the bands."""
    ages = np.repeat([*AGES, "保密"], 100)
    noise = np.random.default_rng(0).random(len(ages)).round(3)
    return pd.DataFrame({"age": ages, "z": noise, "y": np.where(np.isin(ages, AGES[3:]), "a", "b")})


@pytest.fixture(params=["frame", "categories", "csv", "xlsx", "pieces"])
def held(request, tmp_path, tune):
    """Put a table in one of the things that can hold it."""

    def hold(table):
        if request.param in ("frame", "categories"):
            return table if request.param == "frame" else table.astype({"age": "category"})
        if request.param == "xlsx":
            table.to_excel(tmp_path / "t.xlsx", index=False)
            return tmp_path / "t.xlsx"
        if request.param == "pieces":
            tune(large_bytes=0, text_piece_bytes=2_000)
        table.to_csv(tmp_path / "t.csv", index=False)
        return tmp_path / "t.csv"

    return hold


def test_bands_are_ordered_whatever_holds_them(survey, held):
    fit = ct.fit_table(held(survey), "y")
    assert (columns(fit)["age"].kind, columns(fit)["age"].categories) == (Kind.ORDERED, (*AGES,))
    assert "Ordered the bands in 'age', from '18岁以下' to '60岁以上'" in said(fit)
    assert "read '保密' as blank" in said(fit)


@pytest.mark.parametrize("options", [{"categorical": "age"}, {"algorithm": "id3", "drop": "z"}])
def test_bands_can_stay_unordered(survey, options):
    fit = ct.fit_table(survey, "y", **options)
    assert columns(fit)["age"].kind is Kind.NOMINAL
    assert "bands" not in said(fit)


def test_a_tree_on_bands_predicts_from_their_text(survey, tmp_path):
    survey.to_csv(tmp_path / "t.csv", index=False)
    fit = ct.fit_table(tmp_path / "t.csv", "y", out=tmp_path / "out")
    assert ct.load(tmp_path / "out/model.json").predict(survey).tolist() == survey["y"].tolist()
    done = predict_files(fit.model_, [tmp_path / "t.csv"], tmp_path / "p.csv", ReadOptions())
    assert pd.read_csv(tmp_path / "p.csv")["prediction"].tolist() == survey["y"].tolist()
    assert not done.faults
    assert not done.unseen_rows


def test_no_answer_among_bands_is_no_news_to_a_check(survey, held):
    source = held(survey)
    assert "Alarm" not in str(ct.check(ct.fit_table(source, "y"), source))


def test_a_table_in_pieces_is_read_as_one_file_is(tmp_path, tune):
    months, answers = ["Jan", "Apr"], ["yes", "no", "NA"]
    rows = [
        f"{months[n % 2]}-{80 + n % 19},{n % 97}秒,{n % 50}:30:00,{answers[n % 3]}"
        for n in range(900)
    ]
    rows[700] = "NA,秒,,ye"
    (tmp_path / "in").mkdir()
    for part in range(3):
        lines = ["opened,took,span,y", *rows[part * 300 : part * 300 + 300]]
        (tmp_path / f"in/{part}.csv").write_text("\n".join(lines), encoding="utf-8")
    whole = ct.fit_table(tmp_path / "in", "y", max_depth=1)
    tune(large_bytes=0, text_piece_bytes=2_000)
    for fit in whole, ct.fit_table(tmp_path / "in", "y", max_depth=1):
        kinds = [(column.kind, column.duration) for column in columns(fit).values()]
        assert kinds == [(Kind.DATE, False), (Kind.NUMBER, False), (Kind.NUMBER, True)]
        assert fit.table.rows_without_target == 300
        assert said(fit).count("Only one row") == 1
        assert "Only one row has 'ye' in the target 'y' (2.csv, line 102)" in said(fit)


def test_a_test_files_blank_targets_are_left_out_too(tmp_path):
    lines = ["x,y", *(f"{n % 7},{['keep', 'drop', 'NA'][n % 3]}" for n in range(90))]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    fit = ct.fit_table(tmp_path / "t.csv", "y", test_file=tmp_path / "t.csv")
    assert "Left out 30 rows of the test file with a blank target" in said(fit)


@pytest.mark.parametrize(
    ("numbers", "kept"),
    [
        (range(1, 61), False),
        (np.random.default_rng(0).permutation(70)[:60], False),
        (np.random.default_rng(0).permutation(5000)[:60], True),
        (np.arange(60) % 25, True),
    ],
)
def test_row_numbers_in_a_file_with_no_header_are_left_out(tmp_path, numbers, kept):
    (tmp_path / "t.data").write_text("".join(f"{n},{n % 7}.5,{'ab'[n % 2]}\n" for n in numbers))
    assert ("x0" in columns(ct.fit_table(tmp_path / "t.data", "x2", header_row=0))) == kept


@pytest.mark.parametrize("typed", ["Thinking about evrything that happened in your visit", "zzz"])
def test_a_long_name_works_as_a_message_gives_it(tmp_path, typed):
    name = "Thinking about everything that happened during your visit, would you come again?"
    (tmp_path / "t.csv").write_text(f'kg,"{name} "\n' + "1,yes\n2,no\n" * 5)
    with pytest.raises(ct.InputError) as error:
        ct.fit_table(tmp_path / "t.csv", typed)
    pasted = re.findall(" '([^']*)'", str(error.value))[-1]
    assert ct.fit_table(tmp_path / "t.csv", pasted).model_.tree.schema.target == name


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_durations_are_learned_from_and_written_whole(tmp_path, suffix):
    from openpyxl import Workbook

    spans = [timedelta(hours=h * h, seconds=0.25 * (h % 3)) for h in range(60)]
    spans[1] = timedelta(days=1)
    book = Workbook()
    for row in ["span", "y"], *([span, "ab"[span.days > 30]] for span in spans):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    fit, output = ct.fit_table(tmp_path / "t.xlsx", "y", test=0), tmp_path / f"p.{suffix}"
    assert columns(fit)["span"].duration
    predict_files(fit.model_, [tmp_path / "t.xlsx"], output, ReadOptions())
    table = ct.read_table(output)
    assert table["span"].tolist() == spans
    assert table["prediction"].tolist() == table["y"].tolist()
    predict_files(fit.model_, [output], tmp_path / "again.xlsx", ReadOptions())
    assert ct.read_table(tmp_path / "again.xlsx")["span"].tolist() == spans
