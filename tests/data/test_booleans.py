"""A boolean is the same category as its word in any case, and as its digit."""

import numpy as np
import pandas as pd
import pytest

import cleartree as ct
from cleartree.data.labels import codes_among
from cleartree.tree.schema import UNSEEN

WORDS = [("FALSE", "TRUE"), ("False", "True"), ("false", "true")]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_column_that_was_read_as_text_takes_booleans(tmp_path, suffix):
    flags, path = np.arange(200) % 2 == 0, tmp_path / f"flags.{suffix}"
    table = pd.DataFrame({"flag": flags, "y": np.where(flags, "a", "b")})
    if suffix == "csv":
        table.assign(flag=np.where(flags, "TRUE", "FALSE")).to_csv(path, index=False)
    else:
        table.to_parquet(path)
    model = ct.fit_table(path, "y", categorical="flag").model
    for rows in (table, ct.read_table(path)):
        assert model.score(rows, rows["y"]) == 1


@pytest.mark.parametrize("categories", [*WORDS, (False, True), (0, 1), ("0", "1")])
def test_the_model_and_its_python_agree(categories):
    X = pd.DataFrame({"c": pd.Series([*categories, "other", "other"], dtype=object)})
    model = ct.ID3Classifier().fit(X, ["no", "yes", "other", "other"])
    exec(ct.export_python(model), module := {})
    pairs = [(False, True), (np.False_, np.True_), (0, 1), (0.0, 1.0), ("0", "1")]
    for pair in pairs if categories == ("0", "1") else pairs + WORDS:
        rows = [{"c": value} for value in (*pair, "maybe")]
        assert model.predict(rows).tolist() == ["no", "yes", "other"], pair
        assert [module["predict"](row) for row in rows] == ["no", "yes", "other"], pair


def test_an_exact_spelling_comes_first_and_other_text_keeps_its_case():
    assert codes_among(("TRUE", "true", "yes"), ["TRUE", "true", "YES"]) == [0, 1, UNSEEN]


def test_classes_that_are_words_score_against_booleans():
    model = ct.CARTClassifier().fit([[0], [1]], ["FALSE", "TRUE"])
    assert model.score([[0], [1]], [False, True]) == 1
