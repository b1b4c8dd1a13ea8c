"""What the learner saw and decided. Weights and targets are in the user's units."""

from dataclasses import dataclass, field
from typing import Any

from cleartree.tree.condition import Condition
from cleartree.tree.model import Model


@dataclass(frozen=True)
class Group:
    """The weight, target and impurity of some rows."""

    weight: float
    value: tuple[float, ...]
    """The weight of each class or, for regression, the one mean."""
    impurity: float


@dataclass(frozen=True)
class Candidate:
    """The best test on one column."""

    feature: int
    conditions: list[Condition]
    branches: list[Group]
    known: Group
    """The rows that take a branch: all but the blanks that ID3 and C4.5 spread."""
    blank: Group | None
    gain: float
    """The fall in impurity on the known rows, times their share."""
    score: float
    """The gain that competes, which is less for a threshold in C4.5."""
    cuts: int = 0
    """The thresholds that C4.5 charged for."""
    split_info: float = 0.0
    many_valued: bool = False
    standing: str = ""
    """How it fared: "chosen", "tied", "below average", "out", "discounted", or else empty.
    The best is "greedy" where lookahead chose another."""

    @property
    def after(self) -> float:
        """The impurity of the branches, weighted by their rows."""
        return sum(one.weight / self.known.weight * one.impurity for one in self.branches)

    @property
    def ratio(self) -> float:
        return self.score / self.split_info if self.split_info > 0 else 0.0


@dataclass(frozen=True)
class Reason:
    kind: str
    """The key of its phrase, whose gaps `facts` fill."""
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    """One node of the tree as it was grown."""

    number: int
    path: list[Condition]
    rows: Group
    answer: float
    """What it would predict: the place of a class, or a number."""
    has_shares: bool
    """Whether blanks further up sent parts of rows here."""
    candidates: list[Candidate]
    unusable: dict[str, list[int]]
    """The columns that offer no test, by the phrase that says why."""
    average_gain: float | None
    averaged: list[float]
    branches: list[tuple[Condition, int | None]]
    """Each with the number of its node; None if no row takes it."""
    stop: Reason | None
    fate: Reason | None
    """What pruning did to it."""

    @property
    def winner(self) -> Candidate | None:
        return next((one for one in self.candidates if one.standing == "chosen"), None)

    @property
    def passed_over(self) -> Candidate | None:
        """The greedy test, if the winner won by lookahead."""
        return next((one for one in self.candidates if one.standing == "greedy"), None)


@dataclass(frozen=True)
class WeakLink:
    """A subtree that cost-complexity pruning made a leaf."""

    number: int
    weight: float
    leaves: int
    gain: float
    splits: int
    """The splits that were left in it when its turn came, which together gained `gain`."""
    alpha: float


@dataclass(frozen=True)
class PruningDecision:
    """One of C4.5's pruning decisions, with the estimated errors of each choice."""

    number: int
    weight: float
    errors: float
    as_leaf: float
    as_subtree: float
    as_branch: float
    outcome: Reason


@dataclass(frozen=True)
class Pruning:
    """The decisions that are shown, of `count` in all."""

    grown_leaves: int
    count: int = 0
    alpha: float | None = None
    links: list[WeakLink] = field(default_factory=list)
    collapsed: list[tuple[int, float]] = field(default_factory=list)
    """Nodes whose subtrees made no fewer training errors, with those errors."""
    trials: list[PruningDecision] = field(default_factory=list)


@dataclass(frozen=True)
class Working:
    """All the numbers behind the worked steps."""

    model: Model
    parameters: dict[str, Any]
    measure: str
    """The impurity: "entropy", "gini" or "mse"."""
    steps: list[Step]
    grown_nodes: int
    pruning: Pruning
