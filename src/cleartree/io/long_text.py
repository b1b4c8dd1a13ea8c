"""Quick ways for a long column of words, or of distinct texts such as customer codes."""

from string import ascii_letters, digits
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.io.cells import (
    BLANK_AMONG_VALUES,
    UNKNOWN_WORDS,
    Arrow,
    among,
    bytes_within,
    filled,
    matches,
    normalized,
    trimmed,
)
from cleartree.io.dates import parse_dates
from cleartree.io.durations import parse_durations
from cleartree.io.numbers import either_way, usual_unit
from cleartree.io.readings import FALSE, TRUE

TEXT = pd.StringDtype(na_value=np.nan)
"""What pandas 3 calls "str". To pandas 2 that name means a type that spells a blank as "None"."""

_SAMPLE = 1000


def is_plain_text(texts: Arrow) -> bool:
    """Whether a long column is surely no numbers, dates or durations, going by a sample."""
    if len(texts) < 10 * _SAMPLE:
        return False
    written = normalized(trimmed(_sample(texts)))
    sample = pc.utf8_lower(written)
    words = matches(sample, r"\D+") & ~matches(written, f"{TRUE}|{FALSE}|.?(?i:inf).*")
    if (words & ~among(sample, BLANK_AMONG_VALUES | UNKNOWN_WORDS)).all():
        return True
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
    if not _is_one_case(texts):
        return None
    if not pc.min(pc.binary_length(texts)).as_py():
        texts = pc.if_else(pc.equal(texts, ""), None, texts)
    return pd.array(texts.cast(pa.large_string()), dtype=TEXT)


def _is_one_case(texts: Arrow) -> bool:
    """Whether it has only digits, hyphens and ASCII letters, each letter in one case."""
    if bytes_within(texts, "a", "z") or bytes_within(texts, "A", "Z"):
        return True
    used = set("".join(_sample(texts).to_pylist()))
    letters = used & {*ascii_letters}
    known = "".join(letters) + digits + "-"
    if used - {*known} or len({letter.lower() for letter in letters}) < len(letters):
        return False
    return not pc.max(pc.binary_length(pc.ascii_ltrim(texts, known))).as_py()
