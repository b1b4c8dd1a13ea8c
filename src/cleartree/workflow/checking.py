"""Checking whether a tree is still fit for a table's rows."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.data.names import find_name, name_key, quoted, unknown_name
from cleartree.data.partitions import Rows
from cleartree.data.target import read_weights
from cleartree.errors import InputError, Keyword
from cleartree.io import Note, ReadOptions, Source
from cleartree.io.many.listing import protect
from cleartree.io.notes import merged_notes
from cleartree.metrics.drift.comparison import compare
from cleartree.metrics.drift.periods import periods_of
from cleartree.metrics.drift.scores import estimates_of
from cleartree.metrics.drift.table_tally import TableTally, merge_table_tallies, tally_table
from cleartree.metrics.tally import Outcomes, Tally
from cleartree.reporting.check import Check, check_page_name
from cleartree.reporting.evaluation import Evaluation
from cleartree.text import Names, check_language
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.model_file import read_model
from cleartree.tree.schema import Column, Kind
from cleartree.workflow.evaluating import evaluation_of, with_choices
from cleartree.workflow.running import running
from cleartree.workflow.sources import check_frame_options, listing_of, naming_lines, opened


class _Roles(NamedTuple):
    """The columns that the caller named."""

    target: str | None
    time: str | None
    weight: str | None


_Piece = tuple[TableTally | None, list[Note]]


def check(
    model: Model | Fitted | str | os.PathLike[str],
    table: Any,
    *,
    target: str | None = None,
    time: str | None = None,
    weight: str | None = None,
    positive: Any = None,
    class_names: Names = None,
    lang: str = "en",
    out: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    missing: str | Sequence[str] | None = None,
    header_row: int | None = None,
    skip_rows: Sequence[int] | None = None,
) -> Check:
    """Compare new rows with those that a tree learned from: all that `cleartree check` does.

    Args:
        model: A fitted estimator, a `Fit`, or the path of a model file.
        table: A file, a folder, a pattern or a list of those; a pandas, Polars, Arrow or Dask data
            frame; or an array. It should stand for the whole population, not for one part of it.
        target: The column of true outcomes; by default the one named as in training, if it is
            there. Rows where it is blank count for all but the rates and scores.
        time: A column of dates or periods, by which to break the rates and scores down.
        weight: A column of weights, for a tree that learned from weighted rows.
        positive, class_names, lang, scheduler: As for `fit_table`.
        out: An .html file to `write`.
        sheet, encoding, delimiter, decimal, date_order, missing, header_row, skip_rows: As for
            `read_table`. Only `missing` applies to a data frame.
    """
    options = ReadOptions.among(locals() | {"target": None})
    check_language(lang)
    inputs = [Path(model)] if isinstance(model, str | os.PathLike) else []
    fitted = read_model(model) if isinstance(model, str | os.PathLike) else model_of(model)
    fitted = with_choices(fitted, positive, class_names)
    roles = _Roles(*(None if name is None else str(name) for name in (target, time, weight)))
    columns, options = _how_to_read(fitted, roles, options)
    listing = listing_of(table, [column.name for column in columns] + [*filter(None, roles)])
    if listing is None:
        check_frame_options(options)
    elif out is not None:
        protect(Path(out), listing)
    inputs += [member.path for member in listing.members] if listing else []
    if out is not None:
        check_page_name(Path(out), inputs)  # Reading may take minutes.
    is_array = isinstance(table, np.ndarray) and table.ndim == 2
    source = listing or (pd.DataFrame(table) if is_array else table)
    with (
        running(listing, scheduler) as runner,
        opened(source, options, runner, columns) as sources,
    ):
        tally, notes = sources.map(_tally, fitted, roles).reduce(_merge)
    if tally is None:
        raise InputError(f"There are no rows{' with any weight' if weight else ''} to check.")
    scored = _evaluation(fitted, tally.scored)
    scores = estimates_of(scored.scores, scored.intervals, scored.rows) if scored else {}
    named = replace(fitted.tree.schema, target=roles.target or fitted.tree.schema.target)
    fitted = replace(fitted, tree=replace(fitted.tree, schema=named))
    comparison = compare(fitted, tally, scores, notes, weighted=weight is not None)
    result = Check(comparison, scored, listing.name if listing else "", notes, lang, inputs)
    if out is not None:
        result.write(out)
    return result


def with_scores(model: Model, parts: Mapping[str, Evaluation]) -> Model:
    """The model, carrying what a check needs to know of the scores of a job's parts."""
    model = replace(model, worth=min(float(f"{parts['train'].worth:.2g}"), 1.0))
    if (test := parts.get("test")) is None:
        return model
    return replace(model, held_out=estimates_of(test.scores, test.intervals, test.rows))


def _how_to_read(
    model: Model, roles: _Roles, options: ReadOptions
) -> tuple[list[Column], ReadOptions]:
    """The columns whose types are known, and the options with those that a file may lack."""
    schema, asked = model.tree.schema, {name_key(name) for name in roles if name}
    if not schema.named:
        return [], options
    columns, target = list(schema.columns), roles.target or schema.target
    unused = [
        column.name
        for at, column in enumerate(columns)
        if at not in model.tree.features_used and name_key(column.name) not in asked
    ]
    if roles.weight and not find_name(roles.weight, schema.names):
        columns.append(Column(roles.weight))
    if target and options.header_row != 0:  # With no header, a file must have all of `columns`.
        kind = Kind.NUMBER if schema.classes is None else Kind.NOMINAL
        columns.append(Column(target, kind, schema.classes or ()))
        unused.append(target)
    return columns, replace(options, unused=unused, target=target)


def _tally(source: Source | None, model: Model, roles: _Roles) -> _Piece:
    if source is None or not len(table := source.table):
        return None, []
    schema, names = model.tree.schema, list(table.columns)
    target, time, weight = (_find(*role, names) for role in roles._asdict().items())
    target = target or (schema.target and find_name(schema.target, names))
    others = [name for name in (target, time, weight) if name]
    # Columns that have no names are matched by position, so no other may lie among them.
    X = table if schema.named else table.drop(columns=others)
    with naming_lines(source):
        weights = read_weights(table[weight] if weight else 1.0, len(X), f"column {quoted(weight)}")
        rows = Rows(X, table[target] if target else None, weights)
        times = periods_of(table[time], f"column {quoted(time)}") if time else None
        return tally_table(model, rows, times), source.notes


def _find(keyword: str, name: str | None, names: list[str]) -> str | None:
    if name is None or (found := find_name(name, names)):
        return name and found
    raise InputError(Keyword(keyword), f": {unknown_name(name, names)}")


def _merge(pieces: list[_Piece]) -> _Piece:
    tallies, notes = zip(*pieces, strict=True)
    return merge_table_tallies(tallies), merged_notes([note for some in notes for note in some])


def _evaluation(model: Model, tally: Tally | None) -> Evaluation | None:
    """None if no row has a target that the tree knows."""
    if tally is None or (isinstance(tally.results, Outcomes) and not tally.counts.sums.any()):
        return None
    return evaluation_of(model, tally)
