"""Which rows take a branch. Every text, picture and export is a formatting of this."""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

from cleartree.tree.nodes import LEAF, SPREAD, STOP
from cleartree.tree.schema import Column, Kind, Label
from cleartree.tree.tree import Tree


class CodeRange(Set[int]):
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
        if not isinstance(other, CodeRange):
            return super().__and__(other)
        return CodeRange(
            max(self.span.start, other.span.start), min(self.span.stop, other.span.stop)
        )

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
    seen: Sequence[int] | None = field(default=None, compare=False)
    """The codes that training rows brought to the test, commonest first, if that is known.

    It has no effect on routing. The words for a condition name only these categories.
    """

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

    def takes(self, value: float) -> bool:
        """Whether this encoded value, which is not a blank, comes this way."""
        if self.codes is None:
            return self.above < value <= self.at_most
        return (int(value) in self.codes) != self.negated

    def share(self, value: float) -> float:
        """The part of a row with this encoded value that comes this way."""
        return self.blank if math.isnan(value) else float(self.takes(value))

    def __and__(self, later: "Condition") -> "Condition":
        """This condition and one further down the path, on the same column, as one."""
        feature, column, blank = self.feature, self.column, self.blank * later.blank
        if self.codes is None or later.codes is None:
            above, at_most = max(self.above, later.above), min(self.at_most, later.at_most)
            return Condition(feature, column, above, at_most, None, False, blank)
        if self.negated:
            codes = self.codes | later.codes if later.negated else later.codes - self.codes
        else:
            codes = self.codes - later.codes if later.negated else self.codes & later.codes
        negated, seen = self.negated and later.negated, later.seen or self.seen
        return Condition(feature, column, codes=codes, negated=negated, blank=blank, seen=seen)


@dataclass(slots=True, unsafe_hash=True)
class Branch:
    condition: Condition
    node: int
    """Where the branch leads; for an empty branch, the testing node, whose value answers."""
    empty: bool = False
    """Whether it has no node of its own, so that a row which takes it stops at the test."""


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

    seen = None
    if column.kind is Kind.ORDERED:
        # A value outside the order is encoded as a blank, so it needs no route of its own.
        groups, unlisted = _ranges(len(column.categories), threshold), STOP
    else:
        groups = _groups(tree.table[start : start + size].tolist(), count, unlisted)
        # A tree written by hand has no rows to go by, so its tests read as they were written.
        seen = tree.categories_by_rows[start : start + size] if tree.counted else None
    found = [
        Branch(
            Condition(
                feature, column, codes=codes, negated=at == unlisted, blank=blanks[at], seen=seen
            ),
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


def _ranges(n_categories: int, threshold: float) -> list[Set[int]]:
    cut = math.floor(min(threshold + 1, n_categories))
    return [CodeRange(0, cut), CodeRange(cut, n_categories)]


def _groups(entries: list[tuple[int, int, int]], count: int, unlisted: int) -> list[Set[int]]:
    """Each branch's codes; for the branch of the unlisted ones, the codes that it turns away."""
    groups: list[list[int]] = [[] for _ in range(count)]
    for category, branch, _ in entries:
        groups[branch].append(category)
    if unlisted != STOP:
        groups[unlisted] = [category for category, branch, _ in entries if branch != unlisted]
    return [frozenset(group) for group in groups]
