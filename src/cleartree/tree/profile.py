"""What training saw in each tested column, as shares and round numbers, and no row's value."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ColumnProfile:
    """Rows count alike, whatever their weight. A share that is NaN is not known."""

    rows: int
    """How many rows the shares were taken from."""
    blank: float
    unseen: float = 0.0
    """The share of fresh rows that may be expected to have a new category."""
    shares: tuple[float, ...] = ()
    """Of the values that are not blank, those in each bin. For numbers and dates the bins lie
    below, between and above `edges`, and a last one has the zeros. For categories they are
    `codes`, and a last one has the rest."""
    codes: tuple[int, ...] = ()
    edges: tuple[float, ...] = ()
    """Round numbers near the deciles. A value on an edge is in the bin below it."""
    low: float = -math.inf
    high: float = math.inf
    """Round numbers far outside the values."""
    least: float = 0.0
    """A round number far nearer to zero than any value but zero itself."""
    worth: float = 1.0
    """What a new row counts for as evidence. A check takes it from the `Model`."""


ByColumn = dict[int, ColumnProfile]
"""By the column's place in the schema."""


class Profile:
    """The profiles of a tree's tested columns.

    They are worked out on first use, as that takes longer than fitting a small tree. A pickle or a
    copy gets the profiles, and never the rows that they are made from.
    """

    def __init__(self, columns: ByColumn | Callable[[], ByColumn]) -> None:
        self._columns = columns

    @property
    def columns(self) -> ByColumn:
        if callable(columns := self._columns):
            self._columns = columns = columns()
        return columns

    def __reduce__(self) -> tuple[Any, ...]:
        return Profile, (self.columns,)
