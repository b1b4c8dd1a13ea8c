"""A tree as a Python module that needs only the standard library."""

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.export.branching import Forks, Output, Way, wanted_class
from cleartree.export.python_helpers import HELPERS
from cleartree.export.text import headline
from cleartree.text import (
    Names,
    class_labels,
    column_names,
    number_text,
    positive_class,
    value_text,
)
from cleartree.text.answers import rows_text, support_text
from cleartree.tree.condition import Condition
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.schema import Column, Kind, Label
from cleartree.tree.segments import can_stop, segment_numbers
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
    model = model_of(model)
    tree, place = model.tree, wanted_class(model, output, positive)
    classes = class_labels(model, class_names)
    names = [_literal(name) for name in column_names(tree.schema, feature_names)]
    if len(set(names)) < len(names):
        raise InputError("Give each column a name of its own.")
    forks = Forks(tree, heaviest=output == "segment")
    picks_class = bool(classes) and output == "prediction"
    if output == "segment":
        answers = segment_numbers(tree, positive_class(model, positive)).tolist()
    elif picks_class:
        answers = [classes[top] for top in tree.predicted_class.tolist()]
    else:
        answers = tree.value[:, place or 0].tolist()
    rows = tree.observed.rows.tolist()

    def answer(node: int) -> str:
        note = support_text(tree, node, "en") if picks_class else rows_text(tree, rows[node], "en")
        return f"return {_literal(answers[node])}" + (f"  # {note}" if tree.counted else "")

    what = "segment number" if output == "segment" else "prediction"
    what = what if place is None else f"probability of {classes[place]!r}"
    blended = "return likeliest(blend(row))" if picks_class else "return blend(row).get(0, 0.0)"
    function = [
        "def predict(row):",
        INDENT + _docstring(f"The {what} for a dict of column values; None or NaN is a blank."),
        *(INDENT + line for line in _body(forks, names, answer, blended)),
    ]
    readers = {at: _reader(tree.schema.columns[at]) for at in sorted(tree.features_used)}
    needed = {"read", *(reader.partition("(")[0] for reader in readers.values())}
    tables = [_dict("COLUMNS", [f"{names[at]}: {reader}" for at, reader in readers.items()])]
    if any(forks.spreads):
        needed |= {"blend", "likeliest"} if picks_class else {"blend"}
        tables += _blend_tables(tree, forks, names, classes if picks_class else [], place or 0)
    imports, helpers = _helpers(needed if readers else set())
    top = "\n\n".join(filter(None, [_docstring(f"{headline(model)}. Made by cleartree."), imports]))
    rest = [*helpers, "\n\n".join(tables)] if readers else []
    return "\n\n\n".join([top, "\n".join(function), *rest]) + "\n"


def _body(
    forks: Forks, names: list[str], answer: Callable[[int], str], blended: str
) -> Iterator[str]:
    """Every block returns, so a test's last way follows the others with no `else`."""
    if not forks.ways[0]:
        yield answer(0)
        return
    yield "row = read(row)"
    # A way, its indent, whether it needs an `if`, and the columns known not to be blank there.
    stack: list[tuple[Way, str, bool, frozenset[int]]]
    stack = [(forks.ways[0][0]._replace(node=0, ends=False), "", False, frozenset())]
    while stack:
        way, indent, tested, known = stack.pop()
        if tested:
            yield f"{indent}if {_test(way.condition, names, known)}:"
            indent += INDENT
        if way.ends:
            yield indent + answer(way.node)
            continue
        *earlier, last = forks.ways[way.node]
        feature = last.condition.feature
        if forks.spreads[way.node] and feature not in known:
            known |= {feature}
            yield f"{indent}if is_blank(row[{names[feature]}]):"
            yield indent + INDENT + blended
        stack.append((last, indent, False, known))
        stack += [(one, indent, True, known) for one in reversed(earlier)]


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
    return "text" if set(map(type, column.categories)) == {str} else f"one_of({items})"


def _blend_tables(
    tree: Tree, forks: Forks, names: list[str], classes: list[Label], place: int
) -> list[str]:
    """The tree once more, as data. Without `classes`, only column `place` of its values."""
    tests = []
    for node, found in enumerate(forks.branches):
        rows = [
            '("{}", {}, {!r}, {})'.format(*_comparison(b.condition), b.condition.blank, b.node)
            for b in found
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


def _helpers(needed: set[str]) -> tuple[str, list[str]]:
    """The import lines and the sources of these helpers, and of those that they call."""
    needed = needed | {called for name in needed for called in HELPERS[name].calls}
    used = [helper for name, helper in HELPERS.items() if name in needed]
    paths = sorted({tuple(path.split(".")) for helper in used for path in helper.imports})
    imports = [
        f"from {module} import {', '.join(name for _, name in group)}"
        for module, group in groupby(paths, lambda path: path[0])
    ]
    return "\n".join(imports), [helper.source.strip() for helper in used]


def _dict(name: str, items: list[str]) -> str:
    return "\n".join([f"{name} = {{", *(f"{INDENT}{item}," for item in items), "}"])


def _literal(label: Label) -> str:
    text = repr(label)
    return f'"{text[1:-1]}"' if text[0] == "'" and '"' not in text else text


def _docstring(text: str) -> str:
    return '"""' + text.replace("\\", "\\\\").replace('"', '\\"') + '"""'
