"""Finding the row that names the columns, among a file's first rows."""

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
    tidy_name,
)
from cleartree.io.errors import ReadError
from cleartree.io.notes import Note, NoteKind

HEAD_ROWS = 200
_PROFILED_COLUMNS = 200


@dataclass(frozen=True)
class Header:
    headings: list[str]
    line: int
    """0 if there is no header."""
    body: int
    """The index, among the rows that were searched, of the first row of data."""
    notes: list[Note]


class _Head:
    """The first rows, and which of their columns hold numbers or dates."""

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
        self.numeric = set()
        for j in profiled:
            cells = self.counts[j]
            values = sum(count for cell, count in cells.items() if cell in self._values)
            words = sum(count for cell, count in cells.items() if cell in self._words)
            if values and values >= words - 1:
                self.numeric.add(j)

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

    def known(self, i: int) -> int:
        return len(self.wanted and self.wanted & {name_key(c) for c in self.rows[i].values()})

    def names_columns(self, i: int) -> bool:
        if self.numeric:
            return len(self.words(i)) > len(self.values(i))
        return not self.recurring(i)

    def is_data(self, i: int) -> bool:
        if self.words(i) or self.known(i):
            return False
        if not (values := self.values(i)):
            return self.recurring(i) * 2 > max(2, len(self.rows[i]))
        # Years, months or 0, 1, 2 can be headings.
        years = [int(value) for value in values if value.isdecimal() and len(value) < 9]
        steps = {later - earlier for earlier, later in pairwise(years)}
        counting = len(years) == len(values) and len(steps) == 1 and steps <= {1, 5, 10}
        return bool(self.recurring(i)) or not counting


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
    headings, body = list(rows[at]), at + 1
    upper = head.rows[at - 1] if at and not options.header_row else {}
    if len(upper) > 1 and not head.values(at - 1):
        headings = _joined(upper, head.rows[at], len(headings))
    notes = []
    if above := tuple(lines[i] for i in head.used if i < at):
        notes.append(Note(NoteKind.ROWS_ABOVE, count=len(above), lines=above))
    if body < len(rows) - 1 and _is_subheading(head, body):
        lower = head.rows[body]
        if lower.keys() - head.rows[at].keys():
            headings = _joined(head.rows[at], lower, len(headings))
        notes.append(Note(NoteKind.HEADINGS, count=1, lines=(lines[body],)))
        body += 1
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


def _is_subheading(head: _Head, i: int) -> bool:
    """Whether the row under the header holds units or more headings."""
    if set(head.rows[i].values()) == {"-"}:  # Units, where no column has one.
        return 1 < len(head.rows[i]) < len(head.rows[i - 1])
    cells = list(head.rows[i].values())
    numbered = [cell.strip("()（）") for cell in cells if cell not in "甲乙丙丁"]
    marked = cells[:1] == ["甲"] or all(cell[0] in "(（" for cell in cells)
    if marked and len(numbered) > 1 and numbered == [str(n + 1) for n in range(len(numbered))]:
        return True  # Statistical tables number their columns: (1), (2), (3) or 甲, 1, 2.
    words = head.words(i)
    if not words or head.values(i):
        return False
    texts = [cell for j, cell in head.rows[i].items() if j not in head.numeric and is_word(cell)]
    texts = [text for text in texts if text[0] not in "([（"]
    if not texts:
        return len(words) > 1 or len(head.rows[i]) < len(head.rows[i - 1])
    return len(set(words)) > 1 and len(words) * 2 > len(head.numeric) and not head.recurring(i)


def _joined(upper: dict[int, str], lower: dict[int, str], width: int) -> list[str]:
    """Names from a header of two rows. A lower name that repeats gets the upper one in front."""
    repeats = Counter(lower.values())
    names, group = [], ""
    for j in range(max(width, max(lower) + 1)):
        group = upper.get(j, group)
        name = lower.get(j, upper.get(j, ""))
        names.append(tidy_name(f"{group} {name}") if repeats[name] > 1 else name)
    return names
