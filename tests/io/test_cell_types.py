import pandas as pd
import pytest

from cleartree import InputError, read_table
from cleartree.io import Note, NoteKind, read_source
from cleartree.text.file_notes import note_text
from cleartree.tree.schema import Column, Kind

T = pd.Timestamp


def values(series):
    return [None if pd.isna(value) else value for value in series]


@pytest.fixture
def column(csv):
    """A file whose column x holds the cells between the bars."""

    def write(cells, delimiter=","):
        rows = [f'"{cell}"{delimiter}k' for cell in cells.split("|")]
        return csv("|".join([f"x{delimiter}y", *rows]))

    return write


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("NA|None|red|?", ["NA", "None", "red", None]),
        ("1|NA|N/A|?|-|#N/A|  |2", [1, *[None] * 6, 2]),
        ("2024-01-02|NA|-", [T("2024-01-02"), None, None]),
        ("00123|123|NA", ["00123", "123", None]),
        ("110101199003074518|110101199003074519", ["110101199003074518", "110101199003074519"]),
        ("|-12||3", [None, -12, None, 3]),
        ("|12|012", [None, "12", "012"]),
        ("Don't|Don’t|Don't|ＩＴ  desk.|IT desk|IT desk", ["Don't"] * 3 + ["IT desk"] * 3),
        ("1,234.5|2|-1,000", [1234.5, 2, -1000]),
        ("1.234,5|2|1 000", [1234.5, 2, 1000]),
        ("12%|12.3 %|0", [0.12, 0.123, 0]),
        ("１２|３．５", [12, 3.5]),
        ("(5)|−2|3-|+4|1e3", [-5, -2, -3, 4, 1000]),
        ("$1,200|-$3.50", [1200, -3.5]),
        ("12 kg|3kg", [12, 3]),
        ("0|1|2|3+", ["0", "1", "2", "3+"]),
        ("4G|5G", ["4G", "5G"]),
        ("1.2.10|1.3.11", ["1.2.10", "1.3.11"]),
        ("TRUE|false|", [True, False, None]),
        ("13/04/2024|03/04/2024", [T("2024-04-13"), T("2024-04-03")]),
        ("4/13/2024 1:05 PM|4/3/2024", [T("2024-04-13 13:05"), T("2024-04-03")]),
        ("2024年3月4日|2024/3/5", [T("2024-03-04"), T("2024-03-05")]),
        ("05-Jan-24|March 3, 2024", [T("2024-01-05"), T("2024-03-03")]),
        ("2024-01-01T08:00:00.5+08:00", [T("2024-01-01 00:00:00.5")]),
        ("yes|Yes| YES|Yes|no|No", ["Yes"] * 4 + ["no"] * 2),
        ("Very Low|very_low|IT|it|Sales", ["Very Low", "Very Low", "IT", "IT", "Sales"]),
        ("AA|Aa|aa", ["AA", "Aa", "aa"]),
        ("AaBb|aabb|a|A", ["AaBb", "aabb", "a", "A"]),
    ],
)
def test_cells(column, cells, expected):
    assert values(read_table(column(cells))["x"]) == expected


@pytest.mark.parametrize(
    ("cells", "message", "options", "expected"),
    [
        (
            "1|未知|3",
            "Line 3 has '未知' in column 'x'.*missing='未知'",
            {"missing": "未知"},
            [1, None, 3],
        ),
        ("1|2|3|U", "categorical='x'", {"categorical": ["x"]}, ["1", "2", "3", "U"]),
        ("03/04/2024", "'x'.*date_order=", {"date_order": "mdy"}, [T("2024-03-04")]),
        ("1.234|2", "1.234 or 1234.*decimal=", {"decimal": ","}, [1234, 2]),
        ("1 kg|2 kg|500 g", "Line 4 has '500 g'", {"missing": ["500 g"]}, [1, 2, None]),
    ],
)
def test_an_option_settles_what_the_message_names(column, cells, message, options, expected):
    path = column(cells, ";")
    with pytest.raises(InputError, match=message):
        read_table(path)
    assert values(read_table(path, **options)["x"]) == expected


def test_other_columns_settle_the_decimal_mark_and_date_order(csv):
    table = read_table(csv("a;b;c;d|1.234;0,5;03/04/2024;13/04/2024"))
    assert table.iloc[0].tolist() == [1234, 0.5, T("2024-04-03"), T("2024-04-13")]


@pytest.mark.parametrize(("late", "expected"), [("2.5", 2.5), ("007", "007"), ("9" * 18, "9" * 18)])
def test_a_late_cell_decides_too(csv, late, expected):
    table = read_table(csv("x,y|" + "1,0.5|" * 100_000 + f"{late},NA"))
    assert values(table.iloc[-1]) == [expected, None]


def test_a_late_word_is_named_with_its_line(csv):
    with pytest.raises(InputError, match="Line 1002 has 'oops' in column 'y'"):
        read_table(csv("x,y|" + "1,0.5|" * 1000 + "1,oops"))


def test_a_missing_number_matches_by_value(csv):
    assert read_table(csv("a;b|-200,0;-200|1,5;2"), missing=["-200"]).iloc[0].isna().all()


def test_stored_numbers_keep_their_value_beside_decimal_commas(xlsx):
    path = xlsx(data=[["x", "y"], [1.234, "a"], ["2,5", "b"]])
    assert values(read_table(path)["x"]) == [1.234, 2.5]


def test_merging_is_noted(column):
    (note,) = read_source(column("Sales|sales|Sales")).notes
    assert note_text(note) == "In 'x', read 'sales' as 'Sales' (1 cell)."


@pytest.mark.parametrize("kind", NoteKind)
def test_every_note_has_words_in_both_languages(kind):
    note = Note(kind, "x", 2, ("a", "b"), (3, 4))
    assert note_text(note).endswith(".")
    assert note_text(note, "zh").endswith("。")


@pytest.mark.parametrize(
    ("cells", "kind", "categories", "expected"),
    [
        ("1|2", Kind.NOMINAL, ("1", "2", "3+"), ["1", "2"]),
        ("|", Kind.NOMINAL, ("a",), [None, None]),
        ("1.0|2|NA|x", Kind.NOMINAL, (1, 2), [1, 2, None, "x"]),
        ("123.0|NA", Kind.NOMINAL, ("123", "456"), ["123", None]),
        ("true|0", Kind.NOMINAL, (False, True), [True, False]),
        ("YES |maybe|NA", Kind.NOMINAL, ("No", "Yes"), ["Yes", "maybe", "NA"]),
        ("aa|Aa", Kind.NOMINAL, ("AA", "Aa"), ["aa", "Aa"]),
        ("?|T", Kind.ORDERED, ("?", "T"), ["?", "T"]),
        ("007|", Kind.NUMBER, (), [7, None]),
        ("2024-01-02|", Kind.DATE, (), [T("2024-01-02"), None]),
    ],
)
def test_a_model_types_its_columns(column, cells, kind, categories, expected):
    table = read_source(column(cells), columns=[Column("X", kind, categories)]).table
    assert values(table["X"]) == expected


def test_only_a_models_columns_can_fail(csv):
    path = csv("x,n,n,d|1,1,1,03/04/2024|2,未知,2,03/05/2024|3,2,3,")
    assert read_source(path, columns=[Column("x")]).table.shape == (3, 4)
    with pytest.raises(InputError, match="Line 2 has '03/04/2024' in column 'd'"):
        read_source(path, columns=[Column("d")])
