"""A parameter that scikit-learn's trees have means the same here.

Irregular row weights leave no ties but those between splits that part the rows alike, so both
trees must put the same rows together, whichever of such splits each takes.
"""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cleartree as ct

ROWS = 400


def numeric_table(criterion):
    rng = np.random.default_rng(0)
    # Values exact in float32, and weights whose sums are exact, so that no rounding decides.
    X = rng.permuted(np.tile(np.arange(ROWS) / 128, (5, 1)), axis=1).T
    y = X[:, 0] + np.sin(2 * X[:, 1]) * X[:, 2] + rng.normal(0, 0.7, ROWS)
    weights = rng.integers(2**14, 2**18, ROWS) / 2**16
    return X, y if criterion == "squared_error" else np.digitize(y, [1, 2.5]), weights


def groups(leaves):
    return {frozenset(np.flatnonzero(leaves == leaf).tolist()) for leaf in np.unique(leaves)}


def check_agreement(criterion, X, y, weights, **parameters):
    regression = criterion == "squared_error"
    parameters = {"criterion": criterion, "ccp_alpha": 0} | parameters
    ours = (ct.CARTRegressor if regression else ct.CARTClassifier)(**parameters)
    theirs = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(**parameters)
    ours.fit(X, y, sample_weight=weights)
    theirs.set_params(random_state=0).fit(X, y, sample_weight=weights)
    assert ours.get_n_leaves() == theirs.get_n_leaves() > 1
    assert ours.get_depth() == theirs.get_depth()
    assert groups(ours.apply(X)) == groups(theirs.apply(X))
    assert np.sort(ours.tree_.impurity) == pytest.approx(np.sort(theirs.tree_.impurity), abs=1e-9)
    assert np.sort(ours.tree_.weight) == pytest.approx(
        np.sort(theirs.tree_.weighted_n_node_samples)
    )
    answer = "predict" if regression else "predict_proba"
    assert getattr(ours, answer)(X) == pytest.approx(getattr(theirs, answer)(X), abs=1e-9)
    return ours, theirs


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"max_depth": 1},
        {"max_depth": 5},
        {"min_samples_split": 25},
        {"min_samples_split": 0.101},
        {"min_samples_leaf": 9},
        {"min_samples_leaf": 0.031},
        {"min_weight_fraction_leaf": 0.04},
        {"min_impurity_decrease": 0.006},
        {"max_leaf_nodes": 2},
        {"max_leaf_nodes": 17},
        {"max_leaf_nodes": 10_000},
        {"max_leaf_nodes": 12, "max_depth": 4, "min_samples_leaf": 5},
        {"ccp_alpha": 0.004},
        {"ccp_alpha": 0.03},
        {"ccp_alpha": 0.01, "max_leaf_nodes": 30},
    ],
    ids=str,
)
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_the_same_parameters_give_the_same_tree(criterion, parameters):
    check_agreement(criterion, *numeric_table(criterion), **parameters)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 4, 1: 0.5, 2: 1}, {1: 3}], ids=str)
def test_class_weight(class_weight):
    X, y, _ = numeric_table("gini")
    check_agreement("gini", X, y, None, class_weight=class_weight, max_depth=3)


def test_class_weight_multiplies_row_weights():
    check_agreement("gini", *numeric_table("gini"), class_weight={0: 4, 1: 0.5, 2: 1})


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_feature_importances(criterion):
    ours, theirs = check_agreement(criterion, *numeric_table(criterion), min_samples_leaf=20)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)
