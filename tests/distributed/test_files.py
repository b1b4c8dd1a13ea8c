"""Many files, or one in pieces, give the table that the same rows give as one file."""

import gzip

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import cleartree as ct
from cleartree.io import ReadOptions, read_source
from cleartree.io.many import examples, opening
from cleartree.io.many.cuts import cut_text
from cleartree.io.many.listing import list_files
from cleartree.text.file_notes import note_text


@pytest.fixture(autouse=True, params=["apart", "together"])
def small_files(request, monkeypatch):
    """Whether each is a partition of its own."""
    if request.param == "apart":
        monkeypatch.setattr(opening, "batches", lambda places, *_: [[at] for at in places])


def read(path, **options):
    with opening.open_pieces(list_files([path]), ReadOptions(**options)) as files:
        return files.head(10**9), [note_text(note) for note in files.notes]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            parquet.write_table(pa.table(content), folder / name, row_group_size=2)
        else:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


COLUMNS = {
    "blank in one": (["", ""], ["x", "y"]),
    "digits in one": (["1", "2"], ["a", "b"]),
    "codes": (["123", "456"], ["007", "010"]),
    "late fraction": (["1", "2"], ["3", "4,5"]),
    "late proof of the mark": (["1.234", "2.345"], ["1.234,5", "7"]),
    "late proof of the order": (["03/04/2024", "05/04/2024"], ["13/04/2024", ""]),
    "spellings": (["yes", "No"], ["Yes", "Yes"]),
    "None is a word here": (["None", "None"], ["Some", "Many"]),
    "NA is a blank here": (["NA", "NA"], ["2,5", "3"]),
    "booleans": (["TRUE", "FALSE"], ["", "true"]),
    "性别": (["女", "女"], ["男性会员", "其他情况"]),
}


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("repeats", [1, 150])
def test_text_files_are_typed_as_one(tmp_path, encoding, repeats):
    first, second = (
        pd.DataFrame({name: own[at] * repeats for name, own in COLUMNS.items()}) for at in (0, 1)
    )

    def saved(table):
        return table.to_csv(sep=";", index=False).encode(encoding)

    files = {
        "parts/part.2.csv": saved(first),
        "parts/part.3.csv": saved(first[:0]),
        "parts/part.4.csv": b"",
        "parts/part.10.csv.gz": gzip.compress(saved(second[second.columns[::-1]])),
        "parts/_SUCCESS": b"",
        "parts/.part.2.csv.crc": b"crc\0\1",
        "parts/README.md": b"# About",
        "whole.csv": saved(pd.concat([first, second])),
    }
    table, notes = read(write(tmp_path, files) / "parts")
    whole = read_source(tmp_path / "whole.csv")
    pd.testing.assert_frame_equal(table, whole.table)
    assert "README.md" in notes[0]
    assert sorted(notes[1:]) == sorted(map(note_text, whole.notes))


def test_a_gbk_file_that_is_also_valid_utf8_follows_the_others(tmp_path):
    files = {"a.csv": "n,sex\n1,女\n", "b.csv": "n,sex\n2,男性会员\n3,其他情况\n"}
    write(tmp_path, {name: text.encode("gbk") for name, text in files.items()})
    write(tmp_path, {"c.csv": "n,sex\n4,男性会员\n"})
    assert read(tmp_path)[0]["sex"].tolist() == ["女", "男性会员", "其他情况", "男性会员"]


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(opening, "TEXT_PIECE", 30_000)
    monkeypatch.setattr(opening, "PARQUET_PIECE", 2_000)
    monkeypatch.setattr(examples, "MOST_SPELLINGS", 100)
    monkeypatch.setattr(examples, "_THINNED", 100)


