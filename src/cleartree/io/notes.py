"""What was skipped, merged or converted on the way in or out; `explain.file_notes` words it."""

from dataclasses import dataclass
from enum import StrEnum


class NoteKind(StrEnum):
    SHEET = "sheet"
    OTHER_FILES = "other_files"
    ENCODING = "encoding"
    ROWS_ABOVE = "rows_above"
    ROWS_BELOW = "rows_below"
    HEADINGS = "headings"
    TOTALS = "totals"
    SHORT_ROWS = "short_rows"
    SIDE_NOTES = "side_notes"
    NO_HEADER = "no_header"
    MERGED_CELLS = "merged_cells"
    UNNAMED = "unnamed"
    BLANKS = "blanks"
    MERGED = "merged"
    UNIT = "unit"
    CODES = "codes"
    MIXED = "mixed"
    PLACEHOLDER = "placeholder"
    RENAMED = "renamed"
    ESCAPED = "escaped"


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    column: str | None = None
    count: int = 0
    """How many rows or cells it is about."""
    values: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    """The file's lines or the sheet's rows, from 1."""
    file: str | None = None
    """Of several files, the first that it is about, and the one that `lines` are in."""
