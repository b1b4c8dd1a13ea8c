"""`cleartree export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from cleartree.atomic import naming_file, protect_inputs, replacing
from cleartree.cli import options
from cleartree.cli.terminal import showing_bytes_as_text
from cleartree.errors import InputError

if TYPE_CHECKING:
    from cleartree.tree.model import Model

# The formats that have a use for each option that not all of them take.
_TAKEN_BY = {
    "dialect": ("sql",),
    "table": ("sql",),
    "returns": ("sql", "python"),
    "positive": ("sql", "python", "rules", "dot"),
}


def export(
    model: options.ModelFile,
    to: Annotated[
        Literal["sql", "python", "rules", "dot", "dict", "text"], Option(help="The format.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Where to write; by default, print."),
    ] = None,
    dialect: Annotated[
        str | None,
        Option(metavar="NAME", help="sqlite (default), duckdb, postgres, mysql, spark, bigquery."),
    ] = None,
    table: Annotated[
        str | None, Option(metavar="NAME", help="Wrap the SQL in a SELECT from this table.")
    ] = None,
    returns: Annotated[
        Literal["prediction", "probability", "segment"] | None,
        Option(help="What the SQL or Python gives; by default the prediction."),
    ] = None,
    positive: options.Positive = None,
    class_names: options.ClassNames = None,
    rename: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="Another name for a column. Can be repeated."),
    ] = None,
    lang: options.Language = "en",
) -> None:
    """Write a saved tree as SQL, Python, rules, DOT, a dict or text."""
    from cleartree.export.files import export_file
    from cleartree.text import plain, say
    from cleartree.text.file_notes import note_text
    from cleartree.tree.model_file import read_model

    asked = {"dialect": dialect, "table": table, "returns": returns, "positive": positive}
    given: dict[str, Any] = {k: v for k, v in asked.items() if v is not None}
    for name in given:
        if to not in _TAKEN_BY[name]:
            raise InputError(f"--{name} goes with --to {' or '.join(_TAKEN_BY[name])}, not {to}.")
    if returns:
        given["output"] = given.pop("returns")
    saved = read_model(model)
    protect_inputs(output, model)
    given["class_names"] = options.parse_class_names(class_names)
    given["feature_names"] = _new_names(saved, rename or [])
    try:
        with naming_file(output or "the output"):  # A workbook is put together in temporary files.
            content, notes = export_file(saved, to, output, lang, **given)
    except InputError as error:
        raise error.renamed({"feature_names": "rename"}) from None
    for note in notes:
        print(note_text(note, lang), file=sys.stderr)
    if output is not None:
        with replacing(output) as draft:
            draft.write_bytes(content)
        print(plain(say("wrote file", lang, file=output)), file=sys.stderr)
    else:  # UTF-8 whatever the locale: a name that was escaped would no longer match.
        with showing_bytes_as_text():
            sys.stdout.buffer.write(content)


def _new_names(model: "Model", pairs: list[str]) -> dict[str, str]:
    from cleartree.data.names import find_name, unknown_name

    names, renamed = model.tree.schema.names, {}
    for pair in pairs:
        old, sign, new = pair.rpartition("=")
        if not sign or not new:
            raise InputError(f"Write --rename like age=age_years, not {pair!r}.")
        if (found := find_name(old, names)) is None:
            raise InputError(unknown_name(old, names))
        renamed[found] = new
    return renamed
