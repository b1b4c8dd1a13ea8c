"""What Dask runs tasks on: a cluster's workers, or this machine's threads and temporary files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dask
from dask.base import get_scheduler
from dask.system import CPU_COUNT


def has_cluster() -> bool:
    return _client() is not None


def thread_count() -> int:
    """How many tasks can run at once."""
    if (client := _client()) is None:
        return int(dask.config.get("num_workers", None) or CPU_COUNT)
    return max(int(sum(client.nthreads().values())), 1)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder that only this user can read, and that is removed afterwards."""
    home = dask.config.get("temporary-directory", None)
    with TemporaryDirectory(prefix="cleartree-", dir=home, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _client() -> Any:
    owner = getattr(get_scheduler(), "__self__", None)
    return owner if hasattr(owner, "nthreads") else None
