"""What `fit_table` returns."""

import json
import os
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cleartree.atomic import Writer
from cleartree.export.rules import rule_texts, whole_if_possible
from cleartree.metrics.node_counts import NodeCounts
from cleartree.reporting.findings import Findings
from cleartree.reporting.notes import DataNote
from cleartree.reporting.terminal import tree_and_scores
from cleartree.text import Wording
from cleartree.tree.model import Model
from cleartree.tree.model_file import write_model
from cleartree.tree.segments import can_stop, with_stop_branch
from cleartree.workflow.dataset import DatasetSummary
from cleartree.workflow.holdout import PartRows
from cleartree.workflow.output_folder import checked_folder, write_folder
from cleartree.workflow.settings import FitSettings

if TYPE_CHECKING:
    from cleartree.estimators.base import TreeEstimator
    from cleartree.reporting.painting import Painter


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A tree with its scores. It prints as both, and a notebook shows its page.

    Any function that takes a model takes a fit too.
    """

    findings: Findings
    settings: FitSettings
    table: DatasetSummary
    columns_left_out: dict[str, DataNote]
    """Name to reason."""
    repeats_kept_together: int
    division: dict[str, str | None]
    inputs: list[Path]
    training_rows: PartRows | None
    """None if they were on Dask."""

    @property
    def model_(self) -> Model:
        return self.findings.model

    @cached_property
    def model(self) -> "TreeEstimator":
        """The very tree that was scored, as a fitted estimator."""
        from cleartree.estimators.saving import as_estimator  # Loads scikit-learn.

        return as_estimator(self.model_)

    @property
    def summary(self) -> dict[str, Any]:
        """What summary.json holds; docs/command-line.md describes it."""
        findings, tree, parts = self.findings, self.model_.tree, self.findings.parts
        classes, positive = tree.schema.classes, findings.positive
        details = ["intervals", *["labels", "per_class", "confusion_matrix"] * bool(classes)]
        summary = {
            "file": findings.file,
            "target": tree.schema.target,
            "task": "regression" if classes is None else "classification",
            "algorithm": self.model_.algorithm,
            "classes": classes,
            "positive": classes[positive] if classes and positive is not None else None,
            "class_names": self.model_.class_names,
            "rows": self.table.rows,
            "rows_without_target": self.table.rows_without_target,
            **{
                f"{part}_rows": parts[part].rows if part in parts else 0
                for part in ("train", "test", "validation")
            },
            "repeats_kept_together": self.repeats_kept_together,
            "division": self.division,
            "seed": self.settings.seed,
            "columns_used": tree.schema.names,
            "columns_left_out": {name: why.text() for name, why in self.columns_left_out.items()},
            "giveaway_columns": [
                note.facts["column"] for note in findings.notes if note.kind == "gives away"
            ],
            "columns": {
                column.name: {"kind": column.kind, "blanks": blanks}
                for column, blanks in zip(
                    tree.schema.columns, self.table.blanks.tolist(), strict=True
                )
            },
            "leaves": tree.n_leaves,
            "depth": tree.max_depth,
            "scores": {part: scored.scores for part, scored in findings.scores.items()},
            "details": {
                part: {name: scored.to_dict()[name] for name in details}
                for part, scored in findings.scores.items()
            },
            "notes": [note.text() for note in findings.notes],
        }
        return dict(json.loads(json.dumps(summary)))  # so that tuples and keys are as in the file

    @property
    def segments(self) -> pd.DataFrame:
        """A row for each segment, by number; docs/python.md describes the columns."""
        wording = Wording(self.model_, lang=self.settings.lang)
        tree, positive, real = wording.tree, wording.positive, wording.tree.observed
        counts = {"": NodeCounts(real.rows, real.value * real.rows[:, None])}
        if held_out := self.findings.parts.get("test"):
            counts["held_out_"] = held_out.counts
        counts = {prefix: one.ending_at(tree) for prefix, one in counts.items()}
        stops = (tree.empty_branches > 0) | (counts.get("held_out_", counts[""]).rows > 0)
        rules = rule_texts(wording, with_stop_branch(tree, stops & can_stop(tree)))
        texts = {node: text for node, text, _, _ in rules}
        nodes = np.array(sorted(texts, key=wording.numbers.__getitem__))
        table = {"node": nodes, "segment": wording.numbers[nodes], "name": None}
        table["conditions"] = [texts[node] for node in nodes]
        figure = "rate" if tree.schema.classes else "mean"
        rated = tree.predicted_class[nodes] if positive is None else positive
        for prefix, one in counts.items():
            table[f"{prefix}rows"] = whole_if_possible(one.real_rows[nodes])
            table[prefix + figure] = one.value[nodes, rated]
        return pd.DataFrame(table | {"decision": [*map(wording.predictions().__getitem__, nodes)]})

    def write(self, folder: str | os.PathLike[str], painter: "Painter | None" = None) -> list[Path]:
        """Write model.json, report.html, report.pdf, tree.png and summary.json, all or none.

        The folder is made if need be, and only an earlier fit's files are replaced.
        """
        from cleartree.reporting.files import report_files  # Loads the fonts.

        folder = checked_folder(folder, self.inputs)
        summary = json.dumps(self.summary, ensure_ascii=False, indent=2) + "\n"
        contents = report_files(self.findings, self.settings.lang, painter)
        contents["summary.json"] = summary.encode("utf-8", "backslashreplace")
        writers: dict[str, Writer] = {"model.json": partial(write_model, self.model_)}
        writers |= {name: partial(Path.write_bytes, data=data) for name, data in contents.items()}
        write_folder(folder, writers)
        return [folder / name for name in writers]

    def __repr__(self) -> str:
        lang = self.settings.lang
        warnings = [note.text(lang) for note in self.findings.warnings]
        others = self.findings.notes[len(warnings) :]
        division = [note.text(lang) for note in others if not note.is_on_reading]
        return "\n".join([*warnings, *tree_and_scores(self.findings, lang), *division])

    def _repr_html_(self) -> str:
        from cleartree.reporting.files import report_file
        from cleartree.reporting.html import framed

        return framed(report_file(self.findings, ".html", self.settings.lang).decode())
