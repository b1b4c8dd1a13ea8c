"""Typing all the columns of a table, guided by the options and by a model's schema."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import pyarrow as pa

from cleartree.data.names import find_name, find_names, listed, unknown_name
from cleartree.errors import InputError
from cleartree.io.cells import Wanted, tidy_name
from cleartree.io.column_types import type_column
from cleartree.io.notes import Note
from cleartree.io.readings import AmbiguityError
from cleartree.io.spellings import Context, Untyped
from cleartree.io.targets import stray_notes

_ROWS_WORTH_THREADS = 20_000


def with_roles(columns: list[Untyped], wanted: Wanted) -> list[Untyped]:
    """Mark the columns that the options or the model speak of; the latter take its spelling."""
    options, model = wanted.options, wanted.model
    names = [column.name for column in columns]
    target = find_name(options.target or "", names)
    by_name = {
        column.name: replace(column, unused=bool(model), is_target=column.name == target)
        for column in columns
    }
    if not model:
        if options.target and target is None:
            raise InputError(unknown_name(options.target, names))
        for categorical in find_names(options.categorical, names):
            by_name[categorical] = replace(by_name[categorical], categorical=True)
        for unused in find_names(options.unused, names):
            by_name[unused] = replace(by_name[unused], unused=unused != target)
    for known in sorted(model, key=lambda known: known.name not in by_name):
        name = known.name if known.name in by_name else find_name(tidy_name(known.name), names)
        if name is not None and by_name[name].model is None:
            idle = known.name in options.unused and not find_name(
                options.target or "", [known.name]
            )
            own = replace(by_name[name], name=known.name, unused=idle)
            by_name[name] = replace(own, model=known, kind=known.kind)
    if options.header_row == 0 and (absent := [c.name for c in model if c.name not in names]):
        raise InputError(
            "With no header, columns go by position, so it needs even those that the tree "
            f"doesn't test. It lacks {listed(absent)}."
        )
    return list(by_name.values())


def type_columns(columns: list[Untyped], context: Context, notes: list[Note]) -> dict[str, Any]:
    """Each column's values, by name. One that can be read two ways waits for the others."""

    def attempt(column: Untyped) -> tuple[Any, list[Note]] | None:
        try:
            values, said = type_column(column, context)
        except InputError as error:
            if isinstance(error, AmbiguityError) and not context.complete:
                return None
            if not column.unused:
                raise
            values, said = type_column(replace(column, model=None, categorical=True), context)
        if column.is_target and not column.kind:
            said += stray_notes(column.name, values, column.counts, context.places)
        return values, [] if column.unused else said

    threads = pa.cpu_count() if len(context.places.lines) > _ROWS_WORTH_THREADS else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(attempt, columns))
    context.complete = True
    table = {}
    for column, result in zip(columns, results, strict=True):
        result = result or attempt(column)
        assert result is not None
        table[column.name] = result[0]
        notes += result[1]
    return table
