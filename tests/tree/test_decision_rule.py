"""Every output takes a node's class from `Tree.predicted_class`, not from its shares."""

import sqlite3

import numpy as np
import pandas as pd
from hand_built import Split, build

import cleartree as ct
from cleartree.learn.predict import predict
from cleartree.tree.schema import Column


def test_outputs_follow_the_tree_and_blends_follow_the_shares():
    model = build([Column("x")], ("a", "b"), Split(0, [(9, 1), (8, 2)], threshold=1), "c45")
    vars(model.tree)["predicted_class"] = np.array([0, 0, 1])
    values, expected = [0.0, 2.0, None], ["a", "b", "a"]
    X = pd.DataFrame({"x": values})
    assert predict(model.tree, X).tolist() == expected
    assert [line.rpartition("-> ")[2][0] for line in ct.explain(model, X)] == expected
    assert ct.evaluate(model, X, expected).accuracy == 1

    module = {}
    exec(ct.export_python(model), module)
    assert [module["predict"]({"x": x}) for x in values] == expected
    query = f"SELECT {ct.export_sql(model)} FROM (SELECT ? AS x)"
    database = sqlite3.connect(":memory:")
    assert [database.execute(query, [x]).fetchone()[0] for x in values] == expected
    database.close()

    assert ct.export_dict(model) == {"x": {"<= 1": "a", "> 1": "b"}}
    assert "x > 1 -> b (20% of 10 rows)" in ct.export_text(model)
    rules = ct.export_rules(model).set_index("conditions")
    assert rules["prediction"].to_dict() == {"x <= 1": "a", "x > 1": "b"}
