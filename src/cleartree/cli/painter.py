"""Painting the report's pictures in a process of their own, which runs this module.

Loading matplotlib takes longer than most fits. That process loads it on another core while the
table is read and fitted.
"""

from __future__ import annotations

import gc
import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cleartree.plot.scene import Scene
    from cleartree.reporting.painting import Painter


@contextmanager
def painting_apart() -> Iterator[Painter]:
    command = [sys.executable, "-P", "-m", __name__]
    process: Any = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)

    def fetch(scene: Scene, kind: str) -> bytes:
        from cleartree.reporting.painting import scene_bytes

        with suppress(OSError, EOFError, pickle.PickleError):
            pickle.dump((scene, kind), process.stdin)
            process.stdin.flush()
            return bytes(pickle.load(process.stdout))
        # The process failed. Painting here either works or shows why.
        return scene_bytes(scene, kind)

    def paint(scene: Scene, kind: str) -> Callable[[], bytes]:
        return waiter.submit(fetch, scene, kind).result

    with suppress(BrokenPipeError), process, ThreadPoolExecutor(1) as waiter:
        try:
            yield paint
        finally:
            process.kill()


if __name__ == "__main__":
    gc.disable()  # It paints two pictures, and searching for garbage would slow the imports.
    import matplotlib.backends.backend_pdf  # noqa: F401

    import cleartree.plot.paint  # noqa: F401
    from cleartree.reporting.painting import scene_bytes

    while True:  # The end of the input ends it, with an error that nobody reads.
        pickle.dump(scene_bytes(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.flush()
