"""The tree as the page's scripts get it: conditions to apply, and text that is worded already."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cleartree.plot.display import TreeDisplay
from cleartree.plot.folding import Folding
from cleartree.reporting.content import Content
from cleartree.reporting.part_shown import shown_nodes
from cleartree.reporting.segments import condition_words, is_flagged, scored_text
from cleartree.text import counted, label_text, plain, say, weight_text
from cleartree.text.conditions import named_codes
from cleartree.tree.condition import Condition, branches
from cleartree.tree.schema import UNSEEN, Kind
from cleartree.tree.tree import Floats

MOST_CATEGORIES = 50
FIRST_LEAVES = 24
"""About as many are unfolded when the page opens."""
_INPUTS = {Kind.NUMBER: "number", Kind.DATE: "date", Kind.DATETIME: "datetime-local"}


class FormField(NamedTuple):
    name: str
    type: str
    """Of an `<input>`; empty for a list of options."""
    options: list[tuple[int, str]]
    other: int | None
    """The code of any category that is not among the options; None if that counts as blank."""


def fields_and_nodes(content: Content) -> tuple[list[FormField], dict[int, dict[str, Any]]]:
    """A field for each column that the tree tests, the most important first; and the nodes shown.

    In the page, nodes refer to each other by their places among these.
    """
    display = content.display
    tree, importances = display.tree, display.tree.importances()
    tested = sorted(tree.features_used, key=lambda at: (-importances[at], at))
    places = {feature: place for place, feature in enumerate(tested)}
    nodes = {node: _node(content, node) for node in shown_nodes(tree, content.listed)}
    nodes[0] |= {"text": say("all rows", display.lang), "parent": -1}
    positions = {node: position for position, node in enumerate(nodes)}
    named: dict[int, set[int]] = defaultdict(set)
    for node, found in nodes.items():
        below = branches(tree, node)
        shown = [one for one in below if one.node in nodes]
        if below:
            found["leaves"] = counted(int(display.leaves[node]), "leaf", display.lang)
        if shown:
            found |= {"first": positions[shown[0].node], "count": len(shown)}
        if len(shown) < len(below):
            missing = counted(len(below) - len(shown), "branch", display.lang)
            found["omitted"] = say("branches left out", display.lang, branches=missing)
        for condition, child in ((one.condition, nodes[one.node]) for one in shown):
            child["parent"] = positions[node]
            child["text"] = condition_words(display, condition, MOST_CATEGORIES)
            if condition.column.whole:
                child["exact"] = condition_words(display, condition, exact=True)
            child["condition"] = _serialised(condition, places[condition.feature])
            named[condition.feature].update(condition.codes or (), named_codes(condition)[0] or ())
    return [_field(display, feature, named[feature]) for feature in tested], nodes


def first_open(display: TreeDisplay, shown: Iterable[int]) -> list[int]:
    """The tests that matter most, by their places among the nodes shown."""
    opened = {0, *Folding(display, FIRST_LEAVES, None).fold(lambda view: True).opened}
    return [position for position, node in enumerate(shown) if node in opened]


def _node(content: Content, node: int) -> dict[str, Any]:
    display, findings = content.display, content.findings
    tree, palette = display.tree, display.palette
    value, answer = tree.observed.value[node], int(tree.predicted_class[node])
    measure = value[answer if palette.measure is None else palette.measure]
    found = {
        "value": _sparse(tree.value[node]),
        "answer": display.prediction(node),
        "predicts": answer,
        "segment": int(display.numbers[node]),
        "flagged": int(is_flagged(display, node)),
    }
    if tree.recount and display.classes:
        found["observed"] = _sparse(value)
    if tree.counted:
        found["rows"] = weight_text(display.rows(float(tree.observed.rows[node])))
        found["rate"] = display.figure(value, answer)
        found["bar"] = bar_length(display, float(measure))
    if findings.part != "train":
        found["checked"] = scored_text(display, findings.counts, node)
    return found


def _sparse(value: Floats) -> list[tuple[int, float]]:
    present = np.flatnonzero(value)
    return list(zip(present.tolist(), value[present].tolist(), strict=True))


def bar_length(display: TreeDisplay, measure: float) -> float:
    lowest, highest = float(display.palette.lowest), float(display.palette.highest)
    return round((measure / 2 - lowest / 2) / (highest / 2 - lowest / 2 or 1), 3)


def _serialised(condition: Condition, field: int) -> dict[str, Any]:
    common: dict[str, Any] = {"field": field, "blank": condition.blank}
    named, negated = named_codes(condition)
    if condition.negated and not negated:  # its words list fewer categories than it takes
        common["named"] = named
    if condition.codes is not None:
        return common | {"codes": sorted(condition.codes), "negated": condition.negated}
    return common | {"above": _bound(condition.above), "atMost": _bound(condition.at_most)}


def _bound(number: float) -> float | str:
    """JSON has no infinity, but JavaScript's `Number` reads its name."""
    return number if math.isfinite(number) else "Infinity" if number > 0 else "-Infinity"


def _field(display: TreeDisplay, feature: int, named: set[int]) -> FormField:
    column = display.tree.schema.columns[feature]
    if column.kind in _INPUTS:
        return FormField(plain(column.name), _INPUTS[column.kind], [], None)
    # A long list may be one of people. Whoever no condition names goes the way of any other value.
    short = len(column.categories) <= max(MOST_CATEGORIES, 2 * len(named))
    codes = range(len(column.categories)) if short else sorted(named)
    options = [(code, label_text(column.categories[code])) for code in codes]
    return FormField(
        plain(column.name), "", options, UNSEEN if column.kind is Kind.NOMINAL else None
    )
