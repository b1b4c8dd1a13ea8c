"""What a worker does for one node, with what all the chunks have sent it."""

from typing import NamedTuple

import numpy as np

from cleartree.cluster.chunks import Chunk, joined, training_on
from cleartree.cluster.crown import ends_of
from cleartree.kernels.compile import Array
from cleartree.kernels.digests import Digest
from cleartree.kernels.matrix import Matrix
from cleartree.learn.cost_complexity import pruned_at
from cleartree.learn.decision import Decision
from cleartree.learn.fork import Bud
from cleartree.learn.grower import Grower
from cleartree.learn.training import Training
from cleartree.tree.tree import ENTRY, LEAF, NODE


class Subtree(NamedTuple):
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
    task: Array
    table: Array
    branches: Branches | None
    settled: bool


class Question(NamedTuple):
    """What the client knows of a large node that needs a split."""

    nodes: Array
    task: Array
    total: Array
    stand_ins: Digest


def settle(training: Training, cells: list[Digest], question: Question) -> Split:
    """Find a large node's split, now that its real cells are here."""
    decision = Decision(training_on(training), question.task.copy())
    decision.nodes, decision.total = question.nodes.copy(), question.total.copy()
    digest = Digest(*map(np.concatenate, zip(*cells, question.stand_ins, strict=True)))
    settled = decision.settle(digest)
    branches = None if decision.nodes[0]["feature"] == LEAF else _branch_out(decision, digest)
    return Split(decision.nodes, decision.task, decision.table, branches, settled)


def finish(
    training: Training, least_gain: float, gathered: list[tuple[Chunk, bool]], task: Array
) -> Subtree:
    """Grow a small node's whole subtree, less the splits that gain under `least_gain` a leaf."""
    chunk = joined([part for part, _ in gathered])
    assert chunk is not None
    spread = np.repeat([flag for _, flag in gathered], [len(part.y) for part, _ in gathered])
    training = training_on(training, chunk.binned())
    bud = Bud(training.all_rows(), task.copy(), spread=spread if spread.any() else None)
    tree = Grower(training).grow_from(bud)
    if least_gain:
        tree = pruned_at(tree, least_gain / tree.weight[0])
    return Subtree(tree.nodes, tree.value, tree.table)


def _branch_out(decision: Decision, digest: Digest) -> Branches:
    """Give the node its children, and sum them up from the tested column's cells."""
    node, training = decision.nodes[0], decision.training
    tested = digest.owners == node["feature"]
    values, targets = digest.values[tested], digest.targets[tested]
    node["first_child"], node["n_children"] = 1, 2
    if training.multiway and training.columns["nominal"][node["feature"]]:
        categories = np.unique(values[values == values])
        node["n_children"] = node["table_size"] = len(categories)
        decision.table = np.empty(len(categories), ENTRY)
        decision.table["category"], decision.table["branch"] = categories, range(len(categories))

    stump = np.zeros(1 + node["n_children"], NODE)
    stump[0], stump["feature"][1:] = node, LEAF
    ends = ends_of(stump, decision.table, Matrix.of(values[:, None])._replace(column_step=0))
    known = ends > 0
    rows, weights, amounts = (
        np.bincount(ends[known] - 1, targets[name][known]) for name in ("rows", "weight", "amount")
    )
    centres = decision.task[0]["centre"] + amounts / weights * (not training.schema.classes)
    return Branches(rows.astype(np.int64), weights / weights.sum(), centres)
