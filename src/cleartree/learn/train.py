"""Learning a tree from a table: prepare, grow, prune."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cleartree.data.containers import open_table
from cleartree.data.encode import encode_for
from cleartree.data.target import encode_held_out
from cleartree.errors import InputError
from cleartree.learn.c45_pruning import Pruner, collapse
from cleartree.learn.c45_thresholds import on_training_values
from cleartree.learn.cost_complexity import pruned_at
from cleartree.learn.folds import make_folds
from cleartree.learn.grower import Grower
from cleartree.learn.parameters import checked_parameters
from cleartree.learn.preparing import prepare
from cleartree.learn.sizing import HeldOut, size_by_folds, size_by_validation
from cleartree.learn.workers import Workers
from cleartree.tree.model import Model
from cleartree.tree.tree import Tree

FEWEST_ROWS_TO_PRUNE = 50


def train(
    X: Any,
    y: Any,
    algorithm: str = "cart",
    *,
    regression: bool = False,
    sample_weight: Any = None,
    groups: Any = None,
    validation: tuple[Any, ...] | None = None,
    **given: Any,
) -> Model:
    """`given` are the estimator's parameters. `validation` is (X, y) or (X, y, sample_weight)."""
    parameters = checked_parameters(algorithm, regression, given)
    table = open_table(X)
    by_folds = algorithm == "cart" and _sized_by_folds(parameters, table.n_rows, validation)
    cells = table.n_rows * table.n_columns * (4 if by_folds else 1)
    with Workers(parameters["n_jobs"], cells) as workers:
        training = prepare(table, y, sample_weight, algorithm, regression, parameters, workers)
        grower, curve = Grower(training), None
        if by_folds:
            folds = make_folds(training, parameters["cv"], X, y, groups, table.n_rows)
            tree, curve = size_by_folds(grower, folds)
        else:
            tree = grower.grow(training.all_rows())
        if algorithm == "c45":
            tree = on_training_values(collapse(tree), training.matrix)
            if parameters["prune"]:
                level, raising = parameters["confidence"], parameters["subtree_raising"]
                tree = Pruner(tree, training, level, raising).prune()
        elif validation is not None:
            tree, curve = size_by_validation(tree, _held_out(tree, parameters, *validation))
        elif not isinstance(alpha := parameters.get("ccp_alpha", 0), str) and alpha > 0:
            tree = pruned_at(tree, alpha)
    return Model(tree, algorithm, given, curve)


def _sized_by_folds(parameters: Mapping[str, Any], n_rows: int, validation: Any) -> bool:
    alpha, cv = parameters["ccp_alpha"], parameters["cv"]
    if validation is not None and (cv is not None or not isinstance(alpha, str)):
        raise InputError("A validation set chooses the size: leave out cv and a fixed ccp_alpha.")
    if validation is not None or not isinstance(alpha, str):
        return False
    sized = parameters["max_depth"] is not None or parameters["max_leaf_nodes"] is not None
    return alpha == "cv" or cv is not None or (not sized and n_rows >= FEWEST_ROWS_TO_PRUNE)


def _held_out(
    tree: Tree, parameters: Mapping[str, Any], X: Any, y: Any, sample_weight: Any = None
) -> HeldOut:
    matrix = encode_for(tree.schema, X)
    if not matrix.n_rows:
        raise InputError("The validation set has no rows.")
    values, weights = encode_held_out(
        tree.schema, y, sample_weight, parameters["class_weight"], matrix.n_rows
    )
    return HeldOut(
        matrix, values, np.ones(len(values)) if weights is None else weights / weights.max()
    )
