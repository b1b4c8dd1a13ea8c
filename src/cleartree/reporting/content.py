"""What both forms of the report say, as plain text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleartree.export.text import headline as tree_title
from cleartree.io.notes import NoteKind
from cleartree.plot.display import NOTHING, TreeDisplay, percent
from cleartree.plot.drawing import Drawing
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.findings import Findings
from cleartree.reporting.headline import brief, headline_of
from cleartree.reporting.notes import DataNote
from cleartree.reporting.score_tables import interval_text, score_text
from cleartree.reporting.segments import SegmentTable, top_segments
from cleartree.text import counted, label_text, plain, say, series, share_text, weight_text

MOST_NAMED = 6
OVERFIT = 0.1
"""A training score this far above the held-out interval is pointed out."""
# These change how the scores are to be read, so they stand above them.
_CAUTIONS = ("nothing held out", "too few rows", "only validation", "drift")


class ScoreTile(NamedTuple):
    name: str
    value: str
    lines: list[str]


@dataclass(frozen=True, eq=False)
class Content:
    findings: Findings
    display: TreeDisplay
    headline: str
    subtitle: str
    warnings: list[str]
    tiles: list[ScoreTile]
    tree_title: str
    segments: SegmentTable
    listed: list[int]
    """The nodes of those segments, which a picture folds last."""
    notes: list[str]
    """The most important first."""
    key: list[str]
    """How to read the segments."""

    @property
    def drawing(self) -> Drawing:
        held_out = self.findings.counts if self.findings.part == "test" else None
        return Drawing(self.display, held_out=held_out, keep=self.listed)


def content_of(findings: Findings, lang: str) -> Content:
    display = TreeDisplay(findings.model, lang=lang)
    tree, headline = display.tree, headline_of(findings, display)
    part = "cross_validated" if "cross_validated" in findings.others else findings.part
    basis = say(f"{part}: basis", lang, rows=counted(findings.scored.rows, "row", lang))
    title = tree_title(findings.model, lang)
    if tree.counted:
        title = say(
            "learned from", lang, tree=title, rows=counted(tree.nodes["rows"][0], "row", lang)
        )
    notes = [note for note in findings.notes if not _quotes_cells(note)]
    urgent = [note for note in notes if note.is_warning or note.kind in _CAUTIONS]
    others = sorted((note for note in notes if note not in urgent), key=_rank)
    key = ["lift means"] * bool(display.classes) + ["not causes"] if headline.segments else []
    return Content(
        findings,
        display,
        headline.text,
        f"{plain(findings.file)} · {basis}" if findings.file else capital(basis),
        [note.text(lang) for note in urgent] + _size_warnings(findings, display),
        _tiles(findings, display),
        title,
        top_segments(findings, display, headline),
        headline.segments,
        [note.text(lang) for note in others] + _column_notes(display, findings.blanks),
        [say(phrase, lang) for phrase in key],
    )


def _rank(note: DataNote) -> tuple[bool, bool]:
    """How the rows were divided comes first, since a sheet has room for only a few notes."""
    return note.kind == "file", note.is_on_reading


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def score_name(name: str, lang: str) -> str:
    return "R²" if name == "r2" else say(name, lang)


def _quotes_cells(note: DataNote) -> bool:
    """Whether a note quotes values from the user's file, which the report must not hold."""
    if note.kind != "file":
        return False
    return bool(note.facts["note"].column) and note.facts["note"].kind is not NoteKind.BLANKS


def _size_warnings(findings: Findings, display: TreeDisplay) -> list[str]:
    lang, name = display.lang, "accuracy" if display.classes else "r2"
    if len(display.tree.nodes) == 1:
        return [say("why no split", lang)]
    # Later rows can be harder for a tree that fits no noise at all.
    by_time = any(note.kind == "held out latest" for note in findings.notes)
    if findings.part != "test" or by_time or name not in findings.scored.intervals:
        return []
    scores = {part: findings.parts[part].scores[name] for part in ("train", "test")}
    if scores["train"] <= findings.scored.intervals[name][1] + OVERFIT:
        return []
    texts = {part: score_text(name, score) for part, score in scores.items()}
    return [say("overfit", lang, score=score_name(name, lang), **texts)]


def _tiles(findings: Findings, display: TreeDisplay) -> list[ScoreTile]:
    lang, scored, tiles = display.lang, findings.scored, []
    matrix, positive = scored.confusion_matrix, display.positive
    flags_none = matrix is not None and positive is not None and not matrix[:, positive].any()
    for name, meaning in _meanings(scored, display).items():
        # Around a training score, an interval would seem to promise something for new rows.
        span = "" if findings.part == "train" else interval_text(scored, name, lang)
        lines = [meaning, say("with interval", lang, range=span)] if span else [meaning]
        value = score_text(name, scored.scores[name])
        if name == "precision" and flags_none:
            value, lines = NOTHING, [say("flags none", lang)]
        tiles.append(ScoreTile(capital(score_name(name, lang)), value, lines))
    return tiles


def _meanings(scored: Evaluation, display: TreeDisplay) -> dict[str, str]:
    """The scores to show, in order, each with what it comes to in plain words."""
    lang, matrix, positive = display.lang, scored.confusion_matrix, display.positive
    if matrix is None:
        guess = score_text("rmse", scored.baseline)
        return {name: say(f"{name}: meaning", lang, guess=guess) for name in ("r2", "mae", "rmse")}
    actual, claimed = matrix.sum(axis=1), matrix.sum(axis=0)
    commonest = brief(label_text(scored.labels[int(actual.argmax())]))
    accuracy = say("accuracy: meaning", lang, name=commonest, guess=share_text(scored.baseline))
    if positive is None:
        classes = counted(int(np.count_nonzero(actual + claimed)), "class", lang)
        mean = say("mean over", lang, classes=classes)
        return {"accuracy": accuracy, "recall": mean, "precision": mean, "f1": mean}
    hits, cases, flagged = matrix[positive, positive], actual[positive], claimed[positive]
    found, missed, false, all_cases, all_flagged = (
        weight_text(display.rows(count))
        for count in (hits, cases - hits, flagged - hits, cases, flagged)
    )
    meanings = {
        "recall": say("recall: meaning", lang, part=found, whole=all_cases),
        "precision": say("precision: meaning", lang, part=found, whole=all_flagged),
        "accuracy": accuracy,
        "f1": say("f1: meaning", lang, missed=missed, false=false),
    }
    if scored.weighted:
        return {name: say("by weight", lang, text=text) for name, text in meanings.items()}
    return meanings


def _column_notes(display: TreeDisplay, blanks: Mapping[str, float]) -> list[str]:
    lang, used = display.lang, display.tree.features_used
    emptiest = sorted(filter(blanks.get, blanks), key=lambda name: -blanks[name])
    lists = {
        "blanks": [f"{brief(name)} {percent(blanks[name])}" for name in emptiest],
        "untested": [brief(name) for at, name in enumerate(display.columns) if at not in used],
    }
    return [
        say(key, lang, columns=series(items[:MOST_NAMED], lang, len(items)))
        for key, items in lists.items()
        if items
    ]
