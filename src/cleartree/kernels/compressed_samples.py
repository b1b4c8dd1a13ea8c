"""A large node in a few cells, on which the ordinary search finds the same split.

Undecided bins give their real cells. Every other stretch of a column shrinks to one stand-in per
class, which carries the stretch's sums and has its upper edge for a value. The bins on both sides
of the winning cut are always undecided, so the cut has its true neighbours.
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


class CompressedSamples(NamedTuple):
    """Arrays with a place per cell, in no particular order."""

    values: Array
    owners: Array
    """The column of each."""
    targets: Array


@inlined
def _count(lanes: Array) -> int:
    rows = 0.0
    for label in range(len(lanes)):
        rows += lanes[label, 0]
    return int(np.ceil(rows))


@brief_kernel
def choose_bins(
    histogram: Array, bounds: Array, floor: float, single: Array, wanted: Array, columns: Array
) -> tuple[int, int, int]:
    """Mark as `wanted` the undecided bins that hold rows and may hold more than one value.

    Returns how many `columns` (listed there) have one, how many cells those bins hold, and at
    most how many stretches are left.
    """
    n_columns = n_cells = n_stretches = 0
    for column in range(len(wanted)):
        before = n_cells
        for code in range(BINS):
            wanted[column, code] = False
            rows = _count(histogram[column, code]) if bounds[column, code] >= floor else 0
            n_stretches += 2 * (rows > 0)
            if rows and not single[column, code]:
                wanted[column, code] = True
                n_cells += rows
        columns[n_columns] = column
        n_columns += n_cells > before
    return n_columns, n_cells, n_stretches + len(wanted)


@kernel
def read_cells(
    data: Binned, found: Array, slots: Array, centre: float, samples: CompressedSamples, start: int
) -> None:
    """Put the collected cells into the digest. `slots` has each class's; none for regression."""
    for place in range(len(found)):
        later = found[min(place + 16, len(found) - 1)]
        prefetch_value(data.matrix, later >> 32, later & ROW)
        prefetch(data.y, later >> 32)
        row, column = found[place] >> 32, found[place] & ROW
        samples.values[start + place] = value_at(data.matrix, row, column)
        samples.owners[start + place] = column
        target, y = samples.targets[start + place], data.y[row]
        target.rows, target.weight = 1, data.weights[row] if len(data.weights) else 1.0
        target.slot = slots[int(y)] if len(slots) else 0
        target.amount = target.weight * (target.slot if len(slots) else y - centre)


@brief_kernel
def add_aggregates(
    histogram: Array,
    classes: Array,
    bounds: Array,
    floor: float,
    wanted: Array,
    edges: Array,
    stretch: Array,
    samples: CompressedSamples,
    count: int,
) -> int:
    """Append to a digest of `count` cells the stand-ins for all bins not `wanted`.

    Returns the new count. `stretch` has room for one bin.
    """
    n_lanes, sums = histogram.shape[3], stretch.reshape(-1)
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
                lanes, target = stretch[classes[slot]], samples.targets[count]
                if lanes[0] > 0:
                    samples.values[count] = np.nan if code == BLANK_BIN else edges[column, code]
                    samples.owners[count], target.slot = column, slot
                    target.rows, target.weight = lanes[0], max(lanes[min(n_lanes - 1, 1)], 1e-300)
                    target.y = target.weight**2 / lanes[0]
                    target.amount = (
                        lanes[2] if n_lanes == REGRESSION_LANES else target.weight * slot
                    )
                    count += 1
            clear(sums)
    return count


@kernel
def sum_branches(
    bins: Array,
    wanted: Array,
    edges: Array,
    samples: CompressedSamples,
    classes: Array,
    node: Record,
    table: Array,
    totals: Array,
) -> None:
    """Add to `totals` one bin for each branch of a two-way test, without reading a row.

    The first three are those of the tested column, and `samples` holds only the real cells.
    """
    n_lanes = bins.shape[2]
    for code in range(BINS):
        if not wanted[code] and _count(bins[code]):
            own = totals[route(node, table, np.nan if code == BLANK_BIN else edges[code])]
            for label in classes:
                for lane in range(n_lanes if bins[code, label, 0] else 0):
                    own[label, lane] += bins[code, label, lane]
    for place in range(len(samples.values)):
        if samples.owners[place] == node.feature:
            target, value = samples.targets[place], np.float64(samples.values[place])
            lanes = totals[route(node, table, value), classes[target.slot]]
            lanes[0] += 1.0
            if n_lanes > 1:
                lanes[1] += target.weight
            if n_lanes == REGRESSION_LANES:
                lanes[2] += target.amount
                lanes[3] += target.amount / target.weight * target.amount


@kernel
def deal_cells(
    mixed: Array, samples: CompressedSamples, columns: Array, cells: Array, spans: Array
) -> None:
    """Deal the cells of a digest, all sorted together, to their own columns."""
    clear(spans.reshape(-1))
    for place in range(len(mixed)):
        spans[samples.owners[place], 1] += 1
    start = 0
    for span in spans:
        span[0], span[1], start = start, start, start + span[1]
    for cell in mixed:
        place = cell & ROW
        column = samples.owners[place]
        if columns[column].nominal and cell < FIRST_BLANK:
            cell = int(samples.values[place]) << ROW_BITS | place
        cells[spans[column, 1]] = cell
        spans[column, 1] += 1
