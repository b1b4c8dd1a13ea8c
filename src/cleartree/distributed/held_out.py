"""Holding a share of the rows out, and choosing the tree's size on them."""

from typing import NamedTuple

import numpy as np

from cleartree.data.partitions import Partitions
from cleartree.distributed.chunks import BY_CONTENT, BY_POSITION, Chunk
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.prune.sizing import PARTS, HeldOut, Path, Trial
from cleartree.tree.model import SizeCurve
from cleartree.tree.schema import UNSEEN
from cleartree.tree.tree import Tree

_SAMPLED_HASHES = 4096


class Growing(NamedTuple):
    """The rows that a tree grows on."""

    lottery: int | None
    """How the others were drawn; None if there are none."""
    n_rows: int
    weight: float


def hash_limit(n_rows: int) -> int:
    """Enough hashes fall below this to tell how many rows are distinct."""
    return min((_SAMPLED_HASHES << 64) // n_rows, (1 << 64) - 1)


def growing_rows(chunks: Partitions, n_rows: int) -> tuple[Growing, Growing | None]:
    """All the rows and, if some are held out, the others.

    Identical rows stay together, unless the table has so few kinds that new rows repeat too.
    """
    sums, hashes = chunks.map(_count_lots).fold(_add_lots)
    lottery = BY_CONTENT if 2 * len(hashes) > min(_SAMPLED_HASHES, n_rows) else BY_POSITION
    rows, weight = sums[lottery]
    fold = Growing(lottery, int(rows), weight) if 0 < rows < n_rows else None
    return Growing(None, n_rows, sums[-1, 1]), fold


def size_on(
    path: Path, tried: Tree, chunks: Partitions, lottery: int | None, y_unit: float
) -> tuple[Tree, SizeCurve]:
    """Prune by the losses of `tried` on the rows that the `lottery` held out, or else on all."""
    trials = chunks.map(_try, path, tried, lottery, y_unit).fold(_add_trials)
    if not trials:
        raise InputError("The validation set (X_val, y_val) has no row of a class that y has.")
    return path.choose([trial for _, trial in sorted(trials.items())])


def _count_lots(chunk: Chunk) -> tuple[Array, Array]:
    """The rows and weight that each lottery leaves, and last those of all."""
    weights = chunk.weights if len(chunk.weights) else np.ones(len(chunk.y))
    left = [weights[lots >= PARTS] if len(lots) else weights for lots in chunk.lots.T]
    return np.array([(len(some), some.sum()) for some in (*left, weights)]), chunk.hashes


def _add_lots(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    sums, hashes = zip(*parts, strict=True)
    return np.sum(sums, axis=0), np.unique(np.concatenate(hashes))


def _try(
    chunk: Chunk | None, path: Path, tried: Tree, lottery: int | None, y_unit: float
) -> dict[int, Trial]:
    if chunk is None or (path.tree.schema.classes and (chunk.y == UNSEEN).all()):
        return {}
    parts = np.arange(len(chunk.y)) % PARTS if lottery is None else chunk.lots[:, lottery]
    trials = {}
    for part in range(PARTS):
        if len(rows := np.flatnonzero(parts == part)):
            some = chunk.take(rows)
            weights = some.weights if len(some.weights) else np.ones(len(rows))
            held_out = HeldOut(Matrix.of(some.values), some.y * y_unit, weights)
            [trials[part]] = path.try_on(tried, held_out, 1)
    return trials


def _add_trials(results: list[dict[int, Trial]]) -> dict[int, Trial]:
    added: dict[int, Trial] = {}
    for trials in results:
        for part, (losses, weight) in trials.items():
            so_far = added.get(part, Trial(np.zeros(1), 0.0))
            added[part] = Trial(so_far.losses + losses, so_far.weight + weight)
    return added
