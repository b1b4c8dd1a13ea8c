"""A scene painted on matplotlib axes, or as the bytes of a file."""

import math
import os
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text

from cleartree.errors import InputError
from cleartree.plot.colours import PAPER
from cleartree.plot.font import FEATURES, font
from cleartree.plot.scene import Scene

POINTS_AN_INCH = 72
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
DPI = 180
LEAST_DPI = 96
MOST_PIXELS = 100_000_000
BASELINE = 0.36
"""How far a line of text sits below its centre, as a multiple of its size."""


class _Line(Text):
    """Text that is placed already. Measuring it again would take longer than drawing it."""

    def draw(self, renderer: RendererBase) -> None:
        placed = (self.get_horizontalalignment(), self.get_verticalalignment(), self.get_rotation())
        restyled = self.get_bbox_patch() or self.get_path_effects() or "\n" in self.get_text()
        if placed != ("left", "baseline", 0) or restyled or not self.get_visible():
            super().draw(renderer)
            return
        x, y = self.get_transform().transform(self.get_position())
        if renderer.flipy():
            y = renderer.get_canvas_width_height()[1] - y
        pen = renderer.new_gc()
        pen.set_foreground(to_rgba(self.get_color(), self.get_alpha()))
        renderer.draw_text(pen, x, y, self.get_text(), self.get_fontproperties(), 0, mtext=self)
        pen.restore()
        self.stale = False


def paint_in(figure: Figure, scene: Scene) -> Axes:
    """Give an empty figure the scene's size, and paint the scene on axes that fill it."""
    figure.set_size_inches(scene.width / POINTS_AN_INCH, scene.height / POINTS_AN_INCH)
    figure.set_layout_engine("none")
    width, height = figure.get_size_inches() * POINTS_AN_INCH
    bottom = (height - scene.height) / height
    ax = figure.add_axes((0, bottom, scene.width / width, scene.height / height))
    paint(ax, scene)
    return ax


def paint(ax: Axes, scene: Scene) -> None:
    """Make the axes show a scene, and nothing of their own."""
    ax.set_axis_off()
    ax.set_xlim(0, scene.width)
    ax.set_ylim(scene.height, 0)
    strokes, shapes = scene.strokes, scene.shapes
    lines = LineCollection(
        [stroke.points for stroke in strokes],
        colors=[stroke.colour for stroke in strokes],
        linewidths=[stroke.width for stroke in strokes],
        linestyles=[(0, (1, 2)) if stroke.dotted else "solid" for stroke in strokes] or "solid",
        capstyle="butt",
        joinstyle="round",
        zorder=1,
    )
    polygons = PolyCollection(
        [shape.points for shape in shapes],
        facecolors=[shape.fill for shape in shapes],
        edgecolors=[shape.edge for shape in shapes],
        linewidths=0.7,
        zorder=2,
    )
    for collection in (lines, polygons):
        collection.set_clip_on(False)
        ax.add_collection(collection, autolim=False)
    for label in scene.labels:
        text = _Line(
            label.left,
            label.middle + BASELINE * label.size,
            label.text,
            color=label.colour,
            fontproperties=font(label.size, label.text),
            fontfeatures=FEATURES,
            usetex=False,
            parse_math=False,
            clip_on=False,
        )
        ax.add_artist(text)


def scene_bytes(scene: Scene, kind: str) -> bytes:
    """A PNG, SVG or PDF that looks the same on every machine, and on every run.

    A PDF embeds only the glyphs used, and its text can be searched. An SVG holds their outlines.
    """
    figure = Figure(dpi=DPI, facecolor=PAPER)
    paint_in(figure, scene)
    dpi = min(DPI, math.sqrt(MOST_PIXELS / figure.get_size_inches().prod()))
    if kind == "png" and dpi < LEAST_DPI:
        raise InputError("This picture is too large for a PNG: use SVG or PDF, or fewer leaves.")
    settings = {
        "pdf.fonttype": 3,
        "pdf.use14corefonts": False,
        "savefig.bbox": None,
        "savefig.transparent": False,
        "svg.fonttype": "path",
        "svg.hashsalt": "cleartree",
        "text.hinting": "none",
    }
    buffer = BytesIO()
    with rc_context(settings):  # type: ignore[arg-type]
        figure.savefig(buffer, format=kind, dpi=dpi, facecolor=PAPER, **_SAVING[kind])
    return buffer.getvalue()


def format_of(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _SAVING:
        raise InputError(f"Can't draw to {path}: the name must end in .png, .svg or .pdf.")
    return kind
