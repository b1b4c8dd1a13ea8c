"""Histograms with bounds and plain sorting must give the same tree."""

import numpy as np
import pytest
from awkward_tables import assert_same_tree, awkward_table

import cleartree as ct
from cleartree.data.containers import open_table
from cleartree.kernels.bins import BINS
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow import local_rows
from cleartree.learn.grow.binning import SAMPLE, bin_table, find_bins
from cleartree.learn.parameters import checked_parameters
from cleartree.learn.preparing import prepare
from cleartree.learn.workers import ALONE


@pytest.mark.parametrize("seed", range(48))
def test_histograms_and_sorting_give_the_same_tree(seed, monkeypatch, tune):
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
    searched, search = [], local_rows.search
    monkeypatch.setattr(local_rows, "search", lambda *of: searched.append(of[1]) or search(*of))
    tune(binned_cells=0, histogram_rows=30, most_candidate_share=1.0, block_rows=700)
    tune(aligned_rows=0 if seed % 7 % 2 else 10**6)
    by_histograms = model.fit(X, y, weights).tree_

    assert searched[0].nodes["feature"][0] == by_sorting.feature[0]
    assert_same_tree(by_histograms, by_sorting)


@pytest.mark.parametrize(
    "model",
    [
        ct.C45Classifier(),
        ct.ID3Classifier(max_depth=4),
        ct.CARTClassifier(max_features=3, ccp_alpha=0),
    ],
)
def test_branches_that_go_to_other_threads_give_the_same_tree(model, tune):
    X, y = awkward_table(np.random.default_rng(0), 5000)
    y = np.digitize(y, np.quantile(y, [0.3, 0.6]))
    on_one_thread = model.fit(X, y).tree_
    tune(handed_rows=40)
    assert_same_tree(model.fit(X, y).tree_, on_one_thread)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_values_on_both_sides_of_aligned_edges_find_their_bins(dtype, tune):
    rng = np.random.default_rng(0)
    shapes = [
        rng.normal(size=70_000),
        rng.lognormal(0, 3, 70_000),
        rng.standard_cauchy(70_000),
        rng.random(70_000),
    ]
    X = np.column_stack(
        [
            one * scale + shift
            for one in shapes
            for scale, shift in [(1, 0), (1e-30, 0), (1, 1e3), (-1e20, 0)]
        ]
    ).astype(dtype)
    training = prepare(
        open_table(X), X[:, 0], None, "cart", True, checked_parameters("cart", True, {}), ALONE
    )
    unaligned = bin_table(training).edges
    tune(aligned_rows=0)
    edges = bin_table(training).edges
    assert (edges != unaligned).any(axis=1).sum() >= 8
    # The edges come from a seeded sample, so the other rows can be changed without moving them.
    others = np.setdiff1d(np.arange(70_000), np.random.default_rng(0).integers(70_000, size=SAMPLE))
    near = np.where(edges < np.inf, edges, 0).T.astype(dtype)
    X[others[:768]] = np.concatenate(
        [near, np.nextafter(near, -np.inf), np.nextafter(near, np.inf)]
    )
    bins = bin_table(training)
    np.testing.assert_array_equal(bins.edges, edges)
    for own, codes, values in zip(edges, bins.data.codes.T, X.T, strict=True):
        np.testing.assert_array_equal(codes, own.searchsorted(values.astype(float)))


def test_a_value_far_beyond_edges_that_lie_close_together_finds_its_bin():
    values = np.array([[-1e300], [-1e-3], [1e-61], [1e-50], [1e-3], [1e300]])
    edges = np.full((1, BINS), np.inf)
    edges[0, :7] = -1, -1e-60, -1e-70, 0, 1e-70, 1e-60, 1
    codes = find_bins(Matrix.of(values), edges, ALONE)
    np.testing.assert_array_equal(codes, edges[0].searchsorted(values))
