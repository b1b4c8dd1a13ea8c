"""Signs of life during a long fit: on standard error, and only if that is a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from cleartree.text import say

PATIENCE = 1.0
"""Seconds before the bar appears. Most fits are over by then."""


@contextmanager
def showing_progress(lang: str) -> Iterator[Callable[[float], None] | None]:
    """Gives the function to call with the share that is done, or None if nobody is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = (say("growing", lang), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)  # It pulses until there is a share to show.
    notice = _OnFirstCompile(lambda: bar.console.print(say("compiling", lang), highlight=False))
    timer = threading.Timer(PATIENCE, bar.start)
    timer.start()
    try:
        with event.install_listener("numba:compile", notice):
            # Scoring follows growth, so the bar stops short of the end.
            yield lambda share: bar.update(task, total=1.0, completed=min(share, 0.99))
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


class _OnFirstCompile(event.Listener):  # type: ignore[misc]
    """Numba sends no such event for a kernel that it finds in its cache."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._waiting = [action]

    def on_start(self, event: Any) -> None:
        if self._waiting:  # Numba compiles under one lock, so threads can't race here.
            self._waiting.pop()()

    def on_end(self, event: Any) -> None:
        pass
