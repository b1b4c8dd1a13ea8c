"""Each column's best test at a node, and how it stands beside the others."""

from dataclasses import replace

import numpy as np

from cleartree.kernels.cells import ROW
from cleartree.kernels.compile import Array
from cleartree.kernels.records import NODE_STATE
from cleartree.kernels.search import C45_AVERAGE_SLACK, C45_SLACK
from cleartree.kernels.thresholds import place_thresholds
from cleartree.learn.grow.c45_thresholds import moved_down
from cleartree.learn.training_data import TrainingData
from cleartree.tree.condition import Condition, branches
from cleartree.tree.nodes import ENTRY, NODE, SPREAD, STOP
from cleartree.tree.schema import Kind
from cleartree.tree.tree import Tree
from cleartree.worked_steps.facts import Candidate
from cleartree.worked_steps.tracing.stumps import NodeSamples, measure, search, sides_of


def best_test(training: TrainingData, reached: NodeSamples, feature: int) -> Candidate | None:
    """None if the column offers no test."""
    builder = search(training, reached, feature)
    found, weight = builder.workspace.candidates.copy()[0], float(builder.node(0)[0]["weight"])
    if np.isnan(found["gain"]) or (found["gain"] == -np.inf and not found["cuts"]):
        return None
    column, values = training.schema.columns[feature], training.matrix.values[reached.rows, feature]
    if not training.multiway:
        builder.finish()
        stump = Tree(
            replace(training.schema, columns=(column,)),
            builder.nodes,
            builder.values,
            builder.table,
        )
        conditions = [replace(one.condition, feature=feature) for one in branches(stump, 0)]
    elif column.kind is Kind.NOMINAL:
        codes = np.unique(values[~np.isnan(values)]).astype(np.intp).tolist()
        conditions = [Condition(feature, column, codes=frozenset([code])) for code in codes]
    else:
        beside = reached.rows[[found["low"] & ROW, found["high"] & ROW]]
        conditions = _cut_between(training, feature, beside)

    sides = sides_of(conditions, values)
    blank = sides == SPREAD
    known, groups, gain = measure(training, reached.only(~blank), sides[~blank])
    gain *= known.weight / (weight * training.weight_unit)
    spread = measure(training, reached.only(blank))[0] if blank.any() else None
    many = bool(training.columns[feature]["many_valued"])
    test = Candidate(feature, conditions, groups, known, spread, gain, gain, many_valued=many)
    if not training.params["gain_ratio"]:
        return test
    test = replace(test, cuts=int(found["cuts"]))
    if found["gain"] == -np.inf:  # the charge for its cuts took all the gain
        return replace(test, score=gain - float(np.log2(test.cuts)) / weight, standing="out")
    score, split_info = float(found["gain"]) / weight, float(found["split_information"]) / weight
    return replace(test, score=max(score, 0.0), split_info=split_info)


def with_planned_test(
    training: TrainingData,
    reached: NodeSamples,
    conditions: list[Condition],
    tests: list[Candidate],
) -> list[Candidate]:
    """Put the test of a searched tree among `tests`, which are ranked as greed would have it."""
    feature = conditions[0].feature
    values = training.matrix.values[reached.rows, feature]
    sides = sides_of(conditions, values)
    known, groups, gain = measure(training, reached, sides)
    planned = Candidate(feature, conditions, groups, known, None, gain, gain, standing="chosen")
    others = [
        replace(test, standing="greedy") if test.standing == "chosen" else test
        for test in tests
        if test.feature != feature or (sides_of(test.conditions, values) != sides).any()
    ]
    return sorted([*others, planned], key=lambda test: test.feature)


def ranked_by_gain(tests: list[Candidate], winner: int, margin: float) -> list[Candidate]:
    """ID3 and CART. `winner` is the column that the learner took, if any."""
    best = next((test.score for test in tests if test.feature == winner), np.inf)

    def standing(test: Candidate) -> str:
        if test.feature == winner:
            return "chosen"
        if test.many_valued and (test.score >= best - margin or best == np.inf):
            return "discounted"
        return "tied" if abs(test.score - best) <= margin else ""

    return [replace(test, standing=standing(test)) for test in tests]


def ranked_by_ratio(tests: list[Candidate], winner: int, average: float | None) -> list[Candidate]:
    """C4.5."""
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


def _cut_between(training: TrainingData, feature: int, beside: Array) -> list[Condition]:
    """The test that the learner would put between these two rows, but for where blanks go."""
    nodes, states = np.zeros(1, NODE), np.zeros(1, NODE_STATE)
    nodes["feature"], nodes["n_children"], nodes["missing"] = feature, 2, STOP
    states["low"], states["high"] = beside
    place_thresholds(training.matrix, nodes, states, training.columns, training.params)
    if training.params["gain_ratio"]:
        nodes["threshold"] = moved_down(nodes["threshold"], training.matrix.values[:, feature])
    test = Tree(training.schema, nodes, np.empty((1, 0)), np.empty(0, ENTRY))
    return [branch.condition for branch in branches(test, 0)]
