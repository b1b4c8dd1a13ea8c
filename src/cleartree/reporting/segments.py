"""A segment in words: its conditions, and how it did on the scored rows."""

from typing import NamedTuple

from cleartree.metrics.intervals import wilson
from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.subject import Subject, fraction, percent
from cleartree.reporting.findings import Findings
from cleartree.reporting.headline import Lead, brief
from cleartree.text import condition_text, counted, plain, say, weight_text
from cleartree.tree.condition import Condition
from cleartree.tree.segments import merged_conditions

MOST_CATEGORIES = 6
NOTHING = "–"
_NAME = "\ue000"
_SIGNS = {" <= ": " ≤ ", " >= ": " ≥ ", " != ": " ≠ "}


class Segment(NamedTuple):
    number: int
    conditions: list[str]
    figures: list[str]
    flagged: bool


class SegmentTable(NamedTuple):
    title: str
    headings: list[str]
    """Of the figures."""
    rows: list[Segment]


def top_segments(findings: Findings, subject: Subject, lead: Lead, worth: float) -> SegmentTable:
    lang, part, tree = subject.lang, say(findings.part, subject.lang), subject.tree
    if not subject.classes:
        title = say("top number", lang)
        headings = [say(key, lang, part=part) for key in ("average in part", "gap", "of rows")]
    elif subject.positive is None:
        title = say("top classes", lang)
        headings = [say("predicts", lang), say("right in part", lang, part=part)]
        headings += [say("interval", lang), say("lift", lang), say("of class", lang)]
    else:
        name = brief(subject.class_in_full(subject.positive))
        title = say("top rate" if lead.confirmed else "top rate, unconfirmed", lang, name=name)
        headings = [say("rate in part", lang, part=part), say("interval", lang)]
        headings += [say("lift", lang), say("of cases", lang)]
    rows = [
        Segment(
            int(subject.numbers[node]),
            [condition_words(subject, one) for one in merged_conditions(tree, node)],
            _class_figures(findings, subject, node, worth)
            if subject.classes
            else _number_figures(findings, subject, node),
            is_flagged(subject, node),
        )
        for node in lead.segments
    ]
    if subject.classes and findings.part == "train":
        for cells in (headings, *(row.figures for row in rows)):
            del cells[-3]  # Training rows can't say how a rate would vary on new ones.
    return SegmentTable(title, headings, rows)


def condition_words(
    subject: Subject, condition: Condition, most: int = MOST_CATEGORIES, *, exact: bool = False
) -> str:
    """With ≤, ≥ and ≠ for operators. The same marks in a user's text stay as they were typed."""
    text = condition_text(condition, subject.lang, name=_NAME, most=most, exact=exact)
    before, _, after = text.partition(_NAME)
    before = before[:-4] + _SIGNS.get(before[-4:], before[-4:])
    after = _SIGNS.get(after[:4], after[:4]) + after[4:]
    return before + plain(condition.column.name) + after


def is_flagged(subject: Subject, node: int) -> bool:
    """Whether the node predicts the class of interest."""
    return subject.positive is not None and subject.tree.predicted_class[node] == subject.positive


def answer_text(subject: Subject, node: int) -> str:
    tree = subject.tree
    if subject.classes:
        return subject.classes[int(tree.predicted_class[node])]
    return subject.amount(float(tree.value[node, 0]))


def checked_text(subject: Subject, counts: NodeCounts, node: int) -> str:
    """`73/80 = 91%`, or a mean and its rows."""
    rows, lang = float(counts.rows[node]), subject.lang
    if not rows:
        return NOTHING
    total = float(counts.sums[node, _measured(subject, node)])
    if subject.classes:
        return fraction(weight_text(total), weight_text(rows), total / rows)
    mean = subject.amount(total / rows)
    return say("mean of", lang, mean=mean, rows=counted(rows, "row", lang))


def _measured(subject: Subject, node: int) -> int:
    """The class whose share a node is judged by; 0 for regression."""
    return int(subject.tree.predicted_class[node]) if subject.positive is None else subject.positive


def _class_figures(findings: Findings, subject: Subject, node: int, worth: float) -> list[str]:
    counts, code = findings.counts, _measured(subject, node)
    rows, hits, cases = counts.rows[node], counts.sums[node, code], counts.sums[0, code]
    figures = [checked_text(subject, counts, node), NOTHING, NOTHING, NOTHING]
    if rows:
        low, high = wilson(hits / rows, rows * worth)
        figures[1] = say("range", subject.lang, low=percent(low), high=percent(high))
    if rows and cases:
        figures[2:] = f"{hits / rows * counts.rows[0] / cases:,.1f}×", percent(hits / cases)
    return [answer_text(subject, node), *figures] if subject.positive is None else figures


def _number_figures(findings: Findings, subject: Subject, node: int) -> list[str]:
    rows, sums = findings.counts.rows, findings.counts.sums[:, 0]
    if not rows[node]:
        return [NOTHING] * 3
    gap = float(sums[node] / rows[node] - sums[0] / rows[0])
    signed = ("+" if gap >= 0 else "−") + subject.amount(abs(gap))
    return [checked_text(subject, findings.counts, node), signed, percent(rows[node] / rows[0])]
