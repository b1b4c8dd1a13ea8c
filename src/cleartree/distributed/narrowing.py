"""Ruling out more bins by a finer count, where the first one left too many values to send.

That happens where the target is nearly noise: every column's gain is then small beside the bound on
a single bin.
"""

import math

import numpy as np

from cleartree.kernels.bins import BLANK_BIN
from cleartree.kernels.compile import Array
from cleartree.learn.grow.histogram_splitter import HistogramSplitter

_FEWEST_SUB_BINS, _MOST_SUB_BINS = 4, 128


def sub_bin_count(n_rows: int, bytes_each: int, most_bytes: int) -> int:
    """How many sub-bins to cut a node's candidate bins into.

    Noise moves a sum by about the root of the rows, so a sub-bin must hold well under that many.
    """
    wanted = min(math.isqrt(n_rows) // 32, most_bytes // bytes_each)
    return min(max(wanted, _FEWEST_SUB_BINS), _MOST_SUB_BINS)


def narrow(
    splitter: HistogramSplitter, histogram: Array, bounds: Array, wanted: Array, fine: Array
) -> None:
    """Lower the `bounds` of the `wanted` bins, and raise the floor, by their `fine` histograms."""
    start, n_sub_bins = 0, fine.shape[1]
    for column in np.flatnonzero(wanted.any(axis=1)):
        codes, bins = np.flatnonzero(wanted[column]), histogram[column, :BLANK_BIN]
        nothing = np.zeros_like(bins[:1])
        # Each bin is screened as a column of its own: all before it, its sub-bins, all after it.
        alone = np.zeros((len(codes), *histogram.shape[1:]))
        alone[:, 0] = np.concatenate([nothing, bins.cumsum(axis=0)])[codes]
        alone[:, 1 : n_sub_bins + 1] = fine[start : start + len(codes)]
        after = np.concatenate([bins[::-1].cumsum(axis=0)[::-1], nothing])
        alone[:, n_sub_bins + 1] = after[codes + 1]
        alone[:, BLANK_BIN] = histogram[column, BLANK_BIN]
        finer = splitter.bound(alone, splitter.training.columns[[column] * len(codes)])
        bounds[column, codes] = finer[:, 1 : n_sub_bins + 1].max(axis=1)
        start += len(codes)
