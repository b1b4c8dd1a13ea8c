"""A large node reduced to a few cells, on which the ordinary search finds the same split.

Candidate bins give their real values. Each run of other bins becomes one *aggregate* per class,
which carries the run's sums and has its upper edge for a value. The bins on both sides of the
winning cut are always candidates, so the cut has its true neighbours.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN, SKIPPED, WANTED
from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS
from cleartree.kernels.compile import Array, inlined, kernel, subroutine
from cleartree.kernels.criteria import clear
from cleartree.kernels.histograms import REGRESSION_LANES, Binned
from cleartree.kernels.intrinsics import prefetch
from cleartree.kernels.matrix import prefetch_value, value_at

_AHEAD = 32


class CompressedSamples(NamedTuple):
    """Real values and aggregates of all columns, in no particular order."""

    values: Array
    """float32 or float64 (cells,), as the table is."""
    features: Array
    """uint32 (cells,): the column of each."""
    targets: Array
    """TARGET (cells,)."""


@inlined
def _count(lanes: Array) -> int:
    """The rows in one bin, rounded up, since a cluster counts a spread row as a tiny fraction."""
    rows = 0.0
    for label in range(len(lanes)):
        rows += lanes[label, 0]
    return int(np.ceil(rows))


@kernel
def choose_bins(
    histogram: Array, bounds: Array, floor: float, single: Array, marks: Array
) -> tuple[int, int]:
    """Mark the bins whose `bounds`, float64 (columns, BINS), reach the floor.

    - single: bool (columns, BINS), the bins that can hold only one value.
    - marks: uint8 (columns, BINS). Filled.

    Returns how many values the wanted bins hold, and at most how many runs of other bins lie
    between them.
    """
    n_cells = n_runs = 0
    for column in range(len(marks)):
        own, limits, n_candidates = marks[column], bounds[column], 0
        for code in range(BINS):
            own[code] = limits[code] >= floor
            n_candidates += limits[code] >= floor
        if n_candidates == 1:  # that of the blanks, which alone makes no split
            own[BLANK_BIN] = SKIPPED
        for code in range(BINS if n_candidates > 1 else 0):
            rows = _count(histogram[column, code]) if own[code] else 0
            n_runs += 2 * (rows > 0)
            if rows and not single[column, code]:
                own[code] = WANTED
                n_cells += rows
    return n_cells, n_runs + 2 * len(marks)


@kernel
def read_cells(
    data: Binned,
    found: Array,
    pieces: Array,
    slots: Array,
    centres: Array,
    samples: CompressedSamples,
) -> None:
    """Fill `samples` with the values that `collect_cells` has listed in `found`.

    - pieces: int64 (pieces, 3), for each run of `found` in turn: its node, its length, and where
      it goes in `samples`.
    - slots: int64 (nodes, classes), each class's place among those in the node.
    - centres: float64 (nodes,).
    """
    place = 0
    for piece in pieces:
        own, centre = slots[piece[0]], centres[piece[0]]
        for at in range(piece[2], piece[2] + piece[1]):
            later = found[min(place + _AHEAD, len(found) - 1)]
            prefetch_value(data.matrix, later >> 32, later & ROW)
            prefetch(data.y, later >> 32)
            prefetch(data.weights, later >> 32)
            row, column, place = found[place] >> 32, found[place] & ROW, place + 1
            samples.values[at], samples.features[at] = value_at(data.matrix, row, column), column
            target, y = samples.targets[at], data.y[row]
            target.rows, target.weight = 1, data.weights[row] if len(data.weights) else 1.0
            target.slot = own[int(y)] if len(own) else 0
            target.amount = target.weight * (target.slot if len(own) else y - centre)


@subroutine
def add_aggregates(
    histogram: Array,
    classes: Array,
    edges: Array,
    marks: Array,
    run_sums: Array,
    samples: CompressedSamples,
    count: int,
) -> int:
    """Fill `samples`, from `count` on, with the aggregates of the bins that are not wanted.

    A column with no candidate gets none. Returns the new count. `classes`, int64 (slots,), are
    those present. `run_sums`, float64 (classes, lanes), is scratch.
    """
    n_lanes, sums = histogram.shape[3], run_sums.reshape(-1)
    clear(sums)
    for column in range(len(marks)):
        bins, own = histogram[column].reshape(-1, len(sums)), marks[column]
        for code in range(BINS if own[BLANK_BIN] else 0):
            if own[code] == WANTED:
                continue
            for lane in range(len(sums)):
                sums[lane] += bins[code, lane]
            if not own[code] and not own[code + 1]:
                continue
            for slot in range(len(classes)):
                lanes, target = run_sums[classes[slot]], samples.targets[count]
                if lanes[0] > 0:
                    samples.values[count] = np.nan if code == BLANK_BIN else edges[column, code]
                    samples.features[count], target.slot = column, slot
                    target.rows, target.weight = lanes[0], max(lanes[min(n_lanes - 1, 1)], 1e-300)
                    target.y = target.weight**2 / lanes[0]
                    regression = n_lanes == REGRESSION_LANES
                    target.amount = lanes[2] if regression else target.weight * slot
                    count += 1
            clear(sums)
    return count


@subroutine
def group_by_column(
    mixed: Array, first: int, samples: CompressedSamples, columns: Array, cells: Array, spans: Array
) -> None:
    """Group by column the cells of `samples`, which were all sorted together.

    - mixed: int64 (cells,), the sorted cells of the samples from `first` on.
    - columns: COLUMN (columns,).
    - cells: int64 (cells,). Filled, each column still sorted.
    - spans: int64 (columns, 2). Filled with where each column starts and stops in `cells`.
    """
    clear(spans.reshape(-1))
    for column in samples.features[first : first + len(mixed)]:
        spans[column, 1] += 1
    start = 0
    for span in spans:
        span[0], span[1], start = start, start, start + span[1]
    for cell in mixed:
        place = cell & ROW
        column = samples.features[place]
        if columns[column].nominal and cell < FIRST_BLANK:
            cell = int(samples.values[place]) << ROW_BITS | place
        cells[spans[column, 1]] = cell
        spans[column, 1] += 1
