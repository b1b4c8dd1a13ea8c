"""The one way of dividing rows, for hold-outs and for folds.

Each row gets a *draw* from 0 to 1, and each part takes a stretch of those. Rows that must stay
together get the same draw.
"""

from collections.abc import Iterable

import numpy as np
from pandas.util import hash_array

from cleartree.kernels.compile import Array
from cleartree.tuning import TUNING

FEWEST_ROWS = 50
"""A smaller table has too few rows to spare, and a score on them would be mostly chance."""
_BAND = 10
"""So many neighbouring values of a numeric target form a stratum."""


def is_large(n_rows: int, n_columns: int) -> bool:
    """Whether a table may be in partitions, and so gets only the methods that work on those."""
    return n_rows >= FEWEST_ROWS and n_rows * n_columns > TUNING.large_cells


def stratified_draws(
    y: Array, regression: bool, groups: Array | None, random: np.random.Generator
) -> Array:
    """Evenly spaced draws, of which any stretch has its share of each class or band of numbers.

    `y` holds numbers, or class codes from 0. `groups` numbers the rows that stay together, from 0
    and with no gap; a group counts in the stratum of its last row.
    """
    groups = np.arange(len(y)) if groups is None else groups
    sizes = np.bincount(groups)
    # Narrow types sort faster.
    targets = np.empty(len(sizes), np.float64 if regression else np.min_scalar_type(int(y.max())))
    targets[groups] = y
    order = random.permutation(len(sizes))
    if regression:
        ranked = order[targets[order].argsort(kind="stable")]
        targets[ranked] = np.arange(len(sizes)) // _BAND
    order = order[targets[order].argsort(kind="stable")]
    strata, sizes = targets[order].astype(np.intp), sizes[order]
    totals = np.bincount(strata, sizes)
    before = sizes.cumsum() - sizes - (totals.cumsum() - totals)[strata]
    # Each stratum is spread out from a random start, so that small ones fall anywhere.
    along = (before + sizes * random.random(len(totals))[strata]) / totals[strata]
    mixed, draws = along.argsort(kind="stable"), np.empty(len(sizes))
    draws[order[mixed]] = (sizes[mixed].cumsum() - sizes[mixed] / 2) / len(y)
    return draws[groups]


def hashed_draws(keys: Array, *seed: int) -> Array:
    """Draws that depend on each row's own key alone, so that partitions can make them apart."""
    salt = np.random.default_rng(seed).integers(2**63, dtype=np.uint64)
    return np.asarray((hash_array(keys.astype(np.uint64) + salt) >> 11) / 2**53)


def parts_of(draws: Array, shares: Iterable[float]) -> Array:
    """Each row's part: the lowest draws fill the `shares` in order, and one more has the rest."""
    return np.cumsum([*shares]).searchsorted(draws, "right")
