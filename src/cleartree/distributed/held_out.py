"""Choosing the tree's size on held-out rows that lie in chunks."""

import numpy as np

from cleartree.data.partitions import Partitions
from cleartree.distributed.chunks import Chunk
from cleartree.errors import InputError
from cleartree.kernels.matrix import Matrix
from cleartree.learn.prune.sizing import HeldOut, Path, Trial
from cleartree.tree.model import SizeCurve
from cleartree.tree.schema import UNSEEN
from cleartree.tree.tree import Tree


def size_on(path: Path, tried: Tree, chunks: Partitions, y_unit: float) -> tuple[Tree, SizeCurve]:
    """Prune by the losses of `tried` on the chunks' held-out rows."""
    trials = chunks.map(_try, path, tried, y_unit).reduce(_add_trials)
    if not trials:
        raise InputError("The validation set (X_val, y_val) has no row of a class that y has.")
    return path.choose([trial for _, trial in sorted(trials.items())])


def _try(chunk: Chunk | None, path: Path, tried: Tree, y_unit: float) -> dict[int, Trial]:
    if chunk is None or (path.tree.schema.classes and (chunk.y == UNSEEN).all()):
        return {}
    trials = {}
    for part in np.unique(chunk.held_out[chunk.held_out >= 0]).tolist():
        some = chunk.take(np.flatnonzero(chunk.held_out == part))
        held_out = HeldOut(Matrix.of(some.values), some.y * y_unit, some.all_weights())
        [trials[part]] = path.try_on(tried, held_out, 1)
    return trials


def _add_trials(results: list[dict[int, Trial]]) -> dict[int, Trial]:
    added: dict[int, Trial] = {}
    for trials in results:
        for part, (losses, weight) in trials.items():
            so_far = added.get(part, Trial(np.zeros(1), 0.0))
            added[part] = Trial(so_far.losses + losses, so_far.weight + weight)
    return added
