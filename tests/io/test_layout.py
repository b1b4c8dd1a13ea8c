import gzip
import io
import sys
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from cleartree import InputError, read_table
from cleartree.io import content, read_source, workbook
from cleartree.io.long_text import TEXT
from cleartree.tree.schema import Column

HEADER, ROWS = "team,age,pay|", "red,31,1.5|blue,42,2.25|red,53,4|"
CLEAN = {"team": ["red", "blue", "red"], "age": [31, 42, 53], "pay": [1.5, 2.25, 4]}


@pytest.mark.parametrize(
    "text",
    [
        "Staff list||" + HEADER + ROWS,
        "Exported by,Ann|Rows,3||" + HEADER + ROWS,
        "# made by Ann, today, at home|" + HEADER + ROWS,
        "Who,Figures,|" + HEADER + ROWS,
        "team,Figures,|,age,pay|" + ROWS,
        HEADER + ",years,EUR|" + ROWS,
        HEADER + ",-,-|" + ROWS,
        HEADER + "---,---,---|" + ROWS,
        HEADER + ROWS + "Total,126,7.75",
        HEADER + ROWS + "合计,,",
        HEADER + ROWS + "|Source: the staff office",
        HEADER + "red,31,1.5|blue,42,2.25|Subtotal,73,3.75|red,53,4",
        HEADER + "red,31,1.5||Second site|" + HEADER + "blue,42,2.25|,,|red,53,4",
        (HEADER + ROWS).replace("|", ",|"),
        HEADER + ROWS.replace("|", ",|"),
        (HEADER + ROWS).replace(",", " ,, "),
        "sep=;|" + (HEADER + ROWS).replace(",", ";").replace(".", ","),
    ],
)
def test_what_surrounds_a_table_is_skipped(csv, text):
    assert read_table(csv(text)).to_dict("list") == CLEAN


