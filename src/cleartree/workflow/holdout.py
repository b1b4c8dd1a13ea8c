"""Choosing the rows that a tree is scored on and never learns from."""

import numpy as np

from cleartree.tree.tree import Flags, Floats, Ints

FEWEST_ROWS = 50
"""A smaller table has too few rows to spare, and a score on them would be mostly chance."""


def hold_out(strata: Ints, groups: Ints | None, share: float, seed: int) -> Flags:
    """Mark about `share` of the rows of each stratum, at random.

    The rows of a group stay together, in the stratum of the first. Each stratum keeps a group
    back, so that no class is left with nothing to learn from.
    """
    if groups is None:
        groups = np.arange(len(strata))
    _, first_row, group_of_row, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    # Shuffled from the order of the rows, so that the numbering of the groups has no effect.
    shuffled = np.random.default_rng(seed).permutation(np.argsort(first_row))
    order = shuffled[np.argsort(strata[first_row[shuffled]], kind="stable")]
    edges = np.flatnonzero(np.diff(strata[first_row[order]])) + 1

    held = np.zeros(len(sizes), bool)
    owed = 0.0
    for members in np.split(order, edges):
        # What rounding leaves over passes on, or many small classes would each give no row.
        owed += share * sizes[members].sum()
        spare = members[:-1]
        taken = spare[np.cumsum(sizes[spare]) - sizes[spare] / 2 <= owed]
        held[taken] = True
        owed = float(np.clip(owed - sizes[taken].sum(), -1, 1))
    return held[group_of_row]


def number_strata(targets: Floats) -> Ints:
    """Ten bands of equal size, so that held-out rows cover the range of a numeric target."""
    edges = np.quantile(targets, np.arange(1, 10) / 10, method="lower")
    return np.searchsorted(edges, targets)
