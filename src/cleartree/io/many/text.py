"""Text files as pieces, and a piece as cells that are not yet typed."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile

import pyarrow as pa

from cleartree.data.names import find_name
from cleartree.data.partitions import writing
from cleartree.errors import NoRowsError
from cleartree.io.cells import Wanted, tidy_name
from cleartree.io.content import as_utf8, detect_encoding, load_bytes, unpack
from cleartree.io.delimited import filled_lines, read_delimited, read_rows
from cleartree.io.header import HEAD_ROWS, Header
from cleartree.io.layout import lay_out
from cleartree.io.line_error import LineError
from cleartree.io.many.cells import Cells
from cleartree.io.many.cuts import cut_text, line_end
from cleartree.io.many.listing import PACKING, Member
from cleartree.io.many.places import Places
from cleartree.io.notes import Note, NoteKind

_HEAD = 2**18
_FILES_SAMPLED = 200


@dataclass(frozen=True)
class TextPiece:
    member: Member
    header: Header
    """`body` is the number of lines to pass over at the piece's start."""
    delimiter: str
    span: tuple[int, int] | None
    """None for the whole file."""
    lines_before: int
    top: bytes = b""
    """The file's bytes above its first row, if another that starts so must have this header."""

    @property
    def size(self) -> int:
        """Its bytes, roughly."""
        return (
            self.span[1] - self.span[0] if self.span else PACKING * self.member.path.stat().st_size
        )

    @property
    def names(self) -> list[str]:
        headings = [tidy_name(heading) for heading in self.header.headings]
        own = [name for name in headings if name]
        if not all(headings[: len(own)]):  # as pandas saves an index
            own.append("(no heading)")
        return own + [key for key in self.member.keys if find_name(key, own) is None]

    def spelled(self, names: dict[str, str]) -> "TextPiece":
        """With the table's spelling of its columns' names."""
        headings = [
            heading if names.get(name := tidy_name(heading), name) == name else names[name]
            for heading in self.header.headings
        ]
        own = [tidy_name(heading) for heading in self.header.headings]
        keys = {names[k]: v for k, v in self.member.keys.items() if find_name(k, own) is None}
        header = replace(self.header, headings=headings)
        return replace(self, header=header, member=replace(self.member, keys=keys))


def unpacked(member: Member, folder: Path) -> Member:
    """A gzip file can be read only from its start, so a large one is copied out to be cut up."""
    with (
        member.path.open("rb") as packed,
        writing(folder / "copy"),
        NamedTemporaryFile(dir=folder, delete=False) as copy,
    ):
        copy.writelines(unpack(packed, member.path.stat().st_size))
    return replace(member, path=Path(copy.name))


