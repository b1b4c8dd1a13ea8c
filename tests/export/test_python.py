import math
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hand_built import Split, build, every_kind, fish

import cleartree as ct
from cleartree.learn.predict import predict
from cleartree.tree.schema import Column, Kind, Schema


def exported(model, **options):
    module = {}
    exec(ct.export_python(model, **options), module)
    return module["predict"]


def test_a_small_tree_reads_plainly():
    columns = [Column("age"), Column("city", Kind.NOMINAL, ("Oslo", "Rome"))]
    city = Split(1, [(0, 3), (4, 1)], table={0: 0, 1: 1}, missing=1, unlisted=1)
    model = build(columns, ("no", "yes"), Split(0, [(9, 0), city], 30, missing=0))
    assert (
        "    row = read(row)\n"
        '    if row["age"] <= 30 or is_blank(row["age"]):\n'
        '        return "no"  # 100% of 9 rows\n'
        '    if row["city"] == "Oslo":\n'
        '        return "yes"  # 100% of 3 rows\n'
        '    return "no"  # 80% of 5 rows\n'
    ) in ct.export_python(model)


def test_it_needs_only_the_standard_library():
    row = {"age": 1, "city": None, "joined": "2020-01-01", "pay": "low", "seen": None}
    source = ct.export_python(every_kind(), class_names=["a", "b"]) + f"print(predict({row}))"
    done = subprocess.run([sys.executable, "-I", "-S"], input=source.encode(), capture_output=True)
    assert done.stdout.strip() == b"b"


@pytest.mark.parametrize("kind", [Kind.NOMINAL, Kind.ORDERED])
@pytest.mark.parametrize(
    "categories",
    [(1, 7), ("1", "7"), (True, False), (0.5, "007"), (2**60, 2**60 + 1), ("True", "2024-03-01")],
)
def test_categories_match_as_in_predict(kind, categories):
    test = {"threshold": 0} if kind is Kind.ORDERED else {"table": {0: 0, 1: 1}}
    root = Split(0, [(1, 10), (1, 20)], missing=0, **test)
    model = build([Column("c", kind, categories)], None, root)
    answer = exported(model)
    for value in [
        *(1, 1.0, "1", "1.0", " 1", 7, "007", "7e0", Decimal("7.0"), np.int8(7), np.float32(0.5)),
        *(True, np.False_, "true", "FALSE", 0, ".5", 2**60 + 1, b"7", "", "nan", "inf", "sNaN"),
        *(date(2024, 3, 1), datetime(2024, 3, 1), None, math.nan, pd.NA, pd.NaT),
    ]:
        X = pd.DataFrame({"c": pd.Series([value], dtype=object)})
        assert answer({"c": value}) == predict(model.tree, X)[0], value


def test_dates_come_in_any_form():
    model = build([Column("d", Kind.DATE)], (0, 1), Split(0, [(1, 0), (0, 1)], 19_783, missing=1))
    answer = exported(model)
    east = datetime(2024, 3, 2, 7, tzinfo=timezone(timedelta(hours=8)))
    early = [date(2024, 3, 1), "2024-03-01T23:59", np.datetime64("2024-03-01"), east]
    assert [answer({"d": value}) for value in early] == [0] * 4
    assert [answer({"d": value}) for value in (pd.Timestamp("2024-03-02"), pd.NaT)] == [1, 1]


def test_bad_rows_are_errors():
    with pytest.raises(KeyError, match="flippers"):
        exported(fish())({"no surfacing": 0})
    stump = build([Column("x")], (0, 1), Split(0, [(1, 0), (0, 1)], 0))
    with pytest.raises(ValueError, match="infinite"):
        exported(stump)({"x": math.inf})


def test_the_target_and_classes_stay_text():
    text = '""" + 1/0 \\\n\ud800"'
    model = build([Column("x")], ("a", text), Split(0, [(2, 0), (0, 1)], 0))
    object.__setattr__(model.tree, "schema", Schema((Column("x"),), ("a", text), text))
    assert exported(model)({"x": 1}) == text
    assert exported(model, output="probability")({"x": 1}) == 1
