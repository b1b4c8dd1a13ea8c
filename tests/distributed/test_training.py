"""Default pruning, prediction, refusals and lost workers."""

import os
import signal

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from awkward_tables import assert_same_tree, cut_up
from random_tables import random_table
from sklearn.base import clone
from sklearn.model_selection import KFold

import cleartree as ct
from cleartree.distributed.partitions import DaskPartitions
from cleartree.distributed.train import train_on_partitions


@pytest.fixture(autouse=True)
def as_if_large(tune):
    tune(large_cells=0)


def two_rules(n_rows, seed=0):
    """Three leaves are the truth, and a tenth of the labels are wrong."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((n_rows, 4)), columns=list("abcd"))
    return table.assign(y=((table.a > 0.5) & (table.b > 0.3)) ^ (rng.random(n_rows) < 0.1))


def fit(model, rows, **more):
    return model.fit(rows.drop(columns="y"), rows["y"], **more)


@pytest.mark.parametrize("estimator", [ct.CARTClassifier, ct.CARTRegressor])
def test_default_pruning_finds_the_true_size_however_the_rows_are_cut(estimator, tune):
    table = two_rules(12_000).astype(float)
    whole = fit(estimator(), cut_up(table, [0, 12_000]))
    tune(task_cells=50_000)
    parted = fit(estimator(), cut_up(table, [0, 0, 700, 9000, 12_000]))
    assert parted.get_n_leaves() == 3
    assert parted.size_curve_.leaves[parted.size_curve_.chosen] == 3
    assert parted.tree_.weight[0] == len(table)
    assert_same_tree(parted.tree_, whole.tree_)


def test_repeated_rows_are_held_out_together():
    table = two_rules(3000)
    repeated = pd.concat([table, table[:2500]], ignore_index=True)
    assert fit(ct.CARTClassifier(), dd.from_pandas(repeated, 3)).get_n_leaves() == 3


def test_a_table_of_few_kinds_of_row_loses_none_of_them():
    kinds = np.arange(6000) % 12
    table = pd.DataFrame({"kind": kinds, "y": kinds % 2})
    model = fit(ct.CARTClassifier(), dd.from_pandas(table, 3))
    assert (model.predict(table[["kind"]]) == table.y).all()


def test_a_validation_set_chooses_the_size():
    table, other = (dd.from_pandas(two_rules(4000, seed), 3) for seed in (0, 1))
    model = fit(ct.CARTClassifier(), table, X_val=other.drop(columns="y"), y_val=other["y"])
    assert (model.get_n_leaves(), model.tree_.weight[0]) == (3, 4000)


@pytest.mark.parametrize("estimator", [ct.ID3Classifier, ct.C45Classifier, ct.CARTRegressor])
def test_predictions_are_lazy_and_those_of_memory(estimator, client):
    X, y, _ = random_table(0, blanks=0.2, classes=None if estimator is ct.CARTRegressor else 3)
    X.index += 1000
    model, lazy = estimator(max_depth=3).fit(X, y), cut_up(X, [0, 0, 50, len(X)])
    for method in {"predict", "predict_proba", "apply"} & set(dir(model)):
        found = getattr(model, method)(lazy).compute()
        np.testing.assert_array_equal(found, getattr(model, method)(X))
        assert found.index.equals(X.index)
    with pytest.raises(ct.InputError, match="lacks"):
        model.predict(lazy.drop(columns=X.columns[model.tree_.feature[0]]))


def test_parquet_files_and_arrays(tmp_path):
    table = two_rules(900).assign(unused=1.0, more=2.0)
    dd.from_pandas(table, 9).to_parquet(tmp_path)
    expected = ct.CARTClassifier(max_depth=2).fit(table[["a", "b"]], table.y)
    files = dd.read_parquet(tmp_path)
    model = ct.CARTClassifier(max_depth=2).fit(files[["a", "b"]], files["y"])
    assert_same_tree(model.tree_, expected.tree_)
    X, y = da.from_array(table[["a", "b"]].to_numpy(), (200, 1)), da.from_array(table.y.values, 70)
    np.testing.assert_array_equal(model.fit(X, y).tree_.threshold, expected.tree_.threshold)


@pytest.mark.parametrize("lost_at", [1, 3])
def test_a_killed_worker_changes_nothing(lost_at, client, tune):
    tune(task_cells=6000)
    table = two_rules(8000)
    rows, levels = dd.from_pandas(table, 8), []

    def kill_one(done):
        levels.append(done)
        if len(levels) == lost_at + 1:
            holder = max(client.has_what().items(), key=lambda held: len(held[1]))[0]
            os.kill(client.run(os.getpid)[holder], signal.SIGTERM)

    before = set(client.run(os.getpid).values())
    partitions = DaskPartitions.of(rows.drop(columns="y"), rows["y"])
    model = train_on_partitions(partitions, progress=kill_one, max_depth=5)
    client.wait_for_workers(2, timeout=600)
    assert set(client.run(os.getpid).values()) != before
    assert_same_tree(model.tree, fit(ct.CARTClassifier(max_depth=5), table).tree_)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (ct.C45Classifier(), r"C4\.5 needs the whole table in memory"),
        (ct.CARTClassifier(cv=3), "cv needs"),
        (ct.CARTClassifier(max_features=2), "max_features needs"),
        (ct.CARTClassifier(class_weight={"maybe": 2}), "class_weight names 'maybe'"),
    ],
)
def test_refused_settings(model, message):
    with pytest.raises(ct.InputError, match=message):
        fit(model, dd.from_pandas(two_rules(60), 2))


def test_bad_data_is_named_by_its_partition(tune):
    table = two_rules(60)

    def refused(second, message):
        parts = [table, second]
        rows = dd.from_map(lambda at: parts[at], [0, 1], meta=table[:0], enforce_metadata=False)
        with pytest.raises(ct.InputError, match=message):
            fit(ct.CARTClassifier(), rows)

    refused(table.assign(b="text"), "holds numbers in partition 0, but categories in partition 1")
    refused(table.assign(b=table.b.mask(table.index == 7, np.inf)), r"row 7 .* of partition 1")
    tune(most_categories=50)
    refused(table.assign(b=table.b.astype(str)), "In partition 1: .* over 50 categories")
    with pytest.raises(ct.InputError, match="y must be one too"):
        ct.CARTClassifier().fit(dd.from_pandas(table, 2), table.y)
    with pytest.raises(ct.InputError, match="0 sample"):
        fit(ct.CARTClassifier(), cut_up(table, [0, 0, 0]))


@pytest.mark.parametrize("estimator", [ct.CARTClassifier, ct.CARTRegressor])
@pytest.mark.parametrize("exact", [False, True])
def test_the_steps_of_a_default_tree_work_on_its_own_rows(estimator, exact):
    table = two_rules(12_000).astype(float)
    if exact:  # the largest size on offer wins
        table["y"] = np.floor(table.a * 4) + (table.b > 0.3)
    model = fit(estimator(), cut_up(table, [0, 700, 12_000]))
    assert "12,000 rows" in str(ct.steps(model, table.drop(columns="y"), table["y"]))


@pytest.mark.parametrize(
    "model", [ct.C45Classifier(), ct.CARTClassifier(cv=KFold(3), max_features=2, lookahead=True)]
)
def test_a_table_that_is_not_large_can_have_any_method(model, tune):
    tune(large_cells=10_000)
    table = two_rules(500)
    assert_same_tree(fit(model, dd.from_pandas(table, 3)).tree_, fit(clone(model), table).tree_)
