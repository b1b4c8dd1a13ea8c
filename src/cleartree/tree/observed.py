"""Each node's training rows and rates without class weights or constraints, for display."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray


class Weighted(StrEnum):
    """Which figures an output must call weighted."""

    NOTHING = "nothing"
    RATES = "rates"
    """Shares and means, because the rows had sample weights."""
    EVERYTHING = "everything"
    """The numbers of rows too: a format 1 file didn't always keep the real ones."""


@dataclass(frozen=True, eq=False)
class Observed:
    """Class weights and monotonic constraints move a tree's `weight` and `value`, but not these."""

    rows: NDArray[np.float64]
    """A node each: the rows that reach it. One that a blank spreads counts by its share."""
    weight: NDArray[np.float64]
    """A node each: the sample weight of those rows; without sample weights, `rows` again."""
    value: NDArray[np.float64]
    """Shaped like `Tree.value`: the class shares or the mean, by `weight`."""
    weighted: Weighted = Weighted.NOTHING

    def __post_init__(self) -> None:
        for array in (self.rows, self.weight, self.value):
            array.flags.writeable = False
