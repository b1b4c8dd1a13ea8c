"""Cells before they are typed: what text files and workbooks both turn into."""

import re
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleartree.io.notes import Note
from cleartree.io.options import ReadOptions
from cleartree.tree.schema import Column

Arrow = Any
"""An Arrow array, chunked or not."""
Mask = NDArray[np.bool_]
Rows = NDArray[np.int64]

ERRORS = frozenset(
    {
        *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
        # Excel saves them in the language of Windows.
        *("#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#nom?", "#nombre!", "#n/d", "#n/b"),
        *("#¡valor!", "#¡div/0!", "#¡ref!", "#valor!", "#valore!", "#rif!", "#waarde!", "#deel/0!"),
    }
)
_SKIPPED = (
    "跳过",
    "跳過",
    "空",
    "空白",
    "未填",
    "未填写",
    "skip",
    "skipped",
    "blank",
    "empty",
    "null",
)
"""In brackets, what survey sites and pivot tables write for no answer."""
ALWAYS_BLANK = ERRORS | {"", "?", "？"}
ALWAYS_BLANK |= {f"{start}{word}{end}" for word in _SKIPPED for start, end in ("()", "（）", "[]")}
BLANK_AMONG_VALUES = ALWAYS_BLANK | {
    *("na", "n/a", "n.a.", "k.a.", "nan", "nat", "<na>", "null", "none", "\\n"),
    *("-", "--", "---", "–", "—", "——", "－", "/", ".", "..", "...", "…"),
}
UNKNOWN_WORDS = frozenset({"unknown", "missing", "tbd", "未知", "不详", "缺失", "暂无", "无"})
"""Likely blanks, but only the user can say so."""

_SPACES = " \t\r\n\v\f\xa0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_MAY_CHANGE = r"[^\x00-\x7fÀ-ÿ\x{4e00}-\x{9fff}]"
"""Normalizing leaves ASCII, Western letters and common Chinese characters as they are."""
_VALUE = re.compile(
    r"[-+−(（$€£¥￥\s]*[.,]?\d(?:[-\d\s.,．:/'%％)）+eETZ年月日$€£元]*|[\d.,]* [^\W\d]{1,3})"
)


@dataclass(frozen=True)
class Places:
    """Where each row of a table came from."""

    lines: Rows
    files: NDArray[np.object_]
    """Each row's file name; None throughout if the table is one file."""

    @classmethod
    def in_file(cls, lines: Rows, name: str | None = None) -> "Places":
        return cls(lines, np.broadcast_to(np.array(name, object), len(lines)))

    @classmethod
    def joined(cls, parts: Sequence["Places"]) -> "Places":
        lines, files = [part.lines for part in parts], [part.files for part in parts]
        return cls(np.concatenate(lines), np.concatenate(files))


@dataclass
class Grid:
    """The rows from a header down. A column is text with "" for empty, or float64 with nulls."""

    headings: list[str]
    header_line: int
    """0 if there is no header."""
    columns: list[Arrow]
    places: Places
    notes: list[Note]
    delimiter: str = ","
    widths: Rows | None = None
    """How many cells each row of a text file has."""
    file: str = ""
    """Of several files, the one that the headings come from."""
    originals: list[list[Any]] | None = None
    """A workbook's columns as Python values, just as it has them."""
    stored_numbers: dict[int, frozenset[str]] = field(default_factory=dict)
    """In each column of mixed cells, the spellings of a workbook's numbers and durations."""
    uncalculated: list[tuple[int, int, str]] = field(default_factory=list)
    """The line, column and name of each formula that a workbook holds no result for."""

    @property
    def lines(self) -> Rows:
        return self.places.lines


@dataclass(frozen=True)
class Wanted:
    """What the caller knows of the table before it is read."""

    options: ReadOptions
    model: Sequence[Column] = ()
    """The columns of the model that the table is for, if any."""

    @property
    def names(self) -> tuple[str, ...]:
        """The columns that it is expected to have."""
        target = self.options.target
        return tuple(column.name for column in self.model) or ((target,) if target else ())


