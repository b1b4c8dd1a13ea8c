"""`cleartree fit`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from cleartree.cli import options
from cleartree.cli.painter import painting_apart
from cleartree.errors import InputError


def fit(
    files: options.TableFiles,
    target: options.Target,
    algorithm: options.Algorithm = "cart",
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
    group: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Keep rows with the same value, as a customer's, together."),
    ] = None,
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="Hold out the latest rows by this column.")
    ] = None,
    weight: Annotated[
        str | None, Option(metavar="COLUMN", help="Weight each row by this column.")
    ] = None,
    test: Annotated[
        float | None,
        Option(metavar="SHARE", help="The share of rows held out for scoring.  [default: 0.2]"),
    ] = None,
    test_from: Annotated[
        str | None, Option(metavar="DATE", help="With --time, hold out the rows from this date on.")
    ] = None,
    test_file: Annotated[
        Path | None, Option(metavar="FILE", help="Score on this file, and hold no rows out.")
    ] = None,
    validation: Annotated[
        float, Option(metavar="SHARE", help="The share of rows on which to pick the tree's size.")
    ] = 0.0,
    seed: Annotated[int, Option(metavar="N", help="Picks the held-out rows.")] = 0,
    positive: options.Positive = None,
    class_names: options.ClassNames = None,
    lang: options.Language = "en",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write the model, reports and picture here.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print only the summary, as JSON.")] = False,
    scheduler: options.Scheduler = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    missing: options.Missing = None,
    header_row: options.HeaderRow = None,
    skip_rows: options.SkipRows = None,
) -> None:
    """Learn a tree, print it, and score it on held-out rows."""
    given = options.keywords(locals())
    del given["files"], given["out"], given["as_json"]
    if test_file is not None and len(files) > 1:
        # A shell that expands `--test-file test/*.csv` makes training files of all but the first.
        raise InputError(
            "With --test-file, give the training files as one folder or pattern, and put each "
            "pattern in quotes, as in 'train/*.csv'."
        )
    with painting_apart() if out else nullcontext() as painter:
        from cleartree.cli.fit_output import print_fit
        from cleartree.cli.progress import showing_progress
        from cleartree.text import plain, say
        from cleartree.workflow.fitting import fit_table
        from cleartree.workflow.output_folder import checked_folder

        if out is not None:
            checked_folder(out, [*files, *filter(None, [test_file])])
        with showing_progress(lang) as progress:
            result = fit_table(files, **given, progress=progress)
        written = [] if out is None else result.write(out, painter)
    if as_json:
        print(json.dumps(result.summary, indent=2))
        return
    print_fit(result, lang)
    if written:
        print(plain(say("wrote", lang, files=say("comma", lang).join(map(str, written)))))
