"""What a notebook shows for a fitted model."""

from base64 import b64encode

from cleartree.plot.figures import tree_figure
from cleartree.plot.paint import figure_bytes
from cleartree.tree.model import Model


def notebook_html(model: Model) -> str:
    """The table layout as an image, which keeps the SVG's styles and names out of the page."""
    picture = b64encode(figure_bytes(tree_figure(model), "svg")).decode()
    return f'<img alt="Decision tree" src="data:image/svg+xml;base64,{picture}">'
