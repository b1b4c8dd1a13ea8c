"""Data that can't be used is refused, with the column and the row."""

from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import cleartree as ct

ROWS, Y = [[0.5], [1.5]], [0, 1]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (sparse.csr_array(ROWS), Y, "Sparse input is not supported"),
        (ROWS, sparse.csr_array(np.eye(2)), "Sparse input is not supported"),
        (ROWS, [[0, 1], [1, 0]], "Multi-output targets are not supported"),
        (ROWS, "left", "y should be a 1d array, with a value for each row"),
        (ROWS, [0], "2 in X and 1 in y"),
        (ROWS, [0.5, 1], "has fractions.*CARTRegressor"),
        (ROWS, [0.0, np.inf], "target y has an infinite value in row 1"),
        (ROWS, np.ma.masked_equal(Y, 1), "target y has a blank .* in row 1"),
        (ROWS, pd.Series(["a", None], name="left"), "target 'left' has a blank .* in row 1"),
        ([], [], "X has 0 sample"),
        ([[1, 2], [1]], Y, "rows of equal length"),
        (pa.chunked_array([Y]), Y, "X must be 2-D"),
        ("table.csv", Y, "read_table"),
        (pl.LazyFrame({"a": Y}), Y, "collect"),
        (pd.DataFrame([Y, Y], columns=["a", "a"]), Y, "More than one column is called 'a'"),
        (pd.DataFrame({"a": [0, np.inf]}), Y, "'a' has an infinite value in row 1"),
        (pd.DataFrame({"a": [0, 2**53 + 1]}), Y, "'a' has .* in row 1.*make the column text"),
        (pd.DataFrame({"a": [0, 1j]}), Y, "'a' holds complex numbers"),
        (pl.DataFrame({"a": [[0], [1]]}), Y, "'a' holds a list"),
    ],
)
def test_in_fit(X, y, message):
    with pytest.raises(ct.InputError, match=message):
        ct.CARTClassifier().fit(X, y)


@pytest.mark.parametrize(
    ("known", "new", "message"),
    [
        ([0.5, 1.5], [1, "many"], "'many' in row 1.*must hold numbers"),
        ([0.5, 1.5], [1, -np.inf], "an infinite value in row 1"),
        ([0.5, 1.5], pd.to_datetime([None, "2024-01-01"]), "a date in row 1"),
        ([date(2024, 1, 1), date(2025, 1, 1)], ["2024-01-01", "1/2"], "'1/2' in row 1.*hold dates"),
    ],
)
def test_in_predict(known, new, message):
    model = ct.CARTClassifier().fit(pd.DataFrame({"a": known}), Y)
    with pytest.raises(ct.InputError, match=f"Column 'a' has {message}"):
        model.predict(pd.DataFrame({"a": new}))


def test_rows_are_counted_as_given_when_some_have_no_weight():
    with pytest.raises(ct.InputError, match="infinite value in row 2"):
        ct.CARTClassifier().fit([[0], [1], [np.inf]], [0, 1, 0], [0, 1, 1])
