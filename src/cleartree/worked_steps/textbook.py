"""The textbook's quantities: entropy, Gini impurity, and the scores of a split on each column."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.containers import open_table
from cleartree.errors import InputError
from cleartree.kernels.records import SQUARED
from cleartree.learn.parameters import checked_parameters
from cleartree.learn.preparing import prepare
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE
from cleartree.tree.nodes import SPREAD
from cleartree.tree.schema import Column, Kind
from cleartree.worked_steps.tracing.candidates import best_test
from cleartree.worked_steps.tracing.stumps import NodeSamples, measure, sides_of

_SCORES = ["gain", "split_info", "gain_ratio", "gini_index", "threshold"]


def entropy(y: Any, *, sample_weight: Any = None) -> float:
    """The entropy of these class labels in bits: 0 if all agree, 1 for an even mix of two."""
    return _impurity(_of_labels(y, sample_weight))


def gini(y: Any, *, sample_weight: Any = None) -> float:
    """The Gini impurity of these class labels: 0 if all agree, 0.5 for an even mix of two."""
    return _impurity(_of_labels(y, sample_weight).with_params(criterion=SQUARED))


def split_scores(
    X: Any, y: Any, *, categorical_features: Any = "auto", sample_weight: Any = None
) -> pd.DataFrame:
    """For each column, its `gain`, `split_info`, `gain_ratio`, `gini_index` and `threshold`.

    Columns are typed as for ID3. Categories get a branch each. A number is cut where it gains
    most, and `threshold` is the midpoint there. Gain is that on the known rows times their share,
    split information counts blanks as one more branch, and the Gini index is of the known rows.
    """
    training = _as_for_id3(X, y, sample_weight, categorical_features)
    names = pd.Index(training.schema.names, name="column")
    return pd.DataFrame([_scores(training, at) for at in range(len(names))], names, _SCORES)


def _scores(training: TrainingData, feature: int) -> tuple[Any, ...]:
    reached, values = NodeSamples.at_root(training), training.matrix.values[:, feature]
    known, column = ~np.isnan(values), training.schema.columns[feature]
    sides, gain, threshold = np.where(known, 0, SPREAD), 0.0, np.nan
    if test := best_test(training, reached, feature):
        sides, gain = sides_of(test.conditions, values), test.gain
    elif column.kind is Kind.NOMINAL:  # with one class nothing is searched, but rows still part
        sides[known] = np.unique(values[known], return_inverse=True)[1]
    if test and column.kind is not Kind.NOMINAL:
        low, high = float(values[sides == 0].max()), float(values[sides == 1].min())
        threshold = _midpoint(column, low, high)

    if not known.any():
        sides = np.zeros_like(sides)
    by_gini = training.with_params(criterion=SQUARED)
    taken = sides != SPREAD
    rows, _, fall = measure(by_gini, reached.only(taken), sides[taken])
    split_info = entropy(sides, sample_weight=reached.weights)
    ratio = gain / split_info if split_info else 0.0
    return gain, split_info, ratio, max(rows.impurity - fall, 0.0), threshold


def _midpoint(column: Column, low: float, high: float) -> Any:
    """For ordered categories, the last one below the cut."""
    if column.kind is Kind.ORDERED:
        return column.categories[int(low)]
    middle = low / 2 + high / 2
    if column.kind is not Kind.NUMBER:
        return column.moment(middle)
    # Halving leaves noise in the last digit, as in 0.38150000000000006.
    return next((one for one in (float(f"{middle:.15g}"), middle) if low < one < high), low)


def _impurity(training: TrainingData) -> float:
    return measure(training, NodeSamples.at_root(training))[0].impurity


def _of_labels(y: Any, sample_weight: Any) -> TrainingData:
    if isinstance(y, str) or not isinstance(y, Sized) or not len(y):
        raise InputError("y must be a list or a column of class labels, with at least one.")
    return _as_for_id3(np.zeros((len(y), 1)), y, sample_weight, [])


def _as_for_id3(X: Any, y: Any, sample_weight: Any, categorical: Any) -> TrainingData:
    parameters = checked_parameters("id3", False, {"categorical_features": categorical})
    return prepare(open_table(X), y, sample_weight, "id3", False, parameters, ALONE)
