"""Finding the column that tells which rows are one customer's, patient's or the like.

A tree would memorise each one's target, and score well on their other rows but not on anyone new.
The sign of such a key is that equal values share a target, and neighbouring values don't. A real
category, such as a town, can look the same, so the column's name sets how much proof is needed.
"""

import re
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.grouping import Grouping, are_blocks
from cleartree.reporting.notes import DataNote
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Flags, Floats, Ints
from cleartree.workflow.dataset import BLANK_CODE, Dataset
from cleartree.workflow.identifiers import Naming, naming_of
from cleartree.workflow.neighbours import Targets
from cleartree.workflow.roles import Roles
from cleartree.workflow.timeline import are_written_dates

_FEWEST_PEOPLE, _FEWEST_VALUES, _FEWEST_CODES = 10, 20, 50
_LEAST_SETTLED, _QUANTITY = {Naming.PERSON: 0.05, Naming.ID: 0.3, Naming.OTHER: 0.5}, 0.2
"""The share of the target's variation that equal values must settle, beyond what neighbours do."""
_STANDARD_ERRORS = 4.5
_LEAST_REPEATED = 0.25
_LEAST_CORRELATION = 0.01


def with_key(dataset: Dataset, roles: Roles, regression: bool) -> tuple[str | None, Roles]:
    """The table's key, if it has one; and the roles, less the features that only name a group.

    A column that the user keeps is taken to have the same values in new rows.
    """
    sample = dataset.sample
    targets = Targets.of(sample.y, regression)
    originals = ~pd.Series(dataset.copies.keys(sample.hashes)).duplicated().to_numpy()
    offered = [(name, _as_cells(codes), True) for name, codes in sample.codes.items()]
    categories = []
    for column, cells in zip(sample.X.columns, sample.X.values.T, strict=True):
        if column.name in roles.kept or naming_of(column.name) is Naming.CATEGORY:
            categories.append(cells)
        elif _may_be_key(column):
            offered.append((column.name, cells, column.kind is Kind.NOMINAL))
    found = []
    for name, cells, is_text in offered:
        naming = naming_of(name)
        strength = _strength(cells, is_text, naming, targets, originals, dataset.summary.rows)
        # A store's floor area groups the rows just as the store does, which new rows share.
        if strength and not any(_follows_from(cells, category) for category in categories):
            is_code = is_text or naming is not Naming.OTHER
            found.append((strength, name, is_code, pd.Series(cells).dropna().duplicated().sum()))
    _, key, _, repeats = max(found, key=lambda one: one[0], default=(0, "", False, 0))
    if not found:
        return None, roles
    codes = [name for _, name, is_code, _ in found if is_code]
    if features := [name for name in roles.features if name not in codes]:
        useless = {name: DataNote("names groups") for name in codes if name in roles.features}
        roles = roles._replace(features=features, left_out=roles.left_out | useless)
    if repeats < np.count_nonzero(~originals):  # Copies that each got a new ID would be parted.
        return None, roles
    return key, roles if key in roles.codes else roles._replace(codes=(key,))


def grouping_by(
    dataset: Dataset, key: str | None, regression: bool, asked: bool
) -> tuple[Grouping, float]:
    """How the key, or else copying, groups rows; and the correlation of the target in a group.

    Blanks are no group. Nor is a large block, such as "guest", unless the key was `asked` for.
    """
    if key is None:
        return dataset.copies, 1.0
    codes, targets = dataset.sample.codes[key], Targets.of(dataset.sample.y, regression)
    distinct, counts = np.unique(codes, return_counts=True)
    blocks = are_blocks(counts) & (not asked and len(distinct) >= _FEWEST_VALUES)
    apart = np.append(distinct[blocks], BLANK_CODE)
    rows = targets.sorted_by(codes)
    equal = (codes[rows[1:]] == codes[rows[:-1]]) & ~np.isin(codes[rows[1:]], apart)
    correlation = 1 - targets.differences(rows)[equal].mean() if equal.any() else 1.0
    return Grouping(True, apart), max(float(correlation), _LEAST_CORRELATION)


