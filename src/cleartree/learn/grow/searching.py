"""Finding large nodes' splits from their compressed samples."""

import numpy as np

from cleartree.kernels.cells import pack_keys, rank_keys
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import CompressedSamples
from cleartree.kernels.levels import Level, add_level_aggregates, search_level
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.records import COLUMN
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY

_ANY_NUMBER = np.zeros(1, COLUMN)
"""The COLUMN under which the values of all columns are sorted together."""


def add_aggregates(level: Level, edges: Array, samples: CompressedSamples, ranges: Array) -> None:
    add_level_aggregates(level, edges, np.empty(level.histograms.shape[3:]), samples, ranges)


def search(
    training: TrainingData, level: Level, samples: CompressedSamples, ranges: Array
) -> Array:
    """Give the nodes their tests, and return the table of those. Histograms are not read."""
    count = len(samples.values)
    values = Matrix.of(samples.values[:, None])._replace(column_step=0)
    cells, places = np.empty((2, count), np.int64), np.arange(count, dtype=np.int32)
    bits, spare = count.bit_length(), cells[1].view(np.float64)
    pack_keys(values, places, 0, cells[:1], bits)
    for start, stop in ranges.tolist():
        if stop > start:
            (own := cells[0, start:stop]).sort()
            rank_keys(values, places, 0, own.reshape(1, -1), bits, _ANY_NUMBER, spare)
    workspace = training.workspace(count)
    table = np.empty(min(count + 1, len(ranges) * len(workspace.keys)), ENTRY)
    used = search_level(level, samples, ranges, cells, workspace, table, training.multiway)
    place_thresholds(values, level.nodes, level.states, training.columns, training.params)
    return table[:used].copy()
