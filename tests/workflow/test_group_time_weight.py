import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from structured_tables import coin, noise

import cleartree as ct
from cleartree.reporting.content import content_of


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    table = noise(rng, 2000).assign(
        shop=rng.choice([*"pqrstuvwxy"], 2000),
        month=pd.to_datetime([f"2024-{at:02}-01" for at in rng.integers(1, 11, 2000)]),
        w=rng.choice([1.0, 30.0], 2000, p=[0.8, 0.2]),
    )
    return table.assign(y=coin(rng, np.where((table["a"] > 0) == (table["w"] > 1), 0.9, 0.2)))


def held_out(fit, table):
    return table.drop(fit.training_rows.positions)


def test_a_group_is_on_one_side_and_blanks_are_no_group(table):
    table.loc[:299, "shop"] = None
    fit = ct.fit_table(table, "y", group="Shop")
    test = held_out(fit, table)
    assert not set(test["shop"].dropna()) & set(table.drop(test.index)["shop"])
    assert 0 < test["shop"].isna().sum() < 300
    assert fit.summary["columns_left_out"] == {"shop": "it groups the rows"}


def test_groups_widen_an_interval_as_far_as_their_rows_are_alike(table):
    def width(rows):
        low, high = ct.fit_table(rows, "y", group="shop").findings.scored.intervals["accuracy"]
        return high - low

    alike = table["y"].mask(table["shop"] < "s", "yes").mask(table["shop"] > "v", "no")
    assert width(table) < 0.2 < 0.5 < width(table.assign(y=alike))


@pytest.mark.parametrize(
    ("written", "start"),
    [
        (lambda month: month, "2024-09-01"),
        (lambda month: month.dt.strftime("%Y-%m"), "2024-09-01"),
        (lambda month: month.dt.to_period("M"), "2024-09-01"),
        (lambda month: month.dt.year * 100 + month.dt.month, "202409"),
    ],
)
def test_the_latest_fifth_is_held_out(table, written, start):
    fit = ct.fit_table(table.assign(month=written(table["month"])), "y", time="month")
    assert held_out(fit, table).index.equals(table.index[table["month"] >= "2024-09"])
    assert "month" not in fit.summary["columns_used"]
    assert f"with month from {start} on" in " ".join(fit.summary["notes"])


def test_periods_in_a_stated_order(table):
    names = table["month"].dt.strftime("%b")
    order = {"month": [*names[table["month"].sort_values().index].unique()]}
    fit = ct.fit_table(table.assign(month=names), "y", time="month", order=order, test_from="Oct")
    assert set(names[held_out(fit, table).index]) == {"Oct"}


def test_validation_rows_come_just_before_the_test_rows_and_blank_times_train(table):
    table.loc[:9, "month"] = pd.NaT
    fit = ct.fit_table(table, "y", time="month", test_from="2024-07", validation=0.2)
    trained = table["month"][fit.training_rows.positions]
    assert fit.summary["test_rows"] == (table["month"] >= "2024-07").sum()
    assert (trained.max(), trained.isna().sum()) == (pd.Timestamp("2024-05-01"), 10)


def test_the_folds_go_by_time_too(table):
    """Each month has a rule of its own, which `near` lets a tree look up but not foresee."""
    rng = np.random.default_rng(1)
    months = rng.integers(0, 40, 2000)
    table = table.assign(month=months, near=months + rng.random(2000))
    table["y"] = coin(rng, rng.permutation([0.05, 0.95] * 20)[months])
    leaves = [
        ct.fit_table(table, "y", test=0, **how).summary["leaves"]
        for how in ({"time": "month"}, {"keep": "month"})
    ]
    assert leaves[0] < 5 < 15 < leaves[1]


def test_a_class_that_only_the_latest_rows_have(table):
    table.loc[(table["month"] == "2024-10-01") & (table["b"] > 0), "y"] = "gone"
    names = ["G", "N", "Y"]
    fit = ct.fit_table(table, "y", time="month", class_names=names, positive="Y")
    assert (fit.summary["class_names"], fit.summary["positive"]) == (["N", "Y"], "yes")
    with pytest.raises(ct.InputError, match="No training row has the class 'gone'"):
        ct.fit_table(table, "y", time="month", positive="gone")


