"""The folder that a fit writes to: which files in it may be replaced, and one run at a time."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from cleartree.atomic import Writer, naming_file, protect_inputs, replace_together
from cleartree.errors import InputError, Keyword, WriteError

# Bytes that each file holds, whichever version of cleartree wrote it.
_MARKS = {
    "summary.json": b'"giveaway_columns"',
    "model.json": b'"cleartree-model"',
    "report.html": b'<script id="tree" type="application/json">',
    "report.pdf": b"/Producer (Matplotlib",
    "tree.png": b"Software\0Matplotlib",
}
OUTPUT_NAMES = tuple(_MARKS)
_PATIENCE = 30
"""Seconds. A run holds the lock only while it renames files."""


def checked_folder(given: str | os.PathLike[str], inputs: Sequence[Path]) -> Path:
    """Refuse a folder that can't be written to, so that no fit is wasted on it."""
    folder = Path(given).expanduser()
    if folder.exists() and not folder.is_dir():
        raise InputError(Keyword("out"), f" names a folder, but {folder} is a file.")
    for name in OUTPUT_NAMES:
        protect_inputs(folder / name, *inputs)
    if folder.is_dir():
        with _claiming(folder):
            pass
    return folder


def write_folder(folder: Path, writers: Mapping[str, Writer]) -> None:
    """Write all of a fit's files or none, given a writer for each name."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the folder {folder}: {error.strerror}.") from error
    replace_together({folder / name: writers[name] for name in _MARKS}, _claiming(folder))


@contextmanager
def _claiming(folder: Path) -> Iterator[None]:
    """Keep other runs out, and refuse if a file that would be replaced is not an earlier run's."""
    from filelock import SoftFileLock, Timeout

    lock = SoftFileLock(folder / ".cleartree-lock", _PATIENCE)
    with naming_file(folder):
        try:
            lock.acquire()
        except Timeout:
            reason = f"another run is writing there. If none is, delete {lock.lock_file}"
            raise WriteError(folder, reason) from None
    try:
        _check_files(folder)
        yield
    finally:
        lock.release()


def _check_files(folder: Path) -> None:
    present = [name for name in _MARKS if (folder / name).exists()]
    # `save`, `report` and `draw` write such files too, but one at a time and with no summary.
    from_a_run = "summary.json" in present or len(present) == len(_MARKS) - 1
    for name in present:
        with naming_file(path := folder / name):
            if not (from_a_run and path.is_file() and _MARKS[name] in path.read_bytes()):
                raise WriteError(
                    path, "no earlier fit wrote what is there. Move it, or choose another folder"
                )
