"""What a reader of a fit's scores should know about its rows."""

from typing import Any

from cleartree.data.division import FEWEST_ROWS
from cleartree.data.names import listed
from cleartree.io import Note, NoteKind
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.notes import DataNote, file_notes
from cleartree.reporting.score_tables import score_text
from cleartree.tree.model import Model
from cleartree.workflow.dataset import Dataset, DatasetSummary
from cleartree.workflow.drift import LatestTrial
from cleartree.workflow.learning import N_FOLDS, Learned
from cleartree.workflow.orders import Bands
from cleartree.workflow.roles import Roles

_GUESSED = ("numbers the rows", "codes the rows", "names groups")
"""The reasons for leaving a column out that the user can overrule."""


def on_reading(summary: DatasetSummary, roles: Roles) -> list[DataNote]:
    notes = file_notes(summary.notes) + _on_bands(roles)
    notes += _if_any("blank target", summary.rows_without_target)
    return notes + [
        DataNote(
            "identifier" if why.kind in _GUESSED else "left out", {"column": name, "reason": why}
        )
        for name, why in roles.left_out.items()
    ]


def on_test_file(file: str, test: Dataset, training: Dataset) -> list[DataNote]:
    rows = test.summary.rows
    copies = training.copies
    seen = test.repeats.also_in(training.repeats, but=copies.apart) if copies.together else 0
    return [
        DataNote("test file", {"rows": rows, "file": file}),
        *file_notes(test.summary.notes),
        *_if_any("blank test target", test.summary.rows_without_target),
        # Large tables share a few rows by chance, too few to move a score.
        *_if_any("seen in training", seen if seen > rows / 100 else 0),
    ]


def on_division(
    learned: Learned,
    parts: dict[str, Evaluation],
    dataset: Dataset,
    roles: Roles,
    others: dict[str, Evaluation],
    drift: LatestTrial | None,
) -> list[DataNote]:
    """How the rows were divided, and why."""
    division, notes = learned.division, list[DataNote]()
    if len(parts) == 1:
        few = dataset.summary.rows < FEWEST_ROWS
        notes.append(
            DataNote("too few rows" if few else "nothing held out", {"fewest": FEWEST_ROWS})
        )
    elif "test" in learned.divided.parts:
        how = "latest" if division.time else "groups" if division.key else "at random"
        facts: dict[str, Any] = {"rows": parts["test"].rows, **learned.description(None)}
        notes.append(DataNote(f"held out {how}", facts))
    if drift is not None:
        notes.append(_on_drift(drift))
    notes += _on_groups(learned, dataset, roles)
    if pooled := others.get("cross_validated"):
        name = next(iter(pooled.scores))
        facts = {"score": DataNote(name), "value": score_text(name, pooled.scores[name])}
        notes.append(DataNote("cross-validation", facts | {"folds": N_FOLDS}))
    if "validation" in parts:
        kind = "validation rows" if "test" in parts else "only validation"
        notes.append(DataNote(kind, {"rows": parts["validation"].rows}))
    elif "validation" in division.shares and len(parts) > 1:
        notes.append(DataNote("no validation"))
    notes += [DataNote("weights", {"column": roles.weight})] if roles.weight else []
    return notes + on_new_classes(learned.model, next(iter(parts.values())))


def _on_bands(roles: Roles) -> list[DataNote]:
    notes = []
    for name, order in roles.orders.items():
        if isinstance(order, Bands):
            notes.append(Note(NoteKind.BANDS, name, values=(order[0], order[-1])))
            notes += [Note(NoteKind.NO_BAND, name, values=(*order.blanks,))] * bool(order.blanks)
    return file_notes(notes)


def _on_drift(drift: LatestTrial) -> DataNote:
    name = drift.fallen or next(iter(drift.earlier.scores))
    scores = {"earlier": drift.earlier, "latest": drift.latest}
    facts: dict[str, Any] = {key: score_text(name, one.scores[name]) for key, one in scores.items()}
    cause = DataNote(
        "sorted by" if drift.is_sorted else "tests date", {"column": drift.column.name}
    )
    facts |= {"score": DataNote(name), "cause": cause}
    return DataNote("drift" if drift.fallen else "no drift", facts)


def _on_groups(learned: Learned, dataset: Dataset, roles: Roles) -> list[DataNote]:
    key, groups, facts = (
        learned.division.key,
        learned.divided.groups,
        {"column": learned.division.key},
    )
    if key is not None:
        notes = [] if key == roles.group else [DataNote("found key", facts)]
        if key in roles.features:
            notes = [DataNote("hidden key", facts)]
        time = learned.division.time
        return notes + [DataNote("groups in folds", facts)] * bool(time and time.name != key)
    if learned.division.time or len(learned.divided.parts) == 1:
        return []
    notes = _if_any("repeats" if groups.is_exact else "estimated repeats", groups.copies)
    if not dataset.copies.together:
        return [DataNote("chance repeats")]
    return notes + [DataNote("blocks")] * bool(len(dataset.copies.apart))


def on_new_classes(model: Model, scored: Evaluation) -> list[DataNote]:
    new = scored.labels[len(model.tree.schema.classes or ()) :]
    return [DataNote("new classes", {"labels": listed(new)})] if new else []


def _if_any(kind: str, rows: int) -> list[DataNote]:
    return [DataNote(kind, {"rows": rows})] if rows else []
