"""What `check` returns."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import pandas as pd

from cleartree.atomic import protect_inputs, replacing
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.io import Note
from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.comparison import Comparison
from cleartree.metrics.drift.shares import FEWEST_ROWS, SOME_SHIFT
from cleartree.metrics.tally import Outcomes
from cleartree.reporting import check_tables as tables
from cleartree.reporting.drift_words import column_sentence, psi_text
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.score_tables import block_text, score_text
from cleartree.text import Wording, counted, plain, say, series, share_text
from cleartree.text.file_notes import note_text
from cleartree.text.tables import aligned
from cleartree.tree.segments import merged_conditions

_SEGMENTS_IN_TEXT = 10
_COLUMNS_IN_TEXT = 30
_NAMED = 4


@dataclass(frozen=True)
class Finding:
    level: str
    """"alarm" if it is clearly off; "notice" if it is only worth a look."""
    kind: str
    column: str | None
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """How new rows compare with those that a tree learned from; see docs/check.md."""

    comparison: Comparison
    scores: Evaluation | None
    """On the rows that have a target, if any do."""
    file: str
    reading_notes: list[Note]
    lang: str
    inputs: Sequence[Path]

    @property
    def ok(self) -> bool:
        """Whether nothing is clearly off."""
        return not any(drift.alarm for drift in self.comparison.drifts)

    @property
    def rows(self) -> int:
        return self.comparison.tally.rows

    @cached_property
    def findings(self) -> list[Finding]:
        """What has changed, alarms first."""
        return [self._finding(drift) for drift in self.comparison.drifts]

    @cached_property
    def segments(self) -> pd.DataFrame:
        """A row for each segment: its share then and now, and its expected and actual figure."""
        return tables.segments_frame(self.comparison, self.wording)

    @cached_property
    def columns(self) -> pd.DataFrame:
        """A row for each tested column."""
        return tables.columns_frame(self.comparison)

    @cached_property
    def periods(self) -> pd.DataFrame | None:
        """A row for each period, if `time` was given."""
        return tables.periods_frame(self.comparison)

    @property
    def psi(self) -> float | None:
        """The population stability index of the segments; None for a tree written by hand."""
        return float(self.segments["psi"].sum()) if self.wording.tree.counted else None

    @property
    def notes(self) -> list[str]:
        """What could not be checked, where the expectations come from, and how files were read."""
        comparison, tree, lang = self.comparison, self.wording.tree, self.lang
        gaps = {"least": FEWEST_ROWS, "target": quoted(tree.schema.target)}
        notes = [say(f"unchecked: {reason}", lang, **gaps) for reason in comparison.unchecked]
        notes += [self._finding(drift).text for drift in comparison.moved_dates]
        if self.scores and comparison.expected:
            source = "held out" if comparison.model.held_out else "curve"
            notes.append(say(f"expected: {source}", lang))
        if self.scores and tree.counted:
            notes.append(say("expected: rates", lang))
        by_chance = comparison.segments.psi_by_chance
        if min(self.psi or 0, 2 * by_chance) >= SOME_SHIFT:
            notes.append(say("psi by chance", lang, psi=psi_text(by_chance)))
        return notes + [plain(note_text(note, lang)) for note in self.reading_notes]

    @property
    def verdict(self) -> str:
        limited = {"few rows", "written", "profile", "weights"} & set(self.comparison.unchecked)
        key = "off" if not self.ok else "look" if self.findings else "unsure" if limited else "fine"
        return say(f"verdict: {key}", self.lang)

    @property
    def subject(self) -> str:
        rows, key = counted(self.rows, "row", self.lang), "checked file" if self.file else "checked"
        return say(key, self.lang, rows=rows, file=plain(self.file))

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.comparison.model, lang=self.lang)

    def to_dict(self) -> dict[str, Any]:
        """All of it, with values that JSON can hold."""
        expected = {name: score.value for name, score in self.comparison.expected.items()}
        frames = {"segments": self.segments, "columns": self.columns, "periods": self.periods}
        whole = {
            "ok": self.ok,
            "rows": self.rows,
            "psi": self.psi,
            "findings": [asdict(finding) for finding in self.findings],
            "notes": self.notes,
            "scores": {"expected": expected, "actual": self.scores.scores} if self.scores else None,
        }
        whole |= {name: None if f is None else f.to_dict("records") for name, f in frames.items()}
        return dict(json.loads(json.dumps(whole), parse_constant=lambda not_finite: None))

    def write(self, path: str | os.PathLike[str]) -> Path:
        """Write it as one HTML page, which needs no other file."""
        check_page_name(path := Path(path), self.inputs)
        page = self._page().encode("utf-8", "backslashreplace")
        with replacing(path) as draft:
            draft.write_bytes(page)
        return path

    def __repr__(self) -> str:
        lang, wording, space = self.lang, self.wording, say("space", self.lang)
        findings = [
            say("finding", lang, level=say(f"level: {one.level}", lang), text=one.text)
            for one in self.findings
        ]
        blocks = [self.subject + space + self.verdict, "\n".join(findings)]
        if len(columns := self.columns):
            order = columns["status"].eq("ok").argsort(kind="stable")[:_COLUMNS_IN_TEXT]
            shown = columns.iloc[sorted(order), [0, 2, 3, 4, 5, 1]]
            blocks.append(block_text(tables.text_table(shown, wording)))
        shown = tables.most_changed(self.segments, _SEGMENTS_IN_TEXT)
        shown = shown.drop(columns=["node", "rows", "psi", "conditions"])
        table = tables.text_table(shown, wording)
        table[0][0] = say("segment", lang).lower()
        blocks.append("\n".join([*aligned(table), *self.segment_key(len(shown))]))
        if self.periods is not None:
            blocks.append(block_text(tables.text_table(self.periods, wording)))
        if self.scores:
            blocks.append(block_text(tables.scores_table(self.comparison, self.scores, lang)))
        return "\n\n".join(filter(None, [*blocks, "\n".join(self.notes)]))

    def _repr_html_(self) -> str:
        from cleartree.reporting.html import framed

        return framed(self._page())

    def segment_key(self, shown: int) -> list[str]:
        """The sentences under a table of so many of the segments."""
        lang, total = self.lang, len(self.segments)
        figure = tables.figure_name(self.wording, self.wording.positive)
        key = [say("check: more segments", lang, shown=shown, total=total)] * (shown < total)
        key.append(say("check: figures", lang, figure=figure))
        return key + ([] if self.psi is None else [say("psi is", lang, psi=psi_text(self.psi))])

    def _page(self) -> str:
        from cleartree.reporting.check_page import check_page  # Loads the fonts.

        return check_page(self)

    def _finding(self, drift: Drift) -> Finding:
        level, columns = "alarm" if drift.alarm else "notice", self.wording.tree.schema.columns
        if drift.column is None:
            return Finding(level, drift.kind, None, self._sentence(drift))
        column = columns[drift.column]
        return Finding(level, drift.kind, column.name, column_sentence(drift, column, self.lang))

    def _sentence(self, drift: Drift) -> str:
        """For a drift that is of no one column."""
        wording, lang, comparison = self.wording, self.lang, self.comparison
        figures, place, gaps, more = (drift.then, drift.now), wording.positive, {}, ""
        written = tables.figure_format(wording)
        if drift.kind.startswith("period"):
            gaps["period"], *others = map(plain, drift.detail)
            periods = series(others[:_NAMED], lang, len(others))
            more = say("also in periods", lang, periods=periods) if others else ""
        match drift.kind:
            case "segments":
                node, written = drift.detail, share_text
                figures = comparison.segments.then[node], comparison.segments.now[node]
                gaps = {"psi": psi_text(drift.now), "segment": str(wording.numbers[node])}
            case "new classes":
                assert comparison.tally.scored
                labels = cast(Outcomes, comparison.tally.scored.results).new_labels
                gaps["found"] = series([*map(quoted, labels[:_NAMED])], lang, len(labels))
            case "rate" | "node rate":
                node, place = drift.detail
                texts = [
                    wording.condition(c, _NAMED) for c in merged_conditions(wording.tree, node)
                ]
                gaps["conditions"] = say("and", lang).join(texts)
            case "score" | "period score":
                by_period = "accuracy" if wording.classes else "mae"
                name = drift.detail if drift.kind == "score" else by_period
                gaps["score"], written = say(name, lang), lambda score: score_text(name, score)
        then, now = map(written, figures)
        gaps |= {"then": then, "now": now, "figure": tables.figure_name(wording, place)}
        return say(f"drift: {drift.kind}", lang, **gaps) + more


def check_page_name(path: Path, inputs: Sequence[Path]) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Can't write the check to {path}: the name must end in .html.")
    protect_inputs(path, *inputs)
