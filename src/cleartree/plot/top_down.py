"""The geometry of the textbook layout: tests in boxes, arrows downward, and rounded leaves."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from cleartree.plot.colours import INK, LINE, MUTED, PAPER, Palette, mix
from cleartree.plot.display import SIZE, DrawnNode, Role, TreeDisplay, percent, widest
from cleartree.plot.folding import FoldedTree
from cleartree.plot.font import LEADING, SMALLEST, wrap_words
from cleartree.plot.scene import Box, Scene, Shape, Stroke
from cleartree.text import counted, say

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
class _PlacedNode:
    drawn: DrawnNode
    depth: int
    label: list[str]
    card: _Card
    children: list["_PlacedNode"] = field(default_factory=list)
    x: float = 0.0
    """The centre."""


class _Level(NamedTuple):
    crossbar: float
    label_middle: float
    top: float
    bottom: float


class TopDownLayout:
    """The top-down layout. Each label stands above its own box, where no line crosses it."""

    LABEL_WIDTHS: tuple[float, ...] = (130.0, 100.0, 76.0)

    def __init__(self, display: TreeDisplay, label_width: float, most: int) -> None:
        self.display, self.label_width, self.most = display, label_width, most
        self._card = cache(self._measured_card)

    def size(self, view: FoldedTree) -> tuple[float, float]:
        """The width and height that the view needs."""
        nodes = self._nodes(view)
        return _across(nodes), _levels(nodes)[-1].bottom + STACK + 1

    def scene(self, view: FoldedTree, width: float, height: float) -> Scene:
        """The view, centred in `width`."""
        nodes = self._nodes(view)
        natural, levels = _across(nodes), _levels(nodes)
        stretch = min(width / natural, 1.3)
        scene = Scene(width, levels[-1].bottom + STACK + 1)
        for node in nodes:
            node.x = width / 2 + (node.x - natural / 2) * stretch
        palette = view.palette(self.display)
        for node in nodes:
            top = levels[node.depth].top
            self._draw_card(scene, view, node, top, palette)
            for child in node.children:
                _draw_arrow(scene, node.x, top + node.card.height, child, levels[child.depth])
        return scene

    def _nodes(self, view: FoldedTree) -> list[_PlacedNode]:
        """Parents before their children."""
        nodes = [_PlacedNode(view.root, 0, [], self._card(view.root, bool(view.opened)))]
        for node in nodes:
            for drawn in view.children(node.drawn):
                label = self.display.condition_lines(drawn, self.label_width, self.most)
                card = self._card(drawn, bool(view.children(drawn)))
                node.children.append(_PlacedNode(drawn, node.depth + 1, label, card))
            nodes += node.children
        return nodes

    def _measured_card(self, drawn: DrawnNode, is_open: bool) -> _Card:
        name, details = self._wording(drawn, is_open)
        lines = wrap_words(name, self.label_width + 10, NAME_SIZE)
        width = max(widest(lines, NAME_SIZE), widest(details, SMALLEST), 20.0)
        height = (len(lines) * NAME_SIZE + len(details) * SMALLEST) * LEADING
        return _Card(lines, details, width + 2 * PAD_ACROSS, height + 2 * PAD_DOWN)

    def _wording(self, drawn: DrawnNode, is_open: bool) -> tuple[str, list[str]]:
        display, lang = self.display, self.display.lang
        name = display.columns[display.tree.feature[drawn.node]] if is_open else drawn.prediction
        if not is_open and display.classes and name.isdigit():
            name = display.class_in_full(drawn.answer)
        details = []
        if display.tree.counted and drawn.role is Role.EMPTY:
            details.append(say("no rows", lang))
        elif display.tree.counted:
            details += self._figures(drawn, is_open)
        if not is_open and drawn.has_subtree:
            details.append(say("inside", lang, leaves=counted(drawn.leaves, "leaf", lang)))
        elif not is_open and display.tree.counted:
            details.append(f"#{display.numbers[drawn.node]}")
        return name, details

    def _figures(self, drawn: DrawnNode, is_open: bool) -> list[str]:
        """As in the text, a bare percentage is of the class predicted. Any other is named."""
        display, lang = self.display, self.display.lang
        rows = display.rows_text(drawn.rows)
        if not display.classes:
            mean = display.figure(drawn.value, drawn.answer)
            said = not is_open and mean == drawn.prediction
            return [rows if said else say("rows and", lang, rows=rows, figure=mean)]
        if not is_open:
            rows = display.share_of_rows(percent(drawn.value[drawn.answer]), rows)
        if display.positive is None or (not is_open and drawn.answer == display.positive):
            return [rows]
        return [rows, display.named_rate(drawn, self.label_width)]

    def _draw_card(
        self, scene: Scene, view: FoldedTree, node: _PlacedNode, top: float, palette: Palette
    ) -> None:
        card, drawn = node.card, node.drawn
        box = Box(node.x - card.width / 2, top, card.width, card.height)
        if node.children:
            scene.rectangle(box, PAPER, MUTED)
        elif drawn.role is Role.EMPTY:
            scene.rectangle(box, PAPER, LINE, radius=8)
        else:
            shade = drawn.value, drawn.answer
            edge = mix(LINE, palette.hue(*shade), palette.strength(*shade))
            if view.is_folded(drawn):
                behind = box._replace(left=box.left + STACK, top=top + STACK)
                scene.rectangle(behind, PAPER, edge, radius=8)
            scene.rectangle(box, palette.fill(*shade), edge, radius=8)
        top = scene.lines(node.x, top + PAD_DOWN, card.name, NAME_SIZE, INK, "center")
        scene.lines(node.x, top, card.details, SMALLEST, mix(MUTED, INK, 0.6), "center")


def _across(nodes: list[_PlacedNode]) -> float:
    """Set each `x`, and return the width. Subtrees slide together until some level touches."""
    outlines: dict[int, list[tuple[float, float]]] = {}
    for node in reversed(nodes):
        outline: list[tuple[float, float]] = []
        for child in node.children:
            own = outlines.pop(id(child))
            pairs = list(zip(outline, own, strict=False))
            child.x = max((before[1] + GAP - after[0] for before, after in pairs), default=0.0)
            shared = [(before[0], after[1] + child.x) for before, after in pairs]
            deeper = [(left + child.x, right + child.x) for left, right in own[len(pairs) :]]
            outline = shared + deeper + outline[len(pairs) :]
        middle = node.children[-1].x / 2 if node.children else 0.0
        for child in node.children:
            child.x -= middle
        half = max(node.card.width, widest(node.label)) / 2
        below = [(left - middle, right - middle) for left, right in outline]
        outlines[id(node)] = [(-half, half), *below]

    outline = outlines[id(nodes[0])]
    nodes[0].x = 1 - min(left for left, _ in outline)
    for node in nodes:
        for child in node.children:
            child.x += node.x
    return nodes[0].x + max(right for _, right in outline) + STACK + 1


def _levels(nodes: list[_PlacedNode]) -> list[_Level]:
    labels, cards = [0.0] * (nodes[-1].depth + 1), [0.0] * (nodes[-1].depth + 1)
    for node in nodes:
        labels[node.depth] = max(labels[node.depth], len(node.label) * SIZE * LEADING)
        cards[node.depth] = max(cards[node.depth], node.card.height)
    levels = [_Level(0.0, 0.0, 1.0, 1.0 + cards[0])]
    for label, card in zip(labels[1:], cards[1:], strict=True):
        crossbar = levels[-1].bottom + STEM
        top = crossbar + STEM - 2 + label + ARROW
        levels.append(_Level(crossbar, top - ARROW - label / 2, top, top + card))
    return levels


def _draw_arrow(
    scene: Scene, from_x: float, from_y: float, node: _PlacedNode, level: _Level
) -> None:
    x, half = node.x, len(node.label) * SIZE * LEADING / 2
    bend = [(from_x, from_y), (from_x, level.crossbar), (x, level.crossbar)]
    scene.strokes.append(Stroke([*bend, (x, level.label_middle - half - 1)], ARROW_COLOUR, 0.8))
    colour = MUTED if node.drawn.role is Role.EMPTY else INK
    end = scene.lines(x, level.label_middle - half, node.label, SIZE, colour, "center")
    tip = level.top - 0.4
    scene.strokes.append(Stroke([(x, end + 1), (x, tip - 3)], ARROW_COLOUR, 0.8))
    scene.shapes.append(Shape([(x, tip), (x - 2.4, tip - 5), (x + 2.4, tip - 5)], ARROW_COLOUR))
