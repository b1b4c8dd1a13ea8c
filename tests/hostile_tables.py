"""Seeded tables with every kind of column and awkward text, and rows aimed at thresholds."""

import numpy as np
import pandas as pd

from cleartree.tree.schema import Kind

WORDS = [
    *('it\'s "x"', "a\\b", "end\\", "R&D <5", "</script>", "cost_$_in_$", "${x}", "two\r\nlines"),
    *("`tick`", "50% ?", "{0}", "北京😀", "'); DROP TABLE t; --", '"""', "select", "\x1b[0m"),
]
LOOKALIKES = ["aa", "Aa", "aa ", "", "nan", "007", "7"]


def hostile_table(seed, classes, rows=90):
    """`X` and `y`. With `classes` None, `y` is a number."""
    rng = np.random.default_rng(seed)
    words = rng.permutation(WORDS).tolist()
    start = pd.Timestamp("1969-12-20")
    columns = [
        rng.normal(size=rows) * 10.0 ** rng.choice([-300, -9, 0, 0, 18, 300]),
        0.3 + rng.integers(0, 12, rows) * 2.0**-54,
        rng.integers(-20, 20, rows),
        start + pd.to_timedelta(rng.integers(0, 25, rows), "D"),
        start + pd.to_timedelta(rng.integers(999_990, 1_000_010, rows), "us"),
        pd.array(rng.random(rows) < 0.5, "boolean"),
        np.array(words[:3] + LOOKALIKES, object)[rng.integers(0, 10, rows)],
        pd.Categorical.from_codes(rng.integers(0, 4, rows), words[3:7], ordered=True),
        pd.Categorical.from_codes(rng.integers(0, 3, rows), [[-1, 0, 7], [0.1, 2, 1e-7]][seed % 2]),
    ]
    X = pd.DataFrame(dict(zip(words[7:], columns, strict=True)))
    score = rng.normal(size=rows)
    for name in X:
        score += rng.normal(size=rows)[X[name].rank(method="dense").astype(int) // 2]
        X[name] = X[name].mask(rng.random(rows) < rng.choice([0, 0.15]))
    if classes is None:
        return X, score
    labels = np.array(words[:classes], object) if seed % 2 else np.arange(classes) - 1
    return X, labels[score.argsort().argsort() * classes // rows]


def edge_rows(tree, X, seed, rows=150):
    """Training values mixed with blanks, unseen categories, and values on and beside thresholds."""
    rng = np.random.default_rng(seed)
    columns = {}
    for feature, column in enumerate(tree.schema.columns):
        cuts = tree.threshold[(tree.feature == feature) & np.isfinite(tree.threshold)]
        old = X[column.name]
        pool, dtype = old.dropna().sample(8, random_state=seed).tolist(), old.dtype
        if column.kind is Kind.NUMBER:
            pool += [*cuts, *np.nextafter(cuts, np.inf), *np.nextafter(cuts, -np.inf)]
            dtype = float
        elif column.kind in (Kind.DATE, Kind.DATETIME):
            steps = pd.to_timedelta([-1, 0, 1, 86_399_999_999, 86_400_000_000], "us")
            pool += [column.moment(cut) + step for cut in cuts for step in steps]
            dtype = "datetime64[us]"
        elif isinstance(pool[0], str):
            pool, dtype = [*pool, "AA", "unseen"], object
        elif isinstance(dtype, pd.CategoricalDtype):
            pool, dtype = [*pool, 0.5, 3], float
        values = pd.Series(pool, dtype=dtype).take(rng.integers(0, len(pool), rows))
        columns[column.name] = values.mask(rng.random(rows) < 0.12).reset_index(drop=True)
    return pd.DataFrame(columns)
