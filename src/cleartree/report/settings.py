"""What is asked of a fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cleartree.errors import InputError


@dataclass(frozen=True)
class FitSettings:
    target: str
    algorithm: str = "cart"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """By their estimator names."""
    task: str | None = None
    """ "classification" or "regression"; None to go by the target."""
    drop: Sequence[str] = ()
    test: float = 0.2
    """The share of the rows to hold out."""
    seed: int = 0
    keep: Sequence[str] = ()
    """Columns to use even if they look like identifiers."""
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For some columns, their categories from lowest to highest."""

    def __post_init__(self) -> None:
        if not 0 <= self.test < 1:
            raise InputError(
                f"--test is a share from 0 to below 1, such as 0.2, not {self.test:g}."
            )
        if self.seed < 0:
            raise InputError(f"--seed must be 0 or more, not {self.seed}.")
