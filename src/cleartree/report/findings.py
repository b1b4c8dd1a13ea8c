"""Everything that a page says about a tree. It holds no rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cleartree.data.names import listed
from cleartree.explain.segments import NodeCounts, positive_class
from cleartree.explain.wording import Names
from cleartree.report.evaluating import score_rows, with_choices
from cleartree.report.evaluation import Evaluation
from cleartree.report.giveaways import giveaway_notes
from cleartree.report.notes import DataNote
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.tree import SPREAD, Tree


@dataclass(frozen=True, eq=False)
class Findings:
    model: Model
    """The very tree that was scored. It carries the positive class and the class names."""
    parts: dict[str, Evaluation]
    """The most honest first: "test", "validation", "train"; or "given", rows of unknown origin."""
    notes: list[DataNote]
    """Warnings first."""
    file: str | None = None

    @property
    def part(self) -> str:
        """The part to lead with. `tell(part, lang)` is its title."""
        return next(iter(self.parts))

    @property
    def scored(self) -> Evaluation:
        return self.parts[self.part]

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


def findings_of(
    model: Model | Fitted,
    X: Any,
    y: Any,
    *,
    positive: Any = None,
    class_names: Names = None,
    sample_weight: Any = None,
) -> Findings:
    """The findings for a model that is fitted already, on rows that the caller supplies."""
    model = with_choices(model_of(model), positive, class_names)
    scored = score_rows(model, X, y, sample_weight)
    trained = _are_training_rows(model.tree, scored)
    notes = [
        *giveaway_notes(model.tree.schema, X, y),
        DataNote("nothing held out" if trained else "given rows"),
        *new_class_notes(model, scored),
    ]
    return Findings(model, {"train" if trained else "given": scored}, notes)


def new_class_notes(model: Model, scored: Evaluation) -> list[DataNote]:
    new = scored.labels[len(model.tree.schema.classes or ()) :]
    return [DataNote("new classes", {"labels": listed(new)})] if new else []


def _are_training_rows(tree: Tree, scored: Evaluation) -> bool:
    """Whether as many rows reach each node as did in training."""
    if not tree.counted or scored.rows != tree.nodes["rows"][0]:
        return False
    arrived, whole = scored.counts.rows, tree.nodes["rows"]
    if (tree.nodes["missing"][~tree.is_leaf] == SPREAD).any() and (arrived >= whole).all():
        return True  # A spread row is counted down its heaviest branch here, but not in training.
    return np.array_equal(arrived, whole) or np.allclose(arrived, tree.weight, atol=0)
