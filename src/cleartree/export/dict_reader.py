"""A nested dict as a model: the reverse of `export_dict`."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from numbers import Real
from typing import Any

import numpy as np

from cleartree.data.labels import as_label
from cleartree.data.names import listed, quoted, unknown_name
from cleartree.errors import InputError
from cleartree.export.dict_keys import ParsedKeys, read_keys
from cleartree.tree.model import Model
from cleartree.tree.nodes import ENTRY, LEAF, NODE, SPREAD, STOP
from cleartree.tree.schema import Column, Kind, Label, Schema, label_order
from cleartree.tree.tree import Floats, Records, Tree, entropy_of

MOST_WHOLE_CLASSES = 10
MOST_SHARES = 40_000_000
"""Nodes times classes: each node stores a share for each class."""
MOST_COPIES = 250_000
"""Branches and listed categories that writing out shared subtrees may add."""
_SHOWN_STEPS = 6


@dataclass(slots=True)
class _DictNode:
    item: Any
    """What the dict has here: a subtree or a prediction."""
    parent: "_DictNode | None" = None
    key: Any = None
    name: str = ""
    test: ParsedKeys | None = None

    def error(self, fault: object) -> InputError:
        steps: list[str] = []
        node = self
        while node.parent is not None and len(steps) < _SHOWN_STEPS:
            steps.append(f"[{node.parent.name!r}][{node.key!r}]")
            node = node.parent
        place = ("..." if node.parent else "") + "".join(reversed(steps))
        return InputError(f"At {place or 'the top'} of the dict, {fault}.")


def read_dict(nested: Any, feature_names: Iterable[Any] | None, task: str | None) -> Model:
    if task not in (None, "classification", "regression"):
        raise InputError(f"task must be 'classification' or 'regression', not {task!r}.")
    if isinstance(nested, str) and nested.lstrip().startswith("{"):
        raise InputError("Pass the dict itself, not its text: ast.literal_eval reads that.")
    _check_sharing(nested)
    nodes = _breadth_first(nested)
    tests: dict[str, list[ParsedKeys]] = {}
    for node in nodes:
        if node.test:
            tests.setdefault(node.name, []).append(node.test)
    names = _column_names(list(tests), feature_names)
    columns = tuple(_column(name, tests.get(name, [])) for name in names)
    answers = [node.item for node in nodes if node.test is None]
    classes = None if _is_regression(answers, task) else _distinct(answers)
    if classes and len(nodes) * len(classes) > MOST_SHARES:
        raise InputError(
            f"The dict has {len(nodes):,} nodes and {len(classes):,} classes, and the limit for "
            f"nodes times classes is {MOST_SHARES:,}. If the predictions are amounts, pass "
            "task='regression'."
        )

    records, table = _records(nodes, columns)
    shape = Tree(Schema(columns, classes), records, np.empty((0, 0)), table, counted=False)
    like_id3 = classes and (records["missing"] < 0).all() and (records["unlisted"] < 0).all()
    return Model(_with_values(shape, answers), "id3" if like_id3 else "cart")


def _check_sharing(nested: Any) -> None:
    """Refuse a dict that holds itself, or whose shared subtrees would make too large a tree."""
    sizes: dict[int, int] = {}  # by the id of a test's branches; 0 while they are being visited
    written = 0
    stack: list[tuple[_DictNode, Mapping[Any, Any] | None]] = [(_DictNode(nested), None)]
    while stack:
        node, below = stack.pop()
        if below is not None:  # All that is under it has its size now.
            own = sum(1 + key.count(",") if isinstance(key, str) else 1 for key in below)
            inner = [_open(item)[1] for item in below.values() if isinstance(item, Mapping)]
            sizes[id(below)] = own + sum(sizes[id(branches)] for branches in inner)
            written += own
            if sizes[id(below)] > written + MOST_COPIES:
                raise node.error(
                    "branches share subtrees, and a copy for each would add over "
                    f"{MOST_COPIES:,} branches, which is the limit"
                )
        elif isinstance(node.item, Mapping):
            try:
                node.name, below = _open(node.item)
            except InputError as fault:
                raise node.error(fault) from None
            if sizes.get(id(below)) == 0:
                raise node.error("a subtree holds itself")
            if id(below) not in sizes:
                sizes[id(below)] = 0
                stack.append((node, below))
                stack += [(_DictNode(item, node, key), None) for key, item in below.items()]


def _breadth_first(nested: Any) -> list[_DictNode]:
    nodes = [_DictNode(nested)]
    for node in nodes:
        try:
            if not isinstance(node.item, Mapping):
                node.item = _label(node.item, "a prediction", keep_floats=True)
                continue
            node.name, below = _open(node.item)
            node.test = test = read_keys(list(below))
            if test.groups or test.order:
                _check_categories(test)
        except InputError as fault:
            raise node.error(fault) from None
        nodes += [_DictNode(below[key], node, key) for key in test.keys]
    return nodes


def _open(subtree: Mapping[Any, Any]) -> tuple[str, Mapping[Any, Any]]:
    if len(subtree) != 1:
        raise InputError(
            f"there are {len(subtree)} keys, but a test has one, its column: "
            "{'column': {value: subtree or prediction}}"
        )
    [(name, below)] = subtree.items()
    if not isinstance(below, Mapping) or not below:
        raise InputError(f"the column {quoted(str(name))} needs a dict of one or more branches")
    return str(name), below


def _label(value: Any, what: str, *, keep_floats: bool = False) -> Label:
    if isinstance(value, str | np.bool_ | date) or (
        isinstance(value, Real) and -math.inf < value < math.inf  # type: ignore[operator]
    ):
        return as_label(value, keep_floats=keep_floats)
    found = repr(value) if value is None or isinstance(value, Real) else type(value).__name__
    raise InputError(f"{what} must be text, a finite number or a boolean, not {found}")


def _check_categories(test: ParsedKeys) -> None:
    test.groups = [[_label(one, "a category") for one in group] for group in test.groups]
    test.order = tuple(_label(one, "a category") for one in test.order)
    seen = set()
    for label in (*test.order, *(label for group in test.groups for label in group)):
        if str(label) in seen:
            raise InputError(f"the category {quoted(label)} is there twice")
        seen.add(str(label))


def _distinct(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Sorted, with 1, 1.0 and "1" as one."""
    found: dict[str, Label] = {}
    for label in labels:
        found.setdefault(str(as_label(label)), label)
    return tuple(sorted(found.values(), key=label_order))


