"""Test rows that come from a file of their own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cleartree.data.encode import encode_for
from cleartree.data.names import listed
from cleartree.data.repeats import repeat_groups, row_hashes
from cleartree.errors import InputError
from cleartree.io import Note, ReadOptions, read_source
from cleartree.reporting.notes import DataNote, file_notes
from cleartree.tree.schema import Column, Kind, Label, Schema
from cleartree.workflow.parts import Part, labelled_rows, naming_lines


def read_test_rows(
    path: Path,
    reading: ReadOptions,
    features: Sequence[Column],
    target: str,
    classes: tuple[Label, ...] | None,
) -> Part:
    """The file's rows, typed as the training rows were, so that it has no say in the typing."""
    reading, columns = as_in_training(reading, features, target, classes)
    source = read_source(path, reading, columns=columns)
    check_test_columns(source.name, list(source.table), columns)
    part = labelled_rows(source, [column.name for column in features], target)
    return part if classes is None else part.as_classes()


def as_in_training(
    reading: ReadOptions, features: Sequence[Column], target: str, classes: tuple[Label, ...] | None
) -> tuple[ReadOptions, list[Column]]:
    kind = Kind.NUMBER if classes is None else Kind.NOMINAL
    # A sheet and line numbers describe the training file alone.
    reading = replace(reading, sheet=None, skip_rows=())
    return reading, [*features, Column(target, kind, classes or ())]


def check_test_columns(file: str, names: list[str], columns: Sequence[Column]) -> None:
    if absent := [column.name for column in columns if column.name not in names]:
        raise InputError(f"The test file {file} lacks the columns {listed(absent)}.")


def second_file_notes(schema: Schema, test: Part, training: Part) -> list[DataNote]:
    source, seen = test.source, 0
    known = encode_for(schema, training.X).values.astype(np.float64)
    with naming_lines(source, test.positions):
        new = encode_for(schema, test.X).values.astype(np.float64)
    if repeat_groups(known) is not None:
        seen = int(np.isin(row_hashes(new), row_hashes(known)).sum())
    blank = len(source.table) - len(test)
    return notes_on_test_file(source.name, source.notes, len(test), blank, seen)


def notes_on_test_file(
    file: str, on_file: list[Note], rows: int, blank: int, seen: int
) -> list[DataNote]:
    """`rows` have a target and `blank` don't; `seen` repeat a training row."""
    notes = [DataNote("test file", {"rows": rows, "file": file}), *file_notes(on_file)]
    if blank:
        notes.append(DataNote("blank test target", {"rows": blank}))
    # Large tables share a few rows by chance, too few to move a score.
    if seen > rows / 100:
        notes.append(DataNote("seen in training", {"rows": seen}))
    return notes
