import numpy as np
import pytest
from sklearn import metrics

from cleartree.report.scores import class_scores, number_scores


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("n_classes", "positive"), [(2, 0), (2, 1), (7, None)])
def test_class_scores_equal_scikit_learns(seed, n_classes, positive):
    truth, predicted = np.random.default_rng(seed).integers(0, n_classes, (2, 1 + seed * 3))
    labels = None if positive is None else [positive]
    expected = metrics.precision_recall_fscore_support(
        truth, predicted, labels=labels, average="macro", zero_division=0
    )
    assert list(class_scores(truth, predicted, positive).values()) == pytest.approx(
        [metrics.accuracy_score(truth, predicted), *expected[:3]]
    )


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_number_scores_equal_scikit_learns_at_any_scale(scale):
    truth, predicted = np.random.default_rng(0).normal(size=(2, 50))
    scores = number_scores(truth * scale, predicted * scale)
    assert [scores["r2"], scores["rmse"] / scale, scores["mae"] / scale] == pytest.approx(
        [
            metrics.r2_score(truth, predicted),
            metrics.root_mean_squared_error(truth, predicted),
            metrics.mean_absolute_error(truth, predicted),
        ]
    )


def test_a_constant_truth():
    assert number_scores(np.zeros(3), np.zeros(3)) == {"r2": 1, "rmse": 0, "mae": 0}
    assert number_scores(np.full(3, 0.1), np.ones(3))["r2"] == 0