def _column_names(tested: list[str], given: Iterable[Any] | None) -> list[str]:
    if given is None:
        from_array = all(re.fullmatch("x[0-9]+", name) for name in tested)
        return sorted(tested, key=lambda name: int(name[1:])) if from_array else tested
    if isinstance(given, str | Mapping | set) or not isinstance(given, Iterable):
        raise InputError(f"Give feature_names as a list, in the order of a row, not {given!r}.")
    names = [str(name) for name in given]
    known = set(names)
    if len(known) < len(names):
        raise InputError(f"feature_names holds a name twice: {listed(names)}.")
    for name in tested:
        if name not in known:
            raise InputError(f"feature_names lacks one of the dict's: {unknown_name(name, names)}")
    return names


def _column(name: str, tests: list[ParsedKeys]) -> Column:
    has_blanks = any(test.missing >= 0 for test in tests)
    ways = {(test.kind, tuple(test.order)) for test in tests if test.kind}
    if len(ways) > 1:
        kinds = sorted({kind.value for kind, _ in ways})
        how = f"as {' and as '.join(kinds)}" if len(kinds) > 1 else "by different orders"
        raise InputError(f"The dict tests the column {quoted(name)} {how}: keep to one.")
    kind, order = ways.pop() if ways else (Kind.NOMINAL, ())
    if kind is not Kind.NOMINAL:
        return Column(name, kind, order, has_blanks)
    # A column that is only asked for blanks may hold anything. Its tables still need an entry.
    labels = _distinct(one for test in tests for group in test.groups for one in group)
    return Column(name, kind, labels or (("",) if tests else ()), has_blanks)


def _is_regression(answers: list[Label], task: str | None) -> bool:
    others = [answer for answer in answers if isinstance(answer, str | bool)]
    if task == "regression" and others:
        raise InputError(f"For regression each prediction must be a number, not {others[0]!r}.")
    if task or others:
        return task == "regression"
    floats = [answer for answer in answers if isinstance(answer, float)]
    return any(answer % 1 for answer in floats) or len(set(floats)) > MOST_WHOLE_CLASSES


def _records(nodes: list[_DictNode], columns: Sequence[Column]) -> tuple[Records, Records]:
    features = {column.name: at for at, column in enumerate(columns)}
    codes = [{str(label): at for at, label in enumerate(c.categories)} for c in columns]
    records: list[tuple[float, ...]] = []
    table: list[tuple[int, int]] = []
    first = 1
    for node in nodes:
        test, start = node.test, len(table)
        if test is None:
            records.append((math.nan, LEAF, first, 0, start, 0, SPREAD, STOP, 0, 0, 0))
            continue
        feature, count = features[node.name], len(test.keys)
        if test.kind is None and columns[feature].kind is Kind.NOMINAL:
            any_one = columns[feature].categories[:1]
            test = replace(test, threshold=math.nan, groups=[any_one], unlisted=0)
        table += sorted(
            (codes[feature][str(label)], branch)
            for branch, group in enumerate(test.groups)
            for label in group
        )
        shape = (test.threshold, feature, first, count, start, len(table) - start)
        records.append((*shape, test.missing, test.unlisted, 0, 0, 0))
        first += count
    return np.array(records, NODE), np.array([(*entry, 0) for entry in table], ENTRY)


def _with_values(shape: Tree, answers: list[Label]) -> Tree:
    """The tree with its weights, values and impurities, each leaf weighing 1."""
    classes, leaves = shape.schema.classes, np.flatnonzero(shape.is_leaf)
    sums = np.zeros((len(shape.nodes), len(classes or [None])))
    if classes:
        places = {str(as_label(label)): at for at, label in enumerate(classes)}
        sums[leaves, [places[str(as_label(answer))] for answer in answers]] = 1
    else:
        sums[leaves, 0] = answers
    records = shape.nodes.copy()
    records["weight"] = weight = shape.sum_upward(shape.is_leaf)
    value = shape.sum_upward(sums) / weight[:, None]
    if classes:
        records["impurity"] = entropy_of(value)
    else:
        records["impurity"] = _variances(shape, value[:, 0], weight)
    return Tree(shape.schema, records, value, shape.table, counted=False)


def _variances(shape: Tree, means: Floats, weight: Floats) -> Floats:
    parent = shape.parent[1:]
    between = np.bincount(parent, weight[1:] * (means[1:] - means[parent]) ** 2, len(means))
    return shape.sum_upward(between) / weight
