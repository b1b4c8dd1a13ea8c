"""One large node of a table in memory: its rows are counted, collected and parted as it needs."""

from dataclasses import dataclass

import numpy as np

from cleartree.kernels.compile import Array, Record
from cleartree.kernels.digests import read_cells
from cleartree.learn.blocks import Blocks
from cleartree.learn.decision import MOST_SHRINKAGE, Decision, empty_digest

LARGE_ROWS = 8_000
"""Smaller nodes are quicker to sort, and then their whole subtree needs no more sorting."""
_LARGE_ROWS_NEAR_LEAVES = 2_000
MOST_IN_DOUBT = 0.2


@dataclass
class Bud:
    """A node that is yet to be looked at."""

    rows: Array
    task: Array
    histogram: Array | None = None
    counted_at: tuple[float, float] = (0.0, 0.0)
    """The weight and squares of the largest count that the histogram derives from."""
    spread: Array | None = None
    """Marks the rows that are only the shares that a blank further up sent here."""


def is_large(n_rows: int, levels_left: int, n_values: int) -> bool:
    least = LARGE_ROWS if levels_left > 4 else min(_LARGE_ROWS_NEAR_LEAVES, LARGE_ROWS)
    return n_rows >= least * max(1, n_values // 8)


class Fork(Decision):
    def __init__(self, blocks: Blocks, bud: Bud) -> None:
        super().__init__(blocks.training, bud.task)
        self._blocks, self._bud = blocks, bud

    def decide(self) -> bool:
        """Describe the node and find its split. False if sorting should do that instead."""
        bud, bins = self._bud, self._blocks.bins
        if bud.histogram is None or not self._describe_precisely(bud.histogram):
            bud.histogram, bud.counted_at = self._count_afresh(), (0.0, 0.0)
            if not self._describe_precisely(bud.histogram):
                return False
        if not self.may_split:
            return True
        bounds = self.screen(bud.histogram)
        doubt = self.doubt(bud.histogram, bounds, bins.single)
        if doubt.n_cells > MOST_IN_DOUBT * len(bud.rows) * len(bounds):
            return False
        digest, count = empty_digest(self.training, doubt.n_cells + doubt.n_stand_ins), 0
        slots, centre = self.slots(), self.task[0]["centre"]
        for found in self._blocks.collect(bud.rows, doubt.columns, doubt.wanted, doubt.n_cells):
            read_cells(bins.data, found, slots, centre, digest, count)
            count += len(found)
        return self.settle(
            self.add_stand_ins(bud.histogram, bounds, doubt, bins.edges, digest, count)
        )

    def node(self, index: int) -> tuple[Record, Record]:
        return self.nodes[0], self.task[0]

    def divide(self) -> list[Bud]:
        """The two children. The larger one's histogram is this one less the smaller one's."""
        bud, training, (node, task) = self._bud, self.training, self.node(0)
        children = [
            Bud(rows, self.child_task(branch), counted_at=bud.counted_at)
            for branch, rows in enumerate(self._blocks.route(bud.rows, node, self.table))
        ]
        node["n_children"] = 2
        small, large = sorted(children, key=lambda child: len(child.rows))
        levels_left = int(training.rules["max_depth"] - task["depth"]) - 1
        large_enough = levels_left and is_large(len(large.rows), levels_left, training.n_values)
        if bud.histogram is not None and large_enough:
            counted = self._blocks.count(small.rows, task["centre"])
            bud.histogram -= counted
            large.histogram = bud.histogram
            if is_large(len(small.rows), levels_left, training.n_values):
                small.histogram = counted
        return children

    def finish(self) -> None:
        del self._bud

    def _count_afresh(self) -> Array:
        rows, training, task = self._bud.rows, self.training, self.task[0]
        if not training.schema.classes:
            some = rows[:: len(rows) // 1024 + 1]
            y, weights = training.y[some], training.weights_of(some)
            # A real value near the mean, so that a constant target sums to exactly zero.
            task["centre"] = y[np.abs(y - y @ weights / weights.sum()).argmin()]
        deepest = task["depth"] == training.rules["max_depth"]
        return self._blocks.count(rows, task["centre"], totals_only=deepest)

    def _describe_precisely(self, histogram: Array) -> bool:
        """Sum up the node. False if the histogram is too imprecise for it."""
        self.describe(histogram)
        if histogram.shape[3] == 1:  # plain counts are exact
            return True
        bud, node = self._bud, self.nodes[0]
        weight = node["weight"]
        bud.counted_at = max(bud.counted_at[0], weight), max(bud.counted_at[1], self.squares)
        return bool(
            bud.counted_at[0] <= MOST_SHRINKAGE * weight
            and bud.counted_at[1] <= MOST_SHRINKAGE * weight * node["impurity"]
        )
