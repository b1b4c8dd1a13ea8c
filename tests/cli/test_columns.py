import json
from pathlib import Path

import pytest

FIT = ("fit", "t.csv", "--target", "left")


@pytest.fixture
def staff(run):
    pay = ["low", "medium", "High"]
    rows = [f"{n + 1},P{n},{pay[n % 3]},{n % 7 or ''},{int(n % 3 == 2)}\n" for n in range(30)]
    Path("t.csv").write_text("id,name,salary,floor,left\n" + "".join(rows))


def test_fit_says_what_it_read(run, staff):
    warning, _, *lines = run(*FIT).out.splitlines()
    assert warning.startswith("Check: The column salary gives left away")
    assert lines[:6] == [
        "Read 30 rows and 5 columns from t.csv.",
        "  salary  3 categories",
        "  floor   numbers, 5 blank",
        "Left out the column id: it numbers the rows. --keep uses it anyway.",
        "Left out the column name: it names or codes the rows (30 different values in 30). "
        "--keep uses it anyway.",
        "Predicting left as one of 2 classes (classification). "
        "--task regression predicts it as a number.",
    ]


def test_options_override_the_choice_of_columns(run, staff):
    options = ["--keep", "NAME", "--categorical", "id", "--drop", "salary,floor", "--json"]
    summary = json.loads(run(*FIT, *options).out)
    assert summary["columns"] == {name: {"kind": "nominal", "blanks": 0} for name in ("id", "name")}
    assert "--keep" in run(*FIT, "--drop", "salary,floor", code=2).err


def test_a_dropped_column_causes_no_error(run, staff):
    Path("t.csv").write_text(Path("t.csv").read_text() + "31,Q,low,未知,0\n")
    assert "--missing" in run(*FIT, code=2).err
    assert "Left out the column floor" in run(*FIT, "--drop", "floor").out


def test_an_order_is_kept_and_predict_needs_no_identifiers(run, staff):
    out = run(*FIT, "--order", "Salary=low, medium, high", "--out", "out").out
    assert "salary  3 ordered categories" in out
    Path("new.csv").write_text("floor,salary\n,HIGH\n,medium\n")
    lines = run("predict", "out/model.json", "new.csv").out.splitlines()
    assert lines[1:] == [",HIGH,1,0,1,1", ",medium,0,1,0,2"]
    error = run(*FIT, "--order", "salary=low,high", code=2).err
    assert "lacks 'medium', first found in line 3 of t.csv" in error


@pytest.mark.parametrize(
    ("file", "target", "left_out"),
    [
        ("watermelon3.csv", "好瓜", ["编号"]),
        ("titanic.csv", "Survived", ["PassengerId", "Name"]),
        ("messy/telco_churn.csv", "Churn", ["customerID"]),
        ("messy/water_colour_gbk.csv", "类别", ["序号"]),
        ("usedcars.csv", "price", []),
    ],
)
def test_identifiers_in_public_tables(run, shared, file, target, left_out):
    out = run("fit", shared / "data" / file, "--target", target, "--max-depth", 1, "--json").out
    assert list(json.loads(out)["columns_left_out"]) == left_out


def test_a_column_that_the_tree_never_tests_can_hold_anything(run):
    Path("t.csv").write_text("x,remark,left\n1,,no\n5,,yes\n")
    assert "remark  all blank" in run(*FIT, "--out", "out").out
    Path("new.csv").write_text("x,remark\n5,called twice\n")
    assert "5,called twice,yes" in run("predict", "out/model.json", "new.csv").out
