"""From the user's table, target and weights to a `TrainingData`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cleartree.data.containers import Table
from cleartree.data.encode import encode_table
from cleartree.data.target import encode_target, encode_weights
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix, strike_fractional
from cleartree.learn.recipes import describe_columns, growth_params
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import Workers
from cleartree.tree.schema import Column, Kind, Schema

_NO_WEIGHTS = np.empty(0)
_LIGHTEST = 1e-100
"""Lighter rows, against the heaviest, count as this light, so that squares stay above zero."""
_LEAST_RANGE = 1e-140


def prepare(
    table: Table,
    y: Any,
    sample_weight: Any,
    algorithm: str,
    regression: bool,
    parameters: Mapping[str, Any],
    workers: Workers,
) -> TrainingData:
    target = encode_target(y, table.n_rows, regression=regression)
    weights, by_class = encode_weights(
        sample_weight, parameters["class_weight"], target, as_rows=algorithm == "c45"
    )
    kept = None if weights is None or weights.all() else np.flatnonzero(weights)
    columns, matrix, _ = encode_table(
        table,
        parameters["categorical_features"],
        few_values=algorithm == "id3",
        rows=kept,
        mapper=workers.map,
    )
    if algorithm != "c45":  # whose thresholds are training values, not midpoints
        columns = _mark_whole_numbers(columns, matrix, workers)
    schema = Schema(columns, target.classes, target.name, named=table.names is not None)
    values = target.values
    if weights is not None and kept is not None:
        values, weights = values[kept], weights[kept]
    weights, weight_unit = _rescale_weights(weights, algorithm)
    y_unit = _y_unit(values) if regression else 1.0
    weight = float(weights.sum()) if len(weights) else matrix.n_rows
    params = growth_params(algorithm, parameters, schema, matrix.n_rows, weight, y_unit)
    params["declared_classes"] = target.declared_classes
    return TrainingData(
        schema=schema,
        matrix=matrix,
        y=values if y_unit == 1 else values / y_unit,
        weights=weights,
        sample_weighted=sample_weight is not None,
        class_weights=by_class,
        columns=describe_columns(algorithm, parameters, schema, weight),
        params=params,
        multiway=None if algorithm == "cart" else True,
        workers=workers,
        most_categories=max(len(column.categories) for column in columns),
        seed=_seed(parameters.get("random_state")),
        max_leaves=parameters.get("max_leaf_nodes"),
        weight_unit=weight_unit,
        y_unit=y_unit,
        kept=kept,
    )


def _mark_whole_numbers(
    columns: tuple[Column, ...], matrix: Matrix, workers: Workers
) -> tuple[Column, ...]:
    whole, size = np.array([column.kind is Kind.NUMBER for column in columns]), 1 << 16

    def check(start: int) -> None:
        strike_fractional(matrix, start, min(start + size, matrix.n_rows), whole)

    check(0)
    if whole.any():
        workers.map(check, range(size, matrix.n_rows, size))
    pairs = zip(columns, whole.tolist(), strict=True)
    return tuple(replace(column, whole=True) if flag else column for column, flag in pairs)


def _rescale_weights(weights: Array | None, algorithm: str) -> tuple[Array, float]:
    """Weights near one, and their unit. In C4.5 a weight is a number of rows, so it stays."""
    if weights is None:
        return _NO_WEIGHTS, 1.0
    if algorithm == "c45":
        return weights, 1.0
    heaviest = float(weights.max())
    if weights.min() == heaviest:
        return _NO_WEIGHTS, heaviest
    unit = 1.0 if 1 <= heaviest <= 1024 else _power_of_two(heaviest)
    return in_unit(weights, unit), unit


def in_unit(weights: Array, unit: float) -> Array:
    return np.maximum(weights / unit, _LIGHTEST)


def _y_unit(y: Array) -> float:
    low, high = float(y.min()), float(y.max())
    if 0 < high - low < _LEAST_RANGE:
        raise InputError(
            f"The target's values differ by under {_LEAST_RANGE:g}, so their squared errors would "
            "round to zero. Scale them up."
        )
    largest = max(high, -low)
    return 1.0 if largest == 0 or 1e-30 < largest < 1e30 else _power_of_two(largest)


def _power_of_two(number: float) -> float:
    """The one just below; dividing by it rounds nothing."""
    return math.ldexp(1.0, math.frexp(number)[1] - 1)


def _seed(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(1 << 31))
    return int(random_state or 0) % (1 << 63)
