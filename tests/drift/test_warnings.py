"""`predict` warns of gross faults, and of nothing else."""

import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from drifting_tables import FAULTS, FEATURES, broken, loans
from sklearn.model_selection import cross_val_predict

import cleartree as ct

pytestmark = pytest.mark.filterwarnings("error::cleartree.errors.DriftWarning")


@pytest.fixture(scope="module")
def model():
    table = loans(0, 3000)
    model = ct.CARTClassifier(max_depth=9).fit(table[FEATURES], table["bad"])
    assert {FEATURES[at] for at in model.tree_.features_used} >= set(FEATURES) - {"town"}
    return model


def warned(predict, rows):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        predict(rows)
    assert all(one.category is ct.DriftWarning for one in caught)
    return [str(one.message) for one in caught]


@pytest.mark.parametrize("rows", [150, 20_000])
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named_alone(model, fault, rows):
    [message] = warned(model.predict, broken(loans(1, rows), fault))
    assert message.startswith(f"Column {FAULTS[fault][0]!r}")


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda t: t.to_dict("records")])
def test_it_says_what_is_wrong_whatever_holds_the_rows(model, convert):
    rows = convert(broken(broken(loans(1, 300), "capitals"), "thousands"))
    scale, spelling = warned(model.predict_proba, rows)
    assert "about 1,000 times" in scale
    assert "'Female' where training had 'female'" in spelling


def test_it_is_a_user_warning_at_the_line_of_the_call(model):
    with pytest.warns(UserWarning, match="about 1/100 of") as caught:
        model.predict(broken(loans(1, 300), "shares for percentages"))
    assert caught[0].filename == __file__


def test_a_dask_frame_warns_as_it_is_computed(model):
    lazy = model.predict(dd.from_pandas(broken(loans(1, 300), "thousands"), 2))
    with pytest.warns(ct.DriftWarning, match="'income'"):
        lazy.compute(scheduler="synchronous")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_handful_of_rows_is_never_warned_of(model, fault):
    assert not warned(model.predict, broken(loans(1, 12), fault))


def test_parts_of_the_population_are_not_warned_of(model):
    table = loans(2, 20_000)
    parts = [part for by in (model.apply(table), "region", "sex") for _, part in table.groupby(by)]
    parts += [table.nlargest(200, name) for name in ("income", "gains", "rate")]
    parts += [table.nsmallest(200, name) for name in ("income", "gains", "rate")]
    parts += [table.assign(joined=table["joined"] + pd.Timedelta(days=400))]
    parts += [loans(seed, 25) for seed in range(3, 60)]
    assert [message for part in parts for message in warned(model.predict, part)] == []


def test_a_region_may_have_its_own_blanks_though_the_tree_ignores_regions():
    table, new = loans(0, 2000), loans(1, 2000)
    model = ct.CARTClassifier(max_depth=1).fit(table[["score", "region"]], table["score"] > 0)
    assert not warned(model.predict, new[new["region"] == "west"])
    assert warned(model.predict, new.assign(score=new["score"].mask(new["rate"] < 18)))


def test_the_folds_of_a_small_table_are_not_warned_of():
    table = loans(3, 120)
    assert len(cross_val_predict(ct.C45Classifier(), table[FEATURES], table["bad"], cv=4)) == 120


def test_the_lowest_segment_is_not_a_change_of_unit():
    X, new = np.random.default_rng(0).random((2, 40_000, 1)) * 100
    model = ct.CARTClassifier(max_depth=1).fit(X, X[:, 0] < 1)
    assert not warned(model.predict, new[new[:, 0] < 1])
    assert warned(ct.CARTClassifier(max_depth=1).fit(X, X[:, 0] < 30).predict, new / 100)


def test_a_month_that_is_written_as_a_number_may_move_on():
    months = np.repeat(np.arange(202401, 202413), 30)[:, None]
    model = ct.CARTClassifier(max_depth=1).fit(months, months[:, 0] > 202406)
    assert not warned(model.predict, np.full((100, 1), 202501))


def test_a_word_outside_an_order_is_not_taken_for_a_blank():
    sizes = pd.DataFrame(
        {"size": pd.Categorical(["small", "large"] * 50, ["small", "large"], True)}
    )
    model = ct.CARTClassifier().fit(sizes, [0, 1] * 50)
    [message] = warned(model.predict, pd.DataFrame({"size": ["small", "Large"] * 50}))
    assert "'Large' where training had 'large'" in message


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("fault", ["shares for percentages", "thousands", "capitals", "new blanks"])
def test_the_command_warns_on_standard_error(run, model, fault, lang):
    ct.save(model, "model.json")
    table = loans(1, 300).assign(town="town 1")
    table.to_csv("fresh.csv", index=False)
    broken(table, fault).to_csv("broken.csv", index=False)
    assert run("predict", "model.json", "fresh.csv", "--lang", lang).err == ""
    done = run("predict", "model.json", "broken.csv", "--lang", lang)
    assert [name for name in FEATURES if repr(name) in done.err] == [FAULTS[fault][0]]
    assert done.err.isascii() == (lang == "en")
    assert len(done.out.splitlines()) == 301
