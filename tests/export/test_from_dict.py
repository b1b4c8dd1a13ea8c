import copy

import numpy as np
import pandas as pd
import pytest
from hand_built import chain, every_kind
from random_tables import random_table

import cleartree as ct

FISH = {"no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}}


def test_the_fish_dict_predicts_lists_and_tables():
    given = copy.deepcopy(FISH)
    model = ct.from_dict(given, feature_names=["flippers", "size", "no surfacing"])
    assert model.predict([[1, 9, 1], [0, "big", 1], [1, 9, 0]]).tolist() == ["yes", "no", "no"]
    table = pd.DataFrame({"flippers": [1.0], "no surfacing": ["1"], "extra": [0]})
    assert ct.from_dict(given).predict(table).tolist() == ["yes"]
    assert (model.get_n_leaves(), model.get_depth()) == (3, 2)
    assert given == FISH == ct.export_dict(model)


def test_a_third_branch_loads_predicts_draws_and_saves(tmp_path):
    nested = {"no surfacing": FISH["no surfacing"] | {3: "maybe"}}
    ct.save(ct.from_dict(nested), tmp_path / "model.json")
    model = ct.load(tmp_path / "model.json")
    assert model.predict([[3, 0], [1, 1]]).tolist() == ["maybe", "yes"]
    assert ct.export_dict(model) == nested
    assert "maybe" in ct.export_graphviz(model)
    ct.plot_tree(model).figure.savefig(tmp_path / "tree.svg")
    assert (tmp_path / "tree.svg").stat().st_size


def test_each_leaf_weighs_one_and_outputs_omit_counts():
    head = {"head": {0: "no", 1: "yes"}}
    model = ct.from_dict({"no surfacing": {0: "no", 1: {"flippers": {0: head, 1: "no"}}}})
    assert (model.get_n_leaves(), model.get_depth()) == (4, 3)
    assert model.predict_proba([[None] * 3, [7, 0, 0]]) == pytest.approx(np.array([[3, 1]] * 2) / 4)
    assert ct.export_text(model).startswith("no surfacing = 0 -> no\n")
    assert list(ct.export_rules(model)) == ["segment", "conditions", "prediction", "if_blank"]
    assert ct.explain(model, [[0, 0, 0]]) == ["no surfacing = 0 -> no (segment 2)"]


@pytest.mark.parametrize(
    ("branches", "values", "expected"),
    [
        ({">0.381": "b", "≤0.381": "a"}, [0.381, 0.382], "ab"),
        ({"< 5": "a", ">= 5": "b"}, [4.999, 5], "ab"),
        ({"<=30": "a", "31-40": "b", ">40": "c"}, ["<=30", ">40"], "ac"),
        ({"<=50K": "a", ">50K": "b"}, [">50K"], "b"),
        ({"is missing": "a", "is not missing": "b"}, [None, "text", 3], "abb"),
        ({"in ['p', 'q']": "a", "not in ['q', 'p'] or blank": "b"}, ["q", "z", None], "abb"),
    ],
)
def test_keys_as_people_write_them(branches, values, expected):
    assert "".join(ct.from_dict({"x": branches}).predict([[v] for v in values])) == expected


def test_classes_or_numbers_and_a_lone_leaf():
    assert ct.from_dict({"x": {0: 1.5, 1: 2}}).predict([[None]]).tolist() == [1.75]
    assert ct.from_dict({"x": {0: 1, 1: 2}}).classes_.tolist() == [1, 2]
    assert isinstance(ct.from_dict({"x": {0: 1, 1: 2}}, task="regression"), ct.CARTRegressor)
    assert ct.from_dict("yes").predict(pd.DataFrame({"x": [1, 2]})).tolist() == ["yes"] * 2


def test_every_kind_of_test_and_a_long_chain_come_back():
    nested = ct.export_dict(every_kind())
    assert ct.export_dict(ct.from_dict(nested)) == nested
    deep = ct.from_dict(ct.export_dict(chain(5000)))
    assert deep.get_depth() == 5000
    assert deep.predict([[4998], [4999]]).tolist() == ["b", "a"]


def test_a_test_without_some_category_comes_back_as_written():
    nested = {"a": {0: {"b": {0: "x", 1: "y"}}, 1: {"b": {0: "y", 2: "x"}}}}
    assert ct.export_dict(ct.from_dict(nested)) == nested


def with_dates_and_an_order(X):
    start = pd.Timestamp("2024-02-01")
    return X.assign(
        whole=start + pd.to_timedelta(X["whole"], "D"),
        tied=start + pd.to_timedelta(X["tied"], "h"),
        few=pd.Categorical(X["few"].map(dict(enumerate("-zyxw"))), list("zyxw"), ordered=True),
        text=X["text"].replace({"v00": 'it\'s "x"\n', "v01": "a] or blank", "v02": "<= 3"}),
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "kind", [ct.CARTClassifier, ct.CARTRegressor, ct.C45Classifier, ct.ID3Classifier]
)
def test_export_dict_round_trips(kind, seed, tmp_path):
    classes = None if kind is ct.CARTRegressor else 3
    X, y, _ = random_table(seed, classes=classes, blanks=0.2 * (seed % 2))
    X = with_dates_and_an_order(X)
    model = kind(max_depth=7).fit(X, y)
    nested = ct.export_dict(model)
    ct.save(ct.from_dict(nested, X.columns), tmp_path / "model.json")
    again = ct.load(tmp_path / "model.json")
    assert ct.export_dict(again) == nested
    # A dict has no counts, so only CART's routes for blanks and unseen categories are all in it.
    routed = {"blanks": 0.2, "categories": 8} if model.algorithm == "cart" else {}
    new = with_dates_and_an_order(random_table(99, rows=300, **routed).X)
    assert again.predict(new).tolist() == model.predict(new).tolist()


LOOP = {"x": {0: "a"}}
LOOP["x"][1] = LOOP


@pytest.mark.parametrize(
    ("nested", "message"),
    [
        ({}, "At the top of the dict, there are 0 keys"),
        ({"x": {0: {0: "a", 1: "b"}}}, r"At \['x'\]\[0\] of the dict, there are 2 keys"),
        ({"x": "a"}, "needs a dict of one or more branches"),
        ({"x": {}}, "needs a dict of one or more branches"),
        ({"x": {0: None}}, "a prediction must be .* not None"),
        ({"x": {0: ["a"]}}, "not list"),
        ({"x": {float("nan"): "a"}}, "a category must be .* not nan"),
        ({"x": {1: "a", "1": "b"}}, "twice"),
        ({"x": {"<= 1": "a", "> 2": "b"}}, "not the sides of one test"),
        ({"x": {"<= 2024-13-01": "a", "> 2024-13-01": "b"}}, "no number, date"),
        ({"x": {"<= 1 or blank": "a", "> 1 or blank": "b"}}, "only one key"),
        ({"x": {"in [a]": "a", "in [b]": "b"}}, "not a Python list"),
        ({"x": {"in [1]": "a", "not in [2]": "b"}}, "just the categories of the other"),
        ({"x": {"in [1]": "a", "in []": "b"}}, "names no category"),
        ({"x": {"<= 1": "a", "> 1": {"x": {2: "b"}}}}, "as nominal and as number"),
        ("{'x': {0: 'a'}}", "not its text"),
        (LOOP, "holds itself"),
    ],
)
def test_a_malformed_dict_is_refused(nested, message):
    with pytest.raises(ct.InputError, match=message):
        ct.from_dict(nested)


def test_feature_names_must_cover_the_dict():
    with pytest.raises(ct.InputError, match="flippers"):
        ct.from_dict(FISH, ["no surfacing", "fins"])


def test_a_test_has_only_the_branches_that_were_written():
    written = {"a": {0: {"b": {"x": "no", "y": "yes"}}, 1: {"b": {"x": "yes", "z": "no"}}}}
    model = ct.from_dict(written)
    assert (model.get_n_leaves(), len(ct.export_rules(model))) == (4, 4)
    assert ct.export_dict(model) == written


def test_too_many_classes_are_refused():
    nested = {"x": {at: f"label {at}" for at in range(30_000)}}
    with pytest.raises(ct.InputError, match="30,001 nodes and 30,000 classes, and the limit"):
        ct.from_dict(nested)
    assert ct.from_dict({"x": {at: at + 0.5 for at in range(30_000)}}).predict([[7]]) == [7.5]


@pytest.mark.parametrize("share", ["subtree", "branches"])
def test_shared_subtrees_are_copied_up_to_a_limit(share):
    def doubling(levels):
        below = {0: "a", 1: "b"}
        for level in range(1, levels):
            subtree = {f"c{level}": below}
            below = {0: subtree, 1: subtree if share == "subtree" else dict(subtree)}
        return {"top": below}

    assert ct.from_dict(doubling(8)).get_n_leaves() == 256
    with pytest.raises(ct.InputError, match=r"share subtrees.* limit"):
        ct.from_dict(doubling(40))
