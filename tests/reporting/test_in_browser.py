"""The HTML report in headless Chromium."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hand_built import Split, build, chain, every_kind
from random_tables import random_table

import cleartree as ct
from cleartree.learn.predict import predict
from cleartree.reporting import part_shown
from cleartree.text import label_text, plain
from cleartree.tree.model import model_of
from cleartree.tree.schema import Column
from cleartree.tree.segments import segment_numbers

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    'it\'s "x" R&D a\\b',
    "{{ 7 * 7 }} {0} cost_$_in_$",
    "two\nlines\u2028\u202e",
    "__proto__",
]

TYPE_CASES = """cases => cases.map(values => {
  for (const label of document.querySelectorAll("#case label")) {
    const field = label.control, text = new Map(values).get(label.firstChild.textContent);
    const options = [...(field.options ?? [])];
    const other = options.find(one => one.value === "-1") ?? options[0];
    field.value = other ? (options.find(one => one.text === text) ?? other).value : text;
  }
  document.querySelector("#case button").click();
  return Number(document.getElementById("answer").dataset.value);
})"""


def test_chinese_needs_no_font_on_the_machine(visit):
    X, y = pd.DataFrame({"纹理": ["清晰", "模糊"] * 10}), ["是", "否"] * 10
    page = visit(ct.CARTClassifier(max_depth=1).fit(X, y), X, y, lang="zh")
    loaded = "document.fonts.load('1em \"Report Chinese\"', '纹理').then(all => all[0].status)"
    assert page.evaluate(loaded) == "loaded"


def as_typed(value):
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return value.isoformat().removesuffix("T00:00:00")
    return label_text(value)


def assert_form_agrees(page, model, X):
    cases = [
        [(plain(name), as_typed(v)) for name, v in row.items()] for row in X.to_dict("records")
    ]
    answers, tree = page.evaluate(TYPE_CASES, cases), model_of(model).tree
    if tree.schema.classes is None:
        assert answers == pytest.approx(predict(tree, X), rel=1e-12)
    else:
        assert [tree.schema.classes[at] for at in answers] == predict(tree, X).tolist()


@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (ct.CARTClassifier(ccp_alpha=0), 2),
        (ct.CARTRegressor(ccp_alpha=0), None),
        (ct.C45Classifier(prune=False), 3),
        (ct.ID3Classifier(), 3),
    ],
)
def test_the_form_agrees_with_predict(visit, model, classes):
    X, y, _ = random_table(1, rows=200, classes=classes, blanks=0.1)
    tree = model.fit(X, y).tree_
    new = random_table(2, rows=150, categories=8, blanks=0.3).X
    for at, name in enumerate(X.columns[:3]):
        cuts = tree.threshold[(tree.feature == at) & np.isfinite(tree.threshold)]
        edges = np.r_[cuts, np.nextafter(cuts, np.inf)][:75]
        new.loc[: len(edges) - 1, name] = edges
    assert_form_agrees(visit(model, X, y), model, new)


def test_the_form_agrees_on_every_kind_of_column(visit):
    values = {
        "age": [0.3, 0.1 + 0.2, 0.3000000000000001, np.nan],
        "city": ["Oslo", "Rome", "北京", "Lima", None],
        "joined": pd.to_datetime(["2024-03-01", "2024-03-02", None]),
        "pay": ["mid", "high", None],
        "seen": pd.to_datetime(["1970-01-01 09:30:00.000", "1970-01-01 09:30:00.001", None]),
    }
    X = pd.DataFrame(itertools.product(*values.values()), columns=list(values))
    X["seen"] = X["seen"].map(lambda at: at if pd.isna(at) else at.isoformat("T", "milliseconds"))
    X["seen"] = X["seen"].astype(object).where(X["seen"].notna(), None)
    assert_form_agrees(visit(every_kind(), X, np.arange(len(X)) % 2), every_kind(), X)


def test_a_tied_blend_goes_to_the_first_class(visit):
    leaves = Split(0, [(0, 1), Split(0, [(1, 8), (9, 1)], threshold=2)], threshold=1)
    model = build([Column("x")], ("a", "b"), leaves, "c45")
    page = visit(model, pd.DataFrame({"x": [1, 3]}), ["b", "a"])
    page.click("#case button")
    assert page.inner_text("#answer") == "a"
    assert "a (50%)" in page.inner_text("#result")
    assert page.locator("#result ol").count() == 3


def test_typing_shows_the_segment_and_marks_its_path(visit):
    X = pd.DataFrame({"x": np.arange(90.0)})
    y = np.repeat(["no", "yes", "no"], 30)
    model = ct.CARTClassifier(max_depth=2).fit(X, y)
    page = visit(model, X, y)
    page.get_by_label("x", exact=True).press_sequentially("45")
    leaf = model.apply(pd.DataFrame({"x": [45.0]}))[0]
    assert page.inner_text("#answer") == "yes"
    assert (
        page.inner_text("#result h3")
        == f"Segment #{segment_numbers(model.tree_, model.model_.positive_class)[leaf]}"
    )
    assert page.locator(".row.marked").count() == 3
    page.get_by_label("x", exact=True).press_sequentially("e")
    assert page.inner_text("#result") == "This field can't be read yet: x"


def test_hostile_names_stay_text_and_fit_a_phone(visit):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.choice(HOSTILE, 200) for name in [*HOSTILE, "w" * 300]})
    y = pd.Series(rng.choice(HOSTILE[:2], 200), name=HOSTILE[0])
    model = ct.CARTClassifier(ccp_alpha=0).fit(X, y)
    page = visit(model, X, y)
    assert set(page.locator("#case label span").all_text_contents()) == set(map(plain, X.columns))
    assert_form_agrees(page, model, X[:40])
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 1)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_chain_of_5000_leaves_folds_zooms_and_is_searched(visit):
    model, X = chain(4999), pd.DataFrame({"x": [0, 1, 4997, 4998, 9999]})
    page = visit(model, X, list("ababa"))
    rows = page.locator("#outline-rows .row")
    assert rows.count() < 100
    assert_form_agrees(page, model, X)
    page.click("#unfold")
    assert rows.count() == 9999
    page.click("#fold")
    rows.nth(2).locator("button").click()
    assert rows.count() == 5
    height = rows.first.bounding_box()["height"]
    page.click("#zoom-in")
    assert rows.first.bounding_box()["height"] > height
    page.fill("#search", "#400")
    assert page.locator("#rules tbody tr:not([hidden]) .segment").all_inner_texts() == ["#400"]


def test_the_form_gives_real_shares_and_says_nothing_false_of_a_fraction(visit):
    X, y = pd.DataFrame({"x": [0] * 50 + [1] * 50}), ["no"] * 90 + ["yes"] * 10
    page = visit(ct.CARTClassifier(max_depth=1, class_weight="balanced").fit(X, y), X, y)
    for typed, step in (("1", "x ≥ 1"), ("0.6", "x > 0.5")):
        page.get_by_label("x", exact=True).fill(typed)
        assert page.inner_text("#result li") == step
        assert page.inner_text("#answer") == "yes"
        assert "no (80%) · yes (20%)" in page.inner_text("#result")


def test_the_form_says_when_a_category_goes_where_it_is_not_named(visit):
    X = pd.DataFrame({"age": [0, 1], "city": "Oslo", "joined": None, "pay": "low", "seen": None})
    page = visit(every_kind(), X, [0, 1])
    page.get_by_label("age").fill("0")
    for city, unnamed in (("Oslo", False), ("北京", True)):
        page.get_by_label("city").select_option(label=city)
        assert ("no training row here" in page.inner_text("#result")) == unnamed


def test_a_page_with_part_of_the_tree_answers_rightly_or_not_at_all(visit, monkeypatch):
    monkeypatch.setattr(part_shown, "MOST_NODES", 60)
    monkeypatch.setattr(part_shown, "MOST_BRANCHES", 3)
    X, y, _ = random_table(1, rows=200, classes=2, blanks=0.02)
    model = ct.ID3Classifier().fit(X, y)
    page = visit(model, X, y)
    assert f"of the tree's {len(model.tree_.nodes)} nodes" in page.inner_text("main")
    page.click("#unfold")
    assert "left out" in page.inner_text("#outline")
    cases = [[(name, as_typed(v)) for name, v in row.items()] for row in X.to_dict("records")]
    answers = page.evaluate(TYPE_CASES.replace(").dataset.value", ")?.dataset.value ?? -1"), cases)
    given = np.array(answers) >= 0
    assert 0 < given.sum() < len(X)
    assert (model.classes_[answers] == model.predict(X))[given].all()


def test_one_leaf_has_no_form(visit):
    X, y = pd.DataFrame({"x": [1, 1, 1]}), ["a", "a", "b"]
    page = visit(ct.CARTClassifier().fit(X, y), X, y, lang="zh")
    assert "没有任何分支" in page.inner_text("h1")
    assert not page.locator("form").count()
