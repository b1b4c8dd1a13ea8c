"""The search for a plan: try varied tests at each node from the top down, and refit the best."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.routing import branches_taken
from cleartree.learn.grow.sorting import Sorter
from cleartree.learn.lookahead.candidates import candidates
from cleartree.learn.lookahead.plan_builder import MOST_LEAVES, PlanBuilder, ScoredTree, subset
from cleartree.learn.lookahead.plans import no_plan, subtree, with_subtree
from cleartree.learn.lookahead.synthetic_rows import smoothed
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

EFFORT = 90_000_000
"""The work of one search, as cells that are scanned."""
_SEARCHED_CELLS = 320_000
"""Of a larger table only a sample of this many cells is searched, within `Tuning.searched_rows`."""
_AMPLE_ROWS_PER_LEAF = 100
"""A table with at least this many rows for each allowed leaf gets no made-up rows."""
_MOST_OF_ONE_CLASS = 0.9
"""Nor does one whose largest class has more of the weight: made-up rows would lack the rest."""
_LEAST_MADE_UP = 1_500
"""Other tables get three made-up rows for each real one, or this many if that is more."""
_CANDIDATES_AT_ROOT = 48
_CANDIDATES_BELOW = 8
_FINALISTS = 3
"""How many of a node's best candidates are refitted."""
_REFITS = 3
_LEAST_ROWS_FOR_A_MEAN = 8
"""The least leaf in a regression search, which would otherwise spend its leaves on outliers."""
_CLASS_PRICE = 12.0
_NUMBER_PRICE = 10.0
"""What a leaf must gain, as a multiple of a row's variance: about what chance can."""


def most_leaves(training: TrainingData, depth: int = 0) -> int:
    """What the size limits allow under a node; if that is very many, some large number."""
    by_depth = 1 << min(int(training.params["max_depth"]) - depth, 30)
    return min(training.max_leaves or by_depth, by_depth)


