"""What a fitted tree says about new rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cleartree.data.containers import Table, open_table
from cleartree.data.encode import encode_for
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.kernels.routing import BATCH, Traversal, blend, descend
from cleartree.learn.workers import ALONE, Workers
from cleartree.tree.tree import Tree

_ROWS_PER_JOB = 1 << 15

Watch = Callable[[tuple[Table, Matrix]], None] | None
"""Is shown the table and its encoding."""


def predict(tree: Tree, X: Any, n_jobs: int | None = -1, watch: Watch = None) -> Array:
    """The class of each row, or its number."""
    ends, spread, blends = _send(tree, X, n_jobs, watch)
    predictions = tree.predictions.take(ends)
    if len(spread):
        labels = tree.schema.class_array
        predictions[spread] = blends[:, 0] if labels is None else labels[tree.blended_class(blends)]
    return predictions


def predict_values(tree: Tree, X: Any, n_jobs: int | None = -1, watch: Watch = None) -> Array:
    """The class shares of each row or, for regression, a single column of numbers."""
    ends, spread, blends = _send(tree, X, n_jobs, watch)
    values = tree.value.take(ends, axis=0)
    if len(spread):
        values[spread] = blends
    return values


def apply(tree: Tree, X: Any, n_jobs: int | None = -1) -> Array:
    """The node where each row ends; a row that is spread follows the heaviest branch."""
    return _send(tree, X, n_jobs)[0]


def answers(
    tree: Tree, X: Any, n_jobs: int | None = -1, watch: Watch = None
) -> tuple[Array, Array, Array, Array]:
    """`apply`, and each row's place among the answers; then each answer's values and its class."""
    ends, spread, blends = _send(tree, X, n_jobs, watch)
    places = ends.copy()
    places[spread] = len(tree.value) + np.arange(len(spread))
    classes = np.concatenate([tree.predicted_class, tree.blended_class(blends)])
    return ends, places, np.concatenate([tree.value, blends]), classes


def resting_nodes(tree: Tree, matrix: Matrix) -> Array:
    """`apply` for rows that are encoded already."""
    return _route(tree, matrix, ALONE)[0]


def _send(
    tree: Tree, X: Any, n_jobs: int | None, watch: Watch = None
) -> tuple[Array, Array, Array]:
    table = open_table(X)
    with Workers(n_jobs, table.n_rows) as workers:
        matrix = encode_for(tree.schema, table, tree.features_used, workers.map)
        if watch:
            watch((table, matrix))
        return _route(tree, matrix, workers)


def _route(tree: Tree, matrix: Matrix, workers: Workers) -> tuple[Array, Array, Array]:
    """Each row's last node; the rows that are spread; and the blended values of those."""
    ends = np.empty(matrix.n_rows, np.intp)

    def send(start: int) -> int:
        part = ends[start : start + _ROWS_PER_JOB]
        return descend(matrix, tree.nodes, tree.table, start, part, np.empty(BATCH, np.uint32))

    if not any(workers.map(send, range(0, len(ends), _ROWS_PER_JOB))):
        return ends, ends[:0], tree.value[:0]
    spread = np.flatnonzero(ends < 0)
    blends, heaviest = np.zeros((len(spread), tree.value.shape[1])), np.empty_like(spread)

    def mix(start: int) -> None:
        part = slice(start, start + _ROWS_PER_JOB // 8)
        traversal = Traversal.of(tree.nodes, tree.table)
        blend(matrix, traversal, tree.value, spread[part], blends[part], heaviest[part])

    workers.map(mix, range(0, len(spread), _ROWS_PER_JOB // 8))
    ends[spread] = heaviest
    return ends, spread, blends
