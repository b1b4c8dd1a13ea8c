"""What `fit` took a file to hold, so that a misreading is seen before the tree is trusted."""

from collections.abc import Iterator

from rich.cells import cell_len

from cleartree.reporting.notes import DataNote
from cleartree.text import counted, plain, say
from cleartree.tree.schema import Column, Kind
from cleartree.workflow.fit_result import FitResult

MOST_COLUMNS = 40
MOST_NOTES = 20


def what_was_read(result: FitResult, notes: list[DataNote], lang: str) -> Iterator[str]:
    rows, columns = result.census.shape
    size = {"rows": counted(rows, "row", lang), "columns": counted(columns, "column", lang)}
    yield say("read", lang, file=plain(result.census.file), **size)
    yield from _column_lines(result, lang)
    on_file = [note for note in notes if note.kind == "file"]
    yield from (note.text(lang) for note in on_file[:MOST_NOTES])
    if len(on_file) > MOST_NOTES:
        yield say("more notes", lang, count=len(on_file))
    yield from (note.text(lang, advice=True) for note in notes if note.kind != "file")
    yield _task(result, lang)


def _column_lines(result: FitResult, lang: str) -> Iterator[str]:
    columns, blanks = result.model.tree.schema.columns, result.census.blanks
    shown = {column: plain(column.name) for column in columns[:MOST_COLUMNS]}
    width = min(max(map(cell_len, shown.values())), 40)
    for column, name in shown.items():
        count, kind = blanks[column.name], _kind(column, result, lang)
        if count:
            phrase = "all blank" if count == result.census.rows else "with blanks"
            kind = say(phrase, lang, kind=kind, count=count)
        yield f"  {name}{' ' * (width - cell_len(name))}  {kind}"
    if len(columns) > MOST_COLUMNS:
        yield "  " + say("more columns", lang, count=len(columns) - MOST_COLUMNS)


def _kind(column: Column, result: FitResult, lang: str) -> str:
    if column.kind not in (Kind.NOMINAL, Kind.ORDERED):
        return say(column.kind, lang)
    count = result.census.count_categories(column.name)
    return say("one category" if count == 1 else column.kind, lang, count=count)


def _task(result: FitResult, lang: str) -> str:
    classes = result.model.tree.schema.classes
    facts = {"target": result.target, "classes": counted(len(classes or ()), "class", lang)}
    open_choice = result.settings.task is None and result.settings.algorithm == "cart"
    task = DataNote("regression" if classes is None else "classification", facts)
    return task.text(lang, advice=open_choice and result.census.numeric_target)
