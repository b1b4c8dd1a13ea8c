import gzip
import io
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hand_built import build, every_kind
from pyarrow import parquet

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
    assert list(written.columns) == [*table.columns, "prediction", *shares, "segment"]
    if not shares:
        assert written["prediction"].to_numpy() == pytest.approx(predict(tree, X), rel=1e-12)
    else:
        assert written["prediction"].tolist() == predict(tree, X).tolist()
        assert written[shares].to_numpy() == pytest.approx(predict_values(tree, X))


@pytest.mark.parametrize("algorithm", ["cart", "c45", "id3"])
def test_a_rows_segment_is_the_one_that_the_fit_counted_it_in(run, gym, algorithm):
    ct.read_table(gym)[:300].to_parquet("new.parquet")
    options = {"algorithm": algorithm, "max_depth": 3, "positive": "no", "out": "out"}
    segments = ct.fit_table(gym, "cancelled", test_file="new.parquet", **options).segments
    written = pd.read_csv(io.StringIO(run("predict", "out/model.json", "new.parquet").out))
    counted = segments.set_index("segment")["held_out_rows"]
    assert dict(written["segment"].value_counts()) == dict(counted[counted > 0])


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
    assert screen.buffer.getvalue().decode("gbk").splitlines()[1] == r"青绿\x1b[2J,1,好瓜,1,1"


STORED = {
    "null beside empty": pa.array([None, "", "a", "b"]),
    "spaces": pa.array(["x", "x ", " x", " "]),
    "binary": pa.array([b"a", b"\xff", "é".encode(), None]),
    "fixed binary": pa.array([b"a", b"b", b"\0", b"A"], pa.binary(1)),
    "words for blanks": pa.array([None, "?", "NA", "#N/A"]),
    "accents": pa.array(["e\u0301", "é", "a\xa0b", "a b"]),
    "dictionary": pa.array([None, "", "x", "x "]).dictionary_encode(),
    "views": pa.array([None, "", "x", "x "], pa.string_view()),
    "booleans": pa.array([None, True, False, None]),
}


@pytest.mark.parametrize("source", ["t/t.parquet", "t"])
@pytest.mark.parametrize("kind", STORED)
def test_stored_values_match_exactly_first(run, kind, source):
    labels = list("pqrp" if kind == "booleans" else "pqrs") * 5
    Path("t").mkdir()
    table = pa.table({"c": pa.concat_arrays([STORED[kind]] * 5), "y": labels})
    parquet.write_table(table, "t/t.parquet")
    run("fit", source, "--target", "y", "--test", 0, "--no-prune", "--out", "out")
    assert "not seen" not in run("predict", "out/model.json", source, "-o", "p.parquet").err
    assert parquet.read_table("p.parquet")["prediction"].to_pylist() == labels


@pytest.mark.parametrize(
    "text",
    [
        'c,n\nx,1\n"x ",1\n X,1\n,1\n',
        "@relation r\n@attribute c string\n@attribute n real\n@data\nx,1\n'x ',1\nx,1\n?,1\n",
    ],
)
def test_text_files_match_exactly_first_too(run, text):
    X = pd.DataFrame({"c": ["x", "x ", " X", " ", None]})
    ct.save(ct.CARTClassifier().fit(X, list("pqprs")), "m.json")
    Path("new").write_text(text)
    written = pd.read_csv(io.StringIO(run("predict", "m.json", "new").out))
    assert written["prediction"].tolist() == list("pqps")


@pytest.mark.parametrize("source", ["t/t.csv", "t/t.parquet", "t/t.xlsx", "t/*.csv", "t/*.parquet"])
def test_only_the_tested_columns_are_needed(run, source):
    X = pd.DataFrame({"idle": 1, "pay": pd.Categorical(["low", "high"] * 2, ordered=True)})
    ct.save(ct.CARTClassifier().fit(X, list("abab")), "m.json")
    Path("t").mkdir()
    X[["pay"]].to_csv("t/t.csv", index=False)
    X[["pay"]].to_parquet("t/t.parquet")
    with pd.ExcelWriter("t/t.xlsx") as book:
        X[["idle"]].to_excel(book, sheet_name="other", index=False)
        X[["pay"]].to_excel(book, sheet_name="rows", index=False)
    written = pd.read_csv(io.StringIO(run("predict", "m.json", source, "--explain").out))
    assert written["prediction"].tolist() == list("abab")


def test_a_file_with_no_header_needs_every_column(run):
    Path("t.csv").write_text("a,1,0\nb,2,0\n")
    run("fit", "t.csv", "--header-row", 0, "--target", "x0", "--out", "out")
    Path("new.csv").write_text("1,0\n2,0\n")
    error = run("predict", "out/model.json", "new.csv", "--header-row", 0, code=2).err
    assert "It lacks 'x2'" in error


@pytest.mark.parametrize("source", ["new.csv", "new*.csv"])
def test_status_lines_follow_the_language(run, files, source):
    with Path("new.csv").open("a") as file:
        file.write("=f,,,,,\n")
    lines = run("predict", "model.json", source, "-o", "p.csv", "--lang", "zh").err.splitlines()
    assert [line[:9] for line in lines] == ["有 1 个单元格会", "有 3 行在 'c", "已将 6 行写入 "]
    for to in "rules", "sql":
        options = "--to", to, "-o", "e.csv", "--lang", "zh", "--class-names", "@a,b"
        lines = run("export", "model.json", *options).err.splitlines()
        assert lines[-1] == "已写入 e.csv"
        assert ("当作公式" in lines[0]) == (to == "rules")
    assert run("draw", "model.json", "-o", "t.svg", "--lang", "zh").out == "已写入 t.svg\n"


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ([1.5, 2.5], "c\n1,5\n2,5\n"),
        (["a; b", "a|b; d"], "c\na; b\na|b; d\n"),
        (["a", "b"], "c\nn;c\n1;a\n2;b\n"),
    ],
)
def test_the_cells_of_a_lone_column_may_hold_delimiters(run, values, text):
    ct.save(ct.CARTClassifier().fit(pd.DataFrame({"c": values}), ["p", "q"]), "m.json")
    Path("new.csv").write_text(text)
    run("predict", "m.json", "new.csv", "-o", "p.parquet")
    assert pd.read_parquet("p.parquet")["prediction"].tolist() == ["p", "q"]


@pytest.mark.parametrize("large", [False, True])
def test_a_folder_is_predicted_as_one_file_and_only_a_large_one_needs_dask(
    run, files, tune, monkeypatch, large
):
    header, *rows = Path("new.csv").read_text().splitlines(keepends=True)
    Path("parts").mkdir()
    for at, row in enumerate(["", *rows]):
        Path(f"parts/{at}.csv").write_text(header + row)
    one = run("predict", *files)
    if large:
        tune(large_bytes=0, text_piece_bytes=60)
    else:
        monkeypatch.setitem(sys.modules, "distributed", None)
    assert run("predict", "model.json", "parts") == one
