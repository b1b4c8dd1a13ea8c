"""Learning a tree from a table in partitions: sample, encode, grow, prune."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np

from cleartree.data.containers import open_table
from cleartree.data.division import is_large
from cleartree.data.encoded import joined_rows
from cleartree.data.labels import codes_among
from cleartree.data.partitions import Partitions, Rows, batches, starts_of
from cleartree.data.target import class_weights, encode_target
from cleartree.distributed.chunks import Chunk, Encoder, joined, training_on
from cleartree.distributed.cluster_rows import ClusterRows
from cleartree.distributed.held_out import size_on
from cleartree.distributed.partitions import DaskPartitions
from cleartree.distributed.schema_sample import Sampler, encoded_rows
from cleartree.errors import InputError, Keyword
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow.binning import choose_edges
from cleartree.learn.grow.growing_tree import GrowingTree
from cleartree.learn.parameters import checked_parameters, fixed_alpha
from cleartree.learn.preparing import prepare
from cleartree.learn.profiling import profile_of, sample_of
from cleartree.learn.prune.cost_complexity import pruned_unless_zero
from cleartree.learn.prune.sizing import Path, least_alpha
from cleartree.learn.recipes import growth_params
from cleartree.learn.recount import RowCounter, with_counts
from cleartree.learn.train import needs_held_out_rows, progress_by_rows, train
from cleartree.learn.training_data import TrainingData
from cleartree.learn.workers import ALONE
from cleartree.tree.model import Model
from cleartree.tree.schema import Label
from cleartree.tree.tree import Tree
from cleartree.tuning import TUNING

MOST_ROWS = (1 << 31) - 1
CHUNK_CELLS = 12_000_000
"""Small partitions are joined up to this size, since each chunk costs a histogram a node."""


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
    """`train`, for partitions of `Rows`. A table that is not large is gathered on one worker."""
    parameters = checked_parameters(algorithm, regression, given)
    categorical = parameters["categorical_features"]
    encoded = partitions.map(encoded_rows, categorical, each=partitions.names)
    by_fold = algorithm == "cart" and needs_held_out_rows(parameters, MOST_ROWS, validation)
    sampler = Sampler(regression, parameters["class_weight"], by_fold)
    sample = sampler.sample(encoded)
    if sample.rows is None:
        raise InputError("X has 0 sample(s) while a minimum of 1 is required.")
    if not is_large(n_rows := sum(sample.sizes), len(sample.rows.X.columns)):
        options = {"algorithm": algorithm, "regression": regression, **given}
        if validation:
            rows = validation.map(encoded_rows, categorical, each=validation.names)
            options["validation"] = rows.reduce(joined_rows) or Rows([], [])
        return cast(Model, encoded.gathered(joined_rows).map(_train_whole, options).compute()[0])
    _check_large(algorithm, parameters, n_rows)
    training = _prepare(sample.rows, sample.classes, algorithm, regression, parameters)
    edges, single = choose_edges(training, training.matrix.values)
    training = _template(training)
    encoder = Encoder(training, edges, sampler.copies(encoded, sample) if by_fold else None)

    with _chunks(partitions, sample.sizes, encoder).persisted() as chunks:
        counts, weights = chunks.map(_sizes).reduce(sum).T
        schema, y_unit = training.schema, training.y_unit
        # As in memory, the fold's tree obeys the limits that were worked out for all the rows.
        params = growth_params(algorithm, parameters, schema, n_rows, weights[0], y_unit)
        limited, alpha, curve = replace(training, params=params), fixed_alpha(parameters), None
        on_rows_done = progress_by_rows(progress or float, int(counts[0] + counts[1] * by_fold))
        if by_fold or validation:
            stump = limited.root_only()
            root = ClusterRows(GrowingTree(stump, float), chunks, edges, single, False).grow(n_rows)
            alpha = least_alpha(root.impurity[0])

        def grow(in_fold: bool) -> Tree:
            own = limited.stopping_at(alpha, weights[int(in_fold)])
            rows = ClusterRows(GrowingTree(own, on_rows_done), chunks, edges, single, in_fold)
            return pruned_unless_zero(rows.grow(int(counts[int(in_fold)])), alpha)

        tree = grow(False)
        if by_fold:
            tree, curve = size_on(Path(tree, alpha), grow(True), chunks, y_unit)
        elif validation:
            starts = starts_of(validation.map(lambda rows: len(rows.X)).compute())
            held_out = validation.map(encoder.unbinned, each=starts)
            tree, curve = size_on(Path(tree, alpha), tree, held_out, y_unit)
        tree = with_counts(
            tree, training, lambda count: chunks.map(_count, count, tree, training).reduce(sum)
        )
        profile = profile_of(tree, _profile_sample(chunks))
    return Model(tree, algorithm, given, curve, profile=profile)


def _profile_sample(chunks: Partitions) -> Array:
    """The rows that `sample_of` takes from the whole table."""
    sizes = chunks.map(lambda chunk: len(chunk.y)).compute()
    parts = chunks.map(
        lambda chunk, *place: sample_of(chunk.values, *place), sum(sizes), each=starts_of(sizes)
    )
    return np.concatenate(parts.compute())


def _count(chunk: Chunk, count: RowCounter, tree: Tree, training: TrainingData) -> Array:
    return count(tree, training_on(training, chunk.binned()))


def _train_whole(rows: Rows, options: dict[str, Any]) -> Model:
    return train(**rows._asdict(), **options)


def _sizes(chunk: Chunk) -> Array:
    """The rows and the weight of all, and of those that the fold's tree grows on."""
    weights = chunk.all_weights()
    growing = weights[chunk.held_out < 0] if len(chunk.held_out) else weights
    return np.array([(len(some), some.sum()) for some in (weights, growing)])


