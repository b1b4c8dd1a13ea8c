"""A fit on the terminal: any warning, what was read, the tree, and its scores."""

from itertools import takewhile

from rich.console import Console

from cleartree.cli.what_was_read import what_was_read
from cleartree.reporting.score_tables import block_text, class_blocks, meaning_lines
from cleartree.reporting.terminal import tree_and_scores
from cleartree.text import say
from cleartree.workflow.fit import Fit

MOST_WARNINGS = 5


def print_fit(fit: Fit, lang: str) -> None:
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    findings = fit.findings
    warnings, notes = findings.warnings, findings.notes[len(findings.warnings) :]
    for note in warnings[:MOST_WARNINGS]:
        console.print(say("warning", lang, text=note.text(lang, advice=True)), style="bold")
    if len(warnings) > MOST_WARNINGS:
        print(say("more notes", lang, count=len(warnings)))
    if warnings:
        print()
    on_reading = list(takewhile(lambda note: note.is_on_reading, notes))
    print("\n".join(what_was_read(fit, on_reading, lang)), end="\n\n")
    headline, tree, scores = tree_and_scores(findings, lang)
    console.print(headline, style="bold")
    print(tree, scores, sep="\n", end="\n\n")
    for block in class_blocks(findings.scored, lang, findings.part):
        print(block_text(block), end="\n\n")
    print("\n".join(meaning_lines(findings.scored, lang)))
    for note in notes[len(on_reading) :]:
        print(note.text(lang, advice=True))
