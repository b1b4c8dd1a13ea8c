"""Growing and pruning a model's tree again, and keeping what pruning threw away."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.learn.grow.c45_thresholds import on_training_values
from cleartree.learn.grow.grower import Grower
from cleartree.learn.lookahead.comparison import grow_searched
from cleartree.learn.parameters import fixed_alpha
from cleartree.learn.prune.c45 import ErrorEstimates, Pruner, training_errors
from cleartree.learn.prune.cost_complexity import SAME_ALPHA, node_alphas, splits_kept
from cleartree.learn.subtrees import kept_nodes, trimmed
from cleartree.learn.training_data import TrainingData
from cleartree.tree.model import Model
from cleartree.tree.tree import Tree
from cleartree.worked_steps.facts import Pruning, PruningDecision, Reason, WeakLink

MOST_DECISIONS = 15
_NEW = -1


@dataclass
class Regrowth:
    """A tree before and after pruning. Nodes are named by their place in `grown`.

    `numbers` has what users call them: a node that pruning left has its number in the fitted tree,
    and the others are numbered on from there.
    """

    grown: Tree
    pruned: Tree
    origins: Array
    """For each node of `pruned`, its place in `grown`; `_NEW` for a leaf that raising added."""
    alpha: float | None = None
    """CART: the alpha that it was pruned at. `alphas` are the `node_alphas` of `grown`."""
    alphas: Array = field(default_factory=lambda: np.empty(0))
    collapsed: Array = field(default_factory=lambda: np.empty(0, np.intp))
    """C4.5: the subtrees that became leaves because they made no fewer training errors."""
    decisions: list[ErrorEstimates] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.numbers = np.full(len(self.grown.nodes), _NEW)
        left = np.flatnonzero(self.origins != _NEW)
        self.numbers[self.origins[left]] = left
        self._gone = self.numbers == _NEW
        self.numbers[self._gone] = len(self.origins) + np.arange(self._gone.sum())
        self._raised = {one.node: one.largest for one in self.decisions if one.raises_branch}

    def fate(self, node: int) -> Reason | None:
        """What pruning did to a node, if anything."""
        if node in self._raised:
            return Reason("fate: replaced", {"number": int(self.numbers[self._raised[node]])})
        if self._gone[node]:
            return None if self.grown.is_leaf[node] else Reason("fate: removed")
        number = self.numbers[node]
        if self.pruned.is_leaf[number] and not self.grown.is_leaf[node]:
            return Reason("fate: leaf")
        if not np.isclose(self.pruned.weight[number], self.grown.weight[node], atol=0):
            return Reason("fate: more rows", {"rows": float(self.pruned.weight[number])})
        return None

    def pruning(self, only: set[int] | None) -> Pruning:
        """The decisions on the heaviest nodes, among all or `only` among some."""
        grown = self.grown

        def pick(nodes: Array) -> tuple[list[int], int]:
            wanted = [node for node in nodes.tolist() if only is None or node in only]
            return sorted(wanted, key=lambda n: -grown.weight[n])[:MOST_DECISIONS], len(wanted)

        if self.alpha is not None:
            ends = self.origins[self.pruned.is_leaf]
            cut, count = pick(ends[~grown.is_leaf[ends]])
            return Pruning(grown.n_leaves, count, self.alpha, self._links(cut))
        collapsed, count = pick(self.collapsed)
        errors = training_errors(grown)[0] if collapsed else np.empty(0)
        trials = [
            self._explained(one) for one in self.decisions if only is None or one.node in only
        ]
        by_interest = sorted(
            range(len(trials)),
            key=lambda at: (trials[at].outcome.kind == "keep", -trials[at].weight),
        )
        return Pruning(
            grown.n_leaves,
            count + len(trials),
            collapsed=[(int(self.numbers[node]), float(errors[node])) for node in collapsed],
            trials=[trials[at] for at in sorted(by_interest[:MOST_DECISIONS])],
        )

    def _links(self, nodes: list[int]) -> list[WeakLink]:
        """For each node that became a leaf, the splits that were pruned with it at its alpha."""
        grown, gains, links = self.grown, self.grown.gains(), []
        leaves = grown.sum_upward(grown.is_leaf)
        for node in nodes:
            alpha, together = float(self.alphas[node]), [node]
            for member in together:
                together += [
                    child
                    for child in grown.children(member)
                    if not grown.is_leaf[child] and self.alphas[child] >= alpha * (1 - SAME_ALPHA)
                ]
            facts = float(grown.weight[node]), int(leaves[node]), float(gains[together].sum())
            links.append(WeakLink(int(self.numbers[node]), *facts, len(together), alpha))
        return links

    def _explained(self, decision: ErrorEstimates) -> PruningDecision:
        outcome = Reason("make leaf" if decision.makes_leaf else "keep")
        if decision.raises_branch:
            outcome = Reason("raise", {"number": int(self.numbers[decision.largest])})
        number, weight = int(self.numbers[decision.node]), sum(decision.counts)
        estimates = decision.as_leaf, decision.as_subtree, decision.as_branch
        return PruningDecision(number, weight, weight - max(decision.counts), *estimates, outcome)


def regrow(model: Model, training: TrainingData, parameters: dict[str, Any]) -> Regrowth:
    grower, rows = Grower(training), training.all_rows()
    grown = grow_searched(grower, rows) if model.searched else grower.grow(rows)
    if model.algorithm == "c45":
        pruner = Pruner(grown, training, parameters)
        grown = on_training_values(grown, training.matrix, ~grown.is_leaf)
        kept = kept_nodes(grown, pruner.helpful)
        collapsed = kept[~(pruner.helpful | grown.is_leaf)[kept]]
        return Regrowth(grown, *pruner.prune(), collapsed=collapsed, decisions=pruner.decisions)
    alpha = model.curve.alpha[model.curve.chosen] if model.curve else fixed_alpha(parameters)
    if not model.curve and not alpha:
        return Regrowth(grown, grown, np.arange(len(grown.nodes)))
    alphas = node_alphas(grown)
    splits = splits_kept(alphas, alpha)
    return Regrowth(grown, trimmed(grown, splits), kept_nodes(grown, splits), float(alpha), alphas)


def same_tree(one: Tree, other: Tree) -> bool:
    """Whether they have the same tests and, but for rounding, the same rows at each node."""
    return (
        all(
            np.array_equal(one.nodes[name], other.nodes[name], equal_nan=True)
            for name in ("feature", "n_children", "threshold")
        )
        and all(
            np.array_equal(one.table[name], other.table[name]) for name in ("category", "branch")
        )
        and np.allclose(one.weight, other.weight, rtol=1e-9, atol=0)
        and np.allclose(one.value, other.value, rtol=1e-9, atol=1e-12 * np.abs(one.value).max())
    )
