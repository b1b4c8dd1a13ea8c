"""A fit on the terminal: any warning, what was read, the tree, and its scores."""

from itertools import takewhile

from rich.console import Console

from cleartree.cli.what_was_read import what_was_read
from cleartree.export.text import export_text, headline
from cleartree.reporting.findings import Findings
from cleartree.reporting.score_tables import block_text, class_blocks, meaning_lines, score_table
from cleartree.text import say
from cleartree.tree.model import Model
from cleartree.workflow.fit_result import FitResult

MOST_LINES = 100
MOST_CATEGORIES = 12
MOST_WARNINGS = 5

_ON_READING = ("file", "blank target", "left out", "identifier")


def print_fit(result: FitResult, lang: str) -> None:
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    findings = result.findings
    warnings, notes = findings.warnings, findings.notes[len(findings.warnings) :]
    for note in warnings[:MOST_WARNINGS]:
        console.print(say("warning", lang, text=note.text(lang, advice=True)), style="bold")
    if len(warnings) > MOST_WARNINGS:
        print(say("more notes", lang, count=len(warnings)))
    if warnings:
        print()
    on_reading = list(takewhile(lambda note: note.kind in _ON_READING, notes))
    print("\n".join(what_was_read(result, on_reading, lang)), end="\n\n")
    console.print(headline(result.model, lang), style="bold")
    print(_top_of_tree(result.model, lang))
    print(_scores(findings, lang), end="\n\n")
    for block in class_blocks(findings.scored, lang, findings.part):
        print(block_text(block), end="\n\n")
    print("\n".join(meaning_lines(findings.scored, lang)))
    for note in notes[len(on_reading) :]:
        print(note.text(lang))


def _top_of_tree(model: Model, lang: str) -> str:
    """As many whole levels as fit in `MOST_LINES`, or else the start of the first."""
    tree = model.tree
    depth, lines = tree.levels_that_fit(MOST_LINES), tree.node_count - 1
    text = export_text(model, max_depth=depth or 1, max_categories=MOST_CATEGORIES, lang=lang)
    if lines <= MOST_LINES:
        return text
    phrase, shown, count = "top levels", depth, tree.max_depth
    if not depth:
        text = "".join(text.splitlines(keepends=True)[:MOST_LINES])
        phrase, shown, count = "first branches", MOST_LINES, lines
    rest = say("show it whole", lang)
    return f"{text}{say(phrase, lang, shown=shown, count=count, rest=rest)}\n"


def _scores(findings: Findings, lang: str) -> str:
    titled = {say(part, lang): scored for part, scored in findings.parts.items()}
    # An interval around a training score would lend it a trust that it hasn't earned.
    return block_text(score_table(titled, lang, intervals=findings.part != "train"))
