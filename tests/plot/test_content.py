"""What the pictures say."""

from dataclasses import replace

import hand_built
import matplotlib
import numpy as np
import pandas as pd
import pytest
import sklearn
from hand_built import Split
from matplotlib import pyplot

import cleartree as ct
from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.colours import HIGH, LOW, Palette
from cleartree.plot.display import TreeDisplay
from cleartree.plot.drawing import Drawing
from cleartree.tree.schema import Column
from cleartree.tree.segments import segment_numbers

both_layouts = pytest.mark.parametrize("layout", ["table", "tree"])


def texts(ax):
    return [text.get_text() for text in ax.texts]


def said(model, **options):
    return texts(ct.plot_tree(model, **options))


@both_layouts
def test_edges_carry_whole_exact_conditions(layout):
    words = " ".join(said(hand_built.every_kind(), layout=layout))
    for condition in [
        "age ≤ 0.30000000000000004",
        "age > 0.30000000000000004 or blank",
        "age is missing",
        "city = Oslo",
        "joined ≤ 2024-03-01",
        "pay ≤ mid",
    ]:
        assert condition in words
    assert "Folded" not in words


def test_a_row_has_the_leafs_number_class_rows_and_rate():
    model = hand_built.build([Column("x")], ("a", "b"), Split(0, [(90, 10), (5, 15)], threshold=1))
    ax = ct.plot_tree(model, class_names=["stays", "leaves"])
    rows = {}
    for text in ax.texts:
        rows.setdefault(round(text.get_position()[1], 3), []).append(text.get_text())
    assert ["#2", "stays", "100", "10%"] in rows.values()
    assert ["#1", "leaves", "20", "75%"] in rows.values()
    assert "All 120 rows (leaves: 21%)" in texts(ax)
    assert "90%" in said(model, class_names=["stays", "leaves"], positive="stays")

    held_out = NodeCounts(np.array([53.0, 50, 3]), np.array([[46.0, 7], [45, 5], [1, 2]]))
    scene = Drawing(TreeDisplay(model), "table", held_out=held_out).whole()
    assert {"5/50 = 10%", "2/3, few"} <= {label.text for label in scene.labels}


def test_a_folded_row_names_its_kept_leaves_and_scores_the_tree_below_it():
    tests = Split(0, [(9, 0, 0), Split(0, [(0, 9, 0), (0, 0, 8)], threshold=2)], threshold=1)
    model = hand_built.build([Column("x")], ("a", "b", "c"), tests)
    ends, y = np.repeat([1, 3, 4, 4], [5, 10, 12, 3]), np.repeat([0, 1, 2, 1], [5, 10, 12, 3])
    held_out = NodeCounts.of_rows(model.tree, ends, y)
    scene = Drawing(TreeDisplay(model), "table", held_out=held_out, max_depth=1, keep=[4]).whole()
    assert {"#3 + 1 more", "2 classes", "22/25 = 88%"} <= {label.text for label in scene.labels}


def test_colours_are_set_against_the_base_rate_not_a_half():
    model = hand_built.build([Column("x")], ("a", "b"), Split(0, [(99, 1), (8, 2)], threshold=1))
    palette = Palette(model.tree, 1)
    assert [palette.hue(value, 0) for value in model.tree.value[1:]] == [LOW, HIGH]


@both_layouts
def test_the_weakest_subtree_folds_first_and_the_picture_says_so(layout):
    X = pd.DataFrame({"side": [0] * 50 + [1] * 50, "weak": [0, 1] * 25 + [0] * 50})
    X["strong"] = [0] * 50 + [0, 1] * 25
    model = ct.CARTRegressor(ccp_alpha=0).fit(X, 100 * X.side + X.weak + 10 * X.strong)
    words = " ".join(said(model, layout=layout, max_leaves=3))
    assert "strong ≥ 1" in words
    assert "weak ≥ 1" not in words
    assert "Folded from 4 leaves to 3" in words
    assert "to a depth of 1" in " ".join(said(model, layout=layout, max_depth=1))

    leaf = int(model.apply(X[:1])[0])
    scene = Drawing(TreeDisplay(model), "table", max_leaves=3, keep=[leaf]).whole()
    assert f"#{segment_numbers(model.tree_, None)[leaf]}" in {label.text for label in scene.labels}


