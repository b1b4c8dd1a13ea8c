"""The tables of a check, as data frames and as text."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from cleartree.export.rules import rule_texts, whole_if_possible
from cleartree.metrics.drift.columns import column_psi
from cleartree.metrics.drift.comparison import Comparison, has_one_figure
from cleartree.metrics.drift.table_tally import ROWS, SUMS, WEIGHT, centre_of
from cleartree.metrics.node_counts import NodeCounts
from cleartree.reporting.drift_words import psi_text
from cleartree.reporting.score_tables import score_text
from cleartree.reporting.scores import Scores
from cleartree.text import Wording, amount_text, plain, say, share_text, weight_text
from cleartree.text.tables import TextTable
from cleartree.tree.segments import can_stop, with_stop_branch

NO_FIGURE = "–"


def segments_frame(comparison: Comparison, wording: Wording) -> pd.DataFrame:
    tree, segments, tally = wording.tree, comparison.segments, comparison.tally
    stops = can_stop(tree) & (segments.now + segments.then > 0)
    texts = {node: text for node, text, _, _ in rule_texts(wording, with_stop_branch(tree, stops))}
    nodes = np.array(sorted(texts, key=wording.numbers.__getitem__))
    rated = tree.predicted_class[nodes] if wording.positive is None else wording.positive
    known = 1.0 if tree.counted else np.nan
    table = {
        "node": nodes,
        "segment": wording.numbers[nodes],
        "conditions": [texts[node] for node in nodes],
        "rows": whole_if_possible(tally.arrivals[nodes, ROWS]),
        "share_then": segments.then[nodes] * known,
        "share_now": segments.now[nodes],
        "psi": segments.psi_terms[nodes] * known,
        "expected": tree.observed.value[nodes, rated] * known,
    }
    if tally.scored is not None:
        actual = NodeCounts(tally.outcomes[:, WEIGHT], tally.outcomes[:, SUMS]).value
        table["actual"] = actual[nodes, rated] + centre_of(tree)
    return pd.DataFrame(table)


def columns_frame(comparison: Comparison) -> pd.DataFrame:
    columns, rows = comparison.model.tree.schema.columns, []
    found = {drift.column: drift for drift in comparison.drifts}
    for at, profile in comparison.profiles.items():
        tally, drift = comparison.tally.columns[at], found.get(at)
        shares = profile.blank, tally.blank / tally.rows, tally.unseen / tally.rows
        status = "ok" if drift is None else "alarm" if drift.alarm else "notice"
        rows.append((columns[at].name, status, column_psi(profile, tally), *shares))
    return pd.DataFrame(
        rows, None, ["column", "status", "psi", "blank_then", "blank_now", "unseen"]
    )


def periods_frame(comparison: Comparison) -> pd.DataFrame | None:
    if (sums := comparison.periods) is None:
        return None
    model, scored = comparison.model, sums["scored"].where(sums["scored"] > 0)
    has_target = comparison.tally.scored is not None
    table = {"period": sums.index, "rows": sums["rows"].astype(np.int64)}
    if has_one_figure(model):
        # Where there are outcomes, the expectation is of just the rows that have one.
        expected = sums["scored expected"] / scored
        known = 1.0 if model.tree.counted else np.nan
        table["expected"] = expected.fillna(sums["expected"] / sums["weight"]) * known
        table |= {"actual": expected + sums["gap"] / scored} if has_target else {}
    if has_target:
        loss = sums["loss"] / scored
        table |= {"accuracy": 1 - loss} if model.tree.schema.classes else {"mae": loss}
    return pd.DataFrame(table).reset_index(drop=True)


def text_table(frame: pd.DataFrame, wording: Wording) -> TextTable:
    """Columns of those frames, in words."""
    lang = wording.lang
    formats: dict[str, Callable[[Any], str]] = {
        "segment": "#{}".format,
        "status": lambda status: "" if status == "ok" else say(f"level: {status}", lang),
        "rows": lambda rows: weight_text(round(rows)),
        "psi": psi_text,
        "mae": lambda error: score_text("mae", error),
    }
    formats |= dict.fromkeys(("column", "period", "conditions"), plain)
    formats |= dict.fromkeys(("expected", "actual"), figure_format(wording))
    headings = {"segment": "", "status": "", "conditions": say("conditions", lang).lower()}
    headings |= {name: say(name, lang) for name in ("rows", "accuracy", "mae")}
    columns = [
        [
            headings[name] if name in headings else say(f"check: {name.replace('_', ' ')}", lang),
            *(NO_FIGURE if pd.isna(one) else formats.get(name, share_text)(one) for one in cells),
        ]
        for name, cells in ((str(label), cells) for label, cells in frame.items())
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def scores_table(comparison: Comparison, scored: Scores, lang: str) -> TextTable:
    expected = comparison.expected
    table = [["", say("check: expected", lang), say("check: actual", lang)]]
    for name, score in scored.scores.items():
        if name in ("accuracy", "auc", "r2", "rmse", "mae"):
            then = score_text(name, expected[name].value) if name in expected else NO_FIGURE
            table.append([say(name, lang), then, score_text(name, score)])
    return table


def figure_format(wording: Wording) -> Callable[[float], str]:
    """How a rate or a mean of the target is written."""
    return share_text if wording.classes else lambda mean: amount_text(mean, 4)


def figure_name(wording: Wording, place: int | None) -> str:
    """What the rate of the class at `place` is called, or the mean."""
    if not wording.classes:
        return say("figure: mean", wording.lang)
    if place is None:
        return say("figure: own class", wording.lang)
    target, label = wording.tree.schema.target, wording.classes[place]
    return say("figure: rate", wording.lang, name=f"{plain(target)} = {label}" if target else label)


def most_changed(segments: pd.DataFrame, most: int) -> pd.DataFrame:
    """The segments whose share changed most, in their order."""
    moved = (segments["share_now"] - segments["share_then"].fillna(0)).abs()
    return segments.loc[moved.nlargest(most).index.sort_values()]
