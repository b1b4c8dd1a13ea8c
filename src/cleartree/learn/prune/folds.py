"""Which rows to grow on and which to score on when choosing a tree's size."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.division import FOLD_SALT, hashed_draws, stratified_folds
from cleartree.data.grouping import copy_keys
from cleartree.data.target import encode_target
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.learn.training_data import TrainingData
from cleartree.tuning import TUNING

_SMALL_TABLES = ((1_500, 3), (3_000, 2), (10_000, 1))
"""Up to so many rows, so many rounds of ten folds: there luck matters and folds are cheap."""
_WIDE = 100
"""A table with more columns costs as much as one of this width with more rows."""
_FOLDS = 5
LONE_SHARE = 1 / _FOLDS
"""What the only fold of a large table holds out."""

Fold = tuple[Array, Array]


def make_folds(
    training: TrainingData, X: Any, y: Any, groups: Any, n_rows: int, cv: Any
) -> list[Fold]:
    """`X`, `y`, `groups` and a splitter's row numbers all refer to the user's `n_rows` rows."""
    if hasattr(cv, "split"):
        # Stratifying splitters refuse many kinds of label, so they get the encoded target.
        target = encode_target(y, n_rows, regression=training.schema.classes is None)
        try:
            cv = list(cv.split(X, target.values, groups))
        except ValueError as error:
            raise InputError(f"cv={cv!r} can't split these rows: {error}") from error
    if cv is None:
        size = training.matrix.n_rows * max(training.matrix.n_columns / _WIDE, 1)
        plan = next(((10, rounds) for most, rounds in _SMALL_TABLES if size <= most), (_FOLDS, 1))
        folds = _stratified(training, groups, *plan)
    elif isinstance(cv, int | np.integer):
        folds = _stratified(training, groups, int(cv), 1)
    else:
        folds = _renumber(training, list(cv), n_rows)
    folds = _usable(folds)
    if not folds and groups is not None:
        raise InputError("Choosing the size by folds needs at least two different groups.")
    if not folds and isinstance(cv, list):
        raise InputError("cv has no fold with both training rows and test rows.")
    return folds


def by_draws(training: TrainingData, draws: Array, n_folds: int | None) -> list[Fold]:
    """Folds that each hold out a stretch of the draws, and grow on the higher ones alone.

    With draws that fall as time goes on, no fold learns from the future. One fold holds out a
    fifth; several share the lower half.
    """
    draws, rows = draws if training.kept is None else draws[training.kept], training.all_rows()
    edges = np.linspace(0, LONE_SHARE if n_folds == 1 else 0.5, (n_folds or _FOLDS) + 1)
    return _usable(
        (rows[draws >= high], rows[(draws >= low) & (draws < high)])
        for low, high in pairwise(edges)
    )


def folds_needed(training: TrainingData) -> int | None:
    """How many of five folds hold out enough rows to choose a size; None if that is all five."""
    telling = n_rows = training.matrix.n_rows
    if training.schema.classes and n_rows > TUNING.held_out_rows:
        # Where one class has nearly all the rows, it is the others that tell sizes apart.
        telling = min(10 * (n_rows - np.bincount(training.y.astype(np.intp)).max()), n_rows)
    needed = -(-_FOLDS * TUNING.held_out_rows // max(int(telling), 1))
    return needed if needed < _FOLDS else None


def hashed_folds(training: TrainingData, groups: Any, n_folds: int) -> list[Fold] | None:
    """The first of five folds, unstratified: in so many rows, chance evens the classes out.

    None if there are too few `groups` for that.
    """
    if groups is None:
        keys = copy_keys(training.matrix.values, training.schema.columns, True)
    elif (keys := _group_codes(training, groups)).max() < TUNING.held_out_rows / 10:
        return None
    folds, rows = fold_numbers(keys, training.seed), training.all_rows()
    return [(rows[folds != fold], rows[folds == fold]) for fold in range(n_folds)]


def fold_numbers(keys: Array, seed: int) -> Array:
    """Which of the five `hashed_folds` holds out each key, in memory and on a cluster alike."""
    return (hashed_draws(keys, seed, FOLD_SALT) * _FOLDS).astype(np.int8)


def _group_codes(training: TrainingData, groups: Any) -> Array:
    keys = np.asarray(groups)[slice(None) if training.kept is None else training.kept]
    return np.asarray(pd.factorize(keys if keys.dtype.kind in "iu" else keys.astype(str))[0])


def _usable(folds: Iterable[Fold]) -> list[Fold]:
    return [(train, test) for train, test in folds if len(train) and len(test)]


def _renumber(training: TrainingData, pairs: list[Any], n_rows: int) -> list[Fold]:
    """The user's folds, without the rows of no weight."""
    if not pairs:
        raise InputError("cv gave no folds. A generator works only once: pass a list.")
    places = np.arange(n_rows, dtype=np.int32)
    if training.kept is not None:
        places[:], places[training.kept] = -1, np.arange(len(training.kept))
    try:
        folds = [(places[np.asarray(train)], places[np.asarray(test)]) for train, test in pairs]
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(f"cv must give (train, test) pairs of row numbers: {error}") from error
    return [(train[train >= 0], test[test >= 0]) for train, test in folds]


def _stratified(training: TrainingData, groups: Any, n_folds: int, rounds: int) -> list[Fold]:
    """The user's groups stay together or, failing those, the copies of a row."""
    if groups is None:
        groups = pd.factorize(copy_keys(training.matrix.values))[0]
    else:
        groups = _group_codes(training, groups)
    rows, random, folds = training.all_rows(), np.random.default_rng(training.seed), []
    for _ in range(rounds):
        own = stratified_folds(training.y, not training.schema.classes, groups, random, n_folds)
        folds += [(rows[own != fold], rows[own == fold]) for fold in range(own.max() + 1)]
    return folds
