"""Which tested columns are unlike training.

`check` expects the whole population, and reports any clear change. `predict` may be given any part
of it, such as one region, and so warns only of what no part of it would look like.
"""

import math
from collections.abc import Container, Iterator

import numpy as np

from cleartree.io.notes import Note, NoteKind
from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.column_tally import FACTORS, ColumnTally, Tallies
from cleartree.metrics.drift.shares import (
    FEWEST_ROWS,
    LARGE_SHIFT,
    SOME_SHIFT,
    Shift,
    effective,
    psi_terms,
    share_z,
    shift_of,
    z_needed,
)
from cleartree.tree.profile import ByColumn, ColumnProfile
from cleartree.tree.schema import Kind
from cleartree.tree.tree import Floats, Tree

_FEWEST_ODD = 5
_CHECK_LIMITS = {
    "respelled": (0.005, 0.02),
    "unseen": (0.02, 0.1),
    "blank": (0.03, 0.1),
    "outside": (0.01, 0.05),
}
"""The change in a share that is worth a look, and the one that is clearly off."""


def column_drifts(tree: Tree, profiles: ByColumn, tallies: Tallies) -> list[Drift]:
    """For each column that has changed, the gravest change."""
    z, found = z_needed(3 * len(profiles)), []
    for at, profile in profiles.items():
        tally, is_number = tallies[at], tree.schema.columns[at].kind is Kind.NUMBER
        own = [
            drift._replace(alarm=change >= _CHECK_LIMITS[drift.kind][1])
            for drift in _changed_shares(at, profile, tally, z)
            if (change := abs(drift.now - drift.then)) >= _CHECK_LIMITS[drift.kind][0]
        ]
        if (shift := _shift(profile, tally)).exceeds(SOME_SHIFT, z):
            large, psi = shift.psi >= LARGE_SHIFT, column_psi(profile, tally)
            if is_number and large and (rescaled := _rescaled(at, profile, tally)):
                own.insert(0, rescaled)
            elif is_number or tree.schema.columns[at].categories:
                own.append(Drift("shift", large, 0.0, psi, at, (profile, tally)))
            else:  # Dates move on by themselves. If that matters, the segments show it.
                own.append(Drift("dates", False, 0.0, psi, at, (tally.lowest, tally.highest)))
        found += sorted(own, key=lambda drift: not drift.alarm)[:1]
    return found


def spelling_drifts(
    tree: Tree, notes: list[Note], rows: int, reported: Container[int | None]
) -> list[Drift]:
    """The new spellings that the reader of a file put right, in columns not yet `reported`."""
    tested = {tree.schema.columns[at].name: at for at in tree.features_used if at not in reported}
    return [
        Drift("read as", True, 0.0, min(note.count / rows, 1), tested[note.column], [note.values])
        for note in notes
        if note.kind is NoteKind.RESPELLED
        and note.column in tested
        and note.count >= max(FEWEST_ROWS, 0.05 * rows)
    ]


def gross_faults(tree: Tree, profiles: ByColumn, tallies: Tallies, one_group: bool) -> list[Drift]:
    """For each column that is unlike any part of the training rows, the reason.

    `one_group` is what `is_one_group` says of the rows.
    """
    found: dict[int, Drift] = {}
    for at, profile in profiles.items():
        if tallies[at].rows >= FEWEST_ROWS and (fault := _gross(tree, at, profile, tallies[at])):
            found[at] = fault
    # Blanks that training had may gather in one part of the rows, which other columns then show.
    is_part = one_group or any(
        _shift(profiles[at], tallies[at]).exceeds(SOME_SHIFT / 2, 2.5)
        for at in profiles.keys() - found.keys()
    )
    return [
        fault
        for at, fault in found.items()
        if not (is_part and fault.kind == "blank" and tree.schema.columns[at].has_blanks)
    ]


def column_psi(profile: ColumnProfile, tally: ColumnTally) -> float:
    """Of the values that are neither blank nor unseen; NaN if either side has none."""
    samples = _samples(profile, tally)
    return float(psi_terms(*samples).sum()) if samples else math.nan


