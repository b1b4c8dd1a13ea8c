"""What the reader or the writer skipped, merged or converted. `text` puts it in words."""

from dataclasses import dataclass, replace
from enum import StrEnum

from cleartree.errors import InputError, Keyword


class NoteKind(StrEnum):
    SHEET = "sheet"
    OTHER_FILES = "other_files"
    ENCODING = "encoding"
    ROWS_ABOVE = "rows_above"
    ROWS_BELOW = "rows_below"
    HEADINGS = "headings"
    JOINED_NAMES = "joined_names"
    HIDDEN_ROWS = "hidden_rows"
    PARTLY_LABELLED = "partly_labelled"
    TOTALS = "totals"
    SHORT_ROWS = "short_rows"
    SIDE_NOTES = "side_notes"
    NO_HEADER = "no_header"
    MERGED_CELLS = "merged_cells"
    UNNAMED = "unnamed"
    BLANKS = "blanks"
    MERGED = "merged"
    RESPELLED = "respelled"
    UNIT = "unit"
    CODES = "codes"
    MIXED = "mixed"
    DURATIONS = "durations"
    NO_YEAR = "no_year"
    BANDS = "bands"
    NO_BAND = "no_band"
    STRAY = "stray"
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


def merged_notes(notes: list[Note]) -> list[Note]:
    """One note for each thing that was done, however many pieces or files it was done in."""
    found: dict[object, Note] = {}
    for note in notes:
        examples = note.kind in (NoteKind.BLANKS, NoteKind.UNIT, NoteKind.RESPELLED)
        key = note.kind, note.column, () if examples else note.values[:1]
        if first := found.get(key):
            more = tuple(value for value in note.values if value not in first.values)
            found[key] = replace(
                first,
                count=first.count + note.count,
                values=first.values + more * (note.kind not in (NoteKind.UNIT, NoteKind.RESPELLED)),
                lines=first.lines + note.lines * (note.file == first.file),
            )
        else:
            found[key] = note
    encodings = [note for note in found.values() if note.kind is NoteKind.ENCODING]
    if len(encodings) > 1:
        one, other = (f"{note.file} reads as {note.values[0]}" for note in encodings[:2])
        doubt = f"Some of {one}, but some of {other}. Settle it with "
        raise InputError(doubt, Keyword("encoding"), ".")
    return list(found.values())
