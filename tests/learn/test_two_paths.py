"""Histograms with bounds and plain sorting must give the same tree."""

import numpy as np
import pandas as pd
import pytest

import cleartree as ct
from cleartree.learn import blocks, fork, grower


def awkward_table(rng, n_rows):
    columns = {
        "normal": rng.normal(size=n_rows),
        "offset": 1e9 + rng.normal(size=n_rows) * 1e-4,
        "skewed": rng.lognormal(0, 3, n_rows),
        "heavy": rng.standard_cauchy(n_rows),
        "few": rng.integers(0, 4, n_rows).astype(float),
        "mostly zero": rng.exponential(size=n_rows) * (rng.random(n_rows) < 0.2),
        "constant": np.ones(n_rows),
    }
    X = pd.DataFrame(columns).rank(pct=True)
    X["kind"], X["code"] = rng.integers(0, 7, n_rows), rng.integers(0, 300, n_rows)
    signal = np.sin(X * rng.uniform(1, 6, X.shape[1])) @ rng.random(X.shape[1]) ** 3
    table = pd.DataFrame(columns | {name: X[name].astype(str) for name in ("kind", "code")})
    table["copy"] = -table["normal"]
    if rng.random() < 0.5:
        table = table.mask(rng.random(table.shape) < 0.1)
    if rng.random() < 0.5:
        table = table.astype(dict.fromkeys([*columns, "copy"], "float32"))
    return table, signal.to_numpy() + rng.normal(size=n_rows) * rng.choice([0.01, 0.3, 3])


@pytest.mark.parametrize("seed", range(48))
def test_histograms_and_sorting_give_the_same_tree(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X, y = awkward_table(rng, 3000)
    n_classes = [0, 2, 2, 5][seed % 4]
    options = [
        {"max_depth": 9},
        {"min_samples_leaf": 40},
        {"max_leaf_nodes": 30},
        {"min_weight_fraction_leaf": 0.01, "many_categories": None},
        {"max_depth": 7, "monotonic_cst": {"normal": 1, "few": -1} if n_classes < 3 else None},
    ][seed % 5]
    if n_classes:
        y = np.digitize(y, np.quantile(y, np.sort(rng.uniform(0.02, 0.98, n_classes - 1))))
        model = ct.CARTClassifier(criterion=rng.choice(["gini", "entropy"]), ccp_alpha=0, **options)
    else:
        model, y = ct.CARTRegressor(ccp_alpha=0, **options), y + rng.choice([0, 1e6])
    weights = [None, rng.integers(0, 4, len(y)), rng.lognormal(0, 2, len(y))][seed % 3]

    by_sorting = model.fit(X, y, weights).tree_
    decided = []
    decide = fork.Fork.decide
    monkeypatch.setattr(fork.Fork, "decide", lambda f: decided.append(decide(f)) or decided[-1])
    monkeypatch.setattr(grower, "BINNED_CELLS", 0)
    monkeypatch.setattr(fork, "LARGE_ROWS", 30)
    monkeypatch.setattr(fork, "MOST_IN_DOUBT", 1.0)
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 700)
    by_histograms = model.fit(X, y, weights).tree_

    assert decided[0]
    for field in ("feature", "threshold", "missing", "unlisted", "rows"):
        np.testing.assert_array_equal(by_histograms.nodes[field], by_sorting.nodes[field])
    np.testing.assert_array_equal(by_histograms.table, by_sorting.table)
    np.testing.assert_allclose(by_histograms.value, by_sorting.value, rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(by_histograms.impurity, by_sorting.impurity, rtol=1e-6, atol=1e-12)
