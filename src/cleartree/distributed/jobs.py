"""What a worker does for one node, with what all the chunks have sent it."""

from typing import NamedTuple

import numpy as np

from cleartree.distributed.chunks import Chunk, joined, training_on
from cleartree.kernels.arrange import NodeArrays
from cleartree.kernels.categories import multiway_table
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import CompressedSamples
from cleartree.kernels.levels import Level
from cleartree.kernels.routing import branches_taken
from cleartree.learn.grow.grower import Grower
from cleartree.learn.grow.searching import search
from cleartree.learn.lookahead.planned import OpenNode
from cleartree.learn.prune.cost_complexity import pruned_unless_zero
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF


class Branches(NamedTuple):
    """What is known of a split's branches before they are counted."""

    rows: Array
    """The whole rows of each."""
    shares: Array
    """Each one's share of the known weight."""


class SplitResult(NamedTuple):
    level: Level
    """Of one large node, after the search for its split."""
    table: Array
    branches: Branches | None
    """None if it has no split."""


class SplitRequest(NamedTuple):
    """What the client knows of a large node that needs a split."""

    level: Level
    aggregates: CompressedSamples

    @classmethod
    def of(
        cls, level: Level, at: int, aggregates: CompressedSamples, span: Array
    ) -> "SplitRequest":
        """For one node of the level, whose aggregates lie in this `span`."""
        one = Level._make(own[at : at + 1] for own in level)
        one = one._replace(histograms=one.histograms[:0], marks=one.marks[:0])
        return cls(one, CompressedSamples._make(own[slice(*span)] for own in aggregates))


def find_split(
    training: TrainingData, cells: list[CompressedSamples], request: SplitRequest
) -> SplitResult:
    """Find a large node's split, from its aggregates and the real values that the chunks sent."""
    level = Level._make(map(np.copy, request.level))
    samples = CompressedSamples(*map(np.concatenate, zip(*cells, request.aggregates, strict=True)))
    table = search(training_on(training), level, samples, np.array([[0, len(samples.values)]]))
    node = level.nodes[0]
    if node["feature"] == LEAF:
        return SplitResult(level, table, None)
    tested = samples.features == node["feature"]
    values, targets = samples.values[tested], samples.targets[tested]
    if training.multiway and training.columns["nominal"][node["feature"]]:
        table = multiway_table(values)
        node["n_children"] = node["table_size"] = len(table)
    taken = branches_taken(node, table, values)
    known = taken >= 0
    rows, weights = (np.bincount(taken[known], targets[name][known]) for name in ("rows", "weight"))
    return SplitResult(level, table, Branches(rows.astype(np.int64), weights / weights.sum()))


def grow_subtree(
    training: TrainingData, gathered: list[tuple[Chunk, bool]], state: Array
) -> NodeArrays:
    """Grow a small node's whole subtree. Splits that pruning is sure to cut are not sent back."""
    chunk = joined([part for part, _ in gathered])
    assert chunk is not None
    spread = np.repeat([flag for _, flag in gathered], [len(part.y) for part, _ in gathered])
    training = training_on(training, chunk.binned())
    open_node = OpenNode(training.all_rows(), state.copy(), spread=spread if spread.any() else None)
    tree = Grower(training).grow_from(open_node)
    tree = pruned_unless_zero(tree, training.params["least_impurity"] / tree.weight[0])
    return tree.nodes, tree.value, tree.table
