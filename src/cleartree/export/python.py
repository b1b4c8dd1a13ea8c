"""A tree as a Python module that needs only the standard library."""

import math
from collections.abc import Callable
from typing import Any

from cleartree.data.labels import codes_among
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.export.branching import Branching, Output
from cleartree.export.python_helpers import helper_sources
from cleartree.export.text import headline
from cleartree.text import Names, Wording
from cleartree.text.values import number_text, value_text
from cleartree.tree.condition import Condition
from cleartree.tree.model import Fitted, Model
from cleartree.tree.schema import UNSEEN, Column, Kind, Label
from cleartree.tree.segments import can_stop
from cleartree.tree.traversal import Recursive, depth_first
from cleartree.tree.tree import CLASS_TIE, Tree

INDENT = "    "
_READERS = {Kind.NUMBER: "number", Kind.DATE: "day", Kind.DATETIME: "moment"}


def export_python(
    model: Model | Fitted,
    *,
    output: Output = "prediction",
    positive: Any = None,
    class_names: Names = None,
    feature_names: Names = None,
) -> str:
    """The source of a module whose `predict(row)` takes a dict, with None or NaN for a blank.

    `output="probability"` makes it return that of the `positive` class instead of the prediction,
    and `output="segment"` the segment number. `feature_names` gives the dict's keys.
    """
    wording = Wording(model, class_names, feature_names, positive)
    tree, classes, branching = wording.tree, wording.labels, Branching(wording, output)
    place, picks_class = branching.place, branching.picks_class
    names = [_literal(name) for name in wording.columns]
    if len(set(names)) < len(names):
        raise InputError("Give each column a name of its own.")

    def answer(node: int) -> str:
        value = branching.answers[node]
        if picks_class:
            value, note = classes[value], wording.support(node)
        else:
            note = wording.rows_text(tree.observed.rows.item(node))
        return f"return {_literal(value)}" + (f"  # {note}" if tree.counted else "")

    what = "segment number" if output == "segment" else "prediction"
    what = what if place is None else f"probability of {classes[place]!r}"
    blended = "return likeliest(blend(row))" if picks_class else "return blend(row).get(0, 0.0)"
    readers = {at: _reader(tree.schema.columns[at]) for at in sorted(tree.features_used)}
    body = (
        [INDENT + "row = read(row)", _tests(branching, names, answer, blended)]
        if readers
        else [INDENT + answer(0)]
    )
    about = INDENT + _docstring(f"The {what} for a dict of column values; None or NaN is a blank.")
    needed = {"read", *(reader.partition("(")[0] for reader in readers.values())}
    tables = [_dict("COLUMNS", [f"{names[at]}: {reader}" for at, reader in readers.items()])]
    if any(branching.spreads):
        needed |= {"blend", "likeliest"} if picks_class else {"blend"}
        tables += _blend_tables(tree, branching, names, classes if picks_class else [])
    imports, helpers = helper_sources(needed if readers else set())
    title = _docstring(f"{headline(wording.model)}. Made by cleartree.")
    top = "\n\n".join(filter(None, [title, imports]))
    rest = [*helpers, "\n\n".join(tables)] if readers else []
    return "\n\n\n".join([top, "\n".join(["def predict(row):", about, *body]), *rest]) + "\n"


def _tests(
    branching: Branching, names: list[str], answer: Callable[[int], str], blended: str
) -> str:
    """Nested `if`s. Every block returns, so a test's last branch follows with no `else`."""

    def lines(node: int, indent: str, known: frozenset[int]) -> Recursive[str]:
        """`known` holds the columns that can't be blank here."""
        cases = branching.cases[node]
        feature = cases[0].condition.feature
        if branching.spreads[node] and feature not in known:
            known |= {feature}
            yield f"{indent}if is_blank(row[{names[feature]}]):"
            yield indent + INDENT + blended
        for case in cases:
            inner = indent
            if case is not cases[-1]:
                yield f"{indent}if {_test(case.condition, names, known)}:"
                inner += INDENT
            yield (
                inner + answer(case.node)
                if branching.ends(case)
                else lines(case.node, inner, known)
            )

    return "\n".join(depth_first(lines(0, INDENT, frozenset())))


