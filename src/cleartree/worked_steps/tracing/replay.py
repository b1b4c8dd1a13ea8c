"""Following a model's rows down its tree, and scoring the nodes that are asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from cleartree.data.containers import Table, open_table
from cleartree.data.matching import match_columns
from cleartree.errors import InputError, check_limit
from cleartree.kernels.compile import Array
from cleartree.kernels.records import ENTROPY
from cleartree.learn.grow.sorted_builder import SortedBuilder
from cleartree.learn.lookahead.planned import PlannedNode, PlannedSplit
from cleartree.learn.parameters import checked_parameters
from cleartree.learn.preparing import prepare
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import Workers
from cleartree.tree.condition import branches
from cleartree.tree.model import Model
from cleartree.tree.nodes import LEAF, SPREAD
from cleartree.tree.schema import Schema
from cleartree.tree.segments import merged_conditions
from cleartree.tree.traversal import Recursive, depth_first
from cleartree.tree.tree import Tree
from cleartree.worked_steps.facts import Candidate, Reason, Step, Working
from cleartree.worked_steps.tracing.candidates import (
    best_test,
    ranked_by_gain,
    ranked_by_ratio,
    with_planned_test,
)
from cleartree.worked_steps.tracing.node_samples import NodeSamples, search, summary
from cleartree.worked_steps.tracing.regrowth import Regrowth, regrow, same_tree

MOST_NODES_WHOLE = 31
"""A tree up to this size is shown whole; of a larger one, the levels that fit in the next."""
MOST_NODES_AT_TOP = 12

_ADVICE = "Pass the very rows that it was fitted on, and their sample_weight if they had one."


def work_through(
    model: Model, X: Any, y: Any, sample_weight: Any, node: int | None, max_depth: int | None
) -> Working:
    """The steps at `max_depth` levels from the node with this number down."""
    check_limit("node", node, 0)
    check_limit("max_depth", max_depth, 1)
    if not model.tree.counted:
        raise InputError("This tree was written by hand, so there are no steps that grew it.")
    schema = model.tree.schema
    regression = schema.classes is None
    # A copy, since preparing draws from a RandomState.
    parameters = checked_parameters(model.algorithm, regression, deepcopy(model.parameters))
    table = _own_columns(X, schema)
    with Workers(parameters["n_jobs"], table.n_rows * table.n_columns) as workers:
        training = prepare(
            table, y, sample_weight, model.algorithm, regression, parameters, workers
        )
        training = _with_cuts_of(schema, training)
        regrowth = _checked_regrowth(model, training, parameters)
        grown, start = regrowth.grown, _node_numbered(regrowth, node or 0)
        levels = max_depth or (_levels_that_fit(grown) if node is None else 1)
        steps = dict(_Replay(training, regrowth, parameters, model.searched).steps(start, levels))
    pruning = regrowth.pruning(None if node is None else set(steps))
    entropy = training.params["criterion"] == ENTROPY
    name = "mse" if regression else "entropy" if entropy else "gini"
    return Working(model, parameters, name, [*steps.values()], len(grown.nodes), pruning)


def _own_columns(X: Any, schema: Schema) -> Table:
    table = open_table(X)
    if not (schema.named and table.names and (places := match_columns(schema, table))):
        return table
    return Table(schema.names, table.n_rows, len(places), lambda at: table.column(places[at]))


def _with_cuts_of(schema: Schema, training: TrainingData) -> TrainingData:
    """A format 1 model marks no column as whole, and has their midpoints rounded down."""
    columns = training.columns.copy()
    if not any(column.whole for column in schema.columns):
        columns["discrete"] |= columns["whole"]
    return replace(training, columns=columns)


def _checked_regrowth(model: Model, training: TrainingData, parameters: dict[str, Any]) -> Regrowth:
    found, wanted = training.schema, model.tree.schema
    shapes = [[(c.kind, c.categories) for c in schema.columns] for schema in (found, wanted)]
    if found.classes != wanted.classes:
        raise InputError(f"y doesn't have the classes of this model. {_ADVICE}")
    if shapes[0] != shapes[1]:
        raise InputError(f"X doesn't have the columns and categories of this model. {_ADVICE}")
    regrowth = regrow(model, replace(training, schema=wanted), parameters)
    if not same_tree(regrowth.pruned, model.tree):
        drawn = training.params["max_features"] < len(wanted.columns)
        seed = " With max_features, random_state must be a number or None." if drawn else ""
        raise InputError(f"X and y grow a different tree from this model's. {_ADVICE}{seed}")
    return regrowth


def _node_numbered(regrowth: Regrowth, number: int) -> int:
    found = np.flatnonzero(regrowth.numbers == number)
    if len(found):
        return int(found[0])
    if number < len(regrowth.pruned.nodes):
        raise InputError(f"Node {number} was not grown: pruning added it when it raised a branch.")
    raise InputError(f"There is no node {number}: they run from 0 to {regrowth.numbers.max()}.")


def _levels_that_fit(tree: Tree) -> int:
    most = MOST_NODES_WHOLE if len(tree.nodes) <= MOST_NODES_WHOLE else MOST_NODES_AT_TOP
    return sum(level.stop <= most for level in tree.levels)


class _Replay:
    """Sends the training rows down a regrown tree, and searches again at each node shown."""

    def __init__(
        self, training: TrainingData, regrowth: Regrowth, parameters: dict[str, Any], searched: bool
    ) -> None:
        self._searched = searched
        self._training = replace(training, schema=regrowth.grown.schema)
        self._regrowth, self._tree, self._parameters = regrowth, regrowth.grown, parameters

    def steps(self, start: int, levels: int) -> Iterator[tuple[int, Step]]:
        """Each node's step, depth first. The nodes above `start` only pass their rows down."""
        lineage = [start]
        while lineage[-1] > 0:
            lineage.append(int(self._tree.parent[lineage[-1]]))
        samples = NodeSamples.at_root(self._training)
        for node, child in pairwise(reversed(lineage)):
            [(_, samples)] = self._divide(node, samples, search(self._training, samples), [child])
        return depth_first(self._visit(start, samples, levels))

    def _visit(self, node: int, samples: NodeSamples, levels: int) -> Recursive[tuple[int, Step]]:
        builder = search(self._training, samples)
        yield node, self._step(node, samples, builder)
        if levels > 1 and (children := self._tree.children(node)):
            parts = self._divide(node, samples, builder, children)
            del builder  # It holds a sorted copy of the rows.
            yield from (self._visit(child, part, levels - 1) for child, part in parts)

    def _divide(
        self, node: int, samples: NodeSamples, builder: SortedBuilder, children: Iterable[int]
    ) -> Iterator[tuple[int, NodeSamples]]:
        """Each of these children with its rows, one at a time so that spread rows don't pile up."""
        tree = self._tree
        sides, first = samples.sides(self._training, tree, node), tree.children(node).start
        states = self._child_states(node, samples, builder)
        del builder
        for child in children:
            side = child - first
            taken = (sides == side) | (sides == SPREAD)
            rows, weights, spread, _ = samples.only(taken)
            shared = sides[taken] == SPREAD
            weights[shared] *= tree.weight[child] / tree.weight[node]
            yield child, NodeSamples(rows, weights, spread | shared, states[side])

    def _child_states(self, node: int, samples: NodeSamples, builder: SortedBuilder) -> list[Array]:
        if self._searched:
            open_node = PlannedNode(samples.rows, samples.state, plan=self._tree, plan_node=node)
            if (planned := PlannedSplit(self._training, open_node)).decide():
                return [child.state for child in planned.divide()]
        n_children = len(self._tree.children(node))
        return [np.array([builder.node(1 + side)[1]]) for side in range(n_children)]

    def _step(self, node: int, samples: NodeSamples, builder: SortedBuilder) -> Step:
        training, tree, numbers = self._training, self._tree, self._regrowth.numbers
        tried = ~np.isnan(builder.workspace.candidates["gain"])
        tests, unusable = self._tests(samples, builder, tried) if tried.any() else ([], {})
        winner, averaged, average = int(tree.feature[node]), [], None
        if training.params["gain_ratio"]:
            averaged = [t.score for t in tests if t.standing != "out" and not t.many_valued]
            average = sum(averaged) / len(averaged) if averaged else None
            tests = ranked_by_ratio(tests, winner, average)
        elif tests:
            margin = builder.workspace.goal["margin"][0] / builder.node(0)[0]["weight"]
            planned = self._searched and winner != LEAF
            greedy = int(builder.node(0)[0]["feature"]) if planned else winner
            tests = ranked_by_gain(tests, greedy, margin * training.y_unit * training.y_unit)
            if planned:
                tests = with_planned_test(training, samples, tree, node, tests)
        stop = None
        if winner == LEAF and tried.any():
            stop = self._why_not_split(builder, tests, unusable)
        elif winner == LEAF:
            stop = self._why_not_searched(builder)
        return Step(
            number=int(numbers[node]),
            path=merged_conditions(tree, node),
            rows=summary(training, samples),
            answer=float(
                tree.predicted_class[node] if tree.schema.classes else tree.value[node, 0]
            ),
            has_shares=bool(samples.spread.any()),
            candidates=tests,
            unusable=unusable,
            average_gain=average,
            averaged=averaged,
            branches=[
                (branch.condition, None if branch.empty else int(numbers[branch.node]))
                for branch in branches(tree, node, with_empty=True)
            ],
            stop=stop,
            fate=self._regrowth.fate(node),
        )

    def _tests(
        self, samples: NodeSamples, builder: SortedBuilder, tried: Array
    ) -> tuple[list[Candidate], dict[str, list[int]]]:
        """Each column's best test, and the columns that have none, by the reason."""
        training, drawn = self._training, tried.copy()
        drawn[builder.workspace.column_order[: training.params["max_features"]]] = True
        tests, unusable = [], defaultdict(list)
        for feature in range(len(drawn)):
            if not drawn[feature]:
                unusable["not drawn"].append(feature)
            elif found := best_test(training, samples, feature):
                tests.append(found[0])
            else:
                values = training.matrix.values[samples.rows, feature]
                known = values[~np.isnan(values)] if training.multiway else values
                unusable["one value" if len(np.unique(known)) < 2 else "no test"].append(feature)
        return tests, dict(unusable)

    def _why_not_searched(self, builder: SortedBuilder) -> Reason:
        """Why a node was not searched at all."""
        (node, state), params = builder.node(0), self._training.params
        if node["impurity"] <= 0:
            return Reason("stop: pure" if params["n_classes"] else "stop: constant")
        if state["depth"] >= params["max_depth"]:
            return Reason("stop: depth", {"limit": int(params["max_depth"])})
        if node["rows"] < params["min_split_rows"]:
            return Reason("stop: few whole", {"rows": int(params["min_split_rows"])})
        least = 2 * float(params["min_weight"]) * self._training.weight_unit
        return Reason("stop: few", {"rows": least})

    def _why_not_split(
        self, builder: SortedBuilder, tests: list[Candidate], unusable: dict[str, list[int]]
    ) -> Reason:
        """Why a node that was searched is a leaf."""
        if builder.node(0)[0]["feature"] != LEAF:
            if self._searched and self._tree.n_leaves != self._training.max_leaves:
                return Reason("stop: lookahead")
            return Reason("stop: leaves", {"limit": self._training.max_leaves})
        if not tests:
            return Reason("stop: no test" if "no test" in unusable else "stop: alike")
        if self._training.params["gain_ratio"]:
            usable = [test for test in tests if test.standing != "out"]
            only_many = usable and all(test.many_valued for test in usable)
            return Reason("stop: no average" if only_many else "stop: no gain")
        if all(test.standing == "discounted" for test in tests):
            return Reason("stop: chance")
        return Reason("stop: small gain", {"limit": self._parameters["min_impurity_decrease"]})
