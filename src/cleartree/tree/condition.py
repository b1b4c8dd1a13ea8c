"""Which rows take a branch. Every text, picture and export is a formatting of this."""

import math
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from typing import Any

from cleartree.tree.nodes import LEAF, SPREAD, STOP
from cleartree.tree.schema import Column, Kind, Label
from cleartree.tree.tree import Tree


class Run(Set[int]):
    """Consecutive codes of an ordered column, as a set whose cost doesn't grow with its size."""

    def __init__(self, start: int, stop: int) -> None:
        self.span = range(start, stop)

    def __contains__(self, code: object) -> bool:
        return code in self.span

    def __iter__(self) -> Iterator[int]:
        return iter(self.span)

    def __len__(self) -> int:
        return len(self.span)

    def __hash__(self) -> int:
        return hash(frozenset(self.span))

    def __and__(self, other: Set[Any]) -> Set[int]:
        if not isinstance(other, Run):
            return super().__and__(other)
        return Run(max(self.span.start, other.span.start), min(self.span.stop, other.span.stop))

    @classmethod
    def _from_iterable(cls, codes: Iterable[Any]) -> frozenset[Any]:
        return frozenset(codes)


# Never changed once made, but not `frozen`, which would triple the cost of making one.
@dataclass(slots=True, unsafe_hash=True)
class Condition:
    """A set of values of one column, in the column's encoding.

    Numbers and dates must lie in `above < value <= at_most`. Categories must be among `codes`
    or, if `negated`, be anything else, unseen values included.
    """

    feature: int
    column: Column
    above: float = -math.inf
    at_most: float = math.inf
    codes: Set[int] | None = None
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
        feature, column, blank = self.feature, self.column, self.blank * other.blank
        if self.codes is None or other.codes is None:
            above, at_most = max(self.above, other.above), min(self.at_most, other.at_most)
            return Condition(feature, column, above, at_most, None, False, blank)
        if self.negated and other.negated:
            codes = self.codes | other.codes
            return Condition(feature, column, codes=codes, negated=True, blank=blank)
        if self.negated:
            return other & self
        codes = self.codes - other.codes if other.negated else self.codes & other.codes
        return Condition(feature, column, codes=codes, blank=blank)


@dataclass(slots=True, unsafe_hash=True)
class Branch:
    condition: Condition
    node: int
    """Where the branch leads; for an empty branch, the testing node, whose value answers."""
    empty: bool = False


def branches(tree: Tree, node: int, *, with_empty: bool = False) -> list[Branch]:
    """The branches of a node, in order. A row that takes none of them stops at the node."""
    # The whole record at once: reading NumPy's fields one by one costs ten times as much.
    record = tree.nodes.item(node)
    threshold, feature, first, count, start, size, missing, unlisted, _, weight, _ = record
    if feature == LEAF:
        return []
    column = tree.schema.columns[feature]
    if missing == SPREAD:
        blanks = [part / weight for part in tree.weight[first : first + count].tolist()]
    else:
        blanks = [0.0] * count
        if missing != STOP:
            blanks[missing] = 1.0
    if not column.categories:
        low = Condition(feature, column, -math.inf, threshold, None, False, blanks[0])
        high = Condition(feature, column, threshold, math.inf, None, False, blanks[1])
        return [Branch(low, first), Branch(high, first + 1)]

    if column.kind is Kind.ORDERED:
        # A value outside the order is encoded as a blank, so it needs no route of its own.
        groups, unlisted = _runs(len(column.categories), threshold), STOP
    else:
        groups = _groups(tree.table[start : start + size].tolist(), count, unlisted)
    found = [
        Branch(
            Condition(feature, column, codes=codes, negated=at == unlisted, blank=blanks[at]),
            first + at,
        )
        for at, codes in enumerate(groups)
    ]
    if with_empty and tree.empty_branches[node]:
        listed = frozenset().union(*groups)
        found += [
            Branch(Condition(feature, column, codes=frozenset([code])), node, empty=True)
            for code in range(len(column.categories))
            if code not in listed
        ]
        found.sort(key=lambda branch: min(branch.condition.codes or [math.inf]))
    return found


def _runs(n_categories: int, threshold: float) -> list[Set[int]]:
    cut = math.floor(min(threshold + 1, n_categories))
    return [Run(0, cut), Run(cut, n_categories)]


def _groups(entries: list[tuple[int, int]], count: int, unlisted: int) -> list[Set[int]]:
    """Each branch's codes; for the branch of the unlisted ones, the codes that it turns away."""
    groups: list[list[int]] = [[] for _ in range(count)]
    for category, branch in entries:
        groups[branch].append(category)
    if unlisted != STOP:
        groups[unlisted] = [category for category, branch in entries if branch != unlisted]
    return [frozenset(group) for group in groups]
