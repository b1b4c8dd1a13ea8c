import io
import json
import re
import sys
import threading
from pathlib import Path

import numba
import numpy as np
import pytest

import cleartree as ct
from cleartree.cli import progress
from cleartree.learn.train import train


def summary(run, file, *options):
    return json.loads(run("fit", file, "--target", "cancelled", "--json", *options).out)


@pytest.fixture
def halves(run, gym):
    table = ct.read_table(gym)
    table[:1000].to_csv("old.csv", index=False)
    table[1000:].iloc[:, ::-1].to_csv("new.csv", index=False)
    return table[:1000], table[1000:]


@pytest.mark.parametrize("algorithm", ["cart", "c45", "id3"])
def test_validation_picks_the_size_on_a_third_part(run, gym, algorithm):
    found = summary(run, gym, "--validation", 0.2, "--algorithm", algorithm, "--out", "out")
    assert [found[f"{part}_rows"] for part in found["scores"]] == [300, 300, 900]
    curve = ct.load("out/model.json").model_.curve
    assert curve.score[curve.chosen] == pytest.approx(found["scores"]["validation"]["accuracy"])


def test_a_test_file_is_scored_and_teaches_nothing(run, halves):
    found = summary(run, "old.csv", "--test-file", "new.csv", "--out", "a")
    summary(run, "old.csv", "--test", 0, "--out", "b")
    tested, untested = (json.loads(Path(name, "model.json").read_bytes()) for name in "ab")
    assert tested.pop("held_out") != untested.pop("held_out")
    assert tested == untested
    assert (found["train_rows"], found["test_rows"]) == (1000, 500)
    new = halves[1]
    expected = ct.evaluate(ct.load("a/model.json"), new, new["cancelled"])
    assert found["scores"]["test"] == expected.scores


def test_test_files_that_are_unfit(run, halves):
    fit = ("fit", "old.csv", "--target", "cancelled", "--test-file")
    assert run(*fit, "old.csv").out.startswith("Check: The test file repeats 1,000 rows")
    halves[1].drop(columns="cancelled").to_csv("new.csv", index=False)
    assert "new.csv lacks the columns 'cancelled'" in run(*fit, "new.csv", code=2).err
    halves[1].assign(cancelled="gone").to_csv("new.csv", index=False)
    assert "knows only 'no', 'yes'" in run(*fit, "new.csv", code=2).err


def test_the_positive_class_and_the_names_carry_to_later_outputs(run, gym):
    options = ["--class-names", "no=stays,yes=goes", "--positive", "stays", "--out", "out"]
    found = summary(run, gym, *options)
    assert found["positive"] == "no"
    assert found["scores"]["test"]["f1"] == found["details"]["test"]["per_class"]["stays"]["f1"]
    assert "-> goes" in run("show", "out/model.json").out
    assert "probability_goes" in run("predict", "out/model.json", gym).out
    table = ct.read_table(gym)
    assert ct.evaluate(ct.load("out/model.json"), table, table["cancelled"]).positive == "stays"


def test_chinese_output_has_no_english_and_a_leak_comes_first(run):
    rows = [
        f"{n + 1},{n * 37 % 101},{'甲乙'[n % 2]},{int(n * 37 % 101 > 70)}\n" for n in range(200)
    ]
    Path("表").write_text("编号,分数,组,结果\n" + "".join(rows) + "201,5,,\n", "utf-8")
    out = run("fit", "表", "--target", "结果", "--lang", "zh", "--validation", 0.2).out
    assert out.startswith("请核对：仅凭 分数 一列")
    assert set(re.findall(r"(?<![-a-z])[A-Za-z]{2,}", out)) == {"CART", "AUC", "regression"}


def test_the_air_quality_index_gives_its_grade_away(run, shared):
    file = shared / "data/messy/beijing_air_quality.xlsx"
    out = run("fit", file, "--target", "质量等级", "--json").out
    assert json.loads(out)["giveaway_columns"] == ["AQI"]


@pytest.mark.parametrize("parameters", [{}, {"max_leaf_nodes": 4}, {"algorithm": "c45"}])
def test_progress_rises_to_the_whole(parameters):
    X, shares = np.random.default_rng(0).normal(size=(300, 3)), []
    train(X, X.sum(axis=1) > 0, progress=shares.append, **parameters)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_sees_the_bar_and_the_compiling_line(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    with progress.showing_progress("en") as report:
        assert numba.njit(lambda: 1)() + numba.njit(lambda: 2)() == 3
        if report:
            report(0.5)
            for thread in threading.enumerate():
                if isinstance(thread, threading.Timer):  # the one that starts the bar
                    thread.join()
    shown = screen.getvalue()
    assert (shown.count("Compiling"), "50%" in shown, bool(shown)) == (terminal,) * 3
