"""The error raised for anything that the user can put right."""

from numbers import Integral


class InputError(ValueError):
    """A file, table, model or parameter can't be used; the message says why and what to do."""


class InputTypeError(InputError, TypeError):
    """An input is of a type that has no meaning here."""


class NoRowsError(InputError):
    """A file holds no rows, which is no fault in one of many."""


class RowError(InputError):
    """One row holds something that can't be used. The message names it between two parts."""

    def __init__(self, before: str, row: int, after: str) -> None:
        super().__init__(before, row, after)
        self.row = row

    def at(self, place: str) -> InputError:
        """The same error, with the row called something else: a line of a file, say."""
        return InputError(f"{self.args[0]} {place}{self.args[2]}")

    def __str__(self) -> str:
        return str(self.at(f"row {self.row} (counting from 0)"))


class ParameterError(InputError):
    """A parameter can't be used. The message names it between two parts."""

    def __init__(self, before: str, parameter: str, after: str) -> None:
        super().__init__(before, parameter, after)
        self.parameter = parameter

    def naming(self, name: str) -> str:
        """The message, with the parameter called something else: an option, say."""
        return f"{self.args[0]}{name}{self.args[2]}"

    def __str__(self) -> str:
        return self.naming(self.parameter)


class WriteError(InputError):
    """The system refused to write a file."""

    def __init__(self, path: object, reason: object) -> None:
        super().__init__(path, reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"Can't write {self.args[0]}: {self.reason}."


def check_limit(name: str, limit: int | None, least: int, most: int | None = None) -> None:
    """Refuse an optional argument that isn't a whole number in this range."""
    if limit is None or (isinstance(limit, Integral) and least <= limit <= (most or limit)):
        return
    end = "up" if most is None else f"to {most}"
    raise InputError(f"{name} must be a whole number from {least} {end}, not {limit!r}.")
