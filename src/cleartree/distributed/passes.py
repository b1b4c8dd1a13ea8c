"""What a worker does with one chunk in each pass. Nothing here decides anything."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from cleartree.distributed.chunks import Chunk, training_on
from cleartree.distributed.partial_tree import Arrival, PartialTree
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import CompressedSamples, read_cells
from cleartree.kernels.histograms import Binned, count_finely
from cleartree.learn.grow.binning import Bins
from cleartree.learn.grow.blocks import Blocks
from cleartree.learn.grow.histogram_splitter import CandidateBins, empty_samples
from cleartree.learn.training_data import TrainingData

SPREAD_ROW = 2.0**-32
"""What a spread row counts as. A bin that holds one isn't empty, yet all make no whole row."""


class Counts(NamedTuple):
    """By node. Those of several chunks add up."""

    histograms: dict[int, Array]
    sizes: dict[int, int]
    """Rows, whether whole or spread."""


class CellOrder(NamedTuple):
    """The cells that one node asks for."""

    doubt: CandidateBins
    slots: Array
    centre: float


@dataclass(frozen=True)
class Pass:
    training: TrainingData
    edges: Array
    single: Array
    top: PartialTree
    asked: list[int]
    """The nodes that this pass is for. Orders and results go by a node's place here."""

    def count(self, chunk: Chunk, centres: list[float], totals_only: list[bool]) -> Counts:
        parts = []
        for (place, _, shares), data, rows in self._rows(chunk):
            blocks = self._blocks(data)
            histogram = blocks.count(rows, centres[place], totals_only=totals_only[place])
            parts.append(_counts(place, histogram, len(rows), shares))
        return add_counts(parts)

    def count_finely(self, chunk: Chunk, orders: list[CellOrder], stretches: list[int]) -> Counts:
        """A histogram of so many `stretches` for each wanted bin."""
        parts = []
        for (place, _, shares), data, rows in self._rows(chunk):
            wanted, centre = orders[place].doubt.wanted, orders[place].centre
            places = np.where(wanted, wanted.cumsum().reshape(wanted.shape) - 1, -1)
            histograms = np.zeros((wanted.sum(), stretches[place], *self._blocks(data).shape[2:]))
            count_finely(data, rows, places, self.edges.copy(), centre, histograms)
            parts.append(_counts(place, histograms, len(rows), shares))
        return add_counts(parts)

    def collect(self, chunk: Chunk, orders: list[CellOrder]) -> list[list[CompressedSamples]]:
        """The real cells of each node's digest."""
        cells: list[list[CompressedSamples]] = [[] for _ in orders]
        nominal = self.training.columns["nominal"]
        for (place, _, shares), data, rows in self._rows(chunk):
            doubt, slots, centre = orders[place]
            blocks, is_nominal = self._blocks(data), nominal[doubt.columns]
            for columns in (doubt.columns[~is_nominal], *doubt.columns[is_nominal, None]):
                most = len(rows) * len(columns)
                if found := blocks.collect(rows, columns.copy(), doubt.wanted.copy(), most):
                    listing = np.concatenate(found)
                    samples = empty_samples(self.training, len(listing))
                    read_cells(data, listing, slots.copy(), centre, samples, 0)
                    samples.targets["rows"] = shares is None
                    cells[place].append(_by_category(samples) if nominal[columns[0]] else samples)
        return cells

    def gather(self, chunk: Chunk) -> list[list[tuple[Chunk, bool]]]:
        """Each node's rows, and whether they are spread."""
        gathered: list[list[tuple[Chunk, bool]]] = [[] for _ in self.asked]
        unbinned = chunk._replace(codes=chunk.codes[:, :0])
        for place, rows, shares in self.top.arrivals(chunk, self.asked):
            gathered[place].append((unbinned.take(rows, shares), shares is not None))
        return gathered

    def _rows(self, chunk: Chunk) -> Iterator[tuple[Arrival, Binned, Array]]:
        whole = chunk.binned()
        for arrival in self.top.arrivals(chunk, self.asked):
            _, rows, shares = arrival
            if shares is None:
                yield arrival, whole, rows
            else:
                data = chunk.take(rows, shares).binned()
                yield arrival, data, np.arange(len(rows), dtype=np.int32)

    def _blocks(self, data: Binned) -> Blocks:
        return Blocks(training_on(self.training, data), Bins(data, self.edges, self.single))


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
    """One stand-in for all the cells of a column that have the same category and class."""
    targets = samples.targets
    keys = samples.values.astype(np.int64) << 32 | targets["slot"]
    groups, distinct = pd.factorize(keys)
    merged = np.zeros(len(distinct), targets.dtype)
    for name in ("amount", "weight", "rows"):
        merged[name] = np.bincount(groups, targets[name])
    merged["y"], merged["slot"] = np.bincount(groups, targets["weight"] ** 2), distinct & 0xFFFFFFFF
    values = (distinct >> 32).astype(samples.values.dtype)
    return CompressedSamples(values, samples.owners[: len(distinct)].copy(), merged)
