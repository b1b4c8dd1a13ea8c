"""The steps tell the truth about the tree, and their sums come out as written."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from learners import LEARNERS, unpruned
from random_tables import random_table, varied_table

import cleartree as ct
from cleartree.tree.condition import branches
from cleartree.worked_steps.blocks import Equations


def text_of(model, X, y, **options):
    return " ".join(str(ct.steps(model.fit(X, y), X, y, **options)).split())


def check_against_tree(model, X, y, weights=None):
    lesson = ct.steps(model.fit(X, y, weights), X, y, sample_weight=weights, max_depth=4)
    tree = model.tree_
    for step in lesson.working.steps:
        assert (step.stop is None) == (step.winner is not None)
        if step.fate or step.number >= len(tree.nodes):
            continue
        assert step.rows.weight == pytest.approx(tree.weight[step.number])
        assert step.rows.impurity == pytest.approx(tree.impurity[step.number], abs=1e-9)
        tests = [(b.condition.at_most, b.condition.codes) for b in branches(tree, step.number)]
        if step.winner:
            assert [(c.at_most, c.codes) for c in step.winner.conditions] == tests
            merit = (lambda t: t.ratio) if model.algorithm == "c45" else (lambda t: t.score)
            for rival in step.candidates:
                if rival.standing == "":
                    assert merit(rival) < merit(step.winner)
        else:
            assert not tests
    return lesson


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", LEARNERS)
def test_each_step_is_the_learners_and_each_sum_adds_up(name, seed):
    table = varied_table(seed, regression=name == "regression")
    lesson = check_against_tree(unpruned(name), *table)
    if table.weights is not None or seed % 2:  # rounded counts would blur the check
        return
    for line in (line for b in lesson.blocks if isinstance(b, Equations) for line in b.lines):
        source = re.sub(r" log2\((\S+/)", r" * log2(\1", line.sum.replace("- log2", "-log2"))
        sides = source.replace("×", "*").replace("²", "**2").split(" = ")
        found = [eval(side, {"log2": math.log2}) for side in sides]
        assert found == pytest.approx([found[-1]] * len(found), abs=0.003, rel=0.001), line


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "model",
    [
        ct.C45Classifier(),
        ct.CARTClassifier(ccp_alpha="cv"),
        ct.CARTClassifier(ccp_alpha=0.01, criterion="entropy", class_weight="balanced"),
        ct.CARTClassifier(max_leaf_nodes=5, min_samples_leaf=4),
        ct.CARTClassifier(max_features=2, random_state=3, ccp_alpha=0),
        ct.CARTClassifier(monotonic_cst={"smooth": 1, "whole": -1}, ccp_alpha=0),
        ct.ID3Classifier(min_impurity_decrease=0.03, min_samples_leaf=3),
    ],
    ids=str,
)
def test_parameters_are_followed(model, seed):
    check_against_tree(model, *random_table(seed, blanks=0.15 * (seed % 2), weighted=seed > 1))


def test_c45_shows_its_penalty_and_its_average():
    text = text_of(ct.C45Classifier(), np.arange(1, 9)[:, None], list("abaabbab"))
    assert "- log2(5)/8 = 0.189 - 0.290 = -0.102" in text
    assert "No test has any gain left. Leaf: predict a." in text
    X = pd.DataFrame({"good": list("pppppqqqqq"), "poor": list("pqpqpqpqpq")})
    text = text_of(ct.C45Classifier(), X, list("aaaaabbbbb"))
    assert "Average gain = (1.000 + 0.029) / 2 = 0.515" in text
    assert "0.029 1.000 0.029 below average" in text


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (ct.CARTClassifier(), "3 rows, all of class a. The node is pure."),
        (ct.CARTClassifier(), "No column tells these rows apart. Leaf: predict a. Of tied classes"),
        (ct.CARTClassifier(max_depth=1), "The depth limit of 1 is reached."),
        (ct.CARTClassifier(max_leaf_nodes=2), "The limit of 2 leaves"),
        (ct.CARTClassifier(min_samples_split=9), "A split needs at least 9 rows"),
        (ct.CARTClassifier(min_samples_leaf=4), "No test on x0 meets the limits"),
        (ct.CARTClassifier(min_impurity_decrease=0.9), "is below 0.9."),
        (ct.C45Classifier(min_cases=5), "A split needs at least 10 rows."),
    ],
)
def test_why_a_node_stops(model, reason):
    assert reason in text_of(model, [[x] for x in (1, 1, 1, 2, 2, 3, 3, 3)], list("aaaabbbb"))


def test_cart_pruning_names_each_subtree_that_it_cut():
    X, y, _ = random_table(1, rows=200)
    model = ct.CARTClassifier(ccp_alpha=0.01).fit(X, y)
    pruning = ct.steps(model, X, y).working.pruning
    assert pruning.grown_leaves == unpruned("cart").fit(X, y).get_n_leaves()
    lost = sum(link.leaves - 1 for link in pruning.links)
    assert lost == pruning.grown_leaves - model.get_n_leaves() > 0
    for link in pruning.links:
        assert model.tree_.is_leaf[link.number]
        assert link.gain / link.splits == pytest.approx(link.alpha)
        assert link.alpha <= 0.01


def test_c45_pruning_shows_its_estimates():
    X = [["p"]] * 6 + [["q"]] * 4 + [["r"]] * 4
    text = text_of(ct.C45Classifier(), X, list("aaaabb" + "aaab" + "aabb"))
    assert "no fewer training errors (5)" in text
    X = [["p"]] * 9 + [["q"]] * 5
    text = text_of(ct.C45Classifier(), X, list("aaaaaaabb" + "aabbb"))
    assert "U(14, 5) = 6.76 6.71 - make a leaf" in text


def test_nodes_keep_their_numbers_when_a_branch_is_raised():
    raised = 0
    for seed in range(12):
        X, y, _ = random_table(seed, rows=150, blanks=0.1)
        model = ct.C45Classifier().fit(X, y)
        working = ct.steps(model, X, y, max_depth=3).working
        raised += any(trial.outcome.kind == "raise" for trial in working.pruning.trials)
        for step in working.steps:
            if step.number < len(model.tree_.nodes) and not model.tree_.is_leaf[step.number]:
                assert step.winner.feature == model.tree_.feature[step.number]
    assert raised


def test_a_big_tree_shows_its_top_or_the_chosen_node():
    X, y, _ = random_table(2, rows=600, blanks=0.1)
    model = unpruned("cart").fit(X, y)
    assert sorted(step.number for step in ct.steps(model, X, y).working.steps) == [*range(7)]
    leaf = int(model.apply(X).max())
    [step] = ct.steps(model, X, y, node=leaf).working.steps
    assert (step.number, step.rows.weight) == (leaf, (model.apply(X) == leaf).sum())
    below = ct.steps(model, X, y, node=2, max_depth=2).working.steps
    assert [step.number for step in below] == [2, *model.tree_.children(2)]
    with pytest.raises(ct.InputError, match="no node 9999"):
        ct.steps(model, X, y, node=9999)


def test_the_bottom_of_a_long_chain():
    X, y = np.arange(1200)[:, None], np.arange(1200) % 2
    model = unpruned("cart").fit(X, y)
    [step] = ct.steps(model, X, y, node=model.tree_.node_count - 1).working.steps
    assert model.get_depth() > 1000
    assert step.rows.weight == 1


def test_only_the_models_own_rows_are_taken(tmp_path):
    X, y, weights = random_table(0, weighted=True)
    model = ct.CARTClassifier().fit(X, y)
    ct.save(model, tmp_path / "model.json")
    shuffled = X[X.columns[::-1]].assign(extra=1)
    again = ct.steps(ct.load(tmp_path / "model.json"), shuffled, y)
    assert str(again) == str(ct.steps(model, X, y))
    assert str(ct.steps(model, shuffled.to_dict("records"), y)) == str(again)
    for other in ((X[1:], y[1:], None), (X, y[::-1], None), (X, y, weights)):
        with pytest.raises(ct.InputError, match="the very rows that it was fitted on"):
            ct.steps(model, *other[:2], sample_weight=other[2])
    with pytest.raises(ct.InputError, match=r"lacks columns.*smooth"):
        ct.steps(model, X.drop(columns="smooth"), y)


def test_a_tree_sized_on_validation_rows():
    X, y, _ = random_table(3, rows=300)
    model = ct.CARTClassifier().fit(X[:200], y[:200], X_val=X[200:], y_val=y[200:])
    assert ct.steps(model, X[:200], y[:200]).working.pruning.alpha == model.ccp_alpha_


@pytest.mark.parametrize("y", [[0.1, 0.3, 0.2, 0.2], [0.3, 0.3, 1.1, 1.1]])
def test_an_error_of_rounding_is_shown_as_zero(y):
    X = [[0], [0], [1], [1]]
    assert not re.search(r"\de-\d", text_of(ct.CARTRegressor(ccp_alpha=0), X, y))


def test_a_node_that_pruning_removed_lists_its_largest_category_first():
    X, y = pd.DataFrame({"kind": list("pqqqrrss")}), list("aaaabbbb")
    text = text_of(ct.CARTClassifier(ccp_alpha=0.9), X, y)
    assert "Node 1: kind in {q, p}" in text
    assert "{p, q}" not in text
