"""Which of a table's columns a parameter or a model means."""

from collections.abc import Collection
from typing import Any

import numpy as np

from cleartree.data.containers import Table
from cleartree.data.names import listed, nearest_names, quoted, unknown_name
from cleartree.errors import InputError, Row, RowError
from cleartree.tree.schema import Schema


def column_positions(given: Any, names: list[str], parameter: str) -> set[int]:
    """The columns that a parameter picks by name, by position or with a mask."""
    items = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != len(names):
            raise InputError(
                f"As a mask, {parameter} needs a flag for each of the {len(names)} columns, but "
                f"it has {len(items)}."
            )
        return set(np.flatnonzero(items).tolist())
    for item in items:
        if isinstance(item, str) and item not in names:
            raise InputError(f"{parameter}: {unknown_name(item, names)}")
        if not isinstance(item, str) and not (
            isinstance(item, int | np.integer) and 0 <= item < len(names)
        ):
            raise InputError(
                f"{parameter}: {item!r} is neither a column's name nor a position from 0 to "
                f"{len(names) - 1}."
            )
    return {names.index(item) if isinstance(item, str) else int(item) for item in items}


def match_columns(
    schema: Schema, table: Table, used: Collection[int] | None = None
) -> list[int] | None:
    """Where each of the schema's columns is in the table; None if each is in its own place.

    Given `used`, every row must have those, and a table with names may lack others: they get -1.
    """
    needed = range(len(schema.columns)) if used is None else sorted(used)
    places = _places(schema, table, needed)
    for index in () if used is None else needed:
        if (row := table.first_lacking(places[index] if places else index)) is not None:
            raise RowError(
                f"The key {quoted(schema.columns[index].name)}, which the model needs, is not in ",
                Row(row),
                ". If the value is blank, give None.",
            )
    return places


def _places(schema: Schema, table: Table, needed: Collection[int]) -> list[int] | None:
    names = schema.names
    # An array's columns are called x0, x1..., so some of those names can't be taken for others.
    some_of_own = table.names is not None and set(table.names) < set(names)
    if table.names is None or not (schema.named or some_of_own):
        if (table.numbered and schema.named) or table.names:
            by_label = _match_numbered(schema, table)
            if by_label is not None:
                return by_label
        if table.n_columns != len(names):
            raise InputError(
                f"X has {table.n_columns} features, but cleartree is expecting "
                f"{len(names)} features as input: {listed(names)}."
            )
        return None
    if table.names == names:
        return None
    places = {name: place for place, name in enumerate(table.names)}
    absent = [names[index] for index in needed if names[index] not in places]
    if absent:
        nearest = nearest_names(absent[0], set(places) - set(names), 1)
        hint = f" Is {quoted(nearest[0])} meant to be {quoted(absent[0])}?" if nearest else ""
        raise InputError(f"The table lacks columns that the model needs: {listed(absent)}.{hint}")
    return [places.get(name, -1) for name in names]


def _match_numbered(schema: Schema, table: Table) -> list[int] | None:
    """Where only one side has names, they may still be the other's stand-ins: 0, 1... or x0..."""
    places = {
        name: place for place, name in enumerate(table.names or map(str, range(table.n_columns)))
    }
    for wanted in (schema.names, [name[1:] for name in schema.names if not schema.named]):
        if wanted and all(name in places for name in wanted):
            return [places[name] for name in wanted]
    return None
