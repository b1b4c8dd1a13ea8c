"""Finding the rows that name the columns, among a file's first rows."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from cleartree.data.names import listed, name_key
from cleartree.errors import InputError, Keyword, NoRowsError
from cleartree.io.cells import (
    UNKNOWN_WORDS,
    Wanted,
    is_word,
    looks_like_value,
)
from cleartree.io.errors import ReadError
from cleartree.io.headings import FILLER, IMPORT_ID, count_names, is_survey, joined_names
from cleartree.io.notes import Note, NoteKind
from cleartree.io.spaces import Ruler

HEAD_ROWS = 200
_PROFILED_COLUMNS = 200
_MOST_ROWS = 5
_SENTENCE = re.compile(r"\w[?？]|\w \w+ \w|[一-鿿]{6}")
_YEAR = re.compile(r"(19|20)\d\d年?")


@dataclass(frozen=True)
class Header:
    headings: list[str]
    line: int
    """0 if there is no header."""
    body: int
    """The index, among the rows that were searched, of the first row of data."""
    notes: list[Note]
    ruler: Ruler | None = None
    """Where the columns stand under their headings, in text that spaces align."""


class _Head:
    """The first rows, and which of their columns hold numbers or dates, or categories."""

    def __init__(self, rows: list[list[str]], wanted: Wanted) -> None:
        self.rows = [{j: cell.strip() for j, cell in enumerate(r) if cell.strip()} for r in rows]
        self.used = [i for i, row in enumerate(self.rows) if row]
        self.wanted = {name_key(name) for name in wanted.names}
        self.missing = UNKNOWN_WORDS | {word.lower() for word in wanted.options.missing}
        self.counts: dict[int, Counter[str]] = defaultdict(Counter)
        for row in {tuple(row.items()): row for row in self.rows}.values():
            for j, cell in row.items():
                self.counts[j][cell] += 1
        profiled = sorted(self.counts)[:_PROFILED_COLUMNS]
        distinct = {cell for j in profiled for cell in self.counts[j]}
        self._values = set(filter(looks_like_value, distinct))
        self._words = set(filter(is_word, distinct - self._values))
        self.numeric, self.categorical = set(), set()
        for j in profiled:
            cells = self.counts[j]
            values = sum(count for cell, count in cells.items() if cell in self._values)
            words = sum(count for cell, count in cells.items() if cell in self._words)
            if values and values >= words - 1:
                self.numeric.add(j)
            # A tick box has one value, often its own heading, so it says nothing of a row.
            repeats = [count for count in cells.values() if count > 1]
            if len(repeats) > 1 and sum(repeats) * 3 > cells.total() * 2:
                self.categorical.add(j)

    def words(self, i: int) -> list[str]:
        """The words that a row has in columns of numbers."""
        cells = [cell for j, cell in self.rows[i].items() if j in self.numeric]
        return [cell for cell in cells if cell in self._words and cell.lower() not in self.missing]

    def values(self, i: int) -> list[str]:
        return [c for j, c in self.rows[i].items() if j in self.numeric and c in self._values]

    def recurring(self, i: int) -> int:
        """How many of a row's text cells are found again in their columns."""
        cells = self.rows[i].items()
        return sum(self.counts[j][cell] > 1 for j, cell in cells if j not in self.numeric)

    def usual(self, i: int) -> int:
        """How many of a row's cells are common in their columns of categories."""
        return sum(self.counts[j][c] > 2 for j, c in self.rows[i].items() if j in self.categorical)

    def strange(self, i: int) -> int:
        """How many of a row's cells are alone in their columns of categories."""
        return sum(self.counts[j][c] == 1 for j, c in self.rows[i].items() if j in self.categorical)

    def has_only_years(self, i: int) -> bool:
        """Whether a row's numbers could head columns under a heading for their group."""
        values = self.values(i)
        return len(set(values)) > 1 and all(map(_YEAR.fullmatch, values)) and not self.usual(i)

    def known(self, i: int) -> int:
        return len(self.wanted and self.wanted & {name_key(c) for c in self.rows[i].values()})

    def names_columns(self, i: int) -> bool:
        if self.numeric:
            return len(self.words(i)) > len(self.values(i))
        return not self.recurring(i)

    def is_data(self, i: int) -> bool:
        # A wanted name marks the header, unless it is one of its column's categories.
        own = [
            c
            for j, c in self.rows[i].items()
            if j not in self.categorical or self.counts[j][c] == 1
        ]
        if self.words(i) or self.wanted & set(map(name_key, own)):
            return False
        if not (values := self.values(i)):
            most = self.recurring(i) * 2 > max(2, len(self.rows[i]), 4 * self.strange(i))
            return most or self.usual(i) > self.strange(i)
        # Years, months or 0, 1, 2 can be headings.
        years = [int(value) for value in values if value.isdecimal() and len(value) < 9]
        steps = {later - earlier for earlier, later in pairwise(years)}
        counting = len(years) == len(values) and len(steps) == 1 and steps <= {1, 5, 10}
        grouped = i > 0 and len(self.rows[i - 1]) > 1 and self.has_only_years(i)
        return bool(self.recurring(i)) or not (counting or grouped)


