"""A tree as a picture file."""

from pathlib import Path

from cleartree.atomic import replacing
from cleartree.export.text import headline
from cleartree.plot.drawing import Drawing
from cleartree.plot.paint import format_of, scene_bytes


def write_picture(drawing: Drawing, path: Path, title: str | None = None) -> None:
    """Write a PNG, SVG or PDF, as the name ends. The usual title is the tree's headline."""
    if title is None:
        title = headline(drawing.display.model, drawing.display.lang)
    kind = format_of(path)
    content = scene_bytes(drawing.whole(title), kind)
    with replacing(path) as draft:
        draft.write_bytes(content)
