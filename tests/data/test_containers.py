"""The same values give the same tree, whatever holds them."""

import os
import subprocess
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from learners import LEARNERS, unpruned

import cleartree as ct

DRAWS = np.random.default_rng(0).integers(0, 14, 60).tolist()
Y = [(draw // 3) % 2 for draw in DRAWS]


def cells(make):
    """A value for each draw; 13 is a blank."""
    return [None if draw == 13 else make(draw) for draw in DRAWS]


def in_pandas(*dtypes):
    return {f"pandas {t}": lambda v, t=t: pd.DataFrame({"x0": pd.array(v, t)}) for t in dtypes}


def in_polars(*dtypes):
    return {f"polars {t}": lambda v, t=t: pl.DataFrame([pl.Series("x0", v, t)]) for t in dtypes}


def in_arrow(*types):
    return {f"arrow {t}": lambda v, t=t: chunked(pa.array(v, t)) for t in types}


def in_numpy(*dtypes):
    return {f"numpy {t}": lambda v, t=t: np.array(v, t)[:, None] for t in dtypes}


def chunked(values):
    return pa.table({"x0": pa.chunked_array([values[:25], values[25:]])})


def converted(convert):
    return lambda v: convert(pd.Series(v, name="x0")).to_frame()


ANYWHERE = {
    **in_pandas("object"),
    **in_numpy("object"),
    **in_polars(None, pl.Object),
    **in_arrow(None),
    "pandas": converted(lambda column: column),
    "pandas on arrow": lambda v: pa.table({"x0": v}).to_pandas(types_mapper=pd.ArrowDtype),
    "record batch": lambda v: pa.record_batch({"x0": v}),
    "dicts": lambda v: [{"x0": cell} for cell in v],
    "tuples": lambda v: tuple((cell,) for cell in v),
}
KINDS = {
    "whole": (
        cells(int),
        in_pandas("Int8", "UInt64", "Float32", "Sparse[float]")
        | in_polars(pl.Int16, pl.Int128)
        | in_numpy("f2", "f4", ">f8")
        | {"masked": lambda v: np.ma.masked_equal(np.array(DRAWS)[:, None], 13)},
    ),
    "fractions": (
        cells(lambda draw: draw / 4),
        in_pandas("Float64", "float32[pyarrow]") | in_numpy("f2", ">f4", "g"),
    ),
    "decimals": (
        cells(lambda draw: Decimal(draw) / 4),
        {
            "floats": lambda v: np.array(v, float)[:, None],
            "mixed": lambda v: [[0 if cell == 0 else cell] for cell in v],
        },
    ),
    "text": (
        cells("abcdefghijk甲乙".__getitem__),
        in_pandas("string[python]", "string[pyarrow]", "category", "Sparse[object]")
        | in_polars(pl.Categorical)
        | in_arrow(pa.large_string(), pa.string_view(), pa.binary())
        | {"run-end": lambda v: pa.table({"x0": pc.run_end_encode(pa.array(v))})},
    ),
    "booleans": (cells(lambda draw: draw < 3), in_pandas("boolean")),
    "dates": (
        cells(lambda draw: date(2024, 1, 1) + timedelta(7 * draw)),
        in_pandas("datetime64[ns]", "period[D]")
        | in_numpy("M8[D]", ">M8[s]")
        | in_arrow(pa.date64())
        | {"period objects": lambda v: [[pd.Period(cell, "D")] for cell in v]},
    ),
    "moments": (
        cells(lambda draw: datetime(2024, 1, 1) + timedelta(hours=5 * draw)),
        in_numpy("M8[ns]")
        | {
            "zoned": converted(lambda c: c.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
            "zoned objects": converted(lambda c: c.dt.tz_localize("UTC").astype(object)),
        },
    ),
    "durations": (
        cells(lambda draw: timedelta(minutes=draw)),
        in_numpy("m8[ns]") | {"seconds": lambda v: [[c] for c in cells(lambda draw: 60 * draw)]},
    ),
}


@pytest.mark.parametrize(
    ("kind", "container"), [(kind, name) for kind in KINDS for name in ANYWHERE | KINDS[kind][1]]
)
def test_a_column_gives_the_tree_of_a_plain_list(kind, container):
    values, special = KINDS[kind]
    rows, X = [[cell] for cell in values], (ANYWHERE | special)[container](values)
    for learner in LEARNERS:
        expected, model = unpruned(learner).fit(rows, Y), unpruned(learner).fit(X, Y)
        assert expected.get_n_leaves() > 1 or learner == "c45"
        assert model.tree_.schema.columns == expected.tree_.schema.columns
        assert ct.export_text(model) == ct.export_text(expected)
        assert expected.apply(X).tolist() == model.apply(rows).tolist()
        assert model.predict(X[:0]).shape == (0,)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


LAYOUTS = {
    "by column": np.asfortranarray,
    "strided": lambda X: np.repeat(np.repeat(X, 2, 0), 2, 1)[::2, ::2],
    "backwards": lambda X: X[::-1].copy()[::-1],
    "read-only": read_only,
    "unaligned": lambda X: np.frombuffer(b"-" + X.tobytes(), offset=1).reshape(X.shape),
    "records": lambda X: np.rec.fromarrays(X.T, names="x0,x1,x2"),
    "numbered columns": pd.DataFrame,
    "lists": np.ndarray.tolist,
    **{t: lambda X, t=t: X.astype(t) for t in ("f2", "f4", ">f8", ">i4", "u1", "i8", "O")},
}


@pytest.mark.parametrize("categorical", ["auto", [2]])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_array_gives_one_tree_however_it_is_stored(layout, categorical):
    X = np.random.default_rng(1).integers(0, 30, (60, 3)).astype(float)
    for learner in LEARNERS:
        model = unpruned(learner, categorical_features=categorical)
        text, ends = ct.export_text(model.fit(X, Y)), model.apply(X).tolist()
        assert ct.export_text(model.fit(LAYOUTS[layout](X), Y)) == text
        assert model.apply(LAYOUTS[layout](X)).tolist() == ends


def test_the_hash_seed_changes_nothing():
    code = """
import numpy as np
from cleartree.export.text import export_text
from cleartree.learn.train import train
X = np.random.default_rng(0).choice(list("abcdefgh"), (200, 4))
for algorithm in ("cart", "c45", "id3"):
    print(export_text(train(X, X[:, 0], algorithm, categorical_features={"x1", "x2"})))
"""
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", code],
            env=os.environ | {"PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
        )
        for seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert b"x0" in first
    assert first == second


LEVELS = ["low", "medium", "high"]
ORDERED = pd.DataFrame({"pay": pd.Categorical(LEVELS * 2, LEVELS, ordered=True)})


@pytest.mark.parametrize(
    "X",
    [ORDERED, pa.table(ORDERED), pl.DataFrame({"pay": LEVELS * 2}, {"pay": pl.Enum(LEVELS)})],
    ids=["pandas", "arrow", "polars"],
)
def test_ordered_categories_split_by_their_order(X):
    model = ct.CARTClassifier().fit(X, [0, 1, 0] * 2)
    assert model.tree_.schema.columns[0].categories == tuple(LEVELS)
    assert model.get_n_leaves() == 3  # one subset test would do without the order
    assert model.predict([["high"], ["medium"]]).tolist() == [0, 1]


def test_dates_split_and_print_as_dates():
    X = pd.DataFrame({"joined": pd.to_datetime(["2024-02-27", "2024-03-04"])})
    model = ct.CARTClassifier().fit(X, ["old", "new"])
    assert "joined <= 2024-03-01" in ct.export_text(model)
    later = [["2024-03-01"], [datetime(2024, 3, 1, 23)], [date(2024, 3, 2)]]
    assert model.predict(later).tolist() == ["old", "old", "new"]


def test_a_blank_inside_an_arrow_dictionary_is_a_blank():
    column = pa.array(["a", None, "b"]).dictionary_encode(null_encoding="encode")
    [found] = ct.CARTClassifier().fit(pa.table({"x": column}), [0, 1, 0]).tree_.schema.columns
    assert (found.categories, found.has_blanks) == (("a", "b"), True)


def test_an_arrow_dictionary_of_dates_keeps_them():
    column = pa.array(np.array(["2024-01-01", "2024-01-02"], "M8[ns]")).dictionary_encode()
    [found] = ct.CARTClassifier().fit(pa.table({"x": column}), [0, 1]).tree_.schema.columns
    assert found.categories == ("2024-01-01", "2024-01-02")


def test_an_arrow_extension_type_is_read_by_its_values():
    X = pa.table({"id": pa.array([b"a" * 16, b"b" * 16], pa.uuid())})
    assert ct.CARTClassifier().fit(X, [0, 1]).predict(X).tolist() == [0, 1]
