"""A column's spellings as booleans, numbers or dates, in the one reading that suits them all."""

from typing import Any

import numpy as np
import pandas as pd

from cleartree.io.cells import Arrow, Mask, among, cell_text, matches
from cleartree.io.dates import has_month_names, parse_dates
from cleartree.io.line_error import LineError
from cleartree.io.notes import Note, NoteKind
from cleartree.io.numbers import Floats, parse_numbers
from cleartree.io.options import option
from cleartree.io.spellings import Spellings

# Excel saves its booleans in the language of Windows.
TRUE, FALSE = r"(?i:true)|WAHR|VRAI|VERDADERO", r"(?i:false)|FALSCH|FAUX|FALSO"


class AmbiguityError(LineError):
    """A column can be read two ways. The file's other columns may yet settle it."""


def as_booleans(spellings: Spellings) -> Any:
    true, false = matches(spellings.texts, TRUE), matches(spellings.texts, FALSE)
    if spellings.no_value.all() or not (true | false | spellings.no_value).all():
        return None
    if spellings.no_value.any():
        return pd.arrays.BooleanArray(true[spellings.codes], spellings.no_value[spellings.codes])
    return true[spellings.codes]


def numbers_and_units(spellings: Spellings) -> tuple[Floats, Arrow]:
    """Each text's value under the column's decimal mark, and its unit."""
    numbers, context = parse_numbers(spellings.lower), spellings.context
    stored = among(spellings.texts, spellings.column.stored_numbers)
    point = numbers.values["."]
    readings = {".": point, ",": np.where(stored, point, numbers.values[","])}
    fitting, unsure = _fitting(spellings, readings, context.decimals)
    mark = context.options.decimal or fitting[0]
    if unsure is not None and not context.options.decimal:
        # In a comma-separated file or a workbook, 1.234 and 1,234 are English unless another
        # column says otherwise; then only 1,234 is safe to reinterpret.
        text, english = spellings.lower[unsure].as_py(), context.delimiter == ","
        marks = context.decimals or ({"."} if english else set())
        doubted = english and marks == {","} and "." in text
        if not context.complete or len(marks) != 1 or doubted:
            raise AmbiguityError(
                spellings.line(unsure),
                f"{spellings.cell(unsure)}, which could be {cell_text(point[unsure])} or "
                f"{cell_text(readings[','][unsure])}. Name the decimal mark with "
                f"{option('decimal', '.')} or {option('decimal', ',')}.",
            )
        (mark,) = marks
    return readings[mark], numbers.units


def as_numbers(spellings: Spellings) -> Floats:
    values, units = numbers_and_units(spellings)
    spellings.no_value |= np.isin(values, spellings.context.missing_numbers())
    values = np.where(spellings.no_value, np.nan, values)
    wrong = np.isnan(values) & ~spellings.no_value
    bare = matches(units, "")
    if (with_unit := ~bare & ~np.isnan(values)).any():
        usual = int(np.argmax(spellings.counts * with_unit))
        unit = units[usual].as_py()
        wrong |= with_unit & ~among(units, frozenset([unit]))
        wrong |= bare & (np.abs(values) > 1) & (unit == "%")  # Is 15 beside 12% 15%?
        example = (spellings.texts[usual].as_py(), cell_text(values[usual]))
        spellings.notes.append(
            Note(NoteKind.UNIT, spellings.column.name, spellings.count(with_unit), example)
        )
    _refuse(spellings, wrong, "numbers")
    return values


def as_dates(spellings: Spellings) -> Any:
    readings, context = parse_dates(spellings.lower), spellings.context
    candidates = dict(readings)
    if has_month_names(spellings.lower):
        del candidates["ymd"]  # 05-Jan-24 is Excel's own spelling, day first.
    fitting, unsure = _fitting(spellings, candidates, context.orders)
    order = context.options.date_order or fitting[0]
    if unsure is not None and not context.options.date_order:
        proved = context.orders.intersection(fitting)
        if not context.complete or len(proved) != 1:
            meanings = [f"{readings[order][unsure]!s:.10} ({order})" for order in fitting]
            raise AmbiguityError(
                spellings.line(unsure),
                f"{spellings.cell(unsure)}, which could be {' or '.join(meanings)}. Name the order "
                f"of day, month and year with {option('date_order', fitting[0])}.",
            )
        (order,) = proved
    moments = np.where(spellings.no_value, np.datetime64("NaT", "us"), readings[order])
    _refuse(spellings, np.isnat(moments) & ~spellings.no_value, "dates")
    return moments


def _fitting(
    spellings: Spellings, readings: dict[str, Any], proved: set[str]
) -> tuple[list[str], int | None]:
    """The readings that suit the most cells, and a text on which they disagree, if any."""
    valid = {key: ~np.isnan(reading) & ~spellings.no_value for key, reading in readings.items()}
    sizes = {key: spellings.count(mask) for key, mask in valid.items()}
    fitting = [key for key in readings if sizes[key] == max(sizes.values())]
    first, *others = fitting
    if not others and not spellings.context.complete:
        proved.add(first)
    for key in others:
        if (differs := valid[first] & valid[key] & (readings[first] != readings[key])).any():
            return fitting, int(differs.argmax())
    return fitting, None


def _refuse(spellings: Spellings, wrong: Mask, what: str) -> None:
    if not wrong.any():
        spellings.note(NoteKind.BLANKS, spellings.no_value & ~matches(spellings.texts, ""))
        return
    first, count = int(wrong.argmax()), spellings.count(wrong)
    advice = f"If it stands for a blank, use {option('missing', spellings.texts[first].as_py())}"
    if not spellings.column.model:
        advice += f"; if the column is categories, {option('categorical', spellings.column.name)}"
    more = f" ({count:,} cells don't fit)" if count > 1 else ""
    raise LineError(
        spellings.line(first),
        f"{spellings.cell(first)}, but the column holds {what}{more}. {advice}. "
        "Otherwise correct it, or leave the line out with",
        skippable=True,
    )
