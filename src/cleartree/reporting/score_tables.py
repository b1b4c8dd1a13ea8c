"""Scores laid out as tables, for a terminal or a notebook."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from rich.cells import cell_len

from cleartree.text import amount_text, label_text, say, share_text, weight_text

if TYPE_CHECKING:
    from cleartree.reporting.evaluation import Evaluation

Rows = list[list[str]]
"""A table, headings first."""

MOST_CLASSES = 25
WIDEST_MATRIX = 100


def score_text(name: str, score: float) -> str:
    if name in ("rmse", "mae"):
        return amount_text(score, digits=4)
    return f"{score:.3f}" if name in ("r2", "f1", "auc") else share_text(score)


def interval_text(scored: Evaluation, name: str, lang: str = "en") -> str:
    """`96.1% to 97.4%`; empty for a score that has no interval."""
    if name not in scored.intervals:
        return ""
    low, high = (score_text(name, end) for end in scored.intervals[name])
    return say("range", lang, low=low, high=high)


def score_table(parts: dict[str, Evaluation], lang: str, *, intervals: bool = True) -> Rows:
    """A line a score and a column a part, by its title. The first part has the intervals."""
    first = next(iter(parts.values()))
    rows = [["", *parts], [say("rows", lang), *(f"{part.rows:,}" for part in parts.values())]]
    names = [name for name in first.scores if name != "baseline"]
    for name in names:
        found = (part.scores.get(name) for part in parts.values())
        rows.append([say(name, lang), *("" if s is None else score_text(name, s) for s in found)])
    if intervals and first.intervals:
        ranges = [say("interval", lang), "", *(interval_text(first, name, lang) for name in names)]
        for row, cell in zip(rows, ranges, strict=True):
            row.insert(2, cell)
    return rows


def meaning_lines(scored: Evaluation, lang: str) -> list[str]:
    """Which class the scores are for, and what a guess would score."""
    if not scored.labels:
        return [say("mean", lang, score=score_text("rmse", scored.baseline))]
    majority = max(scored.per_class, key=lambda label: scored.per_class[label]["support"])
    guess = say("majority", lang, label=label_text(majority), score=share_text(scored.baseline))
    if scored.positive is None:
        return [say("means", lang), guess]
    return [say("for class", lang, label=label_text(scored.positive)), guess]


def class_blocks(scored: Evaluation, lang: str, part: str | None = None) -> list[Rows | str]:
    """The scores of each class and, if it fits a screen, the confusion matrix."""
    if scored.confusion_matrix is None:
        return []
    names, per_class = ("precision", "recall", "f1"), scored.per_class
    largest = set(sorted(per_class, key=lambda label: -per_class[label]["support"])[:MOST_CLASSES])
    corner = say("class in part", lang, part=say(part, lang)) if part else say("class", lang)
    table = [[corner, *(say(name, lang) for name in ("rows", *names))]]
    table += [
        [label_text(label), weight_text(own["support"]), *(score_text(n, own[n]) for n in names)]
        for label, own in per_class.items()
        if label in largest
    ]
    if len(per_class) > MOST_CLASSES:
        return [table, say("largest classes", lang, shown=MOST_CLASSES, count=len(per_class))]
    labels = [label_text(label) for label in scored.labels]
    matrix = [[say("confusion", lang), *labels]]
    for label, row in zip(labels, scored.confusion_matrix.tolist(), strict=True):
        matrix.append([label, *map(weight_text, row)])
    return [table, matrix] if sum(_widths(matrix)) + 2 * len(labels) <= WIDEST_MATRIX else [table]


def block_text(block: Rows | str) -> str:
    """A table in aligned columns, Chinese included: the first to the left, the rest right."""
    if isinstance(block, str):
        return block
    widths, lines = _widths(block), []
    for row in block:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        rest = (gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))
        lines.append("  ".join([row[0] + gaps[0], *rest]).rstrip())
    return "\n".join(lines)


def as_text(scored: Evaluation) -> str:
    return "\n\n".join(map(block_text, _blocks(scored)))


def as_html(scored: Evaluation) -> str:
    # The classes keep a notebook from reading a label's dollar signs as mathematics.
    body = "".join(map(_block_html, _blocks(scored)))
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _blocks(scored: Evaluation) -> list[Rows | str]:
    lang = scored.lang
    return [
        score_table({say("score", lang): scored}, lang),
        "\n".join(meaning_lines(scored, lang)),
        *class_blocks(scored, lang),
    ]


def _widths(rows: Rows) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*rows, strict=True)]


def _block_html(block: Rows | str) -> str:
    if isinstance(block, str):
        return "<p>" + escape(block).replace("\n", "<br>") + "</p>"

    def line(row: list[str], tag: str) -> str:
        cells = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row[1:])
        return f'<tr><th style="text-align:left">{escape(row[0])}</th>{cells}</tr>'

    body = "".join(line(row, "td") for row in block[1:])
    return f"<table><thead>{line(block[0], 'th')}</thead><tbody>{body}</tbody></table>"
