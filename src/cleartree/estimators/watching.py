"""Warning that the rows to predict are grossly unlike those that the tree learned from."""

import warnings
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from cleartree.data.containers import Table
from cleartree.errors import DriftWarning
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.metrics.drift.screen import Screen
from cleartree.metrics.drift.shares import FEWEST_ROWS
from cleartree.reporting.drift_words import column_sentence
from cleartree.tree.model import Model

_SCREENS: WeakKeyDictionary[Model, Screen] = WeakKeyDictionary()


def watched(answer: Callable[..., Array], model: Model, X: Any, n_jobs: int | None) -> Array:
    """The `answer` for the rows, with a warning for each column that is at fault."""
    seen: list[tuple[Table, Matrix]] = []
    found = answer(model.tree, X, n_jobs, seen.append)
    if len(found) >= FEWEST_ROWS:
        screen = _SCREENS.get(model) or _SCREENS.setdefault(model, Screen(model))
        [(table, matrix)] = seen
        for fault in screen.faults(table, matrix.values):
            column = model.tree.schema.columns[fault.column or 0]
            warnings.warn(column_sentence(fault, column, "en"), DriftWarning, stacklevel=4)
    return found
