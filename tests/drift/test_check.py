"""`check` passes fresh samples, and says what is off in others."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from drifting_tables import FAULTS, FEATURES, broken, loans

import cleartree as ct
from cleartree.estimators.saving import as_estimator

SAVED = Path(__file__).parents[1] / "saved_models"
LEARNERS = {
    "cart": ct.CARTClassifier,
    "unpruned": lambda: ct.CARTClassifier(ccp_alpha=0),
    "balanced": lambda: ct.CARTClassifier(class_weight="balanced"),
    "c45": ct.C45Classifier,
    "id3": ct.ID3Classifier,
    "regression": ct.CARTRegressor,
    "unpruned regression": lambda: ct.CARTRegressor(ccp_alpha=0),
}


def fitted(learner, table, features=FEATURES, **options):
    target = "loss" if "regression" in learner else "bad"
    return LEARNERS[learner]().fit(table[features], table[target], **options)


def job(table, target, **options):
    return ct.fit_table(table, target, **options).model_


def kinds(check):
    return [finding.kind for finding in check.findings]


@pytest.fixture(scope="module")
def model():
    table, test = (loans(0, rows).drop(columns=["loss", "town"]) for rows in (3200, 800))
    return job(table, "bad", test_file=test, max_depth=7, no_lookahead=True)


@pytest.fixture(scope="module")
def samples():
    return [loans(100 + rows, rows) for rows in (1, 8, 40, 300, 30_000)]


@pytest.mark.parametrize("learner", LEARNERS)
def test_fresh_samples_pass_19_times_in_20(learner, samples):
    models = [
        fitted(learner, loans(rows + len(features), rows), features)
        for rows in (15, 80, 500, 3000)
        for features in (FEATURES, FEATURES[:-2])
    ]
    passed = [ct.check(model, sample).ok for model in models for sample in samples]
    assert np.mean(passed) >= 0.95


@pytest.mark.parametrize("name", ["titanic.csv", "usedcars.csv", "arff/audiology.arff"])
def test_half_of_a_public_table_passes_for_the_other_half(shared, name):
    table = ct.read_table(shared / "data" / name)
    target = {"titanic.csv": "Survived", "usedcars.csv": "price"}.get(name, table.columns[-1])
    halves = [table.sample(frac=0.5, random_state=seed) for seed in range(20)]
    passed = [ct.check(job(half, target), table.drop(half.index)).ok for half in halves]
    assert sum(passed) >= 19


@pytest.mark.parametrize(("then", "now"), [(300, 300), (300, 40), (60, 300)])
@pytest.mark.parametrize("target", ["bad", "loss"])
def test_new_customers_pass_though_each_has_ten_rows(target, then, now):
    def visits(seed, customers):
        table = loans(seed, customers)[[*FEATURES[:5], "town", target]]
        table["customer_id"] = [f"c{seed}-{number}" for number in range(customers)]
        table = table.loc[table.index.repeat(10)].reset_index(drop=True)
        return table.assign(noise=np.random.default_rng(seed).random(len(table)))

    models = [job(visits(seed, then), target, max_depth=4, no_lookahead=True) for seed in range(20)]
    assert sum(ct.check(one, visits(99 + at, now)).ok for at, one in enumerate(models)) >= 19
    assert not ct.check(models[0], broken(visits(98, now), "shares for percentages")).ok


@pytest.mark.parametrize("rows", [200, 10_000])
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_names_its_column_and_no_other(model, fault, rows):
    check, column = ct.check(model, broken(loans(1, rows), fault)), FAULTS[fault][0]
    assert not check.ok
    assert [finding.column for finding in check.findings if finding.column] == [column]
    assert list(check.columns.query("status != 'ok'")["column"]) == [column]
    words = " ".join(map(str, check.findings))
    assert [name for name in FEATURES if repr(name) in words or f"{name} <" in words] == [column]


@pytest.mark.parametrize(("years", "levels"), [(1, []), (5, ["notice"]), (15, ["alarm"])])
def test_a_shift_must_be_large_as_well_as_certain(model, years, levels):
    table = loans(1, 30_000)
    check = ct.check(model, table.assign(age=table["age"] + years))
    assert [finding.level for finding in check.findings if finding.column == "age"] == levels


def test_later_dates_are_no_alarm_in_themselves(model):
    table = loans(1, 2000).assign(joined=pd.Timestamp("2024-01-15"))
    check = ct.check(model, table)
    assert not any(finding.column for finding in check.findings)
    assert "'joined' has other dates than in training, from 2024-01-15" in check.notes[0]


def test_the_segments_are_counted_as_pandas_counts_them():
    old, new = loans(0, 3000), loans(1, 1000)
    new["rate"] += 4
    model = ct.CARTClassifier(max_depth=2).fit(old[FEATURES[:4]], old["bad"])
    check = ct.check(model, new, positive="yes")
    then, now = (
        t["bad"].eq("yes").groupby(model.apply(t)).agg(["size", "mean"]) for t in (old, new)
    )
    table = check.segments.set_index("node").sort_index()
    shares = np.array([then["size"] / 3000, now["size"] / 1000])
    np.testing.assert_allclose(table[["share_then", "share_now"]].T, shares)
    np.testing.assert_allclose(table[["expected", "actual"]].T, [then["mean"], now["mean"]])
    assert check.psi == pytest.approx(
        ((shares[1] - shares[0]) * np.log(shares[1] / shares[0])).sum()
    )
    assert "segments" in kinds(check)


def test_rows_that_blanks_spread_count_as_in_training():
    table = loans(0, 1000)
    check = ct.check(fitted("c45", table, ["score", "rate"]), table)
    assert check.psi == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose(check.segments["actual"], check.segments["expected"], atol=1e-9)


@pytest.mark.parametrize("learner", LEARNERS)
def test_outcomes_that_no_longer_follow_the_columns_are_an_alarm(learner):
    new, other = loans(1, 3000), loans(2, 3000)
    model = fitted(learner, loans(0, 5000), FEATURES[:-2])
    check = ct.check(model, new.assign(bad=other["bad"], loss=other["loss"]))
    assert not check.ok
    assert not any(finding.column for finding in check.findings)


def test_the_expected_score_is_never_the_training_score(model):
    new = loans(1, 2000)
    unpruned = ct.check(fitted("unpruned", loans(0, 2000)), new)
    assert unpruned.to_dict()["scores"]["expected"] == {}
    assert any("not judged" in note for note in unpruned.notes)
    for honest in (model, fitted("cart", loans(0, 2000))):
        scores = ct.check(honest, new).to_dict()["scores"]
        assert scores["expected"]["accuracy"] == pytest.approx(
            scores["actual"]["accuracy"], abs=0.04
        )


def test_the_held_out_scores_are_saved(model, tmp_path):
    ct.save(model, tmp_path / "model.json")
    assert ct.load(tmp_path / "model.json").model_.held_out == model.held_out
    ct.save(replace(model, worth=0.1), tmp_path / "model.json")
    assert ct.load(tmp_path / "model.json").model_.worth == 0.1
    assert list(model.held_out) == ["accuracy", "auc"]


def test_a_higher_rate_a_higher_mean_and_a_new_class_are_found(model):
    new = loans(1, 3000)
    some = np.arange(3000) % 5 == 0
    assert "rate" in kinds(ct.check(model, new.assign(bad=new["bad"].mask(some, "yes"))))
    assert "new classes" in kinds(ct.check(model, new.assign(bad=new["bad"].mask(some, "late"))))
    renamed = ct.check(model, new.assign(bad=new["bad"].str[0]))
    assert (renamed.ok, renamed.scores) == (False, None)
    dearer = ct.check(fitted("regression", loans(0, 3000)), new.assign(loss=new["loss"] * 1.4))
    assert "rate" in kinds(dearer)


@pytest.mark.parametrize("spell", [lambda d: d, lambda d: d.astype(str), lambda d: d.dt.month])
def test_the_period_that_went_wrong_is_named(model, spell):
    new = loans(1, 12_000)
    day = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(12_000) % 182, "D"))
    new["when"] = spell(day)
    assert ct.check(model, new, time="when").findings == []
    june = day.dt.month == 6
    new.loc[june, "bad"] = new["bad"].map({"yes": "no", "no": "yes"})
    check = ct.check(model, new, time="when")
    right = new["bad"] == as_estimator(model).predict(new)
    np.testing.assert_allclose(check.periods["accuracy"], right.groupby(day.dt.month).mean())
    [finding] = [one for one in check.findings if one.kind == "period score"]
    assert f"worse in {check.periods['period'].iloc[-1]}:" in finding.text
    assert check.periods["period"].iloc[-1] in ("2024-06", "6")


def test_rows_with_no_target_yet_count_for_the_columns(model):
    new = loans(1, 1000)
    check = ct.check(model, new.assign(bad=new["bad"].mask(new.index >= 400)), time="joined")
    assert (check.ok, check.rows, check.scores.rows) == (True, 1000, 400)
    without = ct.check(model, new.drop(columns="bad"), time="joined")
    assert (without.ok, without.scores, len(without.periods)) == (True, None, 12)
    assert "target 'bad'" in without.notes[0]


def test_a_weighted_tree_is_compared_by_weight():
    old, new = (
        t.assign(w=np.where(t["bad"] == "yes", 1, 10)) for t in (loans(0, 4000), loans(1, 4000))
    )
    model = fitted("cart", old, FEATURES[:4], sample_weight=old["w"])
    check = ct.check(model, new, weight="w")
    assert check.findings == []
    assert check.scores.accuracy == pytest.approx(model.score(new, new["bad"], new["w"]))
    plain = ct.check(model, new)
    assert plain.findings == []
    assert "--weight" in plain.notes[0]
    assert not ct.check(model, new.assign(w=1), weight="w").ok


def test_an_array_and_a_target_with_no_name():
    old, new = loans(0, 500), loans(1, 500)
    model = ct.CARTClassifier().fit(old[FEATURES[:3]].to_numpy(), old["bad"].to_numpy())
    assert ct.check(model, new[FEATURES[:3]].to_numpy()).ok
    assert ct.check(model, new[FEATURES[:3]].to_numpy() * [100, 1, 1]).findings[0].column == "x0"
    assert ct.check(model, new[["bad", *FEATURES[:3]]], target="bad").scores.rows == 500


def test_a_tree_of_one_leaf():
    table = loans(0, 200)
    model = ct.CARTClassifier(ccp_alpha=1).fit(table[FEATURES], table["bad"])
    check = ct.check(model, loans(1, 200), time="joined")
    assert (check.ok, len(check.columns), len(check.segments)) == (True, 0, 1)
    assert "all rows" in check._repr_html_()
    assert repr(pickle.loads(pickle.dumps(check))) == repr(check)


@pytest.mark.parametrize("name", json.loads((SAVED / "recorded.json").read_bytes()))
def test_a_file_of_format_1_says_what_could_not_be_checked(name):
    rows = pd.DataFrame(json.loads((SAVED / "rows.json").read_bytes()))
    check = ct.check(SAVED / f"{name}.json", rows)
    assert any("no profile" in note or "by hand" in note for note in check.notes)
    assert check.verdict in check._repr_html_()
    assert json.loads(json.dumps(check.to_dict(), allow_nan=False))["rows"] == len(rows)


@pytest.mark.parametrize("fault", ["thousands", "capitals", "new blanks"])
def test_a_model_with_no_profile_still_names_the_column(model, fault):
    bare = replace(model, profile=None)
    assert ct.check(bare, loans(1, 2000)).findings == []
    check = ct.check(bare, broken(loans(1, 2000), fault))
    assert not check.ok
    assert [finding.column for finding in check.findings if finding.column] == [FAULTS[fault][0]]


def test_a_tree_written_by_hand_checks_its_categories():
    model, new = ct.from_dict({"sex": {"female": "no", "male": "yes"}}), loans(1, 300)
    check = ct.check(model, new, target="bad", time="joined")
    assert (check.ok, check.psi, check.scores.rows) == (True, None, 300)
    assert kinds(ct.check(model, broken(new, "codes for words"))) == ["unseen"]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t[:0], {}, "no rows"),
        (lambda t: t.assign(w=0), {"weight": "w"}, "no rows with any weight"),
        (lambda t: t.assign(w=-1), {"weight": "w"}, "Column 'w' has a negative"),
        (lambda t: t.drop(columns="rate"), {}, "lacks columns"),
        (lambda t: t, {"time": "joind"}, "time: There is no column 'joind'. Did you mean 'joined'"),
        (lambda t: t, {"target": "nothing"}, "target: There is no column"),
        (lambda t: t, {"sheet": "x"}, "for reading a file"),
        (lambda t: t, {"out": "check.pdf"}, "must end in .html"),
        (lambda t: 3, {}, "not int"),
    ],
)
def test_bad_input(model, change, options, message):
    with pytest.raises(ct.InputError, match=message):
        ct.check(model, change(loans(1, 50)), **options)
