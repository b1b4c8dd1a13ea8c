"""What a table's columns are for: which is the target, of what kind, and which are features."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cleartree.data.division import FEWEST_ROWS
from cleartree.data.names import find_name, find_names, listed, quoted, unknown_name
from cleartree.data.partitions import Partitions
from cleartree.data.raw import raw_column
from cleartree.errors import InputError, Keyword
from cleartree.io import Source
from cleartree.io.many.listing import Listing
from cleartree.reporting.notes import DataNote
from cleartree.tree.schema import Column, Kind
from cleartree.workflow.identifiers import Naming, identifier_reason, is_birth_date, naming_of
from cleartree.workflow.orders import find_bands, in_order
from cleartree.workflow.settings import FitSettings
from cleartree.workflow.timeline import are_written_dates, time_column

MOST_NUMBERED_CLASSES = 10
DROPPED = DataNote("dropped")
_HEAD_CELLS, _HEAD_ROWS = 4_000_000, 5_000
"""Roles are told from the first rows: about so many cells, but at least so many rows."""
_AS_CLASSES = Keyword("task", "classification")


class Roles(NamedTuple):
    """Columns go by their names in the table, however the user spelled them."""

    target: str
    features: list[str]
    orders: dict[str, Sequence[Any]]
    left_out: dict[str, DataNote]
    """Why each other column is not used."""
    kept: tuple[str, ...] = ()
    """Features that the user asked for."""
    codes: tuple[str, ...] = ()
    """Columns that may say which rows belong together."""
    group: str | None = None
    time: Column | None = None
    weight: str | None = None
    idle_time: Column | None = None
    """With no `time`: dates as text that were left out, since each row has its own."""

    @property
    def needed(self) -> list[str]:
        others = [
            *self.codes,
            time.name if (time := self.time or self.idle_time) else None,
            self.weight,
        ]
        return list(dict.fromkeys([*self.features, self.target, *filter(None, others)]))


def assign_roles(
    sources: Partitions, listing: Listing | None, settings: FitSettings
) -> tuple[str | None, Roles]:
    """The name of the table's file, if it has one, and its columns' roles."""
    file, heads = listing.name if listing else None, list[pd.DataFrame]()
    for place in range(len(sources)):
        for name, head in filter(None, sources.pick([place]).map(_first_rows).compute()):
            file, heads = name if len(sources) == 1 and name else file, [*heads, head]
        if heads and sum(map(len, heads)) >= _head_size(heads[0]):
            break
    if not heads:
        raise InputError(f"There are no rows in {file or 'the table'}.")
    head = pd.concat(heads, ignore_index=True)[: _head_size(heads[0])]
    target = _column_named(settings.target, head)
    orders: dict[str, Sequence[Any]] = {
        _column_named(name, head): order for name, order in settings.orders.items()
    }
    if target in orders:
        raise InputError(Keyword("order"), f" is for features, but {quoted(target)} is the target.")
    raw_column(head[target], f"the target {quoted(target)}")  # refuses lists and the like
    y = as_target(head[target].dropna())
    if y.dtype.kind not in "iuf" and len(y) >= _HEAD_ROWS:
        is_regression(y, settings)  # refuses free text before all is read
    named = _named_columns(head, target, settings)
    kept = find_names([*settings.keep, *settings.reading.categorical], list(head.columns))
    features, left_out = _choose_features(head, target, kept, [*named.values()], settings)
    if settings.algorithm == "cart":  # The others give each band a branch, and so skip none.
        stated = find_names(settings.reading.categorical, list(head.columns))
        orders |= find_bands(head[[name for name in features if name not in stated]], sources)
    group, time = named.get("group"), None
    codes = (group,) if group else _possible_keys(head, left_out)
    if name := named.get("time"):
        cells = in_order(head[name], orders[name], exact=False) if name in orders else head[name]
        time = time_column(name, raw_column(cells, f"column {quoted(name)}"))
    idle = [name for name, why in left_out.items() if why != DROPPED and not is_birth_date(name)]
    dated = [name for name in idle if are_written_dates(head[name].dropna()[:20].tolist())]
    idle_time = Column(dated[0], Kind.DATETIME) if dated and not time else None
    left_out |= {name: DataNote(f"is the {role}") for role, name in named.items()}
    return file, Roles(
        target,
        features,
        dict(orders),
        left_out,
        tuple(kept),
        codes,
        group,
        time,
        named.get("weight"),
        idle_time,
    )


def _named_columns(table: pd.DataFrame, target: str, settings: FitSettings) -> dict[str, str]:
    """The columns of `group`, `time` and `weight`, none of which is a feature."""
    named = {role: _column_named(name, table) for role, name in settings.named_columns.items()}
    for role, name in named.items():
        if name == target:
            raise InputError(Keyword(role), f" can't be the target, {quoted(target)}.")
        if name in find_names(settings.keep, list(table.columns)):
            raise InputError(
                Keyword(role),
                f" makes {quoted(name)} no feature, so it can't be in ",
                Keyword("keep"),
                ".",
            )
    return named


def _possible_keys(head: pd.DataFrame, left_out: dict[str, DataNote]) -> tuple[str, ...]:
    """Identifiers that repeat. A customer may first come again after the rows that were seen."""
    is_whole = len(head) < _head_size(head)
    return tuple(
        name
        for name, why in left_out.items()
        if (naming := naming_of(name)) in (Naming.PERSON_ID, Naming.PERSON, Naming.ID)
        or why != DROPPED
        if (naming is Naming.PERSON_ID and not is_whole) or head[name].dropna().duplicated().any()
    )


def _head_size(table: pd.DataFrame) -> int:
    return max(_HEAD_CELLS // max(len(table.columns), 1), _HEAD_ROWS)


def _first_rows(source: Source | None) -> tuple[str, pd.DataFrame] | None:
    if source is None or not len(source.table):
        return None
    return source.name, source.table.iloc[: _head_size(source.table)].copy()


def _column_named(name: str, table: pd.DataFrame) -> str:
    names = list(table.columns)
    found = find_name(name, names)
    if found is None:
        raise InputError(unknown_name(name, names))
    return found


def as_target(column: pd.Series) -> pd.Series:
    """Numbers that are held as objects, such as a database's decimals, are numbers."""
    decimal = pd.api.types.infer_dtype(column) == "decimal"
    return column.astype(float) if decimal else column.infer_objects()


