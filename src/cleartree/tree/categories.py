"""Which categories the words for a branch may name, and in what order."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cleartree.tree.condition import Branch, Condition, branches
from cleartree.tree.tree import Tree


@dataclass(slots=True, eq=False)
class CategoryCondition(Condition):
    """It routes as any condition does, but its words leave out what is not `known`."""

    known: tuple[int, ...] = ()
    """The codes that training rows brought to the test, largest first."""

    @classmethod
    def of(cls, one: Condition, known: Iterable[int]) -> "CategoryCondition":
        test = one.above, one.at_most, one.codes, one.negated, one.blank
        return cls(one.feature, one.column, *test, tuple(known))

    def __and__(self, other: Condition) -> Condition:
        """`other` is the later test, which fewer categories reach."""
        known = other.known if isinstance(other, CategoryCondition) else self.known
        return self.of(Condition.__and__(self, other), known)


def worded_branches(tree: Tree, node: int, *, with_empty: bool = False) -> list[Branch]:
    """`branches`, with conditions that know the categories of their test."""
    found, record = branches(tree, node, with_empty=with_empty), tree.nodes[node]
    # A tree written by hand has no rows to go by, so its tests read as they were written.
    if not tree.counted or not record["table_size"]:
        return found
    codes = tree.entries(node)["category"]
    if tree.category_rows is not None:
        rows = tree.category_rows[record["table_start"] :][: len(codes)]
        codes = codes[np.argsort(-rows, kind="stable")]
    known = tuple(codes.tolist())
    for one in found:
        if one.condition.negated or len(one.condition.codes or ()) > 1:
            one.condition = CategoryCondition.of(one.condition, known)
    return found