def _may_be_key(column: Column) -> bool:
    """Text must be named as a key or look like codes: words and dates are categories."""
    if column.kind is not Kind.NOMINAL:
        return column.kind is not Kind.ORDERED
    some = column.categories[:: len(column.categories) // 20 + 1]
    coded = all(re.search(r"[\d@]", str(label)) for label in some) and not are_written_dates(some)
    return coded or naming_of(column.name) is not Naming.OTHER


def _follows_from(cells: Floats, other: Floats) -> bool:
    """Whether the `other` column repeats, and nearly always with the same value in `cells`."""
    pairs = pd.DataFrame({"own": cells, "other": other}).dropna()
    values = int(pairs["other"].nunique())
    return len(pairs) - values > len(cells) / 4 and len(pairs.drop_duplicates()) <= 1.1 * values


def _as_cells(codes: Any) -> Floats:
    return np.where(codes == BLANK_CODE, np.nan, codes >> 11)


def _strength(
    cells: Floats, is_text: bool, naming: Naming, targets: Targets, originals: Flags, total: int
) -> float:
    """How surely the column is a key, given the sample's `cells` of a table of `total` rows."""
    values, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
    if naming is Naming.CATEGORY or len(values) == counts.sum() or len(values) < _FEWEST_PEOPLE:
        return 0.0
    if naming is Naming.PERSON_ID:
        return 2 + len(values) / len(cells)
    is_code, steps = is_text or naming is not Naming.OTHER, np.diff(values)
    # Codes and evenly spaced numbers may be categories, of which each has many rows.
    fewest = _FEWEST_VALUES if naming is Naming.ID else _FEWEST_CODES
    may_be_category = is_code or np.median(steps) < 1.5 * steps.min()
    may_be_category &= naming is not Naming.PERSON
    if len(values) < (max(fewest, total**0.5) if may_be_category else _FEWEST_VALUES):
        return 0.0
    usable = originals & ~np.isnan(cells) & ~np.isin(cells, values[are_blocks(counts)])
    rows = targets.sorted_by(cells)
    rows = rows[usable[rows]]
    equal = cells[rows[1:]] == cells[rows[:-1]]
    # A sample of a large table holds few of each row's fellows.
    repeated = equal.sum() >= max(_LEAST_REPEATED * len(rows) * len(cells) / total, _FEWEST_PEOPLE)
    if 2 * len(rows) < originals.sum() or not repeated or equal.all():
        return 0.0
    settled = _settled(targets, rows, equal, is_code)
    least = _LEAST_SETTLED[naming] if is_code else _QUANTITY
    return settled + (naming is not Naming.OTHER) if settled >= least else 0.0


def _settled(targets: Targets, rows: Ints, equal: Flags, is_code: bool) -> float:
    """How much more alike rows with equal values are than neighbours; 0 if it may be chance."""
    differences, value_of = targets.differences(rows), np.cumsum(~equal)
    pairs = np.bincount(value_of[equal], minlength=value_of[-1] + 1)
    within = np.bincount(value_of[equal], differences[equal], len(pairs))
    # Each value is set beside its own neighbours, as the target may be noisy in only some ranges.
    # But the order of codes means nothing, so there any two rows stand for neighbours.
    edges = np.pad(differences[~equal], 1, "edge")
    between = 1.0 if is_code else (edges[1:] + edges[:-1]) / 2
    gap = float((pairs * between - within).sum() / pairs.sum())
    spread = targets.differences(targets.shuffled).std() if is_code else differences.std()
    variance = 1 / pairs.sum() + (0 if is_code else (pairs @ pairs) / pairs.sum() ** 2)
    return gap if gap > _STANDARD_ERRORS * spread * variance**0.5 > 0 else 0.0
