"""Everything that a page says about a tree. It holds no rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cleartree.data.containers import is_dask
from cleartree.data.names import listed
from cleartree.explain.counts import NodeCounts
from cleartree.explain.segments import positive_class
from cleartree.explain.wording import Names
from cleartree.report.giveaways import (
    Sample,
    giveaway_notes,
    giveaways_in,
    merge_samples,
    sample_rows,
)
from cleartree.report.notes import DataNote
from cleartree.report.scoring.evaluating import (
    evaluation_of,
    score_rows,
    tally_partition,
    with_choices,
)
from cleartree.report.scoring.evaluation import Evaluation
from cleartree.report.scoring.tally import Tally, merge_tallies
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.tree import SPREAD, Tree

if TYPE_CHECKING:
    from cleartree.cluster.partitions import Rows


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
    if is_dask(X):
        from cleartree.cluster.partitions import Partitions

        seen = Partitions.of(X, y, sample_weight).map(_look_at, model).fold(merge_seen)
        scored = evaluation_of(model, seen.tally)
        warnings = giveaways_in(model.tree.schema, seen.sample)
    else:
        scored = score_rows(model, X, y, sample_weight)
        warnings = giveaway_notes(model.tree.schema, X, y)
    trained = _are_training_rows(model.tree, scored)
    notes = [
        *warnings,
        DataNote("nothing held out" if trained else "given rows"),
        *new_class_notes(model, scored),
    ]
    return Findings(model, {"train" if trained else "given": scored}, notes)


class Seen(NamedTuple):
    """What one pass over partitions keeps of them."""

    tally: Tally | None
    sample: Sample | None


def merge_seen(parts: Sequence[Seen]) -> Seen:
    tallies, samples = zip(*parts, strict=True)
    return Seen(merge_tallies(tallies), merge_samples(samples))


def _look_at(rows: "Rows", model: Model) -> Seen:
    return Seen(tally_partition(rows, model), sample_rows(model.tree.schema, rows.X, rows.y))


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
    return np.array_equal(arrived, whole) or np.allclose(arrived, tree.observed.weight, atol=0)
