"""Partitions whose work Dask does, on a cluster or on this machine's threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import dask
import dask.dataframe as dd
import joblib
import pyarrow as pa
from dask.base import get_scheduler
from dask.system import CPU_COUNT

from cleartree.data.containers import is_dask
from cleartree.data.partitions import Partitions, Rows, writing
from cleartree.errors import InputError, InputTypeError


class DaskPartitions(Partitions):
    lazy = True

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

    @staticmethod
    def submit(function: Callable[..., Any], *pieces: Any) -> Any:
        return dask.delayed(function, pure=False)(*pieces)

    @staticmethod
    def thread_count() -> int:
        if (client := _cluster()) is None:
            return int(dask.config.get("num_workers", None) or CPU_COUNT)
        return max(int(sum(client.nthreads().values())), 1)

    @staticmethod
    @contextmanager
    def scratch_folder() -> Iterator[Path | None]:
        if _cluster() is not None:
            yield None
            return
        home = dask.config.get("temporary-directory", None)
        with TemporaryDirectory(prefix="cleartree-", dir=home, ignore_cleanup_errors=True) as name:
            yield Path(name)

    def compute(self) -> list[Any]:
        return list(dask.compute(*self.pieces))

    @contextmanager
    def persisted(self) -> Iterator[Self]:
        """A cluster's workers hold the pieces, spill them and make lost ones again. On one machine
        they wait in temporary files."""
        with self.scratch_folder() as folder:
            if folder is None:
                yield replace(self, pieces=list(dask.persist(*self.pieces)))
                return
            paths = [folder / str(place) for place in range(len(self))]
            self.map(_store, each=paths).compute()
            pa.default_memory_pool().release_unused()  # the files are not read again for long
            loads = [self.submit(partial(joblib.load, path, mmap_mode="c")) for path in paths]
            yield replace(self, pieces=loads)


def as_frame(X: Any) -> Any:
    if isinstance(X, dd.DataFrame):
        return X
    if not is_dask(X) or getattr(X, "ndim", 0) != 2:
        raise InputTypeError(f"X must be a Dask DataFrame or 2-D array, not {type(X).__name__}.")
    return dd.from_dask_array(X)


def _cluster() -> Any:
    """The current client, or None if tasks run on this machine's threads."""
    owner = getattr(get_scheduler(), "__self__", None)
    return owner if hasattr(owner, "nthreads") else None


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


def constant(value: Any) -> Any:
    """A task that gives the value, which Dask would otherwise search for tasks."""
    return DaskPartitions.from_values([value]).pieces[0]


def _store(piece: Any, path: Path) -> None:
    with writing(path):
        joblib.dump(piece, path)
