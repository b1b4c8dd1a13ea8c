"""From the command line's options to a fit's settings, and back again in its errors."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cleartree.cli import options
from cleartree.errors import InputError
from cleartree.io import ReadOptions
from cleartree.workflow.settings import FitSettings

_OPTIONS = {
    "criterion": "criterion",
    "max_depth": "max_depth",
    "max_leaf_nodes": "max_leaves",
    "min_samples_leaf": "min_leaf",
    "min_cases": "min_leaf",
    "ccp_alpha": "ccp_alpha",
}


def read_options(given: Mapping[str, Any], **more: Any) -> ReadOptions:
    """`given` holds a command's arguments by name."""
    same = ("sheet", "encoding", "delimiter", "decimal", "date_order", "missing", "header_row")
    lines = options.parse_lines(given["skip_rows"])
    return ReadOptions(**{name: given[name] for name in same}, skip_rows=lines, **more)


def fit_settings(given: Mapping[str, Any], **more: Any) -> FitSettings:
    """From the arguments that `fit` and `steps` share, by name."""
    target, drop = given["target"], given["drop"] or ()
    orders = options.parse_orders(given["order"] or [])
    as_text = [*(given["categorical"] or ()), *orders]
    limited = given["max_depth"] is not None or given["max_leaves"] is not None
    return FitSettings(
        target,
        given["algorithm"],
        _learner_parameters(given),
        given["task"],
        lookahead=given["algorithm"] == "cart" and limited and not given["no_lookahead"],
        drop=drop,
        keep=[*(given["keep"] or ()), *as_text],
        orders=orders,
        reading=read_options(given, categorical=as_text, unused=drop, target=target),
        class_names=options.parse_class_names(given["class_names"]),
        **more,
    )


def _learner_parameters(given: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that were asked for, by their estimator names."""
    algorithm, no_prune, ccp_alpha = given["algorithm"], given["no_prune"], given["ccp_alpha"]
    if no_prune and ccp_alpha is not None:
        raise InputError("Give either --no-prune or --ccp-alpha, not both.")
    asked: dict[str, Any] = {
        "criterion": given["criterion"],
        "max_depth": given["max_depth"],
        "max_leaf_nodes": given["max_leaves"],
        "min_cases" if algorithm == "c45" else "min_samples_leaf": given["min_leaf"],
        "ccp_alpha": _alpha(ccp_alpha),
    }
    if no_prune and algorithm != "id3":  # ID3 never prunes
        asked |= {"prune": False} if algorithm == "c45" else {"ccp_alpha": 0.0}
    return {name: value for name, value in asked.items() if value is not None}


@contextmanager
def naming_options() -> Iterator[None]:
    """Reword an error about a parameter with the option that the user typed."""
    try:
        yield
    except InputError as error:
        raise error.renamed(_OPTIONS) from None


def _alpha(text: str | None) -> float | str | None:
    if text is None or text in ("auto", "cv"):
        return text
    try:
        return float(text)
    except ValueError:
        raise InputError(f"--ccp-alpha must be a number, auto or cv, not {text!r}.") from None
