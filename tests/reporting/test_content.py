"""What a report says, and the sheet that it is laid out on."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hand_built import Split, build
from label_boxes import box_of
from random_tables import varied_table

import cleartree as ct
from cleartree.reporting.content import content_of
from cleartree.reporting.pdf import HEIGHT, WIDTH, page_scene
from cleartree.tree.schema import Column
from cleartree.workflow.report import findings_of


def content(model, X, y, lang="en", **options):
    return content_of(findings_of(model, X, y, **options), lang)


def rows(*groups):
    """For each x from 1 up, so many rows of each class."""
    pairs = [
        (x, label)
        for x, counts in enumerate(groups, 1)
        for label, count in zip(("no", "yes", "maybe"), counts, strict=False)
        for _ in range(count)
    ]
    return pd.DataFrame({"x": [x for x, _ in pairs]}), [label for _, label in pairs]


STUMP = build([Column("x")], ("no", "yes"), Split(0, [(5, 45), (140, 10)], threshold=1))


def test_the_headline_counts_the_scored_rows():
    said = content(STUMP, *rows((4, 16), (76, 4)))
    assert said.headline == 'Segment #1 holds 20% of the rows but 80% of the "y = yes" cases'
    assert said.segments.rows == [
        (1, ["x ≤ 1"], ["16/20 = 80%", "58% to 92%", "4.0×", "80%"], True)
    ]
    assert [tile.value for tile in said.tiles] == ["80%", "80%", "92%", "0.800"]
    assert "may include training rows" in said.subtitle
    assert said.drawing.held_out is None


def test_a_trifling_segment_is_not_listed():
    tests = Split(0, [(5, 45), Split(0, [(140, 10), (0, 2)], threshold=2)], threshold=1)
    said = content(build([Column("x")], ("no", "yes"), tests), *rows((4, 16), (76, 4), (0, 1)))
    assert [row.conditions for row in said.segments.rows] == [["x ≤ 1"]]


def test_positive_and_class_names_reword_it():
    said = content(STUMP, *rows((4, 16), (76, 4)), positive="no", class_names=["stays", "leaves"])
    assert said.headline == 'Segment #1 holds 80% of the rows but 95% of the "stays" cases'


@pytest.mark.parametrize(
    "groups",
    [[(15, 5), (60, 20)], [(20, 0), (60, 20)], [(1, 2), (4, 1)], [(5, 0), (9, 0)], [(1, 9)]],
)
def test_nothing_is_claimed_that_the_scored_rows_do_not_bear_out(groups):
    said = content(STUMP, *rows(*groups))
    assert said.headline == 'The segments do not clearly tell "y = yes" from the rest'
    assert said.segments.title.endswith("in training")


def test_training_rows_are_called_so_and_get_no_intervals():
    said = content(STUMP, *rows((5, 45), (140, 10)))
    assert said.headline.endswith(", in training")
    assert any("overstate" in warning for warning in said.warnings)
    assert "interval" not in str([said.tiles, said.segments])


def test_many_classes_are_set_against_guessing():
    X, y = rows((30, 0, 0), (0, 30, 0), (0, 0, 30))
    model = ct.CARTClassifier(max_depth=2).fit(X, y)
    good = content(model, *rows((20, 0, 0), (0, 20, 0), (10, 0, 10))).headline
    assert good == 'The tree predicts "class" correctly for 83% of the rows; guessing gets 50%'
    assert "not clearly better" in content(model, *rows(*[(6, 5, 5)] * 3)).headline


def test_regression_is_set_against_the_mean():
    X = pd.DataFrame({"x": [0, 1] * 40})
    model = ct.CARTRegressor(max_depth=1).fit(X[:20], pd.Series([0.0, 4.0] * 10, name="price"))
    good = content(model, X, [1.0, 5.0, -1.0, 3.0] * 20).headline
    assert good == "The tree accounts for 80% of the variation in price"
    assert "not clearly better" in content(model, X, [0.0, 0.0, 4.0, 4.0] * 20).headline


@pytest.mark.parametrize("seed", range(8))
def test_nothing_on_the_sheet_overlaps_or_runs_off(seed):
    X, y, _ = varied_table(seed, regression=seed % 4 == 3, rows=200)
    stretch = (1, 1, 8, 60)[seed // 2]
    X.columns = [f"{name} 很长 " * stretch for name in X.columns]
    y = pd.Series(y if seed % 4 == 3 else np.char.multiply(y, stretch), name="target " * stretch)
    model = (ct.CARTRegressor if seed % 4 == 3 else ct.CARTClassifier)(ccp_alpha=0)
    scene = page_scene(content(model.fit(X[:150], y[:150]), X, y, ("en", "zh")[seed % 2]))
    assert min(label.size for label in scene.labels) >= 8
    boxes = [box_of(label) for label in scene.labels]
    for left, top, width, height in boxes:
        assert 20 < left <= left + width < WIDTH - 20
        assert 15 < top < top + height < HEIGHT - 15
    for a, b in combinations(boxes, 2):
        across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
        down = min(a.top + a.height, b.top + b.height) - max(a.top, b.top)
        assert min(across, down) < 0.01
