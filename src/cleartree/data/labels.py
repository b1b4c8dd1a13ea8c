"""Categories and classes: when two values are the same one, and their order."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.raw import Raw
from cleartree.kernels.compile import Array
from cleartree.tree.schema import UNSEEN, Label, label_order

_COUNTABLE = 1 << 16


def as_label(value: Any, *, keep_floats: bool = False) -> Label:
    """A value as plain text, a number or a boolean. 1.0 becomes 1, unless floats are kept."""
    if isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    elif isinstance(value, np.generic):
        value = value.item()
    if type(value) in (str, bool, int):
        return value  # type: ignore[no-any-return]
    if isinstance(value, Real | Decimal) and np.isfinite(float(value)):
        whole = math.floor(value)
        return int(whole) if whole == value and not keep_floats else float(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value)


def _key(label: Label) -> str:
    return label if isinstance(label, str) else str(as_label(label))


def with_labels(raw: Raw) -> Raw:
    """The column as positions in a list of labels, whatever it holds."""
    values = raw.values
    if raw.labels is not None:
        return raw
    if values.dtype.kind in "iu" and len(values) and values.min() >= 0:
        top = int(values.max())
        if top < min(_COUNTABLE, len(values)):  # small whole numbers are positions already
            return Raw(values, np.arange(top + 1))
    codes, labels = pd.factorize(values)
    return Raw(codes, labels)


def categorise(
    raw: Raw, *, keep_declared: bool = True, keep_floats: bool = False
) -> tuple[Array, tuple[Label, ...]]:
    """Each row's code (NaN if blank), and the categories: as declared, or else those that occur,
    sorted with numbers before text."""
    raw = with_labels(raw)
    assert raw.labels is not None
    declared = raw.declared and keep_declared
    occurs = np.zeros(len(raw.labels) + 1, np.bool_)
    occurs[slice(None) if declared else raw.values] = True
    places = np.flatnonzero(occurs[:-1])
    labels = [as_label(value, keep_floats=keep_floats) for value in raw.labels[places]]
    ordered = labels if declared else sorted(labels, key=label_order)
    categories: dict[str, Label] = {}
    for label in ordered:
        categories.setdefault(_key(label), label)
    codes = np.full(len(occurs), np.nan)
    codes[places] = codes_among(tuple(categories.values()), labels)
    return codes.take(raw.values), tuple(categories.values())


def codes_among(categories: Sequence[Label], values: Iterable[Any]) -> list[int]:
    """The position of each value, or `UNSEEN`. 1, 1.0, "1", True and "TRUE" are one category."""
    known = {_key(label): code for code, label in enumerate(categories)}
    labels = [as_label(value) for value in values]
    keys = [_key(label) for label in labels]
    if all(key in known for key in keys):
        return [known[key] for key in keys]
    # Text is matched by what it says only against real numbers and booleans: "007" is not "7".
    typed = {_meaning(key): code for key, code in known.items() if is_boolean(key)}
    typed |= {label: code for code, label in enumerate(categories) if not isinstance(label, str)}

    def by_meaning(label: Label, key: str) -> int:
        otherwise = known.get(str(int(label)), UNSEEN) if isinstance(label, bool) else UNSEEN
        return typed.get(_meaning(key), otherwise)

    pairs = zip(labels, keys, strict=True)
    return [known[key] if key in known else by_meaning(label, key) for label, key in pairs]


def is_boolean(label: Label) -> bool:
    """Whether it is True or False, or spells one in any case."""
    return str(label).lower() in ("true", "false")


def _meaning(text: str) -> float | Decimal | None:
    if is_boolean(text):
        return text.lower() == "true"
    try:
        number = Decimal(text)
    except ArithmeticError:
        return None
    if not number.is_finite():
        return None
    return number if number == number.to_integral_value() else float(number)
