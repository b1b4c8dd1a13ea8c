"""What a worker does with one chunk in each pass. Nothing here decides anything."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from cleartree.distributed.chunks import Chunk
from cleartree.distributed.partial_tree import NodeRows, PartialTree
from cleartree.kernels.bins import WANTED
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import CompressedSamples
from cleartree.kernels.histograms import Binned, count_finely
from cleartree.learn.grow.blocks import Blocks, CellRequest, empty_histograms, histogram_shape
from cleartree.learn.training_data import TrainingData

SPREAD_ROW = 2.0**-32
"""What a spread row adds to a bin's count: the bin is then not empty, but gains no whole row."""


class Counts(NamedTuple):
    """Histograms and rows, by a node's place in `Pass.asked`. Those of several chunks add up."""

    histograms: dict[int, Array]
    sizes: dict[int, int]
    """Rows, whether whole or spread."""


@dataclass(frozen=True)
class Pass:
    """One pass over the chunks for some open nodes. Each public method is a kind of pass."""

    training: TrainingData
    edges: Array
    tree: PartialTree
    asked: list[int]
    """The nodes that this pass is for. Requests and results go by a node's place here."""

    def count(self, chunk: Chunk, centres: Array, shape: tuple[int, ...]) -> Counts:
        """Each node's histogram, of this shape."""
        parts = []
        for (place, _, shares), data, rows in self._rows(chunk):
            histograms = empty_histograms(1, shape)
            self._blocks(data, rows, math.prod(shape[2:])).count(centres[[place]], histograms)
            parts.append(_counts(place, histograms[0], len(rows), shares))
        return add_counts(parts)

    def count_finely(self, chunk: Chunk, request: CellRequest, sub_bins: list[int]) -> Counts:
        """For each node, a histogram of so many `sub_bins` for each wanted bin."""
        parts, lanes = [], histogram_shape(self.training)[2:]
        for (place, _, shares), data, rows in self._rows(chunk):
            wanted, centre = request.marks[place] == WANTED, request.centres[place]
            places = np.where(wanted, wanted.cumsum().reshape(wanted.shape) - 1, -1)
            histograms = np.zeros((wanted.sum(), sub_bins[place], *lanes))
            count_finely(data, rows, places, self.edges.copy(), centre, histograms)
            parts.append(_counts(place, histograms, len(rows), shares))
        return add_counts(parts)

    def collect(self, chunk: Chunk, request: CellRequest) -> list[list[CompressedSamples]]:
        """For each node, the real values in its wanted bins."""
        cells: list[list[CompressedSamples]] = [[] for _ in self.asked]
        nominal, columns = self.training.columns["nominal"], np.arange(len(self.edges))
        for (place, _, shares), data, rows in self._rows(chunk):
            marks, slots, centres = (own[[place]] for own in request)
            wanted = (marks[0] == WANTED).any(axis=1)
            for some in (wanted & ~nominal, *(columns == at for at in columns[wanted & nominal])):
                if some.any():
                    own = CellRequest(marks * some[:, None], slots, centres)
                    most, room = np.array([len(rows) * some.sum()]), np.zeros(1, np.int64)
                    samples, _ = self._blocks(data, rows).collect(own, most, room)
                    samples.targets["rows"] = shares is None
                    cells[place].append(_by_category(samples) if nominal[some][0] else samples)
        return cells

    def gather(self, chunk: Chunk) -> list[list[tuple[Chunk, bool]]]:
        """Each node's rows, and whether they are spread."""
        gathered: list[list[tuple[Chunk, bool]]] = [[] for _ in self.asked]
        unbinned = chunk._replace(codes=chunk.codes[:, :0])
        for place, rows, shares in self.tree.rows_at(chunk, self.asked):
            gathered[place].append((unbinned.take(rows, shares), shares is not None))
        return gathered

    def _rows(self, chunk: Chunk) -> Iterator[tuple[NodeRows, Binned, Array]]:
        whole = chunk.binned()
        for node_rows in self.tree.rows_at(chunk, self.asked):
            _, rows, shares = node_rows
            if shares is None:
                yield node_rows, whole, rows
            else:
                data = chunk.take(rows, shares).binned()
                yield node_rows, data, np.arange(len(rows), dtype=np.int32)

    def _blocks(self, data: Binned, rows: Array, lanes: int = 0) -> Blocks:
        return Blocks(self.training, data, rows, [(0, 0, len(rows))], lanes)


def add_counts(parts: list[Counts]) -> Counts:
    histograms: dict[int, Array] = {}
    sizes: dict[int, int] = {}
    for part in parts:
        for place, more in part.histograms.items():
            # Not in place: Dask may need a part again after losing a worker.
            histograms[place] = histograms[place] + more if place in histograms else more
            sizes[place] = sizes.get(place, 0) + part.sizes[place]
    return Counts(histograms, sizes)


def _counts(place: int, histogram: Array, size: int, shares: Array | None) -> Counts:
    if shares is not None:
        histogram[..., 0] *= SPREAD_ROW
    return Counts({place: histogram}, {place: size})


def _by_category(samples: CompressedSamples) -> CompressedSamples:
    """Merge a nominal column's samples into one aggregate for each category and class."""
    targets = samples.targets
    keys = samples.values.astype(np.int64) << 32 | targets["slot"]
    groups, distinct = pd.factorize(keys)
    merged = np.zeros(len(distinct), targets.dtype)
    for name in ("amount", "weight", "rows"):
        merged[name] = np.bincount(groups, targets[name])
    merged["y"], merged["slot"] = np.bincount(groups, targets["weight"] ** 2), distinct & 0xFFFFFFFF
    values = (distinct >> 32).astype(samples.values.dtype)
    return CompressedSamples(values, samples.features[: len(distinct)].copy(), merged)
