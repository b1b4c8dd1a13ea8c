"""The parameters of each algorithm: their defaults, and the values that they may take."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from cleartree.errors import InputError, Keyword
from cleartree.tree.model import ALGORITHMS

_COMMON = {"max_depth": None, "class_weight": None, "categorical_features": "auto", "n_jobs": -1}
_STOPPING = {
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "min_weight_fraction_leaf": 0.0,
    "min_impurity_decrease": 0.0,
}
DEFAULTS: dict[str, dict[str, Any]] = {
    "id3": _COMMON | _STOPPING,
    "c45": _COMMON | {"prune": True, "confidence": 0.25, "min_cases": 2, "subtree_raising": True},
    "cart": _COMMON
    | _STOPPING
    | {
        "criterion": "gini",
        "splitter": "best",
        "max_features": None,
        "random_state": None,
        "max_leaf_nodes": None,
        "ccp_alpha": "auto",
        "cv": None,
        "monotonic_cst": None,
        "many_categories": 32,
        "lookahead": False,
    },
}


def _whole(value: Any, least: float) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and value >= least  # type: ignore[operator]


def _number(value: Any, least: float, most: float = math.inf) -> bool:
    real = isinstance(value, Real) and not isinstance(value, bool)
    return real and least <= value <= most and math.isfinite(value)


def _share(value: Any) -> bool:
    return not isinstance(value, Integral) and _number(value, 0, 1) and value > 0


def _word(value: Any, *words: str) -> bool:
    return isinstance(value, str) and value in words


def _flat_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 1


_FLAG = ("True or False", lambda v: isinstance(v, bool | np.bool_))
_FROM_TWO = ("None or a whole number from 2 up", lambda v: v is None or _whole(v, 2))
_ALLOWED: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "max_depth": ("None or a whole number from 1 up", lambda v: v is None or _whole(v, 1)),
    "max_leaf_nodes": _FROM_TWO,
    "many_categories": _FROM_TWO,
    "min_samples_split": (
        "a whole number from 2 up or a share in (0, 1]",
        lambda v: _whole(v, 2) or _share(v),
    ),
    "min_samples_leaf": (
        "a whole number from 1 up or a share in (0, 1)",
        lambda v: _whole(v, 1) or (_share(v) and v < 1),
    ),
    "min_weight_fraction_leaf": ("a number from 0 to 0.5", lambda v: _number(v, 0, 0.5)),
    "min_impurity_decrease": ("a number from 0 up", lambda v: _number(v, 0)),
    "max_features": (
        'None, "sqrt", "log2", a whole number from 1 up or a share in (0, 1]',
        lambda v: v is None or _word(v, "sqrt", "log2") or _whole(v, 1) or _share(v),
    ),
    "splitter": ('"best"', lambda v: _word(v, "best")),
    "random_state": (
        "None, a whole number from 0 up or a NumPy RandomState",
        lambda v: v is None or _whole(v, 0) or isinstance(v, np.random.RandomState),
    ),
    "ccp_alpha": (
        '"auto", "cv" or a number from 0 up',
        lambda v: _word(v, "auto", "cv") or _number(v, 0),
    ),
    "cv": (
        "None, a number of folds from 2 up, a splitter or a list of (train, test) rows",
        lambda v: (
            v is None
            or _whole(v, 2)
            or (not isinstance(v, str | type) and (hasattr(v, "split") or hasattr(v, "__iter__")))
        ),
    ),
    "class_weight": (
        'None, "balanced" or a dict from class to weight',
        lambda v: v is None or _word(v, "balanced") or isinstance(v, Mapping),
    ),
    "monotonic_cst": (
        "None, a list with -1, 0 or 1 for each column, or a dict from column to one of those",
        lambda v: v is None or isinstance(v, Mapping | list | tuple) or _flat_array(v),
    ),
    "n_jobs": (
        "None or a whole number other than 0",
        lambda v: v is None or (_whole(v, -math.inf) and v != 0),
    ),
    "lookahead": _FLAG,
    "prune": _FLAG,
    "subtree_raising": _FLAG,
    "confidence": ("above 0 and at most 0.5", lambda v: _number(v, 1e-300, 0.5)),
    "min_cases": ("a number above 0", lambda v: _number(v, 1e-300)),
}


def checked_parameters(
    algorithm: str, regression: bool, given: Mapping[str, Any]
) -> dict[str, Any]:
    """All the algorithm's parameters, with defaults for those not given."""
    if algorithm not in DEFAULTS:
        raise InputError(f"The algorithm must be cart, c45 or id3, not {algorithm!r}.")
    if regression and algorithm != "cart":
        raise InputError(f"{ALGORITHMS[algorithm]} predicts classes only; use CART for a number.")
    defaults = DEFAULTS[algorithm] | ({"criterion": "squared_error"} if regression else {})
    criteria = ("squared_error",) if regression else ("gini", "entropy", "log_loss")
    for name, value in given.items():
        if name not in defaults or (regression and name == "class_weight"):
            raise InputError(
                f"{ALGORITHMS[algorithm]} has no parameter ", Keyword(name), " for this task."
            )
        if name == "criterion" and not _word(value, *criteria):
            raise InputError(
                Keyword(name), f" must be {' or '.join(map(repr, criteria))}, not {value!r}."
            )
        if value is not defaults[name] and name in _ALLOWED and not _ALLOWED[name][1](value):
            raise InputError(Keyword(name), f" must be {_ALLOWED[name][0]}, not {value!r}.")
    return defaults | dict(given)


def fixed_alpha(parameters: Mapping[str, Any]) -> float:
    """`ccp_alpha` if it is a number, else 0."""
    alpha = parameters.get("ccp_alpha", 0)
    return 0.0 if isinstance(alpha, str) else float(alpha)
