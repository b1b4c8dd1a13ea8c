"""A fit as plain data, and as the files of an output folder."""

import json
from pathlib import Path
from typing import Any

from cleartree.atomic import replacing
from cleartree.errors import InputError
from cleartree.explain.file_notes import note_text
from cleartree.report.fitting import FitResult
from cleartree.tree.model_file import write_model


def summary_of(result: FitResult) -> dict[str, Any]:
    """What summary.json holds; docs/command-line.md describes it."""
    tree = result.model.tree
    classes, blanks = tree.schema.classes, result.blanks
    return {
        "file": result.source.name,
        "target": result.target,
        "task": "regression" if classes is None else "classification",
        "algorithm": result.model.algorithm,
        "classes": None if classes is None else list(classes),
        "positive": classes[result.positive] if classes and result.positive is not None else None,
        "rows": result.rows,
        "rows_without_target": result.rows_without_target,
        "train_rows": len(result.parts["train"]),
        "test_rows": len(result.parts.get("test", ())),
        "repeats_kept_together": result.repeats_kept_together,
        "seed": result.settings.seed,
        "columns_used": tree.schema.names,
        "columns_left_out": result.columns_left_out,
        "columns": {
            column.name: {"kind": column.kind.value, "blanks": blanks[column.name]}
            for column in tree.schema.columns
        },
        "leaves": tree.n_leaves,
        "depth": tree.max_depth,
        "scores": result.scores,
        "notes": [note_text(note) for note in result.source.notes],
    }


def write_outputs(result: FitResult, folder: Path) -> list[Path]:
    """Write a fit's files into `folder`, which is made if need be, and list them."""
    model, summary = paths = [folder / "model.json", folder / "summary.json"]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the folder {folder}: {error.strerror}.") from error
    text = json.dumps(summary_of(result), ensure_ascii=False, indent=2) + "\n"
    # The summary lands last and only if the model did, so the two describe one tree.
    with replacing(summary) as draft:
        draft.write_text(text, "utf-8", "backslashreplace")
        write_model(result.model, model)
    return paths
