"""A tree tests a duration's seconds, and each database has its own type for one."""

from datetime import timedelta

import pandas as pd
import pytest
from learners import unpruned

from cleartree.tree.model_file import read_model, write_model

WAITS = [timedelta(seconds=seconds) for seconds in (-90.5, -90.25, 59, 100, 100.000001, 200_000)]


@pytest.mark.parametrize("kind", ["m8[us]", object, "category", "duration[us][pyarrow]"])
def test_a_saved_model_knows_its_durations(kind, tmp_path):
    X = pd.DataFrame({"wait": pd.Series(WAITS, dtype=kind), "x": range(6)})
    write_model(unpruned("id3").fit(X, [0, 1] * 3).model_, tmp_path / "model.json")
    columns = read_model(tmp_path / "model.json").tree.schema.columns
    assert [column.duration for column in columns] == [True, False]
