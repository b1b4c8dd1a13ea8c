"""Giving a column's categories the order that the user states."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cleartree.data.labels import as_label
from cleartree.data.names import listed, quoted
from cleartree.errors import InputError, Keyword, Row, RowError
from cleartree.io.categories import known_categories


def in_order(column: pd.Series, given: Sequence[Any], exact: bool) -> pd.Categorical:
    """The column as ordered categories. Its spellings match the order's as they would a model's:
    loosely in a file, but `exact` in a data frame."""
    name, order = quoted(column.name), [str(as_label(value)) for value in given]
    if repeated := [value for at, value in enumerate(order) if value in order[:at]]:
        raise InputError(Keyword("order"), f" lists {quoted(repeated[0])} twice for {name}.")
    codes, values = pd.factorize(column)
    texts = [str(as_label(value)) for value in values]
    places = known_categories(pa.array(texts, pa.large_string()), order)
    if exact:
        places = np.where(np.isin(texts, order), places, -1)
    if len(absent := np.flatnonzero(places < 0)):
        raise RowError(
            Keyword("order"),
            f" for {name} lacks {listed([texts[at] for at in absent])}, first found in ",
            Row(int(np.argmax(codes == absent[0]))),
            ". List every value, from lowest to highest.",
        )
    return pd.Categorical.from_codes(np.append(places, -1)[codes], order, ordered=True)
