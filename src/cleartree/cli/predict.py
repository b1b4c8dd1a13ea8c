"""`cleartree predict`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from cleartree.atomic import protect_inputs
from cleartree.cli import options
from cleartree.cli.terminal import showing_bytes_as_text

MOST_NAMES = 12


def predict(
    context: Context,
    model: options.ModelFile,
    files: options.TableFiles,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write here, not as CSV to standard output."),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Add a column with each row's path in plain words.")
    ] = False,
    class_names: options.ClassNames = None,
    lang: options.Language = "en",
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
    """Write a table's rows again, with a saved tree's predictions."""
    from cleartree.data.names import quoted
    from cleartree.io import ReadOptions
    from cleartree.reporting.drift_words import column_sentence
    from cleartree.text import counted, plain, say
    from cleartree.text.file_notes import note_text
    from cleartree.tree.model_file import read_model
    from cleartree.workflow.predicting import predict_files

    saved = read_model(model)
    protect_inputs(output, model)
    reading = ReadOptions.among(options.keywords(context.params))
    with showing_bytes_as_text():
        rows, notes, unseen_rows, unseen, faults = predict_files(
            saved,
            files,
            output,
            reading,
            class_names=options.parse_class_names(class_names),
            explain_in=lang if explain else None,
            scheduler=scheduler,
        )
    messages = [note_text(note, lang) for note in notes]
    if unseen_rows:
        names = say("comma", lang).join(map(quoted, unseen[:MOST_NAMES]))
        if more := unseen[MOST_NAMES:]:
            names = say("and more", lang, items=names, count=len(more))
        messages.append(say("unseen", lang, rows=counted(unseen_rows, "row", lang), columns=names))
    for fault in faults:
        column = saved.tree.schema.columns[fault.column or 0]
        messages.append(say("drift warning", lang, text=column_sentence(fault, column, lang)))
    if output is not None:
        messages.append(say("wrote rows", lang, rows=counted(rows, "row", lang), file=output))
    for message in messages:
        print(plain(message), file=sys.stderr)
