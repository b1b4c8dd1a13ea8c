"""The same rows give the same tree and scores, whatever holds them and wherever the work runs."""

import json

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import structured_tables
from awkward_tables import assert_same_tree
from member_files import members, save

import cleartree as ct


def rounded(fit):
    """The summary less what it says of the file, and less the last bits of its sums."""
    text = json.dumps(fit.summary | {"file": None, "notes": None})
    return json.loads(text, parse_float=lambda number: float(f"{float(number):.8g}"))


def assert_same_fits(first, *others):
    assert first.model.get_n_leaves() > 2
    for other in others:
        assert_same_tree(other.model.tree_, first.model.tree_)
        assert other.model_.profile.columns == first.model_.profile.columns
        assert rounded(other) == rounded(first)
        assert ct.export_text(other) == ct.export_text(first)


@pytest.mark.parametrize("target", ["left", "spend"])
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_at_the_default_settings(run, client, target, suffix):
    save(table := members(1500), suffix=suffix)
    fits = [ct.fit_table(source, target) for source in (table, f"parts.{suffix}", "parts")]
    fits.append(ct.fit_table("parts", target, scheduler=client.scheduler.address))
    fits.append(ct.fit_table(dd.from_pandas(table, 4, sort=False), target))
    assert_same_fits(*fits)


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("left", {}),
        ("spend", {}),
        ("left", {"validation": 0.2, "test": 0.3, "seed": 3}),
        ("left", {"max_depth": 4, "order": {"plan": ["low", "mid", "high"]}}),
        ("left", {"drop": "spend,joined,visits", "no_prune": True}),
        ("left", {"algorithm": "id3", "max_depth": 2}),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_for_a_large_table_in_partitions(run, tune, target, options, suffix):
    table = members(3000).reset_index(drop=True).rename_axis(None)
    table = pd.concat([table, table[:700]], ignore_index=True).assign(id=range(3700))
    save(table, suffix=suffix)
    tune(large_cells=1000, sampled_hashes=1000, task_cells=6000)
    fits = [ct.fit_table(source, target, **options) for source in (table, "parts")]
    tune(large_bytes=1000, text_piece_bytes=30_000, parquet_piece_bytes=30_000)
    for source in (f"parts.{suffix}", "parts", dd.from_pandas(table, 7)):
        fits.append(ct.fit_table(source, target, **options))
    assert [fit.training_rows is None for fit in fits] == [False, False, True, True, True]
    assert_same_fits(*fits)


def structured(kind):
    rng = np.random.default_rng(0)
    if kind == "drift":
        return structured_tables.dated(rng, "turn")[0]
    if kind in ("dormant", "lookup"):
        return getattr(structured_tables, kind)(rng)[0]
    table = structured_tables.customers(rng, key=kind)[0]
    day = pd.Timestamp("2024") + pd.to_timedelta(rng.integers(0, 300, len(table)), "D")
    y = table["y"].mask(table["a"].abs() > 1, np.where(table["b"] > 0, "yes", "no"))
    shop = pd.Series(rng.integers(0, 7, len(table))).mask(table.index < 40)
    return table.assign(y=y, day=day, w=rng.integers(0, 4, len(table)), shop=shop)


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("text", {}),
        ("income", {"weight": "w"}),
        ("text", {"group": "shop", "drop": "customer_id", "validation": 0.2}),
        ("text", {"time": "day", "weight": "w", "group": "customer_id"}),
        ("income", {"time": "day", "test_from": "2024-08-01", "drop": "income"}),
        ("drift", {}),
        ("dormant", {}),
        ("lookup", {}),
    ],
)
def test_however_the_rows_are_divided(run, tune, kind, options, large):
    table = structured(kind)
    table["y"] = table["y"].mask(table.index % 5 == 0, "maybe") if kind == "dormant" else table["y"]
    save(table, suffix="parquet")
    tune(large_cells=1000 if large else 10**6, surveyed_rows=2000, task_cells=6000)
    options = options | {"ccp_alpha": 0.001} if kind in ("drift", "dormant") else options
    fits = [ct.fit_table(table, "y", **options)]
    tune(large_bytes=1000, parquet_piece_bytes=30_000)
    fits += [ct.fit_table(source, "y", **options) for source in ("parts", dd.from_pandas(table, 7))]
    assert_same_fits(*fits)
    assert (fits[0].summary["division"]["time"] == "day") == (kind == "drift" or "time" in options)


@pytest.mark.parametrize("kind", ["dormant", "lookup"])
def test_an_estimators_fold_keeps_the_same_rows_together(tune, kind):
    tune(large_cells=1000, surveyed_rows=1000, task_cells=6000)
    table = structured(kind)
    in_memory, on_dask = (
        ct.CARTClassifier().fit(rows.drop(columns="y"), rows["y"])
        for rows in (table, dd.from_pandas(table, 5))
    )
    assert on_dask.size_curve_.score == pytest.approx(in_memory.size_curve_.score)


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("estimator", [ct.CARTClassifier, ct.CARTRegressor])
def test_for_an_estimator(tune, estimator, large):
    tune(large_cells=1000 if large else 10**6, task_cells=6000)
    table = members(3000).drop(columns="id").reset_index(drop=True)
    in_memory, on_dask = (
        estimator().fit(rows.drop(columns="left"), rows["left"])
        for rows in (table, dd.from_pandas(table, 5))
    )
    assert_same_tree(on_dask.tree_, in_memory.tree_)
    assert on_dask.size_curve_.score == pytest.approx(in_memory.size_curve_.score)
