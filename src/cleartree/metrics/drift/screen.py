"""A quick look for gross faults in the rows that an estimator is asked to predict."""

import math

import numpy as np

from cleartree.data.containers import Table
from cleartree.learn.profiling import sampled_rows
from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.column_tally import (
    is_one_group,
    profiles_of,
    tally_columns,
)
from cleartree.metrics.drift.columns import gross_faults
from cleartree.tree.model import Model
from cleartree.tree.profile import ColumnProfile
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Floats

_GLANCED_ROWS = 256


class Screen:
    """Glances at a few rows in all columns at once, and tallies a sample only if they look odd."""

    def __init__(self, model: Model) -> None:
        self._tree, self._profiles = model.tree, profiles_of(model)
        self._tested = np.array(list(self._profiles), np.intp)
        limits = [_limits(self._tree.schema.columns[at], one) for at, one in self._profiles.items()]
        self._limits = np.reshape(limits, (-1, 5)).T[:, :, None]

    def faults(self, table: Table, values: Floats) -> list[Drift]:
        """`values` is the table, encoded."""
        rows = sampled_rows(len(values), _GLANCED_ROWS)
        if not self._looks_odd(values[rows, self._tested[:, None]].astype(np.float64)):
            return []
        tree, profiles = self._tree, self._profiles
        tallies, _ = tally_columns(tree, profiles, table, values, sampled_rows(len(values)))
        has_blanks = any(tally.blank for tally in tallies.values())
        return gross_faults(tree, profiles, tallies, has_blanks and is_one_group(tree, table))

    def _looks_odd(self, values: Floats) -> bool:
        """`values` is (tested columns, rows). Each limit is well short of a gross fault."""
        (low, high, small, large, blank), sizes = self._limits, np.abs(values)
        others = sizes > 0
        far = others & ((sizes < small) | (sizes > large))
        return bool(
            ((values < low) | (values > high)).any()
            or (np.isnan(values).mean(axis=1, keepdims=True) > blank).any()
            or (4 * far.sum(axis=1) > others.sum(axis=1)).any()
        )


def _limits(column: Column, profile: ColumnProfile) -> tuple[float, ...]:
    """The usual values' range; that of their sizes; and the greatest usual share of blanks."""
    blank = 0.0 if column.kind is Kind.ORDERED else profile.blank + 0.1
    if column.categories:
        return 0.0, math.inf, 0.0, math.inf, blank
    if column.kind is not Kind.NUMBER or not profile.edges:
        return profile.low, profile.high, profile.least, math.inf, blank
    typical = sorted(map(abs, profile.edges))[len(profile.edges) // 2]
    return profile.low, profile.high, max(profile.least, typical / 20), typical * 20, blank