def search(training: TrainingData, rows: Array, effort: float = EFFORT) -> Tree:
    """A plan for these rows. `random_state` affects it only through `max_features`."""
    n_leaves, n_columns = min(most_leaves(training), MOST_LEAVES), len(training.columns)
    size = int(np.clip(_SEARCHED_CELLS // n_columns, *TUNING.searched_rows))
    builder = _sampled(training, rows, size)
    made_up = min(max(3 * len(rows), _LEAST_MADE_UP), size - len(rows))
    if made_up < len(rows) / 4 or not _gains_from_a_vote(training, n_leaves):
        best, price = _search(builder, n_leaves, effort, _CANDIDATES_AT_ROOT)
        plan = best.tree
        if len(builder.rows) < min(len(rows), TUNING.refitted_cells // n_columns):
            builder = _sampled(training, rows, TUNING.refitted_cells // n_columns)
            for _ in range(_REFITS - 1):
                plan = builder.try_plan(plan, n_leaves, price, refit=True).tree
        return plan
    best, price = _search(builder, n_leaves, effort / 4, _CANDIDATES_AT_ROOT)
    larger, loss_of_vote = smoothed(builder.training, made_up)
    if best.loss + 5 * price * best.tree.n_leaves < loss_of_vote:
        return best.tree  # a sharp rule, such as XOR, that the vote would blur
    larger = _with_limits_scaled(larger, larger.matrix.n_rows / len(rows))
    best, _ = _search(_builder_for(larger), n_leaves, effort * 3 / 4, 2 * _CANDIDATES_BELOW)
    return builder.allowed_part(best.tree)


def _gains_from_a_vote(training: TrainingData, n_leaves: int) -> bool:
    """Whether made-up rows, labelled by a vote of deep trees, are likely to help the search."""
    if training.matrix.n_rows >= _AMPLE_ROWS_PER_LEAF * n_leaves:
        return False
    if not training.schema.classes:
        return True
    weights = np.bincount(training.y.astype(np.intp), training.weights_of(training.all_rows()))
    return bool(weights.max() <= _MOST_OF_ONE_CLASS * weights.sum())


def _search(
    builder: PlanBuilder, n_leaves: int, effort: float, breadth: int
) -> tuple[ScoredTree, float]:
    """The best tree found, and what it paid for each leaf."""
    greedy = builder.try_plan(no_plan(builder.training), n_leaves, 0.0).tree
    node = _NodeSearch(builder, n_leaves, _leaf_price(greedy), effort)
    return node.improve(node.refit(node.try_plan(greedy)), breadth), node.price


def _sampled(training: TrainingData, rows: Array, size: int) -> PlanBuilder:
    """A builder for these rows or, if they are more than `size`, for a sample of them."""
    if size < len(rows):
        # Limits shrink a little less than the table, so that a plan still meets them on all of it.
        training = _with_limits_scaled(training, min(1.2 * size / len(rows), 1.0))
        rows = rows[np.sort(np.random.default_rng(0).choice(len(rows), size, replace=False))]
    sample = subset(training, rows)
    if not sample.schema.classes:
        sample = sample.with_params(min_rows=max(sample.params["min_rows"], _LEAST_ROWS_FOR_A_MEAN))
    return _builder_for(sample)


def _with_limits_scaled(training: TrainingData, factor: float) -> TrainingData:
    """With the limits on a split's size and gain suited to `factor` times as many rows."""
    params = training.params
    return training.with_params(
        **{name: math.ceil(params[name] * factor) for name in ("min_rows", "min_split_rows")},
        **{name: params[name] * factor for name in ("min_weight", "min_gain")},
    )


def _builder_for(sample: TrainingData) -> PlanBuilder:
    return PlanBuilder(sample, Sorter(sample, often=True), sample.all_rows(), sample.root_state())


def _leaf_price(greedy: Tree) -> float:
    """What each leaf adds to a tree's loss, judged from the greedy tree."""
    row_weight = greedy.weight[0] / greedy.nodes["rows"][0]
    if greedy.schema.classes:  # a rare class keeps it low, so that its risk groups are found
        return float(_CLASS_PRICE * row_weight * min(1 - (greedy.value[0] ** 2).sum(), 0.5))
    unexplained = (greedy.weight * greedy.impurity)[greedy.is_leaf].sum() / greedy.weight[0]
    return float(_NUMBER_PRICE * row_weight * unexplained)


@dataclass
class _NodeSearch:
    """The search for the subtree under one node."""

    builder: PlanBuilder
    n_leaves: int
    price: float
    effort: float

    def try_plan(self, plan: Tree, *, refit: bool = False) -> ScoredTree:
        return self.builder.try_plan(plan, self.n_leaves, self.price, refit=refit)

    def refit(self, best: ScoredTree, share: float = 1.0) -> ScoredTree:
        """Refit every test, for as long as that helps and the `share` of the effort lasts."""
        for _ in range(_REFITS):
            if not self._within(share):
                break
            trial = self.try_plan(best.tree, refit=True)
            if trial.loss >= best.loss:
                break
            best = trial
        return best

    def improve(self, best: ScoredTree, breadth: int = _CANDIDATES_BELOW) -> ScoredTree:
        """Choose this node's test, then those below it."""
        # A level costs in proportion to the levels under it, and the last needs no search.
        share = 2 / max(math.log2(self.n_leaves), 2)
        trials: dict[float, ScoredTree] = {}
        for plan in islice(candidates(self.builder, best.tree), breadth * self._within(share)):
            trial = self.try_plan(plan)
            trials.setdefault(trial.loss, trial)
            if not self._within(0.65 * share):
                break
        for loss in sorted(trials)[:_FINALISTS]:
            best = _better(best, self.refit(trials[loss], share))
        if self.n_leaves < 4 or len(best.tree.nodes) == 1 or not self._within(1.0):
            return best
        return _better(best, self.try_plan(self._with_better_subtrees(best), refit=True))

    def _with_better_subtrees(self, best: ScoredTree) -> Tree:
        """The best tree with each of the root's two subtrees searched in turn."""
        builder, training, plan = self.builder, self.builder.training, best.tree
        values = training.matrix.values[builder.rows, plan.feature[0]]
        sides, waiting = branches_taken(plan.nodes[0], plan.table, values), len(builder.rows)
        for child in (1, 2):
            below, state = subtree(plan, child), best.states[child - 1 : child]
            rows, spare = builder.rows[sides == child - 1], self.n_leaves - plan.n_leaves
            n_leaves = min(below.n_leaves + spare, most_leaves(training, int(state["depth"][0])))
            effort = (self.effort - builder.spent) * len(rows) / waiting
            waiting -= len(rows)
            loss = below.weight[0] * below.impurity[0]
            if n_leaves > 2 and loss > self.price / 2 and effort > 0:
                half = PlanBuilder(training, builder.sorter, rows, state)
                node = _NodeSearch(half, n_leaves, self.price, effort)
                plan = with_subtree(plan, child, node.improve(node.try_plan(below)).tree)
                builder.spent += half.spent
        return plan

    def _within(self, share: float) -> bool:
        """Whether less than this share of the effort has been spent."""
        return self.builder.spent < share * self.effort


def _better(best: ScoredTree, trial: ScoredTree) -> ScoredTree:
    return trial if trial.loss < best.loss else best
