"""Cost-complexity pruning: keep the subtree with the least impurity + alpha x leaves."""

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.weakest_link import LINK, collapse_alphas
from cleartree.learn.subtrees import trimmed
from cleartree.tree.tree import Tree

SAME_ALPHA = 1e-9
"""Alphas within this share of each other differ only by rounding."""


def node_alphas(tree: Tree) -> Array:
    """The least alpha at which each node is a leaf or gone."""
    alphas = np.empty(len(tree.nodes))
    collapse_alphas(tree.nodes, tree.gains(), np.empty(len(tree.nodes), LINK), alphas)
    return np.where(alphas > 1e-14 * tree.impurity * (tree.weight / tree.weight[0]), alphas, 0.0)


def pruned_at(tree: Tree, alpha: float, alphas: Array | None = None) -> Tree:
    """The smallest of the subtrees that are best at `alpha`.

    `alphas` may bring the tree's `node_alphas`, if they are at hand.
    """
    alphas = node_alphas(tree) if alphas is None else alphas
    return trimmed(tree, splits_kept(alphas, alpha))


def pruned_unless_zero(tree: Tree, alpha: float) -> Tree:
    """As `ccp_alpha` is meant: 0 keeps even the splits that gain nothing."""
    return pruned_at(tree, alpha) if alpha else tree


def splits_kept(alphas: Array, alpha: float) -> Array:
    """Marks the nodes that are still splits at `alpha`, given their `node_alphas`."""
    return alphas > alpha * (1 + SAME_ALPHA)


def pruning_path(tree: Tree, alphas: Array) -> tuple[Array, Array, Array]:
    """Each distinct pruned tree, largest first: its least alpha, its leaves and its impurity."""
    inner = np.flatnonzero(~tree.is_leaf)
    inner = inner[alphas[inner].argsort()]
    steps = np.r_[0.0, alphas[inner]]
    leaves = len(inner) + 1 - np.arange(len(steps))
    full = (tree.weight / tree.weight[0] * tree.impurity)[tree.is_leaf].sum()
    impurities = full + np.r_[0.0, tree.gains()[inner].cumsum()]
    last = np.r_[steps[1:] > steps[:-1] * (1 + SAME_ALPHA), True]
    return steps[last], leaves[last], impurities[last]