@pytest.mark.parametrize("last", ["Total,20,3", "average,42,9", "Bob,,", ",,7"])
def test_a_last_row_of_data_stays(csv, last):
    assert len(read_table(csv(HEADER + "Total,1,2|" + ROWS + last))) == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,a|1,2,3", "Line 1 gives two columns the name 'a'"),
        (HEADER + ROWS + "dark, red,20,3", "Line 5 has more cells"),
        ('a,b|1,"x|2,y|3,z', "Line 2 opens a quotation mark"),
        ("a,b|" + "1,x|" * 500 + '1,"x|2,y|3,"z"|', "Line 502 opens a quotation mark"),
        (ROWS, "Line 1 looks like data.*header_row=0"),
        (HEADER, "no rows"),
        ("", "empty"),
        ("<html><table>", "HTML"),
        ("a,b|1," + "x" * 100_001, "Line 2 has a cell of over 100,000"),
        ("a," * 50_001, "the limit is 50,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_message_names_the_cause(csv, text, message):
    with pytest.raises(InputError, match=message):
        read_table(csv(text))


def test_headers(csv):
    assert list(read_table(csv(ROWS), header_row=0)) == ["x0", "x1", "x2"]
    assert list(read_table(csv("land,2019,2020|a,5,7|b,9,1"))) == ["land", "2019", "2020"]
    assert list(read_table(csv(",a,b|0,1,x|1,2,y"))) == ["column 1", "a", "b"]
    with pytest.raises(InputError, match="Did you mean 'team'"):
        read_table(csv(HEADER + ROWS), target="taem")


def test_lines_count_breaks_inside_cells(csv):
    source = read_source(csv('Title|a,b|1,"x|y"||2,z'))
    assert [source.line(0), source.line(1)] == [3, 6]


def test_gzip_on_standard_input(monkeypatch):
    packed = gzip.compress((HEADER + ROWS).replace("|", "\r\n").encode("utf-16"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert read_table("-").to_dict("list") == CLEAN


def test_unpacked_sizes_are_limited(tmp_path, xlsx, monkeypatch):
    monkeypatch.setattr(content, "GZIP_ALLOWANCE", 1000)
    monkeypatch.setattr(workbook, "LARGEST_WORKBOOK", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"0" * 10**6))
    for path in tmp_path / "a.gz", xlsx(a=[["x"], [1]]):
        with pytest.raises(InputError, match="unpacks to"):
            read_table(path)


def test_the_sheet_is_the_only_one_that_fits(xlsx):
    path = xlsx(about=[["Read me"]], old=[["x", "z"], [1, 2]], new=[["x", "y"], [3, 4]])
    assert read_table(path, target="y")["x"][0] == 3
    assert read_source(path, columns=[Column("z")]).name == "book.xlsx [old]"
    assert read_table(path, sheet="NEW").equals(read_table(path, sheet=2))
    with pytest.raises(InputError, match=r"'old', 'new'.*with sheet"):
        read_table(path, target="x")


def test_a_merged_cell_covers_its_rows(xlsx):
    path = xlsx("A2:A3", data=[["team", "x"], ["red", 1], [None, 2], ["blue", 3]])
    assert read_table(path)["team"].tolist() == ["red", "red", "blue"]


def test_arff_keeps_its_declarations(csv):
    text = "% hi|@relation r|@attribute 'a b' {z,'?',1}|@attribute n real|@data|'?',?|?,2|{1 5}"
    table = read_table(csv(text, name="t.arff"))
    assert table["a b"].cat.categories.tolist() == ["z", "?", "1"]
    assert table["a b"].cat.codes.tolist() == [1, -1, 0]
    assert table["n"].tolist()[1:] == [2, 5]
    with pytest.raises(InputError, match="Line 9 has 'q'"):
        read_table(csv(text + "|q,1", name="t.arff"))


def test_parquet_keeps_its_types(tmp_path):
    table = pd.DataFrame(
        {
            "code": ["1", "NA"],
            "small": pd.array([1, 2], dtype="float32"),
            "big": pd.array([2**60 + 1, None], dtype="Int64"),
            "size": pd.Categorical(["s", "m"], ["s", "m", "l"], ordered=True),
        }
    ).astype({"code": TEXT})
    table.to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet"), table)


def test_ods(tmp_path):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    rows = "".join(
        f"<table:table-row><table:table-cell {cell}</table:table-cell></table:table-row>"
        for cell in (
            'office:value-type="string"><text:p>x</text:p>',
            'office:value-type="float" office:value="1.5">',
        )
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="s">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert read_table(tmp_path / "t.ods").to_dict("list") == {"x": [1.5]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + ROWS + "red,2.5", "Line 5 has 2 of the 3 cells, so '2.5' could belong under"),
        (HEADER + ROWS + "44,2", "Line 5 has 2 of the 3"),
        ("a,b,c|1,1,0|0,1,1|1,0|", "under 'b' or 'c'.*skip_rows=4"),
        ("x,size,ok|1,big,yes|2,small,no|3,big|4,big|5,no|6,small", "Line 6 has 2"),
    ],
)
def test_a_short_row_that_may_have_slipped_is_refused(csv, text, message):
    with pytest.raises(InputError, match=message):
        read_table(csv(text))


@pytest.mark.parametrize("short", ["red,60|", "blue|", "red,60|red,4|blue,31|green|"])
def test_a_row_that_only_omits_closing_blanks_is_filled(csv, short):
    table = read_table(csv(HEADER + short + ROWS))
    assert table["pay"].isna().sum() == short.count("|")


def test_a_formula_with_no_result_is_refused_where_it_is_needed(xlsx, tmp_path):
    rows = [[None, "a", "b"], [None, 1, 2], [None, 2, "=B3*2"], [None, 4, 8]]
    path = xlsx(about=[["=1+1"]], data=rows)
    with pytest.raises(InputError, match="Cell C3, in column 'b', has a formula that was never"):
        read_table(path, target="a")
    assert read_table(path, target="a", skip_rows=[3])["b"].tolist() == [2, 8]
    assert read_source(path, columns=[Column("a")]).table["a"].tolist() == [1, 2, 4]
    total = xlsx(data=[["team", "x"], ["a", 1], ["b", 2], ["Total", "=SUM(B2:B3)"]])
    assert read_table(total)["x"].tolist() == [1, 2]


def test_saved_results_are_read_but_placeholder_zeros_are_not(tmp_path):
    def saved(*results):
        with xlsxwriter.Workbook(tmp_path / "f.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["a", "b"])
            for row, result in enumerate(results, 1):
                sheet.write(row, 0, row * 3)
                sheet.write_formula(row, 1, f"=A{row + 1}-3", None, result)
        return tmp_path / "f.xlsx"

    assert read_table(saved(0, 3))["b"].tolist() == [0, 3]
    with pytest.raises(InputError, match="Cell B2"):
        read_table(saved(0, 0))


@pytest.mark.parametrize(
    ("last", "read"), [("K-7", "K-7"), ("", None), (" K-7", "K-7"), ("?", None), ("key-1", "KEY-1")]
)
def test_a_long_column_of_codes_is_cleaned_like_a_short_one(csv, last, read):
    codes = [f"KEY-{number}" for number in range(10_002)]
    table = read_table(csv("id,x|" + "".join(f"{code},1|" for code in [*codes, last])))
    pd.testing.assert_series_equal(table["id"], pd.Series([*codes, read], dtype=TEXT, name="id"))


def test_a_name_typed_under_an_ascii_locale_is_found(csv):
    typed = "离职".encode().decode("ascii", "surrogateescape")
    assert list(read_table(csv("x,离职|1,是|2,否"), target=typed)) == ["x", "离职"]
