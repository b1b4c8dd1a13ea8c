"""A condition in words, and the footnotes for the routes that those words leave unsaid."""

import math
from collections.abc import Sequence

import numpy as np

from cleartree.explain.wording.phrases import say
from cleartree.explain.wording.values import label_text, plain, value_text
from cleartree.tree.condition import Condition, Run
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import SPREAD, STOP, Tree


def condition_text(
    condition: Condition,
    lang: str = "en",
    *,
    name: str | None = None,
    most: int | None = None,
    exact: bool = False,
) -> str:
    """`age <= 30 or blank`, `city in {Oslo, Rome}`, `age is missing`.

    `name` stands in for the column's own. A list of over `most` categories is cut short.
    `exact` leaves nothing to `route_notes`: the words then hold for blanks and unseen
    categories too, even in a column that had none in training.
    """
    column = condition.column
    name = plain(column.name if name is None else name)
    takes_blanks = condition.blank == 1
    codes, negated = _side_to_name(condition, exact)

    if condition.takes_no_value or (codes == [] and not negated):
        if condition.blank > 0:
            return say("missing", lang, name=name)
        return say("nothing" if condition.takes_no_value else "unseen", lang, name=name)
    names_all = codes and len(codes) == len(column.categories) > 1
    if condition.takes_every_value or (names_all and not (exact and column.kind is Kind.NOMINAL)):
        return say("anything" if takes_blanks else "not missing", lang, name=name)

    if codes is None:
        test = _range_text(name, condition)
    elif column.kind is Kind.ORDERED and not negated and 1 < len(codes) == codes[-1] - codes[0] + 1:
        test = _order_text(name, column, codes[0], codes[-1])
    else:
        test = _list_text(name, column, codes, negated, lang, most)
    says_blanks = takes_blanks and (exact or column.has_blanks)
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
    return [say(note, lang) for note, where in applies.items() if where.any()]


def _side_to_name(condition: Condition, exact: bool) -> tuple[Sequence[int] | None, bool]:
    """The codes to name, and whether they are the ones turned away."""
    codes, declared = condition.codes, len(condition.column.categories)
    if codes is None:
        return None, False
    if isinstance(codes, Run):
        return codes.span or [], False
    if condition.negated and codes and not exact and declared - len(codes) <= len(codes):
        return [code for code in range(declared) if code not in codes], False
    return sorted(codes), condition.negated


def _range_text(name: str, condition: Condition) -> str:
    column, above, at_most = condition.column, condition.above, condition.at_most
    if above == -math.inf:
        return f"{name} <= {value_text(column, at_most)}"
    if at_most == math.inf:
        return f"{name} > {value_text(column, above)}"
    return f"{value_text(column, above)} < {name} <= {value_text(column, at_most)}"


def _order_text(name: str, column: Column, first: int, last: int) -> str:
    if first == 0:
        return f"{name} <= {value_text(column, last)}"
    if last == len(column.categories) - 1:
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
