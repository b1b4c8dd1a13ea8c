"""A column as its distinct texts, so that each is judged once, however many rows hold it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.names import quoted
from cleartree.io import cells
from cleartree.io.cells import Arrow, Mask, Places, Rows, among
from cleartree.io.errors import ReadError
from cleartree.io.notes import Note, NoteKind
from cleartree.io.numbers import Floats, either_way
from cleartree.io.options import ReadOptions
from cleartree.io.targets import blank_targets
from cleartree.tree.schema import Column, Kind

MOST_EXAMPLES = 10


@dataclass
class Context:
    """What the columns of one table share while they are typed."""

    options: ReadOptions
    places: Places
    delimiter: str = ","
    decimals: set[str] = field(default_factory=set)
    """The decimal marks that columns have proved to use; `orders` is the same for dates."""
    orders: set[str] = field(default_factory=set)
    settled: dict[tuple[str, str], str] = field(default_factory=dict)
    """By a column's name and "decimal", "date_order" or "unit": how it was found to be written."""
    complete: bool = False
    """Whether all columns have been tried, so that `decimals` and `orders` are final."""

    def missing_numbers(self) -> Floats:
        missing = self.options.missing
        return either_way(pa.array(missing, pa.string())) if missing else np.zeros(0)

    def known(self, column: str, keyword: str) -> str | None:
        """A column's "decimal" or "date_order", if the options or its other rows have set it."""
        return getattr(self.options, keyword) or self.settled.get((column, keyword))


@dataclass(frozen=True)
class Untyped:
    """A column's cells, and what is known of its type."""

    name: str
    cells: Arrow
    model: Column | None = None
    categorical: bool = False
    kind: Kind | None = None
    """Numbers or dates, if a model, a header or a sample of the rows says so."""
    unused: bool = False
    """If so, its cells cause no error or note."""
    is_target: bool = False
    stored_numbers: frozenset[str] = frozenset()
    counts: Rows | None = None
    """If the cells are the distinct ones of a longer column, how many each stands for."""


class Spellings:
    """A column's distinct texts, and which of them each row holds."""

    def __init__(self, column: Untyped, context: Context) -> None:
        self.column, self.context = column, context
        self.notes: list[Note] = []
        self.texts, self.codes = cells.distinct_texts(column.cells)
        tidy = cells.normalized(pc.replace_substring(cells.trimmed(self.texts), "\xa0", " "), "NFC")
        if column.model and column.model.categories:  # A model may tell "x " from "x".
            known = frozenset(map(cells.cell_text, column.model.categories))
            tidy = pc.if_else(among(self.texts, known), self.texts, tidy)
        self.untouched = tidy.equals(self.texts)
        if not self.untouched:
            self.texts, again = cells.distinct_texts(tidy)
            self.codes = again[self.codes]
        self.counts = np.bincount(self.codes, column.counts, len(self.texts)).astype(np.int64)
        self.lower = pc.utf8_lower(cells.normalized(self.texts))
        declared = frozenset(word.lower() for word in context.options.missing)
        self.blank = among(pc.utf8_lower(self.texts), cells.ALWAYS_BLANK | declared)
        if column.is_target and not column.categorical:
            blank = self.blank | blank_targets(self.texts, self.lower)
            if column.model or (~blank).sum() > 1:  # Beside one class, a dash is the other.
                self.blank = blank
        self.no_value = self.blank | among(self.lower, cells.BLANK_AMONG_VALUES)

    def row(self, text: int) -> int:
        """The first row that holds one of the texts."""
        return int(np.argmax(self.codes == text))

    def error(self, text: int, *fault: object, kind: type[ReadError] = ReadError) -> ReadError:
        """An error about the first cell that holds one of the texts."""
        places, row, name = self.context.places, self.row(text), self.column.name
        cell = f"has {quoted(self.texts[text])} in column {quoted(name)}, "
        return kind.on_line(places.lines[row], cell, *fault, column=name, file=places.files[row])

    def count(self, chosen: Mask) -> int:
        return int(self.counts[chosen].sum())

    def spread(self, values: Any) -> Any:
        return values[self.codes]

    def note(self, kind: NoteKind, chosen: Mask) -> None:
        if chosen.any():
            examples = tuple(self.texts.filter(chosen)[:MOST_EXAMPLES].to_pylist())
            self.notes.append(Note(kind, self.column.name, self.count(chosen), examples))
