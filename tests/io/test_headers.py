"""Tables with no header or several header rows, row names, and columns parted by spaces."""

import csv as csv_module
import io
import random

import openpyxl
import pandas as pd
import pytest

import cleartree as ct
from cleartree import InputError, read_table
from cleartree.io import NoteKind, read_source

RNG = random.Random(0)
NAMES = ["colour", "size", "kg", "verdict"]
ROWS = [
    [
        RNG.choice(["red", "green", "blue"]),
        RNG.choice(["large", "small"]),
        kg,
        "keep" if kg > 50 else "drop",
    ]
    for kg in RNG.sample(range(5, 120), 40)
]
TABLE = pd.DataFrame(ROWS, columns=NAMES)
WORDS = [[colour, size, verdict] for colour, size, _, verdict in ROWS]
TICKS = [
    [n, RNG.choice(["Email", None]), RNG.choice(["Phone", None]), row[3]]
    for n, row in enumerate(ROWS)
]
TWICE = [[row[2], row[0], row[2] + 3, row[1], row[3]] for row in ROWS]
IMPORT = '{"ImportId":"QID1"}'


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path, xlsx):
    def save(rows):
        if request.param == "xlsx":
            return xlsx(data=[[None if cell == "" else cell for cell in row] for row in rows])
        with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
            csv_module.writer(file).writerows(rows)
        return tmp_path / "t.csv"

    return save


def cells(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        WORDS,
        [["sunny", "no"], ["rain", "no"], ["sunny", "yes"], ["rain", "yes"]],
        [[f"message number {n}", row[3]] for n, row in enumerate(ROWS)],
        [[row[2] / 10, n / 4, int(row[2] > 50)] for n, row in enumerate(ROWS)],
        [["红绿"[row[2] % 2], row[2], "留弃"[row[2] > 50]] for row in ROWS],
    ],
)
@pytest.mark.parametrize("named", [True, False])
def test_names_that_recur_in_their_columns_are_data(saved, rows, named):
    with pytest.raises(InputError, match=r"Line 1 looks like data.*header_row=0"):
        read_table(saved(rows), target=str(rows[0][-1]) if named else None)
    assert cells(read_table(saved(rows), header_row=0)) == rows


@pytest.mark.parametrize(
    ("header", "rows", "names"),
    [
        (
            "Before,,After,,verdict|kg,colour,kg,colour,",
            TWICE,
            "Before kg,Before colour,After kg,After colour,verdict",
        ),
        (
            "Before,Before,After,After,verdict|kg,colour,kg,colour,verdict",
            TWICE,
            "Before kg,Before colour,After kg,After colour,verdict",
        ),
        (
            "体检表|治疗前,,治疗后,,结论|体重,颜色,体重,颜色,",
            TWICE,
            "治疗前 体重,治疗前 颜色,治疗后 体重,治疗后 颜色,结论",
        ),
        ("2023,,2024,,|kg,tag,kg,tag,verdict", TWICE, "2023 kg,2023 tag,2024 kg,2024 tag,verdict"),
        (
            "Trial,,,,verdict|Before,,After,,|kg,tag,kg,tag,",
            TWICE,
            "Trial Before kg,Trial Before tag,Trial After kg,Trial After tag,verdict",
        ),
        (
            "verdict,Sales,,Cost,|,2023,2024,2023,2024",
            [[row[3], row[2], n, n + 7, row[2] * 2] for n, row in enumerate(ROWS)],
            "verdict,Sales 2023,Sales 2024,Cost 2023,Cost 2024",
        ),
        ("Looks,,verdict|colour,size,", WORDS, "colour,size,verdict"),
        (
            "Rate the meal,,Would you return?|Food,Staff,Response",
            WORDS,
            "Rate the meal Food,Rate the meal Staff,Would you return?",
        ),
        (
            "Respondent ID,How to reach you,,Would you return?|,Email,Phone,Response",
            TICKS,
            "Respondent ID,How to reach you Email,How to reach you Phone,Would you return?",
        ),
        (
            "Colour,Size,Weight,Verdict|Response,Response,Open-Ended Response,Response",
            ROWS,
            "Colour,Size,Weight,Verdict",
        ),
        (
            "ID,Rank,,Return?|,1,2,Response",
            [[n, n % 3, n % 4, row[3]] for n, row in enumerate(ROWS)],
            "ID,Rank 1,Rank 2,Return?",
        ),
        ("请评价,,还会再来吗？|菜品,服务,回答", WORDS, "请评价 菜品,请评价 服务,还会再来吗？"),
        (
            "StartColour,Q1,Duration,Q2|Start Colour,How big?,Duration,Keep it?|"
            + ",".join([IMPORT] * 4),
            ROWS,
            "Start Colour,Q1 How big?,Duration,Q2 Keep it?",
        ),
        (f"Q1,Q2,Q3|Colour,Size,Keep|{','.join([IMPORT] * 3)}", WORDS, "Q1 Colour,Q2 Size,Q3 Keep"),
        ("Q1,Q2,Q3|颜色,大小,是否保留？", WORDS, "Q1 颜色,Q2 大小,Q3 是否保留？"),
    ],
)
@pytest.mark.parametrize("named", [True, False])
def test_names_are_joined_from_header_rows(saved, header, rows, names, named):
    names = names.split(",")
    path = saved([line.split(",") for line in header.split("|")] + rows)
    table = read_table(path, target=names[-1] if named else None)
    assert (list(table), cells(table)) == (names, rows)
    assert NoteKind.JOINED_NAMES in [note.kind for note in read_source(path).notes]


