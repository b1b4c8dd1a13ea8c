"""Showing text on a terminal whose encoding may lack some of its characters."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, cast

_SPELLED = "cleartree.spelled"


def set_encodings() -> None:
    """Files and pipes get UTF-8. A terminal gets an escape for each character that it lacks."""
    codecs.register_error(_SPELLED, _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors=_SPELLED)


def _spell(error: UnicodeError) -> tuple[str, int]:
    error = cast(UnicodeEncodeError, error)
    # GBK lacks only one of the signs that sums are written with.
    lacking = error.object[error.start : error.end].replace("²", "^2")
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


@contextmanager
def showing_bytes_as_text() -> Iterator[None]:
    """UTF-8 for standard output reaches a pipe as it is, and a terminal as harmless text."""
    if not sys.stdout.isatty():
        yield
        return
    with redirect_stdout(io.TextIOWrapper(cast(Any, _Screen()), "utf-8")):
        yield


class _Screen(io.RawIOBase):
    def __init__(self) -> None:
        self._terminal = sys.stdout
        self._decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")(), True)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        from cleartree.text import plain

        lines = self._decoder.decode(bytes(data)).split("\n")
        self._terminal.write("\n".join(map(plain, lines)))
        return len(data)
