"""Numbers such as -999, which instruments and old programs write where a value is missing."""

from typing import Any

import numpy as np

from cleartree.io.cells import cell_text
from cleartree.io.notes import Note, NoteKind

_SAMPLE = 10_000
_HIGHEST = -2
_FEWEST = 3
_MOST = 2
"""Surveys have one code for a skipped question and another for an unanswered one."""


def placeholder_notes(table: dict[str, Any]) -> list[Note]:
    """A note on each such number, naming its columns. Only the user can say that it is a blank."""
    columns: dict[float, list[str]] = {}
    for name, values in table.items():
        if isinstance(values, np.ndarray) and values.dtype.kind in "if":
            for number in _placeholders(values[:: 1 + len(values) // _SAMPLE].astype(float)):
                columns.setdefault(number, []).append(name)
    return [
        Note(NoteKind.PLACEHOLDER, values=(cell_text(number), *names))
        for number, names in columns.items()
    ]


def _placeholders(values: Any) -> list[float]:
    """Repeated whole numbers that are the only negative ones, or one far below all the others."""
    values = values[np.isfinite(values)]
    lowest, counts = np.unique(values[values < 0], return_counts=True)
    if len(lowest) > _MOST or (lowest > _HIGHEST).any() or (counts < _FEWEST).any():
        lowest, counts = lowest[:1], counts[:1]
    if not len(lowest) or lowest[-1] > _HIGHEST or (lowest % 1).any() or counts[0] < _FEWEST:
        return []
    others = values[values > lowest[-1]]
    low, high = others.min(initial=np.inf), others.max(initial=-np.inf)
    apart = low < high and (low >= 0 or low - lowest[-1] > 2 * (high - low))
    return lowest.tolist() if apart else []
