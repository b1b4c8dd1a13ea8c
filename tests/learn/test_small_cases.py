"""Small tables that catch out tree learners, and their right results."""

import copy

import numpy as np
import pandas as pd
import pytest
from learners import CLASSIFIERS, LEARNERS, unpruned
from random_tables import varied_table

import cleartree as ct


def column(values):
    return pd.DataFrame({"x": values})


def test_the_fish_tree():
    X = pd.DataFrame([(1, 1), (1, 1), (1, 0), (0, 1), (0, 1)], columns=["no surfacing", "flippers"])
    model = ct.ID3Classifier().fit(X, ["yes", "yes", "no", "no", "no"])
    expected = {"no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}}
    assert ct.export_dict(model) == expected
    assert (model.get_n_leaves(), model.get_depth()) == (3, 2)
    assert model.tree_.impurity[0] == pytest.approx(0.970951, abs=1e-6)
    assert model.tree_.gains()[0] == pytest.approx(0.419973, abs=1e-6)


@pytest.mark.parametrize("x", [[1e-9, 2e-9, 8e-9, 9e-9], [20240101, 20240101, 20240100, 20240100]])
@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_close_values_stay_apart(learner, x):
    model = unpruned(learner).fit(column(x), list("aabb"))
    assert model.get_n_leaves() == 2
    assert model.predict(column(x)).tolist() == list("aabb")


@pytest.mark.parametrize("learner", LEARNERS)
def test_integers_that_float64_would_merge_are_exact_or_refused(learner):
    X, y = pd.DataFrame({"account": [2**53, 2**53, 2**53 + 1, 2**53 + 1]}), [0, 0, 1, 1]
    try:
        outcome = unpruned(learner).fit(X, y).predict(X).tolist()
    except ct.InputError as error:
        outcome = str(error)
    assert outcome == y or "account" in outcome


@pytest.mark.parametrize("y", [[1e9, 1e9, 1e9 + 1, 1e9 + 1], [1e-12, 1e-12, 2e-12, 2e-12]])
def test_regression_sees_small_differences(y):
    X = column([1, 2, 3, 4])
    model = unpruned("regression").fit(X, y)
    assert model.get_n_leaves() == 2
    assert model.predict(X) == pytest.approx(y, rel=1e-14, abs=0)


def test_cart_splits_on_being_blank():
    X = column([5, 5, 5, np.nan, np.nan, np.nan])
    model = unpruned("cart").fit(X, list("aaabbb"))
    assert model.predict(X).tolist() == list("aaabbb")
    assert "x is missing" in ct.export_text(model)


@pytest.mark.parametrize("learner", ["cart", "id3", "regression"])
def test_xor_is_learned_though_its_first_split_gains_nothing(learner):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    model = unpruned(learner).fit(X, y)
    assert model.get_n_leaves() == 4
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_equal_rows_take_the_majority(learner):
    model = unpruned(learner).fit(column([1.5] * 3 + [2.5] * 3), list("abbaab"))
    assert model.predict(column([1.5, 2.5])).tolist() == ["b", "a"]


@pytest.mark.parametrize(
    ("columns", "y"),
    [
        pytest.param({"x": [1.5]}, [7], id="one row"),
        pytest.param({"x": [1.5, 2.5, 3.5, 4.5]}, [7] * 4, id="one class"),
        pytest.param({"x": [1.5] * 4, "t": ["p"] * 4}, [7, 7, 6, 8], id="constant"),
        pytest.param({"x": [np.nan] * 4, "t": [None] * 4}, [7, 7, 6, 8], id="blank"),
    ],
)
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_single_leaf_is_a_whole_model(learner, columns, y, tmp_path):
    X = pd.DataFrame(columns)
    model = unpruned(learner).fit(X, y)
    ct.save(model, tmp_path / "model.json")
    for each in (model, ct.load(tmp_path / "model.json")):
        assert (each.get_n_leaves(), each.get_depth()) == (1, 0)
        assert each.predict(X).tolist() == [7] * len(y)
        assert "7" in ct.export_text(each)
        assert ct.export_dict(each) == 7


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("weight", -1),
        ("weight", np.nan),
        ("weight", np.inf),
        ("height", np.inf),
        ("height", -np.inf),
        ("outcome", np.nan),
    ],
)
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_bad_value_is_named_with_its_first_row(learner, name, value):
    row = np.arange(40.0)
    table = pd.DataFrame({"age": row, "height": row / 3, "outcome": row % 2, "weight": 1.0})
    table.loc[[16, 30], name] = value
    with pytest.raises(ct.InputError, match=name) as caught:
        unpruned(learner).fit(table[["age", "height"]], table["outcome"], table["weight"])
    caught.match(r"row 16\b")


@pytest.mark.parametrize("learner", LEARNERS)
def test_weights_that_are_all_zero_are_refused(learner):
    with pytest.raises(ct.InputError, match="weight"):
        unpruned(learner).fit(column([1, 2]), [0, 1], [0, 0])


@pytest.mark.parametrize("container", ["frame", "lists", "rows first", "columns first"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_the_callers_data_is_left_as_it_was(learner, container):
    X, y, weights = varied_table(3, regression=learner == "regression")
    numbers = X[["smooth", "tied", "whole"]].to_numpy()
    given = {
        "frame": (X, pd.Series(y), pd.Series(weights)),
        "lists": (X.to_numpy().tolist(), y.tolist(), weights.tolist()),
        "rows first": (numbers.copy(order="C"), y, weights),
        "columns first": (numbers.copy(order="F"), y, weights),
    }[container]
    before = copy.deepcopy(given)
    unpruned(learner).fit(*given)
    for now, then in zip(given, before, strict=True):
        pd.testing.assert_frame_equal(pd.DataFrame(now), pd.DataFrame(then), check_exact=True)
        assert not isinstance(now, np.ndarray) or now.flags.writeable
