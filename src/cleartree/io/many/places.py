"""Where each row of a partition came from, when that may be any of several files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from cleartree.io.cells import Rows
from cleartree.io.line_error import LineError

_LINES = 10**11


@dataclass(frozen=True)
class Places:
    codes: Rows
    """A file's number and a line in one number, which the reader takes for a line."""
    files: Mapping[int, str]

    @classmethod
    def of_lines(cls, lines: Rows, file: str, number: int) -> "Places":
        return cls(lines + (number + 1) * _LINES, {number + 1: file})

    @classmethod
    def joined(cls, parts: Sequence["Places"]) -> "Places":
        files = {number: file for part in parts for number, file in part.files.items()}
        return cls(np.concatenate([part.codes for part in parts]), files)

    def line(self, row: int) -> int:
        return int(self.codes[row]) % _LINES

    def file(self, row: int) -> str:
        return self.files[int(self.codes[row]) // _LINES]

    @contextmanager
    def naming_files(self) -> Iterator[None]:
        """Reword the reader's error about one of the `codes`."""
        try:
            yield
        except LineError as error:
            number, line = divmod(error.line, _LINES)
            raise error.at(line, self.files[number]) from None
