"""Writing a file, or several that belong together, so that it is either whole or untouched."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from cleartree.errors import InputError, WriteError

Writer = Callable[[Path], object]


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft to write to; it takes the place of `path` only if the block succeeds."""
    with naming_file(path), _draft_for(target := _target(path)) as draft:
        yield draft
        _keep_mode(target, draft)
        draft.replace(target)


def replace_together(writers: Mapping[Path, Writer], guard: AbstractContextManager[object]) -> None:
    """Write all the files or none. They change places inside `guard`.

    Old files never lie beside new ones, even if the process is killed, and the first file is there
    whenever any is.
    """
    with ExitStack() as stack:
        drafts = {}
        for path, write in writers.items():
            with naming_file(path):
                drafts[path] = stack.enter_context(_draft_for(_target(path)))
                write(drafts[path])
        # Signals reach only the main thread, so Ctrl-C can't stop this one halfway.
        with ThreadPoolExecutor(1, "cleartree-swap") as thread:
            thread.submit(_swap, drafts, guard).result()


@contextmanager
def naming_file(path: str | os.PathLike[str]) -> Iterator[None]:
    """A failure to write, even to a draft, is reported under this name."""
    try:
        yield
    except OSError as error:
        raise WriteError(path, error.strerror or error) from error
    except WriteError as error:
        raise WriteError(path, error.reason) from error


def protect_inputs(output: Path | None, *inputs: Path | None) -> None:
    for path in filter(None, inputs):
        with suppress(OSError):  # One of the two isn't there.
            if output is not None and output.samefile(path.expanduser()):
                raise InputError(f"Can't write {output}: it is the input. Choose another name.")


def _swap(drafts: Mapping[Path, Path], guard: AbstractContextManager[object]) -> None:
    with guard, ExitStack() as undo:
        earlier = []
        for path in reversed(list(drafts)):
            with naming_file(path):
                if (target := _target(path)).exists():
                    _keep_mode(target, drafts[path])
                    earlier.append(target.replace(_beside(target)))
                    undo.callback(earlier[-1].replace, target)
        for path, draft in drafts.items():
            with naming_file(path):
                undo.callback(draft.replace(_target(path)).unlink)
        undo.pop_all()
    for path in earlier:
        _discard(path)


def _target(path: str | os.PathLike[str]) -> Path:
    target = Path(os.path.realpath(path))
    with suppress(FileNotFoundError, NotADirectoryError):  # One look, as another run may move it.
        if not stat.S_ISREG(target.stat().st_mode):
            raise WriteError(path, "it is not an ordinary file")
    return target


def _beside(target: Path) -> Path:
    """On Windows a file made in a temporary folder would keep that folder's owner-only rights."""
    return target.with_name(f".cleartree-{os.urandom(8).hex()}")


@contextmanager
def _draft_for(target: Path) -> Iterator[Path]:
    draft = _beside(target)
    try:
        # The draft of a private file is private too.
        draft.touch(target.stat().st_mode | 0o600 if target.exists() else 0o666, exist_ok=False)
        yield draft
    finally:
        _discard(draft)


def _keep_mode(target: Path, draft: Path) -> None:
    if target.exists():
        draft.chmod(target.stat().st_mode)


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
