"""The first pass: a few rows that are typed just as the whole table would be.

They hold every category and class, each column's `examples`, the extreme targets and weight, and a
random sample for the bin edges. The ordinary preparation then runs on them,
so a table is typed the same way whether it is in memory or not.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cleartree.data.division import surveyed_rows
from cleartree.data.encoded import EncodedTable, first_places, joined_rows
from cleartree.data.grouping import Grouping
from cleartree.data.labels import codes_among
from cleartree.data.names import quoted
from cleartree.data.partitions import Partitions, Rows, starts_of
from cleartree.data.repeats import Repeats, row_hashes
from cleartree.data.target import Target, encode_target, read_weights
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.learn.grow.binning import SAMPLE
from cleartree.tree.schema import Label
from cleartree.tuning import TUNING


class SchemaSample(NamedTuple):
    """Of one partition, or of consecutive ones."""

    rows: Rows | None
    draws: Array
    """A random number for each of those rows; the lowest make the sample for the bin edges."""
    sizes: list[int]
    """The rows that have any weight, in each partition."""
    classes: list[tuple[Label, float]]
    """Labels with their sample weight. A label may come more than once."""
    repeats: Repeats


def encoded_rows(rows: Rows, categorical: Any, origin: str) -> Rows | None:
    return rows._replace(X=EncodedTable.of(rows.X, categorical, origin)) if len(rows.X) else None


@dataclass(frozen=True)
class Sampler:
    regression: bool
    class_weight: Any
    counts_repeats: bool

    def sample(self, encoded: Partitions) -> SchemaSample:
        """`encoded` holds the `encoded_rows` of each partition."""
        whole: SchemaSample = encoded.map(self._of_rows, each=range(len(encoded))).reduce(
            self._merge
        )
        return whole

    def copies(self, encoded: Partitions, sample: SchemaSample) -> Grouping:
        """Which identical rows stay together. That takes another pass if many rows repeat."""

        def surveyed() -> tuple[Array, Array]:
            total, starts = sum(sample.sizes), starts_of(sample.sizes)
            X = encoded.map(self._surveyed, total, each=starts).reduce(joined_rows).X
            return X.values, row_hashes(X.values, X.columns)

        return Grouping.of_copies(sample.repeats, surveyed)

    def _surveyed(self, rows: Rows | None, total: int, first_row: int) -> Rows | None:
        if rows is None:
            return None
        kept = self._read(rows)[2]
        chosen = kept[surveyed_rows(first_row, len(kept), (total, len(rows.X.columns)))]
        return Rows(rows.X.take(chosen)) if len(chosen) else None

    def _read(self, rows: Rows) -> tuple[Target, Array, Array]:
        """The target, the sample weights, and which rows have any weight."""
        target = encode_target(rows.y, n_rows := len(rows.X), regression=self.regression)
        weights = read_weights(1.0 if rows.sample_weight is None else rows.sample_weight, n_rows)
        given = self.class_weight if isinstance(self.class_weight, Mapping) else {}
        unwanted = [label for label, weight in given.items() if weight == 0]
        left_out = np.isin(target.values, codes_among(target.classes or (), unwanted))
        return target, weights, np.flatnonzero((weights > 0) & ~left_out)

    def _of_rows(self, rows: Rows | None, seed: int, draws: Array | None = None) -> SchemaSample:
        hashes = np.empty(0, np.uint64)
        if rows is None:
            return SchemaSample(None, np.empty(0), [0], [], Repeats.of(hashes, True))
        X, n_rows = rows.X, len(rows.X)
        _check_categories(X)
        draws = np.random.default_rng(seed).random(n_rows, np.float32) if draws is None else draws
        target, weights, kept = self._read(rows)
        labels, classes = target.classes or (), []
        if labels:
            totals = np.bincount(target.values.astype(np.intp), weights).tolist()
            classes = list(zip(labels, totals, strict=True))
        # Classes come from all rows, but columns are typed from those with weight alone.
        picked = [first_places(target.values) if labels else np.zeros(1, np.intp)]
        if len(kept):
            X, y = X if len(kept) == n_rows else X.take(kept), target.values[kept]
            lowest = np.argpartition(draws[kept], min(SAMPLE, len(kept) - 1))[:SAMPLE]
            picked += [kept[[y.argmin(), y.argmax(), weights[kept].argmax()]], kept[lowest]]
            picked += [kept[X.examples()]]
            if self.counts_repeats and rows.draws is None:
                hashes = row_hashes(X.values, X.columns)
        chosen = np.unique(np.concatenate(picked))
        some = Rows(*(None if part is None else part.take(chosen) for part in rows))
        return SchemaSample(some, draws[chosen], [len(kept)], classes, Repeats.of(hashes, True))

    def _merge(self, samples: list[SchemaSample]) -> SchemaSample:
        rows, draws, sizes, classes, repeats = zip(*samples, strict=True)
        return self._of_rows(joined_rows(rows), 0, np.concatenate(draws))._replace(
            sizes=[size for some in sizes for size in some],
            classes=[entry for some in classes for entry in some],
            repeats=Repeats.merged(repeats),
        )


def _check_categories(X: EncodedTable) -> None:
    for column in X.columns:
        if len(column.categories) > TUNING.most_categories:
            raise InputError(
                f"Column {quoted(column.name)} has over {TUNING.most_categories:,} categories, "
                "the limit for a table in partitions. If it is an identifier, leave it out."
            )
