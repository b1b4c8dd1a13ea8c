"""Running a function on every partition of a table, and bringing the results together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import dask
import dask.dataframe as dd
import joblib
import pandas as pd
import pyarrow as pa

from cleartree.cluster.scheduler import has_cluster, scratch_folder, writing
from cleartree.data.containers import is_dask
from cleartree.errors import InputError, InputTypeError, RowError

_MERGED_AT_ONCE = 4


class Rows(NamedTuple):
    """One partition, as the user has it."""

    X: pd.DataFrame
    y: pd.Series | None = None
    sample_weight: pd.Series | None = None


@dataclass(frozen=True)
class Partitions:
    """A lazy result for each partition, in order."""

    pieces: list[Any]
    names: list[str]
    """What errors call each one."""

    @classmethod
    def of(cls, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """The `Rows` of Dask collections."""
        X = as_frame(X)
        columns = _beside(X, y, "y"), _beside(X, sample_weight, "sample_weight")
        # Taken apart, the three would each read the source, and might be cut up differently.
        together = dd.map_partitions(
            _pack, X, *columns, meta=(None, object), align_dataframes=False, enforce_metadata=False
        )
        pieces = together.to_delayed()
        return cls(pieces, [f"partition {place}" for place in range(len(pieces))])

    @classmethod
    def from_calls(cls, calls: Sequence[Callable[[], Any]], names: Sequence[str]) -> Self:
        return cls([later(call) for call in calls], list(names))

    @classmethod
    def from_values(cls, values: Sequence[Any], names: Sequence[str]) -> Self:
        return cls([constant(value) for value in values], list(names))

    def pick(self, places: Sequence[int]) -> Self:
        return type(self)([self.pieces[at] for at in places], [self.names[at] for at in places])

    def map(self, function: Callable[..., Any], *shared: Any, each: Sequence[Any] = ()) -> Self:
        """`function(piece, *shared)`, followed by the piece's own item if there is one for `each`.

        What is `shared` travels to each worker once.
        """
        once = constant((function, shared))
        own = [(item,) for item in each] or [()] * len(self.pieces)
        pieces = [
            later(partial(_naming_errors, name, last), piece, once)
            for piece, name, last in zip(self.pieces, self.names, own, strict=True)
        ]
        return replace(self, pieces=pieces)

    def join(self, merge: Callable[[list[Any]], Any], groups: list[list[int]]) -> Self:
        """A piece for each group of places, merged from the pieces there."""
        pieces = [later(merge, [self.pieces[place] for place in group]) for group in groups]
        return replace(self, pieces=pieces, names=[self.names[group[0]] for group in groups])

    def fold(self, merge: Callable[[list[Any]], Any]) -> Any:
        """Merge neighbours until one result is left. The order is fixed, and so is the rounding."""
        pieces = self.pieces
        while True:
            starts = range(0, len(pieces), _MERGED_AT_ONCE)
            pieces = [later(merge, pieces[at : at + _MERGED_AT_ONCE]) for at in starts]
            if len(pieces) == 1:
                return pieces[0].compute()

    def compute(self) -> list[Any]:
        return list(dask.compute(*self.pieces))

    @contextmanager
    def kept(self) -> Iterator[Self]:
        """Compute the pieces once, for many passes.

        A cluster's workers hold them, spill them and make lost ones again. On one machine they
        wait in temporary files.
        """
        if has_cluster():
            yield replace(self, pieces=list(dask.persist(*self.pieces)))
            return
        with scratch_folder() as folder:
            paths = [folder / str(place) for place in range(len(self.pieces))]
            self.map(_store, each=paths).compute()
            pa.default_memory_pool().release_unused()  # the files are not read again for long
            loads = [partial(joblib.load, path, mmap_mode="c") for path in paths]
            yield self.from_calls(loads, self.names)


def as_frame(X: Any) -> Any:
    if isinstance(X, dd.DataFrame):
        return X
    if not is_dask(X) or getattr(X, "ndim", 0) != 2:
        raise InputTypeError(f"X must be a Dask DataFrame or 2-D array, not {type(X).__name__}.")
    return dd.from_dask_array(X)


def _beside(X: Any, values: Any, parameter: str) -> Any:
    """`values` as a Dask Series that is cut up as X is."""
    if values is None:
        return None
    if not is_dask(values):
        raise InputTypeError(
            f"X is a Dask collection, so {parameter} must be one too, such as a column of the "
            f"same Dask DataFrame; it is a {type(values).__name__}."
        )
    if not isinstance(values, dd.DataFrame | dd.Series):
        values = dd.from_dask_array(values)
    if isinstance(values, dd.DataFrame):
        if len(values.columns) != 1:
            raise InputError(f"{parameter} should be one column, not {len(values.columns)}.")
        values = values[values.columns[0]]
    if X.known_divisions and values.known_divisions and X.divisions != values.divisions:
        values = values.repartition(divisions=X.divisions, force=True)
    if values.npartitions != X.npartitions:
        raise InputError(
            f"X has {X.npartitions} partitions, but {parameter} has {values.npartitions}. Take "
            "both from one Dask DataFrame."
        )
    return values


def _pack(X: Any, y: Any, sample_weight: Any) -> Rows:
    for parameter, values in (("y", y), ("sample_weight", sample_weight)):
        if values is not None and len(values) != len(X):
            raise InputError(
                f"A partition has {len(X)} rows in X and {len(values)} in {parameter}. Take both "
                "from one Dask DataFrame."
            )
    return Rows(X, y, sample_weight)


def later(function: Callable[..., Any], *arguments: Any) -> Any:
    return dask.delayed(function, pure=False)(*arguments)


def constant(value: Any) -> Any:
    """A task that gives the value, which Dask would otherwise search for tasks."""
    return later(partial(_same, value))


def _same(value: Any) -> Any:
    return value


def _naming_errors(name: str, last: tuple[Any, ...], piece: Any, work: tuple[Any, Any]) -> Any:
    function, shared = work
    try:
        return function(piece, *shared, *last)
    except RowError as error:
        raise error.at(f"row {error.row} (counting from 0) of {name}") from None
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None


def _store(piece: Any, path: Path) -> None:
    with writing(path):
        joblib.dump(piece, path)
