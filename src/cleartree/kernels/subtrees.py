"""The best subtree with at most so many leaves."""

import numpy as np

from cleartree.kernels.compile import Array, brief_kernel
from cleartree.tree.nodes import LEAF


@brief_kernel
def keep_best_subtree(
    nodes: Array, values: Array, reward: float, price: float, losses: Array, shares: Array
) -> float:
    """Make leaves of the splits that it lacks, and return its loss.

    A leaf loses its weighted impurity, `reward` for each unit of weight that it gets wrong, and
    the `price`. `losses[node, k]` becomes the least loss with at most k leaves under a node, and
    `shares[node, k]` how many of those are under its first child.
    """
    most = losses.shape[1] - 1
    for index in range(len(nodes) - 1, -1, -1):
        node, largest = nodes[index], 0.0
        for share in values[index]:
            largest = max(largest, share)
        first, loss = node.first_child, node.weight * (node.impurity + reward * (1 - largest))
        losses[index, 1], shares[index, 1] = loss + price, 0
        # Place 0 holds the most leaves that the node can have.
        shares[index, 0] = 1 if node.feature == LEAF else shares[first, 0] + shares[first + 1, 0]
        for count in range(2, most + 1):
            least, chosen = losses[index, count - 1], shares[index, count - 1]
            for left in range(1, min(count, shares[first, 0] + 1) * (count <= shares[index, 0])):
                both = losses[first, left] + losses[first + 1, count - left]
                if both < least - 1e-10 * loss:
                    least, chosen = both, left
            losses[index, count], shares[index, count] = least, chosen
    for index in range(len(nodes)):  # now it holds the leaves that the node is allowed
        shares[index, 0] = 1 if index else most
    for index in range(len(nodes)):
        node, count = nodes[index], shares[index, 0]
        kept = shares[index, count]
        if kept:
            shares[node.first_child, 0], shares[node.first_child + 1, 0] = kept, count - kept
        else:
            node.feature = LEAF
    return np.float64(losses[0, most])
