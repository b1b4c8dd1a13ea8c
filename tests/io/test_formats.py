"""SPSS, Stata, SAS and JSON; what pandas and Spark put in Parquet; and what can't be read."""

import gzip
import json
import struct
import subprocess
import sys
import zipfile
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

import cleartree as ct
from cleartree import InputError, read_table
from cleartree.io import NoteKind, read_source

RNG = np.random.default_rng(0)
CODES = pd.DataFrame({"size": RNG.integers(1, 4, 90), "kg": RNG.integers(5, 99, 90)})
CODES["verdict"] = ((CODES["size"] == 2) | (CODES["kg"] > 70)).astype(int)
LABELS = {"size": {1: "small", 2: "中", 3: "large"}, "verdict": {0: "drop", 1: "keep"}}
TABLE = CODES.assign(**{name: CODES[name].map(labels) for name, labels in LABELS.items()})


def write_sas7bdat(table, path):
    """The least that makes a 32-bit SAS data set, which no Python library writes."""
    count, texts = table.shape[1], [table[name].dtype.kind not in "if" for name in table]

    def listing(signature, body):
        return struct.pack("<iH6x", signature, len(body) + 8) + body + bytes(8)

    parts = [
        struct.pack("<I16xII32xI416x", 0xF7F7F7F7, 8 * count, len(table), len(table)),
        struct.pack("<II4x", 0xF6F6F6F6, count),
        listing(-3, b"".join(name.encode().ljust(8) for name in table)),
        listing(-1, b"".join(struct.pack("<4H", 0, 8 + 8 * j, 8, 0) for j in range(count))),
        listing(-4, b"".join(struct.pack("<II2xH", 8 * j, 8, 1 + texts[j]) for j in range(count))),
        *[struct.pack("<i60x", -1026)] * count,
    ]
    starts = np.cumsum([1024, *map(len, parts)])
    pointers = b"".join(
        struct.pack("<II4x", at, len(part)) for at, part in zip(starts, parts, strict=False)
    )
    meta = (struct.pack("<16x3H2x", 0, len(parts), len(parts)) + pointers).ljust(1024, b"\0")
    rows = b"".join(
        cell.encode().ljust(8) if isinstance(cell, str) else struct.pack("<d", cell)
        for cell in table.to_numpy().flat
    )
    magic = bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
    header = struct.pack("<12x20s5xB32xB125x3I8x8s", magic, 1, 20, 1024, 8192, 2, b"9.0401M0")
    pages = meta + b"".join(parts), struct.pack("<16x3H2x", 256, len(table), 0) + rows
    Path(path).write_bytes(
        header.ljust(1024, b"\0") + b"".join(p.ljust(8192, b"\0") for p in pages)
    )


