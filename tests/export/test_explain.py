import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hand_built import Split, build, chain, every_kind, fish
from random_tables import random_table

import cleartree as ct
from cleartree.tree.schema import Column, Kind
from cleartree.tree.segments import segment_numbers


def test_a_path_and_an_unseen_category_that_stops():
    assert ct.explain(fish(), [[1, 1], [1, 7]]) == [
        "no surfacing = 1; flippers = 1 -> yes (100% of 2 rows, segment 1)",
        "no surfacing = 1; flippers is an unseen category, which has no branch here, so it stops"
        " -> yes (66.7% of 3 rows, segment 4)",
    ]
    assert ct.explain(fish(), []) == []


def test_a_blank_that_spreads_shows_the_blend():
    assert ct.explain(fish(), [[None, 1]], class_names={"yes": "fish"}) == [
        "no surfacing is blank, so the row is spread: "
        "60% [no surfacing is blank, taken as no surfacing = 1; flippers = 1"
        " -> fish (100% of 2 rows, segment 1)] + "
        "40% [no surfacing is blank, taken as no surfacing = 0 -> no (100% of 2 rows, segment 2)]"
        "; blended -> fish (60%)"
    ]
    assert ct.explain(fish(), [[None, 1]], lang="zh")[0].endswith("加权后 -> yes（60%）")


@pytest.mark.parametrize(
    ("row", "step"),
    [
        ([0.1 + 0.2, "Rome", None, None, None], "age <= 0.30000000000000004; city = Rome -> 1"),
        ([0, None, None, "low", None], "city is blank, so it goes with city = Oslo"),
        ([0, "北京", None, "low", None], "city = 北京, so it goes with city = Oslo"),
        ([0, "Lima", None, "low", None], "city is an unseen category, so it goes with"),
        ([0, "Oslo", None, "vast", None], "pay is outside its order, so it goes with pay <= mid"),
        ([0, "Oslo", None, "mid", None], "; pay <= mid -> 0"),
        ([0, "Oslo", None, "high", None], "; pay = high -> 1"),
        ([None] * 5, "so it goes with age > 0.30000000000000004; age is blank -> 1"),
        ([1, None, "2024-03-01", None, None], "age is not missing; joined <= 2024-03-01 -> 1"),
    ],
)
def test_a_step_says_what_decided_it(row, step):
    assert step in ct.explain(every_kind(), [row])[0]


def test_a_step_names_the_rows_own_category_in_place_of_a_long_list():
    split = Split(0, [(1, 0), (0, 2)], table={code: code % 2 for code in range(30)}, unlisted=1)
    model = build([Column("x", Kind.NOMINAL, tuple(range(30)))], ("n", "y"), split)
    assert [line[:11] for line in ct.explain(model, [[28], [29]])] == ["x = 28 -> n", "x = 29 -> y"]


def test_an_empty_branch_one_leaf_and_a_long_chain():
    split = Split(0, [(1, 0), (0, 2)], table={0: 0, 2: 1})
    model = build([Column("x", Kind.NOMINAL, tuple("abc"))], ("n", "y"), split)
    assert ct.explain(model, [["b"]])[0].startswith("x = b, which has no branch here, so it stops")
    leaf = build([Column("x")], None, (2, 3))
    assert ct.explain(leaf, [[1]]) == ["all rows -> 1.5 (2 rows, segment 1)"]
    assert ct.explain(chain(5000), [[1e9]])[0].count(";") == 4999


@pytest.mark.parametrize(
    "kind", [ct.CARTClassifier, ct.CARTRegressor, ct.C45Classifier, ct.ID3Classifier]
)
def test_explanations_agree_with_predict(kind):
    regression = kind is ct.CARTRegressor
    model = kind(max_depth=5).fit(*random_table(4, classes=None if regression else 3, blanks=0.1))
    X, tree = random_table(5, categories=8, blanks=0.3).X, model.tree_
    cuts = np.flatnonzero(np.isfinite(tree.threshold))
    X = pd.concat([X[:40].assign(**{X.columns[tree.feature[n]]: tree.threshold[n]}) for n in cuts])
    segments = segment_numbers(model.tree_, model.model_.positive_class)[model.apply(X)]
    for line, predicted, segment in zip(
        ct.explain(model, X), model.predict(X), segments, strict=True
    ):
        said = line.rpartition(" -> ")[2].split()[0]
        assert (
            float(said) == pytest.approx(predicted, rel=1e-5) if regression else said == predicted
        )
        assert f"segment {segment})" in line
        if shares := re.findall(r"([\d.]+)% (?:\[|over)", line):
            assert sum(map(float, shares)) == pytest.approx(100, abs=0.3)


def test_it_is_callable_after_its_package_is_imported():
    code = (
        "import cleartree as ct, inspect; before = ct.explain; import cleartree.text;"
        "from cleartree import explain; assert callable(explain) and callable(ct.explain);"
        "assert inspect.signature(explain) == inspect.signature(before)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
