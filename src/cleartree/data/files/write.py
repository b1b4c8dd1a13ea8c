"""Writing the input's rows again, with predictions beside them."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cleartree.atomic import replacing
from cleartree.data.files.notes import Note, NoteKind
from cleartree.data.files.source import Source
from cleartree.data.names import name_key
from cleartree.errors import InputError

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


def write_predictions(
    source: Source, added: Mapping[str, Any], path: str | os.PathLike[str] | None
) -> list[Note]:
    """Write the source's own cells and then the `added` arrays, in the format of the suffix.

    With no path, CSV goes to standard output.
    """
    from cleartree.data.files import writers  # Loads Arrow.

    suffix = ".csv" if path is None else _check_destination(Path(path), source)
    own, notes = source.cells(), []
    taken = {name_key(heading) for heading, _ in own}
    new = []
    for asked, values in added.items():
        name, number = asked, 1
        while name_key(name) in taken:
            number += 1
            name = f"{asked}_{number}"
        if name != asked:
            taken.add(name_key(name))
            notes.append(Note(NoteKind.RENAMED, asked, values=(name,)))
        new.append((name, writers.as_arrow(values)))

    # Semicolons stay, as the Excel that wrote them expects them.
    delimiter = "\t" if suffix == ".tsv" else ";" if source.delimiter == ";" else ","
    escaped = 0
    if path is None:
        sys.stdout.flush()
        escaped = writers.write_csv(own, new, sys.stdout.buffer, delimiter, source.decimal)
        sys.stdout.flush()
    else:
        with replacing(path) as draft, draft.open("wb") as file:
            if suffix == ".xlsx":
                writers.write_xlsx(writers.with_numbers(own, source) + new, file)
            elif suffix == ".parquet":
                writers.write_parquet(own, new, source, file)
            else:
                file.write("\ufeff".encode())  # Without it, Excel garbles Chinese.
                escaped = writers.write_csv(own, new, file, delimiter, source.decimal)
    return notes + [Note(NoteKind.ESCAPED, count=escaped)] * bool(escaped)


def _check_destination(path: Path, source: Source) -> str:
    if source.path and source.path.exists() and path.exists() and path.samefile(source.path):
        raise InputError(f"Can't write {path}: it is the input. Choose another name.")
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Can't write {path}: its name must end in {', '.join(_SUFFIXES)}.")
    return path.suffix.lower()
