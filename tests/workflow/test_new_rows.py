"""With no option given, the held-out score is what new rows get."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from structured_tables import (
    coin,
    customers,
    dated,
    dormant,
    lookup,
    noise,
    oversampled,
    stacked,
    towns,
)

import cleartree as ct
from cleartree.plot.display import TreeDisplay
from cleartree.reporting.content import content_of
from cleartree.reporting.headline import headline_of


def fit_and_try(make, seed=0, **options):
    table, new = make(np.random.default_rng(seed))
    fit = ct.fit_table(table, "y", seed=seed, **options)
    return fit, ct.evaluate(fit, new, new["y"])


def assert_scores_hold(make, within=0.06, **options):
    """On average over some seeds. Returns the last fit."""
    gaps = []
    for seed in range(4):
        fit, new = fit_and_try(make, seed, **options)
        name = next(iter(new.scores))
        gaps.append(fit.summary["scores"]["test"][name] - new[name])
    assert abs(np.mean(gaps)) < within
    return fit


def notes(fit):
    return " ".join(fit.summary["notes"])


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("customer_id", "text"),
        ("PatientNo", "number"),
        ("客户编号", "text"),
        ("id", "number"),
        ("ref", "text"),
    ],
)
def test_an_id_that_repeats_is_left_out_and_keeps_its_rows_together(name, key):
    fit = assert_scores_hold(partial(customers, name=name, key=key))
    assert (fit.summary["division"]["group"], [*fit.summary["columns_left_out"]]) == (name, [name])
    assert f"rows with the same {name} were kept on one side" in notes(fit)


@pytest.mark.parametrize(
    "options", [{}, {"numeric": True}, {"flips": 0.15}, {"people": 1000, "each": 2}]
)
def test_a_fixed_income_is_a_key_too(options):
    fit = assert_scores_hold(partial(customers, key="income", **options))
    assert (fit.summary["division"]["group"], fit.summary["giveaway_columns"]) == ("income", [])
    assert "share a target though neighbouring values don't" in notes(fit)


@pytest.mark.parametrize("name", ["patient", "email", "device_id"])
def test_a_few_people_with_many_rows_each(name):
    table = customers(np.random.default_rng(0), people=40, each=100, name=name)[0]
    fit = ct.fit_table(table.assign(region=table.index % 3), "y")
    assert fit.summary["division"]["group"] == name


@pytest.mark.parametrize(("name", "options"), [("store", {}), ("code", {"keep": "code"})])
def test_what_follows_from_a_category_is_no_key(name, options):
    table = customers(np.random.default_rng(0), people=45, each=100, key="income")[0]
    table[name] = "S" + table["income"].rank(method="dense").astype(int).astype(str)
    summary = ct.fit_table(table, "y", **options).summary
    assert (summary["division"]["group"], summary["scores"]["test"]["accuracy"]) == (None, 1)


def test_words_are_categories_however_well_they_predict():
    table = customers(np.random.default_rng(0), name="breed")[0]
    table["breed"] = table["breed"].str.translate(str.maketrans("0123456789", "abcdefghij"))
    assert ct.fit_table(table, "y").summary["columns_left_out"] == {}


def test_correlated_answers_repeat_by_chance():
    rng = np.random.default_rng(0)
    mood = rng.normal(size=(5000, 1))
    table = (noise(rng, 5000, 5) * 0.7 + mood + 3).round().clip(1, 5)
    table["y"] = coin(rng, 1 / (1 + np.exp(-mood[:, 0])))
    assert ct.fit_table(table, "y").summary["repeats_kept_together"] == 0


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("day", lambda day: day.dt.strftime("%Y-%m-%d")),
        ("when", lambda day: (day + pd.to_timedelta(day.index, "s")).astype(str)),
        ("month", lambda day: day.dt.strftime("%Y/%m")),
        ("quarter", lambda day: day.dt.to_period("Q").astype(str)),
        ("quarter", lambda day: day.dt.to_period("Q").dt.strftime("Q%q %Y")),
        ("week", lambda day: day.dt.strftime("%G-W%V")),
        ("date_key", lambda day: day.dt.strftime("%Y%m%d").astype(int)),
        ("time", lambda day: (day - pd.Timestamp(0)).dt.total_seconds()),
    ],
)
def test_drift_is_found_however_the_date_is_written(name, written):
    table = dated(np.random.default_rng(0), "walk")[0]
    table[name] = written(table.pop("day"))
    summary = ct.fit_table(table, "y").summary
    assert summary["division"]["time"] == name
    assert summary["scores"]["test"]["r2"] < 0.4


def test_the_folds_keep_a_key_together_too():
    fit, _ = fit_and_try(partial(customers, key="income"), test=0)
    assert fit.summary["leaves"] < 10


def test_a_key_is_found_in_a_sample(tune):
    tune(surveyed_rows=1000)
    assert fit_and_try(partial(customers, key="income"))[0].summary["division"]["group"] == "income"


def test_a_dropped_id_still_groups_and_a_kept_one_does_not():
    dropped, kept = (fit_and_try(customers, **{how: "customer_id"})[0] for how in ("drop", "keep"))
    assert dropped.summary["division"]["group"] == "customer_id"
    assert (kept.summary["division"]["group"], kept.summary["scores"]["test"]["accuracy"]) == (
        None,
        1,
    )


@pytest.mark.parametrize(
    "make",
    [
        towns,
        partial(towns, coded=True),
        partial(towns, count=200, rows=4000),
        partial(towns, count=200, rows=4000, name="store_id", coded=True),
    ],
)
def test_a_real_category_is_no_key(make):
    fit, _ = fit_and_try(make)
    assert (fit.summary["division"]["group"], fit.summary["columns_left_out"]) == (None, {})


@pytest.mark.parametrize(
    "make",
    [stacked, partial(stacked, levels=4, columns=6), oversampled, partial(oversampled, rare=15)],
)
def test_copies_stay_together(make):
    assert assert_scores_hold(make, ccp_alpha=0).summary["repeats_kept_together"] > 1000


@pytest.mark.parametrize(
    "options",
    [{}, {"levels": (10, 10, 10)}, {"twins": True}, {"levels": (8, 8, 8), "skew": 0.6}],
)
def test_repeats_by_chance_are_divided(options):
    fit = assert_scores_hold(partial(lookup, **options), within=0.03)
    assert fit.summary["repeats_kept_together"] == 0
    assert fit.summary["scores"]["test"]["accuracy"] > 0.8


@pytest.mark.parametrize("regions", [1, 5])
def test_a_large_block_is_divided_and_the_interval_covers_the_truth(regions):
    covered = 0
    for seed in range(20):
        fit, new = fit_and_try(
            partial(dormant, regions=regions), seed, max_depth=3, no_lookahead=True
        )
        low, high = fit.summary["details"]["test"]["intervals"]["recall"]
        covered += low <= new.recall <= high and high - low < 0.2
    assert covered >= 16
    assert "A large block of identical rows was divided" in notes(fit)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("kind", ["rates", "turn", "walk"])
def test_under_drift_the_latest_rows_are_held_out(kind, shuffled):
    make = partial(dated, kind=kind, shuffled=shuffled)
    (fit, new), table = fit_and_try(make), make(np.random.default_rng(0))[0]
    scores, name = fit.summary["scores"], next(iter(new.scores))
    assert max(scores["test"][name], new[name]) < 0.4 < 0.8 < scores["earlier"][name]
    assert fit.summary["division"]["test_from"] == "2023-03-12"
    assert table["day"][fit.training_rows.positions].max() == pd.Timestamp("2023-03-11")
    cause = "the tree would test day" if shuffled else "the table is sorted by day"
    assert cause in content_of(fit.findings, "en").warnings[0]


def test_drift_is_found_in_a_sample(tune):
    tune(surveyed_rows=1000)
    summary = fit_and_try(partial(dated, kind="turn"))[0].summary
    assert (summary["division"]["time"], summary["test_rows"]) == ("day", 600)


def test_a_steady_table_keeps_its_random_rows():
    fit = assert_scores_hold(partial(dated, kind="steady"), within=0.03)
    assert fit.summary["division"]["time"] is None
    assert fit.summary["scores"]["latest"]["accuracy"] == pytest.approx(0.8, abs=0.05)


def test_a_steady_table_is_seldom_taken_to_drift():
    tables = [dated(np.random.default_rng(seed), "steady", rows=1200)[0] for seed in range(20)]
    skewed = [one.assign(y=np.exp(one["a"] + one["b"]) + one["c"]) for one in tables]
    assert (
        sum(bool(ct.fit_table(one, "y").summary["division"]["time"]) for one in tables + skewed)
        <= 2
    )


def test_a_date_of_birth_is_not_the_time_of_a_row():
    table = dated(np.random.default_rng(0), "rates")[0].rename(columns={"day": "date of birth"})
    assert [*ct.fit_table(table, "y").summary["scores"]] == ["test", "train"]


def small(seed, strength):
    rng = np.random.default_rng(seed)
    table = noise(rng, 300)
    return table.assign(y=coin(rng, 0.5 + strength * np.sign(table["a"])))


def test_cross_validation_steadies_a_small_table_and_decides_its_headline():
    fits = [ct.fit_table(small(0, 0.2), "y", seed=seed) for seed in range(12)]
    held_out, pooled = (
        np.array([fit.summary["scores"][part]["accuracy"] for fit in fits])
        for part in ("test", "cross_validated")
    )
    assert pooled.std() < held_out.std() / 2
    assert pooled.mean() == pytest.approx(0.7, abs=0.05)
    headlines = [content_of(fit.findings, "en").headline for fit in fits]
    assert not any("not clearly" in headline for headline in headlines)
    assert any("cross-validated accuracy" in headline for headline in headlines)
    assert fits[0].findings.others["cross_validated"].rows == 300


def test_cross_validation_claims_nothing_of_noise():
    fits = [ct.fit_table(small(seed, 0), "y", ccp_alpha=0.01) for seed in range(10)]
    claims = [headline_of(fit.findings, TreeDisplay(fit)).confirmed for fit in fits]
    assert sum(claims) <= 1 < sum(fit.summary["leaves"] > 1 for fit in fits)


@pytest.mark.parametrize(
    ("file", "target", "accuracy"),
    [
        ("hr.csv", "left", 0.98),
        ("adult.csv.gz", "income", 0.86),
        ("titanic.csv", "Survived", 0.8),
        ("arff/mushroom.arff", "class", 1.0),
        ("arff/car.arff", "class", 0.97),
    ],
)
def test_tables_without_structure_do_not_pay(shared, file, target, accuracy):
    summary = ct.fit_table(shared / "data" / file, target).summary
    assert not any([*summary["division"].values(), *summary["giveaway_columns"]])
    assert summary["scores"]["test"]["accuracy"] == pytest.approx(accuracy, abs=0.02)
