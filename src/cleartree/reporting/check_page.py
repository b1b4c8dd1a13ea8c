"""A check as one HTML page, which has no script and needs no other file."""

from typing import TYPE_CHECKING, Any

from cleartree.metrics.drift.comparison import has_one_figure
from cleartree.metrics.drift.table_tally import WEIGHT
from cleartree.reporting import check_tables as tables
from cleartree.reporting.drift_words import bins_of, psi_text
from cleartree.reporting.html import rendered
from cleartree.reporting.segments import MOST_CATEGORIES
from cleartree.text import plain, say, share_text
from cleartree.tree.segments import segment_conditions

if TYPE_CHECKING:
    from cleartree.reporting.check import Check

_MOST_SEGMENTS = 50
_MOST_CHARTS = 24


def check_page(check: "Check") -> str:
    wording, lang, comparison = check.wording, check.lang, check.comparison
    segments = tables.most_changed(check.segments, _MOST_SEGMENTS)
    figures = segments.drop(columns=["node", "conditions"])
    scores = tables.scores_table(comparison, check.scores, lang) if check.scores else []
    return rendered(
        "check.html.jinja",
        lang,
        check=check,
        tiles=_tiles(check, scores),
        columns=tables.text_table(check.columns, wording),
        charts=_charts(check),
        segments=tables.text_table(figures, wording),
        conditions=_conditions(check, list(segments["node"])),
        shares=_bars(segments[["share_then", "share_now"]].fillna(0).to_numpy().tolist()),
        segment_key=check.segment_key(len(segments)),
        periods=None if check.periods is None else tables.text_table(check.periods, wording),
        period_bars=_period_bars(check),
        off_periods={
            period
            for drift in comparison.drifts
            if drift.kind.startswith("period")
            for period in drift.detail
        },
        scores=scores,
        share_text=share_text,
    )


def _conditions(check: "Check", nodes: list[int]) -> list[list[str]]:
    wording, wanted = check.wording, set(nodes)
    found = {node: own for node, own in segment_conditions(wording.tree) if node in wanted}
    return [
        [wording.condition(one, MOST_CATEGORIES, symbols=True) for one in found[node]]
        or [say("all rows", check.lang)]
        for node in nodes
    ]


def _tiles(check: "Check", scores: list[list[str]]) -> list[tuple[str, str, str]]:
    """Each one's name, figure and small print."""
    wording, lang, comparison = check.wording, check.lang, check.comparison
    changed = int(check.columns["status"].ne("ok").sum())
    of_all = say("check: of", lang, count=changed, total=len(check.columns))
    tiles = [(say("check: changed columns", lang), of_all, "")]
    if check.psi is not None:
        tiles.append((say("check: segment psi", lang), psi_text(check.psi), ""))
    compared = [(name, now, then) for name, then, now in scores[1:2]]
    if check.scores and has_one_figure(comparison.model) and wording.tree.counted:
        segments, place = comparison.segments, wording.positive or 0
        expected = segments.expected(comparison.tally.outcomes[:, WEIGHT])
        now, then = (
            tables.figure_format(wording)(f[0, place]) for f in (segments.actual, expected)
        )
        compared.insert(0, (tables.figure_name(wording, wording.positive), now, then))
    return tiles + [
        (name, now, "" if then == tables.NO_FIGURE else say("check: against", lang, figure=then))
        for name, now, then in compared
    ]


def _charts(check: "Check") -> list[dict[str, Any]]:
    """The shares of each column's bins, then and now; first those of columns that changed."""
    comparison, lang, charts = check.comparison, check.lang, []
    for (at, profile), status in zip(
        comparison.profiles.items(), check.columns["status"], strict=True
    ):
        column, tally = check.wording.tree.schema.columns[at], comparison.tally.columns[at]
        blank, unseen = tally.blank / tally.rows, tally.unseen / tally.rows
        bins = [
            (name, then * (1 - profile.blank), now * (1 - blank - unseen))
            for name, then, now in bins_of(column, profile, tally, lang)
        ]
        if not bins:
            continue
        bins += [(say("check: unseen", lang), 0.0, unseen)] * (unseen > 0)
        bins += [(say("check: blank", lang), profile.blank, blank)] * (profile.blank + blank > 0)
        bars = _bars([shares for _, *shares in bins])
        charts.append(
            {"name": plain(column.name), "status": status, "bins": zip(bins, bars, strict=True)}
        )
    return sorted(charts, key=lambda chart: chart["status"] == "ok")[:_MOST_CHARTS]


def _period_bars(check: "Check") -> list[list[float]]:
    """Expected and actual, if both are there and bars from zero can show them."""
    if check.periods is None or "actual" not in check.periods:
        return []
    figures = check.periods[["expected", "actual"]].fillna(0).to_numpy()
    return _bars(figures.tolist()) if (figures >= 0).all() else []


def _bars(pairs: list[list[float]]) -> list[list[float]]:
    """Lengths, as shares of the longest."""
    longest = max((length for pair in pairs for length in pair), default=0) or 1
    return [[round(length / longest, 3) for length in pair] for pair in pairs]
