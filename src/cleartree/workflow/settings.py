"""What is asked of a fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cleartree.errors import InputError
from cleartree.io import ReadOptions
from cleartree.text import Names

DEFAULT_TEST = 0.2


@dataclass(frozen=True)
class FitSettings:
    target: str
    algorithm: str = "cart"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """By their estimator names."""
    task: str | None = None
    """ "classification" or "regression"; None to go by the target."""
    drop: Sequence[str] = ()
    test: float | None = None
    """The share of the rows to hold out; by default `DEFAULT_TEST`, or none with a `test_file`."""
    seed: int = 0
    keep: Sequence[str] = ()
    """Columns to use even if they look like identifiers."""
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For some columns, their categories from lowest to highest."""
    validation: float = 0.0
    """The share of the rows on which to pick the tree's size."""
    test_file: Path | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    """How to read `test_file`."""
    positive: Any = None
    class_names: Names = None
    lookahead: bool = False
    """Whether to look ahead if the table is in memory. One in pieces is grown greedily."""

    @property
    def shares(self) -> dict[str, float]:
        """The share of the table's rows in each part but "train"."""
        default = DEFAULT_TEST if self.test_file is None else 0.0
        return {"test": default if self.test is None else self.test, "validation": self.validation}

    def __post_init__(self) -> None:
        for part, share in self.shares.items():
            if not 0 <= share < 1:
                raise InputError(
                    f"--{part} is a share from 0 to below 1, such as 0.2, not {share:g}."
                )
        if sum(self.shares.values()) >= 1:
            raise InputError("--test and --validation together leave no rows for training.")
        if self.test and self.test_file is not None:
            raise InputError("Give either --test or --test-file, not both.")
        if self.seed < 0:
            raise InputError(f"--seed must be 0 or more, not {self.seed}.")
