"""Finding rows that repeat, so that a score never tests on a copy of a training row."""

import numpy as np
import pandas as pd

from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix, hash_rows


def repeat_groups(values: Array) -> Array | None:
    """A number per row that identical rows share, counting from 0 in order of appearance.

    None unless most rows are distinct: in a table of few combinations, new rows repeat too.
    """
    groups, distinct = pd.factorize(row_hashes(values))
    return groups if 2 * len(distinct) > len(values) else None


def row_hashes(values: Array) -> Array:
    hashes = np.empty(len(values), np.uint64)
    hash_rows(Matrix.of(values if values.dtype.char in "fd" else values.astype(np.float64)), hashes)
    return hashes
