"""What a column of text cells holds, in a form that adds up over pieces and stays small."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.io.cells import Arrow, Rows, cell_text, is_text

MOST_SPELLINGS = 50_000
"""Up to so many different texts, all are kept."""
_THINNED = 2_000
_NUMBERS = 50
_DIGITS_ALIKE = np.frombuffer(bytes(range(256)).replace(b"012345678", b"9" * 9), np.uint8)


@dataclass(frozen=True)
class Examples:
    texts: Arrow
    """In the order in which they first appear."""
    counts: Rows
    places: Rows
    """Where each first appears."""
    complete: bool = True
    """If not, each text stands for others like it."""
    parsed: bool = False
    """Whether some piece holds the column as numbers, and no longer has its text."""

    @classmethod
    def of_cells(cls, cells: Arrow, places: Rows, decimal: str) -> "Examples":
        if not is_text(cells):
            return _of_numbers(np.asarray(cells), places, decimal)
        return _distinct(cells, None, places, True, False)

    @classmethod
    def merged(cls, parts: Sequence["Examples"]) -> "Examples":
        return _distinct(
            pa.concat_arrays([part.texts for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.places for part in parts]),
            all(part.complete for part in parts),
            any(part.parsed for part in parts),
        )


def _codes(texts: Arrow) -> tuple[Arrow, Rows]:
    encoded = pc.dictionary_encode(texts)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.dictionary.cast(pa.large_string()), np.asarray(encoded.indices)


def _distinct(
    cells: Arrow, counts: Rows | None, places: Rows, complete: bool, parsed: bool
) -> Examples:
    texts, codes = _codes(cells)
    first = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    totals, places = np.bincount(codes, counts).astype(np.int64), places[first]
    if len(texts) <= (MOST_SPELLINGS if complete else _THINNED):
        return Examples(texts, totals, places, complete, parsed)
    kept, totals = _thinned(texts, totals)
    return Examples(texts.take(kept), totals, places[kept], False, parsed)


def _thinned(texts: Arrow, counts: Rows) -> tuple[Rows, Rows]:
    """Which texts to keep, and the cells that each then stands for.

    Every shape of text has its turn, so one fraction, code or word among a million numbers stays.
    """
    shapes = _shapes(texts)
    sizes, cells = np.bincount(shapes), np.bincount(shapes, counts).astype(np.int64)
    shuffled = np.random.default_rng(0).permutation(len(shapes))
    by_shape = shuffled[np.argsort(shapes[shuffled], kind="stable")]
    turns = np.arange(len(shapes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    chosen = np.lexsort((-cells[shapes[by_shape]], turns))[:_THINNED]
    chosen = chosen[np.argsort(by_shape[chosen])]
    own = shapes[by_shape[chosen]]
    each, rest = np.divmod(cells[own], np.bincount(own)[own])
    return by_shape[chosen], each + (turns[chosen] < rest)


def _shapes(texts: Arrow) -> Rows:
    """A number that texts share if they differ only in their digits, a leading zero aside."""
    _, ends, joined = texts.buffers()
    given = np.frombuffer(joined, np.uint8)
    alike = pa.py_buffer(_DIGITS_ALIKE[given])
    shapes = pa.Array.from_buffers(texts.type, len(texts), [None, ends, alike], offset=texts.offset)
    return np.asarray(
        2 * _codes(shapes)[1].astype(np.int64) + np.asarray(pc.starts_with(texts, "0"))
    )


def _of_numbers(numbers: Arrow, places: Rows, decimal: str) -> Examples:
    """Spelled again, so that the other pieces' texts are judged beside them."""
    blank = np.isnan(numbers)
    known = np.flatnonzero(~blank) if blank.any() else np.arange(min(len(numbers), _NUMBERS))
    fraction = int((numbers > np.floor(numbers)).argmax())
    rows = np.union1d(known[:_NUMBERS], known[:0] if blank[fraction] else [fraction])
    # A fourth decimal keeps 1.234 from passing for a thousand and more.
    spelled = [cell_text(number) for number in numbers[rows].tolist()]
    texts = [(text + "0" * (text[-4:-3] == ".")).replace(".", decimal) for text in spelled]
    each, rest = divmod(len(numbers) - int(blank.sum()), max(len(rows), 1))
    counts = each + (np.arange(len(rows)) < rest)
    if blank.any():
        texts, rows = [*texts, ""], np.append(rows, blank.argmax())
        counts = np.append(counts, blank.sum())
    return _distinct(pa.array(texts, pa.large_string()), counts, places[rows], False, True)
