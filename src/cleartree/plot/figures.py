"""A tree drawn on matplotlib axes, or in a notebook."""

from base64 import b64encode
from dataclasses import replace
from typing import Any, Literal

from matplotlib.axes import Axes

from cleartree.plot.colours import PAPER
from cleartree.plot.display import TreeDisplay
from cleartree.plot.drawing import Drawing
from cleartree.plot.paint import POINTS_AN_INCH, paint, paint_in, scene_bytes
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
    display = TreeDisplay(model, class_names, feature_names, positive, lang)
    drawing = Drawing(display, layout, max_leaves, max_depth)
    if ax is not None:
        width, height = (side * POINTS_AN_INCH / ax.figure.dpi for side in ax.bbox.size)
        paint(ax, replace(drawing.boxed(width, height), width=width, height=height))
        return ax

    from matplotlib import pyplot

    scene = drawing.whole()
    return paint_in(pyplot.figure(facecolor=PAPER), scene)


def notebook_html(model: Model) -> str:
    """The table layout as an image, which keeps the SVG's styles and names out of the page."""
    picture = b64encode(scene_bytes(Drawing(TreeDisplay(model)).whole(), "svg")).decode()
    return f'<img alt="Decision tree" src="data:image/svg+xml;base64,{picture}">'
