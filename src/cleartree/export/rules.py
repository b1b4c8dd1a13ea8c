"""A tree as a table of rules, one row a leaf."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.text import (
    Names,
    class_labels,
    column_names,
    condition_text,
    plain,
    positive_class,
    say,
    share_text,
)
from cleartree.tree.categories import worded_branches
from cleartree.tree.condition import Branch, Condition
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.observed import Weighted
from cleartree.tree.schema import Label
from cleartree.tree.segments import segment_numbers, stop_condition
from cleartree.tree.tree import Floats, Ints, Tree

MOST_EMPTY_BRANCHES = 100_000
"""Past this, each test's empty branches share a row, or there would be tests x categories."""


class _Clause(NamedTuple):
    """All that a rule asks of one column."""

    condition: Condition
    text: str
    exact: str
    spread: str
    """The part of a blank that comes this way, if it is only a part."""


def export_rules(
    model: Model | Fitted,
    *,
    class_names: Names = None,
    feature_names: Names = None,
    positive: Any = None,
    lang: str = "en",
) -> pd.DataFrame:
    """A table with one row a leaf, in the order of the segment numbers.

    - `segment`: the leaf's number. An empty branch has that of its test, which answers for it.
    - `conditions`: what a row must meet, merged to one condition a column.
    - `support`, `share`: the training rows there, and their share of all.
    - `prediction`: the class, or the mean.
    - `rate_of`, `rate`: the `positive` class or, with none, the predicted one; and its share.
    - `lift`: the rate or the mean, divided by that of all training rows.
    - `if_blank`: in a tree that spreads blanks, the part of a row that a blank sends there.
    - `weighted`: if some figures are, "rates" or "everything".
    - `exact_conditions`: where `conditions` speak only of values like the training rows', the
      same with true thresholds, and with `!=` or `not in` for the side that takes other categories.

    Regression has no rate, and a tree from a dict has no counts at all.
    """
    model = model_of(model)
    tree, labels = model.tree, class_labels(model, class_names)
    names = column_names(tree.schema, feature_names)
    ends, conditions, exact, spreads = zip(*_rules(tree, names, lang), strict=True)
    nodes, real = np.array(ends), tree.observed
    support = np.where(tree.is_leaf[nodes], real.rows[nodes], 0.0)

    table: dict[str, Any] = {
        "segment": segment_numbers(tree, positive_class(model, positive))[nodes],
        "conditions": conditions,
    }
    if tree.counted:
        table |= {"support": _whole_if_possible(support), "share": support / real.rows[0]}
    table["prediction"] = (
        _pick(labels, tree.predicted_class[nodes]) if labels else tree.value[nodes, 0]
    )
    if tree.counted and labels:
        place = positive_class(model, positive)
        rated = tree.predicted_class[nodes] if place is None else np.full(len(nodes), place)
        rate, overall = real.value[nodes, rated], real.value[0, rated]
        lift = rate / np.where(overall > 0, overall, np.nan)
        table |= {"rate_of": _pick(labels, rated), "rate": rate, "lift": lift}
    elif tree.counted:
        table["lift"] = real.value[nodes, 0] / (real.value[0, 0] or np.nan)
    if any(spreads):
        table["if_blank"] = spreads
    if real.weighted is not Weighted.NOTHING:
        table["weighted"] = real.weighted.value
    if exact != conditions:
        table["exact_conditions"] = exact
    return pd.DataFrame(table).sort_values("segment", kind="stable", ignore_index=True)


def _rules(tree: Tree, names: list[str], lang: str) -> Iterator[tuple[int, str, str, str]]:
    """Each rule's answering node, its conditions, those exactly, and its shares of blanks."""
    is_leaf, joint, comma = tree.is_leaf.tolist(), say("and", lang), say("comma", lang)
    one_by_one = int(tree.empty_branches.sum()) <= MOST_EMPTY_BRANCHES
    stack: list[tuple[int, bool, dict[int, _Clause]]] = [(0, False, {})]
    while stack:
        node, empty, clauses = stack.pop()
        if empty or is_leaf[node]:
            met = list(clauses.values())
            if len(met) == 1:
                feature = met[0].condition.feature
                met = [_clause(met[0].condition, names[feature], lang, alone=True)]
            text = joint.join([one.text for one in met]) or say("all rows", lang)
            exact = joint.join([one.exact for one in met]) or text
            yield node, text, exact, comma.join([one.spread for one in met if one.spread])
            continue
        below = worded_branches(tree, node, with_empty=one_by_one)
        if not one_by_one and tree.empty_branches[node]:
            below.append(Branch(stop_condition(tree, node), node, empty=True))
        for branch in reversed(below):
            condition, feature = branch.condition, branch.condition.feature
            if feature in clauses:
                condition = clauses[feature].condition & condition
            clause = _clause(condition, names[feature], lang)
            stack.append((branch.node, branch.empty, clauses | {feature: clause}))


def _clause(condition: Condition, name: str, lang: str, *, alone: bool = False) -> _Clause:
    texts = [
        condition_text(condition, lang, name=name, blanks=True, exact=e) for e in (False, True)
    ]
    if not alone and condition.blank == 1 and not condition.takes_no_value:
        texts = [say("bracketed", lang, text=text) for text in texts]
    spread = f"{plain(name)} {share_text(condition.blank)}" if 0 < condition.blank < 1 else ""
    return _Clause(condition, texts[0], texts[1], spread)


def _pick(labels: list[Label], places: Ints) -> list[Label]:
    return [labels[place] for place in places.tolist()]


def _whole_if_possible(weights: Floats) -> Floats | Ints:
    whole = weights.max() < 2**53 and not (weights % 1).any()
    return weights.astype(np.int64) if whole else weights
