"""The error raised for anything that the user can put right."""


class InputError(ValueError):
    """A file, table, model or parameter can't be used; the message says why and what to do."""


class InputTypeError(InputError, TypeError):
    """An input is of a type that has no meaning here."""
