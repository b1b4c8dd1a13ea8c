"""A tree laid out as code, for SQL and Python alike.

A test's last branch needs no condition and no block of its own: its code simply follows. Putting
the branch that nests deepest last keeps the nesting within log2(leaves), however deep the tree is.
"""

from dataclasses import replace
from typing import Any, Literal

from cleartree.errors import InputError, Keyword
from cleartree.text import Wording
from cleartree.tree.condition import Branch
from cleartree.tree.nodes import SPREAD
from cleartree.tree.segments import with_stop_branch

Output = Literal["prediction", "probability", "segment"]


class Branching:
    """What code that gives this `output` tests at each node, and what it returns there."""

    def __init__(self, wording: Wording, output: Output) -> None:
        tree, size = wording.tree, len(wording.tree.nodes)
        self.place = _class_wanted(wording, output)
        """For a probability, the place in `classes` of the class that it is of."""
        self.picks_class = bool(wording.labels) and output == "prediction"
        self.answers: list[Any]
        """What is returned at each node; a class goes by its place in `classes`."""
        if output == "segment":
            self.answers = wording.numbers.tolist()
        elif self.picks_class:
            self.answers = tree.predicted_class.tolist()
        else:
            self.answers = tree.value[:, self.place or 0].tolist()
        spreading = ~tree.is_leaf & (tree.nodes["missing"] == SPREAD)
        self.spreads: list[bool] = (spreading & (output != "segment")).tolist()
        """The tests where a blank needs a blend. For a segment, it takes the heaviest branch."""
        self.branches: list[list[Branch]] = [[]] * size
        """As the tree has them, and then an empty one for any rows that stop at the test."""
        self.cases: list[list[Branch]] = [[]] * size
        """The same in the order of the code. Each takes all of a blank or none."""
        self.nesting = [0] * size
        """How many levels of blocks each node's code needs."""
        branches_of = with_stop_branch(tree)
        for node in reversed((~tree.is_leaf).nonzero()[0].tolist()):
            found = self.branches[node] = branches_of(node)
            cases = _unspread(found, not self.spreads[node]) if spreading[node] else found.copy()
            needs = [self.nesting[case.node] for case in cases]
            last = max(reversed(range(len(cases))), key=needs.__getitem__)
            cases.append(cases.pop(last))
            self.cases[node] = cases
            self.nesting[node] = max(needs.pop(last), max(needs, default=0) + 1)

    def ends(self, branch: Branch) -> bool:
        """Whether the branch's node answers: it is a leaf, or the row stops at its test."""
        return branch.empty or not self.cases[branch.node]


def _unspread(found: list[Branch], heaviest: bool) -> list[Branch]:
    """The branches with no blank or, as in `apply`, with all of it on the first of the heaviest."""
    least = max(one.condition.blank for one in found) * (1 - 1e-9)
    taker = next(one for one in found if one.condition.blank >= least) if heaviest else None
    return [Branch(replace(b.condition, blank=b is taker), b.node, b.empty) for b in found]


def _class_wanted(wording: Wording, output: Output) -> int | None:
    if output not in ("prediction", "probability", "segment"):
        raise InputError(f"output must be prediction, probability or segment, not {output!r}.")
    if output != "probability":
        return None
    if not wording.labels:
        raise InputError("This tree predicts a number, so it has no probabilities.")
    if wording.positive is None and (count := len(wording.labels)) > 1:
        advice = f"This tree has {count} classes. Say whose probability you want with "
        raise InputError(advice, Keyword("positive", ...), ".")
    return wording.positive or 0
