"""The order of splits under a limit on the leaves."""

import heapq
from collections.abc import Callable, Iterable
from itertools import count
from typing import TypeVar

Node = TypeVar("Node")


def split_best_first(
    root: Node,
    max_leaves: int,
    gain_of: Callable[[Node], float | None],
    divide: Callable[[Node], Iterable[Node]],
) -> list[Node]:
    """Always divide the waiting node that gains most; of equal ones, the oldest.

    `gain_of` is None for a node with no split. Returns the nodes that have a split but were left
    undivided.
    """
    waiting: list[tuple[float, int, Node]] = []
    age = count()

    def offer(node: Node) -> None:
        if (gain := gain_of(node)) is not None:
            # Rounded, so that the last bits can't break a tie.
            heapq.heappush(waiting, (-float(f"{gain:.10g}"), next(age), node))

    offer(root)
    for _ in range(max_leaves - 1):
        if not waiting:
            break
        for child in divide(heapq.heappop(waiting)[2]):
            offer(child)
    return [node for *_, node in waiting]
