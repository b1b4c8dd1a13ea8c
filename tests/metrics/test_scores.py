import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hand_built import fish
from scipy.stats import binomtest
from sklearn import metrics

import cleartree as ct
from cleartree.data.partitions import Rows
from cleartree.learn.train import train
from cleartree.metrics.intervals import Clusters, wilson
from cleartree.metrics.moments import Moments
from cleartree.metrics.scores import number_scores
from cleartree.metrics.tally import tally_rows
from cleartree.workflow.evaluating import evaluation_of

FISH = [[1, 1], [1, 1], [1, 0], [0, 1], [0, 1]]


def sample(rng, rows, n_classes=None, blanks=0.0):
    X = rng.normal(size=(rows, 3))
    y = X[:, 0] + X[:, 1] + rng.normal(size=rows)
    X[rng.random(X.shape) < blanks] = np.nan
    return X, y if n_classes is None else np.digitize(y, np.linspace(0.5, -1, n_classes - 1))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", [ct.CARTClassifier, ct.C45Classifier])
@pytest.mark.parametrize(("n_classes", "positive"), [(2, 0), (2, 1), (4, None), (4, 2)])
def test_class_scores_equal_scikit_learns(n_classes, positive, kind, weighted):
    rng = np.random.default_rng(n_classes)
    model = kind(max_depth=4).fit(*sample(rng, 300, n_classes, 0.1))
    X, y = sample(rng, 200, n_classes, 0.1)
    weights = {"sample_weight": rng.integers(0, 4, 200) / 3 if weighted else None}
    scored = ct.evaluate(model, X, y, positive=positive, **weights)

    predicted, shares = model.predict(X), model.predict_proba(X)
    each = metrics.precision_recall_fscore_support(
        y, predicted, average=None, zero_division=0, **weights
    )
    found = [list(own.values()) for own in scored.per_class.values()]
    np.testing.assert_allclose(found, np.transpose(each))
    if positive is None:
        auc = metrics.roc_auc_score(y, shares, multi_class="ovr", **weights)
    else:
        auc = metrics.roc_auc_score(y == positive, shares[:, positive], **weights)
    chosen = [values.mean() if positive is None else values[positive] for values in each[:3]]
    guess = max(metrics.accuracy_score(y, [label] * 200, **weights) for label in set(y))
    assert list(scored.scores.values()) == pytest.approx(
        [metrics.accuracy_score(y, predicted, **weights), *chosen, auc, guess]
    )
    expected = metrics.confusion_matrix(y, predicted, **weights)
    np.testing.assert_allclose(scored.confusion_matrix, expected)


@pytest.mark.parametrize("weighted", [False, True])
def test_number_scores_equal_scikit_learns(weighted):
    rng = np.random.default_rng(0)
    model = ct.CARTRegressor(max_depth=3).fit(*sample(rng, 300))
    X, y = sample(rng, 200)
    weights = rng.random(200) if weighted else None
    scored = ct.evaluate(model, X, y, sample_weight=weights)
    peers = (metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error)
    assert [scored.r2, scored["rmse"], scored.mae] == pytest.approx(
        [peer(y, model.predict(X), sample_weight=weights) for peer in peers]
    )
    assert scored.counts.value[0, 0] == pytest.approx(np.average(y, weights=weights))
    assert "Always guessing the mean" in str(scored)


def scores_of(*rows):
    """Through two parts, so that their units and centres must be reconciled."""
    halves = [Moments.of_rows(*(one[at::2] for one in rows)) for at in (0, 1)]
    return number_scores(Moments.merged(halves))


@pytest.mark.parametrize("scale", [1e300, 1e-300])
def test_number_scores_hold_at_any_scale(scale):
    truth, predicted = np.random.default_rng(0).normal(size=(2, 50))
    r2, *errors = scores_of(truth * scale, predicted * scale, np.ones(50)).values()
    expected = scores_of(truth, predicted, np.ones(50))
    assert [r2, *np.divide(errors, scale)] == pytest.approx(list(expected.values()))


def test_a_constant_truth():
    assert scores_of(np.zeros(3), np.zeros(3), np.ones(3))["r2"] == 1
    assert scores_of(np.full(3, 0.1), np.ones(3), np.ones(3))["r2"] == 0


def test_classes_that_the_tree_or_the_rows_lack():
    y = ["yes", "maybe", "no", "never", "no"]
    scored = ct.evaluate(fish(), FISH, y)
    assert scored.labels == ["no", "yes", "maybe", "never"]
    assert (scored.accuracy, scored.precision, scored.recall) == (0.6, 0.5, 1)
    only_no = ct.evaluate(fish(), FISH, ["no"] * 5)
    assert (only_no.f1, "auc" in only_no, hasattr(only_no, "auc")) == (0, False, False)
    with pytest.raises(ct.InputError, match="knows only 'no', 'yes'"):
        ct.evaluate(fish(), FISH, [0, 0, 1, 1, 1])
    with pytest.raises(ct.InputError, match="no rows"):
        ct.evaluate(fish(), [], [])


def test_class_weights_do_not_change_which_class_is_rarer():
    X, y = np.arange(10.0)[:, None], ["a"] * 2 + ["b"] * 8
    for weights in (None, "balanced", {"a": 50}):
        assert ct.evaluate(train(X, y, class_weight=weights), X, y).positive == "a"


def test_the_result_prints_pickles_and_becomes_json():
    names = {"yes": "<b>fish</b>\x1b"}
    scored = ct.evaluate(fish(), FISH, ["yes", "no", "no", "no", "no"], class_names=names)
    assert "accuracy     80%  37.6% to 96.4%" in str(scored)
    assert "\x1b" not in str(scored)
    assert "&lt;b&gt;fish" in scored._repr_html_()
    assert "<b>" not in scored._repr_html_()
    assert pickle.loads(pickle.dumps(scored)) == scored
    assert json.loads(json.dumps(scored.to_dict()))["confusion_matrix"] == [[3, 1], [0, 1]]
    assert pd.DataFrame(scored["per_class"]).T["support"].tolist() == [4, 1]


@pytest.mark.parametrize(("right", "rows"), [(0, 5), (7, 10), (2950, 3000), (40, 40)])
def test_wilsons_interval_equals_scipys(right, rows):
    expected = binomtest(right, rows).proportion_ci(method="wilson")
    assert wilson(right / rows, rows) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("n_classes", [2, None])
def test_intervals_cover_the_long_run_score(n_classes):
    rng = np.random.default_rng(0)
    model = train(*sample(rng, 500, n_classes), regression=n_classes is None, max_depth=4)
    long_run = ct.evaluate(model, *sample(rng, 200_000, n_classes))
    trials = [ct.evaluate(model, *sample(rng, 200, n_classes)).intervals for _ in range(400)]
    for name in long_run.intervals:
        covered = [trial[name][0] <= long_run[name] <= trial[name][1] for trial in trials]
        assert 0.91 <= np.mean(covered) <= 0.99, name


def test_copies_of_rows_do_not_narrow_an_interval():
    y = ["yes", "no", "no", "yes", "no"]
    tally = tally_rows(fish(), Rows(FISH * 9, y * 9), 1, Clusters(np.tile(np.arange(5), 9), 1.0))
    copied = evaluation_of(fish(), tally)
    for name, interval in ct.evaluate(fish(), FISH, y).intervals.items():
        assert copied.intervals[name] == pytest.approx(interval)
