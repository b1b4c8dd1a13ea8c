"""What a reader of a fit's scores should know about its rows."""

from cleartree.data.division import FEWEST_ROWS
from cleartree.data.names import listed
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.notes import DataNote, file_notes
from cleartree.tree.model import Model
from cleartree.workflow.dataset import Dataset, DatasetSummary
from cleartree.workflow.roles import DROPPED
from cleartree.workflow.settings import FitSettings


def on_reading(summary: DatasetSummary, left_out: dict[str, DataNote]) -> list[DataNote]:
    notes = file_notes(summary.notes) + _if_any("blank target", summary.rows_without_target)
    return notes + [
        DataNote("left out" if why == DROPPED else "identifier", {"column": name, "reason": why})
        for name, why in left_out.items()
    ]


def on_test_file(file: str, test: Dataset, training: Dataset) -> list[DataNote]:
    rows = test.summary.rows
    seen = test.repeats.also_in(training.repeats) if training.repeats.stay_together else 0
    return [
        DataNote("test file", {"rows": rows, "file": file}),
        *file_notes(test.summary.notes),
        *_if_any("blank test target", test.summary.rows_without_target),
        # Large tables share a few rows by chance, too few to move a score.
        *_if_any("seen in training", seen if seen > rows / 100 else 0),
    ]


def on_parts(
    model: Model, parts: dict[str, Evaluation], dataset: Dataset, settings: FitSettings, copies: int
) -> list[DataNote]:
    """How the rows were divided. `copies` were kept beside the rows that they repeat."""
    notes = []
    if len(parts) == 1:
        few = dataset.summary.rows < FEWEST_ROWS
        notes.append(
            DataNote("too few rows" if few else "nothing held out", {"fewest": FEWEST_ROWS})
        )
    elif "test" in settings.shares and "test" in parts:
        notes.append(DataNote("held out", {"rows": parts["test"].rows}))
    if "validation" in parts:
        kind = "validation rows" if "test" in parts else "only validation"
        notes.append(DataNote(kind, {"rows": parts["validation"].rows}))
    elif "validation" in settings.shares and len(parts) > 1:
        notes.append(DataNote("no validation"))
    notes += _if_any("repeats" if dataset.repeats.is_exact else "estimated repeats", copies)
    return notes + on_new_classes(model, next(iter(parts.values())))


def on_new_classes(model: Model, scored: Evaluation) -> list[DataNote]:
    new = scored.labels[len(model.tree.schema.classes or ()) :]
    return [DataNote("new classes", {"labels": listed(new)})] if new else []


def _if_any(kind: str, rows: int) -> list[DataNote]:
    return [DataNote(kind, {"rows": rows})] if rows else []