def find_header(rows: list[list[str]], lines: list[int], wanted: Wanted) -> Header:
    options = wanted.options
    skipped = set(options.skip_rows)
    head = _Head([[] if n in skipped else row for row, n in zip(rows, lines, strict=True)], wanted)
    if not head.used:
        raise NoRowsError("It is empty.")
    if options.header_row == 0:
        return Header([], 0, 0, [])
    if options.header_row:
        at = next((i for i in head.used if lines[i] == options.header_row), None)
        if at is None:
            raise InputError(Keyword("header_row", options.header_row), " points at no text.")
    else:
        at = _likeliest(head)
        if head.is_data(at):
            raise ReadError.on_line(
                lines[at],
                f"looks like data, not column names: {listed([*head.rows[at].values()], 4)}. "
                "If no row names the columns, use ",
                Keyword("header_row", 0),
                "; otherwise give that option the row's number.",
            )
    block, units, body = [at], list[int](), at + 1
    for i in [i for i in range(at + 1, len(rows) - 1) if lines[i] not in skipped][:_MOST_ROWS]:
        if _continues(head, block, i):
            block.append(i)
        elif not units and _is_units(head, i):
            units.append(i)
        else:
            break
        body = i + 1
    while block[0] and len(block) < _MOST_ROWS and _opens(head, block, bool(options.header_row)):
        block.insert(0, block[0] - 1)
    headings = list(rows[at])
    if len(block) > 1:
        names = joined_names([head.rows[i] for i in block], wanted.names)
        headings = names + [""] * (len(headings) - len(names))
    noted = {
        NoteKind.ROWS_ABOVE: [i for i in head.used if i < block[0]],
        NoteKind.JOINED_NAMES: block if len(block) > 1 else [],
        NoteKind.HEADINGS: units,
    }
    notes = [
        Note(kind, count=len(own), lines=tuple(lines[i] for i in own))
        for kind, own in noted.items()
        if own
    ]
    return Header(headings, lines[at], body, notes)