def _test(condition: Condition, names: list[str], known: frozenset[int]) -> str:
    value = f"row[{names[condition.feature]}]"
    blank = f"is_blank({value})"
    if condition.takes_no_value:
        return blank if condition.blank else "False"
    if condition.takes_every_value:
        return "True" if condition.blank else f"not {blank}"
    sign, operand = _comparison(condition)
    if len(condition.codes or ()) == 1:
        sign, operand = "!=" if condition.negated else "==", _literal(condition.categories[0])
    test = f"{value} {sign} {operand}"
    if condition.feature in known:
        return test
    if condition.negated:  # which is true of NaN
        return test if condition.blank else f"{test} and not {blank}"
    return f"{test} or {blank}" if condition.blank else test


def _comparison(condition: Condition) -> tuple[str, str]:
    """The operator and operand of one branch, which has at most one bound."""
    column = condition.column
    if condition.codes is not None:
        items = ", ".join(map(_literal, condition.categories))
        return "not in" if condition.negated else "in", f"{{{items}}}" if items else "()"
    sign, bound = ("<=", condition.at_most)
    if condition.above > -math.inf:
        sign, bound = ">", condition.above
    if bound == math.inf:
        return sign, 'float("inf")'
    if column.kind is Kind.NUMBER:
        return sign, number_text(bound)
    return sign, f'{_READERS[column.kind]}("{value_text(column, bound)}")'


def _reader(column: Column) -> str:
    """What converts a cell of this column."""
    if column.kind in _READERS:
        return _READERS[column.kind]
    if len(set(column.categories)) < len(column.categories):
        raise InputError(
            f"Column {quoted(column.name)} has categories that Python holds equal, as True and 1."
        )
    items = ", ".join(map(_literal, column.categories))
    if column.kind is Kind.ORDERED:
        return f'one_of({items}, otherwise="blank")'
    only_text = set(map(type, column.categories)) == {str}
    takes_booleans = codes_among(column.categories, [False, True]) != [UNSEEN, UNSEEN]
    return "text" if only_text and not takes_booleans else f"one_of({items})"


def _blend_tables(
    tree: Tree, branching: Branching, names: list[str], classes: list[Label]
) -> list[str]:
    """The tree once more, as data. Without `classes`, only the value that is asked for."""
    tests, place = [], branching.place or 0
    for node, found in enumerate(branching.branches):
        rows = [
            '("{}", {}, {!r}, {})'.format(*_comparison(b.condition), b.condition.blank, b.node)
            for b in found
            if not b.empty
        ]
        if rows:
            tests.append(f"{node}: ({names[found[0].condition.feature]}, [{', '.join(rows)}])")
    values = []
    for node in (tree.is_leaf | can_stop(tree)).nonzero()[0].tolist():
        row = tree.value[node] if classes else tree.value[node, place : place + 1]
        held = row.nonzero()[0]
        values.append(f"{node}: {dict(zip(held.tolist(), row[held].tolist(), strict=True))}")
    key = "a place in CLASSES: its share" if classes else "0: the answer, unless it is zero"
    tables = [
        "# node: (column, [(test, operand, share of a blank, next node), ...])\n"
        + _dict("TESTS", tests),
        f"# node: {{{key}}}\n" + _dict("VALUES", values),
    ]
    if classes:
        tables.append(f"CLASSES = [{', '.join(map(_literal, classes))}]\nTIE = {CLASS_TIE!r}")
    return tables


def _dict(name: str, items: list[str]) -> str:
    return "\n".join([f"{name} = {{", *(f"{INDENT}{item}," for item in items), "}"])


def _literal(label: Label) -> str:
    text = repr(label)
    return f'"{text[1:-1]}"' if text[0] == "'" and '"' not in text else text


def _docstring(text: str) -> str:
    return '"""' + text.replace("\\", "\\\\").replace('"', '\\"') + '"""'
