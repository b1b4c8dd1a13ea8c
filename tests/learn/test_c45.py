import numpy as np
import pandas as pd
import pytest
from random_tables import random_table, varied_table
from reference_trees import c45_differences
from slow_c45 import SlowC45, estimated_errors

import cleartree as ct


def fit(rows, **parameters):
    table = pd.DataFrame(rows)
    return ct.C45Classifier(**parameters).fit(table.iloc[:, :-1], table.iloc[:, -1])


def check_against_slow(table, *, prune, **parameters):
    tree = ct.C45Classifier(prune=prune, **parameters).fit(*table).tree_
    expected = SlowC45(*table, **parameters).tree(prune=prune)
    assert c45_differences(tree, expected, tolerance=1e-6) == []


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("seed", range(36))
def test_the_tree_is_that_of_a_plain_c45(seed, prune):
    check_against_slow(varied_table(seed), prune=prune)


@pytest.mark.parametrize(("min_cases", "confidence"), [(1, 0.25), (7, 0.25), (2, 0.05), (2, 0.5)])
@pytest.mark.parametrize("seed", range(1, 5))
def test_min_cases_and_confidence(seed, min_cases, confidence):
    check_against_slow(varied_table(seed), prune=True, min_cases=min_cases, confidence=confidence)


@pytest.mark.parametrize("columns", [["text"], ["text", "flag"], ["text", "smooth", "few"]])
@pytest.mark.parametrize("seed", range(4))
def test_columns_of_very_many_values_stay_out_of_the_average(seed, columns):
    X, y, _ = random_table(seed, rows=40, categories=16)
    check_against_slow((X[columns], y), prune=False)


def test_the_least_side_of_a_cut_is_capped_in_large_nodes():
    X, y, _ = random_table(0, rows=1500, blanks=0.1)
    check_against_slow((X.drop(columns="smooth"), y), prune=True)


def test_declared_classes_count_towards_the_least_side_of_a_cut():
    X, y = pd.DataFrame({"x": range(100)}), ["a"] * 3 + ["b"] * 97
    declared = pd.Series(pd.Categorical(y, categories=list("abcde")))
    assert ct.C45Classifier(prune=False).fit(X, y).tree_.threshold[0] == 4
    assert ct.C45Classifier(prune=False).fit(X, declared).tree_.threshold[0] == 2


@pytest.mark.parametrize(
    ("weight", "errors", "expected"),
    [(1, 0, 0.75), (6, 0, 1.2378), (16, 1, 2.4757), (14, 5, 6.7611), (100, 10, 12.7496)],
)
def test_the_plain_c45_has_the_known_error_estimates(weight, errors, expected):
    assert estimated_errors(weight, errors) == pytest.approx(expected, abs=5e-5)


def test_the_threshold_is_a_training_value():
    tree = fit({"x": [1, 2, 3, 4, 10, 11, 12, 13], "y": list("aaaabbbb")}).tree_
    assert (tree.n_leaves, tree.threshold[0]) == (2, 4)


def test_the_threshold_may_come_from_a_row_in_another_branch():
    rows = [("p", 1, "a")] * 3 + [("p", 9, "b")] * 3 + [("q", 1, "b")] * 6 + [("q", 4, "b")] * 4
    tree = fit(rows, prune=False).tree_
    assert tree.feature[:2].tolist() == [0, 1]
    assert tree.threshold[1] == 4


def test_a_cut_must_pay_for_being_chosen():
    assert fit({"x": range(1, 9), "y": list("abaabbab")}, prune=False).get_n_leaves() == 1


def test_blanks_are_spread():
    model = fit([("p", "a")] * 4 + [("q", "b")] * 4 + [(None, "a"), (None, "b")])
    assert model.tree_.weight == pytest.approx([10, 5, 5])
    assert model.tree_.value == pytest.approx(np.array([[0.5, 0.5], [0.9, 0.1], [0.1, 0.9]]))


def test_an_empty_branch_answers_as_its_parent():
    x = pd.Categorical(list("pppqqqq"), categories=list("pqr"))
    model = fit({"x": x, "y": list("aaabbbb")})
    later = pd.DataFrame({"x": ["r"]})
    assert (model.get_n_leaves(), model.tree_.node_count) == (3, 4)
    assert model.predict(later).tolist() == ["b"]
    assert model.predict_proba(later)[0] == pytest.approx([3 / 7, 4 / 7])
