"""Learning a tree on one division of a table, and scoring it on the parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cleartree.data.labels import codes_among
from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.learn.train import train
from cleartree.metrics.tally import merge_tallies
from cleartree.reporting.evaluation import Evaluation
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN, Label
from cleartree.workflow.dataset import Dataset
from cleartree.workflow.evaluating import evaluation_of, tallied
from cleartree.workflow.holdout import Divided, Division, Part, divide
from cleartree.workflow.settings import FitSettings
from cleartree.workflow.timeline import time_text

N_FOLDS = 5
FEW_ROWS = 1_000
_MOST_ROWS_IN_FEW_GROUPS = 20_000


class Learned(NamedTuple):
    model: Model
    division: Division
    divided: Divided

    @property
    def wants_cross_validation(self) -> bool:
        """Whether so few rows, or groups, are held out that luck has much say in their score."""
        groups = self.divided.groups
        few = groups.rows - groups.copies < FEW_ROWS and groups.rows <= _MOST_ROWS_IN_FEW_GROUPS
        return few and "test" in self.divided.parts and self.division.time is None

    @property
    def dividing_columns(self) -> list[str]:
        key, time = self.division.key, self.division.time
        return [*filter(None, [key, time.name if time else None])]

    @property
    def copies_kept_together(self) -> int:
        by_copies = self.division.key is None and self.division.time is None
        return self.divided.groups.copies if by_copies and len(self.divided.parts) > 1 else 0

    def description(self, weight: str | None) -> dict[str, str | None]:
        """The `division` of summary.json."""
        time, start = self.division.time, self.divided.latest_from
        return {
            "group": self.division.key,
            "time": time.name if time else None,
            "test_from": time_text(time, start) if time and start is not None else None,
            "weight": weight,
        }


@dataclass(frozen=True)
class Learner:
    """The user's choices, to be applied to any division of the table."""

    settings: FitSettings
    classes: tuple[Label, ...] | None
    """Those of the whole table. The next two refer to them."""
    positive: int | None = None
    class_names: tuple[str, ...] | None = None

    def learn(
        self, dataset: Dataset, division: Division, progress: Callable[[float], None] | None = None
    ) -> Learned:
        divided = divide(dataset, division)
        options: dict[str, Any] = {"regression": division.regression, "progress": progress}
        options |= self.settings.parameters
        options |= {"lookahead": True} if self.settings.lookahead and not dataset.large else {}
        model = _train(divided.parts, self.settings.algorithm, options)
        return Learned(self._with_choices(model), division, divided)

    def cross_validated(self, dataset: Dataset, first: Learned) -> Evaluation:
        """The scores of all the rows, each by a tree that was learned without its fifth of them."""
        # Every class keeps a training row, so all the trees have the same classes.
        learner, shares = replace(self, positive=first.model.positive_class), first.division.shares
        tallies = []
        shares = {**shares, "test": min(1 / N_FOLDS, 1 - shares.get("validation", 0) - 1e-9)}
        for fold in range(N_FOLDS):
            division = replace(first.division, shares=shares, turn=fold / N_FOLDS)
            same = not fold and shares == first.division.shares
            model, _, divided = first if same else learner.learn(dataset, division)
            if "test" in divided.parts:
                tallies.append(tallied(model, divided.parts["test"])[0])
        # Counts by node can't be added up over different trees, and no score needs them.
        pooled = merge_tallies([replace(tally, counts=tally.counts.of_root()) for tally in tallies])
        assert pooled is not None
        # Each row also shapes the trees that score the others, which can double the variance.
        return evaluation_of(first.model, replace(pooled, evidence=pooled.evidence.discounted(2)))

    def _with_choices(self, model: Model) -> Model:
        """A class that only the latest rows have is not among the model's."""
        own, classes = model.tree.schema.classes or (), self.classes or ()
        names, positive = self.class_names, self.positive
        if names is not None:
            names = tuple(names[at] for at in codes_among(classes, own))
        if self.positive is not None:
            [positive] = codes_among(own, [label := classes[self.positive]])
            if positive == UNSEEN:
                raise InputError(f"No training row has the class {quoted(label)}.")
        return replace(model, positive=positive, class_names=names)


def _train(parts: dict[str, Part], algorithm: str, options: dict[str, Any]) -> Model:
    rows = {name: part.rows.map(lambda own: own.for_learning) for name, part in parts.items()}
    training, validation = rows["train"], rows.get("validation")
    if training.lazy:
        from cleartree.distributed.train import train_on_partitions

        return train_on_partitions(training, algorithm, validation=validation, **options)
    held_out = validation.compute()[0] if validation else None
    return train(
        **training.compute()[0]._asdict(), algorithm=algorithm, validation=held_out, **options
    )
