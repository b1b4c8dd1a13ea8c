"""What a worker does for one node, with what all the chunks have sent it."""

from typing import NamedTuple

import numpy as np

from cleartree.distributed.chunks import Chunk, joined, training_on
from cleartree.distributed.partial_tree import ends_of
from cleartree.kernels.compile import Array
from cleartree.kernels.compressed_samples import CompressedSamples
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow.grower import Grower
from cleartree.learn.grow.histogram_node import OpenNode
from cleartree.learn.grow.histogram_splitter import HistogramSplitter
from cleartree.learn.prune.cost_complexity import pruned_at
from cleartree.learn.training_data import TrainingData
from cleartree.tree.nodes import ENTRY, LEAF, NODE


class GrownNodes(NamedTuple):
    nodes: Array
    values: Array
    table: Array


class Branches(NamedTuple):
    """What is known of a split's branches before they are counted."""

    rows: Array
    """Whole rows."""
    shares: Array
    centres: Array


class Split(NamedTuple):
    """A decision's outcome."""

    nodes: Array
    state: Array
    table: Array
    branches: Branches | None
    settled: bool


class Question(NamedTuple):
    """What the client knows of a large node that needs a split."""

    nodes: Array
    state: Array
    total: Array
    aggregates: CompressedSamples


def settle(training: TrainingData, cells: list[CompressedSamples], question: Question) -> Split:
    """Find a large node's split, now that its real cells are here."""
    splitter = HistogramSplitter(training_on(training), question.state.copy())
    splitter.nodes, splitter.total = question.nodes.copy(), question.total.copy()
    samples = CompressedSamples(*map(np.concatenate, zip(*cells, question.aggregates, strict=True)))
    settled = splitter.settle(samples)
    branches = None if splitter.nodes[0]["feature"] == LEAF else _branch_out(splitter, samples)
    return Split(splitter.nodes, splitter.state, splitter.table, branches, settled)


def finish(
    training: TrainingData, least_gain: float, gathered: list[tuple[Chunk, bool]], state: Array
) -> GrownNodes:
    """Grow a small node's whole subtree, less the splits that gain under `least_gain` a leaf."""
    chunk = joined([part for part, _ in gathered])
    assert chunk is not None
    spread = np.repeat([flag for _, flag in gathered], [len(part.y) for part, _ in gathered])
    training = training_on(training, chunk.binned())
    opened = OpenNode(training.all_rows(), state.copy(), spread=spread if spread.any() else None)
    tree = Grower(training).grow_from(opened)
    if least_gain:
        tree = pruned_at(tree, least_gain / tree.weight[0])
    return GrownNodes(tree.nodes, tree.value, tree.table)


def _branch_out(splitter: HistogramSplitter, samples: CompressedSamples) -> Branches:
    """Give the node its children, and sum them up from the tested column's cells."""
    node, training = splitter.nodes[0], splitter.training
    tested = samples.owners == node["feature"]
    values, targets = samples.values[tested], samples.targets[tested]
    node["first_child"], node["n_children"] = 1, 2
    if training.multiway and training.columns["nominal"][node["feature"]]:
        categories = np.unique(values[values == values])
        node["n_children"] = node["table_size"] = len(categories)
        splitter.table = np.empty(len(categories), ENTRY)
        splitter.table["category"], splitter.table["branch"] = categories, range(len(categories))

    stump = np.zeros(1 + node["n_children"], NODE)
    stump[0], stump["feature"][1:] = node, LEAF
    ends = ends_of(stump, splitter.table, Matrix.of(values[:, None])._replace(column_step=0))
    known = ends > 0
    rows, weights, amounts = (
        np.bincount(ends[known] - 1, targets[name][known]) for name in ("rows", "weight", "amount")
    )
    centres = splitter.state[0]["centre"] + amounts / weights * (not training.schema.classes)
    return Branches(rows.astype(np.int64), weights / weights.sum(), centres)
