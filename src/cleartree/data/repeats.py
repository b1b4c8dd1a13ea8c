"""Counting the rows that repeat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix, hash_rows
from cleartree.tree.schema import MICROSECONDS_A_DAY, Column, Kind
from cleartree.tuning import TUNING


def row_hashes(values: Array, columns: Sequence[Column] = ()) -> Array:
    """uint64. Given the `columns`, a row's hash is the same whatever rows it was encoded with."""
    if any(column.kind is not Kind.NUMBER for column in columns):
        values = values.astype(np.float64)
    for place, column in enumerate(columns):
        if column.kind is Kind.DATE:
            values[:, place] *= MICROSECONDS_A_DAY
        elif column.categories:
            texts = np.array([str(label) for label in column.categories], object)
            by_code = np.append(pd.util.hash_array(texts, categorize=False) >> 11, np.nan)
            values[:, place] = by_code[np.nan_to_num(values[:, place], nan=-1).astype(np.intp)]
    hashes = np.empty(len(values), np.uint64)
    hash_rows(Matrix.of(values), hashes)
    return hashes


class Repeats(NamedTuple):
    """The distinct rows of a table, and how often each occurs.

    Of a large table only those with the lowest hashes are kept: a random sample that has every
    copy of its rows, and that adds up over partitions.
    """

    hashes: Array
    counts: Array
    rows: int
    max_hashes: int | None

    @classmethod
    def of(cls, hashes: Array, large: bool) -> "Repeats":
        distinct, counts = np.unique(hashes, return_counts=True)
        max_hashes = TUNING.sampled_hashes if large else None
        return cls(
            distinct[:max_hashes].copy(), counts[:max_hashes].copy(), len(hashes), max_hashes
        )

    @classmethod
    def merged(cls, parts: Sequence["Repeats"]) -> "Repeats":
        if len(parts) == 1:
            return parts[0]
        hashes, counts, rows, (max_hashes, *_) = zip(*parts, strict=True)
        distinct, same = np.unique(np.concatenate(hashes), return_inverse=True)
        totals = np.bincount(same, np.concatenate(counts)).astype(np.intp)
        return cls(distinct[:max_hashes], totals[:max_hashes], sum(rows), max_hashes)

    @property
    def is_exact(self) -> bool:
        return int(self.counts.sum()) == self.rows

    @property
    def copies(self) -> int:
        """The rows that repeat an earlier one."""
        sampled = len(self.hashes)
        if self.is_exact:
            return self.rows - sampled
        share = float(self.hashes[-1]) / 2**64
        distinct, seen = sampled / share, (int(self.counts.sum()) - sampled) / share
        # Scale up the sample's copies, unless it has missed a few rows that have very many.
        adds_up = abs(self.rows - distinct - seen) < 5 * distinct / sampled**0.5
        return round(seen if adds_up else max(self.rows - distinct, 0))

    def typical_count(self, among: Array) -> float:
        """How often the typical row occurs, `among` some of `hashes`."""
        counts = self.counts[among].astype(np.float64)
        return float(counts @ counts / counts.sum()) if len(counts) else 1.0

    def also_in(self, other: "Repeats", but: Array) -> int:
        """How many of these rows the other table has too, `but` for those with these hashes."""
        known = (self.hashes <= other.hashes[-1]) | other.is_exact
        shared = int(
            self.counts[known & np.isin(self.hashes, np.setdiff1d(other.hashes, but))].sum()
        )
        return round(self.rows * shared / max(int(self.counts[known].sum()), 1))
