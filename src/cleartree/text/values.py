"""Labels, numbers, dates and weights as text. They read the same in every language."""

import math

from cleartree.escaping import plain
from cleartree.tree.schema import Column, Kind, Label


def number_text(number: float) -> str:
    """The shortest text that reads back as this very number: `3`, `0.30000000000000004`."""
    return repr(float(number) + 0.0).removesuffix(".0")


def label_text(label: Label, *, quote_if: str = "") -> str:
    """A category or class; quoted if its ends can't be seen or it has a character of `quote_if`."""
    if isinstance(label, float):
        return number_text(label)
    text = plain(str(label))
    if not text or text != text.strip() or any(mark in text for mark in quote_if):
        return '"' + text.replace('"', '""') + '"'
    return text


def value_text(column: Column, encoded: float) -> str:
    """An encoded value or a finite threshold, exactly and in the column's own terms."""
    match column.kind:
        case Kind.NUMBER:
            return number_text(encoded)
        case Kind.DATE:
            return column.moment(encoded).date().isoformat()
        case Kind.DATETIME:
            return column.moment(encoded).isoformat(" ")
    return label_text(column.categories[math.floor(encoded)])


def amount_text(amount: float, digits: int = 6) -> str:
    """A mean or an error, to `digits` significant digits or all before the point. No threshold."""
    if 10 ** (digits - 1) <= abs(amount) < 1e15:
        return f"{amount:.0f}"
    return f"{amount + 0.0:.{digits}g}"


def weight_text(weight: float) -> str:
    """A number of rows, which weights and spread blanks can make fractional: `1,250`, `3.33`."""
    if weight and not 0.01 <= weight < 1e15:
        return f"{weight:.3g}"
    return f"{weight:,.2f}".rstrip("0").removesuffix(".")


def share_text(share: float) -> str:
    """A percentage that reads 0% or 100% only for none or all."""
    if 1e-9 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-9:
        return ">99.9%"
    return f"{abs(share) * 100:.1f}".removesuffix(".0") + "%"
