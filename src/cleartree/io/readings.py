"""A column's spellings as booleans, numbers or dates, in the one reading that suits them all."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from cleartree.errors import Keyword
from cleartree.io.cells import (
    BLANK_AMONG_VALUES,
    Arrow,
    Mask,
    among,
    cell_text,
    matches,
    normalized,
)
from cleartree.io.dates import has_month_names, parse_dates
from cleartree.io.durations import parse_durations
from cleartree.io.errors import ReadError
from cleartree.io.notes import Note, NoteKind
from cleartree.io.numbers import Floats, Numbers, parse_numbers, usual_unit
from cleartree.io.spellings import Spellings

# Excel saves its booleans in the language of Windows.
TRUE, FALSE = r"(?i:true)|WAHR|VRAI|VERDADERO", r"(?i:false)|FALSCH|FAUX|FALSO"
DURATION = "h:mm:ss"
"""The "unit" that is settled for a column of durations."""


class AmbiguityError(ReadError):
    """A column can be read two ways. The file's other columns may yet settle it."""


def as_booleans(spellings: Spellings) -> Any:
    true, false = matches(spellings.texts, TRUE), matches(spellings.texts, FALSE)
    if spellings.no_value.all() or not (true | false | spellings.no_value).all():
        return None
    if spellings.no_value.any():
        return pd.arrays.BooleanArray(true[spellings.codes], spellings.no_value[spellings.codes])
    return true[spellings.codes]


def in_own_unit(spellings: Spellings) -> Numbers:
    """The texts as numbers in any one unit. The unit without a number, as in `%`, is a blank."""
    settled = spellings.context.settled.get((spellings.column.name, "unit"))
    counts = spellings.counts * ~spellings.no_value
    unit = settled or usual_unit(normalized(spellings.texts), counts)
    numbers = parse_numbers(spellings.lower, unit)
    for mark in {"%", unit, *pc.unique(numbers.units).to_pylist()} - {""}:
        bare = pc.utf8_trim_whitespace(pc.replace_substring(spellings.lower, mark, ""))
        spellings.no_value |= among(bare, BLANK_AMONG_VALUES) & ~numbers.valid
    return numbers


def numbers_and_units(spellings: Spellings, numbers: Numbers | None = None) -> tuple[Floats, Arrow]:
    """Each text's value under the column's decimal mark, and its unit."""
    numbers, context = numbers or parse_numbers(spellings.lower), spellings.context
    stored = among(spellings.texts, spellings.column.stored_numbers)
    point = numbers.values["."]
    readings = {".": point, ",": np.where(stored, point, numbers.values[","])}
    fitting, unsure = _fitting(spellings, readings, "decimal", context.decimals)
    if unsure is not None:
        # In a comma-separated file or a workbook, 1.234 and 1,234 are English unless another
        # column says otherwise; then only 1,234 is safe to reinterpret.
        text, english = spellings.lower[unsure].as_py(), context.delimiter == ","
        marks = context.decimals or ({"."} if english else set())
        doubted = english and marks == {","} and "." in text
        meanings = {mark: cell_text(readings[mark][unsure]) for mark in fitting}
        fitting = _settle(spellings, unsure, "decimal", meanings, set() if doubted else marks)
    return readings[fitting[0]], numbers.units


def as_numbers(spellings: Spellings, numbers: Numbers) -> Floats:
    values, units = numbers_and_units(spellings, numbers)
    context, name = spellings.context, spellings.column.name
    spellings.no_value |= np.isin(values, context.missing_numbers())
    values = np.where(spellings.no_value, np.nan, values)
    bare = matches(units, "")
    if (with_unit := ~bare & ~np.isnan(values)).any():
        usual = int(np.argmax(spellings.counts * with_unit))
        context.settled.setdefault((name, "unit"), units[usual].as_py())
        example = (spellings.texts[usual].as_py(), cell_text(values[usual]))
        spellings.notes.append(Note(NoteKind.UNIT, name, spellings.count(with_unit), example))
    unit = context.settled.get((name, "unit"), "")
    wrong = np.isnan(values) & ~spellings.no_value
    wrong |= with_unit & ~among(units, frozenset([unit]))
    wrong |= bare & (np.abs(values) > 1) & (unit == "%")  # Is 15 beside 12% 15%?
    refuse(spellings, wrong, "numbers")
    return values


