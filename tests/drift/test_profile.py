"""The profile that a model keeps of its tested columns."""

import json
import pickle

import numpy as np
import pytest
from drifting_tables import FEATURES, loans

import cleartree as ct
from cleartree.learn.profiling import sampled_rows


@pytest.fixture(scope="module")
def fitted():
    table = loans(0, 600)
    return ct.CARTClassifier(ccp_alpha=0).fit(table[FEATURES], table["bad"]), table


def test_it_is_of_the_tested_columns_and_its_shares_are_true(fitted):
    model, table = fitted
    profiles = model.model_.profile.columns
    assert profiles.keys() == model.tree_.features_used
    gains, values = profiles[FEATURES.index("gains")], table["gains"]
    counts = np.histogram(values[values > 0], [0, *gains.edges, np.inf])[0]
    assert gains.shares == pytest.approx([*counts / 600, (values == 0).mean()], abs=1e-4)
    blank = profiles[FEATURES.index("score")].blank
    assert blank == pytest.approx(table["score"].isna().mean(), abs=1e-4)


@pytest.mark.parametrize("rows", [3, 20, 600])
def test_no_value_of_a_row_is_saved_or_pickled(tmp_path, rows):
    X = np.random.default_rng(rows).lognormal(size=(rows, 2))
    model = ct.CARTRegressor(ccp_alpha=0).fit(X, np.arange(rows))
    pickled = pickle.dumps(model)
    assert not any(value.tobytes() in pickled for value in X.flat)
    ct.save(model, tmp_path / "model.json")
    for member in json.loads((tmp_path / "model.json").read_text())["profile"]:
        values, (_, high, least) = X[:, member["column"]], member["bounds"]
        assert all(float(f"{number:.3g}") == number for number in (*member["edges"], high, least))
        assert high > 1.2 * values.max()
        assert least < values.min() / 2
        assert len(member["edges"]) <= rows / 8


def test_it_is_the_same_after_saving_and_pickling(fitted, tmp_path):
    model = fitted[0]
    ct.save(model, tmp_path / "model.json")
    for copy in (ct.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert copy.model_.profile.columns == model.model_.profile.columns


@pytest.mark.parametrize(
    "change",
    [
        {"column": 99},
        {"rows": 0},
        {"blank": None},
        {"shares": [1.0]},
        {"codes": [0]},
        {"edges": "x"},
        {"bounds": [1, 0, 0]},
        {"bounds": []},
    ],
)
def test_a_damaged_profile_is_refused(fitted, tmp_path, change):
    ct.save(fitted[0], path := tmp_path / "model.json")
    document = json.loads(path.read_text())
    document["profile"][0] |= change
    path.write_text(json.dumps(document))
    with pytest.raises(ct.InputError, match="is damaged"):
        ct.load(path)


def test_the_sample_follows_no_period_in_the_rows():
    rows = sampled_rows(4096 * 12)
    assert len(set(rows)) == 4096
    assert np.bincount(rows % 12) / 4096 == pytest.approx([1 / 12] * 12, abs=0.02)


@pytest.mark.parametrize("scale", [5e-324, 1e-300, 1e305])
def test_extreme_numbers_can_be_saved_and_checked(tmp_path, scale):
    X = np.arange(-100, 100.0)[:, None] * scale
    ct.save(ct.CARTClassifier(max_depth=1).fit(X, X[:, 0] > 0), tmp_path / "model.json")
    assert ct.check(tmp_path / "model.json", X).findings == []
