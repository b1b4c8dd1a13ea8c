"""What only the HTML report has room for: rules, confusion matrix, importance and curve."""

import math
from collections.abc import Container
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from cleartree.plot.display import TreeDisplay, percent
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.segments import condition_words
from cleartree.reporting.tree_data import MOST_CATEGORIES
from cleartree.text import counted, label_text, say, share_text, weight_text
from cleartree.tree.segments import segment_conditions
from cleartree.tree.tree import Floats

MOST_CLASSES = 25
MOST_COLUMNS = 15
PLOT_WIDTH, PLOT_HEIGHT = 420, 170


class Confusion(NamedTuple):
    labels: list[str]
    cells: list[list[tuple[str, float]]]
    """Each count, and its share of the actual class."""
    pooled: bool


class Curve(NamedTuple):
    """In the plot's own coordinates; lines are SVG point lists."""

    line: str
    band: str
    kept: tuple[float, float, str]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    size: tuple[int, int] = (PLOT_WIDTH, PLOT_HEIGHT)


def all_rules(display: TreeDisplay, shown: Container[int]) -> list[tuple[int, list[str]]]:
    """The node and conditions of each segment that is shown, by segment number."""
    segments = [one for one in segment_conditions(display.tree) if one[0] in shown]
    # Leaves share most of their conditions, as the very same objects.
    distinct = {id(one): one for _, merged in segments for one in merged}
    words = {key: condition_words(display, one, MOST_CATEGORIES) for key, one in distinct.items()}
    rules = [(node, [words[id(one)] for one in merged]) for node, merged in segments]
    return sorted(rules, key=lambda rule: display.numbers[rule[0]])


def confusion_of(scored: Evaluation, lang: str) -> Confusion | None:
    matrix, labels = scored.confusion_matrix, [label_text(label) for label in scored.labels]
    if matrix is None:
        return None
    if pooled := len(labels) > MOST_CLASSES:
        largest = np.sort(np.argsort(-matrix.sum(axis=1), kind="stable")[: MOST_CLASSES - 1])
        group = np.full(len(labels), len(largest))
        group[largest] = np.arange(len(largest))
        member = np.eye(MOST_CLASSES)[group]
        matrix = member.T @ matrix @ member
        labels = [*(labels[at] for at in largest), say("other classes", lang)]
    cells = [
        [(weight_text(count), round(count / (sum(row) or 1), 2)) for count in row]
        for row in matrix.tolist()
    ]
    return Confusion(labels, cells, pooled)


def importances_of(display: TreeDisplay) -> list[tuple[str, float, str]]:
    """Each tested column's name, the length of its bar and its share; the least are pooled."""
    shares, lang = display.tree.importances(), display.lang
    if not display.tree.counted or not shares.any():
        return []
    order = sorted(display.tree.features_used, key=lambda at: (-shares[at], at))
    found = [(display.columns[at], float(shares[at])) for at in order[:MOST_COLUMNS]]
    if rest := order[MOST_COLUMNS:]:
        name = say("and more", lang, items="…", count=len(rest))
        found.append((name, float(shares[rest].sum())))
    longest = max(share for _, share in found)
    return [(name, round(share / longest, 3), percent(share)) for name, share in found]


def curve_of(display: TreeDisplay) -> Curve | None:
    """The plot of score against leaves, on a log scale since the first few matter most."""
    curve = display.model.curve
    if curve is None:
        return None
    leaves, score, error = map(np.array, (curve.leaves, curve.score, curve.standard_error))
    known = np.isfinite(score + error)
    if known.sum() < 2 or not known[curve.chosen]:
        return None
    levels = np.array(
        MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(
            (score - error)[known].min(), min((score + error)[known].max(), 1.0)
        )
    )
    most = max(int(leaves.max()), 2)

    def across(count: Floats) -> Floats:
        return np.round(np.log(count) / math.log(most) * PLOT_WIDTH, 1)

    def down(level: Floats) -> Floats:
        return np.round(np.interp(level, levels[[0, -1]], [PLOT_HEIGHT, 0]), 1)

    def points(level: Floats) -> list[str]:
        return [f"{x},{y}" for x, y in zip(across(leaves[known]), down(level[known]), strict=True)]

    steps = (1, 2, 5) if most <= 500 else (1,)
    sizes = [s * 10**p for p in range(len(str(most))) for s in steps if s * 10**p <= most]
    kept = say("kept", display.lang, leaves=counted(leaves[curve.chosen], "leaf", display.lang))
    return Curve(
        " ".join(points(score)),
        " ".join(points(score + error) + points(score - error)[::-1]),
        (float(across(leaves)[curve.chosen]), float(down(score)[curve.chosen]), kept),
        [(x, f"{size:,}") for x, size in zip(across(np.array(sizes)).tolist(), sizes, strict=True)],
        [
            (y, share_text(level) if display.classes else f"{round(level, 6) + 0.0:g}")
            for y, level in zip(down(levels).tolist(), levels.tolist(), strict=True)
        ],
    )
