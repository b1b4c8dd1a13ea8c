"""Tables of text in aligned columns, Chinese included."""

from collections.abc import Container

from rich.cells import cell_len

TextTable = list[list[str]]
"""Rows of cells, headings first."""


def aligned(table: TextTable, left: Container[int] = (0,)) -> list[str]:
    """Lines of equal width, one a row. The columns in `left` align left, and the rest right."""
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(padded(cell, widths[at], right=at not in left) for at, cell in enumerate(row))
        for row in table
    ]


def padded(text: str, width: int, *, right: bool = False) -> str:
    gap = " " * (width - cell_len(text))
    return gap + text if right else text + gap
