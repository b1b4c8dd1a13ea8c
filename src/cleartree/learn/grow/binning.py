"""Putting every value into one of 256 bins, once for a whole fit."""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import (
    BINS,
    BLANK_BIN,
    LOOKUP,
    TILE,
    align_edges,
    assign_bins,
    make_lookups,
)
from cleartree.kernels.compile import Array
from cleartree.kernels.histograms import Binned
from cleartree.kernels.matrix import Matrix
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import Workers
from cleartree.tuning import TUNING

_EDGES = BLANK_BIN - 1
SAMPLE = 32 * BINS
"""How many rows the edges are chosen from."""
_EVEN = np.arange(1, _EDGES + 1) / (_EDGES + 1)
_QUANTILES = 0.2 * _EVEN + 0.8 * np.sin(_EVEN * np.pi / 2) ** 2
"""Bins are narrower in the tails, where a few rows can change a cut's gain most."""
_CELLS_PER_JOB = 500_000


class Bins(NamedTuple):
    data: Binned
    edges: Array
    """float64 (columns, BINS): each bin's upper edge, padded with inf."""
    single: Array
    """bool (columns, BINS): whether a bin can hold just one value, and so never needs sorting."""


def bin_table(training: TrainingData) -> Bins:
    matrix = training.matrix
    size = min(SAMPLE, matrix.n_rows // 8 + 1)
    picked = np.random.default_rng(0).integers(matrix.n_rows, size=size)
    edges, single = choose_edges(training, matrix.values[picked])
    lookups = _lookups(edges)
    if matrix.n_rows >= TUNING.aligned_rows:
        for column in np.flatnonzero(~single[:, :BLANK_BIN].any(axis=1) & (edges[:, 0] < np.inf)):
            align_edges(edges[column], lookups[column], np.empty(BINS, matrix.flat.dtype))
    codes = _assigned(matrix, edges, lookups, training.workers)
    return Bins(Binned(matrix, codes, training.y, training.weights), edges, single)


def find_bins(matrix: Matrix, edges: Array, workers: Workers) -> Array:
    """The bin of every value, as uint8 (rows, columns)."""
    return _assigned(matrix, edges, _lookups(edges), workers)


def _lookups(edges: Array) -> Array:
    lookups = np.empty(len(edges), LOOKUP)
    make_lookups(edges, lookups)
    return lookups


def _assigned(matrix: Matrix, edges: Array, lookups: Array, workers: Workers) -> Array:
    codes = np.empty((matrix.n_rows, matrix.n_columns), np.uint8)
    size = max(_CELLS_PER_JOB // matrix.n_columns, TILE)

    def assign(start: int) -> None:
        assign_bins(matrix, start, edges, lookups, codes[start : start + size], np.empty(2 * TILE))

    workers.map(assign, range(0, matrix.n_rows, size))
    return codes


def choose_edges(training: TrainingData, rows: Array) -> tuple[Array, Array]:
    """`Bins.edges` and `Bins.single`, from the values of some rows.

    They decide how much gets sorted, never the tree.
    """
    sample, n_columns = rows.T.copy(), rows.shape[1]
    sample.sort(axis=1)
    known = np.count_nonzero(sample == sample, axis=1)
    places = (known[:, None] * _QUANTILES).astype(np.intp)
    chosen = np.take_along_axis(sample, places, axis=1)
    # A value common enough to be picked twice gets a bin to itself.
    repeated = chosen[:, :-1] == chosen[:, 1:]
    with np.errstate(over="ignore", under="ignore"):
        chosen[:, :-1][repeated] = np.nextafter(chosen[:, :-1][repeated], -np.inf)
        chosen[:, 1:][chosen[:, 1:] == chosen[:, :-1]] = np.inf
        chosen[~np.isfinite(chosen)] = np.inf
        chosen.sort(axis=1)
        edges, single = np.full((n_columns, BINS), np.inf), np.zeros((n_columns, BINS), np.bool_)
        edges[:, :_EDGES] = chosen
        single[:, 1:_EDGES] = chosen[:, :-1] == np.nextafter(chosen[:, 1:], -np.inf)
    single &= edges < np.inf
    for index in np.flatnonzero(training.columns["nominal"]):
        count = len(training.schema.columns[index].categories)
        edges[index], single[index] = np.inf, count <= _EDGES
        if count <= _EDGES:  # otherwise they share one bin, which is always sorted
            edges[index, :count] = np.arange(count)
    if training.uneven:  # what chance would give a column depends on each row's own weight
        single[training.columns["many_valued"]] = False
    single[:, BLANK_BIN] = True
    return edges, single