WRITERS = {
    "sav": lambda path: pyreadstat.write_sav(CODES, path, variable_value_labels=LABELS),
    "zsav": lambda path: pyreadstat.write_sav(
        CODES, path, variable_value_labels=LABELS, compress=True
    ),
    "dta": lambda path: pyreadstat.write_dta(CODES, path, variable_value_labels=LABELS),
    "old dta": lambda path: (
        TABLE.replace("中", "mid").astype({"size": "category"}).to_stata(path, write_index=False)
    ),
    "xpt": lambda path: pyreadstat.write_xport(TABLE, path, file_format_version=5),
    "xpt 8": lambda path: pyreadstat.write_xport(TABLE, path),
    "sas7bdat": lambda path: write_sas7bdat(TABLE, path),
    "json": lambda path: TABLE.to_json(path, orient="records", indent=2),
    "jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True, force_ascii=False),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_every_command_reads_the_format(run, kind):
    WRITERS[kind]("table")
    expected = TABLE.replace("中", "mid") if kind == "old dta" else TABLE
    Path("packed").write_bytes(gzip.compress(Path("table").read_bytes()))
    assert read_table("packed").to_dict("list") == expected.to_dict("list")
    assert len(read_table("table", skip_rows=[2])) == 89
    run("fit", "table", "--target", "verdict", "--test", 0, "--out", "out")
    for output in "p.csv", "p.xlsx", "p.parquet":
        run("predict", "out/model.json", "table", "-o", output)
        written = read_table(output)
        assert written[list(TABLE)].to_dict("list") == expected.to_dict("list")
        assert written["prediction"].tolist() == TABLE["verdict"].tolist()
    assert "100" in run("check", "out/model.json", "table").out
    assert "size" in run("steps", "table", "--target", "verdict").out


@pytest.mark.parametrize("kind", ["sav", "dta", "sas7bdat", "json"])
def test_a_file_cut_short_is_refused(tmp_path, kind):
    WRITERS[kind](path := tmp_path / "table")
    path.write_bytes(path.read_bytes()[:700])
    with pytest.raises(InputError, match=r"cut short|Line \d+ isn't valid JSON"):
        read_table(path)


def test_damage_that_crashes_the_library_is_refused(tmp_path):
    WRITERS["sav"](path := tmp_path / "table")
    data = bytearray(path.read_bytes())
    data[181] = 65  # The first variable's width.
    path.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def sav(tmp_path, values, labels, **more):
    path, table = tmp_path / "t.sav", pd.DataFrame({"x": values})
    pyreadstat.write_sav(table, path, variable_value_labels={"x": labels}, **more)
    return path


def cells(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.mark.parametrize(
    ("values", "labels", "options", "read"),
    [
        ([1, 2, 3, 5], {1: "never", 5: "always"}, {}, [1, 2, 3, 5]),
        ([1, 2, 3, 5], {1: "never", 3: "often", 5: "always"}, {}, [1, 2, 3, 5]),
        ([1, 2, 5], {1: "never", 5: "always"}, {"categorical": ["x"]}, ["never", "2", "always"]),
        ([31, 45, 99], {99: "refused"}, {}, [31, 45, 99]),
        ([31, 45, 99], {99: "refused"}, {"missing": ["99"]}, [31, 45, None]),
        ([1, 2, 9], {1: "m", 2: "f", 9: "refused"}, {"missing": ["refused"]}, ["m", "f", None]),
        ([1, 2, 3], {1: "m", 2: "f"}, {}, ["m", "f", "3"]),
        ([1, 2, 3], {1: "yes", 2: "no", 3: "no"}, {}, ["yes", "no", "no"]),
        (["m", "", "x"], {"m": "male"}, {}, ["male", None, "x"]),
        ([np.nan, np.nan], {1: "m"}, {}, [None, None]),
    ],
)
def test_value_labels(tmp_path, values, labels, options, read):
    assert cells(read_table(sav(tmp_path, values, labels), **options)["x"]) == read


def test_declared_missing_values_and_orders(tmp_path):
    labels, declared = {1: "low", 2: "high", 9: "refused"}, {"x": [{"lo": 8, "hi": 9}]}
    path = sav(
        tmp_path, [2, 9, 1, 8], labels, missing_ranges=declared, variable_measure={"x": "ordinal"}
    )
    column = read_table(path)["x"]
    assert cells(column) == ["high", None, "low", None]
    assert (column.cat.ordered, list(column.cat.categories)) == (True, ["low", "high"])
    pyreadstat.write_dta(pd.DataFrame({"x": [1.5, "a"]}), path, missing_user_values={"x": ["a"]})
    assert cells(read_table(path)["x"]) == [1.5, None]


def test_a_partly_labelled_scale_is_numbers_in_new_files_too(tmp_path):
    labels = {1: "never", 5: "always"}
    [note] = read_source(sav(tmp_path, [1, 3, 5], labels)).notes
    assert (note.kind, note.values) == (NoteKind.PARTLY_LABELLED, ("1 = never", "5 = always"))
    model = ct.CARTClassifier().fit(read_table(tmp_path / "t.sav"), list("abc"))
    columns = model.tree_.schema.columns
    assert read_source(sav(tmp_path, [1, 5], labels), columns=columns).table["x"].tolist() == [1, 5]


@pytest.mark.parametrize("kind", ["sav", "dta", "xport"])
def test_dates(tmp_path, kind):
    moment = datetime(2024, 3, 4, 5, 6, 7)
    table = pd.DataFrame({"day": [date(1955, 3, 4), None], "at": [moment, moment]})
    getattr(pyreadstat, f"write_{kind}")(table, tmp_path / "t")
    read = read_table(tmp_path / "t")
    assert (cells(read["day"]), cells(read["at"])) == ([datetime(1955, 3, 4), None], [moment] * 2)


@pytest.mark.parametrize(
    ("kind", "display", "number", "value"),
    [
        ("dta", "%tm", 770, datetime(2024, 3, 1)),
        ("dta", "%tq", 257, datetime(2024, 4, 1)),
        ("dta", "%tdnn/dd/CCYY", 1, datetime(1960, 1, 2)),
        ("xport", "MONYY7.", 31, datetime(1960, 2, 1)),
        ("sav", "TIME8", 90_000, pd.Timedelta(hours=25)),
        ("sav", "DOLLAR8", 12, 12),
    ],
)
def test_display_formats(tmp_path, kind, display, number, value):
    write = getattr(pyreadstat, f"write_{kind}")
    write(pd.DataFrame({"x": [float(number)]}), tmp_path / "t", variable_format={"x": display})
    assert read_table(tmp_path / "t")["x"].tolist() == [value]


def test_statas_short_floats_keep_their_digits(tmp_path):
    pd.DataFrame({"x": [5.1]}, dtype="float32").to_stata(tmp_path / "t.dta")
    assert read_table(tmp_path / "t.dta")["x"].tolist() == [5.1]


def test_an_old_stata_file_takes_an_encoding(tmp_path):
    table = pd.DataFrame({"x": ["男".encode("gbk").decode("latin-1")]})
    table.to_stata(tmp_path / "t.dta", write_index=False)
    assert read_table(tmp_path / "t.dta", encoding="gbk")["x"].tolist() == ["男"]


@pytest.mark.parametrize(
    "text",
    [
        *(TABLE.to_json(orient=orient) for orient in ("columns", "index", "split")),
        TABLE.to_json(orient="table", index=False),
        json.dumps(TABLE.to_dict("list")),
        json.dumps({"status": 0, "result": {"total": 90, "rows": TABLE.to_dict("records")}}),
        "\ufeff" + "\r\n\r\n".join(json.dumps(row, indent=1) for row in TABLE.to_dict("records")),
    ],
    ids=range(7),
)
def test_shapes_of_json(csv, text):
    assert read_table(csv(text)).to_dict("list") == TABLE.to_dict("list")


def test_json_cells_are_typed_as_those_of_csv(csv):
    first = {"id": 2**60 + 1, "at": "2024-03-04", "home": {"city": "Oslo"}, "n": 1.234, "ok": True}
    second = {"id": None, "at": None, "home": {"city": "Rome"}, "n": "NA", "tags": ["a", 1]}
    source = read_source(csv(f"{json.dumps(first)}||{json.dumps(second)}"))
    assert {name: cells(column) for name, column in source.table.items()} == {
        "id": [str(2**60 + 1), None],
        "at": [datetime(2024, 3, 4), None],
        "home.city": ["Oslo", "Rome"],
        "n": [1.234, None],
        "ok": [True, None],
        "tags": [None, "a; 1"],
    }
    assert source.line(1) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}|{"a": 2|{"a": 3}', "Line 3 isn't valid JSON"),
        ('// exported|{"a": 1}|{"a": 2}', "Line 1 isn't valid JSON"),
        ("[[1, 2], [3, 4]]", "isn't a table"),
        ('{"a": [{"x": 1}], "b": [{"y": 1}]}', "isn't a table"),
        ("[" * 100_000, "isn't a table"),
        ("[]", "empty"),
        (json.dumps([{f"k{n}": 1} for n in range(3000)]), "share few"),
    ],
    ids=range(7),
)
def test_json_that_is_no_table(csv, text, message):
    with pytest.raises(InputError, match=message):
        read_table(csv(text))


