"""Choosing where the work on some files runs. The choice never changes a result."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from cleartree.data.partitions import Partitions
from cleartree.distributed.connecting import running_on
from cleartree.io.many.listing import Listing


@contextmanager
def running(
    listing: Listing, scheduler: str | None, *, whole: bool = False
) -> Iterator[type[Partitions]]:
    """Dask runs it if there is a scheduler, or if large files need not be read `whole`."""
    if scheduler is None and (whole or not listing.is_large or not find_spec("distributed")):
        yield Partitions
        return
    with running_on(scheduler):
        from cleartree.distributed.partitions import DaskPartitions

        yield DaskPartitions
