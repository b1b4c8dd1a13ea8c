"""A tree tests a duration's seconds, and each database has its own type for one."""

from datetime import timedelta

import pandas as pd
import pytest
from learners import unpruned

import cleartree as ct
from cleartree.tree.model_file import read_model, write_model

WAITS = [timedelta(seconds=seconds) for seconds in (-90.5, -90.25, 59, 100, 100.000001, 200_000)]


@pytest.mark.parametrize("kind", ["m8[us]", object, "category", "duration[us][pyarrow]"])
def test_a_saved_model_knows_its_durations(kind, tmp_path):
    X = pd.DataFrame({"wait": pd.Series(WAITS, dtype=kind), "x": range(6)})
    write_model(unpruned("id3").fit(X, [0, 1] * 3).model_, tmp_path / "model.json")
    columns = read_model(tmp_path / "model.json").tree.schema.columns
    assert [column.duration for column in columns] == [True, False]


@pytest.mark.parametrize("database", ["duckdb", "postgres", "mysql", "spark"], indirect=True)
@pytest.mark.parametrize("options", [{}, {"categorical_features": ["wait"]}])
def test_an_interval_or_its_seconds_take_the_branch_of_predict(database, options):
    X = pd.DataFrame({"wait": [*WAITS, None]})
    model = unpruned("cart", **options).fit(X, range(7))
    assert model.predict(X).tolist() == list(range(7))
    assert database.run(model, X, {"wait": "INTERVAL"}) == list(range(7))
    assert database.run(model, X["wait"].dt.total_seconds().to_frame()) == list(range(7))


@pytest.mark.parametrize(("dialect", "kind"), [("sqlite", "m8[us]"), ("mysql", "category")])
def test_durations_that_sql_cannot_test_are_refused(dialect, kind):
    X = pd.DataFrame({"wait": pd.Series(WAITS, dtype=kind), "x": range(6)})
    with pytest.raises(ct.InputError, match="Column 'wait' holds durations"):
        ct.export_sql(unpruned("cart").fit(X[["wait"]], [0, 1] * 3), dialect)
    untested = unpruned("cart").fit(X.assign(wait=X["wait"][0]), [0, 1] * 3)
    assert "`x`" in ct.export_sql(untested, dialect)
