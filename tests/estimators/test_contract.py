"""scikit-learn's own checks, and the attributes that its trees have."""

import pickle
from decimal import Decimal

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from learners import CLASSIFIERS, LEARNERS, unpruned
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import cleartree as ct


@parametrize_with_checks(
    [ct.CARTClassifier(), ct.CARTRegressor(), ct.C45Classifier(), ct.ID3Classifier()]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def fitted(learner, people):
    X, labels, amounts = people
    return unpruned(learner).fit(X, amounts if learner == "regression" else labels)


@pytest.mark.parametrize("learner", LEARNERS)
def test_copies_predict_alike(learner, people, tmp_path):
    model, X = fitted(learner, people), people[0]
    joblib.dump(model, tmp_path / "model.joblib")
    ct.save(model, tmp_path / "model.json")
    for copy in (
        pickle.loads(pickle.dumps(model)),
        joblib.load(tmp_path / "model.joblib", mmap_mode="r"),
        ct.load(tmp_path / "model.json"),
    ):
        assert type(copy) is type(model)
        assert copy.get_params() == model.get_params()
        assert copy.predict(X).tolist() == model.predict(X).tolist()
        assert ct.export_text(copy) == ct.export_text(model)
        assert not hasattr(clone(copy), "tree_")


@pytest.mark.parametrize(
    "parameters",
    [
        {"class_weight": {"stays": 1, "leaves": 2.5}, "cv": 3},
        {"monotonic_cst": {"age": -1}, "max_features": 0.5, "random_state": np.int64(3)},
        {"monotonic_cst": np.array([-1, 0, 0, 0]), "categorical_features": ("city", 2)},
    ],
)
def test_a_loaded_estimator_refits_to_the_same_tree(parameters, people, tmp_path):
    X, y, _ = people
    model = ct.CARTClassifier(**parameters).fit(X, y)
    ct.save(model, tmp_path / "model.json")
    loaded = ct.load(tmp_path / "model.json")
    assert (loaded.size_curve_, loaded.ccp_alpha_) == (model.size_curve_, model.ccp_alpha_)
    assert ct.export_text(clone(loaded).fit(X, y)) == ct.export_text(model)


@pytest.mark.parametrize("cv", [KFold(3), list(KFold(3).split(range(300)))])
def test_folds_stay_out_of_the_model_file(cv, people, tmp_path):
    model = ct.CARTClassifier(cv=cv, random_state=np.random.RandomState(0)).fit(*people[:2])
    ct.save(model, tmp_path / "model.json")
    loaded = ct.load(tmp_path / "model.json")
    assert (loaded.cv, loaded.random_state) == (None, None)
    assert ct.export_text(loaded) == ct.export_text(model)


@pytest.mark.parametrize("learner", LEARNERS)
def test_fitted_attributes(learner, people):
    model = fitted(learner, people)
    assert model.feature_names_in_.tolist() == ["age", "city", "joined", "noise"]
    assert (model.n_features_in_, model.max_features_, model.n_outputs_) == (4, 4, 1)
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert model.feature_importances_[:2].sum() > 0.9
    for name in ("tree_", "n_outputs_", "max_features_", "feature_importances_"):
        with pytest.raises(NotFittedError):
            getattr(unpruned(learner), name)


def test_fitted_attributes_describe_the_last_fit(numbers):
    X, y = numbers
    model = ct.CARTClassifier(ccp_alpha=0.01, max_features=2)
    model.fit(pd.DataFrame(X, columns=list("abcd")), y).fit(X, y)
    model.set_params(ccp_alpha=0.5, max_features=1)
    assert (model.ccp_alpha_, model.max_features_) == (0.01, 2)
    assert not hasattr(model, "feature_names_in_")


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_decision_path_leads_from_the_root_to_the_applied_node(learner, people):
    model, X = fitted(learner, people), people[0].assign(age=lambda X: X["age"].shift(20))
    paths = model.decision_path(X).toarray()
    assert paths.shape == (len(X), model.tree_.node_count)
    for marks, end in zip(paths, model.apply(X), strict=True):
        nodes = np.flatnonzero(marks)
        assert [*model.tree_.parent[nodes], end] == [-1, *nodes]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(ct.CARTClassifier, DecisionTreeClassifier), (ct.CARTRegressor, DecisionTreeRegressor)],
)
def test_the_pruning_path_is_scikit_learns(ours, theirs, weighted, numbers):
    X, y = numbers
    y = y if ours is ct.CARTClassifier else y + X[:, 2]
    weights = np.random.default_rng(0).uniform(1, 3, len(y)) if weighted else None
    size = {"max_depth": 4, "min_samples_leaf": 15}
    path = ours(**size).cost_complexity_pruning_path(X, y, weights)
    expected = theirs(**size, random_state=0).cost_complexity_pruning_path(X, y, weights)
    np.testing.assert_allclose(path.ccp_alphas, expected.ccp_alphas, atol=1e-12)
    np.testing.assert_allclose(path.impurities, expected.impurities)
    leaves = [ours(**size, ccp_alpha=a).fit(X, y, weights).get_n_leaves() for a in path.ccp_alphas]
    assert leaves == sorted(set(leaves), reverse=True)
    assert leaves[-1] == 1


LABELS = {
    "booleans": lambda y: y > 0,
    "floats": lambda y: y * 1.0,
    "big-endian floats": lambda y: y.astype(">f8"),
    "objects": lambda y: y.astype(object),
    "text": lambda y: y.astype(str),
    "bytes": lambda y: y.astype("S"),
    "dates": lambda y: y.astype("datetime64[D]"),
    "nullable": lambda y: pd.Series(y, dtype="Int64"),
    "intervals": lambda y: pd.cut(y, 2),
    "fractions declared as classes": lambda y: pd.Categorical(y + 0.5),
    "numbers and text": lambda y: [1 if one else "a" for one in y],
    "polars": lambda y: pl.Series(y.astype(str), dtype=pl.Categorical),
    "arrow": pa.array,
}


@pytest.mark.parametrize("kind", LABELS)
@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_score_takes_every_kind_of_label(learner, kind, numbers):
    X, y = numbers
    plain = unpruned(learner, max_depth=2).fit(X, y)
    model = unpruned(learner, max_depth=2).fit(X, LABELS[kind](y))
    weights = np.arange(len(y))
    expected = np.average(plain.predict(X) == y, weights=weights)
    assert model.score(X, LABELS[kind](y), weights) == pytest.approx(expected)


def test_a_class_that_training_never_saw_counts_as_wrong():
    model = ct.CARTClassifier().fit([[0], [1]], ["a", "b"])
    assert model.score([[0], [1]], ["a", "c"]) == 0.5


@pytest.mark.parametrize("y", [[0.0, 1.0], np.array([0.0, 1.0]), pd.Categorical([0.0, 1.0])])
def test_float_classes_stay_floats(y):
    assert ct.CARTClassifier().fit([[0], [1]], y).classes_.dtype == np.float64


@pytest.mark.parametrize("kind", [Decimal, lambda seconds: pd.Timedelta(seconds=seconds)])
def test_regression_scores_every_kind_of_number(kind):
    model = ct.CARTRegressor().fit([[0], [1]], [kind(0), kind(4)])
    assert model.score([[0], [1]], [kind(1), kind(5)]) == 0.75
