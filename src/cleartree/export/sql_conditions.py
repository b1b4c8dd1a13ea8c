"""A condition as a SQL predicate."""

import math
import re
from dataclasses import replace

from cleartree.data.labels import codes_among
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.export.sql_dialects import Dialect
from cleartree.tree.condition import Condition
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Tree


class Predicates:
    """Each is true for the rows that it takes; for the others it is false or NULL."""

    def __init__(self, tree: Tree, names: list[str], dialect: Dialect) -> None:
        _refuse_lookalikes(names, tree.features_used, dialect)
        self.dialect = dialect
        self.names = names
        self._values: dict[int, str] = {}
        self._literals: dict[int, list[list[str]]] = {}
        for feature in tree.features_used:
            column = tree.schema.columns[feature]
            template, self._literals[feature] = _reading(column, dialect)
            self._values[feature] = template.format(dialect.identifier(names[feature]))

    def takes(self, condition: Condition) -> str:
        """The values of the condition, and blanks if it takes them whole."""
        if condition.blank != 1:
            return self.known(condition)
        if condition.takes_no_value:
            return self.blank(condition)
        return f"({self.known(condition)} OR {self.blank(condition)})"

    def blank(self, condition: Condition) -> str:
        """The blanks of the condition's column."""
        test, column = f"{self._values[condition.feature]} IS NULL", condition.column
        if column.kind is not Kind.ORDERED:
            return test
        unseen = replace(condition, codes=frozenset(range(len(column.categories))), negated=True)
        return f"({test} OR {self.known(unseen)})"

    def known(self, condition: Condition) -> str:
        """The values of the condition, without blanks."""
        value = self._values[condition.feature]
        if condition.takes_no_value:
            return "1 = 0"
        if condition.takes_every_value:
            return f"{value} IS NOT NULL"
        if condition.codes is None:
            return " AND ".join(
                f"{value} {sign} {self._bound(condition.column, bound)}"
                for sign, bound in ((">", condition.above), ("<=", condition.at_most))
                if math.isfinite(bound)
            )
        literals = self._literals[condition.feature]
        items = [item for code in sorted(condition.codes) for item in literals[code]]
        if len(items) == 1:
            return f"{value} {'<>' if condition.negated else '='} {items[0]}"
        return f"{value} {'NOT IN' if condition.negated else 'IN'} ({', '.join(items)})"

    def _bound(self, column: Column, bound: float) -> str:
        if column.kind is Kind.NUMBER:
            return self.dialect.number(bound)
        if column.kind is Kind.DATE:
            return self.dialect.day.format(column.moment(bound).date())
        return self.dialect.moment.format(column.moment(bound).isoformat(" ", "microseconds"))


def _reading(column: Column, dialect: Dialect) -> tuple[str, list[list[str]]]:
    """The template that reads a column, and the literals that stand for each of its categories."""
    plain = {
        Kind.NUMBER: dialect.as_number,
        Kind.DATE: dialect.as_day,
        Kind.DATETIME: dialect.as_moment,
    }
    if column.kind in plain:
        return plain[column.kind], []
    categories = column.categories
    types = set(map(type, categories))
    if types <= {int, float} and all(float(label) == label for label in categories):
        exact = types != {int} or max(abs(int(label)) for label in categories) < 2**53
        # SQLite would cast any word to 0, so there whole numbers are matched as text.
        if exact and (float in types or dialect.name != "sqlite"):
            return dialect.as_number, [[dialect.number(float(label))] for label in categories]
    template = dialect.as_text
    if str not in types and dialect.name not in ("sqlite", "mysql"):
        template = f"NULLIF(LOWER({template}), 'nan')"
    return template, [[*map(dialect.string, texts)] for texts in _spellings(column)]


def _spellings(column: Column) -> list[list[str]]:
    """The texts that each category can become when a database casts it."""
    texts = {label: code for code, label in enumerate(column.categories) if isinstance(label, str)}
    others = []
    for label in column.categories:
        if isinstance(label, bool):
            word = str(label)
            others += [word.lower(), word, word.upper(), str(int(label)), str(float(label))]
        elif not isinstance(label, str):
            others += [str(label), f"{label}.0"] if isinstance(label, int) else [repr(label)]
        elif re.fullmatch(r"\d{4}-\d\d-\d\d", label):  # a date that was made a category
            texts.setdefault(f"{label} 00:00:00", texts[label])
    texts |= zip(others, codes_among(column.categories, others), strict=True)
    spellings: list[list[str]] = [[] for _ in column.categories]
    for text, code in texts.items():
        spellings[code].append(text)
    return spellings


def _refuse_lookalikes(names: list[str], used: frozenset[int], dialect: Dialect) -> None:
    """A database would read one column for both, and say nothing."""
    first: dict[str | bytes, int] = {}
    for at, name in enumerate(names):
        cut = name.encode(errors="replace")[:63]
        other = first.setdefault(cut if dialect.name == "postgres" else name.lower(), at)
        if other != at and (at in used or other in used):
            raise InputError(
                f"In {dialect.name}, {quoted(names[other])} and {quoted(name)} are the same "
                "column. Give the database's names with feature_names= (--rename on the command "
                "line)."
            )
