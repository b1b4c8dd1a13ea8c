"""`cleartree steps`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from cleartree.cli import options
from cleartree.errors import InputError

_SUFFIXES = {".txt": "text", ".md": "markdown", ".html": "html", ".htm": "html"}


def steps(
    file: options.TableFile,
    target: options.Target,
    algorithm: options.Algorithm = "cart",
    node: Annotated[
        int | None, Option(min=0, metavar="N", help="Show the node with this number.")
    ] = None,
    levels: Annotated[
        int | None, Option(min=1, metavar="N", help="Show N levels, from the root or --node.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="A .txt, .md or .html file.")
    ] = None,
    form: Annotated[
        Literal["text", "markdown", "html"] | None,
        Option("--format", help="By default text, or as the file's name says."),
    ] = None,
    criterion: options.Criterion = None,
    max_depth: options.MaxDepth = None,
    max_leaves: options.MaxLeaves = None,
    min_leaf: options.MinLeaf = None,
    ccp_alpha: options.CcpAlpha = None,
    no_prune: options.NoPrune = False,
    no_lookahead: options.NoLookahead = False,
    task: options.Task = None,
    drop: options.Drop = None,
    keep: options.Keep = None,
    categorical: options.Categorical = None,
    order: options.Order = None,
    class_names: options.ClassNames = None,
    lang: options.Language = "en",
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    missing: options.Missing = None,
    header_row: options.HeaderRow = None,
    skip_rows: options.SkipRows = None,
) -> None:
    """Learn a tree from all the rows, and show its working."""
    given = options.keywords(locals())
    del given["file"], given["node"], given["levels"], given["output"], given["form"]
    from cleartree.atomic import protect_inputs, replacing
    from cleartree.cli.progress import showing_progress
    from cleartree.text import plain, say
    from cleartree.worked_steps.lesson import steps as work_out
    from cleartree.workflow.fitting import fit_table

    chosen = form or ("text" if output is None else _SUFFIXES.get(output.suffix.lower()))
    if chosen is None:
        raise InputError(f"Name a .txt, .md or .html file, or give --format for {output}.")
    protect_inputs(output, file)
    with showing_progress(lang) as progress:
        fit = fit_table(file, **given, test=0, progress=progress)
    if (rows := fit.training_rows) is None:
        raise InputError(f"{file} is too large to work through. Give a sample of its rows.")
    lesson = work_out(fit, rows.X, rows.y, node=node, max_depth=levels, lang=lang)
    for note in fit.findings.notes:
        if note.is_on_reading:
            print(note.text(lang, advice=True), file=sys.stderr)
    writers = {
        "text": lambda: f"{lesson}\n",
        "markdown": lesson.to_markdown,
        "html": lesson.to_html,
    }
    text = writers[chosen]()
    if output is None:
        print(text, end="")
        return
    with replacing(output) as draft:
        draft.write_text(text, encoding="utf-8")
    print(plain(say("wrote", lang, files=str(output))))
