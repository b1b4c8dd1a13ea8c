"""A column as its distinct texts, so that each is judged once, however many rows hold it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.names import quoted
from cleartree.io import cells
from cleartree.io.cells import Arrow, Mask, Rows, among
from cleartree.io.notes import Note, NoteKind
from cleartree.io.numbers import Floats, either_way
from cleartree.io.options import ReadOptions
from cleartree.tree.schema import Column

_MOST_EXAMPLES = 10


@dataclass
class Context:
    """What the columns of one file share."""

    options: ReadOptions
    lines: Rows
    delimiter: str = ","
    decimals: set[str] = field(default_factory=set)
    """The decimal marks that columns have proved to use; `orders` is the same for dates."""
    orders: set[str] = field(default_factory=set)
    complete: bool = False
    """Whether every column has had its say."""

    def missing_numbers(self) -> Floats:
        missing = self.options.missing
        return either_way(pa.array(missing, pa.string())) if missing else np.zeros(0)


@dataclass(frozen=True)
class Untyped:
    name: str
    cells: Arrow
    model: Column | None = None
    categorical: bool = False
    stored_numbers: frozenset[str] = frozenset()
    counts: Rows | None = None
    """If the cells are examples from a longer column: how many each stands for, and its line."""
    lines: Rows | None = None


class Spellings:
    """A column's distinct texts, and which of them each row holds."""

    def __init__(self, column: Untyped, context: Context) -> None:
        self.column, self.context = column, context
        self.notes: list[Note] = []
        encoded = pc.dictionary_encode(column.cells)
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        self.texts, codes = encoded.dictionary.cast(pa.large_string()), encoded.indices
        tidy = cells.normalized(pc.replace_substring(cells.trimmed(self.texts), "\xa0", " "), "NFC")
        if column.model and column.model.categories:  # A model may tell "x " from "x".
            known = frozenset(map(cells.cell_text, column.model.categories))
            tidy = pc.if_else(among(self.texts, known), self.texts, tidy)
        self.untouched = tidy.equals(self.texts)
        if not self.untouched:
            again = pc.dictionary_encode(tidy)
            self.texts, codes = again.dictionary, again.indices.take(codes)
        self.codes = np.asarray(codes)
        self.counts = np.bincount(self.codes, column.counts, len(self.texts)).astype(np.int64)
        self.lower = pc.utf8_lower(cells.normalized(self.texts))
        declared = frozenset(word.lower() for word in context.options.missing)
        self.blank = among(pc.utf8_lower(self.texts), cells.ALWAYS_BLANK | declared)
        self.no_value = self.blank | among(self.lower, cells.BLANK_AMONG_VALUES)

    def line(self, text: int) -> int:
        lines = self.context.lines if self.column.lines is None else self.column.lines
        return int(lines[np.argmax(self.codes == text)])

    def cell(self, text: int) -> str:
        return f"has {quoted(self.texts[text])} in column {quoted(self.column.name)}"

    def count(self, chosen: Mask) -> int:
        return int(self.counts[chosen].sum())

    def spread(self, values: Any) -> Any:
        return values[self.codes]

    def note(self, kind: NoteKind, chosen: Mask) -> None:
        if chosen.any():
            examples = tuple(self.texts.filter(chosen)[:_MOST_EXAMPLES].to_pylist())
            self.notes.append(Note(kind, self.column.name, self.count(chosen), examples))
