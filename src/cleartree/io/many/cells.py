"""A partition of text files before it is typed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.names import name_key
from cleartree.io.cells import Arrow, is_text, matches
from cleartree.io.many.places import Places
from cleartree.io.notes import Note
from cleartree.io.numbers import whole_numbers

_SAMPLE = 200


@dataclass(frozen=True)
class Cells:
    columns: dict[str, Arrow]
    """Text, or float64 where these rows have nothing but plain numbers and blanks."""
    marks: dict[str, str]
    """The decimal mark of each float64 column."""
    headings: dict[str, str]
    places: Places
    notes: list[Note]
    originals: dict[str, Arrow] = field(default_factory=dict)

    def column(self, name: str) -> Arrow:
        """A column with no heading is not there at all where it is empty."""
        return self.columns[name] if name in self.columns else pa.repeat("", len(self.places.codes))


def join_cells(pieces: Sequence[Cells | None]) -> Cells | None:
    """Several pieces must be all text."""
    parts = [piece for piece in pieces if piece is not None]
    if len(parts) < 2:
        return parts[0] if parts else None
    columns = {}
    for name in dict.fromkeys(name for part in parts for name in part.columns):
        texts = [part.column(name).cast(pa.large_string()) for part in parts]
        chunks = [chunk for text in texts for chunk in getattr(text, "chunks", [text])]
        columns[name] = pa.concat_arrays(chunks)
    headings = {name: text for part in parts[::-1] for name, text in part.headings.items()}
    notes = [note for part in parts for note in part.notes]
    return Cells(columns, {}, headings, Places.joined([part.places for part in parts]), notes)


def parse_plain(
    cells: Cells | None, decimals: str, as_text: Sequence[str], with_originals: bool
) -> Cells | None:
    """Parse the columns of plain numbers, which is far quicker than judging each spelling."""
    if cells is None:
        return None
    columns, marks, kept = dict(cells.columns), dict(cells.marks), set(map(name_key, as_text))
    for name, texts in cells.columns.items():
        if is_text(texts) and name_key(name) not in kept and (found := _numbers(texts, decimals)):
            columns[name], marks[name] = found
    originals = cells.columns if with_originals else {}
    return replace(cells, columns=columns, marks=marks, originals=originals)


def _numbers(texts: Arrow, decimals: str) -> tuple[Arrow, str] | None:
    if (whole := whole_numbers(texts)) is not None:
        return pa.array(whole.astype(np.float64), from_pandas=True), "."
    for mark in decimals:
        plain = rf"(-?(0|[1-9]\d{{0,14}})([{mark}]\d+)?([eE][-+]?\d\d?)?)?"
        # 1.234 alone doesn't show which mark is the decimal one.
        telltale = rf"-?(0[{mark}].*|\d+[{mark}](\d\d?|\d{{4}}.*))"
        start = texts[:_SAMPLE]
        if matches(start, telltale).any() and all(matches(t, plain).all() for t in (start, texts)):
            spelled = texts if mark == "." else pc.replace_substring(texts, mark, ".")
            if pc.any(empty := pc.equal(texts, "")).as_py():
                spelled = pc.if_else(empty, None, spelled)
            return spelled.cast(pa.float64()), mark
    return None
