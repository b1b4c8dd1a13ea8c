"""A tree as one SQL expression."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from cleartree.errors import InputError
from cleartree.export.branching import Forks, Output, Way, wanted_class
from cleartree.export.sql_blend import Blend
from cleartree.export.sql_conditions import Predicates
from cleartree.export.sql_dialects import Dialect, find_dialect
from cleartree.text import Names, class_labels, column_names, positive_class
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.schema import Label
from cleartree.tree.segments import segment_numbers

_MOST_BLENDED_CLASSES = 1600
"""A blend takes a column for each class, and PostgreSQL allows 1,664."""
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
    model, database = model_of(model), find_dialect(dialect)
    tree, place = model.tree, wanted_class(model, output, positive)
    classes = class_labels(model, class_names)
    predicates = Predicates(tree, column_names(tree.schema, feature_names), database)
    forks = Forks(tree, heaviest=output == "segment")
    blend = Blend(tree, forks, predicates) if any(forks.spreads) else None

    def expression(answers: list[Any], literal: Callable[[Any], str], blended: str | None) -> str:
        written = cache(literal)
        cases = _cases(forks, predicates, lambda node: written(answers[node]))
        return cases if blended is None else f"COALESCE({cases},\n{blended})"

    if output == "segment":
        sql = expression(segment_numbers(tree, positive_class(model, positive)).tolist(), str, None)
    elif classes and output == "prediction":
        if blend and len(classes) > _MOST_BLENDED_CLASSES:
            raise InputError(
                f"SQL can blend at most {_MOST_BLENDED_CLASSES:,} classes, and this tree has "
                f"{len(classes):,}. A CART tree blends none."
            )
        labels = _class_literals(classes, database)
        blended = blend.top_class(labels) if blend else None
        sql = expression(tree.predicted_class.tolist(), labels.__getitem__, blended)
    else:
        values = tree.value[:, place or 0]
        sql = expression(values.tolist(), database.real, blend.total(values) if blend else None)
        sql = f"CAST({sql} AS FLOAT8)" if database.name == "postgres" else sql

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


def _cases(forks: Forks, predicates: Predicates, answer: Callable[[int], str]) -> str:
    """Nested CASEs, which give NULL for a row that a blank spreads."""
    if not forks.ways[0]:
        return answer(0)
    lines = ["CASE"]
    # A line, or a way still to write with its indent and the predicates that lead to it.
    stack: list[str | tuple[Way, str, list[str]]] = ["END"]

    def open_test(node: int, indent: str, leading: list[str]) -> None:
        *earlier, last = forks.ways[node]
        if forks.spreads[node]:
            blank = " AND ".join([*leading, predicates.blank(last.condition)])
            lines.append(f"{indent}WHEN {blank} THEN NULL")
        stack.append((last, indent, leading))
        for way in reversed(earlier):
            stack.append((way, indent, [*leading, predicates.takes(way.condition)]))

    open_test(0, "  ", [])
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            lines.append(item)
            continue
        way, indent, leading = item
        start = f"{indent}WHEN {' AND '.join(leading)} THEN" if leading else f"{indent}ELSE"
        if way.ends:
            lines.append(f"{start} {answer(way.node)}")
        elif leading and forks.nesting[way.node] < predicates.dialect.deepest_case:
            lines.append(f"{start} CASE")
            stack.append(f"{indent}END")
            open_test(way.node, indent + "  ", [])
        else:
            open_test(way.node, indent, leading)
    return "\n".join(lines)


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
        raise InputError(f"table must be a name such as members or sales.members, not {table!r}.")
    while alias in map(str.lower, predicates.names):
        alias += "_"
    source = predicates.dialect.identifier(*map(str, parts))
    return f"SELECT *, {sql} AS {alias}\nFROM {source}"
