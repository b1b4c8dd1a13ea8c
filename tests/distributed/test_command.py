import json
import socket
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import get_task_stream
from member_files import members, save

import cleartree as ct


@pytest.fixture(autouse=True)
def as_if_large(tune):
    tune(large_cells=100, large_bytes=1000, text_piece_bytes=12_000, parquet_piece_bytes=10_000)


def summary(run, *arguments):
    return json.loads(run("fit", *arguments, "--json").out)


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("csv", "--target left --order plan=low,mid,high --positive 0 --max-depth 4"),
        ("parquet", "--target left --algorithm id3 --drop spend --categorical visits"),
        ("csv", "--target visits --max-depth 3 --keep id"),
    ],
)
def test_a_folder_gives_the_fit_of_one_file(run, suffix, options):
    save(members(), suffix=suffix)
    options = [*options.split(), *["--no-prune"] * ("id3" not in options)]
    many, one = (run("fit", path, *options).out for path in ("parts", f"parts.{suffix}"))
    assert many == one.replace(f"parts.{suffix}", "parts")


@pytest.mark.parametrize("large", [False, True])
def test_fit_and_predict_on_a_cluster(run, client, tune, large, monkeypatch):
    # The workers are other processes, and only they can still grow a tree.
    monkeypatch.delattr("cleartree.learn.grow.grower.Grower.grow_from")
    if not large:
        tune(large_cells=10**6, large_bytes=10**6)
    save(members())
    on_cluster = ["--scheduler", client.scheduler.address]
    options = ["parts/*.csv", "--target", "left", "--validation", 0.1]
    with get_task_stream(client) as fitting:
        found = summary(run, *options, *on_cluster, "--out", "out")
    assert {task["worker"] for task in fitting.data} & set(client.nthreads())
    assert any("add_counts" in str(task["key"]) for task in fitting.data) == large
    assert found == json.loads(Path("out/summary.json").read_text())
    assert list(found["columns_left_out"]) == ["id"]
    assert found["train_rows"] + found["validation_rows"] + found["test_rows"] == 900
    assert 140 < found["test_rows"] < 220
    assert found["scores"]["test"]["accuracy"] > 0.8
    assert Path("out/report.pdf").stat().st_size
    with get_task_stream(client) as predicting:
        many = run("predict", "out/model.json", "parts", *on_cluster)
    assert predicting.data
    assert many.out == run("predict", "out/model.json", "parts.csv").out


def test_copies_stay_on_one_side_wherever_they_are(run):
    noise = (
        members(600).assign(left=np.random.default_rng(1).integers(0, 2, 600)).drop(columns="id")
    )
    table = pd.concat([noise, noise[:400]])
    save(table)
    save(table.sample(frac=1, random_state=0), "other", "parquet", [333])
    found, again = (
        summary(run, path, "--target", "left", "--no-prune") for path in ("parts", "other")
    )
    assert (found["repeats_kept_together"], found["scores"]["train"]["accuracy"]) == (400, 1)
    assert found["scores"]["test"]["accuracy"] < 0.62
    assert found["test_rows"] == again["test_rows"]
    low, high = found["details"]["test"]["intervals"]["accuracy"]
    assert high - low > 1.2 * 1.96 / found["test_rows"] ** 0.5
    reseeded = summary(run, "parts", "--target", "left", "--max-depth", 1, "--seed", 1)
    assert reseeded["test_rows"] != found["test_rows"]


def test_few_distinct_rows_are_split_one_by_one_and_each_class_is_learned(run):
    table = members()[["plan", "left"]].reset_index(drop=True)
    table.loc[:19, "left"] = np.arange(2, 22)
    save(table)
    found = summary(run, "parts", "--target", "left", "--task", "classification", "--test", 0.5)
    assert (found["repeats_kept_together"], len(found["classes"])) == (0, 22)
    assert 400 < found["test_rows"] < 490


def test_a_giveaway_and_a_leaky_test_folder_are_named(run):
    table = members().assign(refund=lambda table: table["left"] * 9)
    save(table)
    save(pd.concat([members(100, 1).assign(refund=0), table[:50]]), "test", edges=[70])
    found = summary(run, "parts", "--target", "left", "--test-file", "test/*.csv")
    assert (found["train_rows"], found["test_rows"]) == (900, 150)
    assert found["giveaway_columns"] == ["refund"]
    assert "repeats 50 rows of the training file" in found["notes"][1]


