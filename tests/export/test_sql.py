import sqlite3
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hand_built import Split, build, chain, every_kind, fish

import cleartree as ct
from cleartree.export.sql_dialects import DIALECTS
from cleartree.tree.schema import Column, Kind


def stump(column, **test):
    return build([column], ("left", "right"), Split(0, [(2, 0), (0, 1)], missing=1, **test))


def test_a_small_tree_reads_plainly():
    assert ct.export_sql(stump(Column("age"), threshold=0.38), "postgresql", table="hr.staff") == (
        "SELECT *, CASE\n"
        "  WHEN NULLIF(CAST(\"age\" AS FLOAT8), 'NaN') <= 0.38 THEN 'left'\n"
        "  ELSE 'right'\n"
        "END AS prediction\n"
        'FROM "hr"."staff"'
    )


def test_a_misspelt_column_is_an_error_in_sqlite():
    sql = ct.export_sql(stump(Column("age"), threshold=1))
    with pytest.raises(sqlite3.OperationalError, match="no such column: age"):
        sqlite3.connect(":memory:").execute(f"SELECT {sql} FROM (SELECT 1 AS aeg)")


def test_a_select_keeps_the_rows_and_adds_a_column(database):
    database.load(pd.DataFrame({"years": [1, 3]}))
    names = {"class_names": ["young", "old"], "feature_names": {"age": "years"}}
    sql = ct.export_sql(stump(Column("age"), threshold=2), database.name, table="t", **names)
    assert sorted(database.query(sql)) == [(0, 1, "young"), (1, 3, "old")]


def test_float32_and_decimal_columns_are_widened(database):
    model = stump(Column("x"), threshold=0.1)
    narrow = pd.DataFrame({"x": [float(np.float32(0.1))]})
    assert database.run(model, narrow, {"x": "REAL"}) == ["right"]
    decimals = pd.DataFrame({"x": [0.1, 0.101]})
    assert database.run(model, decimals, {"x": "DECIMAL(9, 3)"}) == ["left", "right"]


def test_dates_and_time_zones(database):
    model = stump(Column("d", Kind.DATE), threshold=(date(2024, 3, 1) - date(1970, 1, 1)).days)
    days = pd.DataFrame({"d": ["2024-03-01", "2024-03-02"]})
    assert database.run(model, days, {"d": "DATE"}) == ["left", "right"]
    zoned = pd.DataFrame({"d": ["2024-03-02T07:59:59.9999+08:00", "2024-03-01 19:00:00-05:00"]})
    assert database.run(model, zoned, {"d": "TIMESTAMPTZ"}) == ["left", "right"]


def test_long_codes_stay_distinct(database):
    codes = (2**60, 2**60 + 1)
    model = stump(Column("c", Kind.NOMINAL, codes), table={0: 0, 1: 1})
    assert database.run(model, pd.DataFrame({"c": codes})) == ["left", "right"]


def test_a_collation_does_not_merge_categories(database):
    kind = "TEXT" if database.name in ("mysql", "spark") else "TEXT COLLATE NOCASE"
    if database.name == "postgres":
        database.connection.execute(
            "CREATE COLLATION pg_temp.nocase "
            "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        )
        kind = "TEXT COLLATE pg_temp.nocase"
    X = pd.DataFrame({"c": ["aa", "AA", "aA", "Aa"], "x": np.nan})
    test = Split(0, [tuple(row) for row in np.eye(4)], table={code: code for code in range(4)})
    columns = [Column("c", Kind.NOMINAL, tuple(X["c"])), Column("x")]
    model = build(columns, (0, 1, 2, 3), Split(1, [test, (1, 1, 1, 1)], threshold=0))
    assert database.run(model, X, {"c": kind}) == [0, 1, 2, 3]


def test_sqlite_reads_numbers_that_were_imported_as_text():
    sql = ct.export_sql(stump(Column("x"), threshold=20))
    rows = "SELECT '3' AS x UNION ALL SELECT '100' UNION ALL SELECT ''"
    found = sqlite3.connect(":memory:").execute(f"SELECT {sql} FROM ({rows})").fetchall()
    assert found == [("left",), ("right",), ("right",)]


def test_spark_fills_in_no_variable(connect):
    spark, odd = connect("spark"), "${x}'`\\${env:HOME}"
    spark.load(pd.DataFrame({odd: [odd, ""]}))
    spark.execute(f"CREATE TEMPORARY VIEW {spark.quoted(odd)} AS SELECT * FROM t")
    model = stump(Column(odd, Kind.NOMINAL, (odd, "")), table={0: 0, 1: 1})
    sql = ct.export_sql(model, "spark", table=[odd], class_names=[odd, "$${y}"])
    assert sorted(spark.query(sql)) == [(0, odd, odd), (1, "", "$${y}")]


def test_a_backslash_does_not_depend_on_the_settings():
    assert DIALECTS["mysql"].string("a\\") == "CONCAT('a', CHAR(92 USING ascii))"
    assert DIALECTS["postgres"].string("a\\") == "CONCAT('a', CHR(92))"


def test_a_blend_grows_with_nodes_times_classes():
    def size(depth, classes):
        node = (1,) * classes
        for level in range(depth):
            node = Split(0, [(1,) * classes, node], threshold=depth - level)
        return len(ct.export_sql(build([Column("x")], tuple(range(classes)), node)))

    assert size(400, 20) < 4.4 * size(100, 20)
    assert size(100, 20) < 4.4 * size(100, 5)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (fish(), {"dialect": "oracle"}, "use one of sqlite, duckdb"),
        (fish(), {"output": "proba"}, "prediction, probability or segment"),
        (fish(), {"table": "a."}, "table must be a name"),
        (fish(), {"feature_names": ["a", "A"]}, "'a' and 'A' are the same column"),
        (fish(), {"feature_names": ["a", "\0"]}, "can't name anything"),
        (every_kind(), {"output": "probability", "positive": 9}, "positive class can't be"),
        (build([], (0, 1, 2), (1, 1, 1)), {"output": "probability"}, "whose probability"),
        (build([], None, (1, 1)), {"output": "probability"}, "predicts a number"),
        (chain(1000), {"dialect": "bigquery", "feature_names": ["x" * 600]}, "allows 1,024,000"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(ct.InputError, match=message):
        ct.export_sql(model, **options)
