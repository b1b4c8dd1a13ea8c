"""Dividing rows, for hold-outs and for folds, so that each part has its share of every target.

Each row gets a fold, or a *draw* in [0, 1): to hold out a fifth, take the draws below 0.2.
`y` holds numbers, or class codes from 0. `groups` numbers the rows that stay together, from 0 and
with no gap; a group has the target of its last row.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas.util import hash_array

from cleartree.kernels.compile import Array
from cleartree.tuning import TUNING

FEWEST_ROWS = 50
"""A smaller table has too few rows to spare, and a score on them would be mostly chance."""
LAST_DRAW = 1 - 1e-12
_BAND = 10
"""So many neighbouring values of a numeric target form a stratum."""
FOLD_SALT, LEAKAGE_SALT, _SAMPLE_SALT = 1, 2, 3
"""They keep each kind of hashed draw apart from the others, and from those that hold rows out."""
_SAMPLED_CELLS, _FEWEST_SAMPLED = 4_000_000, 2_000


def is_large(n_rows: int, n_columns: int) -> bool:
    """Whether a table may be in partitions, and so gets only the methods that work on those."""
    return n_rows >= FEWEST_ROWS and n_rows * n_columns > TUNING.large_cells


def stratified_draws(
    y: Array, regression: bool, groups: Array | None, random: np.random.Generator
) -> Array:
    """Evenly spaced draws, of which any stretch has its share of each class or band of numbers."""
    groups, order, targets = _by_target(y, regression, groups, random)
    strata = np.arange(len(order)) // _BAND if regression else targets
    sizes = np.bincount(groups)[order]
    totals = np.bincount(strata, sizes)
    before = sizes.cumsum() - sizes - (totals.cumsum() - totals)[strata]
    # Each stratum is spread out from a random start, so that small ones fall anywhere.
    along = (before + sizes * random.random(len(totals))[strata]) / totals[strata]
    mixed, draws = along.argsort(kind="stable"), np.empty(len(sizes))
    draws[order[mixed]] = (sizes[mixed].cumsum() - sizes[mixed] / 2) / len(y)
    return draws[groups]


def stratified_folds(
    y: Array, regression: bool, groups: Array | None, random: np.random.Generator, n_folds: int
) -> Array:
    """Each row's fold. Each run of `n_folds` groups with like targets gives one to every fold."""
    groups, order, _ = _by_target(y, regression, groups, random)
    turn, folds = np.arange(min(n_folds, len(order))), np.empty(len(order), np.int32)
    # Each run is dealt in a new order, or numbers would fall the same way in every repeat.
    turns = random.permuted(np.tile(turn, (-(-len(order) // len(turn)), 1)), axis=1)
    folds[order] = turns.ravel()[: len(order)]
    return folds[groups]


def hashed_draws(keys: Array, *seed: int) -> Array:
    """Draws that depend on each row's own key alone, and so not on the partitioning."""
    salt = np.random.default_rng(seed).integers(2**63, dtype=np.uint64)
    return np.asarray((hash_array(keys.astype(np.uint64) + salt) >> 11) / 2**53)


@dataclass(frozen=True, eq=False)
class EvenDraws:
    """Draws for the values of a column, such that any stretch has about its share of the rows.

    However few values there are, the first by rank is held out and the last is not.
    """

    values: Array
    """Distinct and sorted."""
    counts: Array
    ranks: Array

    def among(self, kept: Array) -> "EvenDraws":
        return EvenDraws(self.values[kept], self.counts[kept], self.ranks[kept])

    def of(self, cells: Any) -> Array:
        """An unknown value goes with the one below it, and a blank is never held out."""
        order, draws = self.ranks.argsort(kind="stable"), np.empty(len(self.ranks))
        sizes = self.counts[order]
        draws[order] = (sizes.cumsum() - sizes / 2) / sizes.sum()
        draws[order[0]], draws[order[-1]] = 0.0, LAST_DRAW
        places = np.maximum(self.values.searchsorted(cells, "right") - 1, 0)
        return np.where(cells == cells, draws[places], LAST_DRAW)


def surveyed_rows(first_row: int, n_rows: int, shape: tuple[int, ...]) -> Array:
    """Which of a partition's rows are in the sample of a table of this `shape`."""
    total, size = (
        shape[0],
        min(max(_SAMPLED_CELLS // shape[1], _FEWEST_SAMPLED), TUNING.surveyed_rows),
    )
    if total <= size:
        return np.arange(n_rows)
    draws = hashed_draws(first_row + np.arange(n_rows), 0, _SAMPLE_SALT)
    return np.flatnonzero(draws < size / total)


def parts_of(draws: Array, shares: Iterable[float]) -> Array:
    """Each row's part: the lowest draws fill the `shares` in order, and one more has the rest."""
    return np.cumsum([*shares]).searchsorted(draws, "right")


def _by_target(
    y: Array, regression: bool, groups: Array | None, random: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Each row's group; the groups sorted by target, and at random among equals; their targets."""
    groups = np.arange(len(y)) if groups is None else groups
    kind = np.float64 if regression else np.min_scalar_type(int(y.max()))  # Narrow sorts faster.
    targets = np.empty(int(groups.max()) + 1, kind)
    targets[groups] = y
    order = random.permutation(len(targets))
    order = order[targets[order].argsort(kind="stable")]
    return groups, order, targets[order]
