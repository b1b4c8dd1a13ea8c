import gzip
import io
import sys
from pathlib import Path

import pandas as pd
import pytest
from hand_built import build, every_kind

import cleartree as ct
from cleartree.learn.predict import predict, predict_values
from cleartree.tree.model_file import read_model, write_model


@pytest.mark.parametrize("target", ["cancelled", "distance (km)"])
def test_predictions_are_the_models(run, gym, target):
    run("fit", gym, "--target", target, "--max-depth", 4, "--out", "out")
    assert "Wrote 1,500 rows" in run("predict", "out/model.json", gym, "-o", "p.csv").err
    table, written = ct.read_table(gym), pd.read_csv("p.csv")
    tree = read_model("out/model.json").tree
    X = table.drop(columns=target)
    shares = [f"probability_{label}" for label in tree.schema.classes or ()]
    assert list(written.columns) == [*table.columns, "prediction", *shares]
    if not shares:
        assert written["prediction"].to_numpy() == pytest.approx(predict(tree, X), rel=1e-12)
    else:
        assert written["prediction"].tolist() == predict(tree, X).tolist()
        assert written[shares].to_numpy() == pytest.approx(predict_values(tree, X))


@pytest.fixture
def files(run):
    write_model(every_kind(), "model.json")
    Path("new.csv").write_text(
        "note,pay,city,age,joined,seen\n"
        "a,low,Rome,0,,\n"
        "b,low,Paris,0,,\n"
        "c,huge,Paris,0,,\n"
        "d,huge,Oslo,0,,\n"
        "e,,,,,\n"
    )
    return "model.json", "new.csv"


def test_columns_match_by_name_and_unseen_categories_are_counted(run, files):
    result = run("predict", *files, "--class-names", "1=goes")
    written = pd.read_csv(io.StringIO(result.out))
    assert written["note"].tolist() == list("abcde")
    assert written["prediction"].tolist() == ["goes", "0", "0", "0", "goes"]
    assert written["probability_goes"].tolist() == [1, 0.1, 0.1, 0.1, 1]
    assert "3 rows had a category not seen in training, in 'city', 'pay'" in result.err


def test_neither_input_is_overwritten(run, files):
    before = [Path(name).read_bytes() for name in files]
    for name in files:
        run("predict", *files, "-o", name, code=2)
    assert [Path(name).read_bytes() for name in files] == before


def test_errors(run, files):
    assert "not a cleartree model" in run("predict", *reversed(files), code=2).err
    Path("new.csv").write_text("pay,city,joined,seen\nlow,Rome,,\n")
    assert "'age'" in run("predict", *files, "-o", "p.csv", code=2).err
    assert not Path("p.csv").exists()


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_gzipped_gbk_on_standard_input_comes_back_in_any_format(run, monkeypatch, suffix):
    rows = [f"00{n},{'销售部' if n % 2 else '研发部'},{n}.5,{'否是'[n % 2]}\n" for n in range(12)]
    packed = gzip.compress(("工号,部门,工资,离职\n" + "".join(rows)).encode("gbk"))
    Path("t.csv.gz").write_bytes(packed)
    run("fit", "t.csv.gz", "--target", "离职", "--out", "out")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    run("predict", "out/model.json", "-", "-o", f"p.{suffix}")
    table, written = ct.read_table("t.csv.gz"), ct.read_table(f"p.{suffix}")
    pd.testing.assert_frame_equal(written[table.columns], table)
    assert written["prediction"].tolist() == table["离职"].tolist()


def test_a_terminal_gets_harmless_text_in_its_own_encoding(run, tmp_path, monkeypatch):
    write_model(build([], ("好瓜",), (1,)), "m.json")
    (tmp_path / "rows.csv").write_text("色泽,n\n青绿\x1b[2J,1\n乌黑,2\n", encoding="utf-8")
    screen = io.TextIOWrapper(io.BytesIO(), "gbk")
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", screen)
    run("predict", "m.json", "rows.csv")
    assert screen.buffer.getvalue().decode("gbk").splitlines()[1] == r"青绿\x1b[2J,1,好瓜,1"
