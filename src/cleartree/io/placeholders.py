"""Numbers such as -999, which instruments and old programs write where a value is missing."""

from typing import Any

import numpy as np

from cleartree.io.cells import cell_text
from cleartree.io.notes import Note, NoteKind

_SAMPLE = 10_000
_HIGHEST = -9
_FEWEST = 3


def placeholder_notes(table: dict[str, Any]) -> list[Note]:
    """A note on each such number, naming its columns. Only the user can say that it is a blank."""
    columns: dict[float, list[str]] = {}
    for name, values in table.items():
        if isinstance(values, np.ndarray) and values.dtype.kind in "if":
            number = _placeholder(values[:: 1 + len(values) // _SAMPLE].astype(float))
            if number is not None:
                columns.setdefault(number, []).append(name)
    return [
        Note(NoteKind.PLACEHOLDER, values=(cell_text(number), *names))
        for number, names in columns.items()
    ]


def _placeholder(values: Any) -> float | None:
    """A repeated whole number that is the only negative one, or lies far below all the others."""
    values = values[np.isfinite(values)]
    lowest = float(values.min(initial=0))
    others = values[values > lowest]
    if lowest > _HIGHEST or not lowest.is_integer() or len(values) - len(others) < _FEWEST:
        return None
    low, high = others.min(initial=np.inf), others.max(initial=-np.inf)
    return lowest if low < high and (low >= 0 or low - lowest > 2 * (high - low)) else None