def test_a_title_over_questions_is_no_part_of_their_names(csv):
    assert list(read_table(csv("Made by,Ann|Q1,Q2|1,5|2,7|4,9"), target="Q2")) == ["Q1", "Q2"]


def test_a_row_of_descriptions_is_skipped(saved):
    labels = ["Colour of the box", "Size of the box", "Verdict"]
    table = read_table(saved([["v1", "v2", "v3"], labels, *WORDS]))
    assert (list(table), cells(table)) == (["v1", "v2", "v3"], WORDS)


@pytest.mark.parametrize("target", ["Q3", "Keep it?", "Q3 Keep it?"])
def test_any_of_a_columns_headings_names_it(run, saved, target):
    path = saved(
        [["Q1", "Q2", "Q3"], ["Colour?", "Kg?", "Keep it?"], [IMPORT] * 3]
        + [row[1:] for row in ROWS]
    )
    assert "Joined the column names from 3 rows" in "".join(
        vars(run("fit", path, "--target", target, "--out", "out")).values()
    )
    written = pd.read_csv(io.StringIO(run("predict", "out/model.json", path).out))
    assert (written["prediction"] == TABLE["verdict"]).mean() > 0.9


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "Email", "Phone", "verdict"], *TICKS],
        [["Email", "Phone", "verdict"], *[row[1:] for row in TICKS]],
        [["colour", "size", "verdict"], ["purple", "enormous", "undecided"], *WORDS],
        [["Q1", "Q2", "Q3"], ["purple", "enormous", "undecided"], *WORDS],
        [["Which colour?", "How big?", "Keep it?"], ["red", "Why do you ask?", "keep"], *WORDS],
        [["colour", "size", "verdict"], *WORDS, ["red", "size", "verdict"]],
        [["colour", "size", "kg", "verdict"], ["red", None, None, None], *ROWS],
    ],
)
def test_an_ordinary_header_stays_one_row(saved, rows):
    table = read_table(saved(rows), target=rows[0][1])
    assert [list(table), *cells(table)] == rows


@pytest.mark.parametrize("mark", ["\t", " ", ",", ";"])
@pytest.mark.parametrize("quoting", [csv_module.QUOTE_NONNUMERIC, csv_module.QUOTE_MINIMAL])
@pytest.mark.parametrize("label", ["{}", "Mazda RX{}"])
def test_a_header_one_name_short_means_row_names(csv, mark, quoting, label):
    text = io.StringIO()
    named = [[label.format(n), *row] for n, row in enumerate(ROWS, 1)]
    csv_module.writer(text, delimiter=mark, quoting=quoting).writerows([NAMES, *named])
    table = read_table(path := csv(text.getvalue()))
    assert (list(table), cells(table[NAMES])) == (["column 1", *NAMES], ROWS)
    assert "column 1" not in ct.export_text(ct.fit_table(path, "verdict").model)


@pytest.mark.parametrize(
    "text",
    [
        "name,pay|Ann,2,5|Bob,3,75",
        "name,age|Lee, Ann,31|Ray, Bob,42",
        "id,team|1,red,yes|2,red,no",
        "start kg team|2024-01-01 10:00 5 a|2024-01-02 11:00 7 b|2024-01-03 9:00 7 b",
    ],
)
def test_a_cell_too_many_in_every_row_need_not_be_a_row_name(csv, text):
    with pytest.raises(InputError, match="Line 2 has more cells"):
        read_table(csv(text))


SPACED = TABLE.replace({"red": "dark red", "blue": None}).rename(columns={"kg": "net kg"})
CHINESE = SPACED.replace({"dark red": "深红色", "green": "绿"}).rename(columns={"colour": "颜色"})


def padded(table, width=len, gap="  "):
    rows = [[str(cell or "") for cell in row] for row in [list(table), *cells(table)]]
    return "\n".join(gap.join(cell + " " * (9 - width(cell)) for cell in row) for row in rows)


