"""`cleartree fit`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from cleartree.cli import options
from cleartree.errors import InputError


def fit(
    file: options.TableFile,
    target: Annotated[str, Option(metavar="COLUMN", help="The column to predict.")],
    algorithm: Annotated[Literal["cart", "c45", "id3"], Option(case_sensitive=False)] = "cart",
    criterion: Annotated[
        str | None, Option(metavar="NAME", help="For CART: gini, entropy or squared_error.")
    ] = None,
    max_depth: Annotated[
        int | None, Option(metavar="N", help="At most N tests on the way to a leaf.")
    ] = None,
    max_leaves: Annotated[int | None, Option(metavar="N", help="At most N leaves.")] = None,
    min_leaf: Annotated[int | None, Option(metavar="N", help="At least N rows in a leaf.")] = None,
    ccp_alpha: Annotated[
        str | None, Option(metavar="ALPHA", help="CART's pruning strength: a number, auto or cv.")
    ] = None,
    no_prune: Annotated[bool, Option("--no-prune", help="Keep the tree as grown.")] = False,
    task: Annotated[
        Literal["classification", "regression"] | None,
        Option(help="By default the target's values decide."),
    ] = None,
    drop: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column not to use. Can be repeated.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Use a column that looks like an ID. Can be repeated."),
    ] = None,
    categorical: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A column whose numbers are categories. Can be repeated."),
    ] = None,
    order: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=A,B,C", help="A column's categories, low to high. Can be repeated."),
    ] = None,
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
    from cleartree.cli.fit_output import print_fit
    from cleartree.cli.parameters import learner_parameters, naming_options
    from cleartree.cli.progress import showing_progress
    from cleartree.data.files import ReadOptions, read_source
    from cleartree.explain.wording import plain, say
    from cleartree.report.fitting import fit_source
    from cleartree.report.phrases import tell
    from cleartree.report.settings import FitSettings
    from cleartree.report.summary import summary_of, write_outputs

    if out is not None and out.exists() and not out.is_dir():
        raise InputError(f"--out names a folder, but {out} is a file.")
    if test_file is not None and str(test_file) != "-" and not test_file.expanduser().exists():
        raise InputError(f"There is no test file {test_file}.")
    if validation and (no_prune or ccp_alpha is not None):
        raise InputError("--validation picks the size, so leave out --no-prune and --ccp-alpha.")
    parameters = learner_parameters(
        algorithm, criterion, max_depth, max_leaves, min_leaf, ccp_alpha, no_prune
    )
    orders = options.parse_orders(order or [])
    as_text = [*(categorical or ()), *orders]
    reading = ReadOptions(
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        decimal=decimal,
        date_order=date_order,
        missing=missing or (),
        header_row=header_row,
        skip_rows=options.parse_lines(skip_rows),
        categorical=as_text,
        unused=drop or (),
        target=target,
    )
    settings = FitSettings(
        target,
        algorithm,
        parameters,
        task,
        drop=drop or (),
        test=test,
        seed=seed,
        keep=[*(keep or ()), *as_text],
        orders=orders,
        validation=validation,
        test_file=test_file,
        reading=reading,
        positive=positive,
        class_names=options.parse_class_names(class_names),
    )
    source = read_source(file, reading)
    with naming_options(), showing_progress(lang) as progress:
        result = fit_source(source, settings, progress)
    written = [] if out is None else write_outputs(result, out, lang)
    if as_json:
        print(json.dumps(summary_of(result), indent=2))
        return
    print_fit(result, lang)
    if written:
        print(plain(tell("wrote", lang, files=say("comma", lang).join(map(str, written)))))
