"""The geometry of the table layout: branches run left to right, and the leaves form a table."""

from dataclasses import dataclass, field

from cleartree.plot.colours import INK, LINE, MUTED, TRACK, Palette
from cleartree.plot.display import SIZE, DrawnNode, Role, widest
from cleartree.plot.folding import FoldedTree
from cleartree.plot.font import LEADING, SMALLEST, wrap
from cleartree.plot.leaf_table import LINE_HEIGHT, LeafTable
from cleartree.plot.scene import Scene, Shape, Stroke
from cleartree.tree.traversal import Recursive, depth_first

THICKEST = 6.0
THINNEST = 0.7
STUB = 9.0
"""The length of the root's own line."""
INSET = 6.5
"""From a test to the labels of its branches."""
CLEARANCE = 7.0
"""After a label."""
LEADER = 10.0
"""The shortest dotted line from a leaf to its row."""
TIGHT_ROW = 15.0
ROOMY_ROW = 24.0


@dataclass
class _PlacedBranch:
    """Where one branch lies. It runs from its parent's `x` to its own, at the height `y`."""

    drawn: DrawnNode
    parent: "_PlacedBranch | None"
    lines: list[str]
    thickness: float
    children: list["_PlacedBranch"] = field(default_factory=list)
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
    """The table layout, with labels wrapped to `label_width` and lists of at most `most` items."""

    LABEL_WIDTHS: tuple[float, ...] = (260.0, 170.0, 120.0, 90.0, 66.0)

    def __init__(self, table: LeafTable, label_width: float, most: int) -> None:
        self.display, self.table = table.display, table
        self.label_width, self.most = label_width, most

    def size(self, view: FoldedTree) -> tuple[float, float]:
        """The least width and height that the view needs."""
        branches = self._branches(view)
        table_width = self.table.width(view.ends())
        tree_width = self._across(branches, self.table.room - table_width)
        height = self._down(branches, self._heading_height(tree_width), TIGHT_ROW)
        return tree_width + table_width, height

    def scene(self, view: FoldedTree, width: float, height: float) -> Scene:
        """The view, spread to `width`, and to as much of `height` as it can use."""
        branches = self._branches(view)
        table_left = width - self.table.width(view.ends())
        stretch = min((table_left - STUB) / (self._across(branches, table_left) - STUB), 1.5)
        for branch in branches:
            branch.x = STUB + (branch.x - STUB) * stretch
        top, row = self._heading_height(table_left), ROOMY_ROW
        while (bottom := self._down(branches, top, row)) > height and row > TIGHT_ROW:
            row -= 0.5

        scene = Scene(width, bottom)
        overall = self._overall(table_left)
        scene.lines(0, top - 4 - len(overall) * SMALLEST * LEADING, overall, SMALLEST, MUTED)
        scene.strokes.append(Stroke([(0, top - 1.5), (width, top - 1.5)], TRACK))
        ys = [branch.y for branch in branches if not branch.children]
        self.table.draw(scene, view, table_left, top - 4, ys)
        palette = view.palette(self.display)
        # Thin branches go on top, where they can't be lost under their neighbours.
        for branch in sorted(branches, key=lambda branch: -branch.thickness):
            self._draw_branch(scene, view, branch, table_left, palette)
        return scene

    def _overall(self, tree_width: float) -> list[str]:
        return wrap(self.display.overall(), max(tree_width - LEADER, 40.0), SMALLEST)

    def _heading_height(self, tree_width: float) -> float:
        overall = len(self._overall(tree_width)) * SMALLEST * LEADING
        return max(self.table.heading_height, overall) + 4

    def _branches(self, view: FoldedTree) -> list[_PlacedBranch]:
        """Depth first, parents before their children."""

        def visit(drawn: DrawnNode, parent: _PlacedBranch | None) -> Recursive[_PlacedBranch]:
            below, lines = view.children(drawn), []
            if parent or not below:
                lines = self.display.condition_lines(drawn, self.label_width, self.most)
            share = drawn.rows / view.root.rows if self.display.tree.counted else 0.1
            branch = _PlacedBranch(drawn, parent, lines, THINNEST + (THICKEST - THINNEST) * share)
            yield branch
            if parent:
                parent.children.append(branch)
            yield from (visit(child, branch) for child in below)

        return list(depth_first(visit(view.root, None)))

    def _across(self, branches: list[_PlacedBranch], room: float) -> float:
        """Set each `x`, and return the width of the tree.

        Spare room goes to unwrapping labels, the deepest first, and then to lining up tests.
        """
        for branch in branches:
            branch.length = branch.reach if branch.lines else STUB
            branch.x = branch.length + (branch.parent.x if branch.parent else 0.0)
        for branch in reversed(branches):
            spare = room - LEADER - branch.x
            for child in branch.children:
                for label_width in self.LABEL_WIDTHS if len(child.lines) > 1 else ():
                    lines = self.display.condition_lines(child.drawn, label_width, self.most)
                    fits = INSET + widest(lines) + CLEARANCE + child.beyond <= spare
                    if fits and len(lines) < len(child.lines):
                        child.lines = lines
            shared = max((child.reach for child in branch.children if child.children), default=0.0)
            for child in branch.children:
                child.length = max(child.reach, min(shared, spare - child.beyond))
            branch.beyond = max(
                (child.length + child.beyond for child in branch.children), default=0
            )
        for branch in branches:
            branch.x = branch.length + (branch.parent.x if branch.parent else 0.0)
        return branches[0].x + branches[0].beyond + LEADER

    def _down(self, branches: list[_PlacedBranch], top: float, row: float) -> float:
        """Set each `y`, and return the bottom. A label stays within the rows of its subtree."""
        last, floor, text_floor, owed = top - row * 0.15, top, top, 0.0
        for branch in branches:
            if branch.children:
                # A test lies at least half a row below its first leaf.
                owed = max(owed, branch.headroom - (row / 2 if len(branch.children) > 1 else 0))
                continue
            half = self.table.height(branch.drawn) / 2
            branch.y = last = max(
                last + row, floor + max(branch.headroom, owed), text_floor + half + 2
            )
            floor, text_floor, owed = last + branch.thickness / 2 + 1, last + half, 0.0
        for branch in reversed(branches):
            if count := len(branch.children):
                branch.y = (branch.children[(count - 1) // 2].y + branch.children[count // 2].y) / 2
        return text_floor + 2

    def _draw_branch(
        self,
        scene: Scene,
        view: FoldedTree,
        branch: _PlacedBranch,
        table_left: float,
        palette: Palette,
    ) -> None:
        drawn, parent, x, y = branch.drawn, branch.parent, branch.x, branch.y
        empty = drawn.role is Role.EMPTY
        colour = LINE if empty or not parent else palette.stroke(drawn.value, drawn.answer)
        start = parent.x if parent else 0.0
        corner = [(start, parent.y)] if parent and parent.y != y else []
        scene.strokes.append(Stroke([*corner, (start, y), (x, y)], colour, branch.thickness))
        scene.lines(
            start + INSET, y - branch.headroom + 0.3, branch.lines, SIZE, MUTED if empty else INK
        )
        if branch.children:
            return
        if view.is_folded(drawn):
            half = 2.6 + branch.thickness / 3
            scene.shapes.append(Shape([(x - 4, y), (x + 4, y - half), (x + 4, y + half)], colour))
        scene.strokes.append(Stroke([(x, y), (table_left - 4, y)], LINE, 0.8, dotted=True))