def long_table(rows=3000):
    rng, count = np.random.default_rng(0), np.arange(rows)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(count % 12 * 366 + count // 400 * 2, "D")
    table = pd.DataFrame(
        {
            "remark": rng.choice(['a "b",\n1,2,3,4,5,6,7\nc', "plain", "x,y", "line\n"], rows),
            "zip": (10_000 + count).astype(str),
            "whole": count.astype(str),
            "float": rng.normal(size=rows).round(5).astype(str),
            "price": [f"${n:,}" for n in count * 17],
            "time": (days + pd.to_timedelta(count % 999, "min")).strftime("%d/%m/%Y %H:%M"),
            "key": [f"k{n:x}" for n in count],
        }
    )
    table.loc[rows - 9, ["zip", "whole", "float"]] = "01234", "2.5", "NA"
    return table


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_long_text_file_is_cut_between_rows(tmp_path, small_pieces, end):
    path = tmp_path / "long.csv"
    path.write_bytes(
        f"Title{end}{end}{long_table().to_csv(index=False, lineterminator=end)}".encode()
    )
    assert len(list(cut_text(path, ",", 30_000))) > 5
    table, notes = read(path)
    pd.testing.assert_frame_equal(table, ct.read_table(path))
    assert "Skipped 1 row above the table (long.csv, line 1)." in notes


def test_a_large_gzip_file_is_cut_too(tmp_path, small_pieces):
    long_table().to_csv(tmp_path / "t.csv.gz", index=False)
    with opening.open_pieces(list_files([tmp_path]), ReadOptions()) as files:
        assert len(files.sizes) > 3
        pd.testing.assert_frame_equal(files.head(3000), ct.read_table(tmp_path / "t.csv.gz"))


def test_inch_marks_do_not_mislead_the_cuts(tmp_path):
    rows = np.random.default_rng(0).choice(['1,5" disk\n', '2,"two\nlines"\n', '3,12"\n'], 3000)
    path = write(tmp_path, {"t.csv": "".join(rows)}) / "t.csv"
    ends = set(np.cumsum([len(row) for row in rows]))
    cuts = [stop for _, stop, _ in cut_text(path, ",", 500)]
    assert len(cuts) > 10
    assert ends.issuperset(cuts)


def test_a_bad_cell_is_named_by_file_and_line(tmp_path, small_pieces):
    table = long_table().drop(columns="remark")
    table.loc[2500, "float"] = "oops"
    table.to_csv(tmp_path / "long.csv", index=False)
    with pytest.raises(ct.InputError, match=r"Line 2502 of long.csv has 'oops'.*skip-rows 2502"):
        read(tmp_path)
    assert len(read(tmp_path, skip_rows=[2502])[0]) == 2999


def test_a_column_without_a_heading_may_be_empty_in_one_file(tmp_path):
    write(tmp_path, {"a.csv": ",x,y\n,1,2\n,3,4\n", "b.csv": ",x,y\np,5,6\nq,7,8\n"})
    assert read(tmp_path)[0]["column 1"].fillna("").tolist() == ["", "", "p", "q"]


def test_files_without_a_header(tmp_path):
    write(tmp_path, {"a.csv": "1,,x\n2,,y\n", "b.csv": "3,4,z\n"})
    table, _ = read(tmp_path, header_row=0)
    assert table.fillna(0).to_dict("list") == {"x0": [1, 2, 3], "x1": [0, 0, 4], "x2": [*"xyz"]}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_folders_give_columns(tmp_path, suffix):
    def part(n):
        return f"n\n{n}\n" if suffix == "csv" else {"n": [n]}

    folders = ["year=2023/city=New%20York", "year=2024/city=__HIVE_DEFAULT_PARTITION__"]
    write(tmp_path, {f"{folder}/part-0.{suffix}": part(n) for n, folder in enumerate(folders)})
    write(tmp_path, {f"_temporary/part-0.{suffix}": part(9)})
    expected = {"n": [0, 1], "year": [2023, 2024], "city": ["New York", ""]}
    for path in tmp_path, tmp_path / "**" / f"*.{suffix}":
        assert read(path)[0].fillna("").to_dict("list") == expected


def test_parquet_types_are_widened_to_hold_every_file(tmp_path):
    first = {
        "n": [1, 2, 3],
        "c": pa.nulls(3, pa.float64()),
        "d": pa.array([*"aba"]).dictionary_encode(),
    }
    second = {"d": pa.array(["c"], pa.large_string()), "C": ["x"], "n": [0.5]}
    empty = {"other": pa.array([], pa.int8())}
    table, _ = read(write(tmp_path, {"a.pq": first, "b.pq": second, "c.pq": empty}))
    expected = {"n": [1, 2, 3, 0.5], "c": ["", "", "", "x"], "d": [*"abac"]}
    assert table.fillna("").to_dict("list") == expected


def test_a_huge_row_group_is_cut_up(tmp_path, small_pieces):
    table = pd.DataFrame(np.random.default_rng(0).random((1000, 2)), columns=["a", "b"])
    table.to_parquet(tmp_path / "t.parquet")
    with opening.open_pieces(list_files([tmp_path]), ReadOptions(skip_rows=[700])) as files:
        assert (max(files.sizes) < 200, sum(files.sizes)) == (True, 999)
        pd.testing.assert_frame_equal(files.head(1000), table.drop(699).reset_index(drop=True))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a.csv": "x,z\n1,2\n", "b.csv": "x,y\n1,2\n", "c.csv": "y,x\n1,2\n"},
            "columns of a.csv differ from those of b.csv: it lacks 'y' and adds 'z'",
        ),
        ({"a.pq": {"x": [1]}, "b.pq": {"x": [1], "y": [2]}}, "columns of b.pq differ"),
        ({"a.pq": {"x": [1]}, "b.pq": {"x": ["one"]}}, "'x' has the type string in b.pq"),
        ({"a.pq": {"x": [1]}, "b.csv": "x\n1\n"}, "a.pq is a Parquet file, but b.csv is not"),
        ({"a.pq": {"x": [1]}, "b.pq": b"PAR1\0\0"}, "b.pq: .* damaged"),
        ({"a.csv": "x,y\n1,2\n", "b.csv": "x,y\n1,2\n3,4\n5,6\n7,8,9\n"}, "b.csv: Line 5 has more"),
        ({"a.csv": "x,y\n", "b.csv": "\n"}, "no rows"),
        ({"a.pq": {"x": [1]}, "_delta_log/0.json": "{}"}, "Delta table"),
        ({"a.csv": "x,y\n1,2\n", "b.csv": ",x,y\n0,1,2\n"}, r"b.csv .* adds '\(no heading"),
        ({"_SUCCESS": ""}, "no files"),
    ],
)
def test_files_that_do_not_make_a_table(tmp_path, files, message):
    with pytest.raises(ct.InputError, match=message):
        read(write(tmp_path, files))
