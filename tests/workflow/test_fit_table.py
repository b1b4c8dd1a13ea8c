"""The public face of the job."""

import inspect
import json
import pickle
import sys
from decimal import Decimal
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from member_files import members, save

import cleartree as ct
from cleartree.cli.fit import fit as command
from cleartree.data import encode


def test_every_option_is_a_keyword_with_the_same_default():
    keywords, options = (inspect.signature(one).parameters for one in (ct.fit_table, command))
    assert set(options) - set(keywords) == {"files", "as_json"}
    assert all(
        options[name].default == keywords[name].default for name in keywords & options.keys()
    )


def test_it_does_what_the_command_does(run):
    save(members())
    options = "--max-leaves 5 --order plan=low,mid,high --drop joined --class-names 0=stays,1=goes"
    printed = run("fit", "parts.csv", "--target", "left", *options.split(), "--out", "a").out
    fit = ct.fit_table(
        "parts.csv",
        target="left",
        max_leaves=5,
        order={"plan": ["low", "mid", "high"]},
        drop="joined",
        class_names={0: "stays", 1: "goes"},
        out="b",
    )
    assert fit.summary == json.loads(Path("a/summary.json").read_text())
    for name in ("model.json", "summary.json", "report.html", "tree.png"):
        assert Path("a", name).read_bytes() == Path("b", name).read_bytes()
    assert [path.name for path in fit.write("c") if path.exists()] == [
        "model.json",
        "report.html",
        "report.pdf",
        "tree.png",
        "summary.json",
    ]
    assert set(str(fit).splitlines()) <= set(printed.splitlines())
    assert "held out at random" in str(fit)
    assert Path("a/report.html").read_text() in unescape(fit._repr_html_())
    assert isinstance(fit.model, ct.CARTClassifier)
    assert ct.export_text(fit) == ct.export_text(fit.model)
    assert pickle.loads(pickle.dumps(fit)).summary == fit.summary


@pytest.mark.parametrize(("target", "figure"), [("left", "rate"), ("spend", "mean")])
def test_the_segments_count_the_rows_that_the_model_sends_there(target, figure):
    table = members()
    fit = ct.fit_table(table[:600], target, test_file=table[600:], max_depth=3)
    segments = fit.segments.set_index("node")
    assert segments["segment"].tolist() == list(range(1, fit.model.get_n_leaves() + 1))
    for rows, prefix in ((table[:600], ""), (table[600:], "held_out_")):
        found = rows[target].groupby(fit.model.apply(rows)).agg(["size", "mean"])
        assert segments[f"{prefix}rows"][found.index].tolist() == found["size"].tolist()
        np.testing.assert_allclose(segments[f"{prefix}{figure}"][found.index], found["mean"])
    assert (segments["decision"][fit.model.apply(table)] == fit.model.predict(table)).all()


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_rows_that_stop_at_a_test_have_a_segment(algorithm):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.choice([*"pqrstuvw"], 400) for name in "abc"})
    table["y"] = (table["a"] < "t") ^ ((table["b"] < "r") & (table["c"] < "u"))
    table.loc[::17, "a"] = None
    table.loc[390:, "b"] = "new"
    fit = ct.fit_table(table[:150], "y", test_file=table[150:], algorithm=algorithm, no_prune=True)
    segments, ends = fit.segments.set_index("node"), pd.Series(fit.model.apply(table[150:]))
    assert segments.index.is_unique
    assert segments["rows"].sum() == pytest.approx(150)
    assert segments["held_out_rows"][lambda rows: rows > 0].to_dict() == dict(ends.value_counts())
    assert (segments["rows"] == 0).any()
    assert (segments["rate"].isna() == (segments["rows"] == 0)).all()


@pytest.mark.parametrize(
    "values",
    [
        [False, True],
        pd.to_datetime(["2024-01-01", "2024-02-01"]),
        pd.to_timedelta([1, 2], "h"),
        np.float32([0.1, 2]),
        [Decimal("1.50"), Decimal(2)],
    ],
)
def test_the_model_knows_a_frames_values_that_were_taken_as_categories(values):
    table = pd.DataFrame({"self": pd.Series(values).repeat(30), "y": np.repeat(["a", "b"], 30)})
    ways = [{"categorical": "self"}]
    ways += [{"order": {"self": list(values)}}] * (table["self"].dtype.kind != "m")
    for options in ways:
        assert ct.fit_table(table, "y", **options).model.score(table, table["y"]) == 1


