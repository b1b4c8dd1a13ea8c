"""The geometry of the textbook layout: tests in boxes, arrows downward, and rounded leaves."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cleartree.plot.colours import INK, LINE, MUTED, PAPER, Palette, mix
from cleartree.plot.folding import View
from cleartree.plot.font import LEADING, SMALLEST, wrap_words
from cleartree.plot.scene import Box, Scene, Shape, Stroke
from cleartree.plot.subject import SIZE, Role, Subject, Twig, percent, widest
from cleartree.text import counted, say
from cleartree.text.answers import share_of_rows

NAME_SIZE = 9.0
GAP = 10.0
"""Between neighbours."""
PAD_ACROSS, PAD_DOWN = 7.0, 4.0
STEM = 9.0
"""From a test down to its crossbar, and from there to the labels."""
ARROW = 12.0
STACK = 2.5
"""How far the card behind a folded subtree shows."""
ARROW_COLOUR = "#8a949e"


class _Card(NamedTuple):
    """The text in a box."""

    name: list[str]
    details: list[str]
    width: float
    height: float


@dataclass
class _Spot:
    twig: Twig
    depth: int
    label: list[str]
    card: _Card
    children: list["_Spot"] = field(default_factory=list)
    x: float = 0.0
    """The centre."""


class _Level(NamedTuple):
    crossbar: float
    label_middle: float
    top: float
    bottom: float


class TopDownLayout:
    """Each label stands above its own box, so a branch is a column that no line crosses."""

    LABEL_WIDTHS: tuple[float, ...] = (130.0, 100.0, 76.0)

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._cards: dict[tuple[object, ...], _Card] = {}

    def size(self, view: View, label_width: float, most: int) -> tuple[float, float]:
        """The width and height that the view needs."""
        spots = self._spots(view, label_width, most)
        return _across(spots), _levels(spots)[-1].bottom + STACK + 1

    def scene(
        self, view: View, label_width: float, most: int, width: float, height: float
    ) -> Scene:
        """The view, centred in `width`."""
        spots = self._spots(view, label_width, most)
        natural, levels = _across(spots), _levels(spots)
        stretch = min(width / natural, 1.3)
        scene = Scene(width, levels[-1].bottom + STACK + 1)
        for spot in spots:
            spot.x = width / 2 + (spot.x - natural / 2) * stretch
        palette = view.palette(self.subject)
        for spot in spots:
            top = levels[spot.depth].top
            self._draw_card(scene, view, spot, top, palette)
            for child in spot.children:
                _draw_arrow(scene, spot.x, top + spot.card.height, child, levels[child.depth])
        return scene

    def _spots(self, view: View, label_width: float, most: int) -> list[_Spot]:
        """Parents before their children."""
        spots = [_Spot(view.root, 0, [], self._card(view, view.root, label_width))]
        for spot in spots:
            for twig in view.children(spot.twig):
                label = self.subject.condition_lines(twig, label_width, most)
                card = self._card(view, twig, label_width)
                spot.children.append(_Spot(twig, spot.depth + 1, label, card))
            spots += spot.children
        return spots

    def _card(self, view: View, twig: Twig, label_width: float) -> _Card:
        is_open = bool(view.children(twig))
        key = (twig.role, twig.node, twig.leaves, is_open, label_width)
        if key not in self._cards:
            name, details = self._wording(twig, is_open, label_width)
            lines = wrap_words(name, label_width + 10, NAME_SIZE)
            width = max(widest(lines, NAME_SIZE), widest(details, SMALLEST), 20.0)
            height = (len(lines) * NAME_SIZE + len(details) * SMALLEST) * LEADING
            self._cards[key] = _Card(lines, details, width + 2 * PAD_ACROSS, height + 2 * PAD_DOWN)
        return self._cards[key]

    def _wording(self, twig: Twig, is_open: bool, width: float) -> tuple[str, list[str]]:
        subject, lang = self.subject, self.subject.lang
        name = subject.columns[subject.tree.feature[twig.node]] if is_open else subject.answer(twig)
        if not is_open and subject.classes and name.isdigit():
            name = subject.class_in_full(twig.answer)
        details = []
        if subject.tree.counted and twig.role is Role.EMPTY:
            details.append(say("no rows", lang))
        elif subject.tree.counted:
            details += self._figures(twig, is_open, width)
        if not is_open and twig.role in (Role.TEST, Role.REST):
            details.append(say("inside", lang, leaves=counted(twig.leaves, "leaf", lang)))
        elif not is_open and subject.tree.counted:
            details.append(f"#{subject.numbers[twig.node]}")
        return name, details

    def _figures(self, twig: Twig, is_open: bool, width: float) -> list[str]:
        """As in the text, a bare percentage is of the class predicted. Any other is named."""
        subject, lang = self.subject, self.subject.lang
        rows = subject.rows_text(twig)
        if not subject.classes:
            mean = subject.figure(twig.value, twig.answer)
            said = not is_open and mean == subject.answer(twig)
            return [rows if said else say("rows and", lang, rows=rows, figure=mean)]
        if not is_open:
            rows = share_of_rows(subject.tree, percent(twig.value[twig.answer]), rows, lang)
        if subject.positive is None or (not is_open and twig.answer == subject.positive):
            return [rows]
        return [rows, subject.named_rate(twig, width)]

    def _draw_card(
        self, scene: Scene, view: View, spot: _Spot, top: float, palette: Palette
    ) -> None:
        card, twig = spot.card, spot.twig
        box = Box(spot.x - card.width / 2, top, card.width, card.height)
        if spot.children:
            scene.rectangle(box, PAPER, MUTED)
        elif twig.role is Role.EMPTY:
            scene.rectangle(box, PAPER, LINE, radius=8)
        else:
            shade = twig.value, twig.answer
            edge = mix(LINE, palette.hue(*shade), palette.strength(*shade))
            if view.is_folded(twig):
                behind = box._replace(left=box.left + STACK, top=top + STACK)
                scene.rectangle(behind, PAPER, edge, radius=8)
            scene.rectangle(box, palette.fill(*shade), edge, radius=8)
        top = scene.lines(spot.x, top + PAD_DOWN, card.name, NAME_SIZE, INK, "center")
        scene.lines(spot.x, top, card.details, SMALLEST, mix(MUTED, INK, 0.6), "center")


def _across(spots: list[_Spot]) -> float:
    """Set each `x`, and return the width. Subtrees slide together until some level touches."""
    outlines: dict[int, list[tuple[float, float]]] = {}
    for spot in reversed(spots):
        outline: list[tuple[float, float]] = []
        for child in spot.children:
            own = outlines.pop(id(child))
            pairs = list(zip(outline, own, strict=False))
            child.x = max((before[1] + GAP - after[0] for before, after in pairs), default=0.0)
            shared = [(before[0], after[1] + child.x) for before, after in pairs]
            deeper = [(left + child.x, right + child.x) for left, right in own[len(pairs) :]]
            outline = shared + deeper + outline[len(pairs) :]
        middle = spot.children[-1].x / 2 if spot.children else 0.0
        for child in spot.children:
            child.x -= middle
        half = max(spot.card.width, widest(spot.label)) / 2
        below = [(left - middle, right - middle) for left, right in outline]
        outlines[id(spot)] = [(-half, half), *below]

    outline = outlines[id(spots[0])]
    spots[0].x = 1 - min(left for left, _ in outline)
    for spot in spots:
        for child in spot.children:
            child.x += spot.x
    return spots[0].x + max(right for _, right in outline) + STACK + 1


def _levels(spots: list[_Spot]) -> list[_Level]:
    labels, cards = [0.0] * (spots[-1].depth + 1), [0.0] * (spots[-1].depth + 1)
    for spot in spots:
        labels[spot.depth] = max(labels[spot.depth], len(spot.label) * SIZE * LEADING)
        cards[spot.depth] = max(cards[spot.depth], spot.card.height)
    levels = [_Level(0.0, 0.0, 1.0, 1.0 + cards[0])]
    for label, card in zip(labels[1:], cards[1:], strict=True):
        crossbar = levels[-1].bottom + STEM
        top = crossbar + STEM - 2 + label + ARROW
        levels.append(_Level(crossbar, top - ARROW - label / 2, top, top + card))
    return levels


def _draw_arrow(scene: Scene, from_x: float, from_y: float, spot: _Spot, level: _Level) -> None:
    x, half = spot.x, len(spot.label) * SIZE * LEADING / 2
    bend = [(from_x, from_y), (from_x, level.crossbar), (x, level.crossbar)]
    scene.strokes.append(Stroke([*bend, (x, level.label_middle - half - 1)], ARROW_COLOUR, 0.8))
    colour = MUTED if spot.twig.role is Role.EMPTY else INK
    end = scene.lines(x, level.label_middle - half, spot.label, SIZE, colour, "center")
    tip = level.top - 0.4
    scene.strokes.append(Stroke([(x, end + 1), (x, tip - 3)], ARROW_COLOUR, 0.8))
    scene.shapes.append(Shape([(x, tip), (x - 2.4, tip - 5), (x + 2.4, tip - 5)], ARROW_COLOUR))
