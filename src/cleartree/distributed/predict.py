"""What a fitted tree says about the rows of a Dask table, lazily and partition by partition."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from cleartree.distributed.partitions import as_frame, constant
from cleartree.kernels.compile import Array
from cleartree.tree.tree import Tree

Answer = Callable[[Tree, Any, int | None], Array]


def answer_lazily(answer: Answer, tree: Tree, X: Any, name: str) -> Any:
    """A Series called `name` with X's index or, for class shares, a DataFrame."""
    X, work = as_frame(X), partial(_answer, answer, name)
    # Trying it on no rows finds missing columns now, and gives the result's type.
    meta = work(X._meta, tree)
    return X.map_partitions(work, constant(tree), meta=meta, enforce_metadata=False)


def _answer(answer: Answer, name: str, X: pd.DataFrame, tree: Tree) -> Any:
    found = answer(tree, X, 1)
    if found.ndim == 2:
        return pd.DataFrame(found, X.index, tree.schema.class_array)
    return pd.Series(found, X.index, found.dtype, name)
