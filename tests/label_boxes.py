"""Where a scene's text lies."""

from cleartree.plot.font import text_width
from cleartree.plot.scene import Box


def box_of(label):
    width = text_width(label.text, label.size)
    return Box(label.left, label.middle - label.size / 2, width, label.size)
