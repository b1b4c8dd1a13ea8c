"""No label overlaps another, is crossed by a branch, leaves its room, or is under 8 points."""

from itertools import combinations, pairwise

import hand_built
import numpy as np
import pytest
from label_boxes import box_of
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from random_tables import varied_table

import cleartree as ct
from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.display import TreeDisplay
from cleartree.plot.drawing import Drawing
from cleartree.plot.font import drawable, text_width, wrap, wrap_words

LAYOUTS = ["table", "tree"]


def generated(seed, awkward_names):
    """A model of any algorithm, and the wording to draw it with."""
    kinds = [ct.CARTClassifier, ct.ID3Classifier, ct.C45Classifier, ct.CARTRegressor]
    kind = kinds[seed % 7 % 4]
    table = varied_table(seed, regression=kind is ct.CARTRegressor)
    model = kind(**({"ccp_alpha": 0} if "CART" in kind.__name__ else {})).fit(*table)
    wording = {"lang": "zh" if seed % 5 == 0 else "en"}
    if seed % 3:
        rng = np.random.default_rng(seed)
        wording["feature_names"] = list(rng.permutation(awkward_names)[:6])
        if kind is not ct.CARTRegressor:
            wording["class_names"] = list(rng.permutation(awkward_names)[: model.n_classes_])
    return model, wording


def apart(one, other):
    """Each is left, top, right, bottom."""
    return min(one[2], other[2]) <= max(one[0], other[0]) or (
        min(one[3], other[3]) <= max(one[1], other[1])
    )


def check(scene, width, height):
    boxes = {}
    for label in scene.labels:
        left, top, wide, high = box_of(label)
        boxes[label] = (left, top, left + wide, top + high)
        assert label.size >= 8
        assert -1e-6 <= left <= left + wide <= width + 1e-6, label
        assert 0 <= top <= top + high <= height, label
    assert len(boxes) == len(scene.labels)
    for one, other in combinations(boxes, 2):
        assert apart(boxes[one], boxes[other]), (one, other)
    for stroke in scene.strokes:
        for (x0, y0), (x1, y1) in pairwise(stroke.points):
            half = stroke.width / 2
            across, down = (half, 0) if x0 == x1 else (0, half)
            line = (
                min(x0, x1) - across,
                min(y0, y1) - down,
                max(x0, x1) + across,
                max(y0, y1) + down,
            )
            assert all(apart(line, box) for box in boxes.values()), stroke
    for shape in scene.shapes:
        outline = (*np.min(shape.points, axis=0), *np.max(shape.points, axis=0))
        assert min(outline) >= -1
        assert outline[2] <= width + 1
        assert outline[3] <= height + 1


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(21))
def test_generated_trees_alone_and_in_boxes(seed, layout, awkward_names):
    model, wording = generated(seed, awkward_names)
    display = TreeDisplay(model, **wording)
    scene = Drawing(display, layout).whole()
    check(scene, scene.width, scene.height)

    width, height = [(357, 266), (523, 330), (790, 260)][seed // 3 % 3]
    tree = model.tree_
    held_out = NodeCounts(tree.weight, tree.value * tree.weight[:, None]) if width > 400 else None
    check(Drawing(display, layout, held_out=held_out).boxed(width, height), width, height)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [(162, 120), (162, 266), (357, 120)])
def test_a_panel_of_a_small_figure_still_holds_its_labels(layout, size, awkward_names):
    model, _ = generated(0, awkward_names)
    check(Drawing(TreeDisplay(model), layout).boxed(*size), *size)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("limits", [{}, {"max_leaves": 60}])
def test_a_chain_5000_deep(layout, limits):
    scene = Drawing(TreeDisplay(hand_built.chain(5000)), layout, **limits).whole()
    check(scene, scene.width, scene.height)
    assert any("Folded from 5,001 leaves" in label.text for label in scene.labels)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("seed", "dpi"), [(1, 72), (2, 100), (3, 100), (5, 200)])
def test_the_text_that_matplotlib_draws_is_as_measured(seed, dpi, layout, awkward_names):
    model, wording = generated(seed, awkward_names)
    figure = Figure((10, 6), dpi=dpi)
    ax = ct.plot_tree(model, ax=figure.subplots(), layout=layout, **wording)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in ax.texts]
    room = ax.bbox.padded(3)
    assert len(boxes) > 10
    assert all(room.contains(*box.min) and room.contains(*box.max) for box in boxes)
    for one, other in combinations(boxes, 2):
        assert apart(one.extents, other.extents)


@pytest.mark.parametrize("width", [30, 70, 200])
def test_wrapping_drops_nothing(width, awkward_names):
    for text in [*awkward_names, "a, b、c，_/ -1e-5 Month-to-month（空白）。", "  ", ""]:
        lines = wrap(text, width, 8)
        assert all(text_width(line, 8) <= width for line in lines)
        for wrapped in (lines, wrap_words(text, width, 8)):
            assert "".join(wrapped).replace(" ", "") == drawable(text).replace(" ", "")


def test_a_label_keeps_words_and_items_whole():
    assert wrap_words("MonthlyCharges > -10.5", 30, 8) == ["MonthlyCharges", "> -10.5"]
    assert wrap_words("{One year, Two year}", 62, 8) == ["{One year,", "Two year}"]
