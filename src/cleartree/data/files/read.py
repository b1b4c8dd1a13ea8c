"""A file to a table."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cleartree.data.files.arff import parse_arff
from cleartree.data.files.options import ReadOptions
from cleartree.data.files.source import Source
from cleartree.errors import InputError
from cleartree.tree.schema import Column

if TYPE_CHECKING:
    import pandas as pd


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, xlsx or ARFF file."""
    return read_source(path, ReadOptions(**options)).table


def read_source(
    path: str | os.PathLike[str],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    columns: Sequence[Column] | None = None,
) -> Source:
    import pandas as pd

    file = Path(path)
    if not file.is_file():
        raise InputError(f"There is no file {path}.")
    if file.suffix == ".arff":
        attributes, rows, _ = parse_arff(file.read_text("utf-8", "replace"))
        table = pd.DataFrame(index=range(len(rows)))
        for attribute, cells in zip(attributes, zip(*rows, strict=True), strict=True):
            nominal = pd.CategoricalDtype(attribute.categories)
            dtype = {"nominal": nominal, "numeric": float}.get(attribute.kind, "str")
            table[attribute.name] = pd.Series(cells).astype(dtype)
    elif file.suffix == ".xlsx":
        table = pd.read_excel(file, options.sheet or 0, engine="calamine")
    else:
        table = pd.read_csv(file, keep_default_na=False, na_values=["", "?", " "])
    return Source(table, file.name, file, lambda row: row + 2, lambda: dict(table.items()))
