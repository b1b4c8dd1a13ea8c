"""A tree together with the record of how it was learned."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from cleartree.errors import InputError, InputTypeError
from cleartree.tree.profile import Profile
from cleartree.tree.tree import Tree, top_class

ALGORITHMS = {"cart": "CART", "c45": "C4.5", "id3": "ID3"}
"""Each one's key, and its name in print."""


@dataclass(frozen=True)
class SizeCurve:
    """How trees of each size did on rows that they were not grown on, largest tree first."""

    alpha: tuple[float, ...]
    leaves: tuple[int, ...]
    score: tuple[float, ...]
    """Accuracy, or R² for regression."""
    standard_error: tuple[float, ...]
    chosen: int
    """The position of the size that was kept."""


class Estimate(NamedTuple):
    """A score and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Model:
    tree: Tree
    algorithm: str
    """A key of `ALGORITHMS`."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The estimator's parameters, by their names there; absent ones had their defaults."""
    curve: SizeCurve | None = None
    positive: int | None = None
    """The place in `classes` of the class of interest, if one was chosen."""
    class_names: tuple[str, ...] | None = None
    """What outputs call each class, if not by its label."""
    searched: bool = False
    """Whether lookahead found this tree, and it beat the greedy one."""
    profile: Profile | None = None
    """None for a tree that was written by hand, or read from a format 1 file."""
    held_out: dict[str, Estimate] = field(default_factory=dict)
    """Its scores on rows that it did not learn from, by name, if it was scored as it was fitted."""
    worth: float = 1.0
    """What a training row counted for as evidence: a tenth, say, with ten rows to a customer."""

    @property
    def positive_class(self) -> int | None:
        """`positive` or else, of two classes, the rarer in training (the second on a tie)."""
        if self.positive is None and len(self.tree.schema.classes or ()) == 2:
            return 1 - int(top_class(self.tree.observed.value[0]))
        return self.positive


class Fitted(Protocol):
    """A fitted estimator."""

    @property
    def model_(self) -> Model: ...


def model_of(model: Model | Fitted) -> Model:
    """The model behind whatever the user passed as one."""
    found = getattr(model, "model_", model)
    if isinstance(found, Model):
        return found
    if type(model).__module__.startswith("cleartree.estimators"):
        raise InputError(f"This {type(model).__name__} is not fitted yet: call fit first.")
    hint = " Pass its last step, pipeline[-1]." if type(model).__name__ == "Pipeline" else ""
    raise InputTypeError(f"Expected a fitted cleartree model, not {type(model).__name__}.{hint}")