@pytest.mark.parametrize("given", ["data/t.parquet", "data"])
def test_parquet_is_read_and_written_as_stored(run, given):
    table = TABLE.assign(
        month=pd.period_range("2024-01", periods=90, freq="M"),
        band=pd.IntervalIndex.from_arrays(CODES["size"], CODES["size"] + 1),
        until=np.full(90, "9999-12-31", "M8[us]"),
    ).set_index(pd.RangeIndex(1001, 1091, name="id"))
    Path("data").mkdir()
    table.to_parquet("data/t.parquet", use_deprecated_int96_timestamps=True, row_group_size=40)
    run("fit", given, "--target", "verdict", "--drop", "size", "--test", 0, "--out", "out")
    # In a new process, pandas has not yet told Arrow of its types.
    command = ["predict", "out/model.json", given, "-o", "p.csv"]
    subprocess.run([sys.executable, "-m", "cleartree", *command], check=True)
    written = pd.read_csv("p.csv")
    assert written["prediction"].tolist() == TABLE["verdict"].tolist()
    assert written["id"].tolist() == table.index.tolist()
    assert written.loc[1, ["month", "band"]].tolist() == ["2024-02", str(table["band"].iloc[1])]
    assert written["until"][0].startswith("9999-12-31")
    run(*command[:-1], "p.parquet")
    pd.testing.assert_frame_equal(
        read_table("p.parquet")[list(table)], table.reset_index(drop=True)
    )
    run(*command[:-1], "p.xlsx")
    assert pd.read_excel("p.xlsx", engine="openpyxl")["month"][1] == "2024-02"


