"""The finding that a report leads with, and the segments behind it.

Segments are picked by their training rows alone and only then measured on the scored rows, so
that picking can't flatter the figures. A claim is made only if the 95% intervals bear it out:
for a small table, those of its cross-validated scores.
"""

from typing import NamedTuple

import numpy as np

from cleartree.metrics.intervals import wilson
from cleartree.plot.display import TreeDisplay, percent
from cleartree.plot.font import shorten
from cleartree.reporting.findings import Findings
from cleartree.text import say
from cleartree.tree.tree import Floats, Ints

FEWEST_LISTED = 3
MOST_LISTED = 5
ENOUGH = 0.8
"""The headline names the fewest segments that hold this share of the excess cases, which are
those above the base rate."""
TOO_LITTLE = 0.5
"""If the listed segments hold less than this share, it counts all that are above the base rate."""
NOTABLE = 0.1
"""A segment with less than this share of the best one's excess cases is not listed."""
LONGEST_NAME = 30.0
"""In multiples of the type size."""


class Headline(NamedTuple):
    text: str
    segments: list[int]
    """The nodes of the top segments, by segment number."""
    confirmed: bool
    """Whether the scored rows bear out a finding."""


def headline_of(findings: Findings, display: TreeDisplay) -> Headline:
    lang = display.lang
    target = brief(display.target) or say("class" if display.classes else "number target", lang)
    if len(display.tree.nodes) == 1:
        return Headline(say("no split", lang, target=target), [], False)
    if display.positive is not None:
        headline, top, confirmed = _of_one_class(findings, display, display.positive)
    elif display.classes:
        headline, top, confirmed = _of_all_classes(findings, display, target)
    else:
        headline, top, confirmed = _of_numbers(findings, display, target)
    if "cross_validated" in findings.others and confirmed and display.positive is None:
        headline = say("cross_validated: finding", lang, finding=headline)
    if findings.part in ("train", "validation"):
        headline = say(f"{findings.part}: finding", lang, finding=headline)
    return Headline(headline, sorted(top, key=lambda node: display.numbers[node]), confirmed)


def brief(name: str) -> str:
    """A name short enough for a sentence."""
    return shorten(name, LONGEST_NAME, 1.0)


def _of_one_class(findings: Findings, display: TreeDisplay, positive: int) -> Headline:
    real, lang, name = display.tree.observed, display.lang, brief(display.class_in_full(positive))
    gap = np.round(real.value[:, positive] - real.value[0, positive], 12)
    excess = real.weight / real.weight[0] * gap
    ranked = _leaves_by(excess, display)
    reached = np.cumsum(excess[ranked]) / excess[ranked].sum() if len(ranked) else np.ones(1)
    notable = ranked[excess[ranked] >= NOTABLE * excess[ranked].max(initial=0)][:MOST_LISTED]
    count = min(int(np.searchsorted(reached, ENOUGH)) + 1, len(notable))
    listed = notable[: max(count, FEWEST_LISTED)].tolist()
    chosen = ranked[:count] if reached[count - 1] >= TOO_LITTLE else ranked

    rows, cases = findings.counts.rows, findings.counts.sums[:, positive]
    inside, hits = float(rows[chosen].sum()), float(cases[chosen].sum())
    outside, missed = float(rows[0]) - inside, float(cases[0]) - hits
    unclear = Headline(say("no segment", lang, name=name), listed, False)
    if "cross_validated" in findings.others:
        if _at_least(findings, "auc") <= 0.5:
            return unclear
        scores = findings.deciding
        facts = {"auc": f"{scores.auc:.2f}", "accuracy": percent(scores.accuracy)}
        unclear = Headline(say("tells apart", lang, name=name, **facts), listed, True)
    if not hits or outside <= 0:
        return unclear
    lowest, others = hits / inside, missed / outside
    if findings.part != "train":
        worth = findings.scored.worth
        lowest, others = wilson(lowest, inside * worth)[0], wilson(others, outside * worth)[1]
    shares = {"rows": percent(inside / rows[0]), "cases": percent(hits / cases[0])}
    if lowest <= others or shares["rows"] == shares["cases"]:
        return unclear
    numbers = display.numbers[chosen]
    phrase = {1: "one holds", 2: "two hold"}.get(len(chosen), "several hold")
    names = {"first": f"#{numbers.min()}", "last": f"#{numbers.max()}", "name": name}
    return Headline(say(phrase, lang, count=len(chosen), **names, **shares), listed, True)


def _of_all_classes(findings: Findings, display: TreeDisplay, target: str) -> Headline:
    scored = findings.deciding
    top = _leaves_by(1 / np.maximum(display.numbers, 1), display)[:MOST_LISTED].tolist()
    if _at_least(findings, "accuracy") <= scored.baseline + 0.01:
        return Headline(say("no better than majority", display.lang, target=target), top, False)
    shares = {"score": percent(scored.accuracy), "guess": percent(scored.baseline)}
    return Headline(say("names right", display.lang, target=target, **shares), top, True)


def _of_numbers(findings: Findings, display: TreeDisplay, target: str) -> Headline:
    real = display.tree.observed
    pull = np.sqrt(real.weight / real.weight[0]) * np.abs(real.value[:, 0] - real.value[0, 0])
    top = _leaves_by(pull, display)[:MOST_LISTED].tolist()
    if _at_least(findings, "r2") <= 0 or not findings.deciding.baseline:
        return Headline(say("no better than mean", display.lang, target=target), top, False)
    share = percent(findings.deciding.r2)
    return Headline(say("explains", display.lang, target=target, share=share), top, True)


def _at_least(findings: Findings, name: str) -> float:
    """The low end of a score's interval; for a training score, which has none, the score."""
    score = findings.deciding.scores.get(name, 0.0)
    if findings.part == "train":
        return score
    return findings.deciding.intervals.get(name, (score, score))[0]


def _leaves_by(merit: Floats, display: TreeDisplay) -> Ints:
    """The leaves that have any merit, best first."""
    leaves = np.flatnonzero(display.tree.is_leaf & (merit > 0))
    return leaves[np.lexsort((display.numbers[leaves], -merit[leaves]))]
