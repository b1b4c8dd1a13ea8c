"""`cleartree fit`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from cleartree.cli import options
from cleartree.cli.painters import painters
from cleartree.errors import InputError


def fit(
    context: Context,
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
    test: Annotated[
        float | None,
        Option(metavar="SHARE", help="The share of rows held out for scoring.  [default: 0.2]"),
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
    painter = context.with_resource(painters(wanted=out is not None))

    from cleartree.cli.fit_output import print_fit
    from cleartree.cli.inputs import check_test_file, fit_in_pieces, in_pieces
    from cleartree.cli.parameters import fit_settings, naming_options
    from cleartree.cli.progress import showing_progress
    from cleartree.io import read_source
    from cleartree.text import plain, say
    from cleartree.workflow.fit_result import FitResult
    from cleartree.workflow.fitting import fit_source
    from cleartree.workflow.output_folder import check_folder
    from cleartree.workflow.summary import OUTPUT_NAMES, summary_of, write_outputs

    if out is not None and out.exists() and not out.is_dir():
        raise InputError(f"--out names a folder, but {out} is a file.")
    if test_file is not None:
        check_test_file(test_file, files)
    if validation and (no_prune or ccp_alpha is not None):
        raise InputError("--validation picks the size, so leave out --no-prune and --ccp-alpha.")
    settings = fit_settings(
        context.params,
        test=test,
        seed=seed,
        validation=validation,
        test_file=test_file,
        positive=positive,
    )
    if out is not None:
        for name in OUTPUT_NAMES:
            options.protect_inputs(out / name, *files, test_file)
        check_folder(out)
    result: FitResult
    with naming_options():
        if in_pieces(files, scheduler, test_file, by_size=algorithm != "c45"):
            result = fit_in_pieces(files, settings, scheduler, lang)
        else:
            source = read_source(files[0], settings.reading)
            with showing_progress(lang) as progress:
                result = fit_source(source, settings, progress)
    written = [] if out is None else write_outputs(result, out, lang, painter)
    if as_json:
        print(json.dumps(summary_of(result), indent=2))
        return
    print_fit(result, lang)
    if written:
        print(plain(say("wrote", lang, files=say("comma", lang).join(map(str, written)))))
