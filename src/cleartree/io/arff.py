"""ARFF, the format of Weka: a header that declares each column, then rows."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.io.errors import ReadError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")
_MARKS = ("{", "}", ",")


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    """numeric, nominal, string or date."""
    categories: tuple[str, ...] = ()
    date_order: str | None = None


def parse_arff(
    text: str, skipped: Container[int]
) -> tuple[list[Attribute], list[list[str | None]], list[int]]:
    """The declared columns, the rows' cells (None for a blank) and the rows' lines."""
    lines = (line for line in _tokens(text) if line[0] not in skipped)
    attributes: list[Attribute] = []
    for number, tokens in lines:
        keyword = tokens[0].lower()
        if keyword == "@data" and attributes:
            break
        if keyword == "@attribute" and len(tokens) > 2:
            attributes.append(_attribute(tokens[1:], number))
        elif keyword != "@relation":
            raise ReadError.on_line(number, "should declare a column with @attribute.")
    else:
        raise InputError("It has no @data line, so it isn't a whole ARFF file.")
    rows, numbers = [], []
    for number, tokens in lines:
        rows.append((_sparse if tokens[0] == "{" else _dense)(tokens, attributes, number))
        numbers.append(number)
    return attributes, rows, numbers


def _tokens(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        tokens = _TOKEN.findall(line)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if tokens:
            yield number, tokens


def _unquote(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _attribute(tokens: list[str], number: int) -> Attribute:
    name, kind = _unquote(tokens[0]), tokens[1].lower()
    if kind == "{":
        values = [_unquote(token) for token in tokens[2:] if token not in _MARKS]
        return Attribute(name, "nominal", tuple(dict.fromkeys(values)))
    if kind not in (*_NUMERIC, "string", "date"):
        raise ReadError.on_line(
            number,
            f"gives column {quoted(name)} the type {quoted(kind)}; only numeric, "
            "nominal, string and date columns can be read.",
            column=name,
        )
    letters = "".join(dict.fromkeys(re.findall("[yMd]", "".join(tokens[2:])))).lower()
    order = letters if letters in ("dmy", "mdy", "ymd") else None
    return Attribute(name, "numeric" if kind in _NUMERIC else kind, date_order=order)


def _dense(tokens: list[str], attributes: list[Attribute], number: int) -> list[str | None]:
    if "{" in tokens:
        raise ReadError.on_line(number, "has a row weight in braces, which can't be read.")
    row = [None if token == "?" else _unquote(token) for token in tokens if token != ","]
    if len(row) != len(attributes):
        raise ReadError.on_line(
            number, f"has {len(row)} values, but {len(attributes)} columns are declared."
        )
    return row


def _sparse(tokens: list[str], attributes: list[Attribute], number: int) -> list[str | None]:
    """A row that lists positions and values; the rest are zero, or the first category."""
    row: list[str | None] = [(*column.categories[:1], "0")[0] for column in attributes]
    words = [token for token in tokens[1:-1] if token != ","]
    try:
        for position, token in zip(words[::2], words[1::2], strict=True):
            row[range(len(row)).index(int(position))] = None if token == "?" else _unquote(token)
    except ValueError:
        raise ReadError.on_line(number, "should be pairs of a position and a value.") from None
    return row
