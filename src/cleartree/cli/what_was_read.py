"""What `fit` took a file to hold, so that a misreading is seen before the tree is trusted."""

from collections.abc import Iterator

from rich.cells import cell_len

from cleartree.explain.file_notes import note_text
from cleartree.explain.wording import counted, plain
from cleartree.report.fitting import FitResult
from cleartree.report.roles import DROPPED
from cleartree.tree.schema import Column, Kind

MOST_COLUMNS = 40
MOST_NOTES = 20

_KINDS = {Kind.NUMBER: "numbers", Kind.DATE: "dates", Kind.DATETIME: "dates with times"}


def what_was_read(result: FitResult) -> Iterator[str]:
    source = result.source
    rows, columns = source.table.shape
    yield f"Read {counted(rows, 'row')} and {counted(columns, 'column')} from {plain(source.name)}."
    yield from _column_lines(result)
    yield from (plain(note_text(note)) for note in source.notes[:MOST_NOTES])
    if len(source.notes) > MOST_NOTES:
        yield f"--json lists all {len(source.notes):,} such notes."
    if result.rows_without_target:
        yield f"Left out {counted(result.rows_without_target, 'row')} with a blank target."
    for name, reason in result.columns_left_out.items():
        advice = "" if reason == DROPPED else " --keep uses it anyway."
        yield f"Left out the column {plain(name)}: {reason}.{advice}"
    yield _task(result)


def _column_lines(result: FitResult) -> Iterator[str]:
    columns, blanks = result.model.tree.schema.columns, result.blanks
    shown = {column: plain(column.name) for column in columns[:MOST_COLUMNS]}
    width = min(max(map(cell_len, shown.values())), 40)
    for column, name in shown.items():
        count = blanks[column.name]
        kind = _kind(column, result) + (f", {count:,} blank" if count else "")
        kind = "all blank" if count == result.rows else kind
        yield f"  {name}{' ' * (width - cell_len(name))}  {kind}"
    if len(columns) > MOST_COLUMNS:
        yield f"  and {len(columns) - MOST_COLUMNS:,} more, which --json lists"


def _kind(column: Column, result: FitResult) -> str:
    if column.kind in _KINDS:
        return _KINDS[column.kind]
    count = result.source.table[column.name].nunique()
    ordered = "ordered " if column.kind is Kind.ORDERED else ""
    return f"{count:,} {ordered}{'category' if count == 1 else 'categories'}"


def _task(result: FitResult) -> str:
    classes, target = result.model.tree.schema.classes, plain(result.target)
    if classes is None:
        said = f"Predicting {target} as a number (regression)."
        other = "--task classification takes each value as a class."
    else:
        said = f"Predicting {target} as one of {counted(len(classes), 'class')} (classification)."
        other = "--task regression predicts it as a number."
    open_choice = result.settings.task is None and result.settings.algorithm == "cart"
    numeric = result.source.table[result.target].dtype.kind in "iuf"
    return f"{said} {other}" if open_choice and numeric else said
