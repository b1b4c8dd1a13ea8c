import re

import numpy as np
import pandas as pd
import pytest
from hand_built import Split, build, chain, every_kind, fish
from random_tables import random_table

import cleartree as ct
from cleartree.export import rules
from cleartree.tree.schema import Column, Kind


def test_the_fish_rules():
    assert ct.export_rules(fish()).to_dict("list") == {
        "segment": [1, 2, 3],
        "conditions": [
            "no surfacing = 1 and flippers = 1",
            "no surfacing = 0",
            "no surfacing = 1 and flippers = 0",
        ],
        "support": [2, 2, 1],
        "share": [0.4, 0.4, 0.2],
        "prediction": ["yes", "no", "no"],
        "rate_of": ["yes"] * 3,
        "rate": [1, 0, 0],
        "lift": [2.5, 0, 0],
        "if_blank": [
            "no surfacing 60%, flippers 66.7%",
            "no surfacing 40%",
            "no surfacing 60%, flippers 33.3%",
        ],
    }


def test_names_the_positive_class_and_chinese():
    table = ct.export_rules(fish(), class_names=["否", "是"], positive="no", lang="zh")
    assert table.loc[1, "conditions"] == "no surfacing = 1 且 flippers = 0"
    assert table.loc[1, ["prediction", "rate_of", "rate"]].tolist() == ["否", "否", 1]


def test_conditions_are_merged_and_say_where_blanks_go():
    assert {
        "age <= 0.30000000000000004 and (city != Rome or blank) and (pay <= mid or blank)",
        "age is missing",
    } <= set(ct.export_rules(every_kind())["exact_conditions"])
    assert "4998 < x <= 4999" in set(ct.export_rules(chain(5000))["conditions"])


def test_regression_many_classes_and_one_leaf():
    means = ct.export_rules(build([Column("x")], None, Split(0, [(3, 3), (1, 5)], threshold=2)))
    assert means[["prediction", "lift"]].to_numpy().tolist() == [[5, 2.5], [1, 0.5]]
    three = build([Column("x")], tuple("abc"), Split(0, [(3, 1, 0), (0, 1, 1)], threshold=2))
    rated = ct.export_rules(three)[["rate_of", "rate", "lift"]]
    assert rated.to_numpy().tolist() == [["a", 0.75, 1.5], ["b", 0.5, 1.5]]
    assert ct.export_rules(build([], ("a",), (2,)))["conditions"].tolist() == ["all rows"]


def test_empty_branches_have_rows_until_there_are_too_many(monkeypatch):
    split = Split(0, [(1, 0), (0, 2)], table={0: 0, 2: 1})
    model = build([Column("x", Kind.NOMINAL, tuple("abcd"))], ("n", "y"), split)
    shown = ["segment", "conditions", "support", "prediction"]
    empty = ct.export_rules(model)[shown][2:]
    assert empty.to_numpy().tolist() == [[3, "x = b", 0, "y"], [3, "x = d", 0, "y"]]
    monkeypatch.setattr(rules, "MOST_EMPTY_BRANCHES", 1)
    joined = ct.export_rules(model)[["conditions", "exact_conditions"]][2:]
    assert joined.to_numpy().tolist() == [["x in {b, d}", "x not in {a, c}"]]


def holds(clause, X):
    """Which rows meet a printed condition, read from its words alone."""
    low, closed, name, test, rest, blank = re.fullmatch(
        r"\(?(?:(\S+) <(=?) )?(\w+) (<=|>=|>|=|!=|in|not in|is) (.*?)( or blank)?\)?", clause
    ).groups()
    values = X[name]
    if test == "is":
        return values.isna() if rest == "missing" else values.notna()
    if test in ("<=", ">=", ">") or (test == "=" and values.dtype.kind in "if"):
        compare = {"<=": values.le, ">=": values.ge, ">": values.gt, "=": values.eq}[test]
        met = compare(float(rest)) & (values.ge if closed else values.gt)(float(low or "-inf"))
    else:
        met = values.astype(str).isin(rest.strip("{}").split(", ")) == (test in ("=", "in"))
    return met.where(values.notna(), bool(blank))


def rules_met(rules, X):
    return np.array([np.all([holds(c, X) for c in rule.split(" and ")], axis=0) for rule in rules])


@pytest.mark.parametrize("seed", range(5))
def test_each_training_row_meets_the_plain_words_of_its_own_rule(seed):
    X, y, _ = random_table(seed, rows=300, classes=3, categories=9, blanks=0.1)
    model = ct.CARTClassifier(max_depth=7).fit(X, y)
    table = ct.export_rules(model)
    met = rules_met(table["conditions"], X)
    assert (met.sum(axis=0) == 1).all()
    assert met.sum(axis=1).tolist() == table["support"].tolist()


@pytest.mark.parametrize("blanks", [0, 0.2])
@pytest.mark.parametrize(("kind", "classes"), [(ct.CARTClassifier, 3), (ct.CARTRegressor, None)])
def test_each_row_meets_one_rule_and_it_predicts_as_the_model(kind, classes, blanks):
    model = kind(max_depth=5).fit(*random_table(1, classes=classes, blanks=blanks))
    X, tree = random_table(2, rows=300, categories=9, blanks=0.2).X, model.tree_
    cuts = np.flatnonzero(np.isfinite(tree.threshold))
    on_cuts = [X[:40].assign(**{X.columns[tree.feature[at]]: tree.threshold[at]}) for at in cuts]
    X = pd.concat([X, *on_cuts], ignore_index=True)
    table = ct.export_rules(model)
    met = rules_met(table["exact_conditions"], X)
    assert (met.sum(axis=0) == 1).all()
    assert table["prediction"][met.argmax(axis=0)].tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("kind", [ct.ID3Classifier, ct.C45Classifier])
def test_a_row_for_each_leaf_and_all_the_support(kind):
    model = kind().fit(*random_table(3, blanks=0.1))
    table = ct.export_rules(model)
    assert len(table) == model.get_n_leaves()
    assert table["support"].sum() == pytest.approx(120)
