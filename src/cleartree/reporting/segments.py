"""A segment in words: its conditions, and how it did on the scored rows."""

from typing import NamedTuple

from cleartree.metrics.intervals import wilson
from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.display import NOTHING, TreeDisplay, percent
from cleartree.reporting.findings import Findings
from cleartree.reporting.headline import Headline, brief
from cleartree.text import say
from cleartree.text.conditions import condition_text
from cleartree.tree.condition import Condition
from cleartree.tree.segments import merged_conditions

MOST_CATEGORIES = 6


class SegmentRow(NamedTuple):
    number: int
    conditions: list[str]
    figures: list[str]
    flagged: bool


class SegmentTable(NamedTuple):
    title: str
    headings: list[str]
    """One for each of a row's `figures`."""
    rows: list[SegmentRow]


def top_segments(findings: Findings, display: TreeDisplay, headline: Headline) -> SegmentTable:
    lang, part, tree = display.lang, say(findings.part, display.lang), display.tree
    if not display.classes:
        title = say("top number", lang)
        headings = [say(key, lang, part=part) for key in ("average in part", "gap", "of rows")]
    elif display.positive is None:
        title = say("top classes", lang)
        headings = [say("predicts", lang), say("right in part", lang, part=part)]
        headings += [say("interval", lang), say("lift", lang), say("of class", lang)]
    else:
        name = brief(display.class_in_full(display.positive))
        title = say("top rate" if headline.confirmed else "top rate, unconfirmed", lang, name=name)
        headings = [say("rate in part", lang, part=part), say("interval", lang)]
        headings += [say("lift", lang), say("of cases", lang)]
    rows = [
        SegmentRow(
            int(display.numbers[node]),
            [condition_words(display, one) for one in merged_conditions(tree, node)],
            _class_figures(findings, display, node)
            if display.classes
            else _number_figures(findings, display, node),
            is_flagged(display, node),
        )
        for node in headline.segments
    ]
    if display.classes and findings.part == "train":
        for cells in (headings, *(row.figures for row in rows)):
            del cells[-3]  # Training rows can't say how a rate would vary on new ones.
    return SegmentTable(title, headings, rows)


def condition_words(
    display: TreeDisplay, condition: Condition, most: int = MOST_CATEGORIES, *, exact: bool = False
) -> str:
    """With ≤, ≥ and ≠ for operators, and the column's name in full."""
    return condition_text(condition, display.lang, most=most, exact=exact, symbols=True)


def is_flagged(display: TreeDisplay, node: int) -> bool:
    """Whether the node predicts the class of interest."""
    return display.positive is not None and display.tree.predicted_class[node] == display.positive


def scored_text(display: TreeDisplay, counts: NodeCounts, node: int) -> str:
    """How a node did on the scored rows: `73/80 = 91%`, or a mean and its rows."""
    total = float(counts.sums[node, _measured(display, node)])
    return display.scored_text(total, counts, node)


def _measured(display: TreeDisplay, node: int) -> int:
    """The class whose share a node is judged by; 0 for regression."""
    return int(display.tree.predicted_class[node]) if display.positive is None else display.positive


def _class_figures(findings: Findings, display: TreeDisplay, node: int) -> list[str]:
    counts, code = findings.counts, _measured(display, node)
    rows, hits, cases = counts.rows[node], counts.sums[node, code], counts.sums[0, code]
    figures = [scored_text(display, counts, node), NOTHING, NOTHING, NOTHING]
    if rows:
        low, high = wilson(hits / rows, rows * findings.scored.worth)
        figures[1] = say("range", display.lang, low=percent(low), high=percent(high))
    if rows and cases:
        figures[2:] = f"{hits / rows * counts.rows[0] / cases:,.1f}×", percent(hits / cases)
    return [display.prediction(node), *figures] if display.positive is None else figures


def _number_figures(findings: Findings, display: TreeDisplay, node: int) -> list[str]:
    rows, sums = findings.counts.rows, findings.counts.sums[:, 0]
    if not rows[node]:
        return [NOTHING] * 3
    gap = float(sums[node] / rows[node] - sums[0] / rows[0])
    signed = ("+" if gap >= 0 else "−") + display.amount(abs(gap))
    return [scored_text(display, findings.counts, node), signed, percent(rows[node] / rows[0])]
