"""A file's bytes, its format and its text."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from cleartree.data.names import quoted
from cleartree.errors import InputError, Keyword
from cleartree.io.cells import as_one_cell
from cleartree.io.errors import ReadError
from cleartree.io.limits import GZIP_ALLOWANCE, GZIP_RATIO
from cleartree.io.notes import Note, NoteKind

GZIP = b"\x1f\x8b"
"""How a gzip file starts."""
_STARTS = {
    "parquet": rb"PAR1(?=[^\0]*\0)",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "sav": rb"\$FL[23]@",
    "dta": rb"<stata_dta>|[f-s][\x01\x02]\x01",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "arff": rb"(?i)(?:\xef\xbb\xbf|\s|%[^\r\n]*)*+@relation\b",
    # Comments and fences are let through, so that the error says that they are not JSON.
    "json": rb'(?:\xef\xbb\xbf|\s|(?:#|//|```)[^\r\n]*)*+(?:[\[{]\s*+["{\[]|\[\]\s*+\Z)',
}
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]


def format_of(data: bytes) -> str:
    """The format of a file that starts with these bytes, once it is unpacked."""
    return next((name for name, start in _STARTS.items() if re.match(start, data)), "text")


def refuse_url(path: Path) -> None:
    """The message has only the scheme, since the rest may hold a password."""
    scheme = re.match(r"(\w[\w+.:-]+):/", path.as_posix())
    if scheme and not Path(path.parts[0]).exists():
        raise InputError(
            f"Can't read a URL ({scheme[1]}://...): only local files are read. Download the "
            "table, and give its path."
        )


def first_bytes(path: Path, size: int) -> bytes:
    """The start of a file's content, unpacked if it is gzipped."""
    with path.open("rb") as file:
        start = file.read(size)
    if start.startswith(GZIP):
        # Damage is reported when the file is read.
        with suppress(OSError, EOFError, zlib.error), gzip.open(path) as stream:
            return stream.read(size)
    return start


def load_bytes(path: Path | None) -> bytes:
    """The content of a file or of standard input, unpacked if it is gzipped."""
    try:
        data = sys.stdin.buffer.read() if path is None else _read_bytes(path)
    except OSError as error:
        raise InputError(f"{error.strerror or error}.") from None
    if not data.startswith(GZIP):
        return data
    return b"".join(unpack(io.BytesIO(data), len(data)))


def _read_bytes(path: Path) -> bytes:
    """A large file is read on all cores, since most of the time goes on touching fresh memory."""
    if (size := path.stat().st_size) < 2**24:
        return path.read_bytes()
    whole, step = io.BytesIO(bytes(size)), 2**23  # Neither this nor `getvalue` copies.

    def fill(start: int) -> None:
        with path.open("rb") as file:
            file.seek(start)
            file.readinto(view[start : start + step])

    with whole.getbuffer() as view, ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(fill, range(0, size, step)))
    return whole.getvalue()


def unpack(packed: BinaryIO, size: int) -> Iterator[bytes]:
    """The content of a gzip file of this size, block by block."""
    limit = max(GZIP_ALLOWANCE, GZIP_RATIO * size)
    try:
        with gzip.open(packed) as stream:
            while block := stream.read(2**22):
                if stream.tell() > limit:
                    raise InputError(f"It unpacks to over {limit:,} bytes. Unpack it first.")
                yield block
    except (OSError, EOFError, zlib.error):
        raise InputError("It is a gzip file that is damaged or cut short.") from None


def as_utf8(data: bytes, encoding: str | None, notes: list[Note]) -> bytes:
    """Text in UTF-8, with no byte-order mark."""
    name = encoding or detect_encoding(data)
    try:
        if name in ("utf-8", "utf-8-sig") and _is_utf8(data):
            data = data.removeprefix(codecs.BOM_UTF8)
        elif name != "ascii" or encoding:
            data = data.decode(name).removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(Keyword("encoding"), f" names no encoding: {quoted(name)}.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ReadError.on_line(
            line,
            f"isn't {name} text. Save the file as CSV UTF-8, or name its encoding with ",
            Keyword("encoding"),
            ", such as gbk or cp1252.",
        ) from None
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise ReadError.on_line(line, "has a zero byte: the file is damaged, or isn't text.")
    if not encoding and not name.lower().startswith(("ascii", "utf")):
        notes.append(Note(NoteKind.ENCODING, values=(name,)))
    return data


def _is_utf8(data: bytes) -> bool:
    """Whether the bytes are valid UTF-8. Arrow tells several times faster than decoding does."""
    try:
        as_one_cell(data).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def detect_encoding(data: bytes) -> str:
    sample = _telling_bytes(data)
    if not sample:
        return "ascii"
    import chardet

    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="gb18030")
    return found["encoding"] or "utf-8"


def _telling_bytes(data: bytes) -> bytes:
    """The distinct words that aren't ASCII: in a table, digits and repeats would drown them."""
    if b"\0" in data[:4096]:
        return data[:4096]  # UTF-16 can't be cut into words byte by byte.
    if data.isascii():
        return b""
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 5000)
    words = dict.fromkeys(re.findall(rb"[0-9@-\xff]+", b"".join(lines)))
    return b"".join(word + b" " for word in words if not word.isascii())
