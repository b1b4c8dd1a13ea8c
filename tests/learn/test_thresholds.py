"""The threshold printed is the threshold used, so it must be both short and right."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from learners import LEARNERS, unpruned
from plain_walk import arrivals
from random_tables import random_table

import cleartree as ct


def threshold_between(learner, low, high, dtype=None):
    X, y = np.array([[low], [low], [high], [high]], dtype=dtype), [0, 0, 1, 1]
    model = unpruned(learner).fit(X, y)
    assert model.get_n_leaves() == 2
    assert model.predict(X).tolist() == y
    threshold = float(model.tree_.threshold[0])
    assert X[0, 0].item() <= threshold < X[-1, 0].item()
    return threshold


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.360, 0.403, 0.38),
        (-0.403, -0.360, -0.38),
        (0.1, 0.2, 0.15),
        (0.46, 0.47, 0.465),
        (0.11, 0.92, 0.5),
        (0.25, 0.85, 0.5),  # 0.5 and 0.6 are as short and as near
        (-0.3, 0.5, 0.0),
        (1.5, 2.7, 2.0),
        (2e-9, 8e-9, 5e-9),
    ],
)
@pytest.mark.parametrize("learner", ["cart", "id3", "regression"])
def test_the_shortest_decimal_in_the_middle_half(learner, low, high, expected):
    assert threshold_between(learner, low, high) == expected


@pytest.mark.parametrize("dtype", [np.int64, np.float64, np.float32])
@pytest.mark.parametrize(
    ("low", "high", "expected"), [(0, 1, 0.5), (2, 8, 5), (-3, -2, -2.5), (100, 147, 123.5)]
)
def test_whole_numbers_take_the_midpoint(low, high, expected, dtype):
    assert threshold_between("cart", low, high, dtype) == expected


@pytest.mark.parametrize("learner", ["cart", "id3", "regression"])
def test_an_imputed_value_goes_with_the_nearer_whole_number(learner):
    model = unpruned(learner, categorical_features=[]).fit([[0], [0], [1], [1]], [0, 0, 1, 1])
    assert model.predict([[1e-9], [0.1], [0.5], [0.9]]).tolist() == [0, 0, 0, 1]


def test_dates_and_ordered_categories_are_cut_at_one_of_their_own_values():
    days = pd.to_datetime(["2024-01-01", "2024-01-04"])
    for values, expected in ((days, 19724), (pd.Categorical(["a", "b"], ordered=True), 0)):
        tree = unpruned("cart").fit(pd.DataFrame({"x": values}), [0, 1]).tree_
        assert tree.threshold[0] == expected


def test_one_fraction_makes_a_column_not_whole():
    model = unpruned("cart").fit([[0.5], [2.0], [3.0]], [0, 0, 1])
    assert model.tree_.threshold[0] == 2.5


def test_float32_noise_does_not_reach_the_threshold():
    assert threshold_between("cart", 0.360, 0.403, np.float32) == 0.38


@pytest.mark.parametrize("value", [0.1, 0.7, 2.45, -0.1, 1234.56])
def test_c45_takes_a_short_decimal_at_a_float32_value(value):
    threshold = threshold_between("c45", value, value + 1, np.float32)
    assert threshold == pytest.approx(value, rel=1e-5)
    assert float(f"{threshold:.9g}") == threshold


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (0.3, 0.30000000000000004),
        (1e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (0.0, 5e-324),
        (20240100, 20240101),
        (2.0**53, 2.0**53 + 2),
    ],
)
@pytest.mark.parametrize("learner", ["cart", "c45", "regression"])
def test_any_two_distinct_values_are_parted(learner, low, high):
    assert math.isfinite(threshold_between(learner, low, high))


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_two_zeros_are_one_value(learner):
    X = np.array([[-0.0], [-0.0], [0.0], [0.0]])
    assert unpruned(learner).fit(X, [0, 0, 1, 1]).get_n_leaves() == 1


@pytest.mark.parametrize("learner", ["cart", "id3", "regression"])
def test_thresholds_lie_between_the_values_at_their_own_node(learner):
    X, y, _ = random_table(0, rows=300, classes=None if learner == "regression" else 3)
    X = X[["smooth", "tied", "whole"]]
    tree = unpruned(learner).fit(X, y).tree_
    assert tree.n_leaves > 50
    for node, rows, _ in arrivals(tree, X):
        if tree.is_leaf[node]:
            continue
        values, threshold = X.iloc[rows, tree.feature[node]], tree.threshold[node]
        neighbours = values[values <= threshold].max(), values[values > threshold].min()
        low, high, cut = (Fraction(str(value)) for value in (*neighbours, threshold))
        if values.name == "whole":
            assert cut == (low + high) / 2
            continue
        start, end = low + (high - low) / 4, high - (high - low) / 4
        assert start <= cut <= end
        step = next(Fraction(10, 10**places) for places in range(20) if cut * 10**places % 1 == 0)
        shorter = (start // step + 1) * step
        assert shorter >= end or cut.denominator == 1, (
            f"{float(shorter)} is shorter than {threshold}"
        )


def test_the_printed_threshold_is_not_rounded():
    X = pd.DataFrame({"x": [0.001, 0.002, 0.003, 0.004]})
    assert "0.0025" in ct.export_text(unpruned("cart").fit(X, list("aabb")))
