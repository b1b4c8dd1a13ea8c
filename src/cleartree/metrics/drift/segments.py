"""Whether rows still fall into the tree's segments as they did, and with the same outcomes.

A tree is fitted to its training rows, so those flatter its small nodes and its groupings of rare
categories. The tests here use only the part of the tree that had many rows to go by.
"""

from functools import cached_property

import numpy as np

from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.shares import (
    FEWEST_ROWS,
    LARGE_SHIFT,
    SOME_SHIFT,
    effective,
    psi_terms,
    share_z,
    shift_of,
    z_needed,
)
from cleartree.metrics.drift.table_tally import ROWS, SUMS, WEIGHT, TableTally, centre_of
from cleartree.metrics.node_counts import NodeCounts
from cleartree.tree.model import Model
from cleartree.tree.observed import Weighted
from cleartree.tree.tree import Flags, Floats, Tree

_TRUSTED_ROWS = 40
_ROWS_A_CATEGORY = 10
SOME_GAP, LARGE_GAP = 0.25, 0.4
"""In the units of `gap_size`: the odds change by a quarter, or by a half."""


class Segments:
    """The rows that end at each node, then and now. `weighted` is whether the new have weights."""

    def __init__(self, model: Model, tally: TableTally, weighted: bool) -> None:
        tree, real = model.tree, model.tree.observed
        self.tree, self.tally = tree, tally
        self.worth = min(tally.worth, effective(tally.rows, model.worth) / tally.rows)
        """What a new row counts for, if they come in groups as the training rows did."""
        # The model doesn't keep how uneven its weights were; those of the new rows stand in.
        uneven = tally.worth if real.weighted is not Weighted.NOTHING else 1.0
        self._worth = min(uneven, model.worth)
        self._sizes = real.weight if weighted else real.rows
        ending = NodeCounts(self._sizes, real.value * self._sizes[:, None]).ending_at(tree).rows
        self.then, self.now = ending / ending.sum(), tally.arrivals[:, WEIGHT]
        self.now = self.now / self.now.sum()
        self._rows = real.rows[0] * self._worth, tally.rows * self.worth

    @cached_property
    def psi_terms(self) -> Floats:
        return psi_terms(self.then, self._rows[0], self.now, self._rows[1])

    @property
    def psi_by_chance(self) -> float:
        """Roughly the index that a fresh sample would have."""
        return float((np.count_nonzero(self.then) - 1) * (1 / self._rows[0] + 1 / self._rows[1]))

    def expected(self, weights: Floats) -> Floats:
        """Shaped like `Tree.value`: the training values, blended by the weight at each end."""
        sums = self.tree.observed.value * weights[:, None]
        return NodeCounts(self.tree.sum_upward(weights), self.tree.sum_upward(sums)).value

    @cached_property
    def actual(self) -> Floats:
        """Shaped like `Tree.value`: the class shares or the mean of the new rows."""
        return self._means[:, : self.tree.value.shape[1]] + centre_of(self.tree)

    def share_drifts(self) -> list[Drift]:
        tree, now = self.tree, self.tree.sum_upward(self.now)
        inner = self._reached & self._trusted
        then = np.where(inner, self.then, self._sizes / self._sizes[0])
        now = np.where(inner, self.now, now)
        # Up to a row for each of a test's categories may stop there with one that it never met.
        then = np.maximum(then, inner * np.minimum(now, tree.nodes["table_size"] / self._rows[0]))
        then, now = then[self._reached], now[self._reached]
        shift = shift_of(then / then.sum(), self._rows[0], now, self._rows[1])
        if not shift.exceeds(SOME_SHIFT, z_needed()):
            return []
        psi, moved = float(self.psi_terms.sum()), int(np.abs(self.now - self.then).argmax())
        return [Drift("segments", shift.psi >= LARGE_SHIFT, 0.0, psi, detail=moved)]

    def most_moved_column(self) -> int:
        """The column whose tests divide the rows least as they did."""
        tree, now = self.tree, self.tree.sum_upward(self.now)
        then, above = self._sizes / self._sizes[0], tree.parent[1:]
        moved = np.abs(now[1:] - now[above] * then[1:] / np.maximum(then[above], 1e-300))
        return int(np.bincount(tree.feature[above], moved * self._reached[1:]).argmax())

    def new_class_drifts(self) -> list[Drift]:
        if not self.tree.schema.classes:
            return []
        share, rows = float(self._means[0, -1]), self._outcomes[0, ROWS] * self.worth
        # Had each class been seen just once, about this share of new rows would have another.
        then = min(len(self.tree.schema.classes) / self._rows[0], 1.0)
        if share - then < 0.01 or share_z(then, self._rows[0], share, rows) < z_needed():
            return []
        return [Drift("new classes", share - then >= 0.05, 0.0, share)]

    def rate_drifts(self, positive: int | None) -> list[Drift]:
        """The clearest change of a rate or a mean: among all the rows, or else at a large node."""
        tree, real, totals = self.tree, self.tree.observed, self._outcomes
        then_rows, rows = real.rows * self._worth, totals[:, ROWS] * self.worth
        large = (then_rows >= FEWEST_ROWS) & (rows >= max(FEWEST_ROWS, rows[0] / 20))
        if not len(nodes := np.flatnonzero(self._reached & large)):
            return []
        expected = self.expected(self.tally.outcomes[:, WEIGHT])
        actual, is_root = self.actual[nodes], nodes[:, None] == 0
        # A new mix of rows moves a node's rate from training's, and flattered leaves move it from
        # the expected one. So it must lie beyond both.
        ends = np.sort([real.value[nodes], expected[nodes]], axis=0)
        nearest = np.clip(actual, *ends)
        if tree.schema.classes:
            middle = (actual + nearest) / 2
            variance = np.maximum(middle * (1 - middle), 1e-12)
        else:
            spread = self._means[nodes, 1] - self._means[nodes, 0] ** 2
            variance = np.maximum(np.maximum(spread, tree.impurity[nodes]), 1e-300)[:, None]
        # The best of many splits looks better than it is, by up to so many standard errors.
        flattery = (2.5 + np.sqrt(self._most_categories[nodes, None])) * ~is_root
        noise = variance / then_rows[nodes, None]
        gap = np.abs(actual - nearest) - flattery * np.sqrt(noise)
        z = gap / np.sqrt(noise + variance / rows[nodes, None])
        size = gap_size(tree, gap, variance)
        if tree.schema.classes:
            size *= gap >= np.where(is_root, 0.02 if positive is None else 0.002, 0.05)
            size *= positive is None or np.arange(size.shape[1]) == positive
        tests = 2 * (size.shape[1] if positive is None else 1)
        clear = z >= np.where(is_root, z_needed(tests), z_needed(tests * len(nodes)))
        grave = clear & (size >= np.where(is_root, LARGE_GAP, 2 * LARGE_GAP))
        for found in (grave & is_root, grave, clear & is_root & (size >= SOME_GAP)):
            if found.any():
                at, place = divmod(int(np.where(found, z, 0).argmax()), z.shape[1])
                node, alarm = int(nodes[at]), bool(grave[at, place])
                figures = float(expected[node, place]), float(actual[at, place])
                return [
                    Drift("node rate" if node else "rate", alarm, *figures, None, (node, place))
                ]
        return []

    @cached_property
    def _outcomes(self) -> Floats:
        return self.tree.sum_upward(self.tally.outcomes)

    @cached_property
    def _means(self) -> Floats:
        return NodeCounts(self._outcomes[:, WEIGHT], self._outcomes[:, SUMS]).value

    @cached_property
    def _trusted(self) -> Flags:
        """The tests that had enough rows for their branches' shares to hold on new ones."""
        needed = np.maximum(self.tree.nodes["table_size"] * _ROWS_A_CATEGORY, _TRUSTED_ROWS)
        return np.asarray(~self.tree.is_leaf & (self.tree.observed.rows * self._worth >= needed))

    @cached_property
    def _reached(self) -> Flags:
        """The nodes that have only trusted tests above them."""
        return np.asarray(self._greatest_above(np.where(self._trusted, 0.0, 1.0)) == 0)

    @cached_property
    def _most_categories(self) -> Floats:
        return self._greatest_above(self.tree.nodes["table_size"])

    def _greatest_above(self, amounts: Floats) -> Floats:
        greatest = np.zeros(len(amounts))
        for level in self.tree.levels[1:]:
            above = self.tree.parent[level]
            greatest[level] = np.maximum(greatest[above], amounts[above])
        return greatest


def gap_size(tree: Tree, gap: Floats, variance: Floats) -> Floats:
    """About the log of the odds ratio, given p(1 - p); a gap of means is put on a like scale."""
    if tree.schema.classes:
        return gap / variance
    return np.asarray(gap / max(0.6 * float(tree.impurity[0]) ** 0.5, 1e-150))
