"""The table at the right of the table layout: a row for each leaf or folded subtree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.colours import HIGH, INK, MUTED, TRACK, Palette
from cleartree.plot.display import NOTHING, SIZE, DrawnNode, Role, TreeDisplay, widest
from cleartree.plot.folding import FoldedTree
from cleartree.plot.font import LEADING, SMALLEST, shorten, wrap, wrap_words
from cleartree.plot.scene import Align, Box, Scene
from cleartree.text import counted, say, weight_text
from cleartree.tree.tree import Floats

GAP = 10.0
BAR_HEIGHT = 9.0
BARS_FROM = 340.0
"""A narrower picture has no bars."""
FEW_ROWS = 20
"""A held-out figure on fewer rows than this is marked as such."""
LINE_HEIGHT = SIZE * LEADING


@dataclass
class _TableColumn:
    heading: list[str]
    cell: Callable[[DrawnNode], str]
    align: Align = "left"
    bar: float = 0.0
    """The width of a bar before the text."""
    coloured: bool = False


class LeafTable:
    """The columns and cells of the leaves' table.

    `room` is the width of the whole picture: a narrow one gets fewer and tighter columns.
    A folded row names those of the leaves in `keep` that it holds.
    """

    def __init__(
        self, display: TreeDisplay, held_out: NodeCounts | None, room: float, keep: Sequence[int]
    ) -> None:
        self.display, self.held_out, self.room, self.keep = display, held_out, room, keep
        self.by_class = bool(display.classes) and display.positive is None
        self.cell_width = min(max(room / 6, 50.0), 130.0)
        self._row = cache(self._cells)
        title, counts = self._heading, display.tree.counted
        self.columns = [_TableColumn(title("segment"), self._segment, coloured=True)]
        # Constraints can move a prediction away from the mean of its rows.
        moved = not np.allclose(display.tree.value, display.tree.observed.value, atol=0)
        if display.classes or moved or not counts:
            self.columns.append(_TableColumn(title("predicts"), self._answer, coloured=True))
        if counts and room >= 300:
            self.columns.append(_TableColumn(title("heading: rows"), self._rows, "right"))
        if counts and (room >= 230 or not display.classes):
            bar = 0.0 if room < BARS_FROM else 36.0 if room < 600 else 56.0
            self.columns.append(_TableColumn(self._figure_heading(bar), self._figure, "right", bar))
        if held_out is not None:
            heading = title("held out right" if self.by_class else "heading: held out")
            self.columns.append(_TableColumn(heading, self._held_out, coloured=True))
        self.heading_height = max(len(each.heading) for each in self.columns) * SMALLEST * LEADING

    def height(self, drawn: DrawnNode) -> float:
        return max(map(len, self._row(drawn))) * LINE_HEIGHT

    def widths(self, ends: list[DrawnNode]) -> list[float]:
        rows = [self._row(drawn) for drawn in ends]
        return [
            max(
                widest(column.heading, SMALLEST),
                widest([line for row in rows for line in row[at]]) + column.bar * 1.1,
            )
            for at, column in enumerate(self.columns)
        ]

    def width(self, ends: list[DrawnNode]) -> float:
        return sum(self.widths(ends)) + GAP * (len(self.columns) - 1)

    def draw(
        self, scene: Scene, view: FoldedTree, left: float, top: float, ys: list[float]
    ) -> None:
        """The headings end at `top`; each of the view's ends has its row at one of `ys`."""
        ends, palette = view.ends(), view.palette(self.display)
        for at, (column, width) in enumerate(zip(self.columns, self.widths(ends), strict=True)):
            x = left + width if column.align == "right" else left
            align: Align = "left" if column.bar else column.align
            start = top - len(column.heading) * SMALLEST * LEADING
            scene.lines(left if column.bar else x, start, column.heading, SMALLEST, MUTED, align)
            for drawn, y in zip(ends, ys, strict=True):
                lines = self._row(drawn)[at]
                colour = self._colour(drawn, column)
                scene.lines(x, y - len(lines) * LINE_HEIGHT / 2, lines, SIZE, colour, column.align)
                if column.bar and drawn.role is not Role.EMPTY:
                    box = Box(left, y - BAR_HEIGHT / 2, column.bar, BAR_HEIGHT)
                    self._bar(scene, drawn, box, palette)
            left += width + GAP

    def _cells(self, drawn: DrawnNode) -> list[list[str]]:
        """The lines of each cell in a row."""
        return [
            wrap_words(column.cell(drawn), self.cell_width, SIZE)
            if column.cell == self._answer
            else [column.cell(drawn)]
            for column in self.columns
        ]

    def _heading(self, key: str) -> list[str]:
        return [say(key, self.display.lang)]

    def _figure_heading(self, bar: float) -> list[str]:
        display, width = self.display, bar + 44
        if self.by_class:
            return self._heading("class shares")
        text = display.figure_heading(lambda name: shorten(name, 2 * width, SMALLEST))
        return wrap(text.strip(), width, SMALLEST)

    def _segment(self, drawn: DrawnNode) -> str:
        display = self.display
        if not drawn.has_subtree:
            return f"#{display.numbers[drawn.node]}"
        kept = np.intersect1d(self.keep, display.leaves_under(drawn)) if self.keep else ()
        if not len(kept):
            return counted(drawn.leaves, "leaf", display.lang)
        named = " ".join(f"#{number}" for number in sorted(display.numbers[kept]))
        others = drawn.leaves - len(kept)
        return say("with others", display.lang, named=named, count=others) if others else named

    def _answer(self, drawn: DrawnNode) -> str:
        """The prediction; or, for a folded subtree that predicts several classes, their number."""
        display = self.display
        if self.by_class and drawn.has_subtree:
            answers = np.unique(display.tree.predicted_class[display.leaves_under(drawn)])
            if len(answers) > 1:
                return counted(len(answers), "class", display.lang)
        return drawn.prediction

    def _rows(self, drawn: DrawnNode) -> str:
        return weight_text(self.display.rows(drawn.rows))

    def _figure(self, drawn: DrawnNode) -> str:
        unmeasured = drawn.role is Role.EMPTY and self.display.classes
        return NOTHING if unmeasured else self.display.figure(drawn.value, drawn.answer)

    def _held_out(self, drawn: DrawnNode) -> str:
        display, members = self.display, list(drawn.members)
        assert self.held_out is not None
        totals = self._right if self.by_class else self.held_out.sums[:, display.positive or 0]
        return display.scored_text(float(totals[members].sum()), self.held_out, members, FEW_ROWS)

    @cached_property
    def _right(self) -> Floats:
        """For each node, the held-out rows through it that the whole tree gets right."""
        assert self.held_out is not None
        tree = self.display.tree
        ending = self.held_out.ending_at(tree).sums
        return tree.sum_upward(ending[np.arange(len(ending)), tree.predicted_class])

    def _colour(self, drawn: DrawnNode, column: _TableColumn) -> str:
        display = self.display
        if drawn.role is Role.EMPTY:
            return MUTED
        if not column.coloured:
            return INK
        if display.palette.measure is None and column.cell == self._answer:
            return INK
        return HIGH if drawn.answer == display.palette.measure == display.positive else MUTED

    def _bar(self, scene: Scene, drawn: DrawnNode, box: Box, palette: Palette) -> None:
        scene.rectangle(box, TRACK)

        def fill(start: float, end: float, colour: str) -> None:
            left, width = box.left + min(start, end) * box.width, abs(end - start) * box.width
            if width > 1e-6:
                scene.rectangle(box._replace(left=left, width=width), colour)

        if palette.measure is None:
            start = 0.0
            for place, code in enumerate(np.argsort(-drawn.value, kind="stable")[:8]):
                share = float(drawn.value[code])
                # A hairline parts neighbours, which may be the same grey.
                if share > (parting := 0.01 * (place > 0)):
                    fill(start + parting, start + share, palette.of_class[code])
                start += share
            return
        span = float(palette.highest - palette.lowest) or 1.0
        base = (palette.base - palette.lowest) / span
        here = (drawn.value[palette.measure] - palette.lowest) / span
        fill(0.0 if self.display.classes else base, here, palette.hue(drawn.value, drawn.answer))
        x = box.left + base * box.width
        scene.rectangle(Box(x - 0.35, box.top - 1.5, 0.7, box.height + 3), INK)
