"""`cleartree check`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

from cleartree.cli import options

CLEARLY_OFF = 3


def check(
    context: Context,
    model: options.ModelFile,
    files: options.TableFiles,
    target: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The true outcomes, if not named as in training."),
    ] = None,
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="Dates or periods, to compare one by one.")
    ] = None,
    weight: Annotated[
        str | None, Option(metavar="COLUMN", help="The rows' weights, for a weighted tree.")
    ] = None,
    out: Annotated[
        Path | None, Option("-o", "--out", metavar="FILE", help="Write the check as an HTML page.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the check as JSON.")] = False,
    positive: options.Positive = None,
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
    """Ask whether a saved tree is still fit for new rows. Exits with 3 if not."""
    from cleartree.text import plain, say
    from cleartree.workflow import checking

    keywords = options.keywords(context.params)
    for name in ("model", "files", "as_json"):
        del keywords[name]
    result = checking.check(model, files, **keywords)
    print(json.dumps(result.to_dict(), indent=2) if as_json else result)
    if out is not None:
        print(plain(say("wrote file", lang, file=out)), file=sys.stderr)
    if not result.ok:
        raise Exit(CLEARLY_OFF)
