"""All that a check keeps of a table's rows. The tallies of its parts add up."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.data.containers import open_table
from cleartree.data.encode import encode_for
from cleartree.data.encoded import EncodedTable
from cleartree.data.partitions import Rows
from cleartree.data.target import encode_held_out
from cleartree.errors import Row, RowError
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.routing import Traversal, count_arrivals
from cleartree.learn.predict import answers
from cleartree.metrics.drift.column_tally import Tallies, add_tallies, profiles_of, tally_columns
from cleartree.metrics.drift.periods import add_sums, sums_by_time
from cleartree.metrics.intervals import Evidence
from cleartree.metrics.tally import Tally, merge_tallies, tally_rows
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN
from cleartree.tree.tree import Floats, Ints, Tree

ROWS, WEIGHT, SUMS = 0, 1, slice(2, None)
"""The columns of `arrivals` and `outcomes`."""


class TableTally(NamedTuple):
    rows: int
    columns: Tallies
    evidence: Evidence
    arrivals: Floats
    """The rows that end at each node, and their weight. As in training, a row that a blank spreads
    counts by its share."""
    outcomes: Floats
    """The same for the rows that have a target. Then the weight of each class, and last of new
    ones; or the weighted sums of the target, less its training mean, and of the square of that."""
    scored: Tally | None
    """Of the rows that have a target."""
    times: pd.DataFrame | None
    """The sums of `_terms` at each time."""

    @property
    def worth(self) -> float:
        """What a row counts for in a test: under 1 if weights are uneven."""
        return self.evidence.sizes[0] / self.rows


def tally_table(model: Model, rows: Rows, times: "pd.Index[Any] | None") -> TableTally | None:
    """None if no row has any weight.

    `rows` has an array of weights. Its `y` is a pandas series that may have blanks, or None.
    """
    tree, schema, table = model.tree, model.tree.schema, open_table(rows.X)
    values = encode_for(schema, table, tree.features_used).values
    weights = rows.sample_weight
    if not len(kept := np.flatnonzero(weights)):
        return None
    columns, _ = tally_columns(tree, profiles_of(model), table, values, kept)
    X = EncodedTable(schema.columns, values, (), schema.named)
    known = kept[:0] if rows.y is None else kept[rows.y.notna().to_numpy()[kept]]
    scored, y = None, np.empty(0)
    if len(known):
        given = Rows(_some(X, known), rows.y.iloc[known], weights[known])
        try:
            scored = tally_rows(model, given, 1)
        except RowError as error:
            raise error.at(Row(int(known[error.row]))) from None
        y = encode_held_out(schema, given.y, None, None, len(known))[0]
    return TableTally(
        len(kept),
        columns,
        Evidence.of_rows(weights, None),
        _arrivals(tree, _some(X, kept), np.zeros(len(kept)), weights[kept])[:, :2],
        _outcomes(tree, _some(X, known), y, weights[known]),
        scored,
        None if times is None else sums_by_time(times, _terms(model, X, weights, known, y)),
    )


def merge_table_tallies(tallies: Sequence[TableTally | None]) -> TableTally | None:
    if not (parts := [tally for tally in tallies if tally is not None]):
        return None
    rows, columns, evidence, arrivals, outcomes, scored, times = zip(*parts, strict=True)
    return TableTally(
        sum(rows),
        add_tallies(columns),
        Evidence.merged(evidence),
        np.sum(arrivals, axis=0),
        np.sum(outcomes, axis=0),
        merge_tallies(scored),
        None if times[0] is None else add_sums(times),
    )


def centre_of(tree: Tree) -> float:
    """What a numeric target is measured from, so that its squares keep their precision."""
    return 0.0 if tree.schema.classes else float(tree.observed.value[0, 0])


def _some(X: EncodedTable, rows: Ints) -> EncodedTable:
    return X if len(rows) == len(X) else X.take(rows)


def _arrivals(tree: Tree, X: EncodedTable, y: Floats, weights: Floats, classes: int = 0) -> Floats:
    counts = np.zeros((len(tree.nodes), 2 + (classes or 1)))
    traversal = Traversal.of(tree.nodes, tree.table)
    count_arrivals(Matrix.of(np.asarray(X)), traversal, y, weights, classes > 0, counts)
    return counts


def _outcomes(tree: Tree, X: EncodedTable, y: Floats, weights: Floats) -> Floats:
    if classes := len(tree.schema.classes or ()):
        return _arrivals(tree, X, np.where(y == UNSEEN, classes, y), weights, classes + 1)
    y = y - centre_of(tree)
    return np.hstack([_arrivals(tree, X, y, weights), _arrivals(tree, X, y * y, weights)[:, SUMS]])


def _terms(
    model: Model, X: EncodedTable, weights: Floats, known: Ints, y: Floats
) -> dict[str, Floats]:
    """Each row's part in the sums of its period. The outcome is the target or the positive class;
    the loss is the absolute error, or 1 for a wrong class. The excess is the loss less what the
    row's segment had in training."""
    tree, place = model.tree, model.positive_class or 0
    ends, places, values, decided = answers(tree, X, 1)
    expected = tree.observed.value[ends, place]
    scored, gap, loss = np.zeros((3, len(X)))
    scored[known] = weights[known]
    if tree.schema.classes:
        gap[known], loss[known] = (y == place) - expected[known], decided[places[known]] != y
        usual = 1 - tree.observed.value[ends, tree.predicted_class[ends]]
    else:
        gap[known], loss[known] = y - expected[known], np.abs(y - values[places[known], 0])
        usual = np.sqrt(np.maximum(tree.impurity[ends], 0) * 2 / np.pi)  # as if errors were normal
    terms = {"rows": np.sign(weights), "weight": weights, "expected": weights * expected}
    terms |= {
        "scored rows": np.sign(scored),
        "scored": scored,
        "scored expected": scored * expected,
    }
    for name, term in (("gap", gap), ("loss", loss), ("excess", loss - usual)):
        terms |= {name: scored * term, f"{name} squared": scored * term * term}
    return terms
