"""A layout, folded to the room that there is, with its title and notes."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Protocol

from cleartree.errors import InputError, check_limit
from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.folding import Folder, View
from cleartree.plot.font import shorten, text_width
from cleartree.plot.key import key_scene
from cleartree.plot.leaf_table import BARS_FROM
from cleartree.plot.scene import Scene
from cleartree.plot.subject import MOST_CATEGORIES, Subject
from cleartree.plot.table import TIGHT_ROW, TableLayout
from cleartree.plot.top_down import TopDownLayout

MOST_LEAVES = 500
MARGIN = 18.0
NARROWEST = 340.0
LARGEST = 14_000.0
"""Points a side: PDF readers stop at 200 inches."""
TITLE_SIZE = 13.0
WIDEST_TITLE = 480.0
"""A small tree's picture widens this far to keep its title on one line."""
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
    keep: Sequence[int] = (),
) -> Scene:
    """The tree and its key in a given room. The scene is as wide, but may be less high."""
    _check(layout, max_leaves, max_depth)
    shape = _layout(layout, subject, width, held_out, keep)
    # No more than this can fit, and a bound saves measuring a whole large tree.
    most = height / TIGHT_ROW if layout == "table" else width * height / 2500
    folder = Folder(subject, min(max_leaves or MOST_LEAVES, int(most) + 2), max_depth, keep)
    key = partial(key_scene, subject, layout)
    # The key of a wholly folded tree, in less width, is as high as any other can be.
    longest = folder.note(View(subject.root))
    marked = layout == "tree" or width >= BARS_FROM
    reading = marked and key(width - 12, longest).height < height / 4
    room = height - key(width - 12, longest, reading=reading).height
    plan = _plan(shape, folder, width, room)
    body = shape.scene(*plan, max(width, shape.size(*plan)[0]), room)
    return _stacked([body, key(width, folder.note(plan.view), reading=reading)], 0.0)


def whole_scene(
    subject: Subject,
    layout: str,
    *,
    title: str = "",
    held_out: NodeCounts | None = None,
    max_leaves: int | None = None,
    max_depth: int | None = None,
    keep: Sequence[int] = (),
) -> Scene:
    """A picture that stands alone, of the size that it needs. The nodes in `keep` fold last."""
    _check(layout, max_leaves, max_depth)
    leaves, room = USUAL[layout]
    if subject.root.leaves <= 1.5 * leaves:
        # A tree that is only a little too large is better whole.
        leaves = subject.root.leaves
    if max_leaves is not None or max_depth is not None:
        leaves, room = max_leaves or MOST_LEAVES, LARGEST
    shape = _layout(layout, subject, room, held_out, keep)
    folder = Folder(subject, leaves, max_depth, keep)
    plan = _plan(shape, folder, room, LARGEST - 500)
    width = max(
        shape.size(*plan)[0] * 1.02, NARROWEST, min(text_width(title, TITLE_SIZE), WIDEST_TITLE)
    )
    heading = Scene(width, 0.0)
    if title:
        title = shorten(title, 3 * width, TITLE_SIZE)
        heading.height = heading.paragraph(0, 0, width, title, TITLE_SIZE) + 10
    body = shape.scene(*plan, width, LARGEST - 500)
    notes = key_scene(subject, layout, width, folder.note(plan.view), routes=True)
    return _stacked([heading, body, notes], MARGIN)


def _check(layout: str, max_leaves: int | None, max_depth: int | None) -> None:
    if layout not in ("table", "tree"):
        raise InputError(f"layout must be 'table' or 'tree', not {layout!r}.")
    check_limit("max_depth", max_depth, 0)
    check_limit("max_leaves", max_leaves, 1, MOST_LEAVES)


def _layout(
    layout: str, subject: Subject, room: float, held_out: NodeCounts | None, keep: Sequence[int]
) -> Layout:
    return (
        TableLayout(subject, room, held_out, keep) if layout == "table" else TopDownLayout(subject)
    )


def _plan(shape: Layout, folder: Folder, width: float, height: float) -> _Plan:
    """The wrapping that shows the most. Tighter labels and shorter lists must show more."""
    best, best_worth = None, -math.inf
    everything = folder.worth(folder.fullest)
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


def _stacked(parts: list[Scene], margin: float) -> Scene:
    scene = Scene(max(part.width for part in parts) + 2 * margin, margin)
    for part in parts:
        scene.place(part, margin, scene.height)
        scene.height += part.height
    scene.height += margin
    return scene
