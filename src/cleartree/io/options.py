"""What a user can say about a file where the file itself is ambiguous."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from cleartree.errors import InputError, Keyword

_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read_table`, which describes them."""

    sheet: str | int | None = None
    encoding: str | None = None
    missing: Sequence[str] = ()
    date_order: str | None = None
    decimal: str | None = None
    categorical: Sequence[str] = ()
    target: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    skip_rows: Sequence[int] = ()
    unused: Sequence[str] = ()
    """Columns that the caller won't use, so that their cells cause no error or note."""

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> "ReadOptions":
        """From a function's arguments by name, of which others may be for other things."""
        return cls(**{one.name: given[one.name] for one in fields(cls) if one.name in given})

    def __post_init__(self) -> None:
        for name in ("missing", "categorical"):
            given = getattr(self, name) or ()
            several = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(str(one).strip() for one in several))
        if self.delimiter in _DELIMITERS:
            object.__setattr__(self, "delimiter", _DELIMITERS[self.delimiter])
        _check("date_order", self.date_order in (None, "dmy", "mdy", "ymd"), "dmy, mdy or ymd")
        _check("decimal", self.decimal in (None, ".", ","), "'.' or ','")
        mark = "," if self.delimiter is None else self.delimiter
        usable = len(mark) == 1 and mark not in '"\r\n\0'
        _check("delimiter", usable, "one character, tab or space")
        row = self.header_row or 0
        _check("header_row", isinstance(row, int) and row >= 0, "a row number, or 0 for none")
        rows = [self.skip_rows] if isinstance(self.skip_rows, int) else list(self.skip_rows or ())
        _check("skip_rows", all(isinstance(row, int) for row in rows), "row numbers")
        object.__setattr__(self, "skip_rows", tuple(rows))


def _check(name: str, valid: bool, expected: str) -> None:
    if not valid:
        raise InputError(Keyword(name), f" must be {expected}.")
