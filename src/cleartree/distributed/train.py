"""Learning a tree from a table in partitions: survey, encode, grow, prune."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from cleartree.data.containers import open_table
from cleartree.data.partitions import Partitions, batches
from cleartree.data.target import class_weights, encode_target
from cleartree.distributed.chunks import Chunk, Encoder, joined, training_on
from cleartree.distributed.growing import ClusterGrower
from cleartree.distributed.held_out import Growing, growing_rows, hash_limit, size_on
from cleartree.distributed.partitions import DaskPartitions
from cleartree.distributed.scheduler import thread_count
from cleartree.distributed.schema_sample import Survey, Surveyor
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow.binning import choose_edges
from cleartree.learn.parameters import checked_parameters, fixed_alpha
from cleartree.learn.preparing import prepare
from cleartree.learn.prune.cost_complexity import pruned_at
from cleartree.learn.prune.sizing import Path
from cleartree.learn.recipes import growth_params
from cleartree.learn.recount import RowCounter, with_counts
from cleartree.learn.train import needs_held_out_rows
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE
from cleartree.tree.model import Model
from cleartree.tree.tree import Tree

MOST_ROWS = (1 << 31) - 1
CHUNK_CELLS = 12_000_000
"""Small partitions are joined up to this size, since each chunk costs a histogram a node."""
_LEAST_SHARE_OF_IMPURITY = 1e-5
"""What a leaf must remove to be offered to the held-out rows. It keeps the tree that the client
holds under 100,000 leaves."""

_IN_MEMORY_ONLY = {
    "cv": "A held-out share of the rows, or X_val and y_val, chooses the size instead.",
    "max_features": "Every column is tried at every node.",
    "lookahead": "Each split is the greedy one.",
}


def train_on_dask(
    X: Any,
    y: Any,
    algorithm: str,
    *,
    sample_weight: Any = None,
    groups: Any = None,
    validation: tuple[Any, ...] | None = None,
    **given: Any,
) -> Model:
    """`train`, for Dask collections."""
    if groups is not None:
        raise InputError("groups needs the whole table in memory. Pass X_val and y_val instead.")
    held_out = None if validation is None else DaskPartitions.of(*validation)
    partitions = DaskPartitions.of(X, y, sample_weight)
    return train_on_partitions(partitions, algorithm, validation=held_out, **given)


def train_on_partitions(
    partitions: Partitions,
    algorithm: str = "cart",
    *,
    regression: bool = False,
    validation: Partitions | None = None,
    progress: Callable[[float], None] | None = None,
    **given: Any,
) -> Model:
    """`train`, for partitions of `Rows`."""
    parameters = checked_parameters(algorithm, regression, given)
    _refuse_what_needs_memory(algorithm, parameters)
    surveyor = Surveyor(regression, parameters["categorical_features"], parameters["class_weight"])
    survey = surveyor.survey(partitions)
    n_rows = sum(survey.sizes)
    if n_rows > MOST_ROWS:
        raise InputError(f"The table has {n_rows:,} rows; the limit is {MOST_ROWS:,}.")
    sample = _prepare(survey, algorithm, regression, parameters)
    holds_out = algorithm == "cart" and needs_held_out_rows(parameters, n_rows, validation)
    edges, single = choose_edges(sample, sample.matrix.values)
    training = _without_rows(sample)
    encoder = Encoder(training, edges, hash_limit(n_rows) if holds_out else 0)

    with _chunks(partitions, survey.sizes, encoder).kept() as chunks:
        everything, fold = growing_rows(chunks, n_rows)
        schema, y_unit = training.schema, training.y_unit
        # As in memory, the fold's tree obeys the limits that were worked out for all the rows.
        params = growth_params(algorithm, parameters, schema, n_rows, everything.weight, y_unit)
        grower = partial(ClusterGrower, replace(training, params=params), chunks, edges, single)
        alpha, curve = fixed_alpha(parameters), None
        if fold is not None or validation is not None:
            alpha = _LEAST_SHARE_OF_IMPURITY * grower(None).impurity(n_rows) * y_unit * y_unit
        growths, tell = [everything, *filter(None, [fold])], progress or (lambda done: None)

        def grow(turn: int, rows: Growing) -> Tree:
            least_gain = alpha / y_unit / y_unit * rows.weight
            tree = grower(rows.lottery).grow(
                rows.n_rows, least_gain, lambda done: tell((turn + done) / len(growths))
            )
            return pruned_at(tree, alpha) if alpha else tree

        trees = [grow(*growth) for growth in enumerate(growths)]
        tree = trees[0]
        if fold is not None:
            tree, curve = size_on(Path(tree, alpha), trees[1], chunks, fold.lottery, y_unit)
        elif validation is not None:
            held_out = validation.map(encoder.encode)
            tree, curve = size_on(Path(tree, alpha), tree, held_out, None, y_unit)
        tree = with_counts(
            tree, training, lambda count: chunks.map(_count, count, tree, training).fold(sum)
        )
    return Model(tree, algorithm, given, curve)


def _count(chunk: Chunk, count: RowCounter, tree: Tree, training: TrainingData) -> Array:
    return count(tree, training_on(training, chunk.binned()))


def _refuse_what_needs_memory(algorithm: str, parameters: Mapping[str, Any]) -> None:
    if algorithm == "c45":
        raise InputError(
            "C4.5 needs the whole table in memory: its threshold penalty counts distinct values, "
            "and such counts don't add up over partitions. Use CART or ID3, or a table that fits."
        )
    for name, instead in _IN_MEMORY_ONLY.items():
        if parameters.get(name) not in (None, False):
            raise InputError(f"{name} needs the whole table in memory: leave it out. {instead}")


def _prepare(
    survey: Survey, algorithm: str, regression: bool, parameters: Mapping[str, Any]
) -> TrainingData:
    """The `TrainingData` of the witnesses, with the class weights of the whole table."""
    X, y, sample_weight = survey.witnesses
    by_class = None
    if parameters["class_weight"] is not None and len(X):
        classes = encode_target(y, len(X), regression=False).classes or ()
        totals = survey.by_class(classes)
        by_class = class_weights(
            parameters["class_weight"], classes, np.arange(len(totals)), totals
        )
        parameters = {**parameters, "class_weight": dict(zip(classes, by_class, strict=False))}
    training = prepare(open_table(X), y, sample_weight, algorithm, regression, parameters, ALONE)
    spreads = training.multiway and any(column.has_blanks for column in training.schema.columns)
    # The witnesses may all weigh the same though the other rows don't.
    weighted = sample_weight is not None or by_class is not None or spreads
    values = training.matrix.values.astype(np.float64 if survey.float64 else np.float32)
    return replace(
        training,
        matrix=Matrix.of(values),
        weights=training.weights_of(training.all_rows()) if weighted else training.weights,
    )


def _without_rows(training: TrainingData) -> TrainingData:
    """What every task gets. One row stays, to show the types and a typical target."""
    row = training.y.argsort()[len(training.y) // 2 :][:1]
    weights = training.weights[row] if len(training.weights) else training.weights
    matrix = Matrix.of(training.matrix.values[row])
    return replace(training, matrix=matrix, y=training.y[row], weights=weights, kept=None)


def _chunks(partitions: Partitions, sizes: list[int], encoder: Encoder) -> Partitions:
    encoded = partitions.map(encoder.encode, each=list(accumulate(sizes[:-1], initial=0)))
    filled = [place for place, size in enumerate(sizes) if size]
    most = min(CHUNK_CELLS / len(encoder.edges), sum(sizes) / (4 * thread_count()))
    return encoded.join(joined, batches(filled, sizes.__getitem__, most))
