"""The sizes at which the work changes method. None of them depends on the machine."""

from dataclasses import dataclass


@dataclass(slots=True)
class Tuning:
    """Tests lower these, so that a small table takes the paths of a large one."""

    large_cells: int = 50_000_000
    """A table of more rows x columns may be in partitions, so it gets only the methods that work
    there. Of all these sizes, only this one changes a tree or a score."""


TUNING = Tuning()