def test_long_whole_numbers_beside_blanks_keep_their_digits():
    table = pl.DataFrame({"code": [2**60, 2**60 + 1, None] * 20, "y": ["a", "b", "c"] * 20})
    for frame in (table, table.to_arrow()):
        assert ct.fit_table(frame, "y", categorical="code").model.score(frame, table["y"]) == 1


@pytest.mark.parametrize("dtype", [float, object, "category"])
def test_a_number_stands_for_a_blank_however_it_is_held(dtype):
    table = pd.DataFrame({"x": pd.Series([-999.0, 1.5] * 30, dtype=dtype), "y": ["a", "b"] * 30})
    assert ct.fit_table(table, "y", missing=-999).summary["columns"]["x"]["blanks"] == 30


def test_a_target_of_decimals_is_a_number():
    table = members()
    exact = table.assign(spend=[Decimal(str(value)) for value in table["spend"]])
    assert ct.fit_table(exact, "spend").summary == ct.fit_table(table, "spend").summary


def test_a_column_of_lists_can_be_dropped_but_not_learned():
    table = members()
    table[0] = [[1, 2]] * len(table)
    assert "0" in ct.fit_table(table, "left", drop=0, missing="?").columns_left_out
    with pytest.raises(ct.InputError, match="the target '0' holds a list"):
        ct.fit_table(table, "0")


def test_a_folder_in_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    ct.fit_table(members(), "left", max_depth=1, out="~/fit")
    assert (tmp_path / "fit/model.json").exists()


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_any_kind_of_data_frame(convert):
    table = members().reset_index(drop=True)
    before = table.copy()
    assert ct.fit_table(convert(table), "left").summary == ct.fit_table(table, "left").summary
    pd.testing.assert_frame_equal(table, before)


def test_options_on_columns_mean_for_a_frame_what_they_do_for_a_file(run):
    save(table := members())
    options = {
        "categorical": "visits",
        "missing": ["mid", 3],
        "order": {"zip": ["350", "007", 120]},
    }
    ours, theirs = (ct.fit_table(one, "left", **options).summary for one in (table, "parts.csv"))
    assert ours["columns"]["visits"]["kind"] == "nominal"
    assert ours | {"file": None, "notes": []} == theirs | {"file": None, "notes": []}


def test_a_folder_that_fits_in_memory_needs_no_dask(run, monkeypatch):
    save(members())
    for name in ("dask", "distributed"):
        monkeypatch.setitem(sys.modules, name, None)
    for algorithm in ("cart", "c45"):
        assert ct.fit_table("parts", "left", algorithm=algorithm).summary["train_rows"] == 720


def test_text_is_encoded_once(monkeypatch):
    seen, raw_column = [], encode.raw_column

    def noting(column, what):
        seen.extend([what] * isinstance(column, pd.Series))
        return raw_column(column, what)

    monkeypatch.setattr(encode, "raw_column", noting)
    ct.fit_table(members(), "left", validation=0.1)
    assert seen.count("column 'plan'") == 1


@pytest.mark.parametrize(
    ("options", "parameter", "message"),
    [
        ({"max_leaves": 1}, "max_leaves", "max_leaves must be"),
        ({"min_leaf": 0, "algorithm": "c45"}, "min_leaf", "min_leaf must be"),
        ({"test": 20}, "test", "test is a share"),
        ({"seed": -1}, "seed", "seed must be"),
        ({"no_prune": True, "ccp_alpha": 0.1}, "no_prune", "either no_prune or ccp_alpha"),
        ({"order": {"plan": ["low"]}}, "order", r"order for 'plan' lacks .* row \d+"),
        ({"order": {"plan": ["Low", "mid", "high"]}}, "order", "lacks 'low'"),
        ({"order": {"plan": "low,mid,high"}}, "order", "to a list of values"),
        ({"progress": True}, "progress", "progress must be a function"),
        ({"sheet": "a"}, "sheet", "sheet is for reading a file"),
        ({"task": "ranking"}, "task", "task must be"),
        ({"target": "spend", "algorithm": "id3"}, "algorithm", "Use algorithm='cart', or task="),
    ],
)
def test_errors_name_keywords(options, parameter, message):
    with pytest.raises(ct.InputError, match=message) as caught:
        ct.fit_table(members(), **{"target": "left"} | options)
    assert caught.value.parameter == parameter
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [(np.ones((3, 2)), "or a data frame"), (pd.DataFrame(), "no rows"), ("", "is empty")],
)
def test_what_is_no_table_is_refused(source, message):
    with pytest.raises(ct.InputError, match=message):
        ct.fit_table(source, "y")
