"""The reader's error about one line."""

from typing import Any

from cleartree.errors import InputError
from cleartree.io.options import option


class LineError(InputError):
    """`fault` follows the line's number. If `skippable`, the option that skips the line ends it."""

    def __init__(self, line: int, fault: str, skippable: bool = False) -> None:
        super().__init__(line, fault, skippable)
        self.line, self.fault, self.skippable = line, fault, skippable

    def at(self, line: int, file: str | None = None) -> "LineError":
        """The same error, for a piece's line that has another number in its file."""
        return LineError(line, f"of {file} {self.fault}" if file else self.fault, self.skippable)

    def message(self, spell: Any = str) -> str:
        advice = f" {option('skip_rows', self.line)}." if self.skippable else ""
        return f"Line {self.line} {self.fault}{advice}"
