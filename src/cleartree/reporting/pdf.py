"""The report on one A4 sheet. Text takes the room that it needs, and the tree folds to the rest."""

from cleartree.plot.colours import HIGH, INK, MUTED, TRACK
from cleartree.plot.display import SIZE, widest
from cleartree.plot.font import LEADING, SMALLEST, shorten, text_width, wrap
from cleartree.plot.scene import Box, Scene, Stroke
from cleartree.reporting.content import Content, ScoreTile
from cleartree.reporting.segments import SegmentTable
from cleartree.text import say

WIDTH, HEIGHT = 841.89, 595.28
SIDE, TOP, BOTTOM = 34.0, 26.0, 24.0
ROOM = WIDTH - 2 * SIDE
HEADLINE_SIZES = (21.0, 19.0, 17.0)
HEADING = 10.5
GAP = 11.0
ENLARGED = 1.3
"""A tree with room to spare is drawn this much larger."""
COLUMN_GAP = 16.0
WIDEST_FIGURE = 130.0
MOST_WARNING_LINES = 3
MOST_CONDITION_LINES = 2
MOST_NOTE_LINES = 3


def page_scene(content: Content) -> Scene:
    lang = content.display.lang
    above = [_heading(content), _tiles(content.tiles)]
    below = [_segments(content.segments, lang)] if content.segments.rows else []
    notes = _notes(content)
    taken = sum(part.height + GAP for part in [*above, *below, notes])
    parts = [*above, _tree(content, HEIGHT - TOP - BOTTOM - taken), *below]

    page = Scene(WIDTH, HEIGHT)
    spare = HEIGHT - TOP - BOTTOM - notes.height - sum(part.height for part in parts)
    top, gap = TOP, min(spare / len(parts), 2.5 * GAP)
    for part in parts:
        page.place(part, SIDE, top)
        top += part.height + gap
    page.place(notes, SIDE, HEIGHT - BOTTOM - notes.height)
    return page


def _heading(content: Content) -> Scene:
    scene, text = Scene(ROOM, 0.0), content.headline
    size = next((s for s in HEADLINE_SIZES if text_width(text, s) <= ROOM), HEADLINE_SIZES[-1])
    top = scene.paragraph(0, 0, ROOM, text, size) + 1
    scene.height = scene.paragraph(0, top, ROOM, content.subtitle, 9.0, MUTED)
    if content.warnings:
        top = scene.height + 5
        lines = _as_many_as_fit(content.warnings, [], MOST_WARNING_LINES, content, 9.0, ROOM - 8)
        scene.height = scene.lines(8, top, lines, 9.0)
        scene.rectangle(Box(0, top, 2, scene.height - top), HIGH)
    return scene


def _tiles(tiles: list[ScoreTile]) -> Scene:
    scene, width = Scene(ROOM, 0.0), ROOM / 4
    for at, tile in enumerate(tiles):
        top = scene.lines(at * width, 0, [f"{tile.name} {tile.value}"], 15.0)
        for line in tile.lines:
            top = scene.paragraph(at * width, top, width - COLUMN_GAP, line, SMALLEST, MUTED)
        scene.height = max(scene.height, top)
    return scene


def _tree(content: Content, height: float) -> Scene:
    scene = Scene(ROOM, 0.0)
    top = scene.lines(0, 0, [shorten(content.tree_title, ROOM, HEADING)], HEADING)
    tree, scale = content.drawing.boxed(ROOM, height - top), 1.0
    if tree.height * ENLARGED <= height - top:
        larger = content.drawing.boxed(ROOM / ENLARGED, (height - top) / ENLARGED)
        if len(larger.strokes) == len(tree.strokes):  # no more is folded
            tree, scale = larger, ENLARGED
    scene.place(tree, 0, top, scale)
    scene.height = top + tree.height * scale
    return scene


def _segments(table: SegmentTable, lang: str) -> Scene:
    scene = Scene(ROOM, 0.0)
    cells = [[shorten(cell, WIDEST_FIGURE, SIZE) for cell in row.figures] for row in table.rows]
    edges: list[float] = []
    right = ROOM
    for heading, *column in list(zip(table.headings, *cells, strict=True))[::-1]:
        edges.insert(0, right)
        right -= max(text_width(heading, SMALLEST), widest(column)) + COLUMN_GAP
    indent = widest([f"#{row.number}" for row in table.rows]) + 9

    top = scene.lines(0, 0, [shorten(table.title, right, HEADING)], HEADING) + 2
    for edge, heading in zip(edges, table.headings, strict=True):
        scene.text(edge, top - 8, heading, SMALLEST, MUTED, "right")
    scene.strokes.append(Stroke([(0, top), (ROOM, top)], TRACK))
    for row, figures in zip(table.rows, cells, strict=True):
        top += 2.5
        scene.lines(0, top, [f"#{row.number}"], SIZE, HIGH if row.flagged else MUTED)
        for edge, figure in zip(edges, figures, strict=True):
            scene.lines(edge, top, [figure], SIZE, INK, "right")
        top = scene.lines(indent, top, _rule_lines(row.conditions, right - indent, lang), SIZE)
    scene.height = top
    return scene


def _rule_lines(conditions: list[str], width: float, lang: str) -> list[str]:
    """Whole conditions, with a count of any that there is no room for."""
    between, more = say("dot", lang), say("more conditions", lang, count=len(conditions))
    reserve = text_width(between + more, SIZE)
    lines: list[str] = []
    for at, condition in enumerate(conditions):
        room = width - (reserve if at < len(conditions) - 1 else 0)
        last = len(lines) == MOST_CONDITION_LINES
        if lines and text_width(lines[-1] + between + condition, SIZE) <= (room if last else width):
            lines[-1] += between + condition
        elif last:
            lines[-1] += between + say("more conditions", lang, count=len(conditions) - at)
            break
        else:
            lines.append(shorten(condition, room if lines else width, SIZE))
    return [line + between.rstrip() for line in lines[:-1]] + lines[-1:]


def _notes(content: Content) -> Scene:
    lines = _as_many_as_fit(content.notes, content.key, MOST_NOTE_LINES, content, SMALLEST, ROOM)
    scene = Scene(ROOM, len(lines) * SMALLEST * LEADING)
    scene.lines(0, 0, lines, SMALLEST, MUTED)
    return scene


def _as_many_as_fit(
    sentences: list[str], ending: list[str], most: int, content: Content, size: float, width: float
) -> list[str]:
    """The first sentences, a count of the rest and then the ending, in at most `most` lines."""
    lang = content.display.lang

    def lines_of(count: int) -> list[str]:
        shown = [shorten(sentence, (most - 1) * width, size) for sentence in sentences[:count]]
        if count < len(sentences):
            shown.append(say("more in html", lang, count=len(sentences) - count))
        return wrap(say("space", lang).join(shown + ending), width, size)

    count = min(len(sentences), 1)
    while count < len(sentences) and len(lines_of(count + 1)) <= most:
        count += 1
    return lines_of(count)
