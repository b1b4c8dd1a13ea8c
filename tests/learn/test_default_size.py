"""The default CART tree: its size, its folds, and columns of very many categories."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.tree import DecisionTreeRegressor

import cleartree as ct

BOTH = pytest.mark.parametrize("estimator", [ct.CARTClassifier, ct.CARTRegressor])


def corner(n, seed=0, flipped=0.1):
    """Three leaves' worth of signal under some wrong labels."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, 4))
    return X, (((X[:, 0] > -0.5) & (X[:, 1] > -0.5)) ^ (random.random(n) < flipped)).astype(int)


def splits(model):
    return model.tree_.feature.tolist(), np.nan_to_num(model.tree_.threshold).tolist()


@BOTH
def test_finds_the_true_size_and_keeps_the_curve(estimator):
    model = estimator().fit(*corner(600))
    curve = model.size_curve_
    assert model.get_n_leaves() == curve.leaves[curve.chosen] == 3
    assert curve.leaves[0] > 30
    assert curve.leaves[-1] == 1
    assert (np.diff(curve.alpha) > 0).all()
    assert curve.score[curve.chosen] > max(curve.score[0], curve.score[-1])
    assert 0 < curve.standard_error[curve.chosen] < 0.1


@BOTH
def test_the_curve_is_what_pruned_trees_score_on_a_validation_set(estimator):
    (X, y), (X_val, y_val) = corner(200), corner(300, seed=1)
    model = estimator().fit(X, y, X_val=X_val, y_val=y_val)
    guesses = [estimator(ccp_alpha=a).fit(X, y).predict(X_val) for a in model.size_curve_.alpha]
    losses = ((np.array(guesses) - y_val) ** 2).mean(axis=1)
    unit = 1 if estimator is ct.CARTClassifier else losses[-1]
    assert model.size_curve_.score == pytest.approx(1 - losses / unit)
    assert 3 <= model.get_n_leaves() <= 6


def test_a_class_that_only_the_validation_set_has_counts_as_wrong():
    X, y = corner(200, flipped=0)
    model = ct.CARTClassifier().fit(X, y, X_val=X, y_val=np.where(np.arange(200) < 20, 2, y))
    assert model.size_curve_.score[model.size_curve_.chosen] == pytest.approx(0.9)


@BOTH
def test_refitting_at_the_chosen_alpha_gives_the_same_tree(estimator):
    X, y = corner(300, flipped=0.2)
    model = estimator().fit(X, y)
    assert splits(estimator(ccp_alpha=model.ccp_alpha_).fit(X, y)) == splits(model)


@BOTH
@pytest.mark.parametrize(("y", "leaves"), [([0, 1, 0, 1, 1, 1, 1, 1], 2), ([0, 1] * 4, 1)])
def test_refitting_also_drops_splits_that_gain_nothing(estimator, y, leaves):
    X, y = np.tile([[0, 0], [0, 0], [0, 1], [0, 1]], (2, 1)), np.array(y)
    X[4:, 0] = 1
    model = estimator().fit(X, y, X_val=np.tile(X, (10, 1)), y_val=np.tile(y, 10))
    assert model.get_n_leaves() == leaves < estimator(ccp_alpha=0).fit(X, y).get_n_leaves()
    assert splits(estimator(ccp_alpha=model.ccp_alpha_).fit(X, y)) == splits(model)


def test_an_alpha_from_scikit_learns_path_gives_its_tree():
    X, y = corner(60)
    y = y + X[:, 2]
    path = DecisionTreeRegressor(random_state=0).cost_complexity_pruning_path(X, y)
    for alpha in path.ccp_alphas[-20:]:
        theirs = DecisionTreeRegressor(ccp_alpha=alpha, random_state=0).fit(X, y)
        assert ct.CARTRegressor(ccp_alpha=alpha).fit(X, y).get_n_leaves() == theirs.get_n_leaves()


@BOTH
@pytest.mark.parametrize("scale", [1e-9, 0.37, 1e12])
def test_scaling_the_weights_changes_nothing(estimator, scale):
    X, y = corner(200, flipped=0.25)
    weights = np.random.default_rng(0).uniform(0.5, 3, 200)
    plain, scaled = (estimator().fit(X, y, weights * factor) for factor in (1, scale))
    assert splits(scaled) == splits(plain)
    assert scaled.size_curve_.standard_error == pytest.approx(plain.size_curve_.standard_error)


@BOTH
@pytest.mark.parametrize("n_folds", [2, 3, 5])
def test_whole_weights_equal_repeated_rows(estimator, n_folds):
    X, y = corner(200, flipped=0.25)
    counts = np.random.default_rng(0).integers(0, 4, 200)

    def fit(rows, weights):
        hands = rows % n_folds
        cv = [(np.flatnonzero(hands != h), np.flatnonzero(hands == h)) for h in range(n_folds)]
        return estimator(cv=cv).fit(X[rows], y[rows], weights)

    weighted, repeated = fit(np.arange(200), counts), fit(np.arange(200).repeat(counts), None)
    assert splits(weighted) == splits(repeated)
    assert weighted.size_curve_.standard_error == pytest.approx(repeated.size_curve_.standard_error)


def test_default_folds_keep_repeated_rows_together():
    X, y = corner(500, flipped=0.2)
    rows = np.r_[0:500, 0:400]
    shuffled = KFold(5, shuffle=True, random_state=0)
    assert ct.CARTClassifier(cv=shuffled).fit(X[rows], y[rows]).get_n_leaves() > 50
    assert ct.CARTClassifier().fit(X[rows], y[rows]).get_n_leaves() < 10


