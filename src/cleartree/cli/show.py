"""`cleartree show`."""

from typing import Annotated

from typer import Option

from cleartree.cli import options


def show(
    model: options.ModelFile,
    max_depth: Annotated[
        int | None, Option(min=0, metavar="N", help="Show only the top N levels.")
    ] = None,
    class_names: options.ClassNames = None,
    lang: options.Language = "en",
) -> None:
    """Print a saved tree."""
    from cleartree.export.text import export_text, headline
    from cleartree.tree.model_file import read_model

    saved = read_model(model)
    names = options.parse_class_names(class_names)
    text = export_text(saved, class_names=names, max_depth=max_depth, lang=lang)
    print(headline(saved, lang))
    print(text, end="")
