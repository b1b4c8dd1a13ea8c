"""A condition in words, and the footnotes for the routes that those words leave unsaid."""

import math
from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

from cleartree.text.answers import has_weights
from cleartree.text.phrases import say
from cleartree.text.values import label_text, plain, value_text
from cleartree.tree.categories import CategoryCondition
from cleartree.tree.condition import Condition, Run
from cleartree.tree.nodes import SPREAD, STOP
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Tree


def condition_text(
    condition: Condition,
    lang: str = "en",
    *,
    name: str | None = None,
    most: int | None = None,
    blanks: bool = False,
    exact: bool = False,
) -> str:
    """`age <= 30 or blank`, `city in {Oslo, Rome}`, `age is missing`.

    `name` stands in for the column's own. A list of over `most` categories is cut short.
    `blanks` says "or blank" even for a column that had none in training. With `exact` the words
    hold for values unlike the training rows' too: other categories, and fractions.
    """
    column = condition.column
    name = plain(column.name if name is None else name)
    takes_blanks = condition.blank == 1
    codes, negated = named_codes(condition, exact)

    if condition.takes_no_value or (codes == [] and not negated):
        if condition.blank > 0:
            return say("missing", lang, name=name)
        return say("nothing" if condition.takes_no_value else "is unseen", lang, name=name)
    names_all = codes and len(codes) == len(column.categories) > 1
    no_others = column.kind is Kind.ORDERED or _goes_by_training(condition, exact)
    if condition.takes_every_value or (names_all and no_others and not negated):
        return say("anything" if takes_blanks else "not missing", lang, name=name)

    if codes is None:
        test = _range_text(name, condition, exact)
    elif column.kind is Kind.ORDERED and not negated and 1 < len(codes) == codes[-1] - codes[0] + 1:
        test = _order_text(name, column, codes[0], codes[-1])
    else:
        test = _list_text(name, column, codes, negated, lang, most)
    says_blanks = takes_blanks and (blanks or column.has_blanks)
    return say("or blank", lang, test=test) if says_blanks else test


def route_notes(tree: Tree, lang: str = "en") -> list[str]:
    """Sentences on where this tree sends the blanks and categories that no branch names."""
    tests = tree.nodes[~tree.is_leaf]
    columns = tree.schema.columns
    kind = np.array([column.kind.value for column in columns], str)[tests["feature"]]
    said = np.array([column.has_blanks for column in columns], bool)[tests["feature"]]
    nominal = kind == Kind.NOMINAL.value
    applies = {
        "blanks go heavier": (tests["missing"] >= 0) & ~said,
        "blanks spread": tests["missing"] == SPREAD,
        "blanks stop": tests["missing"] == STOP,
        "unseen go heavier": nominal & (tests["unlisted"] != STOP) & tree.counted,
        "unseen stop": nominal & (tests["unlisted"] == STOP),
        "unseen are blank": kind == Kind.ORDERED.value,
    }
    nouns = ("weight", "weights") if has_weights(tree) else ("rows", "sizes")
    size, sizes = (say(f"size: {noun}", lang) for noun in nouns)
    return [
        say(note, lang, size=size, sizes=sizes) for note, where in applies.items() if where.any()
    ]


def named_codes(condition: Condition, exact: bool = False) -> tuple[Sequence[int] | None, bool]:
    """The codes to name, and whether they are the ones turned away."""
    codes, negated = condition.codes, condition.negated
    if codes is None:
        return None, False
    if isinstance(codes, Run):
        return codes.span or [], False
    if not _goes_by_training(condition, exact) or len(codes) <= (not negated):
        return sorted(codes), negated
    named = [code for code in condition.known if code in codes]
    others = [code for code in condition.known if code not in codes]
    if not negated:
        return named, False
    if len(others) <= len(codes):
        return others, False
    # Earlier tests may have turned some away already.
    return named + sorted(codes - set(named)), True


def _goes_by_training(condition: Condition, exact: bool) -> TypeGuard[CategoryCondition]:
    return isinstance(condition, CategoryCondition) and not exact


def _range_text(name: str, condition: Condition, exact: bool) -> str:
    column, above, at_most = condition.column, condition.above, condition.at_most
    if column.whole and not exact:
        first, last = float(np.floor(above)) + 1, float(np.floor(at_most))
        # Past 2**53, adding one changes nothing.
        if first <= last and (first > above or above == -math.inf):
            return _span_text(name, column, first, last)
    if above == -math.inf:
        return f"{name} <= {value_text(column, at_most)}"
    if at_most == math.inf:
        return f"{name} > {value_text(column, above)}"
    return f"{value_text(column, above)} < {name} <= {value_text(column, at_most)}"


def _order_text(name: str, column: Column, first: int, last: int) -> str:
    if first == 0:
        return _span_text(name, column, -math.inf, last)
    return _span_text(name, column, first, math.inf if last == len(column.categories) - 1 else last)


def _span_text(name: str, column: Column, first: float, last: float) -> str:
    """Both ends are included."""
    if first == last:
        return f"{name} = {value_text(column, first)}"
    if first == -math.inf:
        return f"{name} <= {value_text(column, last)}"
    if last == math.inf:
        return f"{name} >= {value_text(column, first)}"
    return f"{value_text(column, first)} <= {name} <= {value_text(column, last)}"


def _list_text(
    name: str, column: Column, codes: Sequence[int], negated: bool, lang: str, most: int | None
) -> str:
    if len(codes) == 1:
        return f"{name} {'!=' if negated else '='} {value_text(column, codes[0])}"
    shown = codes if most is None else codes[: max(most, 1)]
    labels = (label_text(column.categories[code], quote_if=',、{}"') for code in shown)
    items = say("comma", lang).join(labels)
    if len(shown) < len(codes):
        items = say("and more", lang, items=items, count=len(codes) - len(shown))
    return say("not in" if negated else "in", lang, name=name, items=items)
