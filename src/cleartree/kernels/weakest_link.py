"""The alpha at which cost-complexity pruning removes each split."""

import numpy as np

from cleartree.kernels.compile import Array, inlined, kernel, signed

LINK = np.dtype(
    [("gain", np.float64), ("size", np.float64), ("left", np.int32), ("right", np.int32)],
    align=True,
)
"""Splits that are pruned together: their summed gain, the leaves they add, and two heap links."""

_NONE = -1


@inlined
def _merge(first: int, second: int, links: Array, alphas: Array) -> int:
    """Merge two skew heaps that have their greatest alpha on top."""
    top = tail = _NONE
    while first != _NONE or second != _NONE:
        if first == _NONE or (second != _NONE and alphas[second] > alphas[first]):
            first, second = second, first
        if tail == _NONE:
            top = first
        else:
            links[tail].left = first
        if second == _NONE:
            break
        tail, link = first, links[first]
        first, link.right = link.right, link.left
    return top


@kernel
def collapse_alphas(nodes: Array, gains: Array, links: Array, alphas: Array) -> None:
    """Find the least alpha at which each node is a leaf or gone; 0 for leaves.

    - nodes: NODE (nodes,).
    - gains: float64 (nodes,), the impurity that each split removes.
    - links: LINK (nodes,), scratch.
    - alphas: float64 (nodes,). Filled.

    From the bottom up, a split takes into its group every group below that gains more per leaf than
    its own does: those can only be removed together with it.
    """
    for index in range(len(nodes) - 1, -1, -1):
        node, link = nodes[index], links[index]
        alphas[index] = 0.0
        if node.n_children == 0:
            continue
        below = signed(_NONE)
        for child in range(node.first_child, node.first_child + node.n_children):
            if nodes[child].n_children:
                below = _merge(below, child, links, alphas)
        link.gain, link.size = gains[index], node.n_children - 1
        while below != _NONE and alphas[below] >= link.gain / link.size:
            group = links[below]
            link.gain += group.gain
            link.size += group.size
            below = _merge(signed(group.left), signed(group.right), links, alphas)
        alphas[index], link.left, link.right = link.gain / link.size, below, _NONE
    for index in range(len(nodes)):
        node = nodes[index]
        for child in range(node.first_child, node.first_child + node.n_children):
            alphas[child] = min(alphas[child], alphas[index])


@kernel
def add_upward(parents: Array, sums: Array) -> None:
    """Add to each row of `sums`, float64 (nodes, any), those of all the nodes below it.

    `parents` is int64 (nodes,), and a parent comes before its children.
    """
    for index in range(len(parents) - 1, 0, -1):
        for place in range(sums.shape[1]):
            sums[parents[index], place] += sums[index, place]
