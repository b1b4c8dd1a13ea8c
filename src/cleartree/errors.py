"""The error raised for anything that the user can put right, and the one warning."""

from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any, NamedTuple


class Keyword(NamedTuple):
    """A keyword argument as part of a message, so that the command line can name its option."""

    name: str
    value: Any = None
    """What to pass; `...` for a value that the user must choose."""

    def __str__(self) -> str:
        if self.value is None:
            return self.name
        return f"{self.name}={'' if self.value is ... else repr(self.value)}"


class InputError(ValueError):
    """A file, table, model or parameter can't be used; the message says why and what to do.

    The message is its arguments joined: text, and a `Keyword` for each parameter that it names.
    """

    @property
    def parameter(self) -> str | None:
        """The first one that the message names."""
        return next((part.name for part in self.args if isinstance(part, Keyword)), None)

    def message(self, spell: Callable[[Keyword], str] = str) -> str:
        return "".join(spell(one) if isinstance(one, Keyword) else str(one) for one in self.args)

    def renamed(self, names: Mapping[str, str]) -> "InputError":
        """The same error, for a caller whose keywords have other names."""
        self.args = tuple(
            one._replace(name=names.get(one.name, one.name)) if isinstance(one, Keyword) else one
            for one in self.args
        )
        return self

    def __str__(self) -> str:
        return self.message()


class InputTypeError(InputError, TypeError):
    """An input is of a type that has no meaning here."""


class NoRowsError(InputError):
    """A file holds no rows, which is no fault in one of many."""


class Row(NamedTuple):
    """A row of a table as part of a message."""

    number: int

    def __str__(self) -> str:
        return f"row {self.number} (counting from 0)"


class RowError(InputError):
    """One row holds something that can't be used. The message has a `Row`."""

    @property
    def row(self) -> int:
        return next(part.number for part in self.args if isinstance(part, Row))

    def at(self, place: Row | str) -> InputError:
        """The same error, with the row called something else: a line of a file, say."""
        parts = (place if isinstance(part, Row) else part for part in self.args)
        return (RowError if isinstance(place, Row) else InputError)(*parts)


class WriteError(InputError):
    """The system refused to write a file."""

    def __init__(self, path: object, reason: object) -> None:
        super().__init__(path, reason)
        self.reason = reason

    def message(self, spell: Callable[[Keyword], str] = str) -> str:
        return f"Can't write {self.args[0]}: {self.reason}."


class DriftWarning(UserWarning):
    """A column of the rows to predict is grossly unlike the one that the tree learned from."""


def check_limit(name: str, limit: int | None, least: int, most: int | None = None) -> None:
    """Refuse an optional argument that isn't a whole number in this range."""
    if limit is None or (isinstance(limit, Integral) and least <= limit <= (most or limit)):
        return
    end = "up" if most is None else f"to {most}"
    raise InputError(Keyword(name), f" must be a whole number from {least} {end}, not {limit!r}.")
