"""The second pass: rows encoded and binned once, for all the passes that follow."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cleartree.data.encode import encode_for
from cleartree.data.encoded import take_rows
from cleartree.data.grouping import Grouping
from cleartree.data.partitions import Rows
from cleartree.data.repeats import row_hashes
from cleartree.data.target import encode_held_out, read_weights
from cleartree.kernels.compile import Array
from cleartree.kernels.histograms import Binned
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow.binning import find_bins
from cleartree.learn.preparing import in_unit
from cleartree.learn.prune.folds import LONE_SHARE, fold_numbers
from cleartree.learn.prune.sizing import PARTS
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE

_NONE_HELD_OUT = np.empty(0, np.int8)


class Chunk(NamedTuple):
    """Rows that have weight. `y` and `weights` are scaled as in the `TrainingData`."""

    values: Array
    codes: Array
    """The bin of each value."""
    y: Array
    weights: Array
    held_out: Array = _NONE_HELD_OUT
    """For each row, which of the `PARTS` of the held-out rows it is in, or -1."""

    def binned(self) -> Binned:
        return Binned(Matrix.of(_plain(self.values)), *map(_plain, self[1:4]))

    def all_weights(self) -> Array:
        return self.weights if len(self.weights) else np.ones(len(self.y))

    def take(self, rows: Array, share: Array | None = None) -> "Chunk":
        """Some rows, at a `share` of their weight."""
        weights = self.weights[rows] if len(self.weights) else self.weights
        weights = weights if share is None else weights * share
        return Chunk(take_rows(self.values, rows), self.codes.take(rows, 0), self.y[rows], weights)


@dataclass(frozen=True)
class Encoder:
    training: TrainingData
    edges: Array
    copies: Grouping | None
    """What the fold keeps together, unless the rows have `draws`; None with no fold."""

    def binned(self, rows: Rows, first_row: int) -> Chunk | None:
        """`first_row` is how many rows with weight come before."""
        if (chunk := self.unbinned(rows, 0)) is None:
            return None
        values = chunk.values.astype(self.training.matrix.flat.dtype, copy=False)
        held_out = _NONE_HELD_OUT
        if self.copies is not None:
            positions, columns = first_row + np.arange(len(values)), self.training.schema.columns
            if rows.draws is None:
                keys = self.copies.keys(row_hashes(values, columns), first_row)
                held = fold_numbers(keys, self.training.seed) == 0
            else:
                weighed = slice(None) if rows.sample_weight is None else rows.sample_weight > 0
                held = rows.draws[weighed] < LONE_SHARE
            held_out = np.where(held, positions % PARTS, -1).astype(np.int8)
        codes = find_bins(Matrix.of(values), self.edges, ALONE)
        return Chunk(values, codes, chunk.y, chunk.weights, held_out)

    def unbinned(self, rows: Rows, first_row: int) -> Chunk | None:
        """The rows with no bin codes, and all marked as held out, as for a validation set."""
        training, X, n_rows = self.training, rows.X, len(rows.X)
        if not n_rows:
            return None
        y, weights = encode_held_out(training.schema, rows.y, None, None, n_rows)[0], np.empty(0)
        parts = (first_row + np.arange(n_rows)) % PARTS
        if len(training.weights) or rows.sample_weight is not None:
            given = 1.0 if rows.sample_weight is None else rows.sample_weight
            weights = read_weights(given, n_rows)
            if training.class_weights is not None:
                weights = weights * training.class_weights[y.astype(np.intp)]
            if not weights.all():
                kept = np.flatnonzero(weights)
                X, y, weights, parts = X.take(kept), y[kept], weights[kept], parts[kept]
            if not len(y):
                return None
            weights = in_unit(weights, training.weight_unit)
        values = encode_for(training.schema, X).values
        return Chunk(values, values[:, :0], y / training.y_unit, weights, parts)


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
