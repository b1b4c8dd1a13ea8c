"""Choosing where the work runs."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from cleartree.data.containers import is_dask
from cleartree.data.partitions import Partitions, Rows
from cleartree.errors import InputError, Keyword

PATIENCE = 5
"""Seconds that a scheduler has to answer."""
WORKER_PATIENCE = 30


def partitions_of(X: Any, y: Any = None, sample_weight: Any = None) -> Partitions:
    """The `Rows` of Dask collections, or of a table in memory."""
    if not is_dask(X):
        return Partitions.from_values([Rows(X, y, sample_weight)])
    from cleartree.distributed.partitions import DaskPartitions

    return DaskPartitions.of(X, y, sample_weight)


@contextmanager
def running_on(address: str | None) -> Iterator[None]:
    """On the cluster whose scheduler has this address, or with none on this machine's threads."""
    if not (find_spec("dask") and find_spec("distributed")):
        raise InputError(
            Keyword("scheduler"),
            " needs Dask. Install it from cleartree's source folder with: pip install '.[dask]'",
        )
    if address is None:
        yield
        return
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    logging.disable()  # Dask logs each failure that is told here, most with a traceback.
    try:
        with _connected(address) as client:
            _check_workers(client, address)
            yield
    except KilledWorker:
        raise InputError(
            f"The workers of {address} kept dying, as they do if memory runs out. See their logs."
        ) from None
    except (CommClosedError, CancelledError):
        raise InputError(f"The connection to the scheduler at {address} was lost.") from None
    finally:
        logging.disable(logging.NOTSET)


def _connected(address: str) -> Any:
    import asyncio

    from distributed import Client

    try:
        if not address.strip():  # Dask would start a cluster of its own.
            raise ValueError
        asyncio.run(asyncio.wait_for(_greet(address), PATIENCE))
        return Client(address)
    except (OSError, MemoryError):  # Another program's answer can read as a huge length.
        raise InputError(f"No Dask scheduler answers at {address}.") from None
    except (ValueError, TypeError, RuntimeError):
        raise InputError(
            "Write ", Keyword("scheduler"), f" like tcp://HOST:8786, not {address!r}."
        ) from None


async def _greet(address: str) -> None:
    """A client would wait for ever on a port that is open but silent."""
    from distributed import Security
    from distributed.comm import connect

    line = await connect(address, **Security().get_connection_args("client"))
    await line.close()


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, WORKER_PATIENCE)
    except TimeoutError:
        raise InputError(f"The scheduler at {address} has no workers.") from None
    # The scheduler, too, unpacks the functions that it hands on.
    found = [
        client.run_on_scheduler(find_spec, "cleartree"),
        *client.run(find_spec, "cleartree").values(),
    ]
    if not all(found):
        raise InputError(f"Install cleartree on the scheduler at {address} and on all its workers.")
