"""Choosing where the work runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from cleartree.data.partitions import Partitions
from cleartree.distributed.connecting import running_on
from cleartree.errors import InputError, Keyword
from cleartree.io.many.listing import Listing


@contextmanager
def running(
    listing: Listing | None, scheduler: str | None, *, whole: bool = False
) -> Iterator[type[Partitions]]:
    """Dask runs the work if there is a scheduler, or if large files need not be read `whole`."""
    in_pieces = listing is not None and not whole and listing.is_big_on_disk
    if scheduler is None and not (in_pieces and find_spec("distributed")):
        yield Partitions
        return
    if listing and any(str(member.path) == "-" for member in listing.members):
        raise InputError("Standard input can't go with ", Keyword("scheduler"), ".")
    with running_on(scheduler):
        from cleartree.distributed.partitions import DaskPartitions

        yield DaskPartitions