@pytest.mark.parametrize(
    ("text", "table"),
    [
        (TABLE.to_csv(sep=" ", index=False), TABLE),
        (TABLE.to_csv(sep="，", index=False), TABLE),
        (TABLE.to_csv(sep="；", index=False), TABLE),
        (TABLE.to_csv(sep="\u3000", index=False), TABLE),
        (TABLE.to_csv(sep=" ", index=False, lineterminator=" \r\n"), TABLE),
        ("# Weighed, and judged\n" + TABLE.to_csv(sep=" ", index=False), TABLE),
        (TABLE[NAMES[2:]].to_csv(sep=" ", index=False), TABLE[NAMES[2:]]),
        (
            TABLE.assign(kg=TABLE.kg + 0.5).to_csv(sep=" ", index=False, decimal=","),
            TABLE.assign(kg=TABLE.kg + 0.5),
        ),
        (SPACED.fillna("x").to_csv(sep=" ", index=False), SPACED.fillna("x")),
        (TABLE.to_string(index=False), TABLE),
        (SPACED.fillna("x").to_csv(index=False).replace(",", "  "), SPACED.fillna("x")),
        (TABLE.drop(columns="kg").to_csv(sep=" ", index=False), TABLE.drop(columns="kg")),
        (TABLE.to_string(), TABLE.reset_index(names="column 1")),
        (SPACED.fillna("").to_string(index=False), SPACED),
        (SPACED.fillna("").to_string(), SPACED.reset_index(names="column 1")),
        (
            padded(TABLE)
            .replace("  keep", "\tkeep")
            .replace("  drop", "\tdrop")
            .replace("  verd", "\tverd"),
            TABLE,
        ),
        ("Parcels in May\n\n" + padded(SPACED), SPACED),
        (padded(SPACED).replace("\n", "\n" + "---------  " * 4 + "\n", 1), SPACED),
        (padded(CHINESE), CHINESE),
        (padded(CHINESE, lambda cell: len(cell.encode("gbk"))), CHINESE),
    ],
    ids=range(20),
)
def test_other_delimiters(csv, text, table):
    read = read_table(csv(text))
    assert (list(read), cells(read)) == (list(table), cells(table))


@pytest.mark.parametrize(
    "text",
    [
        padded(SPACED),
        TABLE.to_csv(sep="\t", index_label=False),
        "Looks,,Weight,Keep it?\ncolour,size,Response,verdict\n"
        + TABLE.to_csv(header=False, index=False),
    ],
    ids=["aligned", "row names", "survey"],
)
def test_a_folder_of_such_files_is_one_table(run, csv, tmp_path, text):
    (tmp_path / "data").mkdir()
    for name in "ab":
        csv(text, name=f"data/{name}.csv")
    run("fit", "data", "--target", "verdict", "--test", 0, "--out", "out")
    written = pd.read_csv(io.StringIO(run("predict", "out/model.json", "data").out))
    assert written["prediction"].tolist() == TABLE["verdict"].tolist() * 2


def test_large_aligned_files_keep_their_columns(csv):
    table = pd.concat([SPACED] * 10)
    assert cells(read_table(csv(padded(table)))) == cells(table)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("full name|Ann Lee|Bob Ray|Cy Young", ["full name"]),
        ("start time|2024-01-01 10:00|2024-01-02 11:00", ["start time"]),
        ("address|12 Elm Street|7 Oak Road|9 Mill Lane", ["address"]),
        ("net weight|12 kg|15 kg", ["net weight"]),
        ("Staff list|full name,age|Ann Lee,31|Bob Ray,42", ["full name", "age"]),
        ("Staff list|name,age|Ann,31|Bob,42", ["name", "age"]),
        ("name, age, pay, team|Ann, 31, 5, a|Bob, 42, 6, b", ["name", "age", "pay", "team"]),
        ("full name\tage|Ann Lee\t31|Bob Ray\t42", ["full name", "age"]),
    ],
)
def test_lookalikes_keep_their_columns(csv, text, names):
    assert list(read_table(csv(text))) == names


@pytest.mark.parametrize("mark", [":", "~", "、"])
def test_an_unusual_delimiter_is_named(run, csv, mark):
    path = csv(TABLE.to_csv(sep=mark, index=False))
    assert f"--delimiter '{mark}'" in run("fit", path, "--target", "verdict", code=2).err
    assert cells(read_table(path, delimiter=mark)) == ROWS


def test_hidden_rows_are_used_and_counted(run, xlsx):
    book = openpyxl.load_workbook(path := xlsx(data=[["Parcels"], NAMES, *ROWS]))
    for number in 1, 4, 9, 500:
        book.active.row_dimensions[number].hidden = True
    book.save(path)
    assert cells(read_table(path)) == ROWS
    said = "".join(vars(run("fit", path, "--target", "verdict")).values())
    assert "Read 2 rows that the sheet hides or filters out (lines 4, 9)." in said
