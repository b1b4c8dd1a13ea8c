"""Where each row of a partition came from, when that may be any of several files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from cleartree.data.files.cells import Rows
from cleartree.errors import InputError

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
        except InputError as error:
            if not (found := re.match(r"Line (\d+)", str(error))):
                raise
            number, line = divmod(int(found[1]), _LINES)
            message = str(error).replace(found[1], f"{line} of {self.files[number]}", 1)
            raise InputError(message.replace(found[1], str(line))) from None
