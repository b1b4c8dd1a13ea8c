"""A layout, folded to the room that there is, with its title and notes."""

import math
from numbers import Integral
from typing import NamedTuple, Protocol

from cleartree.draw.folding import Folder, View
from cleartree.draw.font import LEADING, SMALLEST, shorten, text_width, wrap
from cleartree.draw.phrases import phrase
from cleartree.draw.scene import Box, Scene
from cleartree.draw.subject import MOST_CATEGORIES, Subject
from cleartree.draw.table import TableLayout
from cleartree.draw.top_down import TopDownLayout
from cleartree.errors import InputError
from cleartree.explain.colours import MUTED, OTHER_CLASSES
from cleartree.explain.segments import NodeCounts
from cleartree.explain.wording import route_notes

MOST_LEAVES = 500
MARGIN = 18.0
NARROWEST = 340.0
LARGEST = 14_000.0
"""Points a side: PDF readers stop at 200 inches."""
TITLE_SIZE = 13.0
NOTE_GAP = 7.0
NOTE_LINE = SMALLEST * LEADING
# Unless the caller sets a size: the rows or leaves, and the width, that can be read at a glance.
USUAL = {"table": (24, 940.0), "tree": (16, 1150.0)}


class Layout(Protocol):
    LABEL_WIDTHS: tuple[float, ...]

    def size(self, view: View, label_width: float, most: int) -> tuple[float, float]: ...

    def scene(
        self, view: View, label_width: float, most: int, width: float, height: float
    ) -> Scene: ...


class _Plan(NamedTuple):
    view: View
    label_width: float
    most: int


def boxed_scene(
    subject: Subject,
    layout: str,
    width: float,
    height: float,
    *,
    held_out: NodeCounts | None = None,
    max_leaves: int | None = None,
    max_depth: int | None = None,
) -> Scene:
    """The tree and its key in a given room. The scene is as wide, but may be less high."""
    _check(layout, max_leaves, max_depth)
    shape = _layout(layout, subject, width, held_out)
    folder = Folder(subject, max_leaves or MOST_LEAVES, max_depth)
    # The longest notes that any folding can need.
    room = height - _notes(subject, layout, folder, View(subject.root), width).height
    plan = _plan(shape, folder, width, room)
    body = shape.scene(*plan, max(width, shape.size(*plan)[0]), room)
    return _stacked([body, _notes(subject, layout, folder, plan.view, width)], 0.0)


def whole_scene(
    subject: Subject,
    layout: str,
    *,
    title: str = "",
    held_out: NodeCounts | None = None,
    max_leaves: int | None = None,
    max_depth: int | None = None,
) -> Scene:
    """A picture that stands alone, of the size that it needs."""
    _check(layout, max_leaves, max_depth)
    leaves, room = USUAL[layout]
    if max_leaves is not None or max_depth is not None:
        leaves, room = max_leaves or MOST_LEAVES, LARGEST
    shape = _layout(layout, subject, room, held_out)
    folder = Folder(subject, leaves, max_depth)
    plan = _plan(shape, folder, room, LARGEST - 500)
    width = max(shape.size(*plan)[0] * 1.02, NARROWEST)
    heading = Scene(width, 0.0)
    if title:
        title = shorten(title, 3 * width, TITLE_SIZE)
        heading.height = heading.paragraph(0, 0, width, title, TITLE_SIZE) + 10
    body = shape.scene(*plan, width, LARGEST - 500)
    notes = _notes(subject, layout, folder, plan.view, width, routes=True)
    return _stacked([heading, body, notes], MARGIN)


