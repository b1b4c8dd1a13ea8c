"""Each export as the bytes of a file."""

from io import BytesIO
from pathlib import Path
from typing import Any

from cleartree.errors import InputError
from cleartree.export.graphviz import export_graphviz
from cleartree.export.nested import dict_text, export_dict
from cleartree.export.python import export_python
from cleartree.export.rules import export_rules
from cleartree.export.sql import export_sql
from cleartree.export.text import export_text
from cleartree.io import writers
from cleartree.io.notes import Note, NoteKind
from cleartree.tree.model import Model


def export_file(
    model: Model, to: str, path: Path | None, lang: str, **options: Any
) -> tuple[bytes, list[Note]]:
    """The content for `path`, or with None for printing; and notes on any cells changed.

    `to` names the format, and `options` go to its `export_` function.
    """
    if to == "rules":
        return _rules_file(export_rules(model, lang=lang, **options), path)
    text = {
        "sql": lambda: export_sql(model, **options),
        "python": lambda: export_python(model, **options),
        "dict": lambda: dict_text(export_dict(model, **options)),
        "dot": lambda: export_graphviz(model, lang=lang, **options),
        "text": lambda: export_text(model, lang=lang, **options),
    }[to]()
    return (text.rstrip("\n") + "\n").encode(), []


def _rules_file(rules: Any, path: Path | None) -> tuple[bytes, list[Note]]:
    """A workbook or tab-separated values if the name ends so; otherwise CSV."""
    columns = [(name, writers.as_arrow(cells.to_numpy())) for name, cells in rules.items()]
    file, suffix = BytesIO(), path.suffix.lower() if path else None
    if suffix in (".xls", ".ods", ".parquet", ".json"):
        raise InputError(f"Can't write {path}: rules go to .csv, .tsv or .xlsx.")
    if suffix == ".xlsx":
        writers.write_xlsx(columns, file)
        return file.getvalue(), []
    if path:
        file.write(writers.BYTE_ORDER_MARK)
    escaped = writers.write_csv(columns, [], file, "\t" if suffix == ".tsv" else ",", ".")
    return file.getvalue(), [Note(NoteKind.ESCAPED, count=escaped)] if escaped else []
