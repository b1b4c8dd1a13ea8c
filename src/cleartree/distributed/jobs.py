"""What a worker does for one node, with what all the chunks have sent it."""

from typing import NamedTuple

import numpy as np

from cleartree.distributed.chunks import Chunk, joined, training_on
from cleartree.kernels.arrange import NodeArrays
from cleartree.kernels.categories import multiway_table
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import CompressedSamples
from cleartree.kernels.routing import branches_taken
from cleartree.learn.grow.grower import Grower
from cleartree.learn.grow.histogram_node import OpenNode
from cleartree.learn.grow.histogram_splitter import HistogramSplitter
from cleartree.learn.prune.cost_complexity import pruned_at
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import LEAF


class Branches(NamedTuple):
    """What is known of a split's branches before they are counted."""

    rows: Array
    """The whole rows of each."""
    shares: Array
    """Each one's share of the known weight."""
    centres: Array
    """For regression, each one's mean."""


class SplitResult(NamedTuple):
    """A large node's NODE (1,), NODE_STATE (1,) and table, after the search for its split."""

    nodes: Array
    state: Array
    table: Array
    branches: Branches | None
    """None if it has no split."""
    reliable: bool
    """What `HistogramSplitter.find_split` returned."""


class SplitRequest(NamedTuple):
    """What the client knows of a large node that needs a split."""

    nodes: Array
    state: Array
    total: Array
    aggregates: CompressedSamples


def find_split(
    training: TrainingData, cells: list[CompressedSamples], request: SplitRequest
) -> SplitResult:
    """Find a large node's split, from its aggregates and the real values that the chunks sent."""
    splitter = HistogramSplitter(training_on(training), request.state.copy())
    splitter.nodes, splitter.total = request.nodes.copy(), request.total.copy()
    samples = CompressedSamples(*map(np.concatenate, zip(*cells, request.aggregates, strict=True)))
    reliable = splitter.find_split(samples)
    branches = None if splitter.nodes[0]["feature"] == LEAF else _add_branches(splitter, samples)
    return SplitResult(splitter.nodes, splitter.state, splitter.table, branches, reliable)


def grow_subtree(
    training: TrainingData, least_gain: float, gathered: list[tuple[Chunk, bool]], state: Array
) -> NodeArrays:
    """Grow a small node's whole subtree, less the splits that gain under `least_gain` a leaf."""
    chunk = joined([part for part, _ in gathered])
    assert chunk is not None
    spread = np.repeat([flag for _, flag in gathered], [len(part.y) for part, _ in gathered])
    training = training_on(training, chunk.binned())
    open_node = OpenNode(training.all_rows(), state.copy(), spread=spread if spread.any() else None)
    tree = Grower(training).grow_from(open_node)
    if least_gain:
        tree = pruned_at(tree, least_gain / tree.weight[0])
    return tree.nodes, tree.value, tree.table


def _add_branches(splitter: HistogramSplitter, samples: CompressedSamples) -> Branches:
    """Give the node its children, and sum them up from the tested column's cells."""
    node, training = splitter.nodes[0], splitter.training
    tested = samples.features == node["feature"]
    values, targets = samples.values[tested], samples.targets[tested]
    node["first_child"], node["n_children"] = 1, 2
    if training.multiway and training.columns["nominal"][node["feature"]]:
        splitter.table = multiway_table(values)
        node["n_children"] = node["table_size"] = len(splitter.table)
    taken = branches_taken(node, splitter.table, values)
    known = taken >= 0
    rows, weights, amounts = (
        np.bincount(taken[known], targets[name][known]) for name in ("rows", "weight", "amount")
    )
    centres = splitter.state[0]["centre"] + amounts / weights * (not training.schema.classes)
    return Branches(rows.astype(np.int64), weights / weights.sum(), centres)