def is_regression(y: pd.Series, settings: FitSettings, rows: int | None = None) -> bool:
    """Whether to predict the target, which has no blanks, as a number rather than a class.

    With a number of `rows`, `y` need only hold each of their values once.
    """
    name, rows = quoted(y.name), rows or len(y)
    criterion = settings.parameters.get("criterion")
    if y.dtype.kind not in "iuf":
        if settings.task == "regression":
            raise InputError(f"Regression needs a target of numbers, which {name} is not.")
        if settings.task is None and rows >= FEWEST_ROWS and y.nunique() > 0.8 * rows:
            raise InputError(
                f"The target {name} has {y.nunique():,} different values in {rows:,} rows, too "
                "many to learn as classes. Group them, or turn dates into numbers such as days "
                "waited. ",
                _AS_CLASSES,
                " takes each value as a class anyway.",
            )
        return False

    numbers = y.to_numpy(np.float64)
    whole = bool((numbers == np.floor(numbers)).all())
    if settings.task is not None:
        regression = settings.task == "regression"
    elif criterion is not None:
        regression = criterion == "squared_error"
    elif whole and settings.algorithm != "cart":
        regression = False
    else:
        few = min(MOST_NUMBERED_CLASSES, rows // 2) if whole else 0
        regression = len(np.unique(numbers)) > max(few, 2)
    if regression and settings.algorithm != "cart":
        raise InputError(
            f"Only CART predicts numbers such as {name}. Use ",
            *(Keyword("algorithm", "cart"), ", or ", _AS_CLASSES),
            " to take each value as a class.",
        )
    return regression


def _choose_features(
    table: pd.DataFrame, target: str, kept: list[str], taken: list[str], settings: FitSettings
) -> tuple[list[str], dict[str, DataNote]]:
    """The columns to learn from, and why each other one is left out."""
    dropped = find_names(settings.drop, names := list(table.columns))
    if target in dropped:
        raise InputError(f"{quoted(target)} is the target, so it can't be dropped.")
    if both := [name for name in dropped if name in kept]:
        raise InputError(
            Keyword("drop"), f" names {listed(both)}, which another option asks to use."
        )
    offered = [name for name in names if name not in (target, *dropped, *taken)]
    alone, unnamed = len(offered) == 1, names == [f"x{place}" for place in range(len(names))]
    identifiers = {
        name: reason
        for name in offered
        if name not in kept and (reason := identifier_reason(table[name], alone, unnamed))
    }
    features = [name for name in offered if name not in identifiers]
    if not features:
        advice = f" Identifiers are left out ({listed([*identifiers])}) unless ", Keyword("keep")
        raise InputError(
            f"There is no column to predict {quoted(target)} from.",
            *(*advice, " names them.") * bool(identifiers),
        )
    return features, identifiers | dict.fromkeys(dropped, DROPPED)