@both_layouts
def test_a_test_with_2000_branches_shows_the_heaviest(layout):
    cities = [f"c{code:04}" for code in range(2000)] + ["c1234"] * 50
    model = ct.ID3Classifier().fit(pd.DataFrame({"city": cities}), np.arange(2050) % 3 == 0)
    words = " ".join(said(model, layout=layout, max_leaves=6))
    assert "city = c1234" in words
    assert "and 1,992 more" in words


@both_layouts
def test_an_empty_branch_is_drawn(layout):
    colour = pd.Categorical(["red", "red", "blue"], ["red", "blue", "green"])
    model = ct.ID3Classifier().fit(pd.DataFrame({"colour": colour}), ["a", "a", "b"])
    assert "colour = green" in said(model, layout=layout)


@both_layouts
def test_a_hand_written_tree_shows_no_counts(layout):
    fish = hand_built.fish()
    model = replace(fish, tree=replace(fish.tree, counted=False))
    words = said(model, layout=layout)
    assert {"no surfacing = 0", "yes", "flippers = 1"} <= set(words)
    assert not any("%" in text or "rows" in text.lower() for text in words)


@both_layouts
@pytest.mark.parametrize(
    ("kind", "y", "answer"), [(ct.CARTClassifier, "only", "only"), (ct.CARTRegressor, 2.5, "2.5")]
)
def test_one_leaf(layout, kind, y, answer):
    assert answer in said(kind().fit([[1]], [y]), layout=layout)


def test_one_wild_mean_does_not_coarsen_the_others():
    y = [1.25 + step / 10 for step in range(11)] + [50_000]
    words = said(ct.CARTRegressor(ccp_alpha=0).fit([[x] for x in range(12)], y))
    assert {"1.250", "1.350", "50,000.000"} <= set(words)


def test_users_text_is_drawn_as_typed(awkward):
    ax = ct.plot_tree(awkward)
    ax.figure.canvas.draw()
    words = " ".join(texts(ax))
    for text in ["cost_$_in_$ <b>\\n", "$\\frac$", "R&D &lt; <5", "Łódź \\ud55c\\uad6d"]:
        assert text in words


def test_given_axes_are_used_and_no_setting_changes():
    before = dict(matplotlib.rcParams.items())
    _, ax = pyplot.subplots()
    assert ct.plot_tree(hand_built.fish(), ax=ax) is ax
    assert len(pyplot.get_fignums()) == 1
    assert dict(matplotlib.rcParams.items()) == before


@pytest.mark.parametrize(
    "option",
    [
        {"layout": "radial"},
        {"max_leaves": 0},
        {"max_leaves": 501},
        {"max_depth": 1.5},
        {"lang": "fr"},
    ],
)
def test_a_bad_option_is_named_and_leaves_no_figure(option):
    with pytest.raises(ct.InputError, match=next(iter(option))):
        ct.plot_tree(hand_built.fish(), **option)
    assert not pyplot.get_fignums()


def test_a_notebook_shows_the_tree_once_fitted():
    model = ct.CARTClassifier()
    assert "sk-estimator" in model._repr_mimebundle_()["text/html"]
    model.fit([[0], [1]], ["a", "b"])
    assert model._repr_mimebundle_()["text/html"] == model._repr_html_()
    assert "image/svg+xml" in model._repr_html_()
    assert not pyplot.get_fignums()
    with sklearn.config_context(display="text"):
        assert list(model._repr_mimebundle_()) == ["text/plain"]