@pytest.mark.parametrize("cv", [None, GroupKFold(5)])
def test_groups_stay_together(cv):
    X, y = corner(300, flipped=0.2)
    groups = np.arange(300).repeat(3)
    X, y = X[groups] + np.random.default_rng(1).normal(0, 1e-6, (900, 4)), y[groups]
    assert ct.CARTClassifier().fit(X, y).get_n_leaves() > 30
    assert ct.CARTClassifier(cv=cv).fit(X, y, groups=groups).get_n_leaves() < 10


def test_under_fifty_rows_only_an_explicit_request_prunes():
    X, y = corner(50, flipped=0.2)
    assert ct.CARTClassifier().fit(X, y).size_curve_ is not None
    X, y = X[:49], y[:49]
    whole = ct.CARTClassifier().fit(X, y)
    assert (whole.size_curve_, whole.score(X, y)) == (None, 1)
    for request in ({"cv": 5}, {"ccp_alpha": "cv"}):
        assert ct.CARTClassifier(**request).fit(X, y).size_curve_ is not None


@pytest.mark.parametrize("cv", [3, TimeSeriesSplit(4), [(np.arange(400), np.arange(400, 600))]])
def test_explicit_folds(cv):
    assert ct.CARTClassifier(cv=cv, max_depth=8).fit(*corner(600)).get_n_leaves() == 3


@pytest.mark.parametrize("n", [1000, 5000])
def test_rare_positives_are_still_ranked(n):
    random, areas = np.random.default_rng(0), []
    for _ in range(6):  # with some fifty positives, one table says little
        X = random.normal(size=(n + 5000, 6))
        y = random.random(len(X)) < 1 / (1 + np.exp(3.55 - X[:, 0] - 0.7 * X[:, 1]))
        model = ct.CARTClassifier().fit(X[:n], y[:n])
        areas.append(roc_auc_score(y[n:], model.predict_proba(X[n:])[:, 1]))
    assert np.median(areas) > 0.62


@BOTH
@pytest.mark.parametrize("share", [0.05, 0.5])
def test_noise_gives_a_root_or_nearly(estimator, share):
    random = np.random.default_rng(0)
    tables = [(random.normal(size=(400, 4)), random.random(400) < share) for _ in range(5)]
    leaves = [estimator().fit(X, y * 1).get_n_leaves() for X, y in tables]
    assert np.median(leaves) == 1
    assert max(leaves) <= 6


def test_hr_stays_small(shared):
    table = pd.read_csv(shared / "data" / "hr.csv")
    assert 8 <= ct.CARTClassifier().fit(table.drop(columns="left"), table.left).get_n_leaves() <= 36


def with_codes(n, n_codes, effect=0.0, offset=0.0):
    """A column of codes, then a weak signal. With as many codes as rows, each has its own."""
    random = np.random.default_rng(0)
    codes = random.permutation(n) if n_codes == n else random.integers(0, n_codes, n)
    X = pd.DataFrame({"code": codes.astype(str), "weak": random.integers(0, 2, n)})
    odds = np.exp(offset + 0.8 * (X["weak"] - 0.5) + effect * random.normal(size=n)[codes])
    return X, (random.random(n) < odds / (1 + odds)).astype(int)


@BOTH
@pytest.mark.parametrize("max_depth", [None, 3])
@pytest.mark.parametrize("n_codes", [50, 300, 1000, 2000])
def test_meaningless_codes_are_never_used(estimator, n_codes, max_depth):
    model = estimator(max_depth=max_depth).fit(*with_codes(2000, n_codes))
    assert model.tree_.features_used == {1}


@pytest.mark.parametrize("given", [{"class_weight": "balanced"}, {"criterion": "entropy"}])
def test_meaningless_codes_are_not_used_for_a_rare_class(given):
    model = ct.CARTClassifier(max_depth=3, **given).fit(*with_codes(4000, 300, offset=-3))
    assert model.tree_.features_used == {1}


def test_uneven_weights_do_not_pass_for_meaning():
    weights = np.random.default_rng(1).exponential(size=4000)
    model = ct.CARTClassifier(max_depth=3).fit(*with_codes(4000, 300), weights)
    assert model.tree_.features_used == {1}


@BOTH
@pytest.mark.parametrize("max_depth", [None, 3])
@pytest.mark.parametrize("n_codes", [50, 300])
def test_meaningful_codes_are_found(estimator, n_codes, max_depth):
    model = estimator(max_depth=max_depth).fit(*with_codes(3000, n_codes, effect=1.5))
    assert model.tree_.feature[0] == 0


def test_the_correction_is_off_on_request_and_for_a_lone_column():
    X, y = with_codes(200, 200)
    assert ct.CARTClassifier(max_depth=1, many_categories=None).fit(X, y).score(X, y) == 1
    assert ct.CARTClassifier(max_depth=1).fit(X[["code"]], y).score(X[["code"]], y) == 1


def test_titanic_is_not_wrecked_by_its_names(shared):
    X = pd.read_csv(shared / "data" / "titanic.csv", index_col="PassengerId")
    y, folds = X.pop("Survived"), StratifiedKFold(5, shuffle=True, random_state=0)
    with_names, without = (
        cross_val_score(ct.CARTClassifier(), table, y, cv=folds).mean()
        for table in (X, X.drop(columns=["Name", "Ticket", "Cabin"]))
    )
    assert with_names > without - 0.02


def test_telling_blanks_do_not_vouch_for_meaningless_codes():
    rng = np.random.default_rng(0)
    known = rng.random(1000) < 0.2
    codes = pd.Series(rng.integers(0, 150, 1000).astype(str)).where(known)
    X = pd.DataFrame({"cabin": codes, "noise": rng.random(1000)})
    y = rng.random(1000) < np.where(known, 0.7, 0.1)
    assert "cabin is missing" in ct.export_text(ct.CARTClassifier(max_depth=1).fit(X, y))
