"""All that the scores of a regression need of its rows, in a form that adds up over parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleartree.tree.tree import Floats

ONE, STRAY, STRAY_SQUARED, ERROR, ERROR_SQUARED = range(5)
"""A row's terms. Its stray is its truth less `centre`, and its error is taken without a sign."""


def unit_of(largest: float) -> float:
    """Dividing by a power of two is exact, and keeps powers of huge or tiny numbers in range."""
    return float(np.ldexp(0.5, np.frexp(max(largest, np.finfo(float).tiny))[1]))


@dataclass(frozen=True, eq=False)
class Moments:
    weight: float
    centre: float
    """The mean of the truth, as nearly as a float holds it."""
    stray_unit: float
    error_unit: float
    products: Floats
    """The mean product of each two terms, which are in those units."""

    @classmethod
    def of_rows(cls, truth: Floats, predicted: Floats, weights: Floats) -> "Moments":
        if not weights.all():
            truth, predicted, weights = (one[weights > 0] for one in (truth, predicted, weights))
        if not len(weights):
            return cls(0.0, 0.0, 1.0, 1.0, np.zeros((5, 5)))
        shares = weights / weights.sum()
        centre = _mean(truth, shares)
        strays, errors = truth - centre, np.abs(predicted - truth)
        stray_unit, error_unit = unit_of(np.abs(strays).max()), unit_of(errors.max())
        strays, errors = strays / stray_unit, errors / error_unit
        terms = np.array([np.ones(len(truth)), strays, strays**2, errors, errors**2])
        return cls(float(weights.sum()), centre, stray_unit, error_unit, terms * shares @ terms.T)

    @classmethod
    def merged(cls, parts: Sequence["Moments"]) -> "Moments":
        parts = [part for part in parts if part.weight] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        weights = np.array([part.weight for part in parts])
        shares = weights / weights.sum()
        centre = _mean(np.array([part.centre for part in parts]), shares)
        reach = max(max(part.stray_unit, abs(part.centre - centre)) for part in parts)
        units = unit_of(reach), max(part.error_unit for part in parts)
        moved = [part._moved((part.centre - centre) / units[0], *units) for part in parts]
        return cls(float(weights.sum()), centre, *units, np.tensordot(shares, moved, 1))

    def about_mean(self) -> "Moments":
        """With strays from the exact mean, which `centre` may miss by a rounding."""
        units = self.stray_unit, self.error_unit
        return replace(self, products=self._moved(-self.products[ONE, STRAY], *units))

    def mean(self, term: int) -> float:
        return max(float(self.products[ONE, term]), 0.0)

    def _moved(self, shift: float, stray_unit: float, error_unit: float) -> Floats:
        """`products` in other units, after adding `shift` of those to each stray."""
        stray, error = self.stray_unit / stray_unit, self.error_unit / error_unit
        change = np.diag([1, stray, stray**2, error, error**2])
        change[STRAY, ONE] = shift
        change[STRAY_SQUARED, [ONE, STRAY]] = shift**2, 2 * shift * stray
        return np.asarray(change @ self.products @ change.T)


def _mean(values: Floats, shares: Floats) -> float:
    """Taken from the first value, so that a constant has no variance at all."""
    return float(values[0] + ((values - values[0]) * shares).sum())
