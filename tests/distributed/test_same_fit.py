"""The same rows give the same tree and scores, whatever holds them and wherever the work runs."""

import json

import dask.dataframe as dd
import pandas as pd
import pytest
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
