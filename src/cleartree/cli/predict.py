"""`cleartree predict`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from cleartree.cli import options


def predict(
    context: Context,
    model: options.ModelFile,
    file: options.TableFile,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write here, not as CSV to standard output."),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Add a column with each row's path in plain words.")
    ] = False,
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
    """Write a table's rows again, with a saved tree's predictions."""
    from cleartree.cli.parameters import read_options
    from cleartree.data.files import read_source, write_predictions
    from cleartree.data.names import listed
    from cleartree.explain.file_notes import note_text
    from cleartree.explain.wording import counted, plain
    from cleartree.export.explanations import explain as explain_rows
    from cleartree.report.predicting import predict_source
    from cleartree.tree.model_file import read_model

    saved = read_model(model)
    tree = saved.tree
    options.protect_inputs(output, model)
    tested = {tree.schema.columns[at].name for at in tree.features_used}
    unused = [name for name in tree.schema.names if tree.schema.named and name not in tested]
    reading = read_options(context.params, unused=unused)
    source = read_source(file, reading, columns=tree.schema.columns if tree.schema.named else None)
    names = options.parse_class_names(class_names)
    predictions = predict_source(saved, source, names)
    added = dict(predictions.columns)
    if explain:
        added["explanation"] = explain_rows(saved, source.table, class_names=names, lang=lang)
    notes = source.notes + write_predictions(source, added, output)

    messages = [note_text(note) for note in notes]
    if predictions.unseen_rows:
        messages.append(
            f"{counted(predictions.unseen_rows, 'row')} had a category not seen in training, in "
            f"{listed(predictions.unseen_columns)}. `cleartree show` says where such rows go."
        )
    if output is not None:
        messages.append(f"Wrote {counted(len(source.table), 'row')} to {output}.")
    for message in messages:
        print(plain(message), file=sys.stderr)
