"""Which rows take a branch. Every text, picture and export is a formatting of this."""

import math
from dataclasses import dataclass, replace

from cleartree.tree.schema import Column, Kind, Label
from cleartree.tree.tree import LEAF, SPREAD, STOP, Tree


@dataclass(frozen=True)
class Condition:
    """A set of values of one column, in the column's encoding.

    Numbers and dates must lie in `above < value <= at_most`. Categories must be among `codes`
    or, if `negated`, be anything else, unseen values included.
    """

    feature: int
    column: Column
    above: float = -math.inf
    at_most: float = math.inf
    codes: frozenset[int] | None = None
    """None for numbers and dates."""
    negated: bool = False
    blank: float = 0.0
    """The part of a row with a blank here that comes this way: 0, 1 or, if spread, a share."""

    @property
    def categories(self) -> list[Label]:
        return [self.column.categories[code] for code in sorted(self.codes or ())]

    @property
    def takes_no_value(self) -> bool:
        """True if only blanks come this way."""
        if self.codes is None:
            return self.above >= self.at_most
        return not self.codes and not self.negated

    @property
    def takes_every_value(self) -> bool:
        """True if only blanks can be turned away."""
        if self.codes is None:
            return self.above == -math.inf and self.at_most == math.inf
        return not self.codes and self.negated

    def share(self, value: float) -> float:
        """The part of a row with this encoded value that comes this way."""
        if math.isnan(value):
            return self.blank
        if self.codes is None:
            return float(self.above < value <= self.at_most)
        return float((int(value) in self.codes) != self.negated)

    def __and__(self, other: "Condition") -> "Condition":
        """Both conditions, which are on the same column, as one."""
        blank = self.blank * other.blank
        if self.codes is None or other.codes is None:
            above, at_most = max(self.above, other.above), min(self.at_most, other.at_most)
            return replace(self, above=above, at_most=at_most, blank=blank)
        if self.negated and other.negated:
            return replace(self, codes=self.codes | other.codes, blank=blank)
        if self.negated:
            return other & self
        codes = self.codes - other.codes if other.negated else self.codes & other.codes
        return replace(self, codes=codes, blank=blank)


@dataclass(frozen=True)
class Branch:
    condition: Condition
    node: int
    """Where the branch leads; for an empty branch, the testing node, whose value answers."""
    empty: bool = False


def branches(tree: Tree, node: int, *, with_empty: bool = False) -> list[Branch]:
    """The branches of a node, in order. A row that takes none of them stops at the node."""
    feature = int(tree.feature[node])
    if feature == LEAF:
        return []
    column = tree.schema.columns[feature]
    whole = Condition(feature, column)
    tests = _tables(tree, node, whole) if column.kind is Kind.NOMINAL else _cuts(tree, node, whole)
    missing = int(tree.nodes["missing"][node])
    found = []
    for number, (test, child) in enumerate(zip(tests, tree.children(node), strict=True)):
        blank = tree.weight[child] / tree.weight[node] if missing == SPREAD else missing == number
        found.append(Branch(replace(test, blank=float(blank)), child))
    if with_empty and tree.empty_branches[node]:
        listed = set(tree.entries(node)["category"].tolist())
        found += [
            Branch(replace(whole, codes=frozenset([code])), node, empty=True)
            for code in range(len(column.categories))
            if code not in listed
        ]
        found.sort(key=lambda branch: min(branch.condition.codes or [math.inf]))
    return found


def _cuts(tree: Tree, node: int, whole: Condition) -> list[Condition]:
    threshold = float(tree.threshold[node])
    if whole.column.kind is not Kind.ORDERED:
        return [replace(whole, at_most=threshold), replace(whole, above=threshold)]
    codes = frozenset(range(len(whole.column.categories)))
    low = frozenset(code for code in codes if code <= threshold)
    # A value outside the order is encoded as a blank, so it needs no route of its own.
    return [replace(whole, codes=low), replace(whole, codes=codes - low)]


def _tables(tree: Tree, node: int, whole: Condition) -> list[Condition]:
    groups: list[list[int]] = [[] for _ in tree.children(node)]
    for category, branch in tree.entries(node).tolist():
        groups[branch].append(category)
    tests = [replace(whole, codes=frozenset(group)) for group in groups]
    unlisted = int(tree.nodes["unlisted"][node])
    if unlisted != STOP:
        others = frozenset().union(*groups[:unlisted], *groups[unlisted + 1 :])
        tests[unlisted] = replace(whole, codes=others, negated=True)
    return tests