def _check_large(algorithm: str, parameters: Mapping[str, Any], n_rows: int) -> None:
    if n_rows > MOST_ROWS:
        raise InputError(f"The table has {n_rows:,} rows; the limit is {MOST_ROWS:,}.")
    needs = f" needs the whole table in memory, and this one has over {TUNING.large_cells:,} cells."
    if algorithm == "c45":
        raise InputError(f"C4.5{needs} Use CART or ID3.")
    for name in ("cv", "max_features", "lookahead"):
        if parameters.get(name) not in (None, False):
            raise InputError(Keyword(name), f"{needs} Leave it out.")


def _prepare(
    rows: Rows,
    class_totals: list[tuple[Label, float]],
    algorithm: str,
    regression: bool,
    parameters: Mapping[str, Any],
) -> TrainingData:
    """The `TrainingData` of the schema sample, with the class weights of the whole table."""
    X, y, sample_weight, *_ = rows
    if parameters["class_weight"] is not None:
        classes = encode_target(y, len(X), regression=False).classes or ()
        labels, totals = zip(*class_totals, strict=True)
        codes = np.array(codes_among(classes, labels))
        by_class = class_weights(parameters["class_weight"], classes, codes, np.array(totals))
        parameters = {**parameters, "class_weight": dict(zip(classes, by_class, strict=False))}
    training = prepare(open_table(X), y, sample_weight, algorithm, regression, parameters, ALONE)
    spreads = training.multiway and any(column.has_blanks for column in training.schema.columns)
    # The sample's rows may all weigh the same though the other rows don't.
    if sample_weight is not None or training.class_weights is not None or spreads:
        return replace(training, weights=training.weights_of(training.all_rows()))
    return training


def _template(training: TrainingData) -> TrainingData:
    """What every task gets. One row stays, to show the types and a typical target."""
    row = training.y.argsort()[len(training.y) // 2 :][:1]
    weights = training.weights[row] if len(training.weights) else training.weights
    matrix = Matrix.of(training.matrix.values[row])
    return replace(training, matrix=matrix, y=training.y[row], weights=weights, kept=None)


def _chunks(partitions: Partitions, sizes: list[int], encoder: Encoder) -> Partitions:
    encoded = partitions.map(encoder.binned, each=starts_of(sizes))
    filled = [place for place, size in enumerate(sizes) if size]
    most = min(CHUNK_CELLS / len(encoder.edges), sum(sizes) / (4 * partitions.thread_count()))
    return encoded.join(joined, batches(filled, sizes.__getitem__, most))
