"""What must hold of any tree, over options in combination and tables of every size.

Kernels don't check their indices, so `.ci/run` also runs this under NUMBA_BOUNDSCHECK=1.
CLEARTREE_DRAWS=1000:4000 runs those seeds in place of the usual ones.
"""

import os

import numpy as np
import pytest
from awkward_tables import assert_same_tree, cut_up
from numpy.testing import assert_allclose, assert_array_equal
from random_jobs import random_job, random_table_job
from sklearn.base import clone

import cleartree as ct
from cleartree.data.encode import encode_for
from cleartree.tree.nodes import SPREAD
from cleartree.tree.observed import Weighted

SEEDS = range(*map(int, os.environ.get("CLEARTREE_DRAWS", "0:150").split(":")))


def walk(tree, values):
    """Every arrival of a row at a node, as (row, node, share, whole). No kernel is used."""
    nodes, span = tree.nodes, 1 + max(len(column.categories) for column in tree.schema.columns)
    keys = np.repeat(np.arange(len(nodes)), nodes["table_size"]) * span + tree.table["category"]
    n_rows = len(values)
    level = np.arange(n_rows), np.zeros(n_rows, int), np.ones(n_rows), np.ones(n_rows, bool)
    levels = []
    while len(level[0]):
        levels.append(level)
        row, node, share, whole = (array[~tree.is_leaf[level[1]]] for array in level)
        value = values[row, tree.feature[node]].astype(float)
        branch = np.where(np.isnan(value), nodes["missing"][node], value > tree.threshold[node])
        listed = (nodes["table_size"][node] > 0) & ~np.isnan(value)
        wanted = node[listed] * span + value[listed].astype(int)
        assert np.isin(wanted, keys).all(), "a training row's category is not in its node's table"
        branch[listed] = tree.table["branch"][keys.searchsorted(wanted)]
        copies = np.where(branch == SPREAD, nodes["n_children"][node], 1)
        row, node, share, whole, branch = (
            array.repeat(copies) for array in (row, node, share, whole, branch)
        )
        spread, turn = (
            branch == SPREAD,
            np.arange(len(row)) - (copies.cumsum() - copies).repeat(copies),
        )
        child = nodes["first_child"][node] + np.where(spread, turn, branch)
        part = np.where(spread, tree.weight[child] / tree.weight[node], 1)
        level = row, child, share * part, whole & ~spread
    return tuple(map(np.concatenate, zip(*levels, strict=True)))


def assert_sums(tree, node, y, weights, expected_weight, expected_value):
    size, width = tree.value.shape
    weight = np.bincount(node, weights, size)
    assert_allclose(expected_weight, weight, rtol=1e-7)
    if expected_value is None:
        return
    if tree.schema.classes:
        sums = np.bincount(node * width + y, weights, size * width).reshape(size, width)
        assert_allclose(expected_value, sums / weight[:, None], rtol=0, atol=1e-7)
    else:
        mean = y[0] + np.bincount(node, weights * (y - y[0]), size) / weight
        assert_allclose(expected_value[:, 0], mean, rtol=1e-13, atol=1e-9 * np.ptp(y))


def check_counts(model, job, arrivals):
    tree, (row, node, share, whole) = model.tree_, arrivals
    size, real = len(tree.nodes), tree.observed
    y = np.searchsorted(model.classes_, job.y) if tree.schema.classes else job.y
    sample = np.ones(len(y)) if job.weights is None else job.weights
    weights = sample * job.class_weights()
    clipped = getattr(model, "monotonic_cst", None)
    assert_array_equal(tree.nodes["rows"], np.bincount(node[whole], minlength=size))
    assert_allclose(real.rows, np.bincount(node, share, size), rtol=1e-7)
    value = None if clipped else tree.value
    assert_sums(tree, node, y[row], weights[row] * share, tree.weight, value)
    assert_sums(tree, node, y[row], sample[row] * share, real.weight, real.value)
    assert real.weighted is (Weighted.NOTHING if job.weights is None else Weighted.RATES)


def check_tests(model, values, arrivals):
    tree, (row, node, _, _) = model.tree_, arrivals
    size, limits = len(tree.nodes), model.get_params()
    assert np.bincount(node, minlength=size).all(), "a branch is empty"
    cut = np.isfinite(tree.threshold)
    row, node = row[cut[node]], node[cut[node]]
    value = values[row, tree.feature[node]].astype(float)
    for side in (value <= tree.threshold[node], value > tree.threshold[node]):
        assert np.bincount(node[side], minlength=size)[cut].all(), "a threshold parts nothing"
    assert tree.max_depth <= (limits["max_depth"] or np.inf)
    assert tree.n_leaves <= (limits.get("max_leaf_nodes") or np.inf)
    if model.algorithm == "cart" and size > 1:
        assert tree.nodes["rows"].min() >= limits["min_samples_leaf"]
        assert tree.nodes["rows"][~tree.is_leaf].min() >= limits["min_samples_split"]
        least = limits["min_weight_fraction_leaf"] * tree.weight[0]
        assert tree.weight.min() >= least * (1 - 1e-9)


