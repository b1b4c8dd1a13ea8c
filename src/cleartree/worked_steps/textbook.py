"""The textbook's quantities: entropy, Gini impurity, and the scores of a split on each column."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.containers import open_table
from cleartree.data.target import encode_target, encode_weights
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.kernels.records import SQUARED
from cleartree.learn.parameters import checked_parameters
from cleartree.learn.preparing import prepare
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE
from cleartree.tree.nodes import SPREAD
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import entropy_of
from cleartree.worked_steps.tracing.candidates import best_test
from cleartree.worked_steps.tracing.node_samples import NodeSamples, measure

_SCORES = ["gain", "split_info", "gain_ratio", "gini_index", "threshold"]


def entropy(y: Any, *, sample_weight: Any = None) -> float:
    """The entropy of these class labels in bits: 0 if all agree, 1 for an even mix of two."""
    return float(entropy_of(_class_shares(y, sample_weight)[None])[0])


def gini(y: Any, *, sample_weight: Any = None) -> float:
    """The Gini impurity of these class labels: 0 if all agree, 0.5 for an even mix of two."""
    shares = _class_shares(y, sample_weight)
    return float((shares * (1 - shares)).sum())


def split_scores(
    X: Any, y: Any, *, categorical_features: Any = "auto", sample_weight: Any = None
) -> pd.DataFrame:
    """For each column, its `gain`, `split_info`, `gain_ratio`, `gini_index` and `threshold`.

    Columns are typed as for ID3. Categories get a branch each. A number is cut where it gains
    most, and `threshold` is the midpoint there. Gain is that on the known rows times their share,
    split information counts blanks as one more branch, and the Gini index is of the known rows.
    """
    parameters = checked_parameters("id3", False, {"categorical_features": categorical_features})
    training = prepare(open_table(X), y, sample_weight, "id3", False, parameters, ALONE)
    names = pd.Index(training.schema.names, name="column")
    return pd.DataFrame([_scores(training, at) for at in range(len(names))], names, _SCORES)


def _scores(training: TrainingData, feature: int) -> tuple[Any, ...]:
    samples, values = NodeSamples.at_root(training), training.matrix.values[:, feature]
    known, column = ~np.isnan(values), training.schema.columns[feature]
    sides, gain, threshold = np.where(known, 0, SPREAD), 0.0, np.nan
    if found := best_test(training, samples, feature):
        gain, sides = found[0].gain, found[1]
        if column.kind is not Kind.NOMINAL:
            low, high = float(values[sides == 0].max()), float(values[sides == 1].min())
            threshold = _midpoint(column, low, high)
    elif column.kind is Kind.NOMINAL:  # with one class nothing is searched, but rows still part
        sides[known] = np.unique(values[known], return_inverse=True)[1]

    if not known.any():
        sides = np.zeros_like(sides)
    by_gini = training.with_params(criterion=SQUARED)
    taken = sides >= 0
    rows, _, fall = measure(by_gini, samples.only(taken), sides[taken])
    split_info = entropy(sides, sample_weight=samples.weights)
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


def _class_shares(y: Any, sample_weight: Any) -> Array:
    if isinstance(y, str) or not isinstance(y, Sized) or not len(y):
        raise InputError("y must be a list or a column of class labels, with at least one.")
    target = encode_target(y, len(y), regression=False)
    weights, _ = encode_weights(sample_weight, None, target)
    sums = np.bincount(target.values.astype(np.intp), weights)
    return np.asarray(sums / sums.sum())
