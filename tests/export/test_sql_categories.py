"""A category matches as in `predict`, whatever type holds it in the database."""

import math

import numpy as np
import pandas as pd
import pytest
from hand_built import Split, build

import cleartree as ct
from cleartree.tree.nodes import SPREAD
from cleartree.tree.schema import Column, Kind

UNSEEN, BLANK = "unseen", "blank"

# A column's type and values, and the number that each value stands for.
ANYWHERE = [
    ("INTEGER", [1, 0, 2, -1, None], [1, 0, 2, UNSEEN, BLANK]),
    ("FLOAT8", [1.0, 0.0, 2.0, math.nan, 0.5], [1, 0, 2, BLANK, UNSEEN]),
    ("DECIMAL(5, 2)", [1, 0, 2, 20, None], [1, 0, 2, UNSEEN, BLANK]),
    ("BOOLEAN", [True, False, True, False, None], [1, 0, 1, 0, BLANK]),
    ("TEXT", ["1", "0", "other", "2d", None], [1, 0, UNSEEN, UNSEEN, BLANK]),
    ("CHAR(5)", ["1", "0", "2", "other", None], [1, 0, 2, UNSEEN, BLANK]),
]
ENUM = ["1", "0", "2", "other", None], [1, 0, 2, UNSEEN, BLANK]
OWN = {
    "duckdb": [("ENUM('2', 'other', '1', '0')", *ENUM)],
    "mysql": [
        ("ENUM('2', 'other', '1', '0')", *ENUM),
        ("VARBINARY(5)", *ENUM),
        ("BIT(8)", [1, 0, 2, 200, None], [1, 0, 2, UNSEEN, BLANK]),
    ],
    "spark": [("BINARY", *ENUM)],
}


def by_category(categories, answers):
    """A tree that gives each category's answer, or says that the value is unseen or blank."""
    classes, size = (*map(str, answers), UNSEEN, BLANK), len(categories)
    leaves = [tuple(row) for row in np.eye(size + 2)]
    table = {code: code for code in range(size)}
    root = Split(0, leaves, table=table, unlisted=size, missing=size + 1)
    return build([Column("c", Kind.NOMINAL, categories)], classes, root)


@pytest.mark.parametrize(
    "categories", [(0, 1, 2), ("0", "1", "2"), (0, 1, 2, 0.25), (0, 1, 2, "x")]
)
def test_digits_match_in_a_column_of_any_type(database, categories):
    kinds, values, expected = zip(*ANYWHERE, *OWN.get(database.name, []), strict=True)
    names = [f"c{at}" for at in range(len(kinds))]
    X = pd.DataFrame(dict(zip(names, values, strict=True)), dtype=object).astype({"c1": float})
    exports = [{"feature_names": [name]} for name in names]
    model = by_category(categories, categories)
    found = database.run_each(model, X, exports, dict(zip(names, kinds, strict=True)))
    assert dict(zip(kinds, found, strict=True)) == {
        kind: list(map(str, answers)) for kind, answers in zip(kinds, expected, strict=True)
    }


@pytest.mark.parametrize(
    "categories", [(False, True), ("False", "True"), ("FALSE", "TRUE"), ("false", "true")]
)
def test_booleans_match_as_words_and_as_digits(database, categories):
    X = pd.DataFrame({"b": [True, False], "i": [1, 0], "t": ["True", "False"]})
    exports = [{"feature_names": [name]} for name in X]
    assert database.run_each(by_category(categories, "FT"), X, exports) == [["T", "F"]] * 3


def test_spark_matches_without_ansi_mode(connect):
    spark = connect("spark")
    spark.execute("SET spark.sql.ansi.enabled = false")
    try:
        test_digits_match_in_a_column_of_any_type(spark, ("0", "1", "2"))
    finally:
        spark.execute("RESET spark.sql.ansi.enabled")


def test_text_matches_a_number_by_what_it_says(engine):
    X = pd.DataFrame({"c": ["007", "7.00", "+7", "7e0", " 7", "TRUE", ".5", "7 days", "", "1e999"]})
    expected = ["7"] * 5 + ["1", "0.5"] + [UNSEEN] * 3
    assert engine.run(by_category((0.5, 1, 7), (0.5, 1, 7)), X) == expected


def test_a_float32_category_matches_in_a_float32_column(database):
    narrow = tuple(np.float32([0.1, 1 / 3]).tolist())
    X = pd.DataFrame({"c": [*narrow, 0.3]})
    assert database.run(by_category(narrow, "ab"), X, {"c": "REAL"}) == ["a", "b", UNSEEN]


def test_words_match_in_a_padded_column(database):
    X = pd.DataFrame({"c": ["a", "${x}", "other", None]})
    found = database.run(by_category(("a", "${x}"), "ab"), X, {"c": "CHAR(5)"})
    assert found == ["a", "b", UNSEEN, BLANK]


@pytest.mark.parametrize("database", ["postgres", "spark"], indirect=True)
def test_words_that_were_read_with_their_padding_match(database):
    model, X = by_category(("a    ", "bb   "), "ab"), pd.DataFrame({"c": ["a", "bb", "b"]})
    assert database.run(model, X, {"c": "CHAR(5)"}) == ["a", "b", UNSEEN]
    assert database.run(model, X) == [UNSEEN] * 3


def test_a_word_outside_an_order_of_numbers_is_blank(database):
    root = Split(0, [(3, 0), (0, 1)], threshold=0, missing=SPREAD)
    model = build([Column("c", Kind.ORDERED, (0, 1, 2))], (0, 1), root)
    X = pd.DataFrame({"c": ["0", "2", "other"]})
    assert database.run(model, X, output="probability", positive=1) == [0, 1, 0.25]


@pytest.mark.parametrize("charset", ["gbk", "latin1", "utf8mb3", "utf8mb4"])
def test_mysql_matches_over_any_connection(connect, charset):
    mysql, categories = connect("mysql"), ("男", "é", "😀\\", "a\\")
    mysql.load(pd.DataFrame({"c": [*categories, "e"]}))
    sql = ct.export_sql(by_category(categories, ["é\\", "é", "c", "d"]), "mysql")
    mysql.connection.set_character_set(charset)
    try:
        found = mysql.query(f"SELECT {sql} FROM t ORDER BY place")
    finally:
        mysql.connection.set_character_set("utf8mb4", "utf8mb4_general_ci")
    assert found == [("é\\",), ("é",), ("c",), ("d",), (UNSEEN,)]
