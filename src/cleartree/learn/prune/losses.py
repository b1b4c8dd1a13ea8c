"""The losses of a tree on held-out rows: summed at every node, or for each row."""

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.weakest_link import add_upward
from cleartree.tree.tree import Tree, top_class

SQUARED, ERRORS, BALANCED = range(3)
"""The rows of `node_losses`. Regression has only the first."""


def node_losses(tree: Tree, leaves: Array, y: Array, weights: Array) -> Array:
    """Each loss of each node, were it a leaf: float64 (losses, nodes). `leaves` has each row's."""
    if tree.schema.classes:
        return _class_losses(tree, leaves, y.astype(np.intp), weights)
    n_nodes, centre = len(tree.nodes), tree.value[0, 0]
    sums = np.column_stack(
        [np.bincount(leaves, weights * (y - centre) ** power, n_nodes) for power in range(3)]
    )
    add_upward(tree.parent, sums)
    (weight, total, squares), guess = sums.T, tree.value[:, 0] - centre
    return np.array([squares - 2 * guess * total + guess * guess * weight])


def _class_losses(tree: Tree, leaves: Array, y: Array, weights: Array) -> Array:
    """The squared error of the class shares (Brier), wrong guesses, and balanced wrong guesses.

    For the last, a row counts more the rarer its class is, and a node guesses the class that it
    holds most above its usual share: it rewards a risk group that is nowhere near a majority.
    """
    shares, (n_nodes, n_classes) = tree.value, tree.value.shape
    width = n_classes + 1  # the last place is for a class that training never saw
    places = leaves.astype(np.intp) * width + np.where(y < 0, n_classes, y)
    counts = np.bincount(places, weights, n_nodes * width).reshape(n_nodes, width)
    add_upward(tree.parent, counts)
    weight, counts, nodes = np.einsum("nc->n", counts), counts[:, :-1], np.arange(n_nodes)

    squared = weight + np.einsum("nc,nc->n", shares, shares * weight[:, None] - 2 * counts)
    errors = weight - counts[nodes, tree.predicted_class]
    rarity = np.divide(1, shares[0], out=np.zeros(n_classes), where=shares[0] > 0)
    favoured = top_class(shares * rarity)
    balanced = np.einsum("nc,c->n", counts, rarity) - counts[nodes, favoured] * rarity[favoured]
    return np.array([squared, errors, balanced])


def row_losses(values: Array, leaves: Array, y: Array, error_cost: float | None) -> Array:
    """Each row's squared error; for classes, that of the shares, plus `error_cost` if it is wrong.

    `values` has a row for each leaf, as `Tree.value` has. A negative class is one that
    training never saw. For regression, `error_cost` is None.
    """
    if error_cost is None:
        return np.asarray((values[leaves, 0] - y) ** 2)
    labels = y.astype(np.intp)
    own_share = np.where(labels < 0, 0.0, values[leaves, labels])
    squared = (values**2).sum(axis=1)[leaves] - 2 * own_share + 1
    return np.asarray(squared + error_cost * (top_class(values)[leaves] != labels))
