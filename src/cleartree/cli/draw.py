"""`cleartree draw`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from cleartree.atomic import protect_inputs
from cleartree.cli import options


def draw(
    model: options.ModelFile,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file to write.")
    ],
    layout: Annotated[
        Literal["table", "tree"],
        Option(help="Left to right with the leaves as a table, or top-down with boxes."),
    ] = "table",
    max_leaves: Annotated[
        int | None, Option(min=1, metavar="N", help="Fold the tree to N leaves, 500 at most.")
    ] = None,
    max_depth: Annotated[
        int | None, Option(min=0, metavar="N", help="Show only the top N levels.")
    ] = None,
    positive: Annotated[str | None, Option(metavar="CLASS", help="The class of interest.")] = None,
    class_names: options.ClassNames = None,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="A title in place of the usual one.")
    ] = None,
    lang: Annotated[Literal["en", "zh"], Option(help="English or Chinese.")] = "en",
) -> None:
    """Draw a saved tree as a picture."""
    from cleartree.export.picture import write_picture
    from cleartree.plot.display import TreeDisplay
    from cleartree.plot.drawing import Drawing
    from cleartree.text import plain, say
    from cleartree.tree.model_file import read_model

    protect_inputs(output, model)
    names = options.parse_class_names(class_names)
    display = TreeDisplay(read_model(model), names, positive=positive, lang=lang)
    write_picture(Drawing(display, layout, max_leaves, max_depth), output, title)
    print(plain(say("wrote file", lang, file=output)))
