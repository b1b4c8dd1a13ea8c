"""Cutting a binary tree back to its best subtree with at most so many leaves."""

import numpy as np

from cleartree.kernels.compile import Array, brief_kernel
from cleartree.tree.nodes import LEAF


@brief_kernel
def keep_best_subtree(
    nodes: Array, values: Array, reward: float, price: float, losses: Array, shares: Array
) -> float:
    """Make a leaf of each split that the best subtree lacks, and return that subtree's loss.

    A leaf's loss is its weighted impurity, `reward` for each unit of weight that it gets wrong, and
    the `price`.

    - nodes: NODE (nodes,), parents first. Changed.
    - values: float64 (nodes, classes or 1).
    - losses: float64 (nodes, most leaves + 1), scratch: the least loss with at most k leaves.
    - shares: int64, the same shape, scratch: how many of those are under the first child.
    """
    most = losses.shape[1] - 1
    for index in range(len(nodes) - 1, -1, -1):
        node, largest = nodes[index], 0.0
        for share in values[index]:
            largest = max(largest, share)
        first, loss = node.first_child, node.weight * (node.impurity + reward * (1 - largest))
        losses[index, 1], shares[index, 1] = loss + price, 0
        # `shares[node, 0]` holds the most leaves that the node can have.
        shares[index, 0] = 1 if node.feature == LEAF else shares[first, 0] + shares[first + 1, 0]
        for count in range(2, most + 1):
            least, chosen = losses[index, count - 1], shares[index, count - 1]
            for left in range(1, min(count, shares[first, 0] + 1) * (count <= shares[index, 0])):
                both = losses[first, left] + losses[first + 1, count - left]
                if both < least - 1e-10 * loss:
                    least, chosen = both, left
            losses[index, count], shares[index, count] = least, chosen
    for index in range(len(nodes)):  # now `shares[node, 0]` is the leaves allowed under it
        shares[index, 0] = 1 if index else most
    for index in range(len(nodes)):
        node, count = nodes[index], shares[index, 0]
        kept = shares[index, count]
        if kept:
            shares[node.first_child, 0], shares[node.first_child + 1, 0] = kept, count - kept
        else:
            node.feature = LEAF
    return np.float64(losses[0, most])
