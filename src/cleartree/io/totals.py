"""Rows that sum up other rows."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleartree.io.cells import (
    Arrow,
    Mask,
    Rows,
    bytes_within,
    filled,
    is_text,
    is_word,
    matches,
    may_hold,
    normalized,
    trimmed,
)
from cleartree.io.header import HEAD_ROWS
from cleartree.io.numbers import parse_numbers, plain_decimals, whole_numbers

_TOTAL = (
    r"(grand |sub-?)?totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|zwischensumme|totaal"
    r"|totale|summa|suma|razem|celkem|összesen|yhteensä|i alt|итого|всего|[σ∑]"
    r"|[合总小共總]\s*[计計]|总和|汇总"
)
_STEMS = (
    r"(?i)tota|sum|gesamt|ergebnis|average|mean|mittelwert|durchschnitt|moyenne|razem|celkem"
    r"|összesen|yhteensä|i alt|итого|всего|[σ∑计計总均]"
)
_SURE = rf"(?i)\s*({_TOTAL})\s*[:：]?\s*"
_POSSIBLE = (
    r"(?i)\s*(.* (total|ergebnis)|(total|summe) .*|.*[汇小合][总计]|average|mean|mittelwert"
    rf"|durchschnitt|moyenne|平均值?|{_TOTAL})\s*[:：]?\s*"
)


def total_rows(columns: list[Arrow], rows: Mask) -> Rows:
    """Rows whose figures add up other rows, and a last row that holds only "Total" and figures.

    The word alone is not enough, since it can be a category or a firm's name.
    """
    kept = np.flatnonzero(rows)
    if len(kept) < 3 or len(columns) < 2:
        return kept[:0]
    labelled = np.zeros(len(rows), dtype=bool)
    for column in filter(is_text, columns[:3]):
        if not bytes_within(column, " ", "9") and may_hold(column, _STEMS):
            labelled |= matches(column, _POSSIBLE) & rows
    if labelled.sum() * 2 > len(kept):
        return kept[:0]
    last = kept[-1]
    words = [text for c in columns if is_text(c) and is_word(text := c[last].as_py().strip())]
    sure = any(matches(c.slice(int(last), 1), _SURE)[0] for c in columns if is_text(c))
    candidates = np.flatnonzero(labelled)
    if not labelled[last] and (sure or not words):
        candidates = np.append(candidates, last)
    if not len(candidates):
        return candidates

    summed = rows.copy()
    summed[candidates] = False
    hits, misses = np.zeros((2, len(candidates)), dtype=int)
    for values in _figures(columns):
        own = values[candidates]
        agrees = _adds_up(values, summed, candidates, labelled[candidates])
        hits += agrees & (own != 0)
        misses += ~agrees & ~np.isnan(own)
        if misses.all() and not labelled.any() and not sure:
            break
    outright = np.any([matches(c.take(candidates), _SURE) for c in columns if is_text(c)], axis=0)
    found = (hits > 0) & (hits + outright > misses)
    if not labelled[last] and not sure and candidates[-1] == last:
        # With no label to go by, every figure must agree, and the text columns be empty.
        found[-1] = hits[-1] > 1 and not misses[-1] and len(kept) > 5
    if sure and len(words) == 1 and labelled.sum() <= 1 + found[:-1].sum():
        found[-1] = True
    return np.asarray(candidates[found])


def _figures(columns: list[Arrow]) -> Iterator[NDArray[np.float64]]:
    for column in columns:
        if not is_text(column):
            yield np.asarray(column)
        elif (whole := whole_numbers(column)) is not None:
            yield whole.astype(np.float64)
        elif decimals := plain_decimals(column, ".,"):
            yield decimals[0]
        elif not all(map(is_word, trimmed(column[:HEAD_ROWS]).to_pylist())):
            texts = pc.unique(column)
            plain = pc.utf8_lower(normalized(trimmed(texts)))
            readings = parse_numbers(plain).values.values()
            values = min(readings, key=lambda reading: np.isnan(reading).sum())
            if np.isfinite(values).sum() * 2 >= filled(texts).sum():
                yield values[np.asarray(pc.index_in(column, texts))]


def _adds_up(values: NDArray[np.float64], summed: Mask, at: Rows, labelled: Mask) -> Mask:
    """Whether the figure in each row `at` is the sum or mean of the `summed` rows it covers."""
    known = summed & np.isfinite(values)
    with np.errstate(all="ignore"):
        starts = np.append(0, at)
        sums = np.add.reduceat(np.where(known, values, 0), starts)[:-1].cumsum()
        counts = np.searchsorted(np.flatnonzero(known), at)
        agrees = np.zeros(len(at), dtype=bool)
        for total, count in (sums, counts), (np.diff(sums, prepend=0), np.diff(counts, prepend=0)):
            agrees |= np.isclose(values[at], total, rtol=1e-4, atol=0) & (count > 1)
        if not counts[0]:  # Statistical tables put the total first.
            agrees[0] = labelled[0] and np.isclose(values[at[0]], values[known].sum(), 1e-4, 0)
        alone = len(at) <= 2  # Among many rows called "average", one may well equal the mean.
        is_mean = np.isclose(values[at], sums / counts, 1e-4, 0)
        return np.asarray(agrees | (alone & labelled & is_mean))
