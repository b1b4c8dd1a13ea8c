"""The estimators inside scikit-learn's tools."""

import numpy as np
import pytest
import sklearn
from joblib.externals.loky import get_reusable_executor
from learners import CLASSIFIERS, unpruned
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    BaggingClassifier,
    BaggingRegressor,
)
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    cross_val_predict,
    cross_val_score,
    cross_validate,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import cleartree as ct


@pytest.mark.parametrize("output", ["default", "pandas"])
@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_in_a_pipeline(learner, output, people):
    X, y, _ = people
    columns = make_column_transformer((StandardScaler(), ["age"]), ("passthrough", ["city"]))
    pipeline = make_pipeline(columns.set_output(transform=output), unpruned(learner))
    assert (cross_val_predict(pipeline, X, y, cv=3) == y).mean() > 0.95


def test_the_usual_slips_with_a_pipeline_get_advice():
    X, y = [["a"], ["b"]], [0, 1]
    with pytest.raises(ct.InputError, match="sparse_output=False"):
        make_pipeline(OneHotEncoder(), ct.CARTClassifier()).fit(X, y)
    pipeline = make_pipeline(OneHotEncoder(sparse_output=False), ct.CARTClassifier()).fit(X, y)
    with pytest.raises(ct.InputError, match=r"pipeline\[-1\]"):
        ct.export_text(pipeline)


def test_on_two_processes(people):
    X, labels, amounts = people
    try:
        search = GridSearchCV(ct.CARTClassifier(), {"max_depth": [1, 2]}, n_jobs=2).fit(X, labels)
        scores = cross_val_score(ct.CARTRegressor(), X, amounts, n_jobs=2)
    finally:
        get_reusable_executor().shutdown()
    assert search.best_params_ == {"max_depth": 2}
    assert scores.tolist() == cross_val_score(ct.CARTRegressor(), X, amounts).tolist()


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_ensembles_beat_one_stump(learner, numbers):
    X, y = numbers
    alone = unpruned(learner, max_depth=1).fit(X, y).score(X, y)
    bagging = BaggingClassifier(unpruned(learner), 10, random_state=0)
    boosting = AdaBoostClassifier(unpruned(learner, max_depth=1), n_estimators=30, random_state=0)
    assert bagging.fit(X, y).score(X, y) > alone
    assert boosting.fit(X, y).score(X, y) > alone


def test_c45_takes_weights_that_add_up_to_one_as_shares(numbers):
    shares = ct.C45Classifier().fit(*numbers, sample_weight=np.full(400, 1 / 400))
    plain = ct.C45Classifier().fit(*numbers)
    assert ct.export_dict(shares) == ct.export_dict(plain)
    np.testing.assert_allclose(shares.tree_.weight, plain.tree_.weight)
    np.testing.assert_allclose(shares.tree_.value, plain.tree_.value)


@pytest.mark.parametrize("ensemble", [BaggingRegressor, AdaBoostRegressor])
def test_regression_ensembles_take_text(ensemble, people):
    X, y = people[0][["age", "city"]], people[2]
    model = ensemble(ct.CARTRegressor(), n_estimators=4, random_state=0)
    assert model.fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_calibration(learner, people):
    X, y, _ = people
    calibrated = CalibratedClassifierCV(unpruned(learner), cv=3).fit(X, y)
    assert calibrated.predict_proba(X)[y == "leaves", 0].mean() > 0.9


def test_inspection(people):
    X, y, _ = people
    model = ct.CARTClassifier().fit(X, y)
    importances = permutation_importance(model, X, y, n_repeats=2, random_state=0).importances_mean
    assert (importances > 0).tolist() == [True, True, False, False]
    [by_age] = partial_dependence(model, X, ["age"], grid_resolution=3).average
    assert by_age[[0, -1]] == pytest.approx([1, (X["city"] == "Lima").mean()])
    by_city = partial_dependence(model, X, ["city"], categorical_features=["city"])
    assert by_city.grid_values[0][by_city.average[0].argmax()] == "Lima"


def test_groups_are_routed_to_the_inner_folds(numbers):
    X, y = numbers
    groups = np.arange(len(y)) // 10
    with sklearn.config_context(enable_metadata_routing=True):
        model = ct.CARTClassifier(cv=GroupKFold(3)).set_fit_request(groups=True)
        found = cross_validate(
            make_pipeline(model),
            X,
            y,
            cv=GroupKFold(2),
            params={"groups": groups},
            return_estimator=True,
            return_indices=True,
        )
    rows = found["indices"]["train"][0]
    direct = ct.CARTClassifier(cv=GroupKFold(3)).fit(X[rows], y[rows], groups=groups[rows])
    assert found["estimator"][0][-1].size_curve_ == direct.size_curve_
