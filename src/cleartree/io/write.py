"""Writing the input's rows again, with predictions beside them."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cleartree.atomic import replacing
from cleartree.data.names import name_key
from cleartree.errors import InputError
from cleartree.io.notes import Note, NoteKind
from cleartree.io.source import Source

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


def write_predictions(
    source: Source, added: Mapping[str, Any], path: str | os.PathLike[str] | None
) -> list[Note]:
    """Write the source's own cells and then the `added` arrays, in the format of the suffix.

    With no path, CSV goes to standard output.
    """
    from cleartree.io import writers  # Loads Arrow.

    if path is not None:
        _check_destination(Path(path), source)
    suffix, own = suffix_of(path), source.cells()
    new, notes = new_columns(own, added)
    delimiter = csv_delimiter(suffix, source)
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
                file.write(writers.BYTE_ORDER_MARK)
                escaped = writers.write_csv(own, new, file, delimiter, source.decimal)
    return notes + [Note(NoteKind.ESCAPED, count=escaped)] * bool(escaped)


def new_columns(
    own: list[tuple[str, Any]], added: Mapping[str, Any]
) -> tuple[list[tuple[str, Any]], list[Note]]:
    """The added columns, under names that the input's own don't have."""
    from cleartree.io.writers import as_arrow

    taken, new, notes = {name_key(heading) for heading, _ in own}, [], []
    for asked, values in added.items():
        name, number = asked, 1
        while name_key(name) in taken:
            number += 1
            name = f"{asked}_{number}"
        if name != asked:
            taken.add(name_key(name))
            notes.append(Note(NoteKind.RENAMED, asked, values=(name,)))
        new.append((name, as_arrow(values)))
    return new, notes


def csv_delimiter(suffix: str, source: Source) -> str:
    """Semicolons stay, as the Excel that wrote them expects them."""
    return "\t" if suffix == ".tsv" else ";" if source.delimiter == ";" else ","


def suffix_of(path: str | os.PathLike[str] | None) -> str:
    suffix = ".csv" if path is None else Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"Can't write {path}: its name must end in {', '.join(_SUFFIXES)}.")
    return suffix


def _check_destination(path: Path, source: Source) -> None:
    if source.path and source.path.exists() and path.exists() and path.samefile(source.path):
        raise InputError(f"Can't write {path}: it is the input. Choose another name.")
