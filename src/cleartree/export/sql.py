"""A tree as one SQL expression."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from cleartree.errors import InputError, Keyword
from cleartree.export.branching import Branching, Output
from cleartree.export.sql_blend import BlendSql
from cleartree.export.sql_conditions import Predicates
from cleartree.export.sql_dialects import Dialect, find_dialect
from cleartree.text import Names, Wording
from cleartree.tree.model import Fitted, Model
from cleartree.tree.schema import Label
from cleartree.tree.traversal import Recursive, depth_first

_LONGEST_COMPILED = 20_000
"""Characters of Spark SQL. Spark compiles an expression to Java, in memory that grows with its
square, unless it is inside a function that Spark only interprets, such as zip_with."""


def export_sql(
    model: Model | Fitted,
    dialect: str = "sqlite",
    *,
    output: Output = "prediction",
    positive: Any = None,
    table: str | Sequence[str] | None = None,
    class_names: Names = None,
    feature_names: Names = None,
) -> str:
    """One SQL expression that equals `predict` on every row.

    `dialect` is sqlite, duckdb, postgres, mysql, spark or bigquery. `output="probability"` gives
    that of the `positive` class instead, and `output="segment"` the segment number.

    `table` wraps the expression in a SELECT: "members", "sales.members", or a list of the parts
    of a name that holds a dot. `feature_names` gives the columns' names in the database.
    """
    wording = Wording(model, class_names, feature_names, positive)
    database, branching = find_dialect(dialect), Branching(wording, output)
    predicates = Predicates(wording.tree, wording.columns, database)
    labels = _class_literals(wording.labels, database) if branching.picks_class else []
    literal = labels.__getitem__ if labels else str if output == "segment" else database.real
    sql = _cases(branching, predicates, cache(literal))
    if any(branching.spreads):
        blend = BlendSql(wording.tree, branching, predicates)
        blended = blend.top_class(labels) if labels else blend.total(branching.answers)
        sql = f"COALESCE({sql},\n{blended})"
    if database.name == "postgres" and not labels and output != "segment":
        sql = f"CAST({sql} AS FLOAT8)"
    if database.name == "spark" and len(sql) > _LONGEST_COMPILED:
        sql = f"zip_with(array({sql}), array(0), (answer, unused) -> answer)[0]"
    if table is not None:
        sql = _select(sql, output, table, predicates)
    if len(sql) > database.longest:
        raise InputError(
            f"This tree takes {len(sql):,} characters of SQL, and {database.name} allows "
            f"{database.longest:,}. Fit a smaller one, or export it as Python."
        )
    return sql


def _cases(branching: Branching, predicates: Predicates, literal: Callable[[Any], str]) -> str:
    """Nested CASEs, which give NULL for a row that a blank spreads."""

    def whens(node: int, indent: str, leading: list[str]) -> Recursive[str]:
        """`leading` holds the predicates that lead here from the innermost CASE."""
        cases = branching.cases[node]
        if branching.spreads[node]:
            blank = " AND ".join([*leading, predicates.blank(cases[0].condition)])
            yield f"{indent}WHEN {blank} THEN NULL"
        for case in cases:
            tests = leading if case is cases[-1] else [*leading, predicates.takes(case.condition)]
            start = f"{indent}WHEN {' AND '.join(tests)} THEN" if tests else f"{indent}ELSE"
            if branching.ends(case):
                yield f"{start} {literal(branching.answers[case.node])}"
            elif tests and branching.nesting[case.node] < predicates.dialect.deepest_case:
                yield f"{start} CASE"
                yield whens(case.node, indent + "  ", [])
                yield f"{indent}END"
            else:
                yield whens(case.node, indent, tests)

    if not branching.cases[0]:
        return literal(branching.answers[0])
    return "\n".join(["CASE", *depth_first(whens(0, "  ", [])), "END"])


def _class_literals(classes: list[Label], dialect: Dialect) -> list[str]:
    types = set(map(type, classes))
    if len(types) > 1 and types != {int, float} and dialect.name != "sqlite":
        classes = [str(label) for label in classes]  # A CASE has one type.

    def literal(label: Label) -> str:
        if isinstance(label, str):
            return dialect.string(label)
        return dialect.real(label) if isinstance(label, float) else str(label).upper()

    literals = [literal(label) for label in classes]
    if float in types and str not in types and dialect.name == "postgres":
        return [f"CAST({text} AS FLOAT8)" for text in literals]
    return literals


def _select(sql: str, alias: str, table: str | Sequence[str], predicates: Predicates) -> str:
    parts = table.split(".") if isinstance(table, str) else table
    if not isinstance(parts, Sequence) or not parts or not all(parts):
        raise InputError(
            Keyword("table"), f" must be a name such as members or sales.members, not {table!r}."
        )
    while alias in map(str.lower, predicates.names):
        alias += "_"
    source = predicates.dialect.identifier(*map(str, parts))
    return f"SELECT *, {sql} AS {alias}\nFROM {source}"
