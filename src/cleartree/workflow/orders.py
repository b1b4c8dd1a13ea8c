"""Giving a column's categories the order that the user states, or that their numbers have."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cleartree.data.labels import as_label
from cleartree.data.names import listed, quoted
from cleartree.data.partitions import Partitions
from cleartree.data.raw import raw_column
from cleartree.errors import InputError, Keyword, Row, RowError
from cleartree.io import Source
from cleartree.io.bands import MOST_BANDS, band_order
from cleartree.io.categories import known_categories


class Bands(list[str]):
    """The order that was found for a column of bands. Its `blanks` have no place in it."""

    blanks: list[str]


def find_bands(head: pd.DataFrame, sources: Partitions) -> dict[str, Bands]:
    """The orders of those of the `head`'s columns that name bands of numbers in all the rows."""
    names = [name for name in head if _may_be_bands(head[name])]
    if not names:
        return {}
    found, pieces = {}, sources.map(_distinct_texts, names).compute()
    for at, name in enumerate(names):
        texts = {text for piece in pieces if piece for text in piece[at]}
        if order := band_order(list(texts)):
            found[name] = Bands(order)
            found[name].blanks = sorted(texts - {*order})
    return found


def _may_be_bands(column: pd.Series) -> bool:
    """A sorted table may start with one band, so the first rows need only be able to go on so."""
    if column.dtype.kind != "O" or getattr(column.dtype, "ordered", False):
        return False
    if column.dtype == object:
        raw_column(column, f"column {quoted(column.name)}")  # refuses lists and the like
    texts = _texts(column)
    if len(texts) < 3:
        return any(character.isdigit() for text in texts for character in text)
    return band_order(texts) is not None


def _distinct_texts(source: Source | None, names: list[str]) -> list[list[str]] | None:
    return [_texts(source.table[name]) for name in names] if source else None


def _texts(column: pd.Series) -> list[str]:
    return [str(as_label(value)) for value in column.dropna().unique()[: MOST_BANDS + 1]]


def in_order(column: pd.Series, given: Sequence[Any], exact: bool) -> pd.Categorical:
    """The column as ordered categories. Its spellings match the order's as they would a model's:
    loosely in a file, but `exact` in a data frame."""
    name, order = quoted(column.name), [str(as_label(value)) for value in given]
    if repeated := [value for at, value in enumerate(order) if value in order[:at]]:
        raise InputError(Keyword("order"), f" lists {quoted(repeated[0])} twice for {name}.")
    codes, values = pd.factorize(column)
    texts = [str(as_label(value)) for value in values]
    places = known_categories(pa.array(texts, pa.large_string()), order)
    if exact or isinstance(given, Bands):
        places = np.where(np.isin(texts, order), places, -1)
    if len(absent := np.flatnonzero(places < 0)) and not isinstance(given, Bands):
        raise RowError(
            Keyword("order"),
            f" for {name} lacks {listed([texts[at] for at in absent])}, first found in ",
            Row(int(np.argmax(codes == absent[0]))),
            ". List every value, from lowest to highest.",
        )
    return pd.Categorical.from_codes(np.append(places, -1)[codes], order, ordered=True)
