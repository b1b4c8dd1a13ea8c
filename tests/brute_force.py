"""The best split of some rows, found by trying every one.

Tests compare the score reached, never the split chosen, so that ties can't make them flake.
A *tally* sums rows: their count, then either each class's weight, or the weight and the weighted
sums of the target and of its square.
"""

import numpy as np


def tallies(y, weights, criterion):
    """One tally a row."""
    y = np.asarray(y)
    if criterion == "squared_error":
        centred = y - y.mean()
        amounts = np.column_stack([np.ones(len(y)), centred, centred**2])
    else:
        amounts = y[:, None] == np.unique(y)
    return np.column_stack([np.ones(len(y)), amounts * np.asarray(weights)[:, None]])


def weight_of(tally, criterion):
    return tally[..., 1] if criterion == "squared_error" else tally[..., 1:].sum(axis=-1)


def impurity(tally, criterion):
    """Of one tally, or of each of many. Entropy is in bits."""
    means = tally[..., 1:] / weight_of(tally, criterion)[..., None]
    if criterion == "squared_error":
        return means[..., 2] - means[..., 1] ** 2
    if criterion == "gini":
        return 1 - (means**2).sum(axis=-1)
    return -(means * np.log2(np.where(means > 0, means, 1))).sum(axis=-1)


def cost(tally, criterion):
    """Weight times impurity, which adds up over the branches of a split."""
    return weight_of(tally, criterion) * impurity(tally, criterion)


def by_value(values, rows):
    """The sum of `rows` for each distinct known value, in order of value."""
    known = ~np.isnan(values)
    distinct, groups = np.unique(values[known], return_inverse=True)
    sums = np.zeros((len(distinct), rows.shape[1]))
    np.add.at(sums, groups, rows[known])
    return sums


def best_two_way(values, rows, criterion, *, nominal, min_rows=1):
    """The lowest impurity that a two-way split of one column leaves; infinite if it has none."""
    groups = by_value(values, rows)
    blank = rows[np.isnan(values)].sum(axis=0)
    if nominal:
        subsets = np.arange(2 ** len(groups))[:, None] >> np.arange(len(groups)) & 1
        known_left = subsets @ groups
    else:
        # The last of these holds every known value, and so gives the blank-or-not split.
        known_left = groups.cumsum(axis=0)
    total = rows.sum(axis=0)
    left = np.vstack([known_left, known_left + blank])
    left = left[(left[:, 0] >= min_rows) & (total[0] - left[:, 0] >= min_rows)]
    costs = cost(left, criterion) + cost(total - left, criterion)
    return costs.min(initial=np.inf) / weight_of(total, criterion)


def information_gain(branches, weight):
    """The gain on the known rows, tallied by branch, times their share of the node's `weight`."""
    before = cost(branches.sum(axis=-2), "entropy")
    return (before - cost(branches, "entropy").sum(axis=-1)) / weight


def best_id3_gain(values, rows, whole, *, nominal):
    """The highest gain of one column; minus infinity if no split parts two `whole` known rows."""
    groups = by_value(values, np.column_stack([whole, rows[:, 1:]]))
    if nominal:
        splits = [groups]
    else:
        splits = [
            np.array([groups[:cut].sum(axis=0), groups[cut:].sum(axis=0)])
            for cut in range(1, len(groups))
        ]
    weight = rows[:, 1:].sum()
    gains = [information_gain(split, weight) for split in splits if (split[:, 0] > 0).sum() >= 2]
    return max(gains, default=-np.inf)
