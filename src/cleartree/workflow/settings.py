"""The options of `fit_table`, checked and grouped by the step that reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from pandas.api.types import is_list_like

from cleartree.errors import InputError, Keyword
from cleartree.io import ReadOptions
from cleartree.learn.parameters import checked_parameters
from cleartree.text import check_language

DEFAULT_TEST = 0.2
KEYWORDS = {"max_leaf_nodes": "max_leaves", "min_samples_leaf": "min_leaf", "min_cases": "min_leaf"}
"""What `fit_table` calls the estimators' parameters, where that differs."""


@dataclass(frozen=True)
class FitSettings:
    target: str
    algorithm: str
    parameters: dict[str, Any]
    """Those that were asked for, by their estimator names."""
    task: str | None
    lookahead: bool
    """Whether to look ahead, unless the table is large."""
    drop: list[str]
    keep: list[str]
    """Columns to use even if they look like identifiers."""
    named_columns: dict[str, str]
    """Those of "group", "time" and "weight" that were given."""
    test_from: Any
    orders: dict[str, list[Any]]
    shares: dict[str, float]
    """The share of the table's rows in "test" and in "validation", where it is not 0."""
    seed: int
    reading: ReadOptions
    lang: str

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "FitSettings":
        """`given` holds every argument of `fit_table` by name."""
        target, algorithm, seed = str(given["target"]), given["algorithm"], given["seed"]
        check_language(given["lang"])
        if given["task"] not in (None, "classification", "regression"):
            raise InputError(Keyword("task"), " must be classification or regression.")
        if not isinstance(seed, Integral) or seed < 0:
            raise InputError(Keyword("seed"), f" must be 0 or more, not {seed!r}.")
        order = given["order"] or {}
        if not isinstance(order, Mapping) or not all(map(is_list_like, order.values())):
            raise InputError(Keyword("order"), " must be a dict from a column to a list of values.")
        if not (given["progress"] is None or callable(given["progress"])):
            raise InputError(Keyword("progress"), " must be a function of one number.")
        orders = {str(name): list(values) for name, values in order.items()}
        drop, as_text = _names(given["drop"]), [*_names(given["categorical"]), *orders]
        reading = {"categorical": as_text, "unused": drop, "target": target}
        limited = given["max_depth"] is not None or given["max_leaves"] is not None
        return cls(
            target,
            algorithm,
            _learner_parameters(given),
            given["task"],
            algorithm == "cart" and limited and not given["no_lookahead"],
            drop,
            _names(given["keep"]),
            _named_columns(given),
            given["test_from"],
            orders,
            _shares(given["test"], given["validation"], given["test_file"] is not None),
            int(seed),
            ReadOptions.among({**given, **reading}),
            given["lang"],
        )


def _names(given: Any) -> list[str]:
    return [*map(str, given)] if is_list_like(given) else [] if given is None else [str(given)]


def _named_columns(given: Mapping[str, Any]) -> dict[str, str]:
    named = {role: given[role] for role in ("group", "time", "weight") if given[role] is not None}
    for role, name in named.items():
        if is_list_like(name):
            raise InputError(Keyword(role), " takes the name of one column.")
    if given["test_from"] is not None:
        if "time" not in named:
            raise InputError(Keyword("test_from"), " needs ", Keyword("time"), ".")
        for other in ("test", "test_file"):
            if given[other] is not None:
                both = Keyword("test_from"), " or ", Keyword(other)
                raise InputError("Give either ", *both, ", not both.")
    return {role: str(name) for role, name in named.items()}


def _learner_parameters(given: Mapping[str, Any]) -> dict[str, Any]:
    algorithm, no_prune, alpha = given["algorithm"], given["no_prune"], given["ccp_alpha"]
    pruning = Keyword("no_prune"), " or ", Keyword("ccp_alpha")
    if no_prune and alpha is not None:
        raise InputError("Give either ", *pruning, ", not both.")
    if given["validation"] and (no_prune or alpha is not None):
        raise InputError(Keyword("validation"), " picks the size, so don't give ", *pruning, ".")
    names = ["criterion", "max_depth", "max_leaf_nodes", "ccp_alpha"]
    names.append("min_cases" if algorithm == "c45" else "min_samples_leaf")
    asked = {
        name: value for name in names if (value := given[KEYWORDS.get(name, name)]) is not None
    }
    if no_prune and algorithm != "id3":  # ID3 never prunes
        asked |= {"prune": False} if algorithm == "c45" else {"ccp_alpha": 0.0}
    # Reading may take minutes, so a mistyped option is refused first.
    checked_parameters(algorithm, given["criterion"] == "squared_error", asked)
    return asked


def _shares(test: Any, validation: Any, has_test_file: bool) -> dict[str, float]:
    default = 0.0 if has_test_file else DEFAULT_TEST
    shares = {"test": default if test is None else test, "validation": validation}
    for part, share in shares.items():
        if not isinstance(share, Real) or not 0 <= float(share) < 1:
            raise InputError(
                Keyword(part), f" is a share from 0 to below 1, such as 0.2, not {share!r}."
            )
    if sum(shares.values()) >= 1:
        both = Keyword("test"), " and ", Keyword("validation")
        raise InputError(*both, " together leave no rows for training.")
    if test and has_test_file:
        raise InputError(
            "Give either ", Keyword("test"), " or ", Keyword("test_file"), ", not both."
        )
    return {part: float(share) for part, share in shares.items() if share}