@pytest.mark.parametrize("given", ["data/t.parquet", "data"])
def test_an_unnamed_index_is_written_but_is_no_column(run, given):
    Path("data").mkdir()
    TABLE.set_axis(keys := [f"K{n}" for n in range(90)]).to_parquet("data/t.parquet")
    assert list(read_table("data/t.parquet")) == list(TABLE)
    run("fit", given, "--target", "verdict", "--out", "out")
    run("predict", "out/model.json", given, "-o", "p.csv")
    assert pd.read_csv("p.csv")["index"].tolist() == keys


def test_a_range_that_no_longer_fits_the_rows_is_no_column(tmp_path):
    stored = pa.Table.from_pandas(TABLE.rename_axis("id"))
    parquet.write_table(stored[5:], tmp_path / "t.parquet")
    assert list(read_table(tmp_path / "t.parquet")) == list(TABLE)


def test_hidden_rows_of_ods(tmp_path):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table")
    )
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    marks = "", 'table:visibility="filter" table:number-rows-repeated="2"', ""
    rows = "".join(f"<table:table-row {mark}>{cell}</table:table-row>" for mark in marks)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="s">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    note = read_source(tmp_path / "t.ods", ct.io.ReadOptions(header_row=0)).notes[0]
    assert (note.kind, note.lines) == (NoteKind.HIDDEN_ROWS, (2, 3))


def test_a_workbook_with_a_password(tmp_path):
    container = bytes.fromhex("d0cf11e0a1b11ae1").ljust(512, b"\0")
    (tmp_path / "t.xlsx").write_bytes(container + "EncryptedPackage".encode("utf-16-le"))
    (tmp_path / "t.xls").write_bytes(
        container + struct.pack("<4H12x2H", 0x809, 16, 0x600, 5, 0x2F, 54)
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as package:
        package.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
    for name in "t.xlsx", "t.xls", "t.ods":
        with pytest.raises(InputError, match="It has a password"):
            read_table(tmp_path / name)


@pytest.mark.parametrize(
    "url", ["s3://bucket/x", "gs://bucket/*.csv", "https://ann:secret@host.invalid/t.csv"]
)
def test_a_url_is_refused_as_one(run, url):
    with pytest.raises(InputError, match="Can't read a URL"):
        read_table(url)
    for command in "fit", "steps":
        said = run(command, url, "--target", "y", code=2).err
        assert "Can't read a URL" in said
        assert "secret" not in said


@pytest.mark.parametrize(
    ("log", "kind"),
    [
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
        ("_delta_log/0.json", "Delta"),
    ],
)
@pytest.mark.parametrize("given", ["t", "t/data", "t/*/*.parquet"])
def test_a_table_with_a_log_of_its_files_is_refused(run, log, kind, given):
    for path in Path("t/data/a.parquet"), Path("t", log):
        path.parent.mkdir(parents=True)
        TABLE.to_parquet(path)
    assert f"{kind} table" in run("fit", given, "--target", "verdict", code=2).err
    assert len(read_table("t/data/a.parquet")) == 90
