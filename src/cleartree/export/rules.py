"""A tree as a table of rules, one row a leaf."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.explain.segments import positive_class, segment_numbers, stop_condition
from cleartree.explain.wording import (
    Names,
    class_labels,
    column_names,
    condition_text,
    plain,
    say,
    share_text,
)
from cleartree.tree.condition import Branch, Condition, branches
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.schema import Label
from cleartree.tree.tree import Floats, Ints, Tree

MOST_EMPTY_BRANCHES = 100_000
"""Past this, each test's empty branches share a row, or there would be tests x categories."""


class _Clause(NamedTuple):
    """All that a rule asks of one column."""

    condition: Condition
    text: str
    beside_others: str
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

    Regression has no rate, and a tree from a dict has no counts at all.
    """
    model = model_of(model)
    tree, labels = model.tree, class_labels(model, class_names)
    names = column_names(tree.schema, feature_names)
    ends, conditions, spreads = zip(*_rules(tree, names, lang), strict=True)
    nodes = np.array(ends)
    support = np.where(tree.is_leaf[nodes], tree.weight[nodes], 0.0)

    table: dict[str, Any] = {
        "segment": segment_numbers(model, positive)[nodes],
        "conditions": conditions,
    }
    if tree.counted:
        table |= {"support": _whole_if_possible(support), "share": support / tree.weight[0]}
    table["prediction"] = _pick(labels, tree.majority[nodes]) if labels else tree.value[nodes, 0]
    if tree.counted and labels:
        place = positive_class(model, positive)
        rated = tree.majority[nodes] if place is None else np.full(len(nodes), place)
        rate, overall = tree.value[nodes, rated], tree.value[0, rated]
        lift = rate / np.where(overall > 0, overall, np.nan)
        table |= {"rate_of": _pick(labels, rated), "rate": rate, "lift": lift}
    elif tree.counted:
        table["lift"] = tree.value[nodes, 0] / (tree.value[0, 0] or np.nan)
    if any(spreads):
        table["if_blank"] = spreads
    return pd.DataFrame(table).sort_values("segment", kind="stable", ignore_index=True)


def _rules(tree: Tree, names: list[str], lang: str) -> Iterator[tuple[int, str, str]]:
    """Each rule's answering node, its conditions and its shares of blanks."""
    is_leaf, joint, comma = tree.is_leaf.tolist(), say("and", lang), say("comma", lang)
    one_by_one = int(tree.empty_branches.sum()) <= MOST_EMPTY_BRANCHES
    stack: list[tuple[int, bool, dict[int, _Clause]]] = [(0, False, {})]
    while stack:
        node, empty, clauses = stack.pop()
        if empty or is_leaf[node]:
            met = clauses.values()
            texts = [one.beside_others for one in met] if met else [say("all rows", lang)]
            text = next(iter(met)).text if len(met) == 1 else joint.join(texts)
            yield node, text, comma.join([one.spread for one in met if one.spread])
            continue
        below = branches(tree, node, with_empty=one_by_one)
        if not one_by_one and tree.empty_branches[node]:
            below.append(Branch(stop_condition(tree, node), node, empty=True))
        for branch in reversed(below):
            condition, feature = branch.condition, branch.condition.feature
            if feature in clauses:
                condition = clauses[feature].condition & condition
            clause = _clause(condition, names[feature], lang)
            stack.append((branch.node, branch.empty, clauses | {feature: clause}))


def _clause(condition: Condition, name: str, lang: str) -> _Clause:
    text = condition_text(condition, lang, name=name, exact=True)
    has_or = condition.blank == 1 and not condition.takes_no_value
    spread = f"{plain(name)} {share_text(condition.blank)}" if 0 < condition.blank < 1 else ""
    return _Clause(condition, text, say("bracketed", lang, text=text) if has_or else text, spread)


def _pick(labels: list[Label], places: Ints) -> list[Label]:
    return [labels[place] for place in places.tolist()]


def _whole_if_possible(weights: Floats) -> Floats | Ints:
    whole = weights.max() < 2**53 and not (weights % 1).any()
    return weights.astype(np.int64) if whole else weights
