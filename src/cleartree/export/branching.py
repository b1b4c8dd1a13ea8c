"""A tree laid out as code, for SQL and Python alike.

A test's last way needs no condition and no block of its own: its code simply follows. Putting the
way that nests deepest last keeps the nesting within log2(leaves), however deep the tree is.
"""

from dataclasses import replace
from typing import Any, Literal, NamedTuple

from cleartree.errors import InputError
from cleartree.text import positive_class
from cleartree.tree.condition import Branch, Condition, branches
from cleartree.tree.model import Model
from cleartree.tree.nodes import SPREAD
from cleartree.tree.segments import can_stop, stop_condition
from cleartree.tree.tree import Tree

Output = Literal["prediction", "probability", "segment"]


class Way(NamedTuple):
    condition: Condition
    """It takes all of a blank or none."""
    node: int
    ends: bool
    """True if `node` answers: it is a leaf, or the row stops at its test."""


class Forks:
    """Each test's ways, which no row takes two of. With `heaviest`, no blank is spread."""

    def __init__(self, tree: Tree, *, heaviest: bool) -> None:
        size = len(tree.nodes)
        is_leaf, stops = tree.is_leaf.tolist(), can_stop(tree).tolist()
        spreading = ~tree.is_leaf & (tree.nodes["missing"] == SPREAD)
        self.spreads: list[bool] = (spreading & (not heaviest)).tolist()
        """The tests where a blank takes none of the ways."""
        self.branches: list[list[Branch]] = [[]] * size
        """As the tree has them, with their shares of a blank."""
        self.ways: list[list[Way]] = [[]] * size
        self.nesting = [0] * size
        """How many levels of blocks each node's code needs."""
        for node in reversed(range(size)):
            if is_leaf[node]:
                continue
            found = self.branches[node] = branches(tree, node)
            conditions = [branch.condition for branch in found]
            if spreading[node]:
                taker = _heaviest(conditions) if heaviest else None
                conditions = [replace(c, blank=at == taker) for at, c in enumerate(conditions)]
            ways = [Way(c, b.node, is_leaf[b.node]) for c, b in zip(conditions, found, strict=True)]
            if stops[node]:
                ways.append(Way(stop_condition(tree, node), node, True))
            needs = [0 if way.ends else self.nesting[way.node] for way in ways]
            last = max(reversed(range(len(ways))), key=needs.__getitem__)
            ways.append(ways.pop(last))
            self.ways[node] = ways
            self.nesting[node] = max(needs.pop(last), max(needs, default=0) + 1)


def _heaviest(conditions: list[Condition]) -> int:
    """The branch that `apply` follows: the first of those that tie for the largest share."""
    most = max(condition.blank for condition in conditions)
    return next(at for at, one in enumerate(conditions) if one.blank >= most * (1 - 1e-9))


def wanted_class(model: Model, output: Output, positive: Any) -> int | None:
    """Check `output`. For a probability, the place in `classes` of the class that it is of."""
    if output not in ("prediction", "probability", "segment"):
        raise InputError(f"output must be prediction, probability or segment, not {output!r}.")
    place = positive_class(model, positive)
    if output != "probability":
        return None
    classes = model.tree.schema.classes
    if classes is None:
        raise InputError("This tree predicts a number, so it has no probabilities.")
    if place is None and len(classes) > 1:
        raise InputError(
            f"This tree has {len(classes)} classes. Say whose probability you want with "
            "positive= (--positive on the command line)."
        )
    return place or 0
