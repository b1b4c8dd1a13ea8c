"""What the columns and the target of a tree are."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Label = str | int | float | bool
"""A category or a class, with the type that it had in the user's table."""

EPOCH = datetime(1970, 1, 1)
MICROSECONDS_A_DAY = 86_400_000_000


class Kind(StrEnum):
    """How a column is encoded as a number, and so how it is tested. A blank is always NaN."""

    NUMBER = "number"
    DATE = "date"
    """Whole days since 1970; a time of day is dropped."""
    DATETIME = "datetime"
    """Whole microseconds since 1970, in UTC if the values have a time zone."""
    NOMINAL = "nominal"
    """The position in `categories`; `UNSEEN` for any other value."""
    ORDERED = "ordered"
    """The position in `categories`, cut like a number; any other value counts as blank."""


UNSEEN = -1


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = Kind.NUMBER
    categories: tuple[Label, ...] = ()
    has_blanks: bool = False
    """Whether the training rows had a blank here."""
    whole: bool = False
    """Whether it held only whole numbers and is cut midway, so that 0.5 can read `<= 0`, `>= 1`."""
    duration: bool = field(default=False, compare=False)
    """Whether it held durations. They are encoded as seconds, so only the SQL export needs this."""

    def moment(self, encoded: float) -> datetime:
        """The point in time that a value of a date or datetime column stands for."""
        unit = MICROSECONDS_A_DAY if self.kind is Kind.DATE else 1
        return EPOCH + timedelta(microseconds=math.floor(encoded) * unit)


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    classes: tuple[Label, ...] | None
    """Sorted; None for regression."""
    target: str | None = None
    named: bool = True
    """False if the training table had no names: they are then x0, x1, ... and match by position."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def all_numbers(self) -> bool:
        return all(column.kind is Kind.NUMBER for column in self.columns)

    @cached_property
    def class_array(self) -> NDArray[Any] | None:
        """The classes in the array type that holds them as they are."""
        if self.classes is None:
            return None
        kinds = {type(label) for label in self.classes}
        array = np.array(self.classes, object)
        plain = np.array(self.classes) if len(kinds) == 1 and str not in kinds else array
        return plain if plain.tolist() == array.tolist() else array


def label_order(label: Label) -> tuple[bool, Any]:
    """A sort key: numbers before text."""
    return isinstance(label, str), label
