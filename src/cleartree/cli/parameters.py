"""From the command line's options to a learner's parameters, and back again in its errors."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cleartree.errors import InputError

_OPTIONS = {
    "criterion": "--criterion",
    "max_depth": "--max-depth",
    "max_leaf_nodes": "--max-leaves",
    "min_samples_leaf": "--min-leaf",
    "min_cases": "--min-leaf",
    "ccp_alpha": "--ccp-alpha",
}
_PARAMETER = re.compile(rf"(?<![\w'\"])({'|'.join(_OPTIONS)})(?![\w'\"])")


def learner_parameters(
    algorithm: str,
    criterion: str | None,
    max_depth: int | None,
    max_leaves: int | None,
    min_leaf: int | None,
    ccp_alpha: str | None,
    no_prune: bool,
) -> dict[str, Any]:
    """The parameters that were asked for, by their estimator names."""
    if no_prune and ccp_alpha is not None:
        raise InputError("Give either --no-prune or --ccp-alpha, not both.")
    given: dict[str, Any] = {
        "criterion": criterion,
        "max_depth": max_depth,
        "max_leaf_nodes": max_leaves,
        "min_cases" if algorithm == "c45" else "min_samples_leaf": min_leaf,
        "ccp_alpha": _alpha(ccp_alpha),
    }
    if no_prune and algorithm != "id3":  # ID3 never prunes
        given |= {"prune": False} if algorithm == "c45" else {"ccp_alpha": 0.0}
    return {name: value for name, value in given.items() if value is not None}


@contextmanager
def naming_options() -> Iterator[None]:
    """Reword an error about a parameter with the option that the user typed."""
    try:
        yield
    except InputError as error:
        raise InputError(_PARAMETER.sub(lambda found: _OPTIONS[found[0]], str(error))) from None


def _alpha(text: str | None) -> float | str | None:
    if text is None or text in ("auto", "cv"):
        return text
    try:
        return float(text)
    except ValueError:
        raise InputError(f"--ccp-alpha must be a number, auto or cv, not {text!r}.") from None