def shared_encoding(members: Sequence[Member]) -> str | None:
    """That of the files that are not Unicode, told from all: one may hold too few words."""
    heads = []
    for member in members[:: len(members) // _FILES_SAMPLED + 1]:
        head = _start_of(member.path, _HEAD)
        head = head[: head.rfind(line_end(head)) + 1] if len(head) == _HEAD else head + b"\n"
        if b"\0" not in head and _decoded(head, "utf-8") is None:
            heads.append(head)
    return detect_encoding(b"".join(heads)) if heads else None


def text_pieces(
    member: Member, wanted: Wanted, shared: str | None, size: int, like: TextPiece | None
) -> list[TextPiece]:
    """A file that starts `like` another is spared the search for its header."""
    with member.path.open("rb") as file:
        start = file.read(_HEAD)
    whole = start.startswith(b"\x1f\x8b") or b"\0" in start[: 2**12]  # gzip and UTF-16 can't be cut
    if like and like.top and start.startswith(like.top):
        header, delimiter = like.header, like.delimiter
    else:
        head = load_bytes(member.path) if whole else _first_rows(member.path, wanted)
        try:
            header, delimiter = _header(_as_utf8(head, wanted, shared, []), wanted)
        except NoRowsError:
            return []
    if whole:
        return [TextPiece(member, header, delimiter, None, 0)]
    top = start[: _after_lines(start, header.body)]
    pieces, top = [], b"" if top == start else top
    for first, stop, before in cut_text(member.path, delimiter, size):
        below = replace(header, body=max(header.body - before, 0), notes=[])
        pieces.append(
            TextPiece(member, below if before else header, delimiter, (first, stop), before, top)
        )
    return pieces


def _header(head: bytes, wanted: Wanted) -> tuple[Header, str]:
    notes: list[Note] = []
    grid = read_delimited(head, wanted, notes)
    if not len(grid.lines):
        raise NoRowsError
    headings = grid.headings
    if not grid.header_line:  # Named here, or a column that is blank in one piece would shift them.
        headings = [f"x{place}" for place in range(len(grid.columns))]
        notes.append(Note(NoteKind.NO_HEADER, values=tuple(headings)))
    return Header(headings, grid.header_line or 1, int(grid.lines[0]) - 1, notes), grid.delimiter


def read_cells(
    job: tuple[TextPiece, int, bool], wanted: Wanted, shared: str | None, as_text: Sequence[str]
) -> Cells | None:
    """None if no row is left.

    The job has the piece's number, and whether decimals outside `as_text` may lose their text.
    """
    piece, number, parses = job
    notes, headings = list(piece.header.notes), piece.header.headings
    with _lines_from(piece.lines_before):
        data = _as_utf8(_bytes_of(piece), wanted, shared, notes)
    data, before = data[_after_lines(data, piece.header.body) :], piece.lines_before
    before += piece.header.body
    # The reader keeps every cell's text where it is given a model's names.
    parsing = Wanted(replace(wanted.options, categorical=[*as_text, ""]), () if parses else ("",))
    with _lines_from(before):
        header = replace(piece.header, body=0, notes=[])
        grid = read_rows(data, piece.delimiter, parsing, notes, header)
    grid.lines = grid.lines + before
    try:
        layout = lay_out(grid, wanted, notes)
    except NoRowsError:
        return None
    lines, every_row = grid.lines[layout.rows], layout.rows.all()
    columns = {
        name: grid.columns[at] if every_row else grid.columns[at].filter(layout.rows)
        for at, name in layout.names.items()
    }
    columns |= {key: pa.repeat(value, len(lines)) for key, value in piece.member.keys.items()}
    return Cells(
        columns,
        dict.fromkeys(columns, grid.decimal or "."),
        {name: "".join(headings[at : at + 1]) for at, name in layout.names.items()},
        Places.of_lines(lines, piece.member.name, number),
        [replace(note, file=piece.member.name) for note in notes],
    )


def _after_lines(data: bytes, count: int) -> int:
    above = re.match(rb"(?:[^\r\n]*+(?:\r\n|\r|\n|\Z)){%d}+" % count, data)
    return above.end() if above else 0


def _start_of(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        start = file.read(size)
    if start.startswith(b"\x1f\x8b"):
        # Damage is reported when the file is read.
        with suppress(OSError, EOFError, zlib.error), gzip.open(path) as unpacked:
            return unpacked.read(size)
    return start


def _first_rows(path: Path, wanted: Wanted) -> bytes:
    """As many as the search for the header looks at."""
    size, enough = _HEAD, 2 * HEAD_ROWS + (wanted.options.header_row or 0)
    while len(head := _start_of(path, size)) == size:
        if len(filled_lines(head, enough)) == enough:
            _, stop, _ = next(cut_text(path, wanted.options.delimiter or ",;\t|", size))
            return _start_of(path, stop)
        size *= 4
    return head


def _bytes_of(piece: TextPiece) -> bytes:
    if piece.span is None:
        return load_bytes(piece.member.path)
    with piece.member.path.open("rb") as file:
        file.seek(piece.span[0])
        return file.read(piece.span[1] - piece.span[0])


def _as_utf8(data: bytes, wanted: Wanted, shared: str | None, notes: list[Note]) -> bytes:
    if wanted.options.encoding or b"\0" in data[: 2**12] or data.isascii():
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


@contextmanager
def _lines_from(before: int) -> Iterator[None]:
    """Reword an error about a line of the piece with that line's number in the file."""
    try:
        yield
    except LineError as error:
        raise error.at(error.line + before) from None
