"""What `fit` took a file to hold, so that a misreading is seen before the tree is trusted."""

from collections.abc import Iterator

from rich.cells import cell_len

from cleartree.io import NoteKind
from cleartree.reporting.notes import DataNote
from cleartree.text import counted, plain, say
from cleartree.tree.schema import Column, Kind
from cleartree.workflow.fit import Fit

MOST_COLUMNS = 40
MOST_NOTES = 20


def what_was_read(fit: Fit, notes: list[DataNote], lang: str) -> Iterator[str]:
    rows, columns = fit.table.rows + fit.table.rows_without_target, fit.table.n_columns
    size = {"rows": counted(rows, "row", lang), "columns": counted(columns, "column", lang)}
    yield say("read", lang, file=plain(str(fit.findings.file)), **size)
    yield from _column_lines(fit, lang)
    on_file = [note for note in notes if note.kind == "file"]
    on_file.sort(key=lambda note: note.facts["note"].kind is not NoteKind.STRAY)
    yield from (note.text(lang) for note in on_file[:MOST_NOTES])
    if len(on_file) > MOST_NOTES:
        yield say("more notes", lang, count=len(on_file))
    yield from (note.text(lang, advice=True) for note in notes if note.kind != "file")
    yield _task(fit, lang)


def _column_lines(fit: Fit, lang: str) -> Iterator[str]:
    columns, blanks = fit.model_.tree.schema.columns, fit.table.blanks
    shown = {column: plain(column.name) for column in columns[:MOST_COLUMNS]}
    width = min(max(map(cell_len, shown.values())), 40)
    for place, (column, name) in enumerate(shown.items()):
        count, kind = blanks[place], _kind(column, fit.table.count_values(place), lang)
        if count:
            phrase = "all blank" if count == fit.table.rows else "with blanks"
            kind = say(phrase, lang, kind=kind, count=count)
        yield f"  {name}{' ' * (width - cell_len(name))}  {kind}"
    if len(columns) > MOST_COLUMNS:
        yield "  " + say("more columns", lang, count=len(columns) - MOST_COLUMNS)


def _kind(column: Column, count: int, lang: str) -> str:
    if column.kind not in (Kind.NOMINAL, Kind.ORDERED):
        return say(column.kind, lang)
    return say("one category" if count == 1 else column.kind, lang, count=count)


def _task(fit: Fit, lang: str) -> str:
    classes = fit.model_.tree.schema.classes
    facts = {
        "target": fit.model_.tree.schema.target,
        "classes": counted(len(classes or ()), "class", lang),
    }
    open_choice = fit.settings.task is None and fit.settings.algorithm == "cart"
    task = DataNote("regression" if classes is None else "classification", facts)
    return task.text(lang, advice=open_choice and fit.table.targets.dtype.kind in "iuf")
