"""Many files, or one in pieces, give the table that the same rows give as one file."""

import gzip
import pickle
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import cleartree as ct
from cleartree.data.partitions import Partitions
from cleartree.io import ReadOptions, read_source
from cleartree.io.many.cuts import cut_text
from cleartree.io.many.listing import list_files
from cleartree.io.many.opening import open_files
from cleartree.io.notes import merged_notes
from cleartree.io.write import write_rows
from cleartree.text.file_notes import note_text
from cleartree.tree.schema import Column, Kind


class InPieces(Partitions):
    """Asks for pieces as Dask does, but works each out at once."""

    lazy = True

    @staticmethod
    @contextmanager
    def scratch_folder():
        with TemporaryDirectory() as folder:
            yield Path(folder)


@pytest.fixture(params=["small", "large"])
def size(request, tune):
    """On which side of the threshold the files are. In a large table, tiny files stay apart."""
    if request.param == "large":
        tune(large_bytes=0, text_piece_bytes=30_000, parquet_piece_bytes=1, most_spellings=100)
    return request.param


@pytest.fixture
def large(tune):
    tune(large_bytes=0, text_piece_bytes=2_000, parquet_piece_bytes=2_000, most_spellings=100)


def sources(path, **options):
    with open_files(list_files([path]), ReadOptions(**options), runner=InPieces) as pieces:
        return [source for source in pieces.compute() if source]


def read(path, **options):
    found = sources(path, **options)
    assert len({tuple(map(str, source.table.dtypes)) for source in found}) == 1
    notes = merged_notes([note for source in found for note in source.notes])
    table = pd.concat([source.table for source in found], ignore_index=True)
    return table, [note_text(note) for note in notes]


def assert_same(table, expected, size="large"):
    """In a large text table, whole numbers are floats: any piece may have a fraction."""
    if size == "large":
        expected = expected.astype(dict.fromkeys(expected.select_dtypes("int64"), float))
    pd.testing.assert_frame_equal(table, expected)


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
    "plain fractions": (["0,25", "NA"], ["", "-1,5"]),
    "booleans": (["TRUE", "FALSE"], ["", "true"]),
    "性别": (["女", "女"], ["男性会员", "其他情况"]),
}


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("repeats", [1, 150])
def test_text_files_are_typed_as_one(tmp_path, size, encoding, repeats):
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
    assert_same(table, whole.table, size)
    assert "README.md" in notes[0]
    assert sorted(notes[1:]) == sorted(map(note_text, whole.notes))


def test_a_gbk_file_that_is_also_valid_utf8_follows_the_others(tmp_path, size):
    files = {"a.csv": "n,sex\n1,女\n", "b.csv": "n,sex\n2,男性会员\n3,其他情况\n"}
    write(tmp_path, {name: text.encode("gbk") for name, text in files.items()})
    write(tmp_path, {"c.csv": "n,sex\n4,男性会员\n"})
    assert read(tmp_path)[0]["sex"].tolist() == ["女", "男性会员", "其他情况", "男性会员"]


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
def test_a_long_text_file_is_cut_between_rows(tmp_path, size, end):
    path = tmp_path / "long.csv"
    path.write_bytes(
        f"Title{end}{end}{long_table().to_csv(index=False, lineterminator=end)}".encode()
    )
    assert len(list(cut_text(path, ",", 30_000))) > 5
    table, notes = read(tmp_path)
    assert_same(table, ct.read_table(path), size)
    assert "Skipped 1 row above the table (long.csv, line 1)." in notes


def test_a_large_gzip_file_is_cut_too(tmp_path, large, tune):
    tune(text_piece_bytes=30_000)
    long_table().to_csv(tmp_path / "t.csv.gz", index=False)
    assert len(sources(tmp_path)) > 3
    assert_same(read(tmp_path)[0], ct.read_table(tmp_path / "t.csv.gz"))


def test_inch_marks_do_not_mislead_the_cuts(tmp_path):
    rows = np.random.default_rng(0).choice(['1,5" disk\n', '2,"two\nlines"\n', '3,12"\n'], 3000)
    path = write(tmp_path, {"t.csv": "".join(rows)}) / "t.csv"
    ends = set(np.cumsum([len(row) for row in rows]))
    cuts = [stop for _, stop, _ in cut_text(path, ",", 500)]
    assert len(cuts) > 10
    assert ends.issuperset(cuts)