@pytest.mark.parametrize("unit", [1, 1e-4, 1e4])
def test_weights_reach_the_tree_the_scores_and_the_intervals(table, unit):
    table["w"] *= unit
    fit = ct.fit_table(table, "y", weight="w", positive="yes")
    test = held_out(fit, table)
    predicted, scored = fit.model.predict(test), fit.findings.scored
    assert ((predicted == "yes") == (test["a"] > 0)).mean() > 0.9
    expected = metrics.accuracy_score(test["y"], predicted, sample_weight=test["w"])
    assert scored.accuracy == pytest.approx(expected)
    low, high = scored.intervals["accuracy"]
    rows = test["w"].sum() ** 2 / (test["w"] ** 2).sum()
    assert high - low == pytest.approx(3.92 * (expected * (1 - expected) / rows) ** 0.5, rel=0.05)
    assert fit.segments["held_out_rows"].sum() == 400
    content = content_of(fit.findings, "en")
    rate, interval, *_ = content.segments.rows[0].figures
    low, high = map(int, re.findall(r"\d+", interval))
    assert re.fullmatch(r"\d+% \(\d+ rows\)", rate)
    assert 10 < high - low < 30
    assert content.tiles[0].lines[0].endswith("by weight")


def test_a_test_file_has_its_own_weights(table, tmp_path):
    table[1500:].to_csv(path := tmp_path / "test.csv", index=False)
    fit = ct.fit_table(table[:1500], "y", weight="w", test_file=path)
    test = ct.evaluate(fit, table[1500:], table["y"][1500:], sample_weight=table["w"][1500:])
    assert fit.findings.scored.accuracy == pytest.approx(test.accuracy)


def test_a_report_takes_weights(table, tmp_path):
    X, y, w = table[["a", "b"]], table["y"], table["w"]
    model = ct.CARTClassifier(max_depth=1).fit(X[:1000], y[:1000], w[:1000])
    path = ct.report(model, X[1000:], y[1000:], tmp_path / "r.html", sample_weight=w[1000:])
    accuracy = model.score(X[1000:], y[1000:], w[1000:])
    assert f"<b>{accuracy:.1%}</b>" in path.read_text("utf-8")
    assert "Scores, rates and intervals are weighted." in path.read_text("utf-8")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_on_the_command_line(run, table, lang):
    table.to_csv("t.csv", index=False)
    options = ["--group", "shop", "--time", "month", "--test-from", "2024-08-01", "--weight", "w"]
    out = run("fit", "t.csv", "--target", "y", *options, "--lang", lang, "--out", "out").out
    summary = json.loads(Path("out/summary.json").read_bytes())
    assert [*summary["division"].values()] == ["shop", "month", "2024-08-01", "w"]
    assert summary["columns_used"] == ["a", "b", "c"]
    assert "2024-08-01" in out
    assert "2024-08-01" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        (["--group", "shpo"], {}, "shop"),
        (["--group", "y"], {}, "--group can't be the target"),
        (["--group", "shop"], {"shop": ["p", "q"] * 1000}, "at least 3 different values"),
        (["--group", "shop", "--keep", "shop"], {}, "can't be in --keep"),
        (["--time", "shop"], {}, "line 2 of t.csv.*--order"),
        (["--time", "month"], {"month": "2024-01-01"}, "two different times"),
        (["--time", "month"], {"month": None}, "two different times"),
        (["--test-from", "2024"], {}, "--test-from needs --time"),
        (["--time", "month", "--test-from", "soon"], {}, "a date such as 2024-07-01"),
        (["--time", "month", "--test-from", "2025"], {}, "No row is as late"),
        (["--time", "month", "--test-from", "2023-05-01"], {}, "they start at 2024-01-01"),
        (["--time", "month", "--test-from", "2024-05", "--test", "0.1"], {}, "not both"),
        (["--weight", "a"], {}, "column 'a' has a negative or blank .* line 5 of t.csv"),
        (["--weight", "shop"], {}, "column 'shop' .* must hold numbers"),
        (["--weight", "w"], {"w": 0}, "Every weight in 'w' is zero"),
    ],
)
def test_mistakes(run, table, options, changes, message):
    table.assign(**changes).to_csv("t.csv", index=False)
    result = run("fit", "t.csv", "--target", "y", *options, code=2)
    assert re.search(message, result.err)
