"""The compiled routing and `Condition` are the two readers of a tree, and must agree."""

import numpy as np
import pandas as pd
import pytest
from learners import LEARNERS, unpruned
from plain_walk import plain_apply, plain_values
from random_tables import random_table, varied_table
from sklearn.metrics import log_loss

import cleartree as ct
from cleartree.tree.schema import Kind
from cleartree.tree.tree import top_class


def awkward_rows(tree, seed):
    """New rows with blanks, unseen categories, and values on and just above each threshold."""
    X = random_table(1000 + seed, rows=150, categories=12, blanks=0.15).X
    rng = np.random.default_rng(seed)
    on_edge = X.copy()
    for feature, column in enumerate(tree.schema.columns):
        cuts = tree.threshold[(tree.feature == feature) & np.isfinite(tree.threshold)]
        if column.kind is Kind.NUMBER and len(cuts):
            on_edge[column.name] = rng.choice(np.r_[cuts, np.nextafter(cuts, np.inf)], len(X))
    return pd.concat([X, on_edge], ignore_index=True)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("learner", LEARNERS)
def test_predictions_follow_the_conditions(learner, seed):
    table = varied_table(seed, regression=learner == "regression")
    model = unpruned(learner).fit(*table)
    X = awkward_rows(model.tree_, seed)
    expected = plain_values(model.tree_, X)
    if learner == "regression":
        np.testing.assert_allclose(model.predict(X), expected[:, 0], atol=1e-9)
    else:
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-9)
        np.testing.assert_array_equal(model.predict(X), model.classes_[top_class(expected)])
    np.testing.assert_array_equal(model.apply(X), plain_apply(model.tree_, X))


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_large_batch_gets_the_answers_of_a_small_one(learner):
    model = unpruned(learner).fit(*varied_table(1, regression=learner == "regression"))
    X = awkward_rows(model.tree_, 0)
    rows = np.random.default_rng(0).integers(0, len(X), 150_001)
    np.testing.assert_array_equal(model.predict(X.iloc[rows]), model.predict(X)[rows])


@pytest.mark.parametrize("estimator", [ct.C45Classifier, ct.ID3Classifier])
def test_blended_shares_never_pass_one(estimator, shared):
    X = ct.read_table(shared / "data" / "arff" / "vote.arff")
    y = X.pop(X.columns[-1])
    shares = estimator().fit(X, y).predict_proba(X)
    assert 0 <= shares.min() < shares.max() <= 1
    assert log_loss(y, shares) < 0.2
