"""Lookahead finds better small trees, and they are ordinary trees that keep every rule."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from random_tables import random_table
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold
from sklearn.utils.estimator_checks import check_estimator

import cleartree as ct
from cleartree.learn.lookahead import comparison
from cleartree.learn.train import train
from cleartree.tree.soundness import check_model
from cleartree.worked_steps.tracing.regrowth import same_tree


def xor(seed, rows=1000):
    X = np.random.default_rng(seed).random((rows, 10))
    return X, (X[:, 3] > 0.5) ^ (X[:, 7] > 0.5)


@pytest.fixture
def always_searched(monkeypatch):
    monkeypatch.setattr(comparison, "_wins", lambda *_: True)


@pytest.mark.parametrize("seed", range(4))
def test_xor_among_noise_is_found_at_depth_two(seed):
    model = ct.CARTClassifier(max_depth=2, lookahead=True).fit(*xor(seed))
    assert model.searched_
    assert model.score(*xor(99)) >= 0.98


def test_xor_of_categories_dates_and_blanks_is_found():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((800, 5))).add_prefix("noise")
    X["colour"] = rng.choice(["red", "blue", None], 800, p=[0.5, 0.3, 0.2])
    X["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, 800), "D")
    y = (X["colour"] == "red") ^ (X["day"] > "2024-05-29")
    assert ct.CARTClassifier(max_depth=2, lookahead=True).fit(X, y).score(X, y) == 1
    assert (
        ct.CARTRegressor(max_leaf_nodes=4, lookahead=True).fit(X, y * 1e40).score(X, y * 1e40) == 1
    )


@pytest.mark.usefixtures("always_searched")
@pytest.mark.parametrize("seed", range(4))
def test_without_made_up_rows_depth_two_reaches_the_optimum(seed, tune):
    tune(searched_rows=(400, 400))
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (400, 3))
    y = rng.normal(size=(4, 4, 4))[tuple(X.T)] * 0.1 + (X[:, 0] > 0) * (X[:, 1] - 1.5) + X[:, 2] % 3

    def least(rows, depth):
        tests = (X[rows, column] <= cut for column, cut in product(range(3), range(3)) if depth)
        parted = [least(rows[left], depth - 1) + least(rows[~left], depth - 1) for left in tests]
        return min([y[rows].var() * len(rows) if len(rows) else 0, *parted])

    model = ct.CARTRegressor(max_depth=2, lookahead=True).fit(X, y)
    assert ((model.predict(X) - y) ** 2).sum() == pytest.approx(least(np.arange(400), 2))


def test_a_small_noisy_table_gets_a_tree_that_holds_up_better():
    gains = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(3200, 8))
        y = X[:, :3].sum(axis=1) + 1.5 * rng.normal(size=len(X))
        searched, greedy = (
            ct.CARTRegressor(max_leaf_nodes=16, lookahead=on).fit(X[:200], y[:200])
            for on in (True, False)
        )
        assert searched.tree_.weight[0] == 200
        gains.append(searched.score(X[200:], y[200:]) - greedy.score(X[200:], y[200:]))
    assert min(gains) > 0


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_small_table_keeps_its_rare_class_s_risk_group(class_weight):
    rng = np.random.default_rng(0)
    X = rng.random((4600, 5))
    y = rng.random(len(X)) < np.where(X[:, 2] > 0.85, 0.35, 0.01)
    model = ct.CARTClassifier(max_leaf_nodes=8, class_weight=class_weight, lookahead=True)
    risk = model.fit(X[:600], y[:600]).predict_proba(X[600:])[:, 1]
    assert roc_auc_score(y[600:], risk) > 0.8


def test_the_greedy_tree_is_kept_unless_it_is_beaten():
    X, _ = xor(0)
    for rows, y in ((1000, X[:, 0] > 0.3), (49, xor(0)[1]), (1000, np.zeros(1000))):
        table = X[:rows], y[:rows]
        model = ct.CARTClassifier(max_depth=2, lookahead=True).fit(*table)
        assert not model.searched_
        assert same_tree(model.tree_, ct.CARTClassifier(max_depth=2).fit(*table).tree_)


@pytest.mark.usefixtures("always_searched")
@pytest.mark.parametrize("sampled", [False, True])
@pytest.mark.parametrize("classes", [None, 2, 4])
@pytest.mark.parametrize(
    "limits",
    [
        {"max_leaf_nodes": 9, "max_depth": 4, "min_samples_leaf": 25},
        {"max_depth": 3, "min_weight_fraction_leaf": 0.08, "min_samples_split": 150},
        {"max_leaf_nodes": 45, "max_features": 3, "random_state": 1},
        {"max_depth": 7, "min_impurity_decrease": 0.006, "many_categories": 4},
    ],
    ids=str,
)
def test_a_searched_tree_describes_its_rows_and_keeps_the_limits(limits, classes, sampled, tune):
    if sampled:
        tune(searched_rows=(150, 150), refitted_cells=6 * 300)
    X, y, weights = random_table(5, rows=500, classes=classes, blanks=0.15, weighted=True)
    estimator = ct.CARTClassifier if classes else ct.CARTRegressor
    model = estimator(lookahead=True, cv=2, ccp_alpha=0, **limits).fit(X, y, weights)
    check_model(model.model_)
    tree, reaches = model.tree_, model.decision_path(X).toarray().T
    targets = y[:, None] == model.classes_ if classes else y[:, None]
    assert tree.nodes["rows"].tolist() == reaches.sum(axis=1).tolist()
    assert tree.weight == pytest.approx(reaches @ weights)
    assert tree.value == pytest.approx((reaches * weights) @ targets / tree.weight[:, None])
    assert 1 < tree.n_leaves <= limits.get("max_leaf_nodes", 500)
    assert tree.max_depth <= limits.get("max_depth", 500)
    assert tree.nodes["rows"].min() >= limits.get("min_samples_leaf", 1)
    assert tree.nodes["rows"][~tree.is_leaf].min() >= limits.get("min_samples_split", 2)
    assert tree.weight.min() >= limits.get("min_weight_fraction_leaf", 0) * weights.sum()
    assert tree.gains()[~tree.is_leaf].min() >= limits.get("min_impurity_decrease", 0)
    ct.steps(model, X, y, sample_weight=weights, max_depth=3)  # refuses unless it regrows the tree


@pytest.mark.usefixtures("always_searched")
@pytest.mark.parametrize("seed", range(3))
def test_monotonic_constraints_hold(seed):
    X = xor(seed)[0][:, :4]
    y = X[:, 0] + np.sin(9 * X[:, 0]) * X[:, 1] - X[:, 2] * (X[:, 3] - 0.3)
    model = ct.CARTRegressor(max_leaf_nodes=14, monotonic_cst=[1, 0, -1, 0], lookahead=True, cv=2)
    before = model.set_params(ccp_alpha=0).fit(X, y).predict(X)
    assert model.get_n_leaves() > 6
    for step in (0.05, 0.3):
        assert (model.predict(X + np.array([step, 0, -step, 0])) >= before).all()


def test_threads_and_the_scale_of_weights_change_nothing():
    X, y, weights = random_table(1, rows=1500, classes=4, blanks=0.1, weighted=True)
    one, two = (
        ct.CARTClassifier(max_leaf_nodes=8, lookahead=True, n_jobs=n).fit(X, y, weights * n**20)
        for n in (1, 2)
    )
    assert one.searched_
    assert ct.export_dict(one) == ct.export_dict(two)


@pytest.mark.parametrize(
    ("parameters", "data"),
    [
        ({}, {}),
        ({"max_depth": 2, "class_weight": "balanced", "criterion": "entropy"}, {}),
        ({"max_depth": 3, "ccp_alpha": 0.02}, {"groups": np.arange(600) // 7}),
        ({"max_depth": 3, "cv": KFold(3)}, {}),
        ({"max_depth": 3}, dict(zip(("X_val", "y_val"), xor(5), strict=True))),
    ],
    ids=["no limit", "class weights", "alpha and groups", "splitter", "validation"],
)
def test_every_way_of_sizing_finds_xor_and_can_be_replayed_after_loading(
    parameters, data, tmp_path
):
    X, y = xor(2, rows=600)
    ct.save(ct.CARTClassifier(lookahead=True, **parameters).fit(X, y, **data), tmp_path / "m.json")
    model = ct.load(tmp_path / "m.json")
    assert (model.lookahead, model.searched_, model.get_n_leaves()) == (True, True, 4)
    assert ct.steps(model, X, y).working.steps[0].passed_over


def test_steps_say_which_split_won_by_lookahead():
    X, y = xor(0)
    model = ct.CARTClassifier(max_depth=2, lookahead=True).fit(X, y)
    root, *below = (lesson := ct.steps(model, X, y)).working.steps
    assert root.winner.conditions[0].at_most == model.tree_.threshold[0]
    assert root.winner.score < root.passed_over.score
    assert not any(step.passed_over for step in below)
    assert " ".join(str(lesson).split()).count("won by lookahead") == 1
    assert "凭前瞻搜索胜出" in ct.steps(model, X, y, lang="zh").to_markdown()
    y = X[:, 0] > 0.3
    assert "this is the greedy one" in ct.steps(model.fit(X, y), X, y).to_markdown()


def test_progress_ends_at_one():
    shares = []
    train(*xor(0, rows=300), lookahead=True, max_depth=7, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_it_passes_the_estimator_checks():
    check_estimator(ct.CARTClassifier(lookahead=True, max_depth=3), on_skip=None)