def _gross(tree: Tree, at: int, profile: ColumnProfile, tally: ColumnTally) -> Drift | None:
    column, cuts = tree.schema.columns[at], tree.threshold[tree.feature == at]
    rescaled = _rescaled(at, profile, tally) if column.kind is Kind.NUMBER else None
    for drift in _changed_shares(at, profile, tally, z_needed(20)):
        rise = drift.now - drift.then
        match drift.kind:
            case "respelled" if rise >= 0.05:
                return drift
            # Where new categories keep coming, one region may have most of them.
            case "unseen" if rise >= 1 / 3 and (drift.then <= 0.02 or drift.now >= 0.9):
                return drift
            case "blank" if not column.has_blanks and rise >= 0.25:
                return drift
            case "blank" if rise >= 0.35 and not (drift.now == 1 and math.inf in cuts):
                return drift
            case "outside" if rise >= 1 / 3:
                return rescaled or drift
    # The lowest tenth of evenly spread values looks just like all of them over ten.
    if rescaled and not 0.05 < rescaled.now < 20 and not _ends_at_a_cut(tally, cuts):
        return rescaled
    return None


def _changed_shares(
    at: int, profile: ColumnProfile, tally: ColumnTally, z: float
) -> Iterator[Drift]:
    """The shares of odd values that have changed beyond chance, by however little."""
    examples = [pair for pair, _ in sorted(tally.examples.items(), key=lambda x: (-x[1], x[0][0]))]
    respellings = [pair for pair in examples if pair[1] is not None]
    # A change of unit leaves zeros alone, and they may be most of a column.
    zeros = int(tally.counts[-1]) if profile.low <= 0 <= profile.high else 0
    others = profile.rows * (1 - profile.blank) * (1 - sum(profile.shares[-1:]))
    ends = tally.lowest, tally.highest
    for kind, then, then_rows, odd, rows, detail in (
        ("respelled", 0.0, profile.rows, tally.respelled, tally.rows, respellings),
        # Good and Turing's estimate varies up to twice as much as a plain share.
        ("unseen", profile.unseen, profile.rows / 2, tally.unseen, tally.rows, examples),
        ("blank", profile.blank, profile.rows, tally.blank, tally.rows, None),
        ("outside", 0.0, others, tally.outside, tally.rows - tally.blank - zeros, ends),
    ):
        more = odd - then * rows
        if (abs(more) if kind == "blank" else more) >= _FEWEST_ODD and (
            kind == "respelled"
            or share_z(then, then_rows, odd / rows, effective(rows, profile.worth)) >= z
        ):
            yield Drift(kind, True, then, odd / rows, at, detail)


def _samples(
    profile: ColumnProfile, tally: ColumnTally
) -> tuple[Floats, float, Floats, float] | None:
    """The shares of the bins and their rows, then and now."""
    if not profile.shares or not (rows := int(tally.counts.sum())):
        return None
    # Training's rare categories stand for the new ones that were to be expected.
    counts = np.r_[
        tally.counts[:-1], tally.counts[-1] + min(tally.unseen, profile.unseen * tally.rows)
    ]
    then_rows = max(profile.rows * (1 - profile.blank), 1)
    return (
        np.array(profile.shares),
        then_rows,
        counts / counts.sum(),
        effective(rows, profile.worth),
    )


def _shift(profile: ColumnProfile, tally: ColumnTally) -> Shift:
    samples = _samples(profile, tally)
    return shift_of(*samples) if samples else Shift(0.0, 0.0)


def _rescaled(at: int, profile: ColumnProfile, tally: ColumnTally) -> Drift | None:
    """A power of ten by which values that are far from training's come to match them."""
    then, rows = np.array(profile.shares[:-1]), int(tally.counts[:-1].sum())
    if rows < FEWEST_ROWS or not then.any():
        return None
    then, now = then / then.sum(), tally.rescaled / rows
    overlap = np.minimum(now[len(FACTORS) // 2], then).sum()
    distances = np.abs((now - then).cumsum(axis=1)).max(axis=1)  # Kolmogorov and Smirnov's
    best = int(distances.argmin())
    allowed = min(0.1 + 1.2 * math.sqrt(1 / rows + 1 / profile.rows), 0.3)
    if overlap > 0.25 or distances[best] > allowed or np.count_nonzero(now[best]) < 3:
        return None
    return Drift("rescaled", True, 1.0, float(FACTORS[best]), at)


def _ends_at_a_cut(tally: ColumnTally, cuts: Floats) -> bool:
    """Whether the values stop just short of a threshold, as those of one segment do."""
    gap = (tally.highest - tally.lowest) * 6 / tally.rows
    # Above a cut, a long tail makes the range no measure of the gaps between values.
    under = (tally.highest <= cuts) & (cuts <= tally.highest + gap)
    over = (cuts < tally.lowest) & (tally.lowest <= cuts + np.minimum(gap, np.abs(cuts)))
    return bool((under | over).any())
