"""Quick ways for a long column of mostly distinct texts, such as customer codes."""

from string import ascii_letters, digits
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.io.cells import Arrow, filled, normalized, trimmed
from cleartree.io.dates import parse_dates
from cleartree.io.durations import parse_durations
from cleartree.io.numbers import either_way, usual_unit

TEXT = pd.StringDtype(na_value=np.nan)
"""What pandas 3 calls "str". To pandas 2 that name means a type that spells a blank as "None"."""

_SAMPLE = 1000


def is_plain_text(texts: Arrow) -> bool:
    """Whether a long column is surely no numbers, dates or durations, going by a sample."""
    if len(texts) < 10 * _SAMPLE:
        return False
    written = normalized(trimmed(_sample(texts)))
    sample = pc.utf8_lower(written)
    if len(pc.unique(sample)) * 2 < len(sample):
        return False  # A few distinct texts are quickly judged in full.
    if usual_unit(written, filled(written).astype(np.int64)):
        return False
    times = [*parse_dates(sample).values(), parse_durations(sample)]
    return all(np.isnan(reading).all() for reading in (either_way(sample), *times))


def _sample(texts: Arrow) -> Arrow:
    chunks = texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]
    step = len(texts) // _SAMPLE
    return pa.concat_arrays([chunk.take(np.arange(0, len(chunk), step)) for chunk in chunks])


def as_keys(texts: Arrow) -> Any:
    """Plain text as it stands, if its characters leave nothing to trim or merge; else None."""
    used = set("".join(_sample(texts).to_pylist())) & {*ascii_letters}
    if len({letter.lower() for letter in used}) < len(used):
        return None
    strangers = pc.ascii_ltrim(texts, "".join(used) + digits + "-")
    if pc.max(pc.binary_length(strangers)).as_py():
        return None
    if pc.any(empty := pc.equal(texts, "")).as_py():
        texts = pc.if_else(empty, None, texts)
    return pd.array(texts.cast(pa.large_string()), dtype=TEXT)
