"""A condition in words."""

import math
from collections.abc import Sequence

import numpy as np

from cleartree.escaping import plain
from cleartree.text.phrases import say, series
from cleartree.text.values import label_text, value_text
from cleartree.tree.condition import CodeRange, Condition
from cleartree.tree.schema import Kind


def condition_text(
    condition: Condition,
    lang: str = "en",
    *,
    name: str | None = None,
    most: int | None = None,
    blanks: bool = False,
    exact: bool = False,
    symbols: bool = False,
) -> str:
    """`age <= 30 or blank`, `city in {Oslo, Rome}`, `age is missing`.

    `name` stands in for the column's own. A list of over `most` categories is cut short.
    `blanks` says "or blank" even for a column that had none in training. With `exact` the words
    hold for values unlike the training rows' too: other categories, and fractions. `symbols` writes
    the operators as ≤, ≥ and ≠.
    """
    column, ordered = condition.column, condition.column.kind is Kind.ORDERED
    name = plain(column.name if name is None else name)
    takes_blanks = condition.blank == 1
    codes, negated = named_codes(condition, exact)

    if condition.takes_no_value or (codes == [] and not negated):
        if condition.blank > 0:
            return say("missing", lang, name=name)
        return say("nothing" if condition.takes_no_value else "is unseen", lang, name=name)
    names_all = codes and len(codes) == len(column.categories) > 1
    no_others = ordered or (condition.seen is not None and not exact)
    if condition.takes_every_value or (names_all and no_others and not negated):
        return say("anything" if takes_blanks else "not missing", lang, name=name)

    if codes is None or (ordered and not negated and 1 < len(codes) == codes[-1] - codes[0] + 1):
        test = _range_text(name, condition, codes, exact, symbols)
    elif len(codes) == 1:
        sign = "=" if not negated else "≠" if symbols else "!="
        test = f"{name} {sign} {value_text(column, codes[0])}"
    else:
        labels = [label_text(column.categories[code], quote_if=',、{}"') for code in codes[:most]]
        items = series(labels, lang, total=len(codes))
        test = say("not in" if negated else "in", lang, name=name, items=items)
    says_blanks = takes_blanks and (blanks or column.has_blanks)
    return say("or blank", lang, test=test) if says_blanks else test


def named_codes(condition: Condition, exact: bool = False) -> tuple[Sequence[int] | None, bool]:
    """The codes to name, and whether they are the ones turned away."""
    codes, negated = condition.codes, condition.negated
    if codes is None:
        return None, False
    if isinstance(codes, CodeRange):
        return codes.span or [], False
    if condition.seen is None or exact or len(codes) <= (not negated):
        return sorted(codes), negated
    named = [code for code in condition.seen if code in codes]
    others = [code for code in condition.seen if code not in codes]
    if not negated:
        return named, False
    if len(others) <= len(codes):
        return others, False
    # Earlier tests may have turned some away already.
    return named + sorted(codes - set(named)), True


def _range_text(
    name: str, condition: Condition, codes: Sequence[int] | None, exact: bool, symbols: bool
) -> str:
    """Numbers and dates, or consecutive categories of an ordered column."""
    column, low, high, closed = condition.column, condition.above, condition.at_most, False
    if codes:
        low, closed = codes[0] or -math.inf, True
        high = math.inf if codes[0] and codes[-1] == len(column.categories) - 1 else codes[-1]
    elif column.whole and not exact:
        first, last = float(np.floor(low)) + 1, float(np.floor(high))
        # Past 2**53, adding one changes nothing.
        if first <= last and (first > low or low == -math.inf):
            low, high, closed = first, last, True
    le, ge = ("≤", "≥") if symbols else ("<=", ">=")
    if low == high:
        return f"{name} = {value_text(column, low)}"
    if low == -math.inf:
        return f"{name} {le} {value_text(column, high)}"
    if high == math.inf:
        return f"{name} {ge if closed else '>'} {value_text(column, low)}"
    return (
        f"{value_text(column, low)} {le if closed else '<'} {name} {le} {value_text(column, high)}"
    )
