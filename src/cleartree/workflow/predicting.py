"""A saved tree's predictions for the rows of one file or many."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cleartree.data.containers import Table
from cleartree.export.explanations import explain
from cleartree.io import Note, ReadOptions, Source
from cleartree.io.many.listing import list_files, protect
from cleartree.io.many.opening import open_files
from cleartree.io.write import suffix_of, write_rows
from cleartree.kernels.matrix import Matrix
from cleartree.learn.predict import answers
from cleartree.metrics.drift import Drift
from cleartree.metrics.drift.column_tally import (
    Tallies,
    add_tallies,
    is_one_group,
    profiles_of,
    tally_columns,
)
from cleartree.metrics.drift.columns import gross_faults
from cleartree.text import Names, class_labels, positive_class
from cleartree.tree.model import Model
from cleartree.tree.segments import segment_numbers
from cleartree.workflow.running import running
from cleartree.workflow.sources import naming_lines


class Predicted(NamedTuple):
    """What `predict_files` did."""

    rows: int
    notes: list[Note]
    unseen_rows: int
    """Rows with a category that training never saw, in a column that the tree tests."""
    unseen_columns: list[str]
    faults: list[Drift]
    """The tested columns that are grossly unlike training."""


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
        rows, notes, facts = write_rows(sources, add, output)
    if not facts:
        return Predicted(rows, notes, 0, [], [])
    each, unseen_rows, one_group = zip(*facts, strict=True)
    tallies = add_tallies(each)
    unseen = [schema.columns[at].name for at, tally in tallies.items() if tally.unseen]
    faults = gross_faults(model.tree, profiles_of(model), tallies, all(one_group))
    return Predicted(rows, notes, sum(unseen_rows), unseen, faults)


def _new_columns(
    source: Source, model: Model, class_names: Names, explain_in: str | None
) -> tuple[dict[str, Any], tuple[Tallies, int, bool]]:
    """The columns `prediction`, `probability_<class>`, `explanation` (given a language), `segment`.

    With them come the tested columns' tallies, the rows with an unseen category, and
    `is_one_group`.
    """
    tree, labels = model.tree, class_labels(model, class_names)
    seen: list[tuple[Table, Matrix]] = []
    with naming_lines(source):
        ends, places, values, decided = answers(tree, source.table, watch=seen.append)
    [(table, matrix)] = seen
    tallies, unseen = tally_columns(tree, profiles_of(model), table, matrix.values)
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
    return columns, (tallies, int(unseen.sum()), is_one_group(tree, table))
