"""A tree as a table of rules, one row a leaf."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.text import Names, Wording, plain, say, share_text
from cleartree.tree.condition import Branch, Condition, branches
from cleartree.tree.model import Fitted, Model
from cleartree.tree.observed import Weighted
from cleartree.tree.segments import segment_conditions, with_stop_branch
from cleartree.tree.tree import Floats, Ints

MOST_EMPTY_BRANCHES = 100_000
"""Past this, each test's empty branches share a row, or there would be tests x categories."""


class _Clause(NamedTuple):
    """All that a rule asks of one column."""

    condition: Condition
    """Kept alive, so that no other condition takes its `id`."""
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
    wording = Wording(model, class_names, feature_names, positive, lang)
    tree, labels, place = wording.tree, wording.labels, wording.positive
    too_many = tree.empty_branches.sum() > MOST_EMPTY_BRANCHES
    branches_of = (
        with_stop_branch(tree, tree.empty_branches > 0)
        if too_many
        else partial(branches, tree, with_empty=True)
    )
    ends, conditions, exact, spreads = zip(*rule_texts(wording, branches_of), strict=True)
    nodes, real = np.array(ends), tree.observed
    support = np.where(tree.is_leaf[nodes], real.rows[nodes], 0.0)

    table: dict[str, Any] = {"segment": wording.numbers[nodes], "conditions": conditions}
    if tree.counted:
        table |= {"support": whole_if_possible(support), "share": support / real.rows[0]}
    table["prediction"] = list(map(wording.predictions().__getitem__, ends))
    if tree.counted and labels:
        rated = tree.predicted_class[nodes] if place is None else np.full(len(nodes), place)
        rate, overall = real.value[nodes, rated], real.value[0, rated]
        lift = rate / np.where(overall > 0, overall, np.nan)
        table |= {"rate_of": [labels[at] for at in rated.tolist()], "rate": rate, "lift": lift}
    elif tree.counted:
        table["lift"] = real.value[nodes, 0] / (real.value[0, 0] or np.nan)
    if any(spreads):
        table["if_blank"] = spreads
    if real.weighted is not Weighted.NOTHING:
        table["weighted"] = real.weighted.value
    if exact != conditions:
        table["exact_conditions"] = exact
    return pd.DataFrame(table).sort_values("segment", kind="stable", ignore_index=True)


def rule_texts(
    wording: Wording, branches_of: Callable[[int], list[Branch]]
) -> Iterator[tuple[int, str, str, str]]:
    """Each rule's answering node, its conditions, those exactly, and its shares of blanks."""
    tree, lang = wording.tree, wording.lang
    joint, comma = say("and", lang), say("comma", lang)
    clauses: dict[int, _Clause] = {}
    for node, merged in segment_conditions(tree, branches_of):
        # A rule shares most conditions with the one before, as the very same objects.
        clauses = {id(one): clauses.get(id(one)) or _clause(wording, one) for one in merged}
        met = clauses.values() if len(merged) != 1 else [_clause(wording, merged[0], alone=True)]
        text = joint.join([one.text for one in met]) or say("all rows", lang)
        exact = joint.join([one.exact for one in met]) or text
        yield node, text, exact, comma.join([one.spread for one in met if one.spread])


def _clause(wording: Wording, condition: Condition, *, alone: bool = False) -> _Clause:
    name, lang = wording.columns[condition.feature], wording.lang
    texts = [wording.condition(condition, blanks=True)] * 2
    if condition.column.whole or condition.seen is not None:
        texts[1] = wording.condition(condition, blanks=True, exact=True)
    if not alone and condition.blank == 1 and not condition.takes_no_value:
        texts = [say("bracketed", lang, text=text) for text in texts]
    spread = f"{plain(name)} {share_text(condition.blank)}" if 0 < condition.blank < 1 else ""
    return _Clause(condition, texts[0], texts[1], spread)


def whole_if_possible(weights: Floats) -> Floats | Ints:
    whole = weights.max() < 2**53 and not (weights % 1).any()
    return weights.astype(np.int64) if whole else weights
