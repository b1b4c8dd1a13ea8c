"""The exported Python and SQL are executed, and no row may differ from `predict`."""

import math
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
import sqlglot
from hand_built import Split, build, chain
from hostile_tables import edge_rows, hostile_table
from learners import LEARNERS, unpruned

import cleartree as ct
from cleartree.learn.predict import apply, predict, predict_values
from cleartree.tree.nodes import SPREAD, STOP
from cleartree.tree.schema import Column, Kind
from cleartree.tree.segments import segment_numbers


def check(engine, model, X):
    tree, exports = model.tree, [{}, {"output": "segment"}]
    expected = [
        predict(tree, X).tolist(),
        segment_numbers(model.tree, model.positive_class)[apply(tree, X)].tolist(),
    ]
    if tree.schema.classes:
        exports.append({"output": "probability", "positive": tree.schema.classes[-1]})
        expected.append(pytest.approx(predict_values(tree, X)[:, -1].tolist(), abs=1e-13))
    assert engine.run_each(model, X, exports) == expected


@cache
def case(learner, seed):
    X, y = hostile_table(seed, None if learner == "regression" else (2, 3, 5)[seed % 3])
    model = unpruned(learner).fit(X, y).model_
    return model, edge_rows(model.tree, X, seed)


@pytest.mark.parametrize(
    ("engine", "seed"),
    # Spark takes seconds to plan each query.
    [
        *product(["python", "sqlite", "duckdb", "postgres", "mysql"], range(6)),
        ("spark", 1),
        ("spark", 2),
    ],
    indirect=["engine"],
)
@pytest.mark.parametrize("learner", LEARNERS)
def test_generated_tables(engine, learner, seed):
    model, X = case(learner, seed)
    assert model.tree.n_leaves > 5
    check(engine, model, X)


@pytest.mark.parametrize("learner", LEARNERS)
def test_bigquery_parses_and_keeps_its_names(learner):
    for seed in (1, 2):
        model, _ = case(learner, seed)
        [query] = sqlglot.parse(ct.export_sql(model, "bigquery", table="a.b c"), "bigquery")
        names = {column.name for column in query.find_all(sqlglot.exp.Column)}
        schema = model.tree.schema
        assert names & set(schema.names) == {schema.names[at] for at in model.tree.features_used}
        assert query.find(sqlglot.exp.Table).name == "b c"


@pytest.mark.parametrize("y", [["a'b"], [True], [-3], [0.1]])
def test_one_leaf(engine, y):
    X = pd.DataFrame({"x": [1.0]})
    check(engine, unpruned("regression" if y == [0.1] else "id3").fit(X, y).model_, X)


@pytest.mark.parametrize("classes", [2, 3, 4, 40])
@pytest.mark.parametrize(("lead", "winner"), [(0, -2), (1.6e-9, -2), (2.4e-9, -1)])
def test_the_first_class_wins_a_blended_tie(engine, classes, lead, winner):
    zeros = (0,) * (classes - 2)
    root = Split(0, [(*zeros, 0, 1 + lead), (*zeros, 1, 0)], threshold=0)
    model = build([Column("share_0")], tuple(range(classes)), root)
    assert engine.run(model, pd.DataFrame({"share_0": [math.nan] * 2})) == [classes + winner] * 2


@pytest.mark.parametrize("missing", [0, 1, SPREAD, STOP])
@pytest.mark.parametrize("unlisted", [0, 1, STOP])
def test_every_route(engine, missing, unlisted):
    columns = [Column("c", Kind.NOMINAL, ("a", "b", "c")), Column("x")]
    known = Split(
        1, [Split(1, [(1, 4), (3, 0)], 1.5, missing=missing), (0, 2)], math.inf, missing=1
    )
    other = Split(1, [(5, 1), (1, 1)], 0.5, missing=missing)
    root = Split(0, [known, other], table={0: 0, 1: 1}, missing=missing, unlisted=unlisted)
    rows = [(c, x) for c in ("a", "b", "c", "new", None) for x in (0, 1, 2, math.nan)]
    check(engine, build(columns, (0, 1), root), pd.DataFrame(rows, columns=["c", "x"]))


def test_thresholds_of_every_size_are_exact(engine):
    rng = np.random.default_rng(0)
    cuts = rng.normal(size=400) * 10.0 ** np.append(rng.integers(-307, 307, 150), [0] * 250)
    cuts = np.unique([*cuts, 0, 5e-324, 1.7e308, 2.0**53, 1e16, 0.1 + 0.2])
    node = (1, cuts[0])
    for cut in cuts[::-1]:
        node = Split(0, [(1, cut if abs(cut) < 1e300 else 1), node], cut, missing=1)
    model = build([Column("x")], None, node)
    X = pd.DataFrame({"x": [*cuts, *np.nextafter(cuts, np.inf)]})
    assert engine.run(model, X) == predict(model.tree, X).tolist()


def test_a_chain_5000_deep(engine):
    X = pd.DataFrame({"x": [0, 1, 2500.5, 4998, 4999, 5000, math.nan, math.nan]})
    model = chain(5000)
    assert engine.run(model, X) == predict(model.tree, X).tolist()


def test_a_deep_chain_that_spreads_blanks(engine):
    node = (1, 0)
    for level in reversed(range(1100)):
        node = Split(level % 2, [(level % 3, 1), node], threshold=level)
    model = build([Column("x"), Column("z")], ("a", "b"), node)
    X = pd.DataFrame({"x": [math.nan, 700, math.nan, 9], "z": [1050, math.nan, math.nan, 30]})
    shares = engine.run(model, X, output="probability", positive="b")
    assert shares == pytest.approx(predict_values(model.tree, X)[:, 1].tolist(), abs=1e-12)


def test_a_bushy_tree_with_the_longest_predicates(engine):
    rng = np.random.default_rng(0)
    level = [tuple(rng.integers(1, 4) * np.eye(4)[rng.integers(4)]) for _ in range(256)]
    for depth in range(8):
        pairs = zip(level[::2], level[1::2], strict=True)
        level = [Split(depth % 4, list(pair), rng.integers(10**6)) for pair in pairs]
    model = build([Column(name, Kind.DATETIME) for name in "abcd"], (0, 1, 2, 3), level[0])
    X = pd.DataFrame(rng.integers(10**6, size=(40, 4)).astype("M8[us]"), columns=list("abcd"))
    X = X.mask(rng.random(X.shape) < 0.2)
    assert engine.run(model, X) == predict(model.tree, X).tolist()


def test_a_test_with_1200_branches(engine):
    names = tuple(f"v{code}" for code in range(1200))
    root = Split(0, [(1 + code % 2, 2) for code in range(1200)], table={c: c for c in range(1200)})
    model = build([Column("c", Kind.NOMINAL, names)], (0, 1), root)
    check(engine, model, pd.DataFrame({"c": ["v0", "v1199", "new", None]}))


def test_a_c45_tree_of_six_classes_fits_in_the_default_memory(engine):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 4)), columns=list("abcd"))
    X = X.mask(rng.random(X.shape) < 0.05)
    model = unpruned("c45").fit(X, rng.integers(6, size=300))
    assert model.get_n_leaves() >= 45
    assert engine.run(model, X) == model.predict(X).tolist()
