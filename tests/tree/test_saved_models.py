"""Files that release 0.1.0 wrote. Every later release must open them, so none is ever rewritten.

`recorded.json` has what each model, as fitted, said about the synthetic rows of `rows.json`.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import cleartree as ct
from cleartree.tree.observed import Weighted

FOLDER = Path(__file__).parents[1] / "saved_models"


def read(path):
    return json.loads(path.read_bytes())


ROWS, RECORDED = read(FOLDER / "rows.json"), read(FOLDER / "recorded.json")


@pytest.mark.parametrize("name", RECORDED)
def test_it_opens_with_nothing_lost(name, tmp_path):
    model = ct.load(FOLDER / f"{name}.json")
    assert type(model).__name__ == RECORDED[name]["estimator"]
    ct.save(model, tmp_path / "again.json")
    kept, again = read(FOLDER / f"{name}.json"), read(tmp_path / "again.json")
    assert (kept.pop("version"), again["version"]) == (1, 2)
    assert not any(column.pop("whole") for column in again["columns"])
    assert {member: again[member] for member in kept} == kept


@pytest.mark.parametrize("name", RECORDED)
def test_it_predicts_as_recorded(name):
    model, recorded = ct.load(FOLDER / f"{name}.json"), RECORDED[name]
    assert model.predict(ROWS).tolist() == recorded["predict"]
    assert model.apply(ROWS).tolist() == recorded["apply"]
    if hasattr(model, "predict_proba"):
        np.testing.assert_allclose(model.predict_proba(ROWS), recorded["predict_proba"], atol=1e-12)


def test_class_names_the_size_curve_and_the_search_are_remembered():
    model = ct.load(FOLDER / "cart_classes.json")
    assert "-> stays" in ct.export_text(model)
    assert model.size_curve_.leaves[model.size_curve_.chosen] == model.get_n_leaves()
    assert model.class_weight == {"no": 1, "yes": 2}
    assert ct.load(FOLDER / "lookahead.json").searched_


def test_weighted_counts_of_format_1_are_marked(tmp_path):
    expected = {
        "id3": Weighted.NOTHING,
        "c45": Weighted.NOTHING,
        "from_dict": Weighted.NOTHING,
        "cart_classes": Weighted.RATES,
        "weighted_blanks": Weighted.EVERYTHING,
    }
    for name, weighted in expected.items():
        ct.save(ct.load(FOLDER / f"{name}.json"), tmp_path / "again.json")
        assert ct.load(tmp_path / "again.json").tree_.observed.weighted is weighted
    real = ct.load(FOLDER / "cart_classes.json").tree_.observed
    assert real.rows.tolist() == read(FOLDER / "cart_classes.json")["nodes"]["rows"]


def test_a_threshold_that_was_rounded_down_stays_so_and_has_its_steps():
    model = ct.load(FOLDER / "whole_numbers.json")
    assert model.predict([[2], [2.1]]).tolist() == ["a", "b"]
    assert "visits > 2" in str(ct.steps(model, [[visits] for visits in range(6)], list("aaabbb")))
