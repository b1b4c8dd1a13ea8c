"""The ways to draw a tree: on axes, or on a figure of its own."""

from dataclasses import replace
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.colours import PAPER
from cleartree.plot.compose import boxed_scene, whole_scene
from cleartree.plot.paint import POINTS_AN_INCH, new_figure, paint, paint_in
from cleartree.plot.subject import Subject
from cleartree.text import Names
from cleartree.tree.model import Fitted, Model


def plot_tree(
    model: Model | Fitted,
    *,
    ax: Axes | None = None,
    layout: Literal["table", "tree"] = "table",
    class_names: Names = None,
    feature_names: Names = None,
    positive: Any = None,
    max_leaves: int | None = None,
    max_depth: int | None = None,
    lang: str = "en",
) -> Axes:
    """Draw the tree, and return the axes.

    `layout` is "table", left to right with a row for each leaf, or "tree", the textbook's top-down
    boxes. Without `ax`, a pyplot figure of the right size is made. With it, the tree is folded to
    fit the axes' present size, and its text stays at 8 points or more.

    `max_leaves` and `max_depth` set how much is shown; the least important subtrees fold first.
    `positive` is the class of interest. `class_names` and `feature_names` are lists in the
    model's order, or dicts from old to new. `lang` is "en" or "zh".
    """
    subject = Subject(
        model, class_names=class_names, feature_names=feature_names, positive=positive, lang=lang
    )
    if ax is not None:
        width, height = (side * POINTS_AN_INCH / ax.figure.dpi for side in ax.bbox.size)
        scene = boxed_scene(
            subject, layout, width, height, max_leaves=max_leaves, max_depth=max_depth
        )
        paint(ax, replace(scene, width=width, height=height))
        return ax

    from matplotlib import pyplot

    scene = whole_scene(subject, layout, max_leaves=max_leaves, max_depth=max_depth)
    inches = (scene.width / POINTS_AN_INCH, scene.height / POINTS_AN_INCH)
    return paint_in(pyplot.figure(figsize=inches, facecolor=PAPER, layout="none"), scene)


def tree_figure(
    model: Model | Fitted,
    *,
    layout: str = "table",
    title: str = "",
    held_out: NodeCounts | None = None,
    max_leaves: int | None = None,
    max_depth: int | None = None,
    **wording: Any,
) -> Figure:
    """The tree on a figure of its own size, without pyplot, for `paint.save_figure`.

    `held_out` adds a column to the table layout. `wording` is `class_names`, `feature_names`,
    `positive` and `lang`; these and the rest are as for `plot_tree`.
    """
    scene = whole_scene(
        Subject(model, **wording),
        layout,
        title=title,
        held_out=held_out,
        max_leaves=max_leaves,
        max_depth=max_depth,
    )
    figure = new_figure(scene.width, scene.height)
    paint_in(figure, scene)
    return figure
