"""A large node reduced to a few cells, on which the ordinary search finds the same split.

Candidate bins give their real values. Each run of other bins becomes one *aggregate* per class,
which carries the run's sums and has its upper edge for a value. The bins on both sides of the
winning cut are always candidates, so the cut has its true neighbours.
"""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.bins import BINS, BLANK_BIN
from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS
from cleartree.kernels.compile import Array, Record, brief_kernel, inlined, kernel
from cleartree.kernels.criteria import clear
from cleartree.kernels.histograms import REGRESSION_LANES, Binned
from cleartree.kernels.intrinsics import prefetch
from cleartree.kernels.matrix import prefetch_value, value_at
from cleartree.kernels.routing import route


class CandidateBins(NamedTuple):
    """A node's histogram after screening, and the bins whose real values are needed."""

    histogram: Array
    """float64 (columns, PADDED_BINS, classes, lanes)."""
    classes: Array
    """int64 (slots,): those present in the node."""
    edges: Array
    """float64 (columns, BINS): each bin's upper edge."""
    bounds: Array
    """float64 (columns, BINS): the most that a cut in each bin can gain."""
    floor: float
    """A bin whose bound reaches this is a candidate."""
    wanted: Array
    """bool (columns, BINS): the candidates that hold rows and may hold several values."""


class CompressedSamples(NamedTuple):
    """Real values and aggregates of all columns, in no particular order."""

    values: Array
    """float32 or float64 (cells,), as the table is."""
    features: Array
    """uint32 (cells,): the column of each."""
    targets: Array
    """TARGET (cells,)."""

    def first(self, count: int) -> "CompressedSamples":
        return CompressedSamples(self.values[:count], self.features[:count], self.targets[:count])


@inlined
def _count(lanes: Array) -> int:
    """The rows in one bin, rounded up, since a cluster counts a spread row as a tiny fraction."""
    rows = 0.0
    for label in range(len(lanes)):
        rows += lanes[label, 0]
    return int(np.ceil(rows))


@brief_kernel
def choose_bins(
    histogram: Array, bounds: Array, floor: float, single: Array, wanted: Array, columns: Array
) -> tuple[int, int, int]:
    """Choose the bins whose real values are needed. Arrays are as in `CandidateBins`.

    - single: bool (columns, BINS), the bins that can hold only one value.
    - wanted: bool (columns, BINS). Filled.
    - columns: uint32 (columns,). Filled with those that have a wanted bin.

    Returns how many such columns there are, how many values the wanted bins hold, and at most how
    many runs of other bins lie between them.
    """
    n_columns = n_cells = n_runs = 0
    for column in range(len(wanted)):
        before = n_cells
        for code in range(BINS):
            wanted[column, code] = False
            rows = _count(histogram[column, code]) if bounds[column, code] >= floor else 0
            n_runs += 2 * (rows > 0)
            if rows and not single[column, code]:
                wanted[column, code] = True
                n_cells += rows
        columns[n_columns] = column
        n_columns += n_cells > before
    return n_columns, n_cells, n_runs + len(wanted)


@kernel
def read_cells(
    data: Binned, found: Array, slots: Array, centre: float, samples: CompressedSamples, start: int
) -> None:
    """Fill `samples`, from `start` on, with the values that `collect_cells` has listed.

    `found` is that list, int64 (cells,). `slots` is int64 (classes,), each class's place among
    those in the node; it is empty for regression.
    """
    for place in range(len(found)):
        later = found[min(place + 16, len(found) - 1)]
        prefetch_value(data.matrix, later >> 32, later & ROW)
        prefetch(data.y, later >> 32)
        row, column = found[place] >> 32, found[place] & ROW
        samples.values[start + place] = value_at(data.matrix, row, column)
        samples.features[start + place] = column
        target, y = samples.targets[start + place], data.y[row]
        target.rows, target.weight = 1, data.weights[row] if len(data.weights) else 1.0
        target.slot = slots[int(y)] if len(slots) else 0
        target.amount = target.weight * (target.slot if len(slots) else y - centre)


@brief_kernel
def add_aggregates(
    candidates: CandidateBins, run_sums: Array, samples: CompressedSamples, count: int
) -> int:
    """Fill `samples`, from `count` on, with the aggregates of the bins that are not wanted.

    Returns the new count. `run_sums`, float64 (classes, lanes), is scratch.
    """
    histogram, classes, edges, bounds, floor, wanted = candidates
    n_lanes, sums = histogram.shape[3], run_sums.reshape(-1)
    clear(sums)
    for column in range(len(wanted)):
        bins, limits = histogram[column].reshape(-1, len(sums)), bounds[column]
        for code in range(BINS):
            if wanted[column, code]:
                continue
            for lane in range(len(sums)):
                sums[lane] += bins[code, lane]
            if limits[code] < floor and limits[code + 1] < floor:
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


@kernel
def sum_branches(
    candidates: CandidateBins, samples: CompressedSamples, node: Record, table: Array, totals: Array
) -> None:
    """Sum up both branches of a NODE's two-way test, without reading a row of the table.

    `samples` holds the real values only, and `table` is the test's ENTRY (entries,). `totals`,
    float64 (2, classes, lanes), is added to.
    """
    bins, classes = candidates.histogram[node.feature], candidates.classes
    edges, wanted = candidates.edges[node.feature], candidates.wanted[node.feature]
    n_lanes = bins.shape[2]
    for code in range(BINS):
        if not wanted[code] and _count(bins[code]):
            own = totals[route(node, table, np.nan if code == BLANK_BIN else edges[code])]
            for label in classes:
                for lane in range(n_lanes if bins[code, label, 0] else 0):
                    own[label, lane] += bins[code, label, lane]
    for place in range(len(samples.values)):
        if samples.features[place] == node.feature:
            target, value = samples.targets[place], np.float64(samples.values[place])
            lanes = totals[route(node, table, value), classes[target.slot]]
            lanes[0] += 1.0
            if n_lanes > 1:
                lanes[1] += target.weight
            if n_lanes == REGRESSION_LANES:
                lanes[2] += target.amount
                lanes[3] += target.amount / target.weight * target.amount


@kernel
def group_by_column(
    mixed: Array, samples: CompressedSamples, columns: Array, cells: Array, spans: Array
) -> None:
    """Group by column the cells of `samples`, which were all sorted together.

    - mixed: int64 (cells,), the sorted cells.
    - columns: COLUMN (columns,).
    - cells: int64 (cells,). Filled, each column still sorted.
    - spans: int64 (columns, 2). Filled with where each column starts and stops in `cells`.
    """
    clear(spans.reshape(-1))
    for place in range(len(mixed)):
        spans[samples.features[place], 1] += 1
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
