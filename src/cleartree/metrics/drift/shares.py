"""Comparing shares in two samples. Each test gives a z score."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cleartree.tree.tree import Floats

FEWEST_ROWS = 20
"""Fewer new rows tell nothing about where they came from."""
SOME_SHIFT, LARGE_SHIFT = 0.1, 0.25
"""The customary limits of the population stability index."""
_FALSE_ALARMS = 0.002
_POOLED_ROWS = 4


class Shift(NamedTuple):
    psi: float
    """Over pooled bins, and less what chance alone would give."""
    z: float

    def exceeds(self, psi: float, z: float) -> bool:
        return self.psi >= psi and self.z >= z


def effective(rows: float, worth: float) -> float:
    """What rows that come in groups count for. A few groups can still show a gross change."""
    return max(rows * worth, min(rows, FEWEST_ROWS))


def z_needed(tests: int = 1) -> float:
    """The z score that chance reaches in any of so many tests once in 500 times."""
    return NormalDist().inv_cdf(1 - _FALSE_ALARMS / max(tests, 1))


def psi_terms(then: Floats, then_rows: float, now: Floats, now_rows: float) -> Floats:
    """Each bin's part in the population stability index. An empty bin is given half a row."""
    before = np.where(then > 0, then, np.minimum(now, 0.5 / then_rows))
    after = np.where(now > 0, now, np.minimum(then, 0.5 / now_rows))
    ratio = np.divide(after, before, out=np.ones(len(then)), where=before > 0)
    return np.asarray((after - before) * np.log(ratio))


def shift_of(then: Floats, then_rows: float, now: Floats, now_rows: float) -> Shift:
    """Pearson's test, after pooling neighbouring bins until each has enough rows for it."""
    both = (then * then_rows + now * now_rows) / (then_rows + now_rows)
    groups, group, rows = [], 0, 0.0
    for more in (both * min(then_rows, now_rows)).tolist():
        groups.append(group)
        group, rows = (group + 1, 0.0) if rows + more >= _POOLED_ROWS else (group, rows + more)
    if (freedom := group - 1) < 1:
        return Shift(0.0, 0.0)
    # The bins left over at the end join the last full group.
    pools = np.minimum(groups, freedom)
    then, now, both = (np.bincount(pools, one).astype(float) for one in (then, now, both))
    noise = 1 / then_rows + 1 / now_rows
    chi_squared, spread = float(((now - then) ** 2 / both).sum()) / noise, 2 / (9 * freedom)
    z = ((chi_squared / freedom) ** (1 / 3) - 1 + spread) / spread**0.5  # Wilson and Hilferty
    return Shift(float(psi_terms(then, then_rows, now, now_rows).sum()) - freedom * noise, z)


def share_z(then: float, then_rows: float, now: float, now_rows: float) -> float:
    """The likelihood-ratio test of two shares, which holds up when one is zero."""
    both = (then * then_rows + now * now_rows) / (then_rows + now_rows)
    ratio = sum(
        rows * own * math.log(own / common)
        for share, rows in ((then, then_rows), (now, now_rows))
        for own, common in ((share, both), (1 - share, 1 - both))
        if own > 0 and common > 0
    )
    return math.sqrt(2 * max(ratio, 0.0))
