"""A fit as plain data, and as the files of an output folder."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cleartree.atomic import Writer
from cleartree.reporting.evaluation import Evaluation
from cleartree.tree.model_file import write_model
from cleartree.workflow.fit_result import FitResult
from cleartree.workflow.output_folder import write_folder

if TYPE_CHECKING:
    from cleartree.reporting.painting import Painter

OUTPUT_NAMES = ("model.json", "report.html", "report.pdf", "tree.png", "summary.json")


def summary_of(result: FitResult) -> dict[str, Any]:
    """What summary.json holds; docs/command-line.md describes it."""
    tree = result.model.tree
    classes, census, findings = tree.schema.classes, result.census, result.findings
    positive, names = findings.positive, result.model.class_names
    return {
        "file": census.file,
        "target": result.target,
        "task": "regression" if classes is None else "classification",
        "algorithm": result.model.algorithm,
        "classes": None if classes is None else list(classes),
        "positive": classes[positive] if classes and positive is not None else None,
        "class_names": names and list(names),
        "rows": census.rows,
        "rows_without_target": census.rows_without_target,
        "train_rows": result.rows_in("train"),
        "test_rows": result.rows_in("test"),
        "validation_rows": result.rows_in("validation"),
        "repeats_kept_together": census.repeats,
        "seed": result.settings.seed,
        "columns_used": tree.schema.names,
        "columns_left_out": {name: why.text() for name, why in result.columns_left_out.items()},
        "giveaway_columns": [
            note.facts["column"] for note in findings.notes if note.kind == "gives away"
        ],
        "columns": {
            column.name: {"kind": column.kind.value, "blanks": census.blanks[column.name]}
            for column in tree.schema.columns
        },
        "leaves": tree.n_leaves,
        "depth": tree.max_depth,
        "scores": {part: scored.scores for part, scored in findings.parts.items()},
        "details": {part: _details(scored) for part, scored in findings.parts.items()},
        "notes": [note.text() for note in findings.notes],
    }


def _details(scored: Evaluation) -> dict[str, Any]:
    plain = scored.to_dict()
    names = ("labels", "per_class", "confusion_matrix") if scored.labels else ()
    return {name: plain[name] for name in ("intervals", *names)}


def write_outputs(
    result: FitResult, folder: Path, lang: str = "en", painter: "Painter | None" = None
) -> list[Path]:
    """Write all of a fit's files into `folder`, which is made if need be, or none. Lists them."""
    # Only a fit that writes files pays for loading matplotlib.
    from cleartree.reporting.content import content_of
    from cleartree.reporting.files import report_files
    from cleartree.reporting.painting import paint_here

    summary = json.dumps(summary_of(result), ensure_ascii=False, indent=2) + "\n"
    contents = report_files(content_of(result.findings, lang), painter or paint_here)
    contents["summary.json"] = summary.encode("utf-8", "backslashreplace")
    writers: dict[str, Writer] = {"model.json": partial(write_model, result.model)}
    writers |= {name: partial(Path.write_bytes, data=data) for name, data in contents.items()}
    write_folder(folder, writers)
    return [folder / name for name in writers]
