"""Our trees beside those that Weka's J48 and Id3, and rpart, grew on public tables.

Where a tie or a better subset makes our split differ, we grow a new tree on each of the peer's
branches, so that every node of the peer's tree is still checked.
"""

import brute_force
import numpy as np
import pandas as pd
import pytest
from plain_walk import encode, shares_taken
from reference_trees import is_answer, j48_differences, parse_rpart, parse_weka, position

import cleartree as ct
from cleartree.tree.condition import branches

ID3_TABLES = ["car", "contact-lenses", "kr-vs-kp", "tic-tac-toe", "watermelon2", "weather.nominal"]
J48_TABLES = [
    *ID3_TABLES,
    *("anneal", "anneal-orig", "audiology", "autos", "colic", "credit-a", "diabetes", "heart-c"),
    *("hepatitis", "hr", "hypothyroid", "iris", "labor", "lymph", "mushroom", "sick", "soybean"),
    *("vote", "watermelon2a", "watermelon3", "weather.numeric"),
]
RPART_CLASSES = ["car", "diabetes", "hr", "iris", "lymph"]
RPART_NUMBERS = ["abalone", "servo", "usedcars"]
TARGETS = {"hr": "left", "usedcars": "price"}


def load(shared, name):
    path = shared / "data" / f"{name}.csv"
    table = ct.read_table(path if path.exists() else shared / "data" / "arff" / f"{name}.arff")
    target = TARGETS.get(name, table.columns[-1])
    return table.drop(columns=[target, "编号"], errors="ignore"), table[target]


def printed(shared, file):
    return (shared / "reference" / file).read_text(encoding="utf-8")


def takes(tree, theirs, X):
    """Which rows pass the test that leads to a peer's node."""
    column = tree.schema.columns[tree.schema.names.index(theirs.column)]
    values = encode(column, X)
    if theirs.operator == "=":
        return np.isin(values, [position(column.categories, v) for v in theirs.operand.split(",")])
    return (values < float(theirs.operand)) == (theirs.operator == "<")


def compare(make_model, X, y, root, criterion):
    """Check each of a peer's splits, and yield each of its nodes with ours for the same rows."""
    waiting = [(make_model().fit(X, y).tree_, 0, root, X, y)]
    while waiting:
        tree, node, theirs, X, y = waiting.pop()
        yield tree, node, theirs
        if not theirs.children:
            continue
        assert not tree.is_leaf[node], f"we stop where they test {theirs.children[0]}"
        column = tree.schema.columns[tree.feature[node]]
        values = encode(column, X)
        ours = {way.node: shares_taken(way.condition, values) > 0 for way in branches(tree, node)}
        sides = [(child, takes(tree, child, X)) for child in theirs.children]
        assert all(side.any() == (child.answer != "null") for child, side in sides)
        sides = [(child, side) for child, side in sides if side.any()]

        tallies = brute_force.tallies(y, np.ones(len(y)), criterion)
        our_cost = brute_force.cost(np.array(list(ours.values())) @ tallies, criterion).sum()
        their_cost = brute_force.cost(np.array([s for _, s in sides]) @ tallies, criterion).sum()
        tied = our_cost == pytest.approx(their_cost, rel=1e-10, abs=1e-10)
        # rpart tries only the subsets in order of their mean, and a least leaf size can bar the
        # best of those and still allow a better one out of order.
        better_subset = criterion != "entropy" and column.categories and our_cost < their_cost
        assert tied or better_subset, f"{column.name}, not {theirs.children[0]}"
        if tied:
            assert tree.feature[node] <= tree.schema.names.index(theirs.children[0].column)

        for child, side in sides:
            same = [(tree, ours_child) for ours_child in ours if (ours[ours_child] == side).all()]
            start = same[0] if same else (make_model().fit(X[side], y[side]).tree_, 0)
            waiting.append((*start, child, X[side], y[side]))


@pytest.mark.parametrize("kind", ["pruned", "unpruned"])
@pytest.mark.parametrize("name", J48_TABLES)
def test_c45_gives_j48s_tree(shared, name, kind):
    tree = ct.C45Classifier(prune=kind == "pruned").fit(*load(shared, name)).tree_
    assert j48_differences(tree, printed(shared, f"j48/{name}.{kind}.txt")) == []


@pytest.mark.parametrize("name", ID3_TABLES)
def test_id3_gives_wekas_tree(shared, name):
    root = parse_weka(printed(shared, f"id3/{name}.txt"))
    for tree, node, theirs in compare(ct.ID3Classifier, *load(shared, name), root, "entropy"):
        if not theirs.children:
            assert tree.is_leaf[node]
            assert is_answer(tree, node, theirs.answer)


@pytest.mark.parametrize("name", RPART_CLASSES + RPART_NUMBERS)
def test_cart_makes_rparts_splits(shared, name):
    regression = name in RPART_NUMBERS
    estimator = ct.CARTRegressor if regression else ct.CARTClassifier
    root = parse_rpart(printed(shared, f"rpart/{name}.cp0.txt"))
    assert root.children
    for tree, node, theirs in compare(
        lambda: estimator(min_samples_split=20, min_samples_leaf=7, ccp_alpha=0),
        *load(shared, name),
        root,
        "squared_error" if regression else "gini",
    ):
        assert tree.weight[node] == pytest.approx(theirs.weight)
        if regression:
            assert tree.value[node, 0] == pytest.approx(float(theirs.answer))
            assert tree.impurity[node] * theirs.weight == pytest.approx(
                theirs.errors, abs=1e-9, rel=1e-6
            )
        else:
            assert is_answer(tree, node, theirs.answer)
            assert (1 - tree.value[node].max()) * theirs.weight == pytest.approx(theirs.errors)


J48_OUTPUT = """Options: -U

J48 unpruned tree
------------------

x <= 4: a (4.0)
x > 4: b (5.0/1.0)

Number of Leaves  : \t2

Size of the tree : \t3

Time taken to build model: 0 seconds
"""


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(" 4", " 5"), ("x", "z"), (": a", ": b"), ("(4.0", "(4.01"), ("/1.0", ""), ("\t3", "\t4")],
)
def test_the_j48_comparison_sees_each_kind_of_difference(right, wrong):
    X = pd.DataFrame({"x": [1, 2, 3, 4, 9, 9, 9, 9, 9]})
    tree = ct.C45Classifier(prune=False).fit(X, list("aaaabbbba")).tree_
    assert j48_differences(tree, J48_OUTPUT) == []
    assert j48_differences(tree, J48_OUTPUT.replace(right, wrong))
