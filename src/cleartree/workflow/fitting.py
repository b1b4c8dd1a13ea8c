"""The main job: from a table to a tree and its honest scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from cleartree.data.encode import encode_table
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.io import Source
from cleartree.learn.train import train
from cleartree.tree.model import Model
from cleartree.workflow.evaluating import score_rows, with_choices
from cleartree.workflow.fit_result import Census, FitResult, fit_findings, reading_notes
from cleartree.workflow.leakage import giveaway_notes
from cleartree.workflow.orders import in_order
from cleartree.workflow.parts import Part, divide, labelled_rows, naming_lines
from cleartree.workflow.roles import choose_features, column_named, is_regression
from cleartree.workflow.second_file import read_test_rows, second_file_notes
from cleartree.workflow.settings import FitSettings


@dataclass(frozen=True, eq=False)
class TableFit(FitResult):
    parts: dict[str, Part]
    """The rows behind each part of the findings."""


def fit_source(
    source: Source, settings: FitSettings, progress: Callable[[float], None] | None = None
) -> TableFit:
    """Hold rows out, learn a tree from the others, and score it on each part."""
    target = column_named(settings.target, source.table)
    source = with_orders(source, target, settings)
    features, left_out = choose_features(source.table, target, settings)
    whole = labelled_rows(source, features, target)
    with naming_lines(source, whole.positions):
        regression = is_regression(whole.y, settings)
        whole = whole if regression else whole.as_classes()
        parts = divide(whole, settings.shares, regression, settings.seed)

    # Mistakes in the options and the test file are found before the long part.
    training = parts["train"]
    check_choices(training.y, regression, settings)
    if settings.test_file is not None:
        with naming_lines(source, training.positions):
            columns = encode_table(training.X)[0]
        classes = one_leaf(training.y, regression).tree.schema.classes
        test = read_test_rows(settings.test_file, settings.reading, columns, target, classes)
        parts = {"test": test, **parts}

    model = _learn(parts, regression, settings, progress)
    schema = model.tree.schema
    notes = giveaway_notes(schema, training.X, training.y)
    census = _census(whole, target, sum(part.repeats for part in parts.values()))
    notes += reading_notes(source.notes, census, left_out)
    if settings.test_file is not None:
        notes += second_file_notes(schema, parts["test"], training)
    scores = {}
    for name, part in parts.items():
        with naming_lines(part.source, part.positions):
            scores[name] = score_rows(model, part.X, part.y, groups=part.groups)
    findings = fit_findings(model, scores, notes, census, settings)
    return TableFit(settings, target, census, findings, left_out, parts)


def check_choices(y: pd.Series, regression: bool, settings: FitSettings) -> None:
    if settings.positive is not None or settings.class_names is not None:
        with_choices(one_leaf(y, regression), settings.positive, settings.class_names)


def one_leaf(y: pd.Series, regression: bool) -> Model:
    """A tree that takes no time to learn, and has the classes that the real one will."""
    y = y.iloc[:1] if regression else y.drop_duplicates()
    return train([[0]] * len(y), y, regression=regression, max_depth=1)


def _census(whole: Part, target: str, repeats: int) -> Census:
    table = whole.source.table
    return Census(
        whole.source.name,
        table.shape,
        len(whole),
        {name: int(column.isna().sum()) for name, column in whole.X.items()},
        lambda name: int(table[name].nunique()),
        table[target].dtype.kind in "iuf",
        repeats,
    )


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
            **({"lookahead": True} if settings.lookahead else {}),
        )
    return with_choices(model, settings.positive, settings.class_names)


def with_orders(source: Source, target: str, settings: FitSettings) -> Source:
    table = source.table.copy(deep=False)
    for asked, order in settings.orders.items():
        name = column_named(asked, table)
        if name == target:
            raise InputError(f"--order is for features, but {quoted(name)} is the target.")
        with naming_lines(source):
            table[name] = in_order(table[name], order)
    return replace(source, table=table)
