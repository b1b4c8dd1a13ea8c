"""`export_graphviz`, as Graphviz itself reads it."""

import json
import shutil
import subprocess

import hand_built
import pandas as pd
import pytest

import cleartree as ct
from cleartree.text import plain

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def dot(text, kind):
    done = subprocess.run(
        ["dot", f"-T{kind}"], input=text.encode(), capture_output=True, check=True
    )
    assert b"Error" not in done.stderr
    return done.stdout


def drawn(text):
    """The text that Graphviz puts on each node, and on each edge."""
    graph = json.loads(dot(text, "json"))
    return [
        [" ".join(op["text"] for op in item["_ldraw_"] if op["op"] == "T") for item in graph[part]]
        for part in ("objects", "edges")
    ]


@needs_dot
def test_fish():
    nodes, edges = drawn(ct.export_graphviz(hand_built.fish()))
    assert edges == ["no surfacing = 0", "no surfacing = 1", "flippers = 0", "flippers = 1"]
    assert nodes[0] == "no surfacing no (60% of 5 rows)"
    assert "yes 100% of 2 rows #1" in nodes


@needs_dot
def test_users_text_stays_text(awkward, awkward_names):
    text = ct.export_graphviz(awkward)
    nodes, edges = drawn(text)
    shown = "".join(edges).replace(" ", "")
    for name in awkward_names:
        assert f"cost_$_in_$ <b>\\n = {plain(name)}".replace(" ", "") in shown
    assert any(node.startswith('say "</svg>" & \\l') for node in nodes)
    assert dot(text, "pdf").startswith(b"%PDF")


@needs_dot
def test_a_value_longer_than_graphviz_reads_in_one_string():
    model = ct.ID3Classifier().fit(pd.DataFrame({"x": ["a" * 20_000, "b"]}), [0, 1])
    assert len(drawn(ct.export_graphviz(model))[1]) == 2


@needs_dot
def test_empty_branches_and_regression():
    colour = pd.DataFrame({"c": pd.Categorical(["r", "r", "b"], ["r", "b", "g"])})
    nodes, _ = drawn(ct.export_graphviz(ct.ID3Classifier().fit(colour, ["a", "a", "b"])))
    assert "a no rows" in nodes
    nodes, _ = drawn(ct.export_graphviz(ct.CARTRegressor(ccp_alpha=0).fit(colour, [1, 2, 9])))
    assert "1.5 2 rows #2" in nodes


def test_a_deep_tree_is_whole_unless_folded():
    model = hand_built.chain(5000)
    assert ct.export_graphviz(model).count(" -> ") == 10_000
    folded = ct.export_graphviz(model, max_depth=2)
    assert folded.count(" -> ") == 4
    assert "4,999 leaves not shown" in folded
    assert 'style="filled,rounded"' in folded