def test_a_bad_cell_is_named_by_file_and_line(tmp_path, size):
    table = long_table().drop(columns="remark")
    table.loc[2200, "float"] = "oops"
    table.to_csv(tmp_path / "long.csv", index=False)
    message = "Line 2202 of long.csv has 'oops'.*skip_rows=2202"
    with pytest.raises(ct.InputError, match=message) as caught:
        read(tmp_path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == ("long.csv", 2202, "float")
    assert (error.parameter, str(error)) == ("missing", str(caught.value))
    assert len(read(tmp_path, skip_rows=[2202])[0]) == 2999


def five_files(folder, usual, second, fourth=None):
    """Files of one piece each. The sample is the first, third and last, whose x is `usual`."""
    cells = [usual, second, usual, fourth or usual, usual]
    rows = ["".join(f'"{cell}",{"k" * 600}\n' for cell in own.split("|")) for own in cells]
    files = {f"parts/{at}.csv": "x,y\n" + text for at, text in enumerate(rows)}
    return write(folder, files | {"whole.csv": "x,y\n" + "".join(rows)}) / "parts"


@pytest.mark.parametrize(
    "cells",
    [
        ("1|2", "2.5|NA"),
        ("|", "1.5|2", "3|"),
        ("|NA", "7|8", "a|b"),
        ("|", "03/04/2024|", "13/04/2024|"),
        ("Oslo|Oslo", "paris|Rome", "Paris|Paris|oslo"),
        ("TRUE|FALSE", "|TRUE"),
        ("TRUE|FALSE", "maybe|TRUE"),
        ("1,5|2", "1.234|7"),
        ("13/04/2024|", "03/04/2024|05/04/2024"),
        ("12 kg|3 kg", "4|5 kg"),
    ],
)
def test_what_the_sample_lacks_is_read_as_in_one_file(tmp_path, large, cells):
    table, notes = read(folder := five_files(tmp_path, *cells))
    whole = read_source(tmp_path / "whole.csv")
    assert len(sources(folder)) == 5
    assert_same(table, whole.table)
    assert sorted(notes) == sorted(map(note_text, whole.notes))


@pytest.mark.parametrize(
    ("usual", "second", "options"),
    [
        ("120|350", "450|007", {"categorical": "x"}),
        ("1|2", "3|few", {"missing": "few"}),
        ("1,234|2", "3|1,5", {"decimal": ","}),
        ("12%|15%", "0|15", {"skip_rows": 3}),
        ("1 kg|2 kg", "|3 lbs", {"skip_rows": 3}),
    ],
)
def test_a_piece_that_contradicts_the_sample_is_refused(tmp_path, large, usual, second, options):
    folder, [(keyword, value)] = five_files(tmp_path, usual, second), options.items()
    with pytest.raises(ct.InputError, match=f"Line 3 of 1.csv .* 'x'.*{keyword}={value!r}"):
        read(folder)
    assert len(read(folder, **options)[0]) == (5 if keyword == "skip_rows" else 10)


def test_a_line_in_a_late_piece_has_its_number_in_the_file(tmp_path, large):
    write(tmp_path, {"t.csv": "x,y\n" + "1,2\n" * 3000 + "3,\0\n" + "1,2\n" * 3000})
    with pytest.raises(ct.InputError, match=r"t\.csv. Line 3002 has a zero byte"):
        read(tmp_path, encoding="utf-8")


@pytest.mark.parametrize("second", ["3|4", "3|4.5", "|4", "3|four", "3|4 kg"])
def test_pieces_are_written_to_parquet_as_one_file_is(tmp_path, large, second):
    five_files(tmp_path, "1|2", second)
    model, written = [Column("y", Kind.NOMINAL, ("k",))], []
    for name, runner in ("parts", InPieces), ("whole.csv", Partitions):
        with open_files(list_files([tmp_path / name]), ReadOptions(), model, runner) as pieces:
            write_rows(pieces, lambda _: ({}, None), tmp_path / "out.parquet")
        written.append(parquet.read_table(tmp_path / "out.parquet").to_pandas())
    pd.testing.assert_frame_equal(*written)


def test_a_file_and_a_folder_are_large_from_the_same_size(tmp_path, tune):
    text = "x,y\n" + "1,2\n" * 999
    write(tmp_path, {"a/1.csv": text, "a/2.csv": text, "b.csv": text * 2})
    write(tmp_path, {"c.csv.gz": gzip.compress(text.encode() * 2)})
    for limit in 7999, 8000:
        tune(large_bytes=limit)
        found = [list_files([path]).is_big_on_disk for path in tmp_path.iterdir()]
        assert found == [limit < 8000] * 3


def test_parquet_files_equal_one(tmp_path, size):
    columns = {"n": [1, 2, 3, 4], "gaps": [1, 2, 3, None], "ok": [True, False, None, True]}
    halves = {f"parts/{at}.pq": {k: v[at : at + 2] for k, v in columns.items()} for at in (0, 2)}
    write(tmp_path, halves | {"whole.pq": columns})
    pd.testing.assert_frame_equal(read(tmp_path / "parts")[0], ct.read_table(tmp_path / "whole.pq"))
    last = sources(tmp_path / "parts")[-1]
    assert (last.file(len(last.table) - 1), last.line(len(last.table) - 1)) == ("2.pq", 2)


def test_a_column_without_a_heading_may_be_empty_in_one_file(tmp_path, size):
    write(tmp_path, {"a.csv": ",x,y\n,1,2\n,3,4\n", "b.csv": ",x,y\np,5,6\nq,7,8\n"})
    assert read(tmp_path)[0]["column 1"].fillna("").tolist() == ["", "", "p", "q"]


def test_files_without_a_header(tmp_path, size):
    write(tmp_path, {"a.csv": "1,,x\n2,,y\n", "b.csv": "3,4,z\n"})
    table, _ = read(tmp_path, header_row=0)
    assert table.fillna(0).to_dict("list") == {"x0": [1, 2, 3], "x1": [0, 0, 4], "x2": [*"xyz"]}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_folders_give_columns(tmp_path, size, suffix):
    def part(n):
        return f"n\n{n}\n" if suffix == "csv" else {"n": [n]}

    folders = ["year=2023/city=New%20York", "year=2024/city=__HIVE_DEFAULT_PARTITION__"]
    write(tmp_path, {f"{folder}/part-0.{suffix}": part(n) for n, folder in enumerate(folders)})
    write(tmp_path, {f"_temporary/part-0.{suffix}": part(9)})
    expected = {"n": [0, 1], "year": [2023, 2024], "city": ["New York", ""]}
    for path in tmp_path, tmp_path / "**" / f"*.{suffix}":
        assert read(path)[0].fillna("").to_dict("list") == expected


def test_parquet_types_are_widened_to_hold_every_file(tmp_path, size):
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


def test_a_huge_row_group_is_cut_up(tmp_path, large):
    table = pd.DataFrame(np.random.default_rng(0).random((1000, 2)), columns=["a", "b"])
    table.to_parquet(tmp_path / "t.parquet")
    assert max(len(source.table) for source in sources(tmp_path)) < 200
    assert_same(read(tmp_path, skip_rows=[700])[0], table.drop(699).reset_index(drop=True))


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
        ({"a.pq": {"x": [1]}, "b.pq": b"PAR1\0\0"}, "b.pq. .* damaged"),
        ({"a.csv": "x,y\n1,2\n", "b.csv": "x,y\n1,2\n3,4\n5,6\n7,8,9\n"}, "b.csv. Line 5 has more"),
        ({"a.csv": "x,y\n", "b.csv": "\n"}, "no rows"),
        ({"a.pq": {"x": [1]}, "_delta_log/0.json": "{}"}, "Delta table"),
        ({"a.csv": "x,y\n1,2\n", "b.csv": ",x,y\n0,1,2\n"}, r"b.csv .* adds '\(no heading"),
        ({"_SUCCESS": ""}, "no files"),
    ],
)
def test_files_that_do_not_make_a_table(tmp_path, size, files, message):
    with pytest.raises(ct.InputError, match=message):
        read(write(tmp_path, files))
