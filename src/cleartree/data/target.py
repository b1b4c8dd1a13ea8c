"""The target and the weights as checked arrays of floats."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from pandas.api.types import infer_dtype

from cleartree.data.containers import open_table
from cleartree.data.labels import categorise, codes_among
from cleartree.data.names import listed, quoted
from cleartree.data.quantities import as_numbers, refuse
from cleartree.data.raw import Raw, raw_column
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.tree.schema import UNSEEN, Label, Schema

_LARGEST_TARGET = 1e150
"""Squares of anything larger overflow."""
_WHOLE_SHARE = 1.001
"""One, with room for rounding."""


@dataclass(frozen=True)
class Target:
    values: Array
    """The number, or the position in `classes`."""
    classes: tuple[Label, ...] | None
    name: str | None
    declared_classes: int


def encode_target(y: Any, n_rows: int, *, regression: bool) -> Target:
    if y is None:
        raise InputError("A tree requires y to be passed, but the target y is None.")
    raw, name = _one_column(y, n_rows, "y")
    what = f"the target {quoted(name) if name else 'y'}"
    if regression:
        values, classes = as_numbers(raw, what).astype(np.float64), None
    else:
        floats = infer_dtype(raw.values if raw.labels is None else raw.labels) == "floating"
        values, classes = categorise(raw, keep_declared=False, keep_floats=floats)
    if np.isnan(values).any():
        refuse(np.isnan(values), what, "a blank (NaN)", "Leave such rows out.")
    if classes is None:
        if n_rows and max(values.max(), -values.min()) > _LARGEST_TARGET:
            refuse(np.abs(values) > _LARGEST_TARGET, what, "a value beyond 1e150", "Scale it down.")
        return Target(values, None, name, 0)
    if floats:
        as_numbers(raw, what)  # refuses infinities
    if not raw.declared and any(isinstance(label, float) and label % 1 for label in classes):
        raise InputError(
            f"Unknown label type: continuous; {what} has fractions, which suits "
            "regression (CARTRegressor); if they are classes, make them text."
        )
    return Target(values, classes, name, len(raw.labels) if raw.declared else len(classes))  # type: ignore[arg-type]


def encode_weights(
    sample_weight: Any, class_weight: Any, target: Target, *, as_rows: bool = False
) -> tuple[Array | None, Array | None]:
    """Each row's weight times its class's, or None if there are neither; and each class's.

    With `as_rows`, sample weights that are shares of one, as in boosting, become numbers of rows.
    """
    weights = by_class = None
    if sample_weight is not None:
        weights = read_weights(sample_weight, len(target.values))
        if as_rows and 0 < weights.max(initial=0) <= 1 and weights.sum() < _WHOLE_SHARE:
            weights = weights / weights.sum() * np.count_nonzero(weights)
    if class_weight is not None and target.classes:
        labels = target.values.astype(np.intp)
        by_class = class_weights(class_weight, target.classes, labels, weights)[
            : len(target.classes)
        ]
        weights = by_class[labels] if weights is None else weights * by_class[labels]
    if weights is not None:
        check_total_weight(weights)
    return weights, by_class


def read_weights(sample_weight: Any, n_rows: int, what: str = "the sample_weight") -> Array:
    """They may all be zero, as in one partition of a table."""
    given = np.full(n_rows, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = as_numbers(_one_column(given, n_rows, "sample_weight")[0], what).astype(np.float64)
    if not (weights >= 0).all():
        refuse(~(weights >= 0), what, "a negative or blank (NaN) weight", "Use 0 or more.")
    return weights


def check_total_weight(weights: Array) -> None:
    with np.errstate(over="ignore"):
        total = weights.sum()
    if total == 0:
        raise InputError("Every weight is zero (sample_weight, class_weight), from row 0 on.")
    if not np.isfinite(total):
        raise InputError("The sample_weight values add up to more than a float can hold.")


def encode_held_out(
    schema: Schema, y: Any, sample_weight: Any, class_weight: Any, n_rows: int
) -> tuple[Array, Array | None]:
    """The target in a fitted tree's encoding, with `UNSEEN` for a new class, and the weights."""
    target = encode_target(y, n_rows, regression=schema.classes is None)
    if schema.classes is None or target.classes is None:
        return target.values, encode_weights(sample_weight, None, target)[0]
    if isinstance(class_weight, Mapping):  # it may name classes that these rows lack
        by_class = class_weights(class_weight, schema.classes, target.values, None)
        own = by_class[codes_among(schema.classes, target.classes)]
        class_weight = dict(zip(target.classes, own.tolist(), strict=True))
    weights, _ = encode_weights(sample_weight, class_weight, target)
    codes = np.array(codes_among(schema.classes, target.classes), np.float64)
    return codes[target.values.astype(np.intp)], weights


def class_weights(
    given: Any, classes: tuple[Label, ...], labels: Array, weights: Array | None
) -> Array:
    if not isinstance(given, Mapping):  # "balanced"
        totals = np.bincount(labels, weights, len(classes))
        even = totals.sum() / np.count_nonzero(totals)
        return np.asarray(even / np.where(totals > 0, totals, np.inf))
    codes = codes_among(classes, given)
    # A class may be absent from one fold, so a stray key is a slip only if a class goes unnamed.
    if UNSEEN in codes and len(set(codes) - {UNSEEN}) < len(classes):
        stray = list(given)[codes.index(UNSEEN)]
        raise InputError(f"class_weight names {stray!r}, but the classes are {listed(classes)}.")
    if not all(isinstance(one, Real) and 0 <= float(one) < np.inf for one in given.values()):
        raise InputError(f"class_weight must hold numbers from 0 up, not {given!r}.")
    found = np.ones(len(classes) + 1)
    found[codes] = list(given.values())
    found[UNSEEN] = 1.0
    return found


def _one_column(values: Any, n_rows: int, parameter: str) -> tuple[Raw, str | None]:
    if hasattr(values, "toarray"):
        raise InputError(f"Sparse input is not supported: pass {parameter} as a plain array.")
    if not hasattr(values, "shape") and not hasattr(values, "null_count"):
        values = np.asarray(values, object if isinstance(values, list | tuple) else None)
    shape: tuple[int, ...] = values.shape if hasattr(values, "shape") else (len(values),)
    if len(shape) == 2 and shape[1] == 1:
        values = open_table(values).column(0)
    elif not shape:
        raise InputError(f"{parameter} should be a 1d array, with a value for each row of X.")
    elif len(shape) != 1:
        advice = " Multi-output targets are not supported: fit one tree for each."
        raise InputError(
            f"{parameter} should be a 1d array, but its shape is {shape}."
            + (advice if parameter == "y" else "")
        )
    if len(values) != n_rows:
        raise InputError(
            f"Inconsistent numbers of samples: {n_rows} in X and {len(values)} in {parameter}."
        )
    name = getattr(values, "name", None)
    return raw_column(values, parameter), name if isinstance(name, str) and name else None
