"""Choosing a column's type: by a quick way, by the model's schema, or by its spellings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.labels import is_boolean
from cleartree.io import cells
from cleartree.io.bands import MOST_BANDS, band_order, non_answers
from cleartree.io.categories import commonest_spellings, known_categories
from cleartree.io.cells import Mask, among, cell_text, matches
from cleartree.io.dates import are_seasons, iso_moments, may_lack_years, parse_dates
from cleartree.io.durations import are_durations, parse_durations
from cleartree.io.long_text import TEXT, as_keys, is_plain_text
from cleartree.io.notes import Note, NoteKind
from cleartree.io.numbers import CODE, narrowed, parse_numbers, plain_decimals, whole_numbers
from cleartree.io.readings import (
    DURATION,
    FALSE,
    TRUE,
    as_booleans,
    as_dates,
    as_durations,
    as_numbers,
    in_own_unit,
    numbers_and_units,
    refuse,
)
from cleartree.io.spellings import MOST_EXAMPLES, Context, Spellings, Untyped
from cleartree.tree.schema import Kind, Label

_FEW = 10


def type_column(column: Untyped, context: Context) -> tuple[Any, list[Note]]:
    """The column's values, ready for a DataFrame, and what was done to them."""
    raw, missing = column.cells, context.options.missing
    numeric = not column.categorical and column.kind in (None, Kind.NUMBER)
    dated = not column.categorical and column.kind in (None, Kind.DATE, Kind.DATETIME)
    if numeric and (found := _plain_numbers(column, context)):
        return found
    if not cells.is_text(raw):
        raw = cells.as_text(raw)
        column = replace(column, cells=raw, stored_numbers=frozenset(raw.to_pylist()))
    elif dated and not missing and (moments := iso_moments(raw)) is not None:
        return moments, []
    plain = not column.kind and not column.is_target and is_plain_text(raw)
    if plain and not missing and (keys := as_keys(raw)) is not None:
        return keys, []
    spellings = Spellings(column, context)
    if column.categorical or plain:
        typed = _as_text(spellings)
    elif column.kind is None:
        typed = _guess(spellings)
    elif numeric:
        typed = _known_numbers(spellings)
    elif dated:
        typed = spellings.spread(as_dates(spellings))
    else:
        typed = _as_categories(spellings, column.model.categories if column.model else ())
    return typed, spellings.notes


def _plain_numbers(column: Untyped, context: Context) -> tuple[Any, list[Note]] | None:
    """The values and notes of a column of plain numbers, found quickly; None for any other."""
    raw, name = column.cells, column.name
    if column.counts is not None or (name, "unit") in context.settled:
        return None
    values: Any = whole_numbers(raw) if cells.is_text(raw) else np.array(raw)
    if values is None:
        if not (found := plain_decimals(raw, context.known(name, "decimal") or ".,")):
            return None
        values, context.settled[name, "decimal"] = found
        if not context.complete:
            context.decimals.add(found[1])
    if context.options.missing:
        values = np.where(np.isin(values, context.missing_numbers()), np.nan, values)
    if values.dtype.kind != "f":
        return values, []
    words = raw.filter(blank) if (blank := np.isnan(values)).any() else raw[:0]
    words = words.filter(cells.filled(words))
    examples = tuple(map(cell_text, pc.unique(words)[:MOST_EXAMPLES].to_pylist()))
    return narrowed(values), [Note(NoteKind.BLANKS, name, len(words), examples)] * bool(examples)


def _codes(spellings: Spellings) -> Mask:
    """The texts such as 007 that make a column text, though it may be all digits."""
    present = ~spellings.no_value
    code = matches(spellings.lower, CODE) & present
    if not (code & ~among(spellings.texts, spellings.column.stored_numbers)).any():
        return np.zeros_like(code)
    fractions = matches(spellings.lower, r"-?\d+[.,]\d+") & present
    return code & (spellings.count(fractions) * 2 < spellings.count(present))


