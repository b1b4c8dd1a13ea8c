"""Counting the copies of rows in a table that is never in one place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cleartree.data.encode import encode_table
from cleartree.data.repeats import row_hashes
from cleartree.tree.schema import MICROSECONDS_A_DAY, Column, Kind
from cleartree.tree.tree import Flags, Floats, Ints

Hashes = NDArray[np.uint64]

MOST_HASHES = 2**17
"""Up to so many distinct rows the counts are exact; beyond, they come from a sample that large."""


def content_hashes(X: pd.DataFrame) -> tuple[Hashes, tuple[Column, ...], Floats]:
    """A hash of each row that no other row has a say in. Also the columns and their values."""
    columns, matrix = encode_table(X)
    values = matrix.values
    if any(column.kind is not Kind.NUMBER for column in columns):
        values = values.astype(np.float64)
    for place, column in enumerate(columns):
        if column.kind is Kind.DATE:
            values[:, place] *= MICROSECONDS_A_DAY
        elif column.categories:
            texts = np.array([str(label) for label in column.categories], object)
            by_code = np.append(pd.util.hash_array(texts, categorize=False) >> 11, np.nan)
            values[:, place] = by_code[np.nan_to_num(values[:, place], nan=-1).astype(np.intp)]
    return row_hashes(values), columns, values


class Copies(NamedTuple):
    """The distinct rows with the lowest hashes: a random sample that has every copy of its rows."""

    hashes: Hashes
    counts: Ints
    rows: int

    @classmethod
    def of_rows(cls, hashes: Hashes) -> "Copies":
        distinct, counts = np.unique(hashes, return_counts=True)
        return cls(distinct[:MOST_HASHES].copy(), counts[:MOST_HASHES].copy(), len(hashes))

    @classmethod
    def merged(cls, parts: Sequence["Copies"]) -> "Copies":
        hashes = np.concatenate([part.hashes for part in parts])
        distinct, same = np.unique(hashes, return_inverse=True)
        counts = np.bincount(same, np.concatenate([part.counts for part in parts]))
        rows = sum(part.rows for part in parts)
        return cls(distinct[:MOST_HASHES], counts[:MOST_HASHES].astype(np.intp), rows)

    @property
    def is_exact(self) -> bool:
        return int(self.counts.sum()) == self.rows

    @property
    def repeats(self) -> int:
        """The rows that repeat an earlier one."""
        sampled = len(self.hashes)
        if self.is_exact:
            return self.rows - sampled
        share = float(self.hashes[-1]) / 2**64
        distinct, seen = sampled / share, (int(self.counts.sum()) - sampled) / share
        # The copies in the sample say the most, unless it misses a few rows that have very many.
        adds_up = abs(self.rows - distinct - seen) < 5 * distinct / sampled**0.5
        return round(seen if adds_up else max(self.rows - distinct, 0))

    @property
    def mostly_distinct(self) -> bool:
        return 2 * self.repeats < self.rows

    def worth(self, among: Flags) -> float:
        """What a row counts for in an interval, going by these of the sample."""
        counts = self.counts[among].astype(np.float64)
        return float(counts.sum() / (counts @ counts)) if len(counts) else 1.0

    def also_in(self, other: "Copies") -> int:
        """How many of these rows the other table has too."""
        known = (
            np.ones(len(self.hashes), bool) if other.is_exact else self.hashes <= other.hashes[-1]
        )
        shared = int(self.counts[known & np.isin(self.hashes, other.hashes)].sum())
        return round(self.rows * shared / max(int(self.counts[known].sum()), 1))
