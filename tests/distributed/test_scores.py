import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import cleartree as ct
from cleartree.workflow.report import findings_of


def table(rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=rows), "c": rng.choice(list("pqrs"), rows)})
    number = X["a"] + (X["c"] == "p") + rng.normal(size=rows)
    X["b"] = np.where(rng.random(rows) < 0.2, np.nan, rng.integers(0, 4, rows))
    return X.assign(
        number=number + 1e9,
        two=np.where(number > 1, "yes", "no"),
        four=np.digitize(number, [-1, 0, 1]),
        weight=rng.integers(0, 4, rows) / 3,
    )


def cut(frame, edges):
    parts = [frame.iloc[a:b] for a, b in zip([0, *edges], [*edges, len(frame)], strict=True)]
    return dd.from_map(lambda at: parts[at], range(len(parts)), meta=frame.iloc[:0])


def numbers(scored):
    matrix = [] if scored.confusion_matrix is None else scored.confusion_matrix
    parts = [[*scored.scores.values()], [*scored.intervals.values()], matrix, scored.counts.sums]
    return np.concatenate([np.ravel(part) for part in parts])


FEATURES = ["a", "b", "c"]
EDGES = [0, 1, 40, 40, 41, 150, 290]
CASES = [
    (ct.CARTClassifier, "two"),
    (ct.CARTClassifier, "four"),
    (ct.ID3Classifier, "two"),
    (ct.C45Classifier, "four"),
    (ct.CARTRegressor, "number"),
]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("kind", "target"), CASES)
def test_scores_equal_those_in_memory(kind, target, weighted):
    training, rows = table(400, 0), table(300, 1).sort_values(target, ignore_index=True)
    model = kind(max_depth=4).fit(training[FEATURES], training[target])
    rows.loc[1:39, "weight"] = 0
    rows.loc[[5, 295], "four"] = 9, 7  # new classes, each in one partition

    def ask(function, frame):
        weights = frame["weight"] if weighted else None
        return function(frame[FEATURES], frame[target], sample_weight=weights)

    def evaluate(*data, **weights):
        return ct.evaluate(model, *data, **weights)

    expected, found = ask(evaluate, rows), ask(evaluate, cut(rows, EDGES))
    assert (found.labels, list(found), found.rows) == (expected.labels, list(expected), 300)
    np.testing.assert_allclose(numbers(found), numbers(expected), rtol=1e-10)
    if not weighted and target != "number":
        assert found == expected
    assert ask(model.score, cut(rows, EDGES)) == pytest.approx(ask(model.score, rows))


def test_a_report_on_a_cluster_equals_that_in_memory(client, tmp_path):
    rows = table(300, 1)
    X, y = ["a", "c", "number"], "two"
    model = ct.CARTClassifier(max_depth=2).fit(rows[X], rows[y])
    parted = cut(rows, EDGES)
    findings = findings_of(model, parted[X], parted[y])
    assert (findings.part, findings.notes[0].facts["column"]) == ("train", "number")
    one = ct.report(model, rows[X], rows[y], tmp_path / "one.html")
    many = ct.report(model, parted[X], parted[y], tmp_path / "many.html")
    assert many.read_bytes() == one.read_bytes()


def test_rows_that_cannot_be_scored():
    rows = table(300, 1)
    model = ct.CARTClassifier(max_depth=2).fit(rows[FEATURES], rows["two"])
    parted = cut(rows, EDGES)
    with pytest.raises(ct.InputError, match="classes '0', '1', '2', '3', but the tree knows only"):
        ct.evaluate(model, parted[FEATURES], parted["four"])
    assert model.score(parted[FEATURES], parted["four"]) == 0
    with pytest.raises(ct.InputError, match="Every weight is zero"):
        model.score(parted[FEATURES], parted["two"], parted["weight"] * 0)
    empty = cut(rows[:0], [0])
    with pytest.raises(ct.InputError, match="no rows"):
        ct.evaluate(model, empty[FEATURES], empty["two"])
    rows.loc[42, "two"] = None
    parted = cut(rows, EDGES)
    with pytest.raises(ct.InputError, match=r"row 1 .* of partition 5"):
        ct.evaluate(model, parted[FEATURES], parted["two"])
