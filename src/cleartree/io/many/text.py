"""Text files as pieces, and pieces as cells that are not yet typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile

import pyarrow as pa

from cleartree.data.names import find_name
from cleartree.data.partitions import Partitions, writing
from cleartree.errors import NoRowsError
from cleartree.io.cells import Grid, Places, Wanted
from cleartree.io.content import as_utf8, detect_encoding, first_bytes, load_bytes, unpack
from cleartree.io.delimited import Dialect, find_dialect, read_rows
from cleartree.io.errors import ReadError, reading
from cleartree.io.layout import table_in
from cleartree.io.many.cuts import cut_text, line_end
from cleartree.io.many.joining import join_grids
from cleartree.io.many.listing import Member, is_packed
from cleartree.io.notes import Note, NoteKind

_SEARCHED_FOR_HEADER = 2**22
_SEARCHED_FOR_ENCODING = 2**18
_FILES_SAMPLED = 200


@dataclass(frozen=True)
class TextPiece:
    member: Member
    encoding: str | None
    """That of the table's files that are not Unicode."""
    dialect: Dialect
    top: bytes
    """The lines above the first row. A whole file has the `dialect` only if it starts with them."""
    span: tuple[int, int] | None = None
    """Its first byte and the one after its last; None for the whole file."""
    lines_before: int = 0

    @property
    def size(self) -> int:
        return self.span[1] - self.span[0] if self.span else self.member.size


def text_pieces(
    members: list[Member], wanted: Wanted, size: int, runner: type[Partitions], folder: Path | None
) -> list[TextPiece]:
    """Pieces of about `size` bytes at most, the first of which has rows. `folder` is for copies."""
    encoding = None if wanted.options.encoding else _shared_encoding(members)
    for at, member in enumerate(members):
        if first := _whole_file(member, encoding, wanted, _SEARCHED_FOR_HEADER):
            files = runner.from_values([replace(first, member=one) for one in members[at:]])
            return [
                piece for own in files.map(_cut, wanted, size, folder).compute() for piece in own
            ]
    return []


def read_text(pieces: Sequence[TextPiece], wanted: Wanted) -> Grid | None:
    """The cells of the pieces' rows; None if there are none."""
    return join_grids([_read_piece(piece, wanted) for piece in pieces])


def _shared_encoding(members: Sequence[Member]) -> str | None:
    """The encoding of the files that are not Unicode, told from all: one may have too few words."""
    starts = []
    for member in members[:: len(members) // _FILES_SAMPLED + 1]:
        start = first_bytes(member.path, _SEARCHED_FOR_ENCODING)
        start = _whole_lines(start) if len(start) == _SEARCHED_FOR_ENCODING else start + b"\n"
        if b"\0" not in start and _decoded(start, "utf-8") is None:
            starts.append(start)
    return detect_encoding(b"".join(starts)) if starts else None


def _whole_file(
    member: Member, encoding: str | None, wanted: Wanted, size: int
) -> TextPiece | None:
    """The file as one piece, with the dialect of its first `size` bytes; None if it has no rows."""
    data = first_bytes(member.path, size)
    partial = len(data) == size and not _is_utf16(data)
    with reading(member.name), suppress(NoRowsError):
        data = _whole_lines(data) if partial else load_bytes(member.path)
        data = _as_utf8(data, encoding, wanted, [])
        dialect = find_dialect(data, wanted)
        top = re.match(rb"(?:[^\r\n]*+(?:\r\n|\r|\n)){%d}+" % dialect.lines_above, data)
        return TextPiece(member, encoding, dialect, top[0] if top else b"")
    return _whole_file(member, encoding, wanted, 16 * size) if partial else None


def _cut(file: TextPiece, wanted: Wanted, size: int, folder: Path | None) -> list[TextPiece]:
    member = file.member
    if file.size <= size or _is_utf16(first_bytes(member.path, 2**12)):
        return [file]
    if is_packed(member.path):
        if folder is None:
            return [file]
        member = _unpacked(member, folder)
    if not (own := _whole_file(member, file.encoding, wanted, _SEARCHED_FOR_HEADER)):
        return []
    header, delimiter, _ = own.dialect
    below = Dialect(replace(header, notes=[]), delimiter, 0)
    return [
        replace(
            own, dialect=below if start else own.dialect, span=(start, stop), lines_before=before
        )
        for start, stop, before in cut_text(member.path, delimiter, max(size, 2 * len(own.top)))
    ]


def _unpacked(member: Member, folder: Path) -> Member:
    """A gzip file can be read only from its start, so a large one is copied out to be cut up."""
    with (
        reading(member.name),
        member.path.open("rb") as packed,
        writing(folder / "copy"),
        NamedTemporaryFile(dir=folder, delete=False) as copy,
    ):
        copy.writelines(unpack(packed, member.path.stat().st_size))
    return replace(member, path=Path(copy.name))


def _read_piece(piece: TextPiece, wanted: Wanted) -> Grid | None:
    name, notes = piece.member.name, list[Note]()
    with reading(name), suppress(NoRowsError):
        try:
            data = _as_utf8(_bytes_of(piece), piece.encoding, wanted, notes)
            known = piece.span or (piece.top and data.startswith(piece.top))
            grid = read_rows(data, piece.dialect if known else find_dialect(data, wanted), notes)
        except ReadError as error:
            raise error.moved_down(piece.lines_before) from None
        grid.places = Places.in_file(grid.lines + piece.lines_before)
        grid = table_in(grid, wanted)
        for key, value in piece.member.keys.items():
            if find_name(key, grid.headings) is None:
                grid.headings.append(key)
                grid.columns.append(pa.repeat(value, len(grid.lines)))
        notes = [replace(note, file=name) for note in grid.notes]
        return replace(grid, places=Places.in_file(grid.lines, name), notes=notes, file=name)
    return None


def _bytes_of(piece: TextPiece) -> bytes:
    if piece.span is None:
        return load_bytes(piece.member.path)
    with piece.member.path.open("rb") as file:
        file.seek(piece.span[0])
        return file.read(piece.size)


def _whole_lines(start: bytes) -> bytes:
    return start[: start.rfind(line_end(start)) + 1]


def _is_utf16(start: bytes) -> bool:
    return b"\0" in start[: 2**12]


def _as_utf8(data: bytes, shared: str | None, wanted: Wanted, notes: list[Note]) -> bytes:
    """As for one file, but the `shared` encoding decides where these bytes leave doubt."""
    if wanted.options.encoding or _is_utf16(data) or data.isascii():
        return as_utf8(data, wanted.options.encoding, notes)
    text = _decoded(data, "utf-8")
    # Some GBK words are valid UTF-8 too, but only as letters of two bytes.
    if text is not None and re.search("[^\0-\u07ff]", text):
        return as_utf8(data, "utf-8", notes)
    doubtful = text is None or str(shared).lower() == "gb18030"
    if shared and doubtful and _decoded(data, shared) is not None:
        notes.append(Note(NoteKind.ENCODING, values=(shared,)))
        return as_utf8(data, shared, notes)
    return as_utf8(data, None, notes)


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeError:
        return None
