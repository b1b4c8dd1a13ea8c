"""What stands under a tree: the legend, and sentences on how to read the picture."""

from cleartree.plot.colours import MUTED, OTHER_CLASSES
from cleartree.plot.font import LEADING, SMALLEST, shorten, text_width
from cleartree.plot.scene import Box, Scene
from cleartree.plot.subject import Subject
from cleartree.text import route_notes, say
from cleartree.text.answers import weight_notes

GAP = 7.0
NOTE_LINE = SMALLEST * LEADING


def key_scene(
    subject: Subject,
    layout: str,
    width: float,
    folding: str,
    *,
    reading: bool = True,
    routes: bool = False,
) -> Scene:
    """The note on `folding`. `reading` adds what the marks mean, and `routes` where blanks go."""
    scene, top, sentences = Scene(width, 0.0), GAP, [folding]
    sentences += weight_notes(subject.tree, subject.lang)
    if reading and subject.tree.counted:
        sentences += _reading(subject, layout)
        if layout == "table" and subject.palette.measure is None:
            top = _legend(scene, subject, top)
    for paragraph in (sentences, route_notes(subject.tree, subject.lang) if routes else []):
        if text := say("space", subject.lang).join(filter(None, paragraph)):
            top = scene.paragraph(0, top, width, text, SMALLEST, MUTED)
    scene.height = top if scene.labels else 0.0
    return scene


def _reading(subject: Subject, layout: str) -> list[str]:
    lang, table = subject.lang, layout == "table"
    if table:
        first = say("table key", lang) if subject.tree.children(0) else ""
    elif subject.positive is not None:
        first = say("rate key", lang, name=subject.class_in_full(subject.positive))
    elif subject.classes:
        first = say("purity key", lang)
    else:
        first = say("averages", lang, name=subject.target or say("value", lang))
    if subject.palette.measure is None or not subject.tree.children(0):
        return [first]
    return [first, say("tick" if table else "tint", lang, base=subject.base)]


def _legend(scene: Scene, subject: Subject, top: float) -> float:
    """A swatch for each class that has a colour of its own."""
    pairs = zip(subject.classes, subject.palette.of_class, strict=True)
    entries = [(name, colour) for name, colour in pairs if colour != OTHER_CLASSES]
    if len(entries) < len(subject.classes):
        entries.append((say("other classes", subject.lang), OTHER_CLASSES))
    left = 0.0
    for name, colour in entries:
        name = shorten(name, min(scene.width - 10, 240), SMALLEST)
        if left and left + 10 + text_width(name, SMALLEST) > scene.width:
            left, top = 0.0, top + NOTE_LINE + 1
        scene.rectangle(Box(left, top + NOTE_LINE / 2 - 3.5, 7, 7), colour)
        left += 22 + scene.text(left + 10, top + NOTE_LINE / 2, name, SMALLEST, MUTED)
    return top + NOTE_LINE + 3
