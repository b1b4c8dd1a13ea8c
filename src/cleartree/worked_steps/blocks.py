"""The elements of the worked steps, in plain text that each format quotes in its own way."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Bullets:
    items: list[str]


@dataclass(frozen=True)
class Equation:
    name: str
    sum: str
    """Only numbers and signs, never a user's text; `a/b` without spaces is a fraction."""
    strong: bool = False


@dataclass(frozen=True)
class Equations:
    lines: list[Equation]


@dataclass(frozen=True)
class RowGroup:
    """Rows of a table that belong together."""

    rows: list[list[str]]
    strong: bool = False


@dataclass(frozen=True)
class TableElement:
    header: list[str]
    bands: list[RowGroup]
    words: tuple[int, ...] = (0,)
    """The columns of words; the others hold numbers."""


@dataclass(frozen=True)
class Preformatted:
    text: str


Element = Heading | Paragraph | Bullets | Equations | TableElement | Preformatted
