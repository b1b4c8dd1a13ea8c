"""Profiling a tree's tested columns from a sample of the training rows."""

import math
from functools import lru_cache, partial

import numpy as np

from cleartree.data.division import hashed_draws
from cleartree.data.encoded import take_rows
from cleartree.kernels.compile import Array
from cleartree.tree.profile import ByColumn, ColumnProfile, Profile
from cleartree.tree.schema import MICROSECONDS_A_DAY, Column, Kind
from cleartree.tree.tree import Tree

SAMPLE = 4096
"""So many rows give each share to within two points."""
_BINS = 10
_BIN_ROWS = 8
"""No bin is made for fewer rows: its edges would all but give their values away."""
_MOST_CATEGORIES = 20
_TWENTY_YEARS = {Kind.DATE: 7305.0, Kind.DATETIME: 7305.0 * MICROSECONDS_A_DAY}


@lru_cache(8)
def sampled_rows(n_rows: int, size: int = SAMPLE) -> Array:
    """One position from each of `size` equal stretches, drawn so as not to follow a period."""
    if n_rows <= size:
        return np.arange(n_rows)
    starts = np.arange(size + 1) * n_rows // size
    return np.asarray(starts[:-1] + (np.diff(starts) * hashed_draws(starts[:-1], 0)).astype(int))


def sample_of(values: Array, n_rows: int | None = None, start: int = 0) -> Array:
    """A copy of the sampled rows. `values` may be the part from `start` on of a longer table."""
    if n_rows is None:
        return take_rows(values, sampled_rows(len(values)))
    rows = sampled_rows(n_rows) - start
    return take_rows(values, rows[(rows >= 0) & (rows < len(values))])


def profile_of(tree: Tree, sample: Array) -> Profile:
    """`sample` is the `sample_of` the encoded training rows."""
    tested = sorted(tree.features_used)
    return Profile(partial(_profiles, tree, tested, sample.T[tested]))


def _profiles(tree: Tree, tested: list[int], samples: Array) -> ByColumn:
    profiles = {}
    for at, values in zip(tested, samples.astype(np.float64), strict=True):
        column = tree.schema.columns[at]
        known = np.sort(values[~np.isnan(values)])
        rows, blank = len(values), _rounded(1 - len(known) / len(values))
        if not len(known):
            profiles[at] = ColumnProfile(rows, blank, float(bool(column.categories)))
        elif column.categories:
            counts = np.bincount(known.astype(np.intp), minlength=len(column.categories))
            # Good and Turing's estimate is the share of rows that are alone in their category.
            # A sample has more of those than the table, which has at most one a category.
            unseen = min((counts == 1).sum() / rows, len(counts) / tree.nodes["rows"][0])
            codes = _common(counts)
            shares = _shares(np.append(counts[codes], len(known) - counts[codes].sum()))
            profiles[at] = ColumnProfile(
                rows, blank, _rounded(unseen), shares, tuple(codes.tolist())
            )
        else:
            edges = _edges(others := known[known != 0])
            counts = np.diff(np.r_[0, others.searchsorted(edges, "right"), len(others), len(known)])
            cuts = tree.threshold[(tree.feature == at) & np.isfinite(tree.threshold)]
            bounds = _bounds(column, known, cuts)
            profiles[at] = ColumnProfile(rows, blank, 0.0, _shares(counts), (), edges, *bounds)
    return profiles


def _common(counts: Array) -> Array:
    """The codes that get a bin. Among many rare categories, some would be common only by luck."""
    if len(counts) <= _MOST_CATEGORIES:
        return np.flatnonzero(counts > 1)
    top = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
    return np.sort(top[counts[top] >= max(2 * _BIN_ROWS, counts.sum() / 100)])


def _edges(values: Array) -> tuple[float, ...]:
    """For each decile of the sorted values, a round number from the stretch around it."""
    size, edges = len(values), set()
    bins = min(_BINS, size // _BIN_ROWS)
    for step in range(1, bins):
        low, high = (float(values[size * (4 * step + side) // (4 * bins)]) for side in (-1, 1))
        if low < high:
            edges.add(_round_between(low, high))
            continue
        # Many rows share this value, so it gets a bin to itself.
        first, end = values.searchsorted(low), values.searchsorted(low, "right")
        gaps = [place for place in (first, end) if 0 < place < size]
        edges |= {_round_between(float(values[at - 1]), float(values[at])) for at in gaps}
    return tuple(sorted(edges))


def _round_between(low: float, high: float) -> float:
    half = high / 2 - low / 2
    return round(low + half, -math.floor(math.log10(half))) + 0.0 if half else low


def _bounds(column: Column, values: Array, cuts: Array) -> tuple[float, float, float]:
    """`low`, `high` and `least`. The tree's cuts tell of rare values that the sample missed."""
    both = np.r_[values, cuts]
    low, high, sizes = float(both.min()), float(both.max()), np.abs(both[both != 0])
    # The second term leaves room for times that are written as numbers, such as 202412.
    margin = max(high - low, _TWENTY_YEARS.get(column.kind, max(high, -low) / 4))
    if not 0 < margin < 1e300:
        return -math.inf, math.inf, 0.0
    below = _round_between(low - 1.5 * margin, low - margin)
    above = _round_between(high + margin, high + 1.5 * margin)
    if column.kind is not Kind.NUMBER:
        return below, above, 0.0
    least = _round_between(float(sizes.min()) / 10, float(sizes.min()) / 2)
    return max(below, 0.0) if low >= 0 else below, min(above, 0.0) if high <= 0 else above, least


def _shares(counts: Array) -> tuple[float, ...]:
    return tuple(map(_rounded, counts / counts.sum()))


def _rounded(share: float) -> float:
    return round(float(share), 4)
