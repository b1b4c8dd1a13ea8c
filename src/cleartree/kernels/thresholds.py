"""Choosing the number that stands between two neighbouring values."""

import math

import numpy as np

from cleartree.kernels.cells import ROW
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed
from cleartree.kernels.matrix import Matrix, prefetch_value, value_at
from cleartree.tree.nodes import LEAF

_POWERS = np.array([float(f"1e{power}") for power in range(310)])


@kernel
def shortest_decimal(middle: float, radius: float, noise: float) -> float:
    """The shortest decimal within `radius` of `middle`: of equals the nearest, then the lower.

    Differences below `noise` count as rounding. For the middle half of the gap from 0.360 to
    0.403, `shortest_decimal(0.3815, 0.01075, 0)` is 0.38.
    """
    # The range is narrower than this power of ten, so it holds one multiple at most.
    power = min(max(math.floor(math.log10(2.0 * radius + 1e-307)) + 1, -307), 308)
    for exponent in (power, power - 1):
        unit = _POWERS[abs(exponent)]
        if exponent >= 0:
            decimal = np.ceil((middle - noise) / unit - 0.5) * unit
        else:
            decimal = np.ceil((middle - noise) * unit - 0.5) / unit
        if abs(decimal - middle) <= radius + noise:
            return float(decimal + 0.0)
    return middle


@inlined
def _between(low: float, high: float, traits: Record, params: Record) -> float:
    """The threshold between two neighbouring values, as docs/methods.md sets out."""
    if high != high:
        return np.inf
    middle, radius = low / 2 + high / 2, high / 4 - low / 4  # halved first, so as not to overflow
    noise = min(max(abs(low), abs(high)) * 1e-15, radius / 8)
    if params.gain_ratio:  # C4.5 goes on to look for a value at or below the midpoint
        threshold = middle + noise
    elif traits.clock:
        threshold = _round_moment(middle, radius)
    elif traits.discrete:
        threshold = np.floor(middle)
    else:
        threshold = middle if traits.whole else shortest_decimal(middle, radius, noise)
    return threshold if low <= threshold < high else low


@inlined
def _round_moment(middle: float, radius: float) -> float:
    """The roundest time within reach, in microseconds: a day, an hour, a minute and so on."""
    for unit in (864e8, 36e8, 6e7, 1e6, 1e3):
        moment = np.ceil(middle / unit - 0.5) * unit
        if abs(moment - middle) <= radius:
            return float(moment)
    return float(np.floor(middle))


@kernel
def place_thresholds(
    matrix: Matrix, nodes: Array, states: Array, columns: Array, params: Record
) -> None:
    """Fill the `threshold` of each node that cuts a number, from the values on either side.

    `nodes` is NODE (nodes,), `columns` is COLUMN (columns,), and `states` is NODE_STATE (at least
    nodes,), whose `low` and `high` name the two rows of `matrix`.
    """
    for index in range(len(nodes)):
        node, state, later = nodes[index], states[index], min(index + 16, len(nodes) - 1)
        for cell in (states[later].low, states[later].high):
            prefetch_value(matrix, cell & ROW, signed(nodes[later].feature))
        column = signed(node.feature)
        if column > LEAF and not columns[column].nominal:
            low = value_at(matrix, state.low & ROW, column)
            high = value_at(matrix, state.high & ROW, column)
            node.threshold = _between(low, high, columns[column], params)
