"""Which rows must stay on one side of a division, so that its score holds for new rows.

Copies must: a tree that has seen one knows the others, and no new row is a copy. But rows that are
identical by chance, or that make a large block such as dormant accounts, come again among new rows.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_array

from cleartree.data.division import surveyed_rows
from cleartree.data.encoded import take_rows
from cleartree.data.repeats import Repeats, row_hashes
from cleartree.kernels.compile import Array
from cleartree.tree.schema import Column

_FEW_COPIES = 0.01
"""Under this share of the rows, copies can't move a score, whichever side they are on."""
_NEARLY_ALL = 0.95
"""Above this share, the table is a few kinds of row, each met again and again."""
_LEAST_BLOCK = 10
_PEERS = 10
_CHANCE_MARGIN, _WIDER_MARGIN = 1.5, 4.0
"""Correlated columns repeat more often than estimated. The wider margin allows for that, unless
few rows occur only once, as in a table that was stacked on itself."""


class Grouping(NamedTuple):
    """Rows with equal hashes stay together, unless the hash is one of `apart`."""

    together: bool = True
    apart: Array = np.empty(0, np.uint64)

    @classmethod
    def of_copies(cls, repeats: Repeats, sample: Callable[[], tuple[Array, Array]]) -> "Grouping":
        """`sample` gives the values and the hashes of the `surveyed_rows`, if they are needed."""
        if repeats.copies <= _FEW_COPIES * repeats.rows:
            return cls()
        if repeats.copies >= _NEARLY_ALL * repeats.rows:
            return cls(False)
        values, hashes = sample()
        distinct, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
        blocks = are_blocks(counts)
        chance = _repeat_by_chance(take_rows(values, firsts[~blocks]), counts[~blocks])
        return cls(not chance, distinct[blocks])

    def keys(self, hashes: Array, first_row: int = 0) -> Array:
        """uint64: a key for each row, shared by those that stay together."""
        if self.together and not len(self.apart):
            return hashes
        own = hash_array(first_row + np.arange(len(hashes)))
        return np.where(np.isin(hashes, self.apart), own, hashes) if self.together else own


def copy_keys(values: Array, columns: Sequence[Column] = (), large: bool = False) -> Array:
    """`Grouping.keys` for a whole table in memory."""
    hashes = row_hashes(values, columns)

    def sample() -> tuple[Array, Array]:
        rows = surveyed_rows(0, len(values), values.shape)
        return take_rows(values, rows), hashes[rows]

    return Grouping.of_copies(Repeats.of(hashes, large), sample).keys(hashes)


def are_blocks(counts: Array) -> Array:
    """Which sets of equal rows are far larger than the others. Copying makes many alike in size."""
    peer = np.partition(counts, -_PEERS)[-_PEERS] if len(counts) >= _PEERS else 0
    return np.asarray((counts >= _LEAST_BLOCK) & (counts > 3 * peer))


def _repeat_by_chance(values: Array, counts: Array) -> bool:
    """Whether chance explains that these distinct rows occur so often.

    If it does, rows that differ in a single column are common too, and the odds that this column
    agrees between two rows turn their number into the number of identical pairs to expect.
    """
    counts = counts.astype(np.float64)
    identical, squares = float(counts @ (counts - 1)), float(counts @ counts)
    if not identical or values.shape[1] == 1:
        return bool(identical)
    margin = _WIDER_MARGIN if np.mean(counts == 1) > 0.2 else _CHANCE_MARGIN
    columns = _telling_columns(values)
    hashes = [hash_array(codes * len(columns) + at) for at, codes in enumerate(columns)]
    whole = np.sum(hashes, axis=0, dtype=np.uint64)

    def pairs(codes: Array) -> float:
        """Of rows that share a code and are not identical."""
        return float((np.bincount(codes, counts) ** 2).sum()) - squares

    for codes, own in zip(columns, hashes, strict=True):
        agreeing = pairs(codes)
        differing = float(counts.sum()) ** 2 - squares - agreeing
        # A column that nearly always agrees would make much of a few stray rows.
        if 0 < agreeing <= 4 * differing:
            expected = pairs(pd.factorize(whole - own)[0]) * agreeing / differing
            if margin * expected >= identical:
                return True
    return False


def _telling_columns(values: Array) -> list[Array]:
    """The codes of enough columns to tell the rows apart. One that follows from others, as a
    product's price does, is left out: no two rows could differ in it, or in its cause, alone."""
    columns = [pd.factorize(cells, use_na_sentinel=False)[0] for cells in values.T]
    cells, telling = np.zeros(len(values), np.intp), list[Array]()
    for codes in sorted(columns, key=lambda codes: -codes.max()):
        finer = pd.factorize(cells * (codes.max() + 1) + codes)[0]
        if finer.max() > cells.max():
            cells, telling = finer, [*telling, codes]
    return telling
