"""The second pass: rows encoded and binned once, for all the passes that follow."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from pandas.util import hash_array

from cleartree.data.encode import encode_for
from cleartree.data.partitions import Rows
from cleartree.data.repeats import row_hashes
from cleartree.data.target import encode_held_out, read_weights
from cleartree.kernels.compile import Array
from cleartree.kernels.histograms import Binned
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow.binning import find_bins
from cleartree.learn.preparing import in_unit
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE

LOTS = 25
BY_CONTENT, BY_POSITION = range(2)
"""The two ways to draw a row's lot. The first keeps identical rows together."""
_NO_LOTS = np.empty((0, 2), np.uint8), np.empty(0, np.uint64)
_SALT = 0x5DEECE66D1234567


class Chunk(NamedTuple):
    """Rows that have weight, in the units of the `TrainingData`."""

    values: Array
    codes: Array
    y: Array
    weights: Array
    lots: Array
    """For each row, a number below `LOTS` that is drawn in each way; or none."""
    hashes: Array
    """A sample of the distinct rows' hashes, in which every chunk picks the same ones."""

    def binned(self) -> Binned:
        return Binned(Matrix.of(_plain(self.values)), *map(_plain, self[1:4]))

    def take(self, rows: Array, share: Array | None = None) -> "Chunk":
        """Some rows, at a `share` of their weight."""
        weights = self.weights[rows] if len(self.weights) else self.weights
        weights = weights if share is None else weights * share
        by_column = self.values.flags.f_contiguous  # taking across the grain would copy it all
        values = self.values.T.take(rows, 1).T if by_column else self.values.take(rows, 0)
        return Chunk(values, self.codes.take(rows, 0), self.y[rows], weights, *_NO_LOTS)


@dataclass(frozen=True)
class Encoder:
    training: TrainingData
    edges: Array
    hashes_below: int
    """Hashes under this are sampled. Zero if no rows will be held out, so that none draws a lot."""

    def encode(self, rows: Rows, first_row: int | None = None) -> Chunk | None:
        """`first_row` is how many rows with weight come before; None if these are only scored."""
        training, X, n_rows = self.training, rows.X, len(rows.X)
        if not n_rows:
            return None
        y, weights = encode_held_out(training.schema, rows.y, None, None, n_rows)[0], np.empty(0)
        if len(training.weights) or rows.sample_weight is not None:
            given = 1.0 if rows.sample_weight is None else rows.sample_weight
            weights = read_weights(given, n_rows)
            if training.class_weights is not None:
                weights = weights * training.class_weights[y.astype(np.intp)]
            if not weights.all():
                kept = np.flatnonzero(weights)
                X, y, weights = X.take(kept), y[kept], weights[kept]
            if not len(y):
                return None
            weights = in_unit(weights, training.weight_unit)
        values = encode_for(training.schema, X).values
        if first_row is None:
            return Chunk(values, values[:, :0], y / training.y_unit, weights, *_NO_LOTS)
        values = values.astype(training.matrix.flat.dtype, copy=False)
        codes = find_bins(Matrix.of(values), self.edges, ALONE)
        return Chunk(values, codes, y / training.y_unit, weights, *self._draw(values, first_row))

    def _draw(self, values: Array, first_row: int) -> tuple[Array, Array]:
        if not self.hashes_below:
            return _NO_LOTS
        positions = np.arange(first_row, first_row + len(values), dtype=np.uint64)
        salt = hash_array(np.array([self.training.seed ^ _SALT], np.uint64))
        by_content, by_position = (
            hash_array(key ^ salt) for key in (row_hashes(values), positions)
        )
        lots = np.column_stack([(key % LOTS).astype(np.uint8) for key in (by_content, by_position)])
        return lots, np.unique(by_content[by_content < self.hashes_below])


def joined(chunks: list[Chunk | None]) -> Chunk | None:
    filled = [chunk for chunk in chunks if chunk is not None]
    if len(filled) < 2:
        return filled[0] if filled else None
    return Chunk(*map(np.concatenate, zip(*filled, strict=True)))


def training_on(training: TrainingData, data: Binned | None = None) -> TrainingData:
    """A `TrainingData` that has come to a worker, on the rows that are there."""
    training = replace(
        training, columns=training.columns.copy(), params=np.array([training.params])[0]
    )
    if data is None:
        return training
    return replace(training, matrix=data.matrix, y=data.y, weights=data.weights)


def _plain(array: Array) -> Array:
    """An array that was sent or mapped from a file may be of a flavour that kernels don't know."""
    return np.require(np.asarray(array), requirements=("A", "W"))