def _guess(spellings: Spellings) -> Any:
    present = ~spellings.no_value
    if not present.any():
        return spellings.spread(np.full(len(present), np.nan))
    if (booleans := as_booleans(spellings)) is not None:
        return booleans
    if not cells.may_hold(spellings.lower, r"\d|inf"):
        return _as_text(spellings)
    if (codes := _codes(spellings)).any():
        spellings.note(NoteKind.CODES, codes)
        return _as_text(spellings)
    numbers = in_own_unit(spellings)
    present = ~spellings.no_value
    numeric = numbers.valid & present
    if _are_bands(spellings, numeric):
        return _as_text(spellings)
    if _mostly(spellings, numeric) and _are_quantities(spellings, numeric):
        return spellings.spread(narrowed(as_numbers(spellings, numbers)))
    readings = parse_dates(spellings.lower)
    dated = np.any([~np.isnat(reading) for reading in readings.values()], axis=0) & present
    if dated.any() and _are_dates(spellings) and _mostly(spellings, dated):
        return spellings.spread(as_dates(spellings))
    timed = ~np.isnat(parse_durations(spellings.lower)) & present
    if _mostly(spellings, timed):
        stored = among(spellings.texts.filter(timed), spellings.column.stored_numbers)
        if are_durations(spellings.lower.filter(timed), stored):
            return spellings.spread(as_durations(spellings))
    if spellings.count(numeric) * 2 > spellings.count(present):
        spellings.note(NoteKind.MIXED, present & ~numeric)
    return _as_text(spellings)


def _are_bands(spellings: Spellings, numeric: Mask) -> bool:
    """Whether a few numbers stand among bands, as in `< 1 year`, `2 years` and `10+ years`."""
    texts = spellings.lower.filter(~spellings.no_value)
    few = 0 < numeric.sum() <= 2 * _FEW and len(texts) <= MOST_BANDS
    return bool(few and band_order(texts.to_pylist()))


def _are_quantities(spellings: Spellings, numeric: Mask) -> bool:
    """A few numbers with an unusual unit are names, if they are classes or stand beside others."""
    if numeric.sum() > 2 * _FEW or parse_numbers(spellings.lower.filter(numeric)).valid.all():
        return True
    others = ~(numeric | spellings.no_value | among(spellings.lower, cells.UNKNOWN_WORDS))
    return bool(numeric.sum() > 1 and not others.any() and not spellings.column.is_target)


def _are_dates(spellings: Spellings) -> bool:
    """False for texts that only look like a month with its year."""
    texts = spellings.lower.filter(~spellings.no_value)
    if spellings.context.options.date_order != "ymd" and may_lack_years(texts):
        spellings.note(NoteKind.NO_YEAR, ~spellings.no_value)
        return False
    return not are_seasons(texts)


def _mostly(spellings: Spellings, values: Mask) -> bool:
    """Whether the `values` (numbers or dates) are so many that a word among them is an error."""
    if not values.any():
        return False
    words = ~values & ~spellings.no_value
    if not words.any() or among(spellings.lower.filter(words), cells.UNKNOWN_WORDS).all():
        return True
    texts, word_cells, value_cells = (
        spellings.lower.filter(words),
        *map(spellings.count, (words, values)),
    )
    if values.sum() <= _FEW and matches(texts, r"[<>≤≥]=? ?\d+|\d+ ?[\pL+][\pL ]*").all():
        return False  # 1, 2, 2a, 3
    if len(texts) > 2 * _FEW and matches(texts, r"\pL.*\d.*").all():
        return False  # 536365, C536379
    rare = word_cells * 20 <= value_cells or (word_cells == 1 and value_cells > 2)
    remarks = word_cells < value_cells and not matches(texts, r"(?s).*\d.*").any()
    return rare or (int(values.sum()) > _FEW and (remarks or len(texts) * 2 <= _FEW))


