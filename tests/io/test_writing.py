from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cleartree import InputError
from cleartree.io import NoteKind, read_source
from cleartree.tree.schema import Column, Kind

ADDED = {"prediction": np.array(["是", "否"]), "share": np.array([0.25, 1.0])}
TEXT = 'id,pay,note|007,1.50,=1+1|008,-2," a,""b"""'


def sheet_rows(path):
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active]


def test_csv_keeps_the_cells_and_escapes_formulas(write_predictions, csv, tmp_path):
    (note,) = write_predictions(read_source(csv(TEXT)), ADDED, tmp_path / "out.csv")
    assert (note.kind, note.count) == (NoteKind.ESCAPED, 1)
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines() == [
        "\ufeffid,pay,note,prediction,share",
        "007,1.50,'=1+1,是,0.25",
        '008,-2," a,""b""",否,1',
    ]


def test_a_long_file_keeps_its_spelling(write_predictions, csv, capsys):
    source = read_source(csv("x;prediction|" + "0,50;a|" * 300))
    write_predictions(source, {"prediction": np.full(300, 1.5)}, None)
    assert capsys.readouterr().out == "x;prediction;prediction_2\n" + "0,50;a;1,5\n" * 300


def test_a_workbook_holds_numbers_as_numbers_and_text_as_text(write_predictions, csv, tmp_path):
    write_predictions(read_source(csv(TEXT)), ADDED, tmp_path / "out.xlsx")
    assert sheet_rows(tmp_path / "out.xlsx")[1] == ["007", 1.5, "=1+1", "是", 0.25]
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["C2"].data_type == "s"


def test_a_workbooks_own_cells_come_back(write_predictions, xlsx, tmp_path):
    rows = [
        ["day", "x", "ok", "tag"],
        [datetime(2024, 1, 2), 1.5, True, "<r><b</r>"],
        [datetime(2024, 1, 3, 4), "NA", None, " yes"],
    ]
    source = read_source(xlsx(data=rows))
    write_predictions(source, {}, tmp_path / "out.xlsx")
    assert sheet_rows(tmp_path / "out.xlsx") == rows
    write_predictions(source, {}, tmp_path / "out.csv")
    assert read_source(tmp_path / "out.csv").table.equals(source.table)


def test_parquet(write_predictions, csv, tmp_path):
    write_predictions(read_source(csv(TEXT)), ADDED, tmp_path / "out.parquet")
    first = pd.read_parquet(tmp_path / "out.parquet").iloc[0]
    assert first.tolist() == ["007", 1.5, "=1+1", "是", 0.25]


@pytest.mark.parametrize(
    ("name", "message"),
    [("out.doc", "must end in"), ("out.xlsx", "Row 2 has a cell")],
)
def test_a_refusal_leaves_the_folder_as_it_was(write_predictions, csv, tmp_path, name, message):
    path = csv("a,b|1," + "x" * 40_000 + "|2,y")
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        write_predictions(read_source(path), ADDED, tmp_path / name)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet"])
@pytest.mark.parametrize("start", ["csv", "parquet"])
def test_any_format_to_any_other(write_predictions, csv, tmp_path, start, suffix):
    path = csv("day,n,x,team|" + "2024-01-02,1,0.5,a|2024-01-03,2,,b|" * 150)
    table = read_source(path).table
    if start == "parquet":
        table.to_parquet(path := tmp_path / "in.parquet")
    source = read_source(path, columns=[Column("team", Kind.NOMINAL, ("a", "b"))])
    write_predictions(source, {}, tmp_path / f"out.{suffix}")
    back = read_source(tmp_path / f"out.{suffix}", columns=[Column("day", Kind.DATE)])
    pd.testing.assert_frame_equal(back.table, table)


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_text_that_a_spreadsheet_would_run_is_escaped_and_counted(
    write_predictions, tmp_path, suffix
):
    cells = ["+86 (10) 5", "-f(x)", "@home(2)", "-1+2", "\t5", "\r=1", "=1", "-1\n+A1", "-x"]
    pd.DataFrame({"-note": cells}).to_parquet(tmp_path / "in.parquet")
    out = tmp_path / f"out.{suffix}"
    (note,) = write_predictions(read_source(tmp_path / "in.parquet"), {"p": cells}, out)
    assert (note.kind, note.count) == (NoteKind.ESCAPED, 19)
    written = pd.read_csv(out, sep="," if suffix == "csv" else "\t")
    assert written["'-note"].tolist() == written["p"].tolist() == [f"'{cell}" for cell in cells]


def test_numbers_and_lone_signs_are_not_escaped(write_predictions, csv, capsys):
    text = 'x,share,pay,sign|-5,-12%,-$3,+|+3.5,-,"-$1,234.5",-|-1E-05,+1%,$2,a=b|'
    assert write_predictions(read_source(csv(text)), {}, None) == []
    assert capsys.readouterr().out == text.replace("|", "\n")
