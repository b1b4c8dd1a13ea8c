"""How new rows differ from those that a tree learned from.

A difference is reported only if it is both too large for chance and large enough to matter.
"""

from typing import Any, NamedTuple


class Drift(NamedTuple):
    """One such difference."""

    kind: str
    """The key of its phrase, less the prefix."""
    alarm: bool
    """Whether it is clearly off, and not just worth a look."""
    then: float
    now: float
    column: int | None = None
    detail: Any = None
    """What else the phrase of this kind needs."""
