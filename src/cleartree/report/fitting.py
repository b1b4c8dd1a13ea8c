"""The main job: from a table to a tree and its honest scores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from cleartree.data.encode import encode_table
from cleartree.data.files import Source
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.learn.train import train
from cleartree.report.evaluating import score_rows, with_choices
from cleartree.report.findings import Findings, new_class_notes
from cleartree.report.giveaways import giveaway_notes
from cleartree.report.holdout import FEWEST_ROWS
from cleartree.report.notes import DataNote, file_notes
from cleartree.report.orders import in_order
from cleartree.report.parts import Part, divide, labelled_rows, naming_lines
from cleartree.report.roles import DROPPED, choose_features, column_named, is_regression
from cleartree.report.second_file import read_test_rows, second_file_notes
from cleartree.report.settings import FitSettings
from cleartree.tree.model import Model


@dataclass(frozen=True, eq=False)
class FitResult:
    source: Source
    settings: FitSettings
    target: str
    findings: Findings
    parts: dict[str, Part]
    """The rows behind each part of the findings."""
    rows: int
    """The rows of `source` that have a target."""
    columns_left_out: dict[str, DataNote]
    """Name to reason."""

    @property
    def model(self) -> Model:
        return self.findings.model

    @property
    def rows_without_target(self) -> int:
        return len(self.source.table) - self.rows

    @property
    def repeats_kept_together(self) -> int:
        return sum(part.repeats for part in self.parts.values())

    @property
    def blanks(self) -> dict[str, int]:
        """For each feature, its blank cells in the rows that have a target."""
        table = self.source.table
        labelled = table[self.target].notna().to_numpy()
        names = self.model.tree.schema.names
        return {name: int(table[name].isna().to_numpy()[labelled].sum()) for name in names}


def fit_source(
    source: Source, settings: FitSettings, progress: Callable[[float], None] | None = None
) -> FitResult:
    """Hold rows out, learn a tree from the others, and score it on each part."""
    target = column_named(settings.target, source.table)
    source = _with_orders(source, target, settings)
    features, left_out = choose_features(source.table, target, settings)
    whole = labelled_rows(source, features, target)
    with naming_lines(source, whole.positions):
        regression = is_regression(whole.y, settings)
        whole = whole if regression else whole.as_classes()
        parts = divide(whole, settings.shares, regression, settings.seed)

    # Mistakes in the options and the test file are found before the long part.
    training = parts["train"]
    if settings.positive is not None or settings.class_names is not None:
        with_choices(_one_leaf(training, regression), settings.positive, settings.class_names)
    if settings.test_file is not None:
        with naming_lines(source, training.positions):
            columns = encode_table(training.X)[0]
        classes = _one_leaf(training, regression).tree.schema.classes
        test = read_test_rows(settings.test_file, settings.reading, columns, target, classes)
        parts = {"test": test, **parts}

    model = _learn(parts, regression, settings, progress)
    schema = model.tree.schema
    notes = giveaway_notes(schema, training.X, training.y)
    notes += _reading_notes(whole, left_out)
    if settings.test_file is not None:
        notes += second_file_notes(schema, parts["test"], training)
    notes += _holdout_notes(parts, len(whole), settings)

    scores = {}
    for name, part in parts.items():
        with naming_lines(part.source, part.positions):
            scores[name] = score_rows(model, part.X, part.y, groups=part.groups)
    notes += new_class_notes(model, next(iter(scores.values())))
    notes.sort(key=lambda note: not note.is_warning)
    findings = Findings(model, scores, notes, source.name)
    return FitResult(source, settings, target, findings, parts, len(whole), left_out)


def _one_leaf(training: Part, regression: bool) -> Model:
    """A tree that takes no time to learn, and has the classes that the real one will."""
    y = training.y.iloc[:1] if regression else training.y.drop_duplicates()
    return train([[0]] * len(y), y, regression=regression, max_depth=1)


def _learn(
    parts: dict[str, Part],
    regression: bool,
    settings: FitSettings,
    progress: Callable[[float], None] | None,
) -> Model:
    training, validation = parts["train"], parts.get("validation")
    with naming_lines(training.source, training.positions):
        model = train(
            training.X,
            training.y,
            settings.algorithm,
            regression=regression,
            validation=None if validation is None else (validation.X, validation.y),
            progress=progress,
            **settings.parameters,
        )
    return with_choices(model, settings.positive, settings.class_names)


def _with_orders(source: Source, target: str, settings: FitSettings) -> Source:
    table = source.table.copy(deep=False)
    for asked, order in settings.orders.items():
        name = column_named(asked, table)
        if name == target:
            raise InputError(f"--order is for features, but {quoted(name)} is the target.")
        with naming_lines(source):
            table[name] = in_order(table[name], order)
    return replace(source, table=table)


def _reading_notes(whole: Part, left_out: dict[str, DataNote]) -> Iterator[DataNote]:
    yield from file_notes(whole.source.notes)
    if blank := len(whole.source.table) - len(whole):
        yield DataNote("blank target", {"rows": blank})
    for name, reason in left_out.items():
        kind = "left out" if reason == DROPPED else "identifier"
        yield DataNote(kind, {"column": name, "reason": reason})


def _holdout_notes(parts: dict[str, Part], rows: int, settings: FitSettings) -> Iterator[DataNote]:
    if len(parts) == 1:
        few = rows < FEWEST_ROWS
        yield DataNote("too few rows" if few else "nothing held out", {"fewest": FEWEST_ROWS})
        return
    if "test" in parts and settings.test_file is None:
        yield DataNote("held out", {"rows": len(parts["test"])})
    if "validation" in parts:
        kind = "validation rows" if "test" in parts else "only validation"
        yield DataNote(kind, {"rows": len(parts["validation"])})
    elif settings.validation:
        yield DataNote("no validation")
    if repeats := sum(part.repeats for part in parts.values()):
        yield DataNote("repeats", {"rows": repeats})
