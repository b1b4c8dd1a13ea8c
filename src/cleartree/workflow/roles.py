"""What a table's columns are for: which is the target, of what kind, and which are features."""

import numpy as np
import pandas as pd

from cleartree.data.names import find_name, find_names, listed, quoted, unknown_name
from cleartree.errors import InputError, Row, RowError
from cleartree.reporting.notes import DataNote
from cleartree.workflow.holdout import FEWEST_ROWS
from cleartree.workflow.identifiers import identifier_reason
from cleartree.workflow.settings import FitSettings

MOST_NUMBERED_CLASSES = 10
DROPPED = DataNote("dropped")


def column_named(name: str, table: pd.DataFrame) -> str:
    names = list(table.columns)
    found = find_name(name, names)
    if found is None:
        raise InputError(unknown_name(name, names))
    return found


def is_regression(y: pd.Series, settings: FitSettings, rows: int | None = None) -> bool:
    """Whether to predict the target, which has no blanks, as a number rather than a class.

    With a number of `rows`, `y` need only hold each of their values once.
    """
    name, rows = quoted(y.name), rows or len(y)
    criterion = settings.parameters.get("criterion")
    if y.dtype.kind not in "iuf":
        if settings.task == "regression":
            raise InputError(f"Regression needs a target of numbers, which {name} is not.")
        if settings.task is None and rows >= FEWEST_ROWS and y.nunique() > 0.8 * rows:
            raise InputError(
                f"The target {name} has {y.nunique():,} different values in {rows:,} rows, too "
                "many to learn as classes. Group them, or turn dates into numbers such as days "
                "waited. --task classification takes each value as a class anyway."
            )
        return False

    numbers = y.to_numpy(np.float64)
    if np.isinf(numbers).any():
        raise RowError(
            f"The target {name} is infinite in ", Row(int(np.isinf(numbers).argmax())), "."
        )
    whole = bool((numbers == np.floor(numbers)).all())
    if settings.task is not None:
        regression = settings.task == "regression"
    elif criterion is not None:
        regression = criterion == "squared_error"
    elif whole and settings.algorithm != "cart":
        regression = False
    else:
        few = min(MOST_NUMBERED_CLASSES, rows // 2) if whole else 0
        regression = len(np.unique(numbers)) > max(few, 2)
    if regression and settings.algorithm != "cart":
        raise InputError(
            f"Only CART predicts numbers such as {name}. Use --algorithm cart, or "
            "--task classification to take each value as a class."
        )
    return regression


def choose_features(
    table: pd.DataFrame, target: str, settings: FitSettings
) -> tuple[list[str], dict[str, DataNote]]:
    """The columns to learn from, and why each other one is left out."""
    names = list(table.columns)
    dropped, kept = find_names(settings.drop, names), find_names(settings.keep, names)
    if target in dropped:
        raise InputError(f"{quoted(target)} is the target, so it can't be dropped.")
    if both := [name for name in dropped if name in kept]:
        raise InputError(f"--drop names {listed(both)}, which another option asks to use.")
    offered = [name for name in names if name != target and name not in dropped]
    identifiers = {
        name: reason
        for name in offered
        if name not in kept and (reason := identifier_reason(table[name], len(offered) == 1))
    }
    features = [name for name in offered if name not in identifiers]
    if not features:
        advice = f" Identifiers are left out ({listed([*identifiers])}) unless --keep names them."
        raise InputError(
            f"There is no column to predict {quoted(target)} from.{advice if identifiers else ''}"
        )
    return features, identifiers | dict.fromkeys(dropped, DROPPED)
