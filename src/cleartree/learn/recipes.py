"""ID3, C4.5 and CART as settings of the one grower."""

import math
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from cleartree.data.matching import column_positions
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.kernels.compile import Array, Record
from cleartree.kernels.records import COLUMN, ENTROPY, GROWTH_PARAMS, SQUARED
from cleartree.tree.schema import Kind, Schema

_C45_MANY_VALUES = 0.3
_NO_LIMIT = 1 << 40


def growth_params(
    algorithm: str,
    parameters: Mapping[str, Any],
    schema: Schema,
    n_rows: int,
    weight: float,
    y_unit: float,
) -> Record:
    """The `GROWTH_PARAMS` that an estimator's parameters mean, for rows of this total `weight`."""
    params = np.zeros(1, GROWTH_PARAMS)[0]
    params["n_classes"] = len(schema.classes or ())
    squared = parameters.get("criterion") in ("gini", "squared_error")
    params["criterion"] = SQUARED if squared else ENTROPY
    params["max_depth"] = min(parameters["max_depth"] or _NO_LIMIT, _NO_LIMIT)
    params["max_features"] = count_features(parameters.get("max_features"), len(schema.columns))
    if algorithm == "c45":
        params["gain_ratio"], params["min_weight"] = True, parameters["min_cases"]
        return params
    params["one_level"] = parameters.get("max_leaf_nodes") is not None
    params["min_rows"] = min_rows = _count_rows(parameters["min_samples_leaf"], n_rows)
    min_split_rows = _count_rows(parameters["min_samples_split"], n_rows)
    params["min_split_rows"] = max(min_split_rows, 2 * min_rows)
    params["min_weight"] = parameters.get("min_weight_fraction_leaf", 0) * weight * (1 - 1e-12)
    params["min_gain"] = parameters["min_impurity_decrease"] * weight / y_unit / y_unit
    return params


def describe_columns(
    algorithm: str, parameters: Mapping[str, Any], schema: Schema, weight: float
) -> Array:
    """The `COLUMN` record of each column, for rows of this total `weight`."""
    columns = np.zeros(len(schema.columns), COLUMN)
    columns["whole"] = [column.whole for column in schema.columns]
    if not schema.all_numbers:
        columns["nominal"] = nominal = [column.kind is Kind.NOMINAL for column in schema.columns]
        columns["clock"] = [column.kind is Kind.DATETIME for column in schema.columns]
        columns["discrete"] = [one.kind in (Kind.DATE, Kind.ORDERED) for one in schema.columns]
        sizes = np.array([len(column.categories) for column in schema.columns]) * nominal
        if algorithm == "c45":
            many = sizes >= max(_C45_MANY_VALUES * weight - 1e-6, 1)
            columns["many_valued"] = many & ~many.all()
        elif parameters.get("many_categories"):
            columns["many_valued"] = sizes > parameters["many_categories"]
    if parameters.get("monotonic_cst") is not None:
        columns["direction"] = _directions(parameters["monotonic_cst"], schema)
    return columns


def _count_rows(given: float, n_rows: int) -> int:
    return min(int(given), _NO_LIMIT) if isinstance(given, Integral) else math.ceil(given * n_rows)


def count_features(given: Any, n_columns: int) -> int:
    """How many columns `max_features` stands for."""
    if given is None or isinstance(given, Integral):
        return min(int(given or n_columns), n_columns)
    if isinstance(given, str):
        return max(int(math.sqrt(n_columns) if given == "sqrt" else math.log2(n_columns)), 1)
    return max(int(given * n_columns), 1)


def _directions(given: Any, schema: Schema) -> list[int]:
    directions = [0] * len(schema.columns)
    if isinstance(given, Mapping):
        for name, direction in given.items():
            [place] = column_positions([name], schema.names, "monotonic_cst")
            directions[place] = direction
    elif len(given) == len(directions):
        directions = list(given)
    else:
        raise InputError(f"monotonic_cst needs a value for each of the {len(directions)} columns.")
    if not all(np.isscalar(direction) and direction in (-1, 0, 1) for direction in directions):
        raise InputError(f"monotonic_cst may hold only -1, 0 and 1, not {given!r}.")
    if any(directions) and len(schema.classes or ()) > 2:
        raise InputError("monotonic_cst works for regression and two classes, not for more.")
    for column, direction in zip(schema.columns, directions, strict=True):
        if direction and column.kind is Kind.NOMINAL:
            raise InputError(f"monotonic_cst: column {quoted(column.name)} has no order.")
    return directions
