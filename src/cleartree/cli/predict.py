"""`cleartree predict`."""

import sys
from functools import partial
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
    from cleartree.io import ReadOptions, read_source, write_predictions
    from cleartree.io.many.listing import is_many
    from cleartree.text import counted, plain, say
    from cleartree.text.file_notes import note_text
    from cleartree.tree.model_file import read_model
    from cleartree.workflow.predicting import Unseen, predict_source

    saved = read_model(model)
    tree = saved.tree
    protect_inputs(output, model)
    tested = {tree.schema.columns[at].name for at in tree.features_used}
    unused = [name for name in tree.schema.names if tree.schema.named and name not in tested]
    reading = ReadOptions(
        sheet,
        encoding,
        missing or (),
        date_order,
        decimal,
        (),
        None,
        delimiter,
        header_row,
        options.parse_lines(skip_rows),
        unused,
    )
    columns = tree.schema.columns if tree.schema.named else ()
    add = partial(
        predict_source,
        model=saved,
        class_names=options.parse_class_names(class_names),
        explain_in=lang if explain else None,
    )
    if scheduler or len(files) > 1 or is_many(files[0]):
        from cleartree.distributed.connecting import running_on
        from cleartree.io.many.listing import list_files, protect
        from cleartree.io.write import suffix_of

        listing = list_files(files, [column.name for column in columns])
        if output is not None:
            protect(output, files, listing)
            suffix_of(output)
        with running_on(scheduler):
            from cleartree.io.many.opening import open_pieces
            from cleartree.io.many.writing import write_files

            with (
                open_pieces(listing, reading, columns, to_write=True) as opened,
                showing_bytes_as_text(),
            ):
                on_writing, facts = write_files(opened, add, output)
        notes, rows, unseen = opened.notes + on_writing, sum(opened.sizes), Unseen.merged(facts)
    else:
        source = read_source(files[0], reading, columns=columns)
        added, unseen = add(source)
        with showing_bytes_as_text():
            notes = source.notes + write_predictions(source, added, output)
        rows = len(source.table)

    messages = [note_text(note, lang) for note in notes]
    if unseen.rows:
        names = say("comma", lang).join(map(quoted, unseen.columns[:MOST_NAMES]))
        if more := unseen.columns[MOST_NAMES:]:
            names = say("and more", lang, items=names, count=len(more))
        messages.append(say("unseen", lang, rows=counted(unseen.rows, "row", lang), columns=names))
    if output is not None:
        messages.append(say("wrote rows", lang, rows=counted(rows, "row", lang), file=output))
    for message in messages:
        print(plain(message), file=sys.stderr)
