"""Writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cleartree.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft to write to; it takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".cleartree-") as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            elif target.exists():
                raise InputError(f"Can't write {path}: it is not an ordinary file.")
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror or error}.") from error
