"""What a fit comes to, wherever its rows were. It holds counts, and none of the rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cleartree.io import Note
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.findings import Findings
from cleartree.reporting.notes import DataNote, file_notes
from cleartree.tree.model import Model
from cleartree.workflow.findings import new_class_notes
from cleartree.workflow.holdout import FEWEST_ROWS
from cleartree.workflow.roles import DROPPED
from cleartree.workflow.settings import FitSettings


@dataclass(frozen=True, eq=False)
class Census:
    """What the table held."""

    file: str
    shape: tuple[int, int]
    rows: int
    """Those that have a target."""
    blanks: dict[str, int]
    """For each feature, its blank cells in those rows."""
    count_categories: Callable[[str], int]
    numeric_target: bool
    repeats: int
    """The rows that repeat an earlier one's features, if those were kept together."""
    repeats_estimated: bool = False

    @property
    def rows_without_target(self) -> int:
        return self.shape[0] - self.rows


@dataclass(frozen=True, eq=False)
class FitResult:
    settings: FitSettings
    target: str
    census: Census
    findings: Findings
    columns_left_out: dict[str, DataNote]
    """Name to reason."""

    @property
    def model(self) -> Model:
        return self.findings.model

    def rows_in(self, part: str) -> int:
        return self.findings.parts[part].rows if part in self.findings.parts else 0


def reading_notes(
    on_file: list[Note], census: Census, left_out: dict[str, DataNote]
) -> Iterator[DataNote]:
    yield from file_notes(on_file)
    if census.rows_without_target:
        yield DataNote("blank target", {"rows": census.rows_without_target})
    for name, reason in left_out.items():
        kind = "left out" if reason == DROPPED else "identifier"
        yield DataNote(kind, {"column": name, "reason": reason})


def fit_findings(
    model: Model,
    scores: dict[str, Evaluation],
    notes: list[DataNote],
    census: Census,
    settings: FitSettings,
) -> Findings:
    """Adds the notes on how rows were held out, and puts warnings first."""
    new_classes = new_class_notes(model, next(iter(scores.values())))
    notes = [*notes, *_holdout_notes(scores, census, settings), *new_classes]
    notes.sort(key=lambda note: not note.is_warning)
    blanks = {name: count / census.rows for name, count in census.blanks.items()}
    return Findings(model, scores, notes, census.file, blanks)


def _holdout_notes(
    parts: dict[str, Evaluation], census: Census, settings: FitSettings
) -> Iterator[DataNote]:
    if len(parts) == 1:
        few = census.rows < FEWEST_ROWS
        yield DataNote("too few rows" if few else "nothing held out", {"fewest": FEWEST_ROWS})
        return
    if "test" in parts and settings.test_file is None:
        yield DataNote("held out", {"rows": parts["test"].rows})
    if "validation" in parts:
        kind = "validation rows" if "test" in parts else "only validation"
        yield DataNote(kind, {"rows": parts["validation"].rows})
    elif settings.validation:
        yield DataNote("no validation")
    if census.repeats:
        kind = "estimated repeats" if census.repeats_estimated else "repeats"
        yield DataNote(kind, {"rows": census.repeats})
