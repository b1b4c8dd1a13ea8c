"""Entropy, Gini impurity and split scores against the values in the textbooks."""

import numpy as np
import pandas as pd
import pytest

import cleartree as ct

FISH = pd.DataFrame({"no surfacing": [1, 1, 1, 0, 0], "flippers": [1, 1, 0, 1, 1]})
IS_FISH = ["yes", "yes", "no", "no", "no"]


def near(expected, within=5e-7):
    return pytest.approx(expected, abs=within)


def melons(shared, name):
    table = ct.read_table(shared / "data" / f"{name}.csv")
    return table.drop(columns=["编号", "好瓜"]), table["好瓜"]


def test_fish():
    assert ct.entropy(IS_FISH) == near(0.970951)
    assert ct.entropy(["maybe", *IS_FISH[1:]]) == near(1.370951)
    scores = ct.split_scores(FISH, IS_FISH)
    assert scores["gain"].to_dict() == near({"no surfacing": 0.419973, "flippers": 0.170951})
    assert scores["threshold"].isna().all()


def test_nineteen_melons():
    colour = np.repeat(["绿色", "浅绿色", "黄色"], [10, 5, 4])
    y = np.repeat(["good", "bad"] * 3, [6, 4, 3, 2, 2, 2])
    assert (ct.entropy(y), ct.gini(y)) == near((0.981941, 0.487535))
    scores = ct.split_scores(pd.DataFrame({"colour": colour}), y)
    assert list(scores) == ["gain", "split_info", "gain_ratio", "gini_index", "threshold"]
    assert scores.iloc[0, :4].tolist() == near([0.004875, 1.467458, 0.003322, 0.484211])


def test_watermelon_scores(shared):
    expected = {
        "色泽": [0.108125, 1.579863, 0.068440, 0.427451, 0.437255],
        "根蒂": [0.142675, 1.402081, 0.101759, 0.422269, 0.439216],
        "敲声": [0.140781, 1.332820, 0.105627, 0.423529, 0.439216],
        "纹理": [0.380592, 1.446648, 0.263085, 0.277124, 0.285948],
        "脐部": [0.289159, 1.548565, 0.186727, 0.344538, 0.361991],
        "触感": [0.006046, 0.873981, 0.006918, 0.494118, 0.494118],
    }
    X, y = melons(shared, "watermelon2")
    assert ct.entropy(y) == near(0.997503)
    scores = ct.split_scores(X, y)
    root = ct.steps(ct.CARTClassifier().fit(X, y), X, y).working.steps[0]
    for (name, values), two_way in zip(expected.items(), root.candidates, strict=True):
        found = [*scores.loc[name].iloc[:4], root.rows.impurity - two_way.gain]
        assert found == near(values)
    numbered = ct.split_scores(np.arange(17)[:, None], y, categorical_features=[0])
    assert numbered.iloc[0, :4].tolist() == near([0.997503, 4.087463, 0.244040, 0])


def test_watermelon_tie_and_empty_branch(shared):
    X, y = melons(shared, "watermelon2")
    lesson = ct.steps(ct.ID3Classifier().fit(X, y), X, y)
    clear = next(s for s in lesson.working.steps if [c.categories for c in s.path] == [["清晰"]])
    top = {X.columns[t.feature]: (t.standing, t.gain) for t in clear.candidates if t.standing}
    gain = near(0.458106)
    assert top == {"根蒂": ("chosen", gain), "脐部": ("tied", gain), "触感": ("tied", gain)}
    assert "色泽 = 浅白 → no rows, so it predicts 是" in str(lesson)


def test_watermelon_numbers_and_blanks(shared):
    scores = ct.split_scores(*melons(shared, "watermelon3")).loc[["密度", "含糖率"]]
    assert scores["gain"].tolist() == near([0.26244, 0.34929], 5e-6)
    assert scores["threshold"].tolist() == [0.3815, 0.126]
    scores = ct.split_scores(*melons(shared, "watermelon2a"))
    assert scores.loc[["纹理", "色泽"], "gain"].tolist() == near([0.42356, 0.25197], 5e-6)


def test_blanks_lower_the_gain_and_count_as_a_branch():
    scores = ct.split_scores([["p"]] * 4 + [["q"]] * 4 + [[None]] * 2, list("aaaabbbbab"))
    assert scores.iloc[0, :4].tolist() == near([0.8, 1.5219, 0.8 / 1.5219, 0], 5e-5)


def test_columns_that_say_nothing_score_nothing():
    X = pd.DataFrame({"same": "a", "blank": np.nan, "half": 0.5, "even": list("pqpq")})
    scores = ct.split_scores(X, list("aabb"))
    assert scores.iloc[:, :4].to_numpy().tolist() == [[0, 0, 0, 0.5]] * 3 + [[0, 1, 0, 0.5]]
    assert ct.split_scores(X, list("aaaa")).loc["even"].iloc[:4].tolist() == [0, 1, 0, 0]


def test_a_date_is_cut_at_a_date():
    X = pd.DataFrame({"day": pd.to_datetime(["2024-01-01", "2024-01-05"])})
    assert ct.split_scores(X, ["a", "b"]).loc["day", "threshold"] == pd.Timestamp("2024-01-03")


def test_weights_count_as_repeated_rows():
    assert ct.entropy(["yes", "no"], sample_weight=[2, 3]) == near(0.970951)
    assert (ct.entropy(["a"]), ct.gini(["a"])) == (0, 0)


@pytest.mark.parametrize("y", [[], "abc", None, ["a", None], [0.5, 0.25]])
def test_bad_labels_are_refused(y):
    with pytest.raises(ct.InputError):
        ct.entropy(y)
