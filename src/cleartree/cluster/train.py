"""Learning a tree from a table in partitions: survey, encode, grow, prune."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np

from cleartree.cluster.chunks import Encoder, joined
from cleartree.cluster.growing import ClusterGrower
from cleartree.cluster.held_out import growing_rows, hash_limit, size_on
from cleartree.cluster.partitions import Partitions
from cleartree.cluster.scheduler import thread_count
from cleartree.cluster.shuffle import batches
from cleartree.cluster.survey import Survey, Surveyor
from cleartree.data.containers import open_table
from cleartree.data.target import class_weights, encode_target
from cleartree.errors import InputError
from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.binning import choose_edges
from cleartree.learn.cost_complexity import pruned_at
from cleartree.learn.parameters import checked_parameters, fixed_alpha
from cleartree.learn.preparing import prepare
from cleartree.learn.recipes import make_rules
from cleartree.learn.train import needs_held_out_rows
from cleartree.learn.training import Training
from cleartree.learn.workers import ALONE
from cleartree.tree.model import Model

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
    held_out = None if validation is None else Partitions.of(*validation)
    partitions = Partitions.of(X, y, sample_weight)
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
    sample, by_class = _prepare(survey, algorithm, regression, parameters)
    holds_out = algorithm == "cart" and needs_held_out_rows(parameters, n_rows, validation)
    edges, single = choose_edges(sample, sample.matrix.values)
    training = _without_rows(sample)
    encoder = Encoder(training, edges, by_class, hash_limit(n_rows) if holds_out else 0)

    with _chunks(partitions, survey.sizes, encoder).kept() as chunks:
        lottery, n_rows, weight = growing_rows(chunks, n_rows)
        schema, y_unit = training.schema, training.y_unit
        rules = make_rules(algorithm, parameters, schema, n_rows, weight, y_unit)
        grower = ClusterGrower(replace(training, rules=rules), chunks, edges, single, lottery)
        alpha, curve = fixed_alpha(parameters), None
        least_alpha = alpha / y_unit / y_unit
        if lottery is not None or validation is not None:
            least_alpha = _LEAST_SHARE_OF_IMPURITY * grower.impurity(n_rows)
        tree = grower.grow(n_rows, least_alpha * weight, progress or (lambda done: None))
        if least_alpha:
            tree = pruned_at(tree, alpha or least_alpha * y_unit * y_unit)
        if lottery is not None:
            tree, curve = size_on(tree, chunks, lottery, y_unit)
    if validation is not None:
        tree, curve = size_on(tree, validation.map(encoder.encode), None, y_unit)
    rarer = None
    if by_class is not None and len(schema.classes or ()) == 2:
        first, second = survey.by_class(schema.classes or ())[0]
        rarer = int(second <= first)
    return Model(tree, algorithm, given, curve, rarer)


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
) -> tuple[Training, Array | None]:
    """The `Training` of the witnesses, and the weight of each class if they have any."""
    X, y, sample_weight = survey.witnesses
    by_class = None
    if parameters["class_weight"] is not None and len(X):
        classes = encode_target(y, len(X), regression=False).classes or ()
        totals = survey.by_class(classes)[1]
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
        uneven=sample_weight is not None,
    ), by_class


def _without_rows(training: Training) -> Training:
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
