"""A saved tree's predictions for the rows of one file or many."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cleartree.data.containers import open_table
from cleartree.data.encode import encode_for
from cleartree.data.matching import match_columns
from cleartree.export.explanations import explain
from cleartree.io import Note, ReadOptions, Source
from cleartree.io.many.listing import list_files, protect
from cleartree.io.many.opening import open_files
from cleartree.io.write import suffix_of, write_rows
from cleartree.learn.predict import answers
from cleartree.text import Names, class_labels, positive_class
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN, Kind
from cleartree.tree.segments import segment_numbers
from cleartree.tree.tree import Flags, Tree
from cleartree.workflow.running import running
from cleartree.workflow.sources import naming_lines


class Predicted(NamedTuple):
    """What `predict_files` did."""

    rows: int
    notes: list[Note]
    unseen_rows: int
    """Rows with a category that training never saw, in a column that the tree tests."""
    unseen_columns: list[str]


def predict_files(
    model: Model,
    paths: Sequence[Path],
    output: Path | None,
    options: ReadOptions,
    *,
    class_names: Names = None,
    explain_in: str | None = None,
    scheduler: str | None = None,
) -> Predicted:
    """Write the files' rows to `output`, or as CSV to standard output, with their predictions."""
    schema = model.tree.schema
    columns = schema.columns if schema.named else ()
    tested = set(model.tree.features_used)
    options = replace(options, unused=[c.name for at, c in enumerate(columns) if at not in tested])
    listing = list_files(paths, [column.name for column in columns])
    if output is not None:
        protect(output, listing)
        suffix_of(output)  # Reading may take minutes, so a bad name is refused first.
    add = partial(_new_columns, model=model, class_names=class_names, explain_in=explain_in)
    with (
        running(listing, scheduler) as runner,
        open_files(listing, options, columns, runner) as sources,
    ):
        rows, notes, unseen = write_rows(sources, add, output)
    found = {name for _, names in unseen for name in names}
    in_order = [name for name in schema.names if name in found]
    return Predicted(rows, notes, sum(count for count, _ in unseen), in_order)


def _new_columns(
    source: Source, model: Model, class_names: Names, explain_in: str | None
) -> tuple[dict[str, Any], tuple[int, list[str]]]:
    """The columns `prediction`, `probability_<class>`, `explanation` (given a language), `segment`.

    With them come the count of rows that have an unseen category, and the columns that hold one.
    """
    tree, labels = model.tree, class_labels(model, class_names)
    with naming_lines(source):
        ends, places, values, decided = answers(tree, source.table)
        unseen = _unseen(tree, source)
    values = values[places]
    if not labels:
        columns: dict[str, Any] = {"prediction": values[:, 0]}
    else:
        if len(set(map(type, labels))) > 1:
            labels = [str(label) for label in labels]  # a column of a file has one type
        choices = np.array(labels, object if isinstance(labels[0], str) else None)
        columns = {"prediction": choices[decided[places]]}
        columns |= {f"probability_{label}": values[:, at] for at, label in enumerate(labels)}
    if explain_in is not None:
        columns["explanation"] = explain(
            model, source.table, class_names=class_names, lang=explain_in
        )
    columns["segment"] = segment_numbers(tree, positive_class(model))[ends]
    return columns, (int(np.any([*unseen.values()], axis=0).sum()), list(unseen))


def _unseen(tree: Tree, source: Source) -> dict[str, Flags]:
    """For each tested column that has unseen categories, the rows that hold one."""
    schema, table = tree.schema, source.table
    tested = [at for at in tree.features_used if schema.columns[at].categories]
    if not tested:
        return {}
    encoded = encode_for(schema, table, tree.features_used).values
    places, found = match_columns(schema, open_table(table), tree.features_used), {}
    for at in tested:
        column = schema.columns[at]
        if column.kind is Kind.NOMINAL:
            found[column.name] = encoded[:, at] == UNSEEN
        else:
            cells = table.iloc[:, places[at] if places else at]
            found[column.name] = np.isnan(encoded[:, at]) & cells.notna().to_numpy()
    return {name: rows for name, rows in found.items() if rows.any()}
