import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import cleartree as ct
from cleartree.learn.train import train
from cleartree.workflow.report import findings_of


def named(X, y, regression=False):
    model = train(X, y, regression=regression, max_depth=1)
    return [note.facts["column"] for note in findings_of(model, X, y).warnings]


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame({"a": rng.normal(size=600), "b": rng.normal(size=600)})


def test_columns_that_give_a_class_away(table):
    y = table["a"] + table["b"] > 1
    table["score"] = table["a"] + table["b"]
    table["status"] = np.where(y, "gone", np.where(table["a"] > 0, "here", "on leave"))
    table["exit date"] = pd.Series(pd.date_range("2020", periods=600)).where(y)
    table["nearly"] = y ^ (table.index % 200 == 0)
    assert named(table, y) == ["exit date", "score", "status", "nearly"]


def test_a_column_that_gives_a_number_away(table):
    y = table["a"] * 3 + table["b"]
    assert named(table.assign(logged=np.exp(y).round(3)), y, regression=True) == ["logged"]


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.5])
def test_leaks_that_miss_a_few_rows(rate):
    rng = np.random.default_rng(0)
    y, when = rng.random(3000) < rate, pd.Series(pd.date_range("2020", periods=3000, freq="h"))
    astray = y ^ (rng.random(3000) < 0.02)
    table = pd.DataFrame(
        {
            "closed": when.where(y & (rng.random(3000) < 0.95)),
            "reference": 100_000 + 50_000 * astray + rng.integers(0, 50_000, 3000),
            "refund": rng.lognormal(3, 1, 3000).round() * (y & (rng.random(3000) < 0.95)),
            "useful": 2 * y + rng.normal(size=3000),
            "mostly filled": when.where(rng.random(3000) < np.where(y, 0.9, 0.4)),
        }
    )
    assert sorted(named(table, y)) == ["closed", "reference", "refund"]


def test_a_reference_that_orders_most_of_a_number(table):
    y, astray = table["a"] + table["b"] / 2, table.index % 50 == 0
    reference = y.rank().mask(astray, table["b"].rank())
    assert named(table.assign(reference=reference), y, regression=True) == ["reference"]


def test_no_alarm_from_order_copies_unique_values_or_a_tiny_class(table):
    y = np.arange(600) < 200
    assert not named(table.assign(same=1, blank=np.nan, code=table["a"].astype(str)), y)
    assert not named(pd.concat([table[150:250]] * 60), np.tile(y[150:250], 60))
    assert not named(table, table["a"] == table["a"].max())


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_no_alarm_on_tables_that_are_merely_easy(name):
    assert not named(*getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True))


@pytest.mark.parametrize("kind", [ct.CARTClassifier, ct.C45Classifier, ct.ID3Classifier])
def test_training_rows_are_recognised(table, kind):
    y = table["a"] + table["b"] > 0
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.1)
    model = kind(max_depth=4).fit(table[:300], y[:300])
    assert findings_of(model, table[:300], y[:300]).part == "train"
    other = findings_of(model, table[300:], y[300:])
    assert (other.part, other.counts.rows[0]) == ("given", 300)
    assert "所给数据" in other.notes[0].text("zh")
