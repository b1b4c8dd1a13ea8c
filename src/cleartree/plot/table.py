"""The geometry of the table layout: branches run left to right, and the leaves form a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.colours import INK, LINE, MUTED, TRACK, Palette
from cleartree.plot.folding import View
from cleartree.plot.font import LEADING, SMALLEST, wrap
from cleartree.plot.leaf_table import LINE_HEIGHT, LeafTable
from cleartree.plot.scene import Scene, Shape, Stroke
from cleartree.plot.subject import SIZE, Role, Subject, Twig, widest

THICKEST = 6.0
THINNEST = 0.7
STUB = 9.0
"""The trunk, before the first test."""
INSET = 6.5
"""From a fork to its labels."""
CLEARANCE = 7.0
"""After a label."""
LEADER = 10.0
TIGHT_ROW = 15.0
ROOMY_ROW = 24.0


@dataclass
class _Spot:
    """Where one branch lies. It runs from its parent's `x` to its own, at the height `y`."""

    twig: Twig
    parent: "_Spot | None"
    lines: list[str]
    thickness: float
    children: list["_Spot"] = field(default_factory=list)
    x: float = 0.0
    y: float = 0.0
    length: float = 0.0
    beyond: float = 0.0
    """The width of the subtree that it leads to."""

    @property
    def reach(self) -> float:
        """The length that the label needs."""
        return INSET + widest(self.lines) + CLEARANCE

    @property
    def headroom(self) -> float:
        return len(self.lines) * LINE_HEIGHT + self.thickness / 2 + 1.5


