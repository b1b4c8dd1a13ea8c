"""Tables that are hard to bin, and the check that two ways of growing agree on them."""

from itertools import pairwise

import numpy as np
import pandas as pd


def awkward_table(rng, n_rows):
    columns = {
        "normal": rng.normal(size=n_rows),
        "offset": 1e9 + rng.normal(size=n_rows) * 1e-4,
        "skewed": rng.lognormal(0, 3, n_rows),
        "heavy": rng.standard_cauchy(n_rows),
        "few": rng.integers(0, 4, n_rows).astype(float),
        "mostly zero": rng.exponential(size=n_rows) * (rng.random(n_rows) < 0.2),
        "constant": np.ones(n_rows),
    }
    X = pd.DataFrame(columns).rank(pct=True)
    X["kind"], X["code"] = rng.integers(0, 7, n_rows), rng.integers(0, 300, n_rows)
    signal = np.sin(X * rng.uniform(1, 6, X.shape[1])) @ rng.random(X.shape[1]) ** 3
    table = pd.DataFrame(columns | {name: X[name].astype(str) for name in ("kind", "code")})
    table["copy"] = -table["normal"]
    if rng.random() < 0.5:
        table = table.mask(rng.random(table.shape) < 0.1)
    if rng.random() < 0.5:
        table = table.astype(dict.fromkeys([*columns, "copy"], "float32"))
    return table, signal.to_numpy() + rng.normal(size=n_rows) * rng.choice([0.01, 0.3, 3])


def cut_up(table, cuts):
    """A Dask DataFrame with a partition between each two cuts, and the same types."""
    import dask
    import dask.dataframe as dd

    parts = [dask.delayed(table.iloc[start:stop]) for start, stop in pairwise(cuts)]
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed(parts, table.iloc[:0], verify_meta=False)


def assert_same_tree(one, other):
    assert one.schema == other.schema
    for field in ("feature", "threshold", "missing", "unlisted", "rows"):
        np.testing.assert_array_equal(one.nodes[field], other.nodes[field])
    np.testing.assert_array_equal(one.table, other.table)
    np.testing.assert_allclose(one.weight, other.weight, rtol=1e-9)
    np.testing.assert_allclose(one.value, other.value, rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(one.impurity, other.impurity, rtol=1e-6, atol=1e-12)
