"""A table together with where it came from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cleartree.io.notes import Note

if TYPE_CHECKING:
    import pandas as pd

    from cleartree.io.cells import Places


@dataclass(frozen=True)
class Source:
    table: pd.DataFrame
    name: str
    """The file's name, with the sheet's if there was a choice."""
    line: Callable[[int], int]
    """The file's line or the sheet's row (from 1) of a row of the table (from 0)."""
    cells: Callable[[], list[tuple[str, Any]]]
    """Each column's heading and own cells: an Arrow array, or a list of a workbook's values."""
    notes: list[Note] = field(default_factory=list)
    delimiter: str = ","
    decimal: str = "."
    file: Callable[[int], str] | None = None
    """The file of a row, if the table joins several."""
    index: dict[str, Any] = field(default_factory=dict)
    """The levels of pandas' unnamed index. They are no features, but tell written rows apart."""

    @classmethod
    def of(cls, table: pd.DataFrame, places: Places, cells: list[tuple[str, Any]]) -> Source:
        """A source that has no name yet."""
        file = places.files.item if any(places.files[:1]) else None
        return cls(table, "", places.lines.item, cells.copy, file=file)
