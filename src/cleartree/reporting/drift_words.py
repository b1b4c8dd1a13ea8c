"""A change in a tested column, in words."""

import math
from itertools import pairwise

import numpy as np

from cleartree.data.names import quoted
from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.column_tally import ColumnTally
from cleartree.text import amount_text, label_text, say, series, share_text
from cleartree.text.values import value_text
from cleartree.tree.profile import ColumnProfile
from cleartree.tree.schema import Column, Kind

_EXAMPLES = 3


def column_sentence(drift: Drift, column: Column, lang: str) -> str:
    """For any kind of drift that has a column."""
    kind, gaps = drift.kind, {"then": share_text(drift.then), "now": share_text(drift.now)}
    match kind:
        case "respelled" | "read as" | "unseen":
            found, known = zip(*drift.detail[:_EXAMPLES] or [("…", "…")], strict=True)
            gaps["found"] = series([*map(quoted, found)], lang)
            gaps["known"] = series([*map(quoted, known)], lang)
        case "rescaled":
            kind = "larger" if drift.now > 1 else "smaller"
            gaps["factor"] = f"{max(drift.now, 1 / drift.now):,.0f}"
        case "outside" | "dates":
            gaps["lowest"], gaps["highest"] = (_value(column, end) for end in drift.detail)
        case "shift":
            profile, tally = drift.detail
            gaps = _largest_move(column, profile, tally, lang) | {"psi": psi_text(drift.now)}
    return say(f"drift: {kind}", lang, column=quoted(column.name), **gaps)


def psi_text(psi: float) -> str:
    return f"{psi:.2f}"


def bins_of(
    column: Column, profile: ColumnProfile, tally: ColumnTally, lang: str
) -> list[tuple[str, float, float]]:
    """The name of each bin that has rows, and its share then and now."""
    if not profile.shares:
        return []
    if column.categories:
        names = [label_text(column.categories[code]) for code in profile.codes]
        names.append(say("bin: others", lang))
    else:
        edges = [None, *(_value(column, edge) for edge in profile.edges), None]
        names = [_range(low, high, lang) for low, high in pairwise(edges)]
        names.append(_value(column, 0))
    now = tally.counts / max(tally.counts.sum(), 1)
    bins = list(zip(names, profile.shares, now.tolist(), strict=True))
    if not column.categories:
        bins.insert(int(np.searchsorted(profile.edges, 0)), bins.pop())
    return [one for one in bins if one[1] or one[2]]


def _largest_move(
    column: Column, profile: ColumnProfile, tally: ColumnTally, lang: str
) -> dict[str, str]:
    """The values whose share rose most: one bin, or all on one side of an edge."""
    moves = bins_of(column, profile, tally, lang)
    if not column.categories:
        shares = np.array([profile.shares, tally.counts / tally.counts.sum()])
        below = shares[:, :-2].cumsum(axis=1) + shares[:, -1:] * (np.array(profile.edges) >= 0)
        for edge, (then, now) in zip(profile.edges, below.T.clip(0, 1), strict=True):
            moves.append((_range(None, _value(column, edge), lang), then, now))
            moves.append((_range(_value(column, edge), None, lang), 1 - then, 1 - now))
    values, then, now = max(moves, key=lambda move: move[2] - move[1])
    return {"values": values, "then": share_text(then), "now": share_text(now)}


def _range(low: str | None, high: str | None, lang: str) -> str:
    keys = ("range", "bin: over") if low else ("bin: up to", "bin: any")
    return say(keys[high is None], lang, low=low, high=high)


def _value(column: Column, value: float) -> str:
    if column.kind is Kind.NUMBER:
        return amount_text(value, 8 if value == round(value, 4) else 4)
    try:
        return value_text(column, value)[:19]
    except OverflowError:  # NumPy's dates reach further than Python's.
        return str(math.copysign(math.inf, value))