def cell_text(value: object) -> str:
    """A workbook's value as a CSV file saved from it would spell it."""
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, timedelta):
        minutes, rest = divmod(abs(value), timedelta(minutes=1))
        seconds = f"{rest.total_seconds():09.6f}".rstrip("0").removesuffix(".")
        return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds}"
    return str(value)


def tidy_name(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFC", heading).strip(_SPACES).split())


def looks_like_value(text: str) -> bool:
    """A loose test for a number or a date, enough to tell data from headings."""
    return _VALUE.fullmatch(text) is not None


def is_word(text: str) -> bool:
    return text.lower() not in BLANK_AMONG_VALUES and not looks_like_value(text)


def is_text(column: Arrow) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def bytes_within(texts: Arrow, first: str, last: str) -> bool:
    """Whether all cells are surely of ASCII characters in this range. Far quicker than a search."""
    blocks = (np.frombuffer(block, np.uint8) for block in _blocks(texts))
    return all(ord(first) <= block.min() and block.max() <= ord(last) for block in blocks)


def _blocks(texts: Arrow) -> list[Any]:
    """The buffers that hold the cells' bytes."""
    chunks = texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]
    return [block for chunk in chunks if (block := chunk.buffers()[2])]


def trimmed(texts: Arrow) -> Arrow:
    return texts if bytes_within(texts, "!", "~") else pc.utf8_trim(texts, _SPACES)


def as_mask(flags: Arrow) -> Mask:
    return np.array(flags.fill_null(False) if flags.null_count else flags, dtype=bool)


def filled(column: Arrow) -> Mask:
    return as_mask(pc.not_equal(trimmed(column), "") if is_text(column) else pc.is_valid(column))


def matches(texts: Arrow, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def may_hold(texts: Arrow, pattern: str) -> bool:
    """False if no cell holds the pattern. One search of all their bytes beats one for each cell."""

    def holds(block: Any) -> bool:
        return bool(pc.match_substring_regex(as_one_cell(block), pattern)[0].as_py())

    if len(blocks := _blocks(texts)) < 2:
        return any(map(holds, blocks))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return any(pool.map(holds, blocks))


def as_one_cell(block: Any) -> Arrow:
    """An array of one text, which is a view of these bytes."""
    ends = pa.py_buffer(np.array([0, len(block)], np.int64))
    return pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(block)])


def parts(texts: Arrow, pattern: str) -> tuple[Mask, dict[str, Arrow]]:
    """Which texts match, and the named groups of those. Matching first is much the quicker."""
    matched = as_mask(pc.match_substring_regex(texts, pattern))
    found = pc.extract_regex(texts.filter(matched).cast(pa.string()), pattern)
    return matched, {group.name: found.field(group.name) for group in found.type}


def as_text(column: Arrow) -> Arrow:
    """Any column's values as a CSV file would spell them."""
    values = column if isinstance(column, list) else column.to_pylist()
    return pa.array([cell_text(value) for value in values], pa.large_string())


def distinct_texts(texts: Arrow) -> tuple[Arrow, Rows]:
    """The distinct texts in the order in which they first appear, and each cell's position."""
    encoded = pc.dictionary_encode(texts)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.dictionary.cast(pa.large_string()), np.asarray(encoded.indices)


def among(texts: Arrow, words: frozenset[str]) -> Mask:
    return as_mask(pc.is_in(texts, pa.array(list(words), texts.type)))


def normalized(texts: Arrow, form: Any = "NFKC") -> Arrow:
    """NFKC turns full-width digits and letters, and odd spaces, into the usual ones."""
    if not may_hold(texts, _MAY_CHANGE):
        return texts
    odd = as_mask(pc.match_substring_regex(texts, _MAY_CHANGE))
    changed = [unicodedata.normalize(form, text) for text in texts.filter(odd).to_pylist()]
    return pc.replace_with_mask(texts, pa.array(odd), pa.array(changed, texts.type))
