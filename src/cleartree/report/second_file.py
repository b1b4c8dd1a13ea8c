"""Test rows that come from a file of their own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cleartree.data.encode import encode_for
from cleartree.data.files import ReadOptions, read_source
from cleartree.data.names import listed
from cleartree.data.repeats import repeat_groups, row_hashes
from cleartree.errors import InputError
from cleartree.report.notes import DataNote, file_notes
from cleartree.report.parts import Part, labelled_rows, naming_lines
from cleartree.tree.schema import Column, Kind, Label, Schema


def read_test_rows(
    path: Path,
    reading: ReadOptions,
    features: Sequence[Column],
    target: str,
    classes: tuple[Label, ...] | None,
) -> Part:
    """The file's rows, typed as the training rows were, so that it has no say in the typing."""
    kind = Kind.NUMBER if classes is None else Kind.NOMINAL
    columns = [*features, Column(target, kind, classes or ())]
    # A sheet and line numbers describe the training file alone.
    source = read_source(path, replace(reading, sheet=None, skip_rows=()), columns=columns)
    if absent := [column.name for column in columns if column.name not in source.table]:
        raise InputError(f"The test file {source.name} lacks the columns {listed(absent)}.")
    part = labelled_rows(source, [column.name for column in features], target)
    return part if classes is None else part.as_classes()


def second_file_notes(schema: Schema, test: Part, training: Part) -> list[DataNote]:
    source = test.source
    notes = [DataNote("test file", {"rows": len(test), "file": source.name})]
    notes += file_notes(source.notes)
    if blank := len(source.table) - len(test):
        notes.append(DataNote("blank test target", {"rows": blank}))
    known = encode_for(schema, training.X).values.astype(np.float64)
    with naming_lines(source, test.positions):
        new = encode_for(schema, test.X).values.astype(np.float64)
    if repeat_groups(known) is not None:
        seen = int(np.isin(row_hashes(new), row_hashes(known)).sum())
        # Large tables share a few rows by chance, too few to move a score.
        if seen > len(test) / 100:
            notes.append(DataNote("seen in training", {"rows": seen}))
    return notes
