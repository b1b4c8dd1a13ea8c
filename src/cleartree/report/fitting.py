"""The main job: from a table to a tree and its honest scores."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cleartree.data.encode import encode_table
from cleartree.data.files import Source
from cleartree.data.names import quoted
from cleartree.data.repeats import repeat_groups
from cleartree.data.target import encode_held_out
from cleartree.errors import InputError, RowError
from cleartree.learn.predict import predict_values
from cleartree.learn.train import train
from cleartree.report.holdout import FEWEST_ROWS, hold_out, number_strata
from cleartree.report.orders import in_order
from cleartree.report.roles import choose_features, column_named, is_regression
from cleartree.report.scores import Scores, class_scores, number_scores
from cleartree.report.settings import FitSettings
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN
from cleartree.tree.tree import Flags, Ints, Tree, top_class


@dataclass(frozen=True, eq=False)
class FitResult:
    source: Source
    settings: FitSettings
    target: str
    model: Model
    """The very tree that was scored."""
    parts: dict[str, Ints]
    """The positions in `source.table` of the "train" rows and, if any, of the "test" rows."""
    scores: dict[str, Scores]
    """For each part."""
    positive: int | None
    """Of two classes, the place of the rarer one, which precision, recall and F1 are about."""
    columns_left_out: dict[str, str]
    """Name to reason."""
    repeats_kept_together: int
    """Rows that repeat an earlier row's features, and were put on its side of the hold-out."""

    @property
    def rows(self) -> int:
        return sum(map(len, self.parts.values()))

    @property
    def rows_without_target(self) -> int:
        return len(self.source.table) - self.rows

    @property
    def blanks(self) -> dict[str, int]:
        """For each feature, its blank cells in the rows that have a target."""
        table = self.source.table
        labelled = table[self.target].notna().to_numpy()
        names = self.model.tree.schema.names
        return {name: int(table[name].isna().to_numpy()[labelled].sum()) for name in names}


def fit_source(source: Source, settings: FitSettings) -> FitResult:
    """Hold rows out, learn a tree from the others, and score it on both."""
    target = column_named(settings.target, source.table)
    source = _with_orders(source, target, settings)
    table = source.table
    features, left_out = choose_features(table, target, settings)
    rows = np.flatnonzero(table[target].notna())
    if not len(rows):
        raise InputError(f"No row of {source.name} has a value for {quoted(target)}.")
    labels = _whole_as_integers(table[target].iloc[rows]).set_axis(rows)

    with naming_lines(source, rows):
        regression = is_regression(labels, settings)

    def take(positions: Ints) -> tuple[pd.DataFrame, pd.Series]:
        y = labels.loc[positions]
        # The learner takes fractions for classes only when they are declared so.
        declare = y.dtype.kind == "f" and not regression
        return table[features].iloc[positions], y.astype("category") if declare else y

    with naming_lines(source, rows):
        held, repeats = _held_out(*take(rows), regression, settings)
    parts: dict[str, Ints] = {"train": rows[~held]}
    if held.any():
        parts["test"] = rows[held]

    with naming_lines(source, parts["train"]):
        X, y = take(parts["train"])
        model = train(X, y, settings.algorithm, regression=regression, **settings.parameters)
    positive = _rarer_class(model.tree)
    scores = {}
    for part, positions in parts.items():
        with naming_lines(source, positions):
            scores[part] = _score(model.tree, *take(positions), positive)
    return FitResult(source, settings, target, model, parts, scores, positive, left_out, repeats)


@contextmanager
def naming_lines(source: Source, positions: Ints | None = None) -> Iterator[None]:
    """Reword an error about one of the rows at `positions` with its line in the file."""
    try:
        yield
    except RowError as error:
        row = error.row if positions is None else int(positions[error.row])
        raise error.at(f"line {source.line(row)} of {source.name}") from None


def _with_orders(source: Source, target: str, settings: FitSettings) -> Source:
    table = source.table.copy(deep=False)
    for asked, order in settings.orders.items():
        name = column_named(asked, table)
        if name == target:
            raise InputError(f"--order is for features, but {quoted(name)} is the target.")
        with naming_lines(source):
            table[name] = in_order(table[name], order)
    return replace(source, table=table)


def _whole_as_integers(y: pd.Series) -> pd.Series:
    """A blank makes a column of 0 and 1 one of 0.0 and 1.0; that must not rename the classes."""
    whole = y.dtype.kind == "f" and ((y == np.floor(y)) & (y.abs() < 2**53)).all()
    return y.astype(np.int64) if whole else y


def _held_out(
    X: pd.DataFrame, y: pd.Series, regression: bool, settings: FitSettings
) -> tuple[Flags, int]:
    if len(y) < FEWEST_ROWS or not settings.test:
        return np.zeros(len(y), bool), 0
    groups = repeat_groups(encode_table(X)[1].values)
    strata = number_strata(y.to_numpy(np.float64)) if regression else pd.factorize(y)[0]
    repeats = 0 if groups is None else len(groups) - len(np.unique(groups))
    return hold_out(strata, groups, settings.test, settings.seed), repeats


def _rarer_class(tree: Tree) -> int | None:
    if len(tree.schema.classes or ()) != 2:
        return None
    return 1 - int(tree.majority[0])


def _score(tree: Tree, X: pd.DataFrame, y: pd.Series, positive: int | None) -> Scores:
    values, classes = predict_values(tree, X), tree.schema.classes
    truth, _ = encode_held_out(tree.schema, y, None, None, len(y))
    if classes is None:
        return number_scores(truth, values[:, 0])
    codes = np.where(truth == UNSEEN, len(classes), truth).astype(np.intp)
    return class_scores(codes, top_class(values), positive)
