"""Which rows to grow on and which to score on when choosing a tree's size."""

from typing import Any

import numpy as np

from cleartree.data.repeats import repeat_groups
from cleartree.data.target import encode_target
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.training_data import TrainingData

_SMALL_TABLES = ((1_500, 3), (3_000, 2), (10_000, 1))
"""Up to so many rows, so many rounds of ten folds: there luck matters and folds are cheap."""
_WIDE = 100
"""A table with more columns costs as much as one of this width with more rows."""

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
        folds = _deal(training, groups, *_default_plan(training.matrix))
    elif isinstance(cv, int | np.integer):
        folds = _deal(training, groups, int(cv), 1)
    else:
        folds = _renumber(training, list(cv), n_rows)
    folds = [(train, test) for train, test in folds if len(train) and len(test)]
    if not folds and groups is not None:
        raise InputError("Choosing the size by folds needs at least two different groups.")
    if not folds and isinstance(cv, list):
        raise InputError("cv has no fold with both training rows and test rows.")
    return folds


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


def _default_plan(matrix: Matrix) -> tuple[int, int]:
    """How many folds, and how many rounds of them."""
    size = matrix.n_rows * max(matrix.n_columns / _WIDE, 1)
    return next(((10, rounds) for most, rounds in _SMALL_TABLES if size <= most), (5, 1))


def _deal(training: TrainingData, groups: Any, n_folds: int, rounds: int) -> list[Fold]:
    """Deal rows round like cards, in order of target, keeping each group in one hand."""
    rows, owners = training.all_rows(), _owners(training, groups)
    n_groups = int(owners.max()) + 1
    n_folds = min(n_folds, n_groups)
    # Narrow types sort faster.
    kind = np.min_scalar_type(training.n_values) if training.schema.classes else np.float64
    targets = np.empty(n_groups, kind)
    targets[owners] = training.y
    random, folds = np.random.default_rng(training.seed), []
    for _ in range(rounds):
        order = random.permutation(n_groups)
        # Each turn goes round in a new order, or numbers would fall the same way in every round.
        turns = random.permuted(np.tile(np.arange(n_folds), (-(-n_groups // n_folds), 1)), axis=1)
        hands = np.empty(n_groups, np.int32)
        hands[order[targets[order].argsort(kind="stable")]] = turns.ravel()[:n_groups]
        hands = hands[owners]
        folds += [(rows[hands != hand], rows[hands == hand]) for hand in range(n_folds)]
    return folds


def _owners(training: TrainingData, groups: Any) -> Array:
    """Each row's group, counting from 0: the user's or, failing that, one for each distinct row."""
    if groups is None:
        repeats = repeat_groups(training.matrix.values)
        return training.all_rows() if repeats is None else repeats
    kept = slice(None) if training.kept is None else training.kept
    return np.unique(np.asarray(groups).astype(str)[kept], return_inverse=True)[1]
