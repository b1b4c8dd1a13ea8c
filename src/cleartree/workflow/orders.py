"""Giving a column's categories the order that the user states."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cleartree.data.names import listed, quoted
from cleartree.errors import InputError, Keyword, Row, RowError
from cleartree.io.categories import known_categories
from cleartree.io.cells import cell_text


def in_order(column: pd.Series, given: Sequence[Any]) -> pd.Categorical:
    """The column as ordered categories. Its spellings match the order's as they would a model's."""
    name, order = quoted(column.name), [cell_text(value) for value in given]
    if repeated := [value for at, value in enumerate(order) if value in order[:at]]:
        raise InputError(Keyword("order"), f" lists {quoted(repeated[0])} twice for {name}.")
    codes, values = pd.factorize(column)
    texts = [cell_text(value) for value in values]
    places = known_categories(pa.array(texts, pa.large_string()), order)
    if len(absent := np.flatnonzero(places < 0)):
        raise RowError(
            Keyword("order"),
            f" for {name} lacks {listed([texts[at] for at in absent])}, first found in ",
            Row(int(np.argmax(codes == absent[0]))),
            ". List every value, from lowest to highest.",
        )
    return pd.Categorical.from_codes(np.append(places, -1)[codes], order, ordered=True)
