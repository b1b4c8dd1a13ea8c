"""Folds, validation sets, `max_features` and `monotonic_cst`; and parameters that are wrong."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    PredefinedSplit,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    StratifiedGroupKFold,
    StratifiedKFold,
    TimeSeriesSplit,
)

import cleartree as ct

GROUPS = np.arange(400) // 8


@pytest.mark.parametrize(
    ("splitter", "groups"),
    [
        (KFold(3), None),
        (StratifiedKFold(3, shuffle=True, random_state=0), None),
        (RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0), None),
        (ShuffleSplit(1, test_size=0.3, random_state=0), None),
        (TimeSeriesSplit(3, gap=5), None),
        (PredefinedSplit(np.arange(400) % 3 - 1), None),
        (GroupKFold(3), GROUPS),
        (StratifiedGroupKFold(3), GROUPS),
    ],
)
def test_a_splitter_is_the_same_as_its_folds(splitter, groups, numbers):
    X, y = numbers
    labels = y.astype(object)  # which scikit-learn's splitters can't stratify
    model = ct.CARTClassifier(cv=splitter).fit(X, labels, groups=groups)
    assert 1 < model.get_n_leaves() < model.size_curve_.leaves[0]
    for folds in (splitter.split(X, y, groups), list(splitter.split(X, y, groups))):
        assert ct.CARTClassifier(cv=folds).fit(X, y).size_curve_ == model.size_curve_


@pytest.mark.parametrize("container", [np.array, list, pd.Series, pl.Series, pa.array])
def test_groups_stop_a_tree_from_learning_who_is_who(container):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 2))[GROUPS] + rng.normal(0, 1e-6, (400, 2))
    y = rng.integers(0, 2, 50)[GROUPS]
    groups = container([f"person {group}" for group in GROUPS])
    grouped = ct.CARTClassifier().fit(X, y, groups=groups).size_curve_
    assert grouped.score[0] < 0.7
    assert ct.CARTClassifier().fit(X, y).size_curve_.score[0] > 0.95


def test_a_validation_set_chooses_the_size(numbers):
    X, y = pd.DataFrame(numbers[0], columns=list("abcd")), numbers[1]
    X_val, y_val = X[250:][list("dcba")], y[250:]
    model = ct.CARTClassifier().fit(X[:250], y[:250], X_val=X_val, y_val=y_val)
    curve = model.size_curve_
    assert curve.score[curve.chosen] == pytest.approx(model.score(X_val, y_val))
    assert model.get_n_leaves() == curve.leaves[curve.chosen] < curve.leaves[0]


def test_class_weight_may_name_a_class_that_the_validation_set_lacks(numbers):
    X, y = numbers
    model = ct.CARTClassifier(class_weight={1: 3}).fit(X, y, X_val=X[y == 0], y_val=y[y == 0])
    assert model.size_curve_.score[0] == 1


@pytest.mark.parametrize(("given", "count"), [(1, 1), (0.5, 2), ("sqrt", 2), ("log2", 2), (9, 4)])
def test_max_features_draws_columns_by_the_seed(given, count, numbers):
    def grow(seed):
        return ct.CARTClassifier(max_features=given, random_state=seed, max_depth=2).fit(*numbers)

    assert grow(0).max_features_ == count
    assert ct.export_text(grow(1)) == ct.export_text(grow(1))
    assert (len({grow(seed).tree_.feature[0] for seed in range(20)}) > 1) == (count < 4)


@pytest.mark.parametrize("size", [{"ccp_alpha": 0}, {}, {"max_leaf_nodes": 40}])
@pytest.mark.parametrize(("rows", "blanks"), [(600, 0), (600, 0.2), (32_000, 0.1)])
@pytest.mark.parametrize("regression", [False, True])
def test_predictions_are_monotonic(regression, rows, blanks, size):
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (rows, 3))
    y = X[:, 0] + np.sin(5 * X[:, 0]) - X[:, 1] * X[:, 2] - X[:, 1] + rng.normal(size=rows)
    X[rng.random(X.shape) < blanks] = np.nan
    estimator = ct.CARTRegressor if regression else ct.CARTClassifier
    model = estimator(monotonic_cst=[1, -1, 0], **size).fit(X, y if regression else y > 0)
    for column, direction in [(0, 1), (1, -1)]:
        probes = np.repeat(X[:300], 100, axis=0)
        probes[:, column] = np.tile(np.linspace(-2, 2, 100), 300)
        found = model.predict(probes) if regression else model.predict_proba(probes)[:, 1]
        steps = direction * np.diff(found.reshape(300, 100))
        assert steps.min() >= -1e-12
        assert steps.max() > 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("criterion", "squared_error"),
        ("splitter", "random"),
        ("max_depth", 2.0),
        ("max_leaf_nodes", 1),
        ("min_samples_leaf", 0),
        ("min_samples_split", True),
        ("min_weight_fraction_leaf", 0.6),
        ("min_impurity_decrease", np.nan),
        ("max_features", "auto"),
        ("ccp_alpha", -1),
        ("random_state", "1"),
        ("n_jobs", 0),
        ("class_weight", {5: 1}),
        ("class_weight", {0: [1]}),
        ("class_weight", {0: -1}),
        ("categorical_features", ["x9"]),
        ("categorical_features", [4]),
        ("categorical_features", [True]),
        ("categorical_features", [[0], [1, 2]]),
        ("monotonic_cst", [1]),
        ("monotonic_cst", [2, 0, 0, 0]),
        ("monotonic_cst", [[1], [1, 2], 0, 0]),
        ("monotonic_cst", {"x9": 1}),
        ("monotonic_cst", pd.Series({"x3": 1, "x2": 0, "x1": 0, "x0": 0})),
        ("cv", 1),
        ("cv", KFold),
        ("cv", KFold(500)),
        ("cv", GroupKFold()),
        ("cv", []),
        ("cv", [([0, 1], [400])]),
    ],
)
def test_a_bad_parameter_is_named(name, value, numbers):
    with pytest.raises(ct.InputError, match=name):
        ct.CARTClassifier(**{name: value}).fit(*numbers)


@pytest.mark.parametrize("name", ["prune", "confidence", "min_cases", "subtree_raising"])
def test_a_bad_c45_parameter_is_named(name, numbers):
    with pytest.raises(ct.InputError, match=f"{name} must be .*, not 0"):
        ct.C45Classifier(**{name: 0}).fit(*numbers)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"groups": 3}, "groups must have one value for each of the 400 rows"),
        ({"groups": [1] * 400}, "at least two different groups"),
        ({"X_val": [[0] * 4]}, "both X_val and y_val"),
        ({"sample_weight_val": [1]}, "sample_weight_val needs X_val"),
        ({"X_val": [[0]], "y_val": [0]}, "X_val.*expecting 4 features"),
        ({"X_val": [], "y_val": []}, "X_val.*no rows"),
        ({"X_val": [[0] * 4], "y_val": ["yes"]}, "y_val.*None of its classes"),
    ],
)
def test_a_bad_argument_of_fit_is_named(arguments, message, numbers):
    with pytest.raises(ct.InputError, match=message):
        ct.CARTClassifier().fit(*numbers, **arguments)
