"""`cleartree draw`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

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
    from cleartree.export.text import headline
    from cleartree.plot.figures import tree_figure
    from cleartree.plot.paint import format_of, save_figure
    from cleartree.text import plain, say
    from cleartree.tree.model_file import read_model

    format_of(output)
    options.protect_inputs(output, model)
    saved = read_model(model)
    figure = tree_figure(
        saved,
        layout=layout,
        title=headline(saved, lang) if title is None else title,
        max_leaves=max_leaves,
        max_depth=max_depth,
        class_names=options.parse_class_names(class_names),
        positive=positive,
        lang=lang,
    )
    save_figure(figure, output)
    print(plain(say("wrote file", lang, file=output)))