def _check(layout: str, max_leaves: int | None, max_depth: int | None) -> None:
    if layout not in ("table", "tree"):
        raise InputError(f"layout must be 'table' or 'tree', not {layout!r}.")
    if max_depth is not None and not (isinstance(max_depth, Integral) and max_depth >= 0):
        raise InputError(f"max_depth must be a whole number from 0 up, not {max_depth!r}.")
    if max_leaves is not None and not (
        isinstance(max_leaves, Integral) and 1 <= max_leaves <= MOST_LEAVES
    ):
        raise InputError(
            f"max_leaves must be a whole number from 1 to {MOST_LEAVES}, not {max_leaves!r}."
        )


def _layout(layout: str, subject: Subject, room: float, held_out: NodeCounts | None) -> Layout:
    return TableLayout(subject, room, held_out) if layout == "table" else TopDownLayout(subject)


def _plan(shape: Layout, folder: Folder, width: float, height: float) -> _Plan:
    """The wrapping that shows the most. Tighter wrapping, or shorter lists, must earn their place."""
    best, best_worth = None, -math.inf
    everything = folder.worth(folder.fold(lambda view: True))
    for most, advantage in ((MOST_CATEGORIES, 1.0), (3, 1.25)):
        for label_width in shape.LABEL_WIDTHS:

            def fits(view: View, wrapping: tuple[float, int] = (label_width, most)) -> bool:
                wide, high = shape.size(view, *wrapping)
                return wide <= width and high <= height

            view = folder.fold(fits)
            worth = folder.worth(view) if fits(view) else -1.0
            if worth == everything:
                return _Plan(view, label_width, most)
            if best is None or worth > max(best_worth, 0) * advantage * 1.01:
                best, best_worth = _Plan(view, label_width, most), worth
        if best_worth * 1.25 > everything:
            break
    assert best is not None
    return best


def _notes(
    subject: Subject, layout: str, folder: Folder, view: View, width: float, routes: bool = False
) -> Scene:
    lang, palette = subject.lang, subject.palette
    scene, top = Scene(width, 0.0), NOTE_GAP
    sentences = [folder.note(view)]
    if subject.tree.counted and subject.tree.children(0):
        if layout == "table":
            sentences.append(phrase("table key", lang))
        elif subject.positive is not None:
            name = subject.class_in_full(subject.positive)
            sentences.append(phrase("percentages", lang, name=name))
        if palette.measure is not None:
            key = "tick" if layout == "table" else "tint"
            sentences.append(phrase(key, lang, base=subject.base))
        elif layout == "table":
            top = _legend(scene, subject, top)
        else:
            sentences.append(phrase("purity key", lang))
    paragraphs = [sentences, route_notes(subject.tree, lang) if routes and view.opened else []]
    for paragraph in paragraphs:
        if text := phrase("between", lang).join(filter(None, paragraph)):
            top = scene.lines(0, top, wrap(text, width, SMALLEST), SMALLEST, MUTED)
    scene.height = top if scene.labels else 0.0
    return scene


def _legend(scene: Scene, subject: Subject, top: float) -> float:
    """A swatch for each class that has a colour of its own."""
    pairs = zip(subject.classes, subject.palette.of_class, strict=True)
    entries = [(name, colour) for name, colour in pairs if colour != OTHER_CLASSES]
    if len(entries) < len(subject.classes):
        entries.append((phrase("other classes", subject.lang), OTHER_CLASSES))
    left = 0.0
    for name, colour in entries:
        name = shorten(name, min(scene.width - 10, 240), SMALLEST)
        if left and left + 10 + text_width(name, SMALLEST) > scene.width:
            left, top = 0.0, top + NOTE_LINE + 1
        scene.rectangle(Box(left, top + NOTE_LINE / 2 - 3.5, 7, 7), colour)
        left += 22 + scene.text(left + 10, top + NOTE_LINE / 2, name, SMALLEST, MUTED)
    return top + NOTE_LINE + 3


def _stacked(parts: list[Scene], margin: float) -> Scene:
    scene = Scene(max(part.width for part in parts) + 2 * margin, margin)
    for part in parts:
        scene.place(part, margin, scene.height)
        scene.height += part.height
    scene.height += margin
    return scene
