"""How the rows given to `predict` are matched with the training table."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from learners import CLASSIFIERS, LEARNERS, unpruned

import cleartree as ct

TABLE = pd.DataFrame({"size": [1.5, 2.5, 3.5, 4.5] * 4, "colour": ["red"] * 8 + ["blue"] * 8})
Y = [0, 0, 1, 1] * 2 + [2] * 8


@pytest.mark.parametrize(
    "container",
    [
        pd.DataFrame,
        pl.from_pandas,
        pa.table,
        lambda X: X.to_dict("records"),
        lambda X: [row for _, row in X.iterrows()],
    ],
)
@pytest.mark.parametrize("learner", LEARNERS)
def test_columns_are_matched_by_name(learner, container):
    X = TABLE.assign(extra="x")[["extra", "colour", "size"]]
    assert unpruned(learner).fit(TABLE, Y).predict(container(X)).tolist() == Y


@pytest.mark.parametrize(("before", "after"), [([0, 1], [1, 0]), ([1, 0], [0, 1])])
def test_numbered_columns_are_matched_by_their_numbers(before, after):
    X = TABLE.set_axis([0, 1], axis=1)
    assert ct.CARTClassifier().fit(X[before], Y).predict(X[after]).tolist() == Y


def test_the_names_given_to_an_arrays_columns_are_matched():
    X = TABLE.set_axis(["x0", "x1"], axis=1)
    assert ct.CARTClassifier().fit(X.to_numpy(), Y).predict(X[["x1", "x0"]]).tolist() == Y


def test_without_names_columns_are_matched_by_position():
    assert ct.CARTClassifier().fit(TABLE, Y).predict(TABLE.to_numpy()).tolist() == Y
    assert ct.CARTClassifier().fit(TABLE.to_numpy(), Y).predict(TABLE).tolist() == Y


def test_an_absent_column_is_named():
    with pytest.raises(ct.InputError, match=r"needs: 'colour'\. Is 'color' meant"):
        ct.CARTClassifier().fit(TABLE, Y).predict(TABLE.rename(columns={"colour": "color"}))


@pytest.mark.parametrize("row", [dict, pd.Series])
@pytest.mark.parametrize("learner", LEARNERS)
def test_every_dict_needs_each_tested_key(learner, row):
    model = unpruned(learner).fit(TABLE.assign(idle=1), Y)
    whole = {"size": 1.5, "colour": "red", "idle": 1}
    assert model.predict([row(whole), row({"size": 3.5, "colour": "red"})]).tolist() == [0, 1]
    assert len(model.predict([row(whole), row(whole | {"colour": None})])) == 2
    for answer in model.predict, model.apply, lambda X: ct.explain(model, X):
        with pytest.raises(ct.InputError, match=r"key 'colour'.* not in row 1 "):
            answer([row(whole), row({"size": 1.5, "color": "red"})])


@pytest.mark.parametrize("named", [True, False])
def test_a_table_with_names_needs_only_the_tested_columns(named):
    X = pd.DataFrame({"x0": 0.0, "x1": TABLE["size"], "x2": 0.0})
    model = ct.CARTClassifier().fit(X if named else X.to_numpy(), Y[:4] * 4)
    assert model.predict(X[["x1"]]).tolist() == Y[:4] * 4
    with pytest.raises(ct.InputError, match="needs: 'x1'"):
        model.predict(X[["x0", "x2"]])
    with pytest.raises(ct.InputError, match="X has 2 features"):
        model.predict(X.to_numpy()[:, :2])


@pytest.mark.parametrize("later", [[1, 2], [1.0, 2.0], ["1", "2"], ["1.0", "2.0"]])
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_category_is_the_same_as_a_float_or_as_text(learner, later):
    model = unpruned(learner, categorical_features=[0]).fit([[1], [2], [3]] * 2, [1, 2, 0] * 2)
    assert model.predict(pd.DataFrame({"x0": later})).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("learner", "shares"), [("cart", [0, 1]), ("id3", [0.4, 0.6]), ("c45", [0.4, 0.6])]
)
def test_an_unseen_category_takes_its_route(learner, shares):
    model = unpruned(learner).fit([["a"]] * 2 + [["b"]] * 3, [0, 0, 1, 1, 1])
    assert model.predict_proba([["new"]])[0] == pytest.approx(shares)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_row_on_a_threshold_goes_left(learner, tmp_path):
    model = unpruned(learner).fit([[0.001], [0.002], [0.003], [0.004]], [0, 0, 1, 1])
    printed = float(ct.export_text(model).split("<= ")[1].split()[0])
    ct.save(model, tmp_path / "model.json")
    for one in (model, ct.load(tmp_path / "model.json")):
        assert one.predict([[printed], [np.nextafter(printed, 1)]]).tolist() == [0, 1]


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_every_kind_of_blank_is_the_same(learner):
    model = unpruned(learner).fit(TABLE, Y)
    blanks = [None, np.nan, pd.NA, pd.NaT]
    shares = [model.predict_proba([[blank, blank]]).tolist() for blank in blanks]
    shares.append(model.predict_proba(pl.DataFrame({"size": [None], "colour": [None]})).tolist())
    assert shares == [model.predict_proba(np.full((1, 2), np.nan)).tolist()] * 5


@pytest.mark.parametrize("learner", ["cart", "id3"])
def test_sibling_leaves_of_one_class_keep_their_shares(learner):
    model = unpruned(learner).fit([[0]] * 5 + [[1]] * 5, [1] * 8 + [0] * 2)
    assert model.predict_proba([[0], [1]])[:, 1] == pytest.approx([1.0, 0.6])


@pytest.mark.parametrize("X", [[], TABLE[:0], np.empty((0, 2)), pl.from_pandas(TABLE)[:0]])
@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_no_rows_give_no_answers(learner, X):
    model = unpruned(learner).fit(TABLE, Y)
    assert model.predict(X).shape == model.apply(X).shape == (0,)
    assert model.predict_proba(X).shape == (0, 3)
    assert model.decision_path(X).shape == (0, model.tree_.node_count)
