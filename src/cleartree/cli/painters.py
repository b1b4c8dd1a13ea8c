"""Painting the report's pictures in processes of their own.

Loading matplotlib takes longer than most fits. These processes load it on another core while
the table is read and fitted, and then each paints one picture.
"""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from cleartree.plot.scene import Scene
    from cleartree.reporting.painting import Painter

_BACKENDS = {"png": "agg", "pdf": "pdf"}


@contextmanager
def painters(wanted: bool) -> Iterator[Painter | None]:
    """A painter for one PNG and one PDF; None where forking is unsafe or would gain nothing."""
    if not (wanted and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1):
        yield None
        return
    # All three processes need this much, so it is loaded once, before they part.
    from cleartree.reporting.painting import scene_bytes

    if len(list(Path("/proc/self/task").glob("*"))) != 1:  # Only a lone thread can fork safely.
        yield None
        return

    def paint(scene: Scene, kind: str) -> Callable[[], bytes]:
        def fetch() -> bytes:
            with suppress(KeyError, OSError, EOFError):
                return pipes[kind].recv_bytes()
            # The process failed. Painting here either works or shows why.
            return scene_bytes(scene, kind)

        with suppress(KeyError, OSError):
            pipes[kind].send(scene)
        return fetch

    with ExitStack() as running:
        pipes: dict[str, Connection] = {}
        with suppress(OSError):  # the system has no more processes to give
            for kind in _BACKENDS:
                pipes[kind] = running.enter_context(_forked(kind))
        yield paint


@contextmanager
def _forked(kind: str) -> Iterator[Connection]:
    from multiprocessing.connection import Pipe

    ours, theirs = Pipe()
    if not (child := os.fork()):
        try:
            ours.close()  # so that the pipe ends, and this process too, if the command is killed
            _serve(theirs, kind)
        finally:
            os._exit(0)
    theirs.close()
    try:
        yield ours
    finally:
        ours.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGINT)  # It may still be loading; this lets it drop its locks.
            os.waitpid(child, 0)


def _serve(pipe: Connection, kind: str) -> None:
    for stream in (1, 2):  # Whatever goes wrong here is the command's to report.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    from cleartree.reporting.painting import scene_bytes

    import_module("cleartree.plot.paint")
    import_module(f"matplotlib.backends.backend_{_BACKENDS[kind]}")
    pipe.send_bytes(scene_bytes(pipe.recv(), kind))
