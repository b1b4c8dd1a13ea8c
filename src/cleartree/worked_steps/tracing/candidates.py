"""Each column's best test at a node, and how it ranks beside the others."""

from dataclasses import replace

import numpy as np

from cleartree.kernels.categories import multiway_table
from cleartree.kernels.cells import ROW
from cleartree.kernels.compile import Array
from cleartree.kernels.records import NODE_STATE
from cleartree.kernels.search import C45_AVERAGE_SLACK, C45_SLACK
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.grow.c45_thresholds import moved_down
from cleartree.learn.grow.sorted_builder import SortedBuilder
from cleartree.learn.training_data import TrainingData
from cleartree.tree.condition import branches
from cleartree.tree.nodes import ENTRY, NODE, STOP
from cleartree.tree.tree import Tree
from cleartree.worked_steps.facts import Candidate
from cleartree.worked_steps.tracing.node_samples import NodeSamples, measure, search, summary


def best_test(
    training: TrainingData, samples: NodeSamples, feature: int
) -> tuple[Candidate, Array] | None:
    """A column's best test and each row's branch, negative if spread. None if it offers none."""
    builder = search(training, samples, feature)
    found, weight = builder.workspace.candidates.copy()[0], float(builder.node(0)[0]["weight"])
    if np.isnan(found["gain"]) or (found["gain"] == -np.inf and not found["cuts"]):
        return None
    stump = _stump(training, samples, feature, builder)
    conditions = [branch.condition for branch in branches(stump, 0)]
    sides = samples.sides(training, stump, 0)
    blank = sides < 0
    known, groups, gain = measure(training, samples.only(~blank), sides[~blank])
    gain *= known.weight / (weight * training.weight_unit)
    spread = summary(training, samples.only(blank)) if blank.any() else None
    many = bool(training.columns[feature]["many_valued"])
    test = Candidate(feature, conditions, groups, known, spread, gain, gain, many_valued=many)
    if not training.params["gain_ratio"]:
        return test, sides
    test = replace(test, cuts=int(found["cuts"]))
    if found["gain"] == -np.inf:  # the penalty for its cuts took all the gain
        score = gain - float(np.log2(test.cuts)) / weight
        return replace(test, score=score, standing="out"), sides
    score, split_info = float(found["gain"]) / weight, float(found["split_information"]) / weight
    return replace(test, score=max(score, 0.0), split_info=split_info), sides


def with_planned_test(
    training: TrainingData, samples: NodeSamples, tree: Tree, node: int, tests: list[Candidate]
) -> list[Candidate]:
    """Add the test that lookahead chose at a node to `tests`, which are ranked by greedy gain."""
    feature, sides = int(tree.feature[node]), samples.sides(training, tree, node)
    conditions = [branch.condition for branch in branches(tree, node)]
    known, groups, gain = measure(training, samples, sides)
    planned = Candidate(feature, conditions, groups, known, None, gain, gain, standing="chosen")
    greedy = best_test(training, samples, feature)
    others = [
        replace(test, standing="greedy") if test.standing == "chosen" else test
        for test in tests
        if test.feature != feature or (greedy and (greedy[1] != sides).any())
    ]
    return sorted([*others, planned], key=lambda test: test.feature)


def ranked_by_gain(tests: list[Candidate], winner: int, margin: float) -> list[Candidate]:
    """The tests with their `standing` in ID3 or CART. `winner` is the column taken, or LEAF."""
    best = next((test.score for test in tests if test.feature == winner), np.inf)

    def standing(test: Candidate) -> str:
        if test.feature == winner:
            return "chosen"
        if test.many_valued and (test.score >= best - margin or best == np.inf):
            return "discounted"
        return "tied" if abs(test.score - best) <= margin else ""

    return [replace(test, standing=standing(test)) for test in tests]


def ranked_by_ratio(tests: list[Candidate], winner: int, average: float | None) -> list[Candidate]:
    """The tests with their `standing` in C4.5, where one must reach the `average` gain."""
    best = next((test.ratio for test in tests if test.feature == winner), np.inf)

    def standing(test: Candidate) -> str:
        if test.feature == winner:
            return "chosen"
        if test.standing or average is None:
            return test.standing
        if test.score < average - C45_AVERAGE_SLACK:
            return "below average"
        return "tied" if abs(test.ratio - best) <= C45_SLACK else ""

    return [replace(test, standing=standing(test)) for test in tests]


def _stump(
    training: TrainingData, samples: NodeSamples, feature: int, builder: SortedBuilder
) -> Tree:
    """The test that a search of one column found, as the root of a tree that holds nothing else."""
    values = training.matrix.values[samples.rows, feature]
    if not training.multiway:
        builder.finish()
        nodes, table = builder.nodes[:1], builder.table
        nodes["feature"] = feature
        return Tree(training.schema, nodes, np.empty((1, 0)), table)
    # C4.5 may have refused the test, so the builder need not hold it.
    nodes, table = np.zeros(1, NODE), np.empty(0, ENTRY)
    nodes["feature"], nodes["threshold"] = feature, np.nan
    nodes["missing"] = nodes["unlisted"] = STOP
    if training.columns[feature]["nominal"]:
        table = multiway_table(values)
    else:
        found, states = builder.workspace.candidates[0], np.zeros(1, NODE_STATE)
        states["low"], states["high"] = samples.rows[[found["low"] & ROW, found["high"] & ROW]]
        place_thresholds(training.matrix, nodes, states, training.columns, training.params)
        if training.params["gain_ratio"]:
            nodes["threshold"] = moved_down(nodes["threshold"], training.matrix.values[:, feature])
    nodes["n_children"], nodes["table_size"] = len(table) or 2, len(table)
    return Tree(training.schema, nodes, np.empty((1, 0)), table)
