"""Typing a column of cells. Each distinct text is judged once, however many rows hold it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.files import cells
from cleartree.data.files.categories import commonest_spellings, known_categories
from cleartree.data.files.cells import Arrow, Mask, Rows, among, cell_text, matches
from cleartree.data.files.dates import has_month_names, iso_moments, parse_dates
from cleartree.data.files.long_text import as_keys, is_plain_text
from cleartree.data.files.notes import Note, NoteKind
from cleartree.data.files.numbers import (
    CODE,
    Floats,
    either_way,
    narrowed,
    parse_numbers,
    whole_numbers,
)
from cleartree.data.files.options import ReadOptions, option
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.tree.schema import Column, Kind

# Excel saves its booleans in the language of Windows.
_TRUE, _FALSE = r"(?i:true)|WAHR|VRAI|VERDADERO", r"(?i:false)|FALSCH|FAUX|FALSO"
_FEW = 10


class AmbiguityError(InputError):
    """A column can be read two ways. The file's other columns may yet settle it."""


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


@dataclass(frozen=True)
class Untyped:
    name: str
    cells: Arrow
    model: Column | None = None
    categorical: bool = False
    stored_numbers: frozenset[str] = frozenset()


def type_column(column: Untyped, context: Context) -> tuple[Any, list[Note]]:
    """The column's values, ready for a DataFrame, and what was done to them."""
    kind = column.model.kind if column.model else None
    raw, missing = column.cells, context.options.missing
    if not column.categorical and kind in (None, Kind.NUMBER):
        values: Any = whole_numbers(raw) if cells.is_text(raw) else np.array(raw)
        if values is not None:
            if missing:
                values = np.where(np.isin(values, _missing_numbers(context)), np.nan, values)
            return narrowed(values) if values.dtype.kind == "f" else values, []
    if not cells.is_text(raw):
        raw = pa.array([cell_text(value) for value in raw.to_pylist()], pa.large_string())
        column = Untyped(
            column.name, raw, column.model, column.categorical, frozenset(raw.to_pylist())
        )
    elif not (kind or column.categorical or missing) and (moments := iso_moments(raw)) is not None:
        return moments, []
    plain = not kind and is_plain_text(raw)
    if plain and not missing and (keys := as_keys(raw)) is not None:
        return keys, []
    spellings = _Spellings(column, context)
    if column.model:
        typed = spellings.by_model(column.model)
    else:
        typed = spellings.as_text() if column.categorical or plain else spellings.guess()
    return typed, spellings.notes


def _missing_numbers(context: Context) -> Floats:
    return either_way(pa.array(context.options.missing, pa.string()))


