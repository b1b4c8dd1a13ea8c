"""Why a tree says what it does for each row."""

from dataclasses import replace
from typing import Any

import numpy as np

from cleartree.data.encode import encode_for
from cleartree.learn.predict import predict_values
from cleartree.text import Names, Wording, amount_text, say, share_text
from cleartree.text.paths import Paths
from cleartree.tree.model import Fitted, Model
from cleartree.tree.schema import Kind
from cleartree.tree.tree import Floats, Tree

_ROWS_AT_ONCE = 4096


def explain(
    model: Model | Fitted,
    X: Any,
    *,
    class_names: Names = None,
    feature_names: Names = None,
    positive: Any = None,
    lang: str = "en",
) -> list[str]:
    """One line for each row of `X`: the tests on its path, then `->` and its prediction.

    A step says so when a blank or an unseen category decided it. For a row that a blank spreads,
    the line has up to four of its leaves with their shares, and then the blend of them all.
    `positive` only sets the segment numbers, as in `export_rules`.
    """
    wording = Wording(model, class_names, feature_names, positive, lang)
    paths, encoded = Paths(wording), _encode(wording.tree, X)

    lines: list[str] = []
    spread: list[int] = []
    distinct: dict[str, str] = {}  # rows with one path share one string
    for start in range(0, len(encoded), _ROWS_AT_ONCE):
        for row in encoded[start : start + _ROWS_AT_ONCE, paths.features].tolist():
            line, is_spread = paths.text(row)
            if is_spread:
                spread.append(len(lines))
            lines.append(line if is_spread else distinct.setdefault(line, line))
    if spread:
        for at, answer in zip(spread, _blend_texts(wording, X, spread), strict=True):
            lines[at] = say("blend", lang, text=lines[at], answer=answer)
    return lines


def _encode(tree: Tree, X: Any) -> Floats:
    """As for `predict`, except that a value outside a column's order stays apart from a blank."""
    columns = tuple(
        replace(column, kind=Kind.NOMINAL) if column.kind is Kind.ORDERED else column
        for column in tree.schema.columns
    )
    return encode_for(replace(tree.schema, columns=columns), X, tree.features_used).values


def _blend_texts(wording: Wording, X: Any, rows: list[int]) -> list[str]:
    tree, classes, lang = wording.tree, wording.classes, wording.lang
    blends = predict_values(tree, X)[rows]
    if not classes:
        return [amount_text(mean) for mean in blends[:, 0].tolist()]
    tops = tree.blended_class(blends)
    if tree.recount:
        blends = predict_values(replace(tree, value=tree.observed.value), X)[rows]
    shares = blends[np.arange(len(tops)), tops]
    return [
        say("aside", lang, text=classes[top], aside=wording.rate_text(share_text(share)))
        for top, share in zip(tops.tolist(), shares.tolist(), strict=True)
    ]
