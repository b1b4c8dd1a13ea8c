"""The same data gives the same tree."""

import numpy as np
import pandas as pd
import pytest
from learners import CLASSIFIERS, LEARNERS, unpruned
from plain_walk import assert_same_tree
from random_tables import random_table, varied_table

import cleartree as ct


def table_for(learner, seed, **shape):
    return varied_table(seed, regression=learner == "regression", **shape)


@pytest.mark.parametrize("rows", [500, 60_000])
@pytest.mark.parametrize("messy", [False, True])
@pytest.mark.parametrize("learner", LEARNERS)
def test_whatever_the_thread_count(learner, messy, rows):
    table = table_for(learner, 1 + 2 * messy, rows=rows, blanks=0.02 * messy, weighted=messy)
    one, *others = (unpruned(learner, n_jobs=n).fit(*table).tree_ for n in (1, 2, 5))
    assert one.n_leaves > 10
    for other in others:
        assert_same_tree(one, other)


@pytest.mark.parametrize("parameters", [{}, {"max_leaf_nodes": 40}], ids=str)
def test_whatever_the_thread_count_when_the_size_is_chosen(parameters):
    table = random_table(0, rows=60_000, blanks=0.02, weighted=True)
    one, two = (ct.CARTClassifier(n_jobs=n, **parameters).fit(*table).tree_ for n in (1, 2))
    assert_same_tree(one, two)


@pytest.mark.parametrize("rows", [500, 60_000])
@pytest.mark.parametrize("learner", LEARNERS)
def test_the_first_of_tied_columns_wins(learner, rows):
    X, y, weights = table_for(learner, 6, rows=rows)
    # The mirror image has the same splits, but sums their weights in the opposite order.
    X = pd.DataFrame({"first": X["smooth"], "mirror": -X["smooth"], "copy": X["smooth"]})
    if learner == "c45":
        # Of cuts tied in gain the mirror takes the other end, whose ratio may really be higher.
        X = X.drop(columns="mirror")
    tree = unpruned(learner).fit(X, y, weights).tree_
    assert set(tree.feature[~tree.is_leaf]) == {0}


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_lowest_of_tied_cuts_wins(learner):
    X = np.repeat([[0.5], [1.5], [2.5]], 10, axis=0)
    assert unpruned(learner).fit(X, np.repeat([0, 1, 0], 10)).tree_.threshold[0] < 1.5


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_the_first_sorted_class_wins_a_tie(learner):
    y = pd.Series(pd.Categorical(["z", "a"], categories=["z", "a"]))
    model = unpruned(learner).fit([[1], [1]], y)
    assert model.classes_.tolist() == ["a", "z"]
    assert model.predict([[1]]).tolist() == ["a"]


@pytest.mark.parametrize("factor", [1e-6, 1 / 3, 1e300])
@pytest.mark.parametrize("learner", ["cart", "id3", "regression"])
def test_whatever_the_scale_of_the_weights(learner, factor):
    for seed in range(4):
        X, y, weights = table_for(learner, seed)
        weights = np.ones(len(y)) if weights is None else weights
        plain, scaled = (unpruned(learner).fit(X, y, weights * by).tree_ for by in (1, factor))
        assert_same_tree(plain, scaled, rtol=1e-9)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("learner", LEARNERS)
def test_whole_weights_are_repeated_rows(learner, seed):
    X, y, _ = table_for(learner, seed, rows=150, categories=4)
    counts = np.random.default_rng(seed).integers(0, 4, len(y))
    copies = np.repeat(np.arange(len(y)), counts)
    weighted = unpruned(learner).fit(X, y, counts).tree_
    assert_same_tree(weighted, unpruned(learner).fit(X.iloc[copies], y[copies]).tree_, rtol=1e-9)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("learner", ["cart", "regression"])
def test_whole_weights_are_repeated_rows_under_fixed_folds(learner, seed):
    X, y, _ = table_for(learner, seed, rows=300)
    counts = np.random.default_rng(seed).integers(1, 4, len(y))

    def fit(rows, weights):
        folds = [(np.flatnonzero(rows % 4 != k), np.flatnonzero(rows % 4 == k)) for k in range(4)]
        model = unpruned(learner).set_params(ccp_alpha="cv", cv=folds)
        return model.fit(X.iloc[rows], y[rows], weights).tree_

    rows = np.arange(len(y))
    assert_same_tree(fit(rows, counts), fit(np.repeat(rows, counts), None), rtol=1e-9)


@pytest.mark.parametrize("seed", [61, 147, 262, 358, 399])
def test_categories_with_equal_shares_whatever_the_rounding(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"c": pd.Categorical(rng.integers(0, 400, 4000))})
    y, weights = rng.integers(0, 3, 4000), rng.choice([0.1, 0.2, 0.3], 4000)
    first, *others = (
        ct.CARTClassifier(max_depth=2).fit(*rows).tree_
        for rows in ((X, y, weights), (X[::-1], y[::-1], weights[::-1]), (X, y, weights * 10))
    )
    for other in others:
        assert_same_tree(first, other, rtol=1e-9)


@pytest.mark.parametrize("scale", [2.0**-460, 2.0**480])
def test_whatever_the_scale_of_a_numeric_target(scale):
    X, y, _ = random_table(0, rows=300, classes=None)
    plain, scaled = ct.CARTRegressor().fit(X, y), ct.CARTRegressor().fit(X, y * scale)
    assert plain.get_n_leaves() > 3
    np.testing.assert_allclose(scaled.predict(X) / scale, plain.predict(X))
    assert scaled.score(X, y * scale) == pytest.approx(plain.score(X, y))


def test_a_target_too_small_to_square_is_refused():
    X, y, _ = random_table(0, classes=None)
    with pytest.raises(ct.InputError, match="differ by under 1e-140"):
        ct.CARTRegressor().fit(X, y * 1e-165)


def test_a_fixed_alpha_overrules_cv_as_the_docstring_says():
    X, y, _ = random_table(0)
    assert_same_tree(unpruned("cart", cv=5).fit(X, y).tree_, unpruned("cart").fit(X, y).tree_)
    assert "With a number for `ccp_alpha`, only `lookahead` uses" in ct.CARTClassifier.__doc__
