"""A condition as a SQL predicate."""

import math
from collections.abc import Callable
from dataclasses import replace

from cleartree.data.names import quoted
from cleartree.errors import InputError, Keyword
from cleartree.export.sql_columns import ColumnExpression, column_expressions
from cleartree.export.sql_dialects import Dialect
from cleartree.tree.condition import Condition
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Tree


class Predicates:
    """Writes conditions as SQL that is true for the rows they take, and else false or NULL."""

    def __init__(self, tree: Tree, names: list[str], dialect: Dialect) -> None:
        _refuse_lookalikes(names, tree.features_used, dialect)
        self.dialect = dialect
        self.names = names
        self._expressions = {
            feature: column_expressions(tree.schema.columns[feature], names[feature], dialect)
            for feature in tree.features_used
        }

    def takes(self, condition: Condition) -> str:
        """The values of the condition, and blanks if it takes them whole."""
        if condition.blank != 1:
            return self.known(condition)
        if condition.takes_no_value:
            return self.blank(condition)
        return f"({self.known(condition)} OR {self.blank(condition)})"

    def blank(self, condition: Condition) -> str:
        """The blanks of the condition's column."""
        return self._by_type(condition, self._blank)

    def known(self, condition: Condition) -> str:
        """The values of the condition, without blanks."""
        return self._by_type(condition, self._known)

    def _by_type(
        self, condition: Condition, predicate: Callable[[Condition, ColumnExpression], str]
    ) -> str:
        *guarded, usual = self._expressions[condition.feature]
        otherwise = predicate(condition, usual)
        tests = {expression.when: predicate(condition, expression) for expression in guarded}
        if set(tests.values()) <= {otherwise}:
            return otherwise
        whens = " ".join(f"WHEN {when} THEN {test}" for when, test in tests.items())
        return f"CASE {whens} ELSE {otherwise} END"

    def _blank(self, condition: Condition, expression: ColumnExpression) -> str:
        test, column = f"{expression.value} IS NULL", condition.column
        if column.kind is not Kind.ORDERED:
            return test
        unseen = replace(condition, codes=frozenset(range(len(column.categories))), negated=True)
        return f"({test} OR {self._known(unseen, expression)})"

    def _known(self, condition: Condition, expression: ColumnExpression) -> str:
        value = expression.value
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
        items = [item for code in sorted(condition.codes) for item in expression.literals[code]]
        if not items:
            return f"{value} IS NOT NULL" if condition.negated else "1 = 0"
        if len(items) == 1:
            return f"{value} {'<>' if condition.negated else '='} {items[0]}"
        if not expression.takes_list:
            equal = " OR ".join(f"{value} = {item}" for item in items)
            return f"NOT ({equal})" if condition.negated else f"({equal})"
        return f"{value} {'NOT IN' if condition.negated else 'IN'} ({', '.join(items)})"

    def _bound(self, column: Column, bound: float) -> str:
        if column.kind is Kind.NUMBER:
            return self.dialect.number(bound)
        if column.kind is Kind.DATE:
            return self.dialect.day.format(column.moment(bound).date())
        return self.dialect.moment.format(column.moment(bound).isoformat(" ", "microseconds"))


def _refuse_lookalikes(names: list[str], used: frozenset[int], dialect: Dialect) -> None:
    """Refuse two names that the database would silently take for one column."""
    first: dict[str | bytes, int] = {}
    for at, name in enumerate(names):
        cut = name.encode(errors="replace")[:63]
        other = first.setdefault(cut if dialect.name == "postgres" else name.lower(), at)
        if other != at and (at in used or other in used):
            raise InputError(
                f"In {dialect.name}, {quoted(names[other])} and {quoted(name)} are the same "
                "column. Give the database's names with ",
                Keyword("feature_names", ...),
                ".",
            )
