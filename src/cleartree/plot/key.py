"""What stands under a tree: the legend, and sentences on how to read the picture."""

from cleartree.plot.colours import MUTED, OTHER_CLASSES
from cleartree.plot.display import TreeDisplay
from cleartree.plot.font import LEADING, SMALLEST, shorten, text_width
from cleartree.plot.scene import Box, Scene
from cleartree.text import say

GAP = 7.0
NOTE_LINE = SMALLEST * LEADING


def key_scene(
    display: TreeDisplay,
    layout: str,
    width: float,
    folding: str,
    *,
    reading: bool = True,
    routes: bool = False,
) -> Scene:
    """The key, starting with the sentence `folding`.

    `reading` adds what the marks mean, and `routes` where blanks and unseen categories go.
    """
    scene, top, sentences = Scene(width, 0.0), GAP, [folding]
    sentences += display.weight_notes()
    if reading and display.tree.counted:
        sentences += _reading(display, layout)
        if layout == "table" and display.palette.measure is None:
            top = _legend(scene, display, top)
    for paragraph in (sentences, display.route_notes() if routes else []):
        if text := say("space", display.lang).join(filter(None, paragraph)):
            top = scene.paragraph(0, top, width, text, SMALLEST, MUTED)
    scene.height = top if scene.labels else 0.0
    return scene


def _reading(display: TreeDisplay, layout: str) -> list[str]:
    lang, table = display.lang, layout == "table"
    if table:
        first = say("table key", lang) if display.tree.children(0) else ""
    elif display.positive is not None:
        first = say("rate key", lang, name=display.class_in_full(display.positive))
    elif display.classes:
        first = say("purity key", lang)
    else:
        first = say("averages", lang, name=display.target or say("value", lang))
    if display.palette.measure is None or not display.tree.children(0):
        return [first]
    return [first, say("tick" if table else "tint", lang, base=display.base)]


def _legend(scene: Scene, display: TreeDisplay, top: float) -> float:
    """A swatch for each class that has a colour of its own."""
    pairs = zip(display.classes, display.palette.of_class, strict=True)
    entries = [(name, colour) for name, colour in pairs if colour != OTHER_CLASSES]
    if len(entries) < len(display.classes):
        entries.append((say("other classes", display.lang), OTHER_CLASSES))
    left = 0.0
    for name, colour in entries:
        name = shorten(name, min(scene.width - 10, 240), SMALLEST)
        if left and left + 10 + text_width(name, SMALLEST) > scene.width:
            left, top = 0.0, top + NOTE_LINE + 1
        scene.rectangle(Box(left, top + NOTE_LINE / 2 - 3.5, 7, 7), colour)
        left += 22 + scene.text(left + 10, top + NOTE_LINE / 2, name, SMALLEST, MUTED)
    return top + NOTE_LINE + 3