def _known_numbers(spellings: Spellings) -> Any:
    """A column that must hold numbers. 007 and TRUE pass only if it is a model that says so."""
    model, unit = spellings.column.model, (spellings.column.name, "unit")
    timed = model and model.duration and matches(spellings.lower, ".*:.*").any()
    if timed or spellings.context.settled.get(unit) == DURATION:
        return spellings.spread(as_durations(spellings))
    if not model:
        if (codes := _codes(spellings)).any():
            refuse(spellings, codes, "numbers")
    elif (booleans := as_booleans(spellings)) is not None:
        return booleans
    return spellings.spread(narrowed(as_numbers(spellings, in_own_unit(spellings))))


def _as_categories(spellings: Spellings, labels: Sequence[Label]) -> Any:
    """Each cell as the one of a model's categories that it spells, or else as it is."""
    found = known_categories(spellings.texts, labels)
    worded = any(isinstance(label, str) and cells.is_word(label) for label in labels)
    values = np.array(spellings.texts.to_pylist(), dtype=object)
    blank = among(spellings.texts, frozenset(non_answers(spellings.column.model, values)))
    _note_new_spellings(spellings, values, found, labels)
    if labels and not any(isinstance(label, str) for label in labels):
        # Categories that are numbers or booleans match by value: 1, 1.0 and TRUE.
        by_value = {label: place for place, label in enumerate(labels)}
        numbers = np.where(matches(spellings.texts, FALSE), 0, numbers_and_units(spellings)[0])
        numbers[matches(spellings.texts, TRUE)] = 1
        found = np.where(found < 0, [by_value.get(n, -1) for n in numbers.tolist()], found)
        values = np.where(np.isnan(numbers), values, numbers)
    values[found >= 0] = [labels[place] for place in found[found >= 0]]
    values[(blank | (spellings.blank if worded else spellings.no_value)) & (found < 0)] = None
    if all(isinstance(label, str) for label in labels):
        return pd.array(pa.array(values, pa.large_string()).take(spellings.codes), dtype=TEXT)
    return pd.Series(values[spellings.codes]).infer_objects().array


def _note_new_spellings(
    spellings: Spellings, texts: Any, found: cells.Rows, labels: Sequence[Label]
) -> None:
    """Note the words that are never spelled as the model has them. Training may have had variants
    too, so those that come beside the model's own spelling are no news."""
    known = np.array([*labels, None], object)[found]
    new = np.flatnonzero((found >= 0) & ~np.isin(found, found[texts == known]))
    new = new[[_is_name(label) for label in known[new]]] if len(new) else new
    if len(new):
        top, count = new[spellings.counts[new].argmax()], int(spellings.counts[new].sum())
        note = Note(NoteKind.RESPELLED, spellings.column.name, count, (texts[top], known[top]))
        spellings.notes.append(note)


def _is_name(label: Label) -> bool:
    return isinstance(label, str) and not is_boolean(label) and any(map(str.isalpha, label))


def _as_text(spellings: Spellings) -> Any:
    blank = spellings.blank
    if spellings.context.options.missing:
        blank = blank | np.isin(
            parse_numbers(spellings.lower).values["."], spellings.context.missing_numbers()
        )
    values = spellings.lower.filter(~spellings.no_value)
    if all(matches(part, r"-?\d+(\.\d+)?").all() for part in (values[:100], values)):
        blank = blank | spellings.no_value
    spellings.note(NoteKind.BLANKS, blank & cells.filled(spellings.texts))
    present = np.flatnonzero(~blank)
    leaders = np.arange(len(blank))
    leaders[present] = present[
        commonest_spellings(spellings.texts.take(present), spellings.counts[present])
    ]
    merged: dict[int, list[int]] = {}
    for i in np.flatnonzero(leaders != np.arange(len(blank))):
        merged.setdefault(leaders[i], []).append(int(i))
    for leader, others in merged.items():
        written = tuple(spellings.texts.take([leader, *others]).to_pylist())
        count = int(spellings.counts[others].sum())
        spellings.notes.append(Note(NoteKind.MERGED, spellings.column.name, count, written))
    if spellings.untouched and not merged and not blank.any():
        return pd.array(spellings.column.cells.cast(pa.large_string()), dtype=TEXT)
    texts = spellings.texts.take(pa.array(leaders, mask=blank))
    return pd.array(texts.take(spellings.codes), dtype=TEXT)
