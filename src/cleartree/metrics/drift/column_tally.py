"""What new rows hold in each tested column. The tallies of a table's parts add up."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cleartree.data.containers import Table
from cleartree.data.labels import as_label, with_labels
from cleartree.data.matching import match_columns
from cleartree.data.names import name_key, quoted
from cleartree.data.raw import Raw, raw_column
from cleartree.errors import InputError
from cleartree.learn.profiling import sampled_rows
from cleartree.metrics.drift.shares import effective
from cleartree.tree.model import Model
from cleartree.tree.nodes import STOP
from cleartree.tree.profile import ByColumn, ColumnProfile
from cleartree.tree.schema import UNSEEN, Column, Kind
from cleartree.tree.tree import Flags, Floats, Ints, Tree

FACTORS = 10.0 ** np.arange(-9, 10)
"""The changes of unit that are looked for."""
_EXAMPLES = 100
_CERTAIN = 10**9


@dataclass(frozen=True, eq=False)
class ColumnTally:
    rows: int
    blank: int
    counts: Ints
    """The rows in each of the profile's bins: not blanks, nor unseen categories."""
    unseen: int = 0
    respelled: int = 0
    """Those of `unseen` that differ from a known category only in case, spaces or width."""
    examples: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    """The rows of the commonest unseen categories, each with the one that it respells, if any."""
    outside: int = 0
    """The values beyond the profile's bounds."""
    rescaled: Ints = field(default_factory=lambda: np.zeros((), np.intp))
    """For each of `FACTORS`, the `counts` but for zeros if the edges were multiplied by it."""
    lowest: float = math.inf
    highest: float = -math.inf

    def __add__(self, other: "ColumnTally") -> "ColumnTally":
        sums = {name: value + vars(other)[name] for name, value in vars(self).items()}
        sums["lowest"] = min(self.lowest, other.lowest)
        sums["highest"] = max(self.highest, other.highest)
        return ColumnTally(**sums)


Tallies = dict[int, ColumnTally]
"""By the column's place in the schema."""


def profiles_of(model: Model) -> ByColumn:
    """The profile of each tested column or, where the model has none, what its schema tells."""
    kept = model.profile.columns if model.profile else {}
    tree = model.tree
    profiles = {at: kept.get(at) or _implied(tree, at) for at in sorted(tree.features_used)}
    if model.worth == 1:
        return profiles
    groups = effective(tree.nodes["rows"][0], model.worth)
    # Where a category comes with a whole group of rows, none of those is alone in it.
    columns, rare = tree.schema.columns, (1 - model.worth) / groups
    return {
        at: replace(
            own,
            rows=min(own.rows, round(groups)),
            unseen=max(own.unseen, min(len(columns[at].categories) * rare, 0.5)),
            worth=model.worth,
        )
        for at, own in profiles.items()
    }


def _implied(tree: Tree, at: int) -> ColumnProfile:
    column, rows = tree.schema.columns[at], max(int(tree.nodes["rows"][0]), 1)
    if tree.counted:
        blank = math.nan if column.has_blanks else 0.0
        return ColumnProfile(rows, blank, min(len(column.categories) / rows, 1.0))
    # A written tree expects no other category unless it has a branch for them.
    has_others = column.kind is Kind.NOMINAL and (
        tree.nodes["unlisted"][tree.feature == at] != STOP
    )
    return ColumnProfile(_CERTAIN, math.nan, math.nan if np.any(has_others) else 0.0)


def tally_columns(
    tree: Tree, profiles: ByColumn, table: Table, values: Floats, rows: Ints | None = None
) -> tuple[Tallies, Flags]:
    """The tallies of all rows or only of `rows`, and which of those have an unseen category.

    `values` is the whole table, encoded.
    """
    places = match_columns(tree.schema, table, tree.features_used)
    rows = np.arange(len(values)) if rows is None else rows
    tallies, any_unseen = {}, np.zeros(len(rows), bool)
    for at, profile in profiles.items():
        column, own = tree.schema.columns[at], values[rows, at]
        if column.categories:
            cells = table.column(places[at] if places else at)
            tallies[at], unseen = _of_categories(column, profile, own, cells, rows)
            any_unseen[unseen] = True
        else:
            tallies[at] = _of_numbers(profile, own)
    return tallies, any_unseen


def is_one_group(tree: Tree, table: Table) -> bool:
    """Whether the rows seem picked by a column that the tree doesn't test, as those of a region."""
    places = match_columns(tree.schema, table, tree.features_used)
    rows = sampled_rows(table.n_rows)
    for at, column in enumerate(tree.schema.columns):
        place = places[at] if places else at
        # A flag of two values is often the same in all rows without their being picked by it.
        if len(column.categories) > 2 and at not in tree.features_used and place >= 0:
            with suppress(InputError):  # A column that the tree doesn't test may hold anything.
                codes = _labelled(column, table.column(place), rows).values
                if len(codes) and codes.min() == codes.max() >= 0:
                    return True
    return False


def add_tallies(parts: Sequence[Tallies]) -> Tallies:
    return {at: sum((part[at] for part in parts[1:]), first) for at, first in parts[0].items()}


def _of_numbers(profile: ColumnProfile, values: Floats) -> ColumnTally:
    known = np.sort(values[~np.isnan(values)]).astype(np.float64)
    others = known[known != 0]
    with np.errstate(over="ignore"):
        below = others.searchsorted(np.outer(FACTORS, profile.edges), "right")
    rescaled = np.diff(below, prepend=0, append=len(others))
    outside = (known < profile.low) | (known > profile.high)
    outside |= (np.abs(known) < profile.least) & (known != 0)
    return ColumnTally(
        len(values),
        len(values) - len(known),
        np.append(rescaled[len(FACTORS) // 2], len(known) - len(others)),
        outside=int(outside.sum()),
        rescaled=rescaled,
        lowest=float(known.min(initial=math.inf)),
        highest=float(known.max(initial=-math.inf)),
    )


def _of_categories(
    column: Column, profile: ColumnProfile, codes: Floats, cells: Any, rows: Ints
) -> tuple[ColumnTally, Ints]:
    """With it come the places in `codes` of the unseen categories."""
    by_code = np.bincount(codes[codes >= 0].astype(np.intp), minlength=len(column.categories))
    known, listed = int(by_code.sum()), by_code[list(profile.codes)]
    # An ordered column encodes an unseen category as a blank, so only its cell can tell.
    unseen = np.flatnonzero(np.isnan(codes) if column.kind is Kind.ORDERED else codes == UNSEEN)
    found: Counter[tuple[str, str | None]] = Counter()
    if len(unseen):
        raw = _labelled(column, cells, rows[unseen])
        assert raw.labels is not None
        unseen, counts = unseen[raw.values >= 0], np.bincount(raw.values[raw.values >= 0])
        spellings = {name_key(str(label)): str(label) for label in column.categories}
        for place in np.flatnonzero(counts):
            text = str(as_label(raw.labels[place]))
            found[text, spellings.get(name_key(text))] += int(counts[place])
    tally = ColumnTally(
        len(codes),
        len(codes) - known - len(unseen),
        np.append(listed, known - listed.sum()),
        len(unseen),
        sum(count for (_, like), count in found.items() if like is not None),
        Counter(dict(found.most_common(_EXAMPLES))),
    )
    return tally, unseen


def _labelled(column: Column, cells: Any, rows: Ints) -> Raw:
    some = cells.take(rows) if hasattr(cells, "take") else cells[rows]  # Polars has no `take`.
    return with_labels(raw_column(some, f"column {quoted(column.name)}"))