def test_a_late_fraction_or_blank_in_the_target(run):
    table = members().astype({"left": float}).reset_index(drop=True)
    table.loc[[0, 700], "left"] = np.nan
    save(table, suffix="parquet")
    found = summary(run, "parts", "--target", "left")
    assert (repr(found["classes"]), found["rows_without_target"]) == ("[0, 1]", 2)
    table.loc[800, "left"] = 0.5
    save(table, "late")
    assert summary(run, "late", "--target", "left")["task"] == "regression"
    found = summary(run, "late", "--target", "left", "--task", "classification")
    assert repr(found["classes"]) == "[0.0, 0.5, 1.0]"


@pytest.fixture
def model(run):
    table = members()
    fitted = ct.CARTClassifier(max_depth=4).fit(table.drop(columns=["id", "left"]), table["left"])
    ct.save(fitted, "model.json")
    return "model.json"


@pytest.mark.parametrize("kind", ["csv", "parquet"])
@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_predictions_equal_those_for_one_file(run, model, kind, suffix):
    table = members(300, 1).reset_index(drop=True).assign(prediction="=1", paid=1)
    table = table.assign(paid=np.where(table.index > 250, "2.5", "1"))
    table.loc[[3, 280], "plan"] = "new"
    save(table, suffix=kind)
    paths = sorted(Path("parts").iterdir())
    many = run("predict", model, *paths, "--explain", "-o", f"many.{suffix}")
    one = run("predict", model, f"parts.{kind}", "--explain", "-o", f"one.{suffix}")
    assert many.err == one.err.replace("one.", "many.")
    pd.testing.assert_frame_equal(ct.read_table(f"many.{suffix}"), ct.read_table(f"one.{suffix}"))


def test_a_failed_prediction_leaves_the_old_output(run, model):
    table = members().reset_index(drop=True)
    table.loc[890, "spend"] = np.inf
    save(table, suffix="parquet")
    Path("out.csv").write_text("old")
    error = run("predict", model, "parts", "-o", "out.csv", code=2).err
    assert "line 391 of part-4.parquet" in error
    assert Path("out.csv").read_text() == "old"
    assert not list(Path().glob(".cleartree*"))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit parts --target lift", "Did you mean 'left'"),
        ("fit parts --target left --max-depth 0", "--max-depth must be"),
        ("fit parts --target left --order plan=low,mid", "lacks 'high'"),
        ("fit parts/*.tsv --target left", "No file matches"),
        ("fit parts absent --target left", "no file or folder absent"),
        ("fit parts --target left --test-file parts/part-1.csv", "also among"),
        ("fit parts --target left --test-file parts.csv model.json", "in quotes"),
        ("fit - --target left --scheduler here", "Standard input"),
        ("fit parts --target left --scheduler nonsense://127.0.0.1", "Write --scheduler like"),
        ("predict model.json parts -o parts/new.csv", "would join the input"),
        ("predict model.json parts/*.csv -o parts/new.csv", "would join the input"),
        ("predict model.json parts.csv parts/part-1.csv -o parts.csv", "it is the input"),
        ("predict model.json parts -o out.json", "must end in"),
    ],
)
def test_refusals(run, model, command, message):
    save(members())
    result = run(*command.split(), code=2)
    assert message in result.err
    assert (result.out, result.err.count("\n")) == ("", 1)


@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer(run, monkeypatch, listens):
    monkeypatch.setattr("cleartree.distributed.connecting.PATIENCE", 0.3)
    save(members())
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        error = run("fit", "parts", "--target", "left", "--scheduler", address, code=2).err
    assert error == f"Error: No Dask scheduler answers at {address}.\n"


def test_a_scheduler_without_dask(run, monkeypatch):
    save(members())
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "'.[dask]'" in run("fit", "parts", "--target", "left", "--scheduler", "x", code=2).err


def test_the_leaves_hold_the_rows_that_are_called_training(run):
    save(members(1000))
    run("fit", "parts", "--target", "left", "--out", "out")
    trained = json.loads(Path("out/summary.json").read_text())["train_rows"]
    assert ct.export_rules(ct.load("out/model.json"))["support"].sum() == trained < 1000