class TableLayout:
    """Labels may wrap as tightly as `label_width`, and lists end after `most` categories."""

    LABEL_WIDTHS: tuple[float, ...] = (260.0, 170.0, 120.0, 90.0, 66.0)

    def __init__(
        self, subject: Subject, room: float, held_out: NodeCounts | None, keep: Sequence[int]
    ) -> None:
        self.subject, self.room = subject, room
        self.table = LeafTable(subject, held_out, room, keep)

    def size(self, view: View, label_width: float, most: int) -> tuple[float, float]:
        """The least width and height that the view needs."""
        spots = self._spots(view, label_width, most)
        table_width = self.table.width(view.ends())
        tree_width = self._across(spots, most, self.room - table_width)
        return tree_width + table_width, self._down(
            spots, self._heading_height(tree_width), TIGHT_ROW
        )

    def scene(
        self, view: View, label_width: float, most: int, width: float, height: float
    ) -> Scene:
        """The view, spread to `width`, and to as much of `height` as it can use."""
        spots = self._spots(view, label_width, most)
        table_left = width - self.table.width(view.ends())
        stretch = min((table_left - STUB) / (self._across(spots, most, table_left) - STUB), 1.5)
        for spot in spots:
            spot.x = STUB + (spot.x - STUB) * stretch
        top, row = self._heading_height(table_left), ROOMY_ROW
        while (bottom := self._down(spots, top, row)) > height and row > TIGHT_ROW:
            row -= 0.5

        scene = Scene(width, bottom)
        overall = self._overall(table_left)
        scene.lines(0, top - 4 - len(overall) * SMALLEST * LEADING, overall, SMALLEST, MUTED)
        scene.strokes.append(Stroke([(0, top - 1.5), (width, top - 1.5)], TRACK))
        ys = [spot.y for spot in spots if not spot.children]
        self.table.draw(scene, view, table_left, top - 4, ys)
        palette = view.palette(self.subject)
        # Thin branches go on top, where they can't be lost under their neighbours.
        for spot in sorted(spots, key=lambda spot: -spot.thickness):
            self._draw_branch(scene, view, spot, table_left, palette)
        return scene

    def _overall(self, tree_width: float) -> list[str]:
        return wrap(self.subject.overall(), max(tree_width - LEADER, 40.0), SMALLEST)

    def _heading_height(self, tree_width: float) -> float:
        overall = len(self._overall(tree_width)) * SMALLEST * LEADING
        return max(self.table.heading_height, overall) + 4

    def _spots(self, view: View, label_width: float, most: int) -> list[_Spot]:
        """In reading order."""
        subject, spots = self.subject, []
        stack: list[tuple[Twig, _Spot | None]] = [(view.root, None)]
        while stack:
            twig, parent = stack.pop()
            below = view.children(twig)
            share = twig.rows / view.root.rows if subject.tree.counted else 0.1
            lines = subject.condition_lines(twig, label_width, most) if parent or not below else []
            spot = _Spot(twig, parent, lines, THINNEST + (THICKEST - THINNEST) * share)
            spots.append(spot)
            if parent:
                parent.children.append(spot)
            stack += [(child, spot) for child in reversed(below)]
        return spots

    def _across(self, spots: list[_Spot], most: int, room: float) -> float:
        """Set each `x`, and return the width of the tree.

        Spare room goes to unwrapping labels, the deepest first, and then to lining up forks.
        """
        for spot in spots:
            spot.length = spot.reach if spot.lines else STUB
            spot.x = spot.length + (spot.parent.x if spot.parent else 0.0)
        for spot in reversed(spots):
            spare = room - LEADER - spot.x
            for child in spot.children:
                for label_width in self.LABEL_WIDTHS if len(child.lines) > 1 else ():
                    lines = self.subject.condition_lines(child.twig, label_width, most)
                    fits = INSET + widest(lines) + CLEARANCE + child.beyond <= spare
                    if fits and len(lines) < len(child.lines):
                        child.lines = lines
            shared = max((child.reach for child in spot.children if child.children), default=0.0)
            for child in spot.children:
                child.length = max(child.reach, min(shared, spare - child.beyond))
            spot.beyond = max((child.length + child.beyond for child in spot.children), default=0)
        for spot in spots:
            spot.x = spot.length + (spot.parent.x if spot.parent else 0.0)
        return spots[0].x + spots[0].beyond + LEADER

    def _down(self, spots: list[_Spot], top: float, row: float) -> float:
        """Set each `y`, and return the bottom. A label stays within the rows of its subtree."""
        last, floor, text_floor, owed = top - row * 0.15, top, top, 0.0
        for spot in spots:
            if spot.children:
                # A fork lies at least half a row below its first leaf.
                owed = max(owed, spot.headroom - (row / 2 if len(spot.children) > 1 else 0))
                continue
            half = self.table.height(spot.twig) / 2
            spot.y = last = max(last + row, floor + max(spot.headroom, owed), text_floor + half + 2)
            floor, text_floor, owed = last + spot.thickness / 2 + 1, last + half, 0.0
        for spot in reversed(spots):
            if count := len(spot.children):
                spot.y = (spot.children[(count - 1) // 2].y + spot.children[count // 2].y) / 2
        return text_floor + 2

    def _draw_branch(
        self, scene: Scene, view: View, spot: _Spot, table_left: float, palette: Palette
    ) -> None:
        twig, parent, x, y = spot.twig, spot.parent, spot.x, spot.y
        empty = twig.role is Role.EMPTY
        colour = LINE if empty or not parent else palette.stroke(twig.value, twig.answer)
        start = parent.x if parent else 0.0
        corner = [(start, parent.y)] if parent and parent.y != y else []
        scene.strokes.append(Stroke([*corner, (start, y), (x, y)], colour, spot.thickness))
        scene.lines(
            start + INSET, y - spot.headroom + 0.3, spot.lines, SIZE, MUTED if empty else INK
        )
        if spot.children:
            return
        if view.is_folded(twig):
            half = 2.6 + spot.thickness / 3
            scene.shapes.append(Shape([(x - 4, y), (x + 4, y - half), (x + 4, y + half)], colour))
        scene.strokes.append(Stroke([(x, y), (table_left - 4, y)], LINE, 0.8, dotted=True))
