"""Ruling out more bins by a finer count, where the first one left too many values to send.

That happens where the target is nearly noise: every column's gain is then small beside the bound on
a single bin.
"""

import math
from collections.abc import Callable

import numpy as np

from cleartree.data.partitions import batches
from cleartree.kernels.bins import BINS, BLANK_BIN, WANTED
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import choose_bins
from cleartree.kernels.criteria import SLOTS
from cleartree.kernels.levels import Level
from cleartree.kernels.screening import screen_bins
from cleartree.learn.grow.blocks import CellRequest
from cleartree.learn.training_data import TrainingData
from cleartree.tuning import TUNING

_FEWEST_SUB_BINS, _MOST_SUB_BINS = 4, 128

FineCounter = Callable[[Array, CellRequest, list[int]], dict[int, Array]]
"""For some OPEN_NODEs, by their places: a histogram of so many sub-bins for each wanted bin."""


def narrow(
    training: TrainingData,
    level: Level,
    places: Array,
    single: Array,
    count_finely: FineCounter,
    most_bytes: int,
) -> None:
    """Count the wanted bins of numbers again for these nodes, if they hold too many cells."""
    marks, n_cells = level.marks * ~training.columns["nominal"][:, None], 0
    sub_bins, n_bytes = {}, {}
    for at in places:
        bins, size = level.histograms[at, :, :BINS][marks[at] == WANTED], level.opened["size"][at]
        cells = int(bins[..., 0].sum())
        if cells > 0.02 * size * len(single) and level.states["floor"][at] > -np.inf:
            # Noise moves a sum by about the root of the rows, so a sub-bin must hold far fewer.
            enough = min(math.isqrt(size) // 32, most_bytes // bins.nbytes)
            sub_bins[at] = min(max(enough, _FEWEST_SUB_BINS), _MOST_SUB_BINS)
            n_bytes[at], n_cells = sub_bins[at] * bins.nbytes, n_cells + cells
    if n_cells <= TUNING.most_sent_cells:
        return
    for batch in batches(list(sub_bins), n_bytes.__getitem__, most_bytes):
        request = CellRequest(marks[batch], level.slots[batch], level.states["centre"][batch])
        fine = count_finely(level.opened[batch], request, [sub_bins[at] for at in batch])
        for place, at in enumerate(batch):
            bounds = _finer_bounds(training, level, at, marks[at] == WANTED, fine[place])
            own, floor = level.opened[at], level.states["floor"][at]
            own["n_cells"], n_runs = choose_bins(
                level.histograms[at], bounds, floor, single, level.marks[at]
            )
            own["n_aggregates"] = n_runs * own["n_present"] + 1


def _finer_bounds(
    training: TrainingData, level: Level, at: int, wanted: Array, fine: Array
) -> Array:
    """A node's bounds, given the `fine` histograms of its `wanted` bins. Raises its floor."""
    histogram, state, n_present = (
        level.histograms[at],
        level.states[at],
        level.opened["n_present"][at],
    )
    facts = (
        level.classes[at, :n_present],
        level.totals[at, : n_present + SLOTS],
        level.nodes[at],
        state,
    )
    bounds, start, n_sub_bins = np.where(level.marks[at], np.inf, -np.inf), 0, fine.shape[1]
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
        workspace = training.workspace(0)._replace(columns=training.columns[[column] * len(codes)])
        finer = np.empty((len(codes), BINS))
        floor = screen_bins(alone, *facts, workspace, finer, True, training.multiway)
        state["floor"] = max(state["floor"], floor)
        bounds[column, codes] = finer[:, 1 : n_sub_bins + 1].max(axis=1)
        start += len(codes)
    return bounds
