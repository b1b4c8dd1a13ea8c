"""Which nodes of a very large tree the HTML page holds, so that it stays a few megabytes."""

from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np

from cleartree.tree.tree import Tree

MOST_NODES = 10_000
MOST_BRANCHES = 1_000
"""Of one test."""
_NUMBERS_A_NODE = 100
"""So many category codes or class shares take about as much room as a node."""


def shown_nodes(tree: Tree, keep: Sequence[int]) -> list[int]:
    """The nodes on the way to `keep`, then those with the most rows. In the tree's own order."""
    wanted = np.zeros(len(tree.nodes))
    wanted[list(keep)] = 1
    rank = np.where(tree.sum_upward(wanted) > 0, -np.inf, -tree.observed.rows).tolist()
    codes = tree.nodes["table_size"] // np.maximum(tree.nodes["n_children"], 1)
    numbers = np.count_nonzero(tree.value, axis=1) + np.append(0, codes[tree.parent[1:]])
    cost = (1 + numbers // _NUMBERS_A_NODE).tolist()
    shown, room, waiting = [], MOST_NODES, [(0.0, 0)]
    while waiting and room > 0:
        _, node = heappop(waiting)
        shown.append(node)
        room -= cost[node]
        for child in sorted(tree.children(node), key=rank.__getitem__)[:MOST_BRANCHES]:
            heappush(waiting, (rank[child], child))
    return sorted(shown)
