"""A layout, folded to the room that there is, with its title and notes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from cleartree.errors import InputError, check_limit
from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.display import TreeDisplay
from cleartree.plot.folding import FoldedTree, Folding
from cleartree.plot.font import shorten, text_width
from cleartree.plot.key import key_scene
from cleartree.plot.leaf_table import BARS_FROM, LeafTable
from cleartree.plot.scene import Scene
from cleartree.plot.table import TIGHT_ROW, TableLayout
from cleartree.plot.top_down import TopDownLayout

MOST_LEAVES = 500
MOST_CATEGORIES = 20
MARGIN = 18.0
NARROWEST = 340.0
LARGEST = 14_000.0
"""Points a side: PDF readers stop at 200 inches."""
TITLE_SIZE = 13.0
WIDEST_TITLE = 480.0
"""A small tree's picture widens this far to keep its title on one line."""
# Unless the caller sets a size: the rows or leaves, and the width, that can be read at a glance.
USUAL = {"table": (24, 940.0), "tree": (16, 1150.0)}

Layout = TableLayout | TopDownLayout


@dataclass(frozen=True)
class Drawing:
    """What a picture of a tree is to show. `layout` and the limits are as for `plot_tree`."""

    display: TreeDisplay
    layout: str = "table"
    max_leaves: int | None = None
    max_depth: int | None = None
    held_out: NodeCounts | None = None
    """These add a column to the table layout."""
    keep: Sequence[int] = ()
    """The nodes to fold last."""

    def __post_init__(self) -> None:
        if self.layout not in ("table", "tree"):
            raise InputError(f"layout must be 'table' or 'tree', not {self.layout!r}.")
        check_limit("max_depth", self.max_depth, 0)
        check_limit("max_leaves", self.max_leaves, 1, MOST_LEAVES)

    def boxed(self, width: float, height: float) -> Scene:
        """The tree and its key in a given room. The scene is as wide, but may be less high."""
        # No more than this can fit, and a bound saves measuring a whole large tree.
        most = height / TIGHT_ROW if self.layout == "table" else width * height / 2500
        leaves = min(self.max_leaves or MOST_LEAVES, int(most) + 2)
        folding = Folding(self.display, leaves, self.max_depth, self.keep)
        key = partial(key_scene, self.display, self.layout)
        # The key of a wholly folded tree, in less width, is as high as any other can be.
        longest = folding.note(FoldedTree(self.display.root))
        marked = self.layout == "tree" or width >= BARS_FROM
        reading = marked and key(width - 12, longest).height < height / 4
        room = height - key(width - 12, longest, reading=reading).height
        layout, view = self._fitted(folding, width, room)
        body = layout.scene(view, max(width, layout.size(view)[0]), room)
        return _stacked([body, key(width, folding.note(view), reading=reading)], 0.0)

    def whole(self, title: str = "") -> Scene:
        """A picture that stands alone, of the size that it needs."""
        leaves, room = USUAL[self.layout]
        if self.display.root.leaves <= 1.5 * leaves:
            # A tree that is only a little too large is better whole.
            leaves = self.display.root.leaves
        if self.max_leaves is not None or self.max_depth is not None:
            leaves, room = self.max_leaves or MOST_LEAVES, LARGEST
        folding = Folding(self.display, leaves, self.max_depth, self.keep)
        layout, view = self._fitted(folding, room, LARGEST - 500)
        title_width = min(text_width(title, TITLE_SIZE), WIDEST_TITLE)
        width = max(layout.size(view)[0] * 1.02, NARROWEST, title_width)
        heading = Scene(width, 0.0)
        if title:
            title = shorten(title, 3 * width, TITLE_SIZE)
            heading.height = heading.paragraph(0, 0, width, title, TITLE_SIZE) + 10
        notes = key_scene(self.display, self.layout, width, folding.note(view), routes=True)
        return _stacked([heading, layout.scene(view, width, LARGEST - 500), notes], MARGIN)

    def _fitted(self, folding: Folding, width: float, height: float) -> tuple[Layout, FoldedTree]:
        """The wrapping of labels that shows the most, and what it shows.

        Tighter labels and shorter lists of categories are taken only if they show more.
        """
        laid_out: Callable[[float, int], Layout] = partial(TopDownLayout, self.display)
        label_widths = TopDownLayout.LABEL_WIDTHS
        if self.layout == "table":
            table = LeafTable(self.display, self.held_out, width, self.keep)
            laid_out, label_widths = partial(TableLayout, table), TableLayout.LABEL_WIDTHS
        best, best_gain = None, -math.inf
        everything = folding.gain_shown(folding.fullest)
        for most, advantage in ((MOST_CATEGORIES, 1.0), (3, 1.25)):
            for label_width in label_widths:
                layout = laid_out(label_width, most)

                def fits(view: FoldedTree, layout: Layout = layout) -> bool:
                    wide, high = layout.size(view)
                    return wide <= width and high <= height

                view = folding.fold(fits)
                gain = folding.gain_shown(view) if fits(view) else -1.0
                if gain == everything:
                    return layout, view
                if best is None or gain > max(best_gain, 0) * advantage * 1.01:
                    best, best_gain = (layout, view), gain
            if best_gain * 1.25 > everything:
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
