"""What a fitted tree says about the rows of a Dask table, lazily and partition by partition."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from cleartree.distributed.partitions import as_frame, constant
from cleartree.kernels.compile import Array
from cleartree.tree.model import Model

Answer = Callable[[Model, Any, int | None], Array]


def answer_lazily(answer: Answer, model: Model, X: Any, name: str) -> Any:
    """A Series called `name` with X's index or, for class shares, a DataFrame."""
    X, work = as_frame(X), partial(_answer, answer, name)
    # Trying it on no rows finds missing columns now, and gives the result's type.
    meta = work(X._meta, model)
    return X.map_partitions(work, constant(model), meta=meta, enforce_metadata=False)


def _answer(answer: Answer, name: str, X: pd.DataFrame, model: Model) -> Any:
    found = answer(model, X, 1)
    if found.ndim == 2:
        return pd.DataFrame(found, X.index, model.tree.schema.class_array)
    return pd.Series(found, X.index, found.dtype, name)
