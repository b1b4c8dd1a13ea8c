"""Choosing the number that stands between two neighbouring values."""

import math

import numpy as np

from cleartree.kernels.cells import ROW
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed
from cleartree.kernels.matrix import Matrix, prefetch_value, value_at
from cleartree.tree.nodes import LEAF

_POWERS = np.array([float(f"1e{power}") for power in range(310)])


@kernel
def shortest_decimal(middle: float, reach: float, noise: float) -> float:
    """The shortest decimal within `reach` of `middle`: of equals the nearest, then the lower.

    Differences below `noise` count as rounding. For the middle half of the gap from 0.360 to
    0.403, `shortest_decimal(0.3815, 0.01075, 0)` is 0.38.
    """
    # The range is narrower than this power of ten, so it holds one multiple at most.
    power = min(max(math.floor(math.log10(2.0 * reach + 1e-307)) + 1, -307), 308)
    for exponent in (power, power - 1):
        unit = _POWERS[abs(exponent)]
        if exponent >= 0:
            decimal = np.ceil((middle - noise) / unit - 0.5) * unit
        else:
            decimal = np.ceil((middle - noise) * unit - 0.5) / unit
        if abs(decimal - middle) <= reach + noise:
            return float(decimal + 0.0)
    return middle


@inlined
def _between(low: float, high: float, kind: Record, params: Record) -> float:
    if high != high:
        return np.inf
    middle, reach = low / 2 + high / 2, high / 4 - low / 4  # halved first, so as not to overflow
    noise = min(max(abs(low), abs(high)) * 1e-15, reach / 8)
    if params.gain_ratio:  # C4.5 goes on to look for a value at or below the midpoint
        threshold = middle + noise
    elif kind.clock:
        threshold = _round_moment(middle, reach)
    elif kind.discrete:
        threshold = np.floor(middle)
    else:
        threshold = middle if kind.whole else shortest_decimal(middle, reach, noise)
    return threshold if low <= threshold < high else low


@inlined
def _round_moment(middle: float, reach: float) -> float:
    """The roundest time within reach, in microseconds: a day, an hour, a minute and so on."""
    for unit in (864e8, 36e8, 6e7, 1e6, 1e3):
        moment = np.ceil(middle / unit - 0.5) * unit
        if abs(moment - middle) <= reach:
            return float(moment)
    return float(np.floor(middle))


@kernel
def place_thresholds(
    matrix: Matrix, nodes: Array, states: Array, columns: Array, params: Record
) -> None:
    """Give each cut a threshold in the gap between the rows on either side of it."""
    for index in range(len(nodes)):
        node, state, later = nodes[index], states[index], min(index + 16, len(nodes) - 1)
        for cell in (states[later].low, states[later].high):
            prefetch_value(matrix, cell & ROW, signed(nodes[later].feature))
        column = signed(node.feature)
        if column != LEAF and not columns[column].nominal:
            low = value_at(matrix, state.low & ROW, column)
            high = value_at(matrix, state.high & ROW, column)
            node.threshold = _between(low, high, columns[column], params)