def as_durations(spellings: Spellings) -> Any:
    durations, name = parse_durations(spellings.lower), spellings.column.name
    durations[spellings.no_value] = np.timedelta64("NaT", "us")
    refuse(spellings, np.isnat(durations) & ~spellings.no_value, "durations")
    if not spellings.column.kind:
        spellings.context.settled[name, "unit"] = DURATION
        first = int(spellings.no_value.argmin())
        seconds = cell_text(durations[first] / np.timedelta64(1, "s"))
        example = (spellings.texts[first].as_py(), seconds)
        spellings.notes.append(Note(NoteKind.DURATIONS, name, values=example))
    return durations


def as_dates(spellings: Spellings) -> Any:
    readings, proved = parse_dates(spellings.lower), spellings.context.orders
    candidates = dict(readings)
    if has_month_names(spellings.lower):
        del candidates["ymd"]  # 05-Jan-24 is Excel's own spelling, day first.
    fitting, unsure = _fitting(spellings, candidates, "date_order", proved)
    if unsure is not None:
        meanings = {order: f"{readings[order][unsure]!s:.10} ({order})" for order in fitting}
        fitting = _settle(spellings, unsure, "date_order", meanings, proved.intersection(fitting))
    moments = np.where(spellings.no_value, np.datetime64("NaT", "us"), readings[fitting[0]])
    refuse(spellings, np.isnat(moments) & ~spellings.no_value, "dates")
    return moments


def _fitting(
    spellings: Spellings, readings: dict[str, Any], keyword: str, proved: set[str]
) -> tuple[list[str], int | None]:
    """The readings that suit the most cells, and a text on which they disagree, if any."""
    context, name = spellings.context, spellings.column.name
    if known := context.known(name, keyword):
        return [known], None
    valid = {key: ~np.isnan(reading) & ~spellings.no_value for key, reading in readings.items()}
    sizes = {key: spellings.count(mask) for key, mask in valid.items()}
    fitting = [key for key in readings if sizes[key] == max(sizes.values())]
    first, *others = fitting
    if not others:
        context.settled[name, keyword] = first
        if not context.complete:
            proved.add(first)
    for key in others:
        if (differs := valid[first] & valid[key] & (readings[first] != readings[key])).any():
            return fitting, int(differs.argmax())
    return fitting, None


def _settle(
    spellings: Spellings, text: int, keyword: str, meanings: dict[str, str], proved: set[str]
) -> list[str]:
    """The one reading that other columns have `proved`, for a text with several `meanings`."""
    if not spellings.context.complete or len(proved) != 1:
        first, second, *_ = (Keyword(keyword, key) for key in meanings)
        doubt = f"which could be {' or '.join(meanings.values())}. Say which with "
        raise spellings.error(text, doubt, first, " or ", second, ".", kind=AmbiguityError)
    (spellings.context.settled[spellings.column.name, keyword],) = proved
    return list(proved)


def refuse(spellings: Spellings, wrong: Mask, what: str) -> None:
    """Raise an error if any text is `wrong` in a column of `what`; otherwise note the blanks."""
    if not wrong.any():
        spellings.note(NoteKind.BLANKS, spellings.no_value & ~matches(spellings.texts, ""))
        return
    first, count, name = int(wrong.argmax()), spellings.count(wrong), spellings.column.name
    more = f" ({count:,} cells don't fit)" if count > 1 else ""
    advice = ["If it stands for a blank, use ", Keyword("missing", spellings.texts[first].as_py())]
    if not spellings.column.model:
        advice += ["; if the column is categories, ", Keyword("categorical", name)]
    text = spellings.lower[first : first + 1]
    for keyword, readings in (
        ("decimal", parse_numbers(text).values),
        ("date_order", parse_dates(text)),
    ):
        fits = [key for key, reading in readings.items() if not np.isnan(reading[0])]
        if fits and spellings.context.known(name, keyword) not in (None, *fits):
            advice += ["; if the whole column is written so, ", Keyword(keyword, fits[0])]
    line = int(spellings.context.places.lines[spellings.row(first)])
    advice += [". Otherwise correct it, or leave the line out with ", Keyword("skip_rows", line)]
    raise spellings.error(first, f"but the column holds {what}{more}. ", *advice, ".")