def _likeliest(head: _Head) -> int:
    """The header's row: the first as wide as the table, unless a later one is more like one."""
    sizes = sorted(len(head.rows[i]) for i in head.used)
    several = [size for size in sizes if size > 1] or sizes
    full = several[len(several) * 3 // 4]
    wide = [i for i in head.used if len(head.rows[i]) * 2 > full]
    at = wide[0]
    widest = len(head.rows[at])
    for place, i in enumerate(wide[1:], 1):
        row, current = head.rows[i], head.rows[at]
        if head.names_columns(i) and row != current and head.known(i) >= head.known(at):
            # pandas leaves the heading of its first column empty.
            wider = len(row) > widest and row.keys() - current.keys() != {min(row)}
            clear = bool(head.words(i)) and not head.values(i) and not head.recurring(i)
            opens_table = not head.rows[i - 1] and place * 3 < len(wide) + 6 and i < wide[-1]
            comment = next(iter(current.values())).startswith(("# ", "//"))
            groups = len(set(current.values())) < len(current) and i == at + 1
            if wider or (clear and (opens_table or comment or groups)):
                at = i
        widest = max(widest, len(row))
    best = max(wide, key=head.known) if head.wanted else at
    return best if head.known(best) > head.known(at) and not head.recurring(best) else at


def _opens(head: _Head, block: list[int], chosen: bool) -> bool:
    """Whether the row above the header's rows belongs to them. The user may have `chosen` those."""
    rows, upper = [head.rows[i] for i in block], head.rows[block[0] - 1]
    names, columns = count_names(rows), len({j for row in rows for j in row})
    adds = count_names([upper, *rows]) > names
    if names < columns and adds:
        return True
    if chosen or len(upper) < 2 or head.values(block[0] - 1):
        return False
    asks = len(upper) >= columns and (is_survey([upper]) or is_survey(rows[1:]))
    return adds or asks or any(map(FILLER.fullmatch, rows[0].values()))


def _continues(head: _Head, block: list[int], i: int) -> bool:
    """Whether a row under the header's rows holds more headings: it is unlike the data, and
    tells more columns apart or words a survey's questions."""
    rows, row = [head.rows[k] for k in block], head.rows[i]
    if any(IMPORT_ID.match(cell) for own in head.rows[i : i + 2] for cell in own.values()):
        return True
    named = {j for own in rows for j in own}
    signs, gaps = head.strange(i) + len(head.words(i)), named - row.keys()
    # Row names and side notes have no heading either, but they are no part of a group.
    grouped = {j: c for j, c in row.items() if j in named or (j - 1 in row and j > min(named))}
    adds = count_names([*rows, grouped]) > count_names(rows)
    filler = bool(signs) and any(map(FILLER.fullmatch, row.values()))
    if head.values(i):  # Years, or the points of a scale.
        return adds and min(named) in gaps and (filler or head.has_only_years(i))
    if head.usual(i):
        return False
    if filler or (adds and (signs + bool(gaps) > 1 or min(named) in gaps)):
        return True
    worded = len(set(row.values())) == len(named) and any(map(_SENTENCE.search, row.values()))
    return worded and len(block) == 1 and signs > 1 and is_survey([*rows, row])


def _is_units(head: _Head, i: int) -> bool:
    """Whether a row under the header holds units, or the names again in other words."""
    if set(head.rows[i].values()) == {"-"}:  # Units, where no column has one.
        return 1 < len(head.rows[i]) < len(head.rows[i - 1])
    cells = list(head.rows[i].values())
    numbered = [cell.strip("()（）") for cell in cells if cell not in "甲乙丙丁"]
    marked = cells[:1] == ["甲"] or all(cell[0] in "(（" for cell in cells)
    if marked and len(numbered) > 1 and numbered == [str(n + 1) for n in range(len(numbered))]:
        return True  # Statistical tables number their columns: (1), (2), (3) or 甲, 1, 2.
    if head.values(i):
        return False
    if not (words := head.words(i)):
        worded = sum(bool(_SENTENCE.search(cell)) for cell in cells) * 2 > len(cells)
        return worded and head.strange(i) == len(head.categorical) > 1
    texts = [cell for j, cell in head.rows[i].items() if j not in head.numeric and is_word(cell)]
    texts = [text for text in texts if text[0] not in "([（"]
    if not texts:
        return len(words) > 1 or len(head.rows[i]) < len(head.rows[i - 1])
    return len(set(words)) > 1 and len(words) * 2 > len(head.numeric) and not head.recurring(i)
