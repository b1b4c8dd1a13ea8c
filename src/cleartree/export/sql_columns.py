"""How SQL reads a column, whatever type the database gives it, and spells its categories."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from cleartree.data.labels import codes_among, is_boolean
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.export.sql_dialects import Dialect
from cleartree.tree.schema import UNSEEN, Column, Kind, Label

_BOOLEANS = {"false": 0.0, "true": 1.0}


class ColumnExpression(NamedTuple):
    value: str
    """An expression that is NULL for a blank."""
    literals: list[list[str]]
    """For each category, what `value` can equal."""
    when: str = ""
    """A test of the column's type in the database. The last expression of a column has none."""
    takes_list: bool = True
    """False if `IN` would be a type error for some of the types that `when` rules out."""


def column_expressions(column: Column, name: str, dialect: Dialect) -> list[ColumnExpression]:
    """The ways to read the column called `name`. The first that suits its type applies."""
    categories, identifier = column.categories, dialect.identifier(name)
    has_text = any(isinstance(label, str) for label in categories)
    if column.duration and (has_text or not dialect.as_seconds):
        raise InputError(
            f"Column {quoted(name)} holds durations, which {dialect.name} can't test as this tree "
            "does. Make it a number, such as seconds, and fit again."
        )
    if column.kind in (Kind.DATE, Kind.DATETIME):
        template = dialect.as_day if column.kind is Kind.DATE else dialect.as_moment
        return [ColumnExpression(template.format(identifier), [])]
    if column.kind is Kind.NUMBER and not column.duration:
        return [ColumnExpression(dialect.as_number.format(identifier), [])]

    numbers = _numbers(categories)
    by_number = _by_number(column, identifier, numbers, dialect)
    if column.duration or (numbers and not has_text):
        return [by_number]
    found = _by_text(categories, identifier, dialect)
    if numbers and dialect.is_number:
        found.insert(0, by_number._replace(when=dialect.is_number.format(identifier)))
    return found


def _numbers(categories: tuple[Label, ...]) -> dict[float, int]:
    """The code of each number that is a category. Empty if a float64 would merge some."""
    candidates = []
    for label in categories:
        with suppress(ValueError, OverflowError):
            candidates.append(float(label))
    candidates = [*filter(math.isfinite, candidates)]
    # Beside a fraction, whole numbers come from a float column, whose text has an exponent.
    if any(abs(number) >= 2**53 for number in candidates) and (
        float not in map(type, categories) or not set(categories) <= set(candidates)
    ):
        return {}
    words = {str(label).lower(): code for code, label in enumerate(categories)}
    codes = zip(candidates, codes_among(categories, candidates), strict=True)
    numbers = {number: words[word] for word, number in _BOOLEANS.items() if word in words}
    numbers |= {number: code for number, code in codes if code != UNSEEN}
    for number, code in list(numbers.items()):
        if number % 1 and float(np.float32(number)) == number:  # A float32's text is shorter.
            numbers.setdefault(float(str(np.float32(number))), code)
    return numbers


def _by_number(
    column: Column, identifier: str, numbers: dict[float, int], dialect: Dialect
) -> ColumnExpression:
    """Reads the number that a value is or spells. A plain cast would fail on a word, or give 0."""
    word = f"COALESCE(LOWER({dialect.as_string.format(identifier)}), 'nan')"
    whens = "".join(f" WHEN '{w}' THEN {n:.0f}" for w, n in _BOOLEANS.items() if n in numbers)
    unseen = next(number for number in count(-1, -1) if number not in numbers)
    other = dialect.as_seconds.format(identifier) if column.duration else unseen
    no_number = f"CASE {word} WHEN 'nan' THEN NULL{whens} ELSE {other} END"
    literals = _by_code(numbers, len(column.categories), dialect.number)
    return ColumnExpression(
        f"COALESCE({dialect.try_number.format(identifier)}, {no_number})", literals
    )


def _by_text(
    categories: tuple[Label, ...], identifier: str, dialect: Dialect
) -> list[ColumnExpression]:
    text, spellings = dialect.as_text.format(identifier), _spellings(categories)
    if not any(isinstance(label, str) for label in categories) and dialect.name != "mysql":
        text = f"NULLIF(LOWER({text}), 'nan')"
    literals = _by_code(spellings, len(categories), dialect.category)
    found = [ColumnExpression(text, literals)]
    # CHAR(n) pads its values with spaces. Spark pads a literal to match, but only beside a bare
    # column. PostgreSQL drops the padding in a cast, though its clients are sent it.
    if dialect.name == "spark":
        found.insert(
            0,
            ColumnExpression(
                identifier, literals, f"typeof({identifier}) = 'string'", takes_list=False
            ),
        )
    elif dialect.name == "postgres" and any(str(label).endswith(" ") for label in categories):
        trimmed = {s.rstrip(" "): code for s, code in spellings.items()}
        literals = _by_code(trimmed, len(categories), dialect.category)
        found.insert(
            0, ColumnExpression(text, literals, f"pg_typeof({identifier}) = 'bpchar'::regtype")
        )
    return found


def _spellings(categories: tuple[Label, ...]) -> dict[str, int]:
    """The code of each text that a category can become when a database casts it."""
    texts = {label: code for code, label in enumerate(categories) if isinstance(label, str)}
    others = []
    for label in categories:
        if is_boolean(label):
            word = str(label).lower()
            others += [word, word.title(), word.upper(), f"{_BOOLEANS[word]:.0f}"]
            others += [str(_BOOLEANS[word])]
        elif not isinstance(label, str):
            others += [str(label), f"{label}.0"] if isinstance(label, int) else [repr(label)]
        elif re.fullmatch(r"\d{4}-\d\d-\d\d", label):  # a date that was made a category
            texts.setdefault(f"{label} 00:00:00", texts[label])
    texts |= zip(others, codes_among(categories, others), strict=True)
    return texts


def _by_code(codes: dict[Any, int], size: int, literal: Callable[[Any], str]) -> list[list[str]]:
    literals: list[list[str]] = [[] for _ in range(size)]
    for value, code in codes.items():
        literals[code].append(literal(value))
    return literals
