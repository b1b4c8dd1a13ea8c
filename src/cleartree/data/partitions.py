"""A table in one or many partitions, and running a function on each.

This class does the work at once, in this process. `distributed.DaskPartitions` has Dask do it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from cleartree.errors import InputError, Row, RowError

Item = TypeVar("Item")

_MERGED_AT_ONCE = 4


class Rows(NamedTuple):
    """The arguments of `fit`, for one partition."""

    X: Any
    y: Any = None
    sample_weight: Any = None
    groups: Any = None
    draws: Any = None
    """If given, they and not `groups` make the folds: see `learn.prune.folds.by_draws`."""


@dataclass(frozen=True)
class Partitions:
    """A value for each partition, in order."""

    pieces: list[Any]
    names: list[str]
    """What errors call each one; empty text if they need not name it."""
    lazy: ClassVar[bool] = False
    """Whether a piece is only a promise, worked out again each time unless it is `persisted`."""

    @classmethod
    def from_values(cls, values: Sequence[Any], names: Sequence[str] = ()) -> Self:
        pieces = [cls.submit(partial(_same, value)) for value in values]
        return cls(pieces, list(names) or [""] * len(values))

    @staticmethod
    def submit(function: Callable[..., Any], *pieces: Any) -> Any:
        """The piece that `function` makes of other pieces, or of lists of them."""
        return function(*pieces)

    @staticmethod
    def thread_count() -> int:
        """How many pieces are worked on at once."""
        return 1

    @staticmethod
    @contextmanager
    def scratch_folder() -> Iterator[Path | None]:
        """A temporary folder that the work on every piece can reach, if there is such a thing."""
        yield None

    def __len__(self) -> int:
        return len(self.pieces)

    def pick(self, places: Sequence[int]) -> Self:
        return type(self)([self.pieces[at] for at in places], [self.names[at] for at in places])

    def map(self, function: Callable[..., Any], *shared: Any, each: Sequence[Any] = ()) -> Self:
        """`function(piece, *shared)` or, for the items of `each`, `function(piece, *shared, item)`.

        What is `shared` travels to each worker once.
        """
        once = self.submit(partial(_same, (function, shared)))
        own = [(item,) for item in each] or [()] * len(self)
        pieces = [
            self.submit(partial(_naming_errors, name, last), piece, once)
            for piece, name, last in zip(self.pieces, self.names, own, strict=True)
        ]
        return replace(self, pieces=pieces)

    def join(self, merge: Callable[[list[Any]], Any], groups: Sequence[Sequence[int]]) -> Self:
        """A piece for each group of places, merged from the pieces there."""
        pieces = [self.submit(merge, [self.pieces[place] for place in group]) for group in groups]
        return replace(self, pieces=pieces, names=[self.names[group[0]] for group in groups])

    def gathered(self, merge: Callable[[list[Any]], Any]) -> Self:
        """As one piece."""
        return replace(self.join(merge, [range(len(self))]), names=[""])

    def reduce(self, merge: Callable[[list[Any]], Any]) -> Any:
        """Merge neighbours until one result is left. The order is fixed, and so is the rounding."""
        merged = self.join(merge, batches(range(len(self)), lambda _: 1, _MERGED_AT_ONCE))
        return merged.reduce(merge) if len(merged) > 1 else merged.compute()[0]

    def compute(self) -> list[Any]:
        return self.pieces

    @contextmanager
    def persisted(self) -> Iterator[Self]:
        """Work the pieces out once, for many passes."""
        yield self


def starts_of(sizes: Sequence[int]) -> list[int]:
    """How many rows come before each partition."""
    return list(accumulate(sizes[:-1], initial=0))


def batches(items: Iterable[Item], size: Callable[[Item], float], most: float) -> list[list[Item]]:
    """Runs of neighbours, each as long as fits within `most`."""
    runs: list[list[Item]] = []
    room = 0.0
    for item in items:
        if not runs or size(item) > room:
            runs.append([])
            room = most
        runs[-1].append(item)
        room -= size(item)
    return runs


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Explain a failure to write this file of a scratch folder."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The rows can't be kept in {path.parent.parent} ({error.strerror or error}). Set "
            "TMPDIR to a folder with room for three copies of the table."
        ) from None


def _same(value: Any) -> Any:
    return value


def _naming_errors(name: str, last: tuple[Any, ...], piece: Any, work: tuple[Any, Any]) -> Any:
    function, shared = work
    try:
        return function(piece, *shared, *last)
    except InputError as error:
        if not name:
            raise
        if isinstance(error, RowError):
            raise error.at(f"{Row(error.row)} of {name}") from None
        raise InputError(f"In {name}: ", *error.args) from None