class _Spellings:
    """A column as its distinct texts, and which of them each row holds."""

    def __init__(self, column: Untyped, context: Context) -> None:
        self.column, self.context = column, context
        self.notes: list[Note] = []
        encoded = pc.dictionary_encode(column.cells)
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        self.texts, codes = encoded.dictionary.cast(pa.large_string()), encoded.indices
        tidy = cells.normalized(pc.replace_substring(cells.trimmed(self.texts), "\xa0", " "), "NFC")
        self.untouched = tidy.equals(self.texts)
        if not self.untouched:
            again = pc.dictionary_encode(tidy)
            self.texts, codes = again.dictionary, again.indices.take(codes)
        self.codes = np.asarray(codes)
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.lower = pc.utf8_lower(cells.normalized(self.texts))
        declared = frozenset(word.lower() for word in context.options.missing)
        self.blank = among(pc.utf8_lower(self.texts), cells.ALWAYS_BLANK | declared)
        self.no_value = self.blank | among(self.lower, cells.BLANK_AMONG_VALUES)

    def guess(self) -> Any:
        present = ~self.no_value
        if not present.any():
            return self._spread(np.full(len(present), np.nan))
        if (booleans := self._as_booleans()) is not None:
            return booleans
        if (code := matches(self.lower, CODE) & present).any():
            stored = among(self.texts, self.column.stored_numbers)
            fractions = matches(self.lower, r"-?\d+[.,]\d+") & present
            if (code & ~stored).any() and self._cells(fractions) * 2 < self._cells(present):
                self._note(NoteKind.CODES, code)
                return self.as_text()
        numbers = parse_numbers(self.lower)
        numeric = ~(np.isnan(numbers.values["."]) & np.isnan(numbers.values[","])) & present
        if numeric.any() and self._mostly(numeric):
            return self._spread(narrowed(self._as_numbers()))
        readings = parse_dates(self.lower)
        dated = np.any([~np.isnat(reading) for reading in readings.values()], axis=0) & present
        if dated.any() and self._mostly(dated):
            return self._spread(self._as_dates())
        if self._cells(numeric) * 2 > self._cells(present):
            self._note(NoteKind.MIXED, present & ~numeric)
        return self.as_text()

    def by_model(self, model: Column) -> Any:
        if model.kind is Kind.NUMBER:
            if (booleans := self._as_booleans()) is not None:
                return booleans
            return self._spread(narrowed(self._as_numbers()))
        if model.kind in (Kind.DATE, Kind.DATETIME):
            return self._spread(self._as_dates())
        labels = model.categories
        found = known_categories(self.texts, labels)
        worded = any(isinstance(label, str) and cells.is_word(label) for label in labels)
        values = np.array(self.texts.to_pylist(), dtype=object)
        if labels and not any(isinstance(label, str) for label in labels):
            # Categories that are numbers or booleans match by value: 1, 1.0 and TRUE.
            by_value = {label: place for place, label in enumerate(labels)}
            numbers = np.where(matches(self.texts, _FALSE), 0, self._numbers()[0])
            numbers[matches(self.texts, _TRUE)] = 1
            found = np.where(found < 0, [by_value.get(n, -1) for n in numbers.tolist()], found)
            values = np.where(np.isnan(numbers), values, numbers)
        values[found >= 0] = [labels[place] for place in found[found >= 0]]
        values[(self.blank if worded else self.no_value) & (found < 0)] = None
        if all(isinstance(label, str) for label in labels):
            return pd.array(pa.array(values, pa.large_string()).take(self.codes), dtype="str")
        return pd.Series(values[self.codes]).infer_objects().array

    def as_text(self) -> Any:
        blank = self.blank
        if self.context.options.missing:
            blank = blank | np.isin(parse_numbers(self.lower).values["."], self._missing())
        values = self.lower.filter(~self.no_value)
        if all(matches(part, r"-?\d+(\.\d+)?").all() for part in (values[:100], values)):
            blank = blank | self.no_value
        self._note(NoteKind.BLANKS, blank & cells.filled(self.texts))
        present = np.flatnonzero(~blank)
        leaders = np.arange(len(blank))
        leaders[present] = present[
            commonest_spellings(self.texts.take(present), self.counts[present])
        ]
        merged: dict[int, list[int]] = {}
        for i in np.flatnonzero(leaders != np.arange(len(blank))):
            merged.setdefault(leaders[i], []).append(int(i))
        for leader, others in merged.items():
            spellings = tuple(self.texts.take([leader, *others]).to_pylist())
            count = int(self.counts[others].sum())
            self.notes.append(Note(NoteKind.MERGED, self.column.name, count, spellings))
        if self.untouched and not merged and not blank.any():
            return pd.array(self.column.cells.cast(pa.large_string()), dtype="str")
        texts = self.texts.take(pa.array(leaders, mask=blank))
        return pd.array(texts.take(self.codes), dtype="str")

    def _as_booleans(self) -> Any:
        true, false = matches(self.texts, _TRUE), matches(self.texts, _FALSE)
        if self.no_value.all() or not (true | false | self.no_value).all():
            return None
        if self.no_value.any():
            return pd.arrays.BooleanArray(true[self.codes], self.no_value[self.codes])
        return true[self.codes]

    def _mostly(self, values: Mask) -> bool:
        """Whether this is a column of such values, so that any word in it needs explaining."""
        words = ~values & ~self.no_value
        if not words.any() or among(self.lower.filter(words), cells.UNKNOWN_WORDS).all():
            return True
        texts, word_cells, value_cells = (
            self.lower.filter(words),
            *map(self._cells, (words, values)),
        )
        if values.sum() <= _FEW and matches(texts, r"[<>≤≥]=? ?\d+|\d+ ?[\pL+][\pL ]*").all():
            return False  # 0, 1, 2, 3+
        if len(texts) > 2 * _FEW and matches(texts, r"\pL.*\d.*").all():
            return False  # 536365, C536379
        rare = word_cells * 20 <= value_cells or (word_cells == 1 and value_cells > 2)
        remarks = word_cells < value_cells and not matches(texts, r"(?s).*\d.*").any()
        return rare or (int(values.sum()) > _FEW and (remarks or len(texts) * 2 <= _FEW))

    def _numbers(self) -> tuple[Floats, Arrow]:
        """Each text's value under the column's decimal mark, and its unit."""
        numbers, context = parse_numbers(self.lower), self.context
        stored = among(self.texts, self.column.stored_numbers)
        point = numbers.values["."]
        readings = {".": point, ",": np.where(stored, point, numbers.values[","])}
        fitting, unsure = self._fitting(readings, context.decimals)
        mark = context.options.decimal or fitting[0]
        if unsure is not None and not context.options.decimal:
            # In a comma-separated file or a workbook, 1.234 and 1,234 are English unless another
            # column says otherwise; then only 1,234 is safe to reinterpret.
            text, english = self.lower[unsure].as_py(), context.delimiter == ","
            marks = context.decimals or ({"."} if english else set())
            doubted = english and marks == {","} and "." in text
            if not context.complete or len(marks) != 1 or doubted:
                raise AmbiguityError(
                    f"{self._cell(unsure)}, which could be {cell_text(point[unsure])} or "
                    f"{cell_text(readings[','][unsure])}. Name the decimal mark with "
                    f"{option('decimal', '.')} or {option('decimal', ',')}."
                )
            (mark,) = marks
        return readings[mark], numbers.units

    def _as_numbers(self) -> Floats:
        values, units = self._numbers()
        self.no_value |= np.isin(values, self._missing())
        values = np.where(self.no_value, np.nan, values)
        wrong = np.isnan(values) & ~self.no_value
        bare = matches(units, "")
        if (with_unit := ~bare & ~np.isnan(values)).any():
            usual = int(np.argmax(self.counts * with_unit))
            unit = units[usual].as_py()
            wrong |= with_unit & ~among(units, frozenset([unit]))
            wrong |= bare & (np.abs(values) > 1) & (unit == "%")  # Is 15 beside 12% 15%?
            example = (self.texts[usual].as_py(), cell_text(values[usual]))
            self.notes.append(
                Note(NoteKind.UNIT, self.column.name, self._cells(with_unit), example)
            )
        self._refuse(wrong, "numbers")
        return values

    def _as_dates(self) -> Any:
        readings, context = parse_dates(self.lower), self.context
        candidates = dict(readings)
        if has_month_names(self.lower):
            del candidates["ymd"]  # 05-Jan-24 is Excel's own spelling, day first.
        fitting, unsure = self._fitting(candidates, context.orders)
        order = context.options.date_order or fitting[0]
        if unsure is not None and not context.options.date_order:
            proved = context.orders.intersection(fitting)
            if not context.complete or len(proved) != 1:
                meanings = [f"{readings[order][unsure]!s:.10} ({order})" for order in fitting]
                raise AmbiguityError(
                    f"{self._cell(unsure)}, which could be {' or '.join(meanings)}. Name the order "
                    f"of day, month and year with {option('date_order', fitting[0])}."
                )
            (order,) = proved
        moments = np.where(self.no_value, np.datetime64("NaT", "us"), readings[order])
        self._refuse(np.isnat(moments) & ~self.no_value, "dates")
        return moments

    def _fitting(self, readings: dict[str, Any], proved: set[str]) -> tuple[list[str], int | None]:
        """The readings that suit the most cells, and a text on which they disagree, if any."""
        valid = {key: ~np.isnan(reading) & ~self.no_value for key, reading in readings.items()}
        sizes = {key: self._cells(mask) for key, mask in valid.items()}
        fitting = [key for key in readings if sizes[key] == max(sizes.values())]
        first, *others = fitting
        if not others and not self.context.complete:
            proved.add(first)
        for key in others:
            if (differs := valid[first] & valid[key] & (readings[first] != readings[key])).any():
                return fitting, int(differs.argmax())
        return fitting, None

    def _refuse(self, wrong: Mask, what: str) -> None:
        if not wrong.any():
            self._note(NoteKind.BLANKS, self.no_value & ~matches(self.texts, ""))
            return
        first, count = int(wrong.argmax()), self._cells(wrong)
        line = self._line(first)
        advice = f"If it stands for a blank, use {option('missing', self.texts[first].as_py())}"
        if not self.column.model:
            advice += f"; if the column is categories, {option('categorical', self.column.name)}"
        more = f" ({count:,} cells don't fit)" if count > 1 else ""
        raise InputError(
            f"{self._cell(first)}, but the column holds {what}{more}. {advice}. "
            f"Otherwise correct it, or leave the line out with {option('skip_rows', line)}."
        )

    def _line(self, text: int) -> int:
        return int(self.context.lines[np.argmax(self.codes == text)])

    def _cell(self, text: int) -> str:
        line = self._line(text)
        return f"Line {line} has {quoted(self.texts[text])} in column {quoted(self.column.name)}"

    def _cells(self, chosen: Mask) -> int:
        return int(self.counts[chosen].sum())

    def _missing(self) -> Floats:
        return _missing_numbers(self.context) if self.context.options.missing else np.zeros(0)

    def _spread(self, values: Any) -> Any:
        return values[self.codes]

    def _note(self, kind: NoteKind, chosen: Mask) -> None:
        if chosen.any():
            examples = tuple(self.texts.filter(chosen)[:_FEW].to_pylist())
            self.notes.append(Note(kind, self.column.name, self._cells(chosen), examples))
