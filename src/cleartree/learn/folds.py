"""Which rows to grow on and which to score on when choosing a tree's size."""

from typing import Any

import numpy as np

from cleartree.data.repeats import repeat_groups
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.learn.training import Training

DEFAULT_FOLDS = 5

Fold = tuple[Array, Array]


def make_folds(training: Training, cv: Any, X: Any, y: Any, groups: Any, n_rows: int) -> list[Fold]:
    """`X`, `y`, `groups` and a splitter's row numbers all refer to the user's `n_rows` rows."""
    if groups is not None and len(groups) != n_rows:
        raise InputError(f"X has {n_rows} rows, but groups has {len(groups)}.")
    if cv is None or isinstance(cv, int | np.integer):
        folds = _deal(training, int(cv or DEFAULT_FOLDS), groups)
    else:
        pairs = list(cv.split(X, y, groups) if hasattr(cv, "split") else cv)
        if not pairs:
            raise InputError("cv gave no folds. A generator works only once: pass a list.")
        places = np.arange(n_rows, dtype=np.int32)
        if training.kept is not None:
            places[:], places[training.kept] = -1, np.arange(len(training.kept))
        try:
            folds = [(places[np.asarray(train)], places[np.asarray(test)]) for train, test in pairs]
        except (IndexError, TypeError, ValueError) as error:
            raise InputError(f"cv must give (train, test) pairs of row numbers: {error}") from error
        folds = [(train[train >= 0], test[test >= 0]) for train, test in folds]
    return [(train, test) for train, test in folds if len(train) and len(test)]


def _deal(training: Training, n_folds: int, groups: Any) -> list[Fold]:
    """Deal rows round like cards, in order of target, keeping each group in one hand."""
    rows = training.all_rows()
    if groups is None:
        owners = repeat_groups(training.matrix.values)
        owners = rows if owners is None else owners
    else:
        kept = slice(None) if training.kept is None else training.kept
        owners = np.unique(np.asarray(groups).astype(str)[kept], return_inverse=True)[1]
    member = np.empty(owners.max() + 1, np.int32)
    member[owners] = rows
    order = np.random.default_rng(training.seed).permutation(len(member))
    strata = training.y[member[order]]
    if training.n_values > 1:
        strata = strata.astype(np.min_scalar_type(training.n_values))  # narrow ones sort faster
    hands = np.empty(len(member), np.int32)
    hands[order[strata.argsort(kind="stable")]] = np.arange(len(member)) % n_folds
    hands = hands[owners]
    return [(rows[hands != hand], rows[hands == hand]) for hand in range(min(n_folds, len(member)))]
