"""At every node, the learner's figures and split are those that brute force finds."""

import brute_force
import numpy as np
import pandas as pd
import pytest
from plain_walk import arrivals, encode, shares_taken
from random_tables import random_table, varied_table

import cleartree as ct
from cleartree.tree.condition import branches
from cleartree.tree.schema import Kind

CRITERIA = ["gini", "entropy", "squared_error"]


def checked_nodes(tree, table, criterion):
    """Check each node's figures, and yield it with its rows' columns, tallies and wholeness."""
    X, y, weights = table
    weights = np.ones(len(y)) if weights is None else weights
    encoded = [(encode(column, X), column.kind is Kind.NOMINAL) for column in tree.schema.columns]
    for node, rows, parts in arrivals(tree, X):
        load = weights[rows] * parts
        answers = y[rows, None] == tree.schema.classes if tree.schema.classes else y[rows, None]
        tallies = brute_force.tallies(y[rows], load, criterion)
        impurity = brute_force.impurity(tallies.sum(axis=0), criterion)
        assert tree.nodes["rows"][node] == (parts == 1).sum()
        assert tree.weight[node] == pytest.approx(load.sum(), rel=1e-9)
        assert tree.value[node] == pytest.approx(
            np.average(answers, axis=0, weights=load), abs=1e-9
        )
        assert tree.impurity[node] == pytest.approx(impurity, abs=1e-9)
        yield node, [(values[rows], nominal) for values, nominal in encoded], tallies, parts == 1


def check_cart(table, criterion, *, min_rows=1, max_depth=None):
    estimator = ct.CARTRegressor if criterion == "squared_error" else ct.CARTClassifier
    model = estimator(
        criterion=criterion, min_samples_leaf=min_rows, max_depth=max_depth, ccp_alpha=0
    )
    tree = model.fit(*table).tree_
    depths = [depth for depth, level in enumerate(tree.levels) for _ in tree.nodes[level]]
    assert tree.nodes["rows"].min() >= min_rows
    for node, columns, tallies, whole in checked_nodes(tree, table, criterion):
        assert whole.all()
        if tree.impurity[node] < 1e-12 or depths[node] == max_depth:
            assert tree.is_leaf[node]
            continue
        best = min(
            brute_force.best_two_way(values, tallies, criterion, nominal=nominal, min_rows=min_rows)
            for values, nominal in columns
        )
        if tree.is_leaf[node]:
            assert best == np.inf, f"node {node} could be split"
        else:
            pair = list(tree.children(node))
            assert len(pair) == 2
            reached = np.average(tree.impurity[pair], weights=tree.weight[pair])
            assert reached == pytest.approx(best, abs=1e-8), f"node {node}"


def table_for(criterion, seed, *, classes=2, **shape):
    return random_table(seed, classes=None if criterion == "squared_error" else classes, **shape)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("min_rows", [1, 6])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_cart_makes_the_best_split(criterion, min_rows, seed):
    table = varied_table(seed, regression=criterion == "squared_error")
    check_cart(table, criterion, min_rows=min_rows)


@pytest.mark.parametrize("blanks", [0, 0.1])
@pytest.mark.parametrize("min_rows", [1, 25])
@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_subset_of_twelve_categories_is_the_best(criterion, classes, min_rows, blanks):
    for seed in range(3):
        table = table_for(criterion, seed, classes=classes, categories=12, blanks=blanks)
        check_cart(table._replace(X=table.X[["text"]]), criterion, min_rows=min_rows)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_subsets_stay_exact_above_twelve_for_two_classes_and_regression(criterion):
    table = table_for(criterion, 0, rows=300, categories=15, blanks=0.1, weighted=True)
    check_cart(table._replace(X=table.X[["text"]]), criterion)


@pytest.mark.parametrize(
    ("criterion", "shape"),
    [
        ("gini", {}),
        ("entropy", {"classes": 4, "blanks": 0.1, "weighted": True}),
        ("squared_error", {"blanks": 0.1}),
    ],
)
def test_cart_makes_the_best_split_in_large_nodes(criterion, shape):
    check_cart(table_for(criterion, 1, rows=60_000, **shape), criterion, max_depth=4)


@pytest.mark.parametrize("seed", range(24))
def test_id3_makes_the_split_of_highest_gain(seed):
    table = varied_table(seed, rows=30 + 3 * seed)
    tree = ct.ID3Classifier().fit(*table).tree_
    for node, columns, tallies, whole in checked_nodes(tree, table, "entropy"):
        if tree.impurity[node] < 1e-12:
            assert tree.is_leaf[node]
            continue
        best = max(
            brute_force.best_id3_gain(values, tallies, whole, nominal=nominal)
            for values, nominal in columns
        )
        if tree.is_leaf[node]:
            assert best == -np.inf, f"node {node} could be split"
            continue
        values, _ = columns[tree.feature[node]]
        known = ~np.isnan(values)
        sides = np.array(
            [shares_taken(way.condition, values[known]) for way in branches(tree, node)]
        )
        assert np.count_nonzero(sides @ whole[known]) >= 2
        gain = brute_force.information_gain(sides @ tallies[known], tree.weight[node])
        assert gain == pytest.approx(best, abs=1e-8), f"node {node}"
        shares = tree.weight[list(tree.children(node))] / tree.weight[node]
        known_weights = sides @ tallies[known, 1:].sum(axis=1)
        assert shares == pytest.approx(known_weights / known_weights.sum())


def test_id3_does_not_split_spread_rows_for_ever():
    tree = ct.ID3Classifier().fit(*random_table(0, rows=400, blanks=0.4)).tree_
    assert 1 < np.count_nonzero(~tree.is_leaf) < 400


def test_id3_takes_up_to_ten_whole_numbers_as_categories():
    row = np.arange(22)
    X = pd.DataFrame(
        {"ten": row % 10, "ten as floats": row % 10 * 1.0, "eleven": row % 11, "half": row % 2 / 2}
    )
    columns = ct.ID3Classifier().fit(X, row % 2).tree_.schema.columns
    assert [column.kind for column in columns] == [Kind.NOMINAL] * 2 + [Kind.NUMBER] * 2
