"""Holding rows out where no one sees them all: each row draws a lot, which settles its part."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cleartree.tree.tree import Floats, Ints
from cleartree.workflow.pieces.copies import Hashes


def lots_by_content(hashes: Hashes, seed: int) -> Floats:
    """From 0 to 1. Copies of a row draw the same lot, wherever they are."""
    salt = np.random.default_rng(seed).integers(2**63, dtype=np.uint64)
    return np.asarray((pd.util.hash_array(hashes + salt) >> 11) / 2**53)


def lots_by_place(rows: int, piece: int, seed: int) -> Floats:
    return np.random.default_rng([seed, piece]).random(rows)


@dataclass(frozen=True)
class Draw:
    shares: dict[str, float]
    """The parts that take the lowest lots, in order. "train" has the rest."""
    seed: int
    by_content: bool = False
    spared: Floats = field(default_factory=lambda: np.zeros(0))
    """Lots that go to training anyway, so that no class is left with nothing to learn from."""

    @property
    def parts(self) -> list[str]:
        return [*self.shares, "train"]

    def sides(self, lots: Floats) -> Ints:
        """For each lot, a place in `parts`."""
        sides = np.zeros(len(lots), np.intp)
        for edge in np.cumsum(list(self.shares.values())):
            sides += lots >= edge
        if len(self.spared):
            sides[np.isin(lots, self.spared)] = len(self.shares)
        return sides