def answers(model, X):
    return model.predict_proba(X) if hasattr(model, "classes_") else model.predict(X)[:, None]


def check_predictions(model, X, arrivals):
    tree, ended = model.tree_, model.tree_.is_leaf[arrivals[1]]
    row, node, share, whole = (array[ended] for array in arrivals)
    expected = np.column_stack([np.bincount(row, share * value[node]) for value in tree.value.T])
    found = answers(model, X)
    assert_allclose(found, expected, rtol=1e-12, atol=1e-12)
    assert_array_equal(model.apply(X)[row[whole]], node[whole])
    if tree.schema.classes:
        assert 0 <= found.min() <= found.max() <= 1
    for name, direction in (getattr(model, "monotonic_cst", None) or {}).items():
        moved = answers(model, X.assign(**{name: X[name] + X[name].std()}))
        assert (direction * (moved - found)[:, -1] >= -1e-9 * np.abs(found).max()).all()


def check_saving(model, X, path):
    ct.save(model, path)
    again = ct.load(path)
    tree, other = model.tree_, again.tree_
    assert tree.schema == other.schema
    for field in tree.nodes.dtype.names:
        assert_array_equal(tree.nodes[field], other.nodes[field], err_msg=field)
    assert_array_equal(tree.table, other.table)
    for field in ("rows", "weight", "value", "weighted"):
        assert_array_equal(getattr(tree.observed, field), getattr(other.observed, field))
    assert_array_equal(answers(again, X), answers(model, X))


def fitted(job, **changes):
    model = clone(job.model).set_params(**changes)
    if job.cuts is None:
        return model.fit(job.X, job.y, job.weights, **job.more)
    table = cut_up(job.X.copy().assign(y=job.y, w=job.weights), job.cuts)
    return model.fit(table[list(job.X)], table["y"], None if job.weights is None else table["w"])


@pytest.mark.parametrize("seed", SEEDS)
def test_any_tree_is_true_to_its_rows(seed, tmp_path, tune):
    job = random_job(seed)
    if seed % 5 and (job.cuts is not None or seed % 5 == 1):
        tune(large_cells=0)  # one fold, and on Dask no gathering of the rows
    if seed % 7 == 0:  # so that a table of this size gets fewer folds, and stops growing early
        tune(held_out_rows=len(job.y) // 3 + 1)
    if seed % 3:  # so that a table of this size needs every kind of pass on Dask
        tune(task_cells=job.X.size // 4, most_sent_cells=1000)
    if seed % 2:  # so that sorted branches go to other threads, and bin edges are aligned
        tune(handed_rows=len(job.y) // 20 + 1, aligned_rows=0)
    model = fitted(job)
    if seed % 4 == 0:
        assert_same_tree(fitted(job, n_jobs=4 - model.n_jobs % 3).tree_, model.tree_)
    job = job.without_weightless_rows()
    values = encode_for(model.tree_.schema, job.X).values
    arrivals = walk(model.tree_, values)
    check_counts(model, job, arrivals)
    check_tests(model, values, arrivals)
    check_predictions(model, job.X, arrivals)
    check_saving(model, job.X, tmp_path / "model.json")


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_any_division_is_true_to_its_options(seed, tune):
    table, options = random_table_job(seed)
    if seed % 3 == 0:
        tune(large_cells=0)
    fit = ct.fit_table(table, "y", **options)
    summary, trained = fit.summary, table.index.isin(fit.training_rows.positions)
    assert sum(summary[f"{part}_rows"] for part in ("train", "test", "validation")) == len(table)
    assert not {"group", "time", "weight"} & set(summary["columns_used"])
    training, others = table[trained], table[~trained]
    if (time := summary["division"]["time"]) and len(others):
        assert training[time].max() < others[time].min()
    elif "group" in options:
        assert not set(training["group"]) & set(others["group"])
    parts = {"train": training} | (
        {"test": others} if len(others) == summary["test_rows"] > 0 else {}
    )
    for part, rows in parts.items():
        scored = ct.evaluate(fit, rows, rows["y"], sample_weight=rows.get("weight"))
        assert summary["scores"][part] == pytest.approx(scored.scores)
    weight = training["weight"].sum() if "weight" in options else len(training)
    assert fit.model.tree_.observed.weight[0] == pytest.approx(weight)


@pytest.mark.parametrize("fractions", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_histograms_take_over_below_a_lookahead_plan(fractions, weighted):
    rng = np.random.default_rng(3)
    X = rng.integers(0, 100, (60_000, 20))
    y = (X[:, 3] > 70) & (X[:, 5] > 30)
    y[rng.integers(60_000, size=30)] ^= True
    X = X + rng.random(X.shape) if fractions else X
    weights = rng.uniform(0.5, 2, len(y)) if weighted else None
    model = ct.CARTClassifier(max_depth=8, lookahead=True).fit(X, y, weights)
    arrivals = walk(model.tree_, X)
    assert_array_equal(model.tree_.nodes["rows"], np.bincount(arrivals[1]))
    check_tests(model, X, arrivals)
    check_predictions(model, X, arrivals)
