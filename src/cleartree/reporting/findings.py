"""Everything that a page says about a tree. It holds no rows."""

from dataclasses import dataclass, field

from cleartree.metrics.node_counts import NodeCounts
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.notes import DataNote
from cleartree.text import positive_class
from cleartree.tree.model import Model


@dataclass(frozen=True, eq=False)
class Findings:
    model: Model
    """The very tree that was scored. It carries the positive class and the class names."""
    parts: dict[str, Evaluation]
    """The most honest first: "test", "validation", "train"; or "given", rows of unknown origin."""
    notes: list[DataNote]
    """Warnings first."""
    file: str | None = None
    blanks: dict[str, float] = field(default_factory=dict)
    """For each column, the share of the table's rows that are blank, if that is known."""
    others: dict[str, Evaluation] = field(default_factory=dict)
    """Scores of trees that were learned in the same way on other divisions of the rows:
    "cross_validated", and "latest" or "earlier"."""

    @property
    def scores(self) -> dict[str, Evaluation]:
        """All of them, the training scores last."""
        return {self.part: self.scored} | self.others | self.parts

    @property
    def part(self) -> str:
        """The part to lead with. `say(part, lang)` is its title."""
        return next(iter(self.parts))

    @property
    def scored(self) -> Evaluation:
        return self.parts[self.part]

    @property
    def deciding(self) -> Evaluation:
        """The scores that decide what the headline may claim."""
        return self.others.get("cross_validated", self.scored)

    @property
    def counts(self) -> NodeCounts:
        """What the rows of that part bring to each node."""
        return self.scored.counts

    @property
    def positive(self) -> int | None:
        return positive_class(self.model)

    @property
    def warnings(self) -> list[DataNote]:
        return [note for note in self.notes if note.is_warning]
