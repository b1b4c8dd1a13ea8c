"""The table at the right of the table layout: a row for each leaf or folded subtree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.colours import HIGH, INK, MUTED, TRACK, Palette
from cleartree.plot.folding import View
from cleartree.plot.font import LEADING, SMALLEST, shorten, wrap, wrap_words
from cleartree.plot.scene import Align, Box, Scene
from cleartree.plot.subject import SIZE, Role, Subject, Twig, fraction, widest
from cleartree.text import counted, say, weight_text
from cleartree.tree.tree import Floats

GAP = 10.0
BAR_HEIGHT = 9.0
BARS_FROM = 340.0
"""A narrower picture has no bars."""
FEW_ROWS = 20
"""A held-out figure on fewer rows than this is marked as such."""
LINE_HEIGHT = SIZE * LEADING
_FOLDED = (Role.TEST, Role.REST)


@dataclass
class _Column:
    heading: list[str]
    cell: Callable[[Twig], str]
    align: Align = "left"
    bar: float = 0.0
    """The width of a bar before the text."""
    coloured: bool = False


class LeafTable:
    """`room` is the width of the whole picture: a narrow one gets fewer and tighter columns.

    A folded row names those of the leaves in `keep` that it holds.
    """

    def __init__(
        self, subject: Subject, held_out: NodeCounts | None, room: float, keep: Sequence[int]
    ) -> None:
        self.subject, self.held_out, self.keep = subject, held_out, keep
        self.by_class = bool(subject.classes) and subject.positive is None
        self.cell_width = min(max(room / 6, 50.0), 130.0)
        self._cells: dict[tuple[Role, int, int], list[list[str]]] = {}
        title, counts = self._heading, subject.tree.counted
        self.columns = [_Column(title("segment"), self._segment, coloured=True)]
        # Constraints can move a prediction away from the mean of its rows.
        moved = not np.allclose(subject.tree.value, subject.tree.observed.value, atol=0)
        if subject.classes or moved or not counts:
            self.columns.append(_Column(title("predicts"), self._answer, coloured=True))
        if counts and room >= 300:
            self.columns.append(_Column(title("heading: rows"), self._rows, "right"))
        if counts and (room >= 230 or not subject.classes):
            bar = 0.0 if room < BARS_FROM else 36.0 if room < 600 else 56.0
            self.columns.append(_Column(self._figure_heading(bar), self._figure, "right", bar))
        if held_out is not None:
            heading = title("held out right" if self.by_class else "heading: held out")
            self.columns.append(_Column(heading, self._held_out, coloured=True))
        self.heading_height = max(len(each.heading) for each in self.columns) * SMALLEST * LEADING

    def height(self, twig: Twig) -> float:
        return max(map(len, self._row(twig))) * LINE_HEIGHT

    def widths(self, ends: list[Twig]) -> list[float]:
        rows = [self._row(twig) for twig in ends]
        return [
            max(
                widest(column.heading, SMALLEST),
                widest([line for row in rows for line in row[at]]) + column.bar * 1.1,
            )
            for at, column in enumerate(self.columns)
        ]

    def width(self, ends: list[Twig]) -> float:
        return sum(self.widths(ends)) + GAP * (len(self.columns) - 1)

    def draw(self, scene: Scene, view: View, left: float, top: float, ys: list[float]) -> None:
        """The headings end at `top`; each of the view's ends has its row at one of `ys`."""
        ends, palette = view.ends(), view.palette(self.subject)
        for at, (column, width) in enumerate(zip(self.columns, self.widths(ends), strict=True)):
            x = left + width if column.align == "right" else left
            align: Align = "left" if column.bar else column.align
            start = top - len(column.heading) * SMALLEST * LEADING
            scene.lines(left if column.bar else x, start, column.heading, SMALLEST, MUTED, align)
            for twig, y in zip(ends, ys, strict=True):
                lines = self._row(twig)[at]
                colour = self._colour(twig, column)
                scene.lines(x, y - len(lines) * LINE_HEIGHT / 2, lines, SIZE, colour, column.align)
                if column.bar and twig.role is not Role.EMPTY:
                    box = Box(left, y - BAR_HEIGHT / 2, column.bar, BAR_HEIGHT)
                    self._bar(scene, twig, box, palette)
            left += width + GAP

    def _row(self, twig: Twig) -> list[list[str]]:
        key = (twig.role, twig.node, twig.leaves)
        if key not in self._cells:
            self._cells[key] = [
                wrap_words(column.cell(twig), self.cell_width, SIZE)
                if column.cell == self._answer
                else [column.cell(twig)]
                for column in self.columns
            ]
        return self._cells[key]

    def _heading(self, key: str) -> list[str]:
        return [say(key, self.subject.lang)]

    def _figure_heading(self, bar: float) -> list[str]:
        subject, width = self.subject, bar + 44
        if self.by_class:
            return self._heading("class shares")
        rate = subject.positive is not None
        name = subject.class_in_full(subject.positive or 0) if rate else subject.target
        text = say(
            "rate of" if rate else "average of",
            subject.lang,
            name=shorten(name, 2 * width, SMALLEST),
        )
        return wrap(text.strip(), width, SMALLEST)

    def _segment(self, twig: Twig) -> str:
        subject = self.subject
        if twig.role not in _FOLDED:
            return f"#{subject.numbers[twig.node]}"
        kept = np.intersect1d(self.keep, subject.leaves_under(twig)) if self.keep else ()
        if not len(kept):
            return counted(twig.leaves, "leaf", subject.lang)
        named = " ".join(f"#{number}" for number in sorted(subject.numbers[kept]))
        others = twig.leaves - len(kept)
        return say("with others", subject.lang, named=named, count=others) if others else named

    def _answer(self, twig: Twig) -> str:
        """Of many classes, the commonest in a folded subtree may be seldom predicted there."""
        subject = self.subject
        if self.by_class and twig.role in _FOLDED:
            answers = np.unique(subject.tree.predicted_class[subject.leaves_under(twig)])
            if len(answers) > 1:
                return counted(len(answers), "class", subject.lang)
        return subject.answer(twig)

    def _rows(self, twig: Twig) -> str:
        return weight_text(self.subject.rows(twig.rows))

    def _figure(self, twig: Twig) -> str:
        unmeasured = twig.role is Role.EMPTY and self.subject.classes
        return "–" if unmeasured else self.subject.figure(twig.value, twig.answer)

    def _held_out(self, twig: Twig) -> str:
        subject, members = self.subject, list(twig.members)
        assert self.held_out is not None
        rows, sums = float(self.held_out.rows[members].sum()), self.held_out.sums[members].sum(0)
        if not rows:
            return "–"
        if not subject.classes:
            size = counted(subject.rows(rows), "row", subject.lang)
            return say("mean of", subject.lang, mean=subject.amount(sums[0] / rows), rows=size)
        hits = float(self._right[members].sum() if self.by_class else sums[subject.positive])
        part, whole = weight_text(subject.rows(hits)), weight_text(subject.rows(rows))
        if rows < FEW_ROWS:
            return say("few", subject.lang, text=f"{part}/{whole}")
        return fraction(part, whole, hits / rows)

    @cached_property
    def _right(self) -> Floats:
        """For each node, the held-out rows through it that the whole tree gets right."""
        assert self.held_out is not None
        tree, ending = self.subject.tree, self.held_out.sums.copy()
        np.subtract.at(ending, tree.parent[1:], self.held_out.sums[1:])
        return tree.sum_upward(ending[np.arange(len(ending)), tree.predicted_class])

    def _colour(self, twig: Twig, column: _Column) -> str:
        subject = self.subject
        if twig.role is Role.EMPTY:
            return MUTED
        if not column.coloured:
            return INK
        if subject.palette.measure is None:
            return INK if column.cell == self._answer else MUTED
        if not subject.classes:
            return MUTED
        return HIGH if twig.answer == subject.positive else MUTED

    def _bar(self, scene: Scene, twig: Twig, box: Box, palette: Palette) -> None:
        scene.rectangle(box, TRACK)

        def fill(start: float, end: float, colour: str) -> None:
            left, width = box.left + min(start, end) * box.width, abs(end - start) * box.width
            if width > 1e-6:
                scene.rectangle(box._replace(left=left, width=width), colour)

        if palette.measure is None:
            start = 0.0
            for place, code in enumerate(np.argsort(-twig.value, kind="stable")[:8]):
                share = float(twig.value[code])
                # A hairline parts neighbours, which may be the same grey.
                if share > (parting := 0.01 * (place > 0)):
                    fill(start + parting, start + share, palette.of_class[code])
                start += share
            return
        span = float(palette.highest - palette.lowest) or 1.0
        base = (palette.base - palette.lowest) / span
        here = (twig.value[palette.measure] - palette.lowest) / span
        fill(0.0 if self.subject.classes else base, here, palette.hue(twig.value, twig.answer))
        x = box.left + base * box.width
        scene.rectangle(Box(x - 0.35, box.top - 1.5, 0.7, box.height + 3), INK)
