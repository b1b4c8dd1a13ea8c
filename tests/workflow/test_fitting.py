import json

import numpy as np
import pandas as pd
import pytest

import cleartree as ct


def fit(table, **options):
    return ct.fit_table(table, "y", **options)


def noise(rows):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {"x": rng.random(rows), "c": rng.choice(list("pqr"), rows), "y": rng.integers(0, 2, rows)}
    )


def test_repeated_rows_do_not_lift_the_score():
    table = noise(600)
    result = fit(pd.concat([table, table[:400]], ignore_index=True), ccp_alpha=0)
    assert result.repeats_kept_together == 400
    assert result.findings.parts["train"]["accuracy"] == 1
    assert result.findings.parts["test"]["accuracy"] < 0.62


def test_a_table_of_few_distinct_rows_is_split_row_by_row():
    result = fit(noise(200).drop(columns="x"))
    assert (result.repeats_kept_together, result.summary["test_rows"]) == (0, 40)


@pytest.mark.parametrize("algorithm", ["cart", "c45", "id3"])
def test_nothing_is_learned_from_held_out_rows(algorithm, tmp_path):
    table = noise(200)
    first = fit(table, algorithm=algorithm)
    held = table.index.difference(first.training_rows.positions)
    table.loc[held, "x"] += 0.001
    table.loc[held[0], "x"] = np.nan
    table.loc[held, "c"] = "only here"
    ct.save(first.model, tmp_path / "a")
    ct.save(fit(table, algorithm=algorithm).model, tmp_path / "b")
    before, after = (json.loads((tmp_path / name).read_text()) | {"held_out": {}} for name in "ab")
    assert before == after


@pytest.mark.parametrize(("rows", "test", "held"), [(49, 0.2, 0), (50, 0.2, 10), (100, 0, 0)])
def test_when_rows_are_held_out(rows, test, held):
    result = fit(noise(rows), test=test)
    assert result.summary["test_rows"] == held
    assert ("test" in result.findings.parts) == bool(held)


def test_blank_targets_are_left_out_and_do_not_change_the_classes():
    table = noise(100).astype({"y": float})
    table.loc[[0, 5], "y"] = np.nan
    result = fit(table)
    assert (result.summary["rows"], result.summary["rows_without_target"]) == (98, 2)
    assert repr(result.model.tree_.schema.classes) == "(0, 1)"
    assert result.model.tree_.schema.names == ["x", "c"]


def test_fractions_can_be_classes():
    result = fit(noise(100).assign(y=lambda table: (table["x"] > 0.5) + 0.5))
    assert result.model.tree_.schema.classes == (0.5, 1.5)
    assert result.findings.parts["train"]["accuracy"] == 1


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize("test", [0, 0.2])
def test_a_bad_row_is_named_by_its_line(column, test, tmp_path):
    table = noise(100).astype({"y": float})
    table.loc[3, "y"] = np.nan
    table.loc[70, column] = np.inf
    table.to_parquet(tmp_path / "t.parquet")
    for source, place in ((tmp_path / "t.parquet", "line 71 of t.parquet"), (table, "row 70 ")):
        with pytest.raises(ct.InputError, match=f"'{column}'.*{place}"):
            fit(source, test=test)


@pytest.mark.parametrize(
    ("values", "settings", "regression"),
    [
        (["a", "b", "c"], {}, False),
        ([0.5, 1.5], {}, False),
        ([1, 2, 3, 4, 5] * 2, {}, False),
        ([120, 250, 310, 470], {}, True),
        ([0.5, 1.5, 2.5] * 9, {}, True),
        (list(range(11)) * 9, {}, True),
        (list(range(11)) * 9, {"algorithm": "c45"}, False),
        (list(range(11)) * 9, {"criterion": "entropy"}, False),
        ([0, 1], {"task": "regression"}, True),
    ],
)
def test_the_task_follows_the_target(values, settings, regression):
    found = fit(pd.DataFrame({"x": 0.5, "y": values}), **settings).summary["task"]
    assert (found == "regression") == regression


@pytest.mark.parametrize(("share", "rows"), [(0.2, 200), (0.9, 500)])
def test_small_classes_give_rows_but_never_their_last(share, rows):
    table = noise(1000).assign(y=np.repeat(np.arange(500), 2))
    found = fit(table, test=share, task="classification", max_depth=1, no_lookahead=True).summary
    assert (found["test_rows"], len(found["classes"])) == (rows, 500)
