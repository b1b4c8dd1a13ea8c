"""Every output gives the same rows, rates and conditions, and they are those of the table."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from random_tables import random_table

import cleartree as ct
from cleartree.data.encode import encode_for
from cleartree.plot.display import TreeDisplay
from cleartree.plot.drawing import Drawing
from cleartree.reporting.content import content_of
from cleartree.reporting.pdf import page_scene
from cleartree.tree.model import model_of
from cleartree.tree.segments import merged_conditions
from cleartree.workflow.report import findings_of

SAVED = Path(__file__).parent / "saved_models"


def words_of(scene):
    return " ".join(label.text for label in scene.labels)


def picture(model, layout, lang="en"):
    return words_of(Drawing(TreeDisplay(model, lang=lang), layout).whole())


@pytest.fixture
def outputs(tmp_path):
    def outputs(model, X, y, lang="en", **steps):
        """The text of each output by its name, with operators in ASCII."""
        page = ct.report(model, X, y, tmp_path / "report.html", lang=lang).read_text("utf-8")
        found = {
            "text": ct.export_text(model, lang=lang),
            "rules": "\n".join(ct.export_rules(model, lang=lang)["conditions"]),
            "explain": "\n".join(ct.explain(model, X, lang=lang)),
            "graphviz": ct.export_graphviz(model, lang=lang).replace("\\n", " "),
            "table": picture(model, "table", lang),
            "tree": picture(model, "tree", lang),
            "pdf": words_of(page_scene(content_of(findings_of(model, X, y), lang))),
            "html": html.unescape(re.sub(r'base64,[^")]*', "", page)),
        }
        if model_of(model).tree.counted:
            found["steps"] = " ".join(str(ct.steps(model, X, y, lang=lang, **steps)).split())
        signs = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!="})
        return {name: text.translate(signs) for name, text in found.items()}

    return outputs


def lacking(words, outputs, *names):
    return [name for name in names or outputs if words not in outputs[name]]


@pytest.fixture
def rare():
    """800 rows with 1% sick, and 200 with 12%."""
    y = np.repeat(["well", "sick", "well", "sick"], [792, 8, 176, 24])
    return pd.DataFrame({"fever": np.repeat([0, 1], [800, 200])}), y


@pytest.mark.parametrize("class_weight", ["balanced", {"sick": 8}])
def test_class_weights_move_only_the_answers(outputs, rare, class_weight):
    model = ct.CARTClassifier(max_depth=1, class_weight=class_weight).fit(*rare)
    said = outputs(model, *rare) | {"python": ct.export_python(model)}
    assert not lacking("12% of 200 rows", said, "text", "explain", "graphviz", "tree", "python")
    assert "-> sick (12% of 200 rows)" in said["text"]
    assert not lacking("All 1,000 rows (sick: 3%)", said, "table", "pdf")
    assert not lacking("well sick Rows 800 200 Rate of sick 1% 12%", said, "table", "pdf")
    assert '"rows":"200","rate":"12%","bar":0.12' in said["html"]
    assert not lacking("holds 20% of the rows but 75% of the", said, "pdf", "html")
    assert not lacking("the branch with more weight", said, "text", "graphviz", "table", "html")
    assert not lacking("may not be the commonest", said, "text", "graphviz", "tree", "pdf", "html")
    assert "weighted rows:" in said["steps"]
    rules = ct.export_rules(model)
    assert rules["prediction"].tolist() == ["sick", "well"]
    figures = rules[["support", "share", "rate", "lift"]]
    np.testing.assert_allclose(figures, [[200, 0.2, 0.12, 3.75], [800, 0.8, 0.01, 0.3125]])
    assert findings_of(model, *rare).part == "train"


def test_the_public_table_of_sick_people(shared):
    table = ct.read_table(shared / "data/arff/sick.arff")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    model = ct.CARTClassifier(class_weight="balanced", max_depth=2).fit(X, y)
    assert "All 3,772 rows (sick: 6%)" in picture(model, "table")
    assert "FTI > 171.5 -> sick (12.2% of 131 rows)" in ct.export_text(model)


@pytest.mark.parametrize(
    ("lang", "leaf", "note"),
    [
        ("en", "weighted 75% of 200 rows", "Rates are weighted"),
        ("zh", "200 行中加权占 75%", "比例为加权值"),
    ],
)
def test_sample_weights_are_called_weighted(outputs, rare, lang, leaf, note):
    weights = np.where(rare[1] == "sick", 22.0, 1.0)
    model = ct.CARTClassifier(max_depth=1).fit(*rare, sample_weight=weights)
    said = outputs(model, *rare, lang, sample_weight=weights)
    assert not lacking(leaf, said, "text", "explain", "graphviz", "tree")
    assert not lacking(note, said, "text", "graphviz", "table", "tree", "pdf", "html")
    rules = ct.export_rules(model)
    assert (rules["support"].tolist(), set(rules["weighted"])) == ([200, 800], {"rates"})
    assert findings_of(model, *rare).part == "train"
    assert findings_of(model, *rare).part == "train"


def test_a_weighted_format_1_file_says_what_is_weighted(tmp_path):
    assert "leaves (weighted 93.7% of 67 rows)" in ct.export_text(
        ct.load(SAVED / "cart_classes.json")
    )
    X, y = pd.DataFrame({"x": ["a", "a", "b", "b", None]}), list("nnyyy")
    ct.save(ct.ID3Classifier().fit(X, y, sample_weight=[2] * 5), path := tmp_path / "old.json")
    path.write_text(path.read_text().replace('"version": 2', '"version": 1'))
    old = ct.load(path)
    assert "x = b -> y (100% of 5 weighted rows)" in ct.export_text(old)
    assert "All 10 weighted rows" in picture(old, "table")
    assert set(ct.export_rules(old)["weighted"]) == {"everything"}


def test_a_blend_gives_the_real_share_of_its_answer():
    X, y = pd.DataFrame({"x": list("aaaabbbb")}), list("nnnynnny")
    model = ct.ID3Classifier(class_weight={"y": 9}).fit(X, y)
    assert ct.explain(model, pd.DataFrame({"x": [None]}))[0].endswith("blended -> y (25%)")


def test_a_weighted_mean_is_called_so():
    X = pd.DataFrame({"x": [0, 0, 1, 1]})
    model = ct.CARTRegressor(max_depth=1).fit(X, [1, 5, 9, 9], sample_weight=[3, 1, 1, 1])
    assert "x <= 0 -> 2 (weighted mean of 2 rows)" in ct.export_text(model)


def test_a_bare_percentage_is_the_share_of_the_class_predicted(rare):
    model = ct.CARTClassifier(max_depth=1).fit(*rare)
    assert "-> well (88% of 200 rows)" in ct.export_text(model)
    assert "well 88% of 200 rows sick: 12%" in picture(model, "tree")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_whole_numbers_read_as_whole_numbers(outputs, rare, lang):
    said = outputs(ct.CARTClassifier(max_depth=1).fit(*rare), *rare, lang)
    assert not lacking("fever <= 0", said) + lacking("fever >= 1", said)
    assert [name for name, text in said.items() if re.search(r"fever \S+ 0.5", text)] == ["html"]


def test_a_fraction_is_explained_and_exported_by_the_true_threshold():
    X = pd.DataFrame({"x": range(10)})
    model = ct.CARTClassifier(ccp_alpha=0).fit(X, list("aaabbbbbca"))
    rules = ct.export_rules(model).set_index("conditions")["exact_conditions"]
    assert rules["3 <= x <= 7 or blank"] == "2.5 < x <= 7.5 or blank"
    assert rules["x = 8"] == "7.5 < x <= 8.5"
    new = pd.DataFrame({"x": [2, 2.1, 2.9]})
    assert [line.split(";")[0].split(" ->")[0] for line in ct.explain(model, new)] == [
        "x <= 2",
        "x <= 2.5",
        "x > 2.5",
    ]
    assert ct.from_dict(ct.export_dict(model)).predict(new).tolist() == ["a", "a", "b"]


@pytest.fixture
def shops():
    """The north has only the shops s to w; the south has many others, which sort before them."""
    north = {"s": (10, 0), "t": (30, 0), "u": (5, 1), "v": (20, 1), "w": (10, 1)}
    rows = [("north", shop, "ny"[y]) for shop, (size, y) in north.items() for _ in range(size)]
    rows += [("south", shop, "z") for shop in "abcdefghijstuvw" * 9]
    table = pd.DataFrame(rows, columns=["region", "shop", "y"])
    return table[["region", "shop"]], table["y"]


def test_lists_hold_the_categories_that_came_largest_first(outputs, shops, tmp_path):
    model = ct.CARTClassifier(max_depth=2).fit(*shops)
    said = outputs(model, *shops)
    assert not lacking("shop in {t, s}", said) + lacking("shop in {v, w, u}", said)
    stray = pd.DataFrame({"region": ["north"], "shop": ["a"]})
    assert "shop = a, so it goes with shop in {t, s}" in ct.explain(model, stray)[0]
    ct.save(model, tmp_path / "model.json")
    assert ct.export_text(ct.load(tmp_path / "model.json")) == said["text"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("way", ["sorted", "histograms", "lookahead"])
def test_each_category_has_its_rows_counted(seed, way, tune):
    if way == "histograms":
        tune(binned_cells=0, histogram_rows=30, most_candidate_share=1.0)
    X, y, _ = random_table(seed, rows=400, categories=9, blanks=0.1)
    tree = (
        ct.CARTClassifier(ccp_alpha=0, lookahead=way == "lookahead")
        .fit(X, y, sample_weight=np.arange(1, 401))
        .tree_
    )
    values = encode_for(tree.schema, X).values
    tests = np.flatnonzero(tree.nodes["table_size"] > 2)
    assert len(tests) > 2
    for node in tests:
        path = merged_conditions(tree, node)
        came = [row for row in values if all(one.share(row[one.feature]) for one in path)]
        codes = [row[tree.feature[node]] for row in came]
        expected = [codes.count(code) for code in tree.entries(node)["category"]]
        assert tree.entries(node)["rows"].tolist() == expected


def test_a_written_tree_reads_as_written(outputs):
    model = ct.from_dict({"c": {"in ['p']": "No", "not in ['p'] or blank": "Yes"}})
    said = outputs(model, pd.DataFrame({"c": ["p", "q", None]}), ["No", "Yes", "Yes"])
    assert not lacking("c != p or blank", said, "text", "rules", "graphviz", "tree", "pdf", "html")
    assert not any("c is missing" in text for text in said.values())


def test_the_watermelon_segments_have_no_gap(shared):
    table = ct.read_table(shared / "data/watermelon2.csv")
    model = ct.ID3Classifier().fit(table.iloc[:, 1:-1], table.iloc[:, -1])
    assert ct.export_rules(model)["segment"].tolist() == list(range(1, 10))
    assert sorted(re.findall(r"#(\d+)", picture(model, "table"))) == list("123456789")


def test_the_page_of_100000_categories_is_small_and_says_so(tmp_path):
    X, y = pd.DataFrame({"c": [f"c{at}" for at in range(100_000)]}), np.arange(100_000) % 2
    page = ct.report(ct.ID3Classifier().fit(X, y), X[:99], y[:99], tmp_path / "report.html")
    assert page.stat().st_size < 2_000_000
    assert "99,000 branches left out" in page.read_text("utf-8")
    assert "it holds 1,001 of the tree's 100,001 nodes" in html.unescape(page.read_text("utf-8"))
