"""A tree's scores on one set of rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from cleartree.metrics.intervals import Interval
from cleartree.metrics.node_counts import NodeCounts
from cleartree.tree.schema import Label
from cleartree.tree.tree import Floats

_DETAILS = ("rows", "intervals", "labels", "positive", "per_class", "confusion_matrix")


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Mapping[str, Any]):
    """A tree's scores. Every score and detail is both an attribute and a key: `.f1`, `["f1"]`."""

    scores: dict[str, float]
    """`accuracy`, `precision`, `recall`, `f1` and, if defined, `auc`; or `r2`, `rmse`, `mae`.

    Then `baseline`: the accuracy of always guessing the majority, or the RMSE of the mean.
    """
    intervals: dict[str, Interval]
    """At 95%, for those scores that have one."""
    rows: int
    counts: NodeCounts
    labels: list[Label] = field(default_factory=list)
    """What each class is called: the model's, and then any that only these rows have."""
    positive: Label | None = None
    """The one of `labels` that precision, recall, F1 and AUC are for; with none they are means."""
    per_class: dict[Label, dict[str, float]] = field(default_factory=dict)
    """For each of `labels`: `precision`, `recall`, `f1` and `support`."""
    confusion_matrix: Floats | None = None
    """A row for each true class and a column for each predicted one, in the order of `labels`."""
    lang: str = "en"
    worth: float = 1.0
    """How many independent rows a row, or a unit of weight, counts for in an interval."""

    @property
    def weighted(self) -> bool:
        return self.counts.unweighted is not None

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name) if name in _DETAILS else self.scores[name]

    def __getattr__(self, name: str) -> float:
        scores: dict[str, float] = vars(self).get("scores", {})  # there are none while unpickling
        if name not in scores:
            raise AttributeError(f"There is no score {name!r}: these are {', '.join(scores)}.")
        return scores[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.scores]

    def __iter__(self) -> Iterator[str]:
        return iter([*self.scores, *_DETAILS])

    def __len__(self) -> int:
        return len(self.scores) + len(_DETAILS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scores) and self.to_dict() == other.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """The same keys, with values that JSON can hold."""
        matrix = self.confusion_matrix
        return {**self, "confusion_matrix": None if matrix is None else matrix.tolist()}
