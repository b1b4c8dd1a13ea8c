"""An estimator from a tree that was written by hand."""

from collections.abc import Iterable
from typing import Any

from cleartree.estimators.base import TreeEstimator
from cleartree.estimators.saving import as_estimator
from cleartree.export.dict_reader import read_dict


def from_dict(
    tree: Any, feature_names: Iterable[Any] | None = None, *, task: str | None = None
) -> TreeEstimator:
    """A fitted estimator from `{column: {branch: subtree or prediction}}`, as `export_dict` writes.

    `feature_names` lists the columns of a row that is a list; a table is matched by name.
    `task` is "classification" or "regression". By default the predictions are classes, unless
    they are floats with fractions or with over ten values. Each leaf weighs 1.
    """
    return as_estimator(read_dict(tree, feature_names, task))
