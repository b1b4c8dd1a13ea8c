"""The reader's errors, which say where in which file the fault lies."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from cleartree.errors import InputError


class ReadError(InputError):
    """A file can't be read. A field is None where the fault has no such place."""

    file: str | None = None
    line: int | None = None
    column: str | None = None

    @classmethod
    def on_line(
        cls, line: int, *fault: object, column: str | None = None, file: str | None = None
    ) -> Self:
        """An error whose message is "Line 5 " or "Line 5 of a.csv ", and then the `fault`."""
        error = cls(f"Line {line} of {file} " if file else f"Line {line} ", *fault)
        error.file, error.line, error.column = file, int(line), column
        return error

    def moved_down(self, lines: int) -> "ReadError":
        """The same error, for a piece that has so many `lines` of its file above it."""
        return self.on_line(self.line + lines, *self.args[1:]) if self.line and lines else self


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Say in any error which file or folder was being read."""
    try:
        yield
    except InputError as error:
        named = ReadError(f"Can't read {name}. ", *error.args)
        vars(named).update(vars(error))
        named.file = named.file or name
        raise named from None
