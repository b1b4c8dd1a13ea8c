"""Learning a tree from a table: prepare, grow, prune."""

from collections.abc import Callable, Mapping
from functools import partial
from threading import Lock
from typing import Any

import numpy as np

from cleartree.data.containers import open_table
from cleartree.data.division import FEWEST_ROWS, is_large
from cleartree.data.encode import encode_for
from cleartree.data.target import encode_held_out
from cleartree.errors import InputError
from cleartree.learn.grow.grower import Grower
from cleartree.learn.lookahead.comparison import (
    N_FOLDS,
    Sized,
    compare_on_folds,
    compare_on_validation,
    comparison_folds,
)
from cleartree.learn.parameters import checked_parameters, fixed_alpha
from cleartree.learn.preparing import prepare
from cleartree.learn.profiling import profile_of, sample_of
from cleartree.learn.prune.c45 import prune_c45
from cleartree.learn.prune.cost_complexity import pruned_at
from cleartree.learn.prune.folds import by_draws, folds_needed, hashed_folds, make_folds
from cleartree.learn.prune.sizing import HeldOut, least_share, size_by_folds, size_by_validation
from cleartree.learn.recount import with_counts
from cleartree.learn.workers import Workers
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN
from cleartree.tree.tree import Tree


def train(
    X: Any,
    y: Any,
    algorithm: str = "cart",
    *,
    regression: bool = False,
    sample_weight: Any = None,
    groups: Any = None,
    draws: Any = None,
    validation: tuple[Any, ...] | None = None,
    progress: Callable[[float], None] | None = None,
    **given: Any,
) -> Model:
    """`given` are the estimator's parameters. `validation` is (X, y) or (X, y, sample_weight).

    `draws`, if given, make the folds in place of `groups`: see `by_draws`.
    `progress` is called, from any thread, with the share of the growing that is done.
    """
    parameters = checked_parameters(algorithm, regression, given)
    table = open_table(X)
    if groups is not None and np.shape(groups) != (table.n_rows,):
        raise InputError(f"groups must have one value for each of the {table.n_rows} rows of X.")
    by_folds = algorithm == "cart" and needs_held_out_rows(parameters, table.n_rows, validation)
    searching = bool(parameters.get("lookahead")) and table.n_rows >= FEWEST_ROWS
    cells = table.n_rows * table.n_columns * (8 if searching else 4 if by_folds else 1)
    with Workers(parameters["n_jobs"], cells) as workers:
        training = prepare(table, y, sample_weight, algorithm, regression, parameters, workers)
        grower, curve = Grower(training, several=by_folds or searching), None
        cv, deal = parameters.get("cv"), partial(make_folds, training, X, y, groups, table.n_rows)
        large = is_large(*training.matrix.values.shape)
        large &= cv is None and (groups is None or draws is not None)
        few = None if cv is not None or not by_folds else 1 if large else folds_needed(training)
        folds = []
        if draws is not None and by_draws(training, draws, 1):
            deal = partial(by_draws, training, draws)
            folds = deal(few or cv) if by_folds else []
        elif by_folds:
            folds = (few and hashed_folds(training, groups, few)) or deal(cv)
        comparisons = []  # the folds on which a searched tree must beat the greedy one
        if searching and validation is None:
            comparisons = comparison_folds(deal(N_FOLDS)) if cv is None else folds or deal(cv)
        if progress is not None:
            rows = training.matrix.n_rows * (1 + searching)
            rows += sum(len(fold[0]) for fold in folds + 2 * comparisons)
            grower.on_rows_done = progress_by_rows(progress, rows)
        if by_folds:
            tree, curve = size_by_folds(grower, folds, least_share(large, few))
        else:
            tree = grower.grow(training.all_rows())
        if algorithm == "c45":
            tree = prune_c45(tree, training, parameters)
        alpha, searched = fixed_alpha(parameters), None
        if validation is not None:
            held_out = _held_out(tree, parameters, *validation[:3])
            tree, curve = size_by_validation(tree, held_out, large)
            searched = compare_on_validation(grower, tree, held_out) if searching else None
        elif alpha > 0:
            tree = pruned_at(tree, alpha)
        if comparisons:
            searched = compare_on_folds(grower, Sized(tree, curve), comparisons, alpha)
        tree, curve = searched or (tree, curve)
    if np.iterable(given.get("cv")):  # row numbers mean nothing without the table
        del given["cv"]
    tree = with_counts(tree, training)
    profile = profile_of(tree, sample_of(training.matrix.values))
    return Model(tree, algorithm, given, curve, searched=searched is not None, profile=profile)


def progress_by_rows(progress: Callable[[float], object], total: int) -> Callable[[float], None]:
    """Takes each new number of rows that are done, and tells `progress` their share so far."""
    done, lock = 0.0, Lock()

    def add(rows: float) -> None:
        nonlocal done
        with lock:
            done += rows
            progress(min(done / total, 1.0))

    return add


def needs_held_out_rows(parameters: Mapping[str, Any], n_rows: int, validation: Any) -> bool:
    """Whether some of the training rows must choose CART's size."""
    alpha, cv = parameters["ccp_alpha"], parameters["cv"]
    if validation is not None and (cv is not None or not isinstance(alpha, str)):
        raise InputError("A validation set chooses the size: leave out cv and a fixed ccp_alpha.")
    if validation is not None or not isinstance(alpha, str):
        return False
    sized = parameters["max_depth"] is not None or parameters["max_leaf_nodes"] is not None
    return alpha == "cv" or cv is not None or (not sized and n_rows >= FEWEST_ROWS)


def _held_out(
    tree: Tree, parameters: Mapping[str, Any], X: Any, y: Any, sample_weight: Any = None
) -> HeldOut:
    try:
        matrix = encode_for(tree.schema, X)
        if not matrix.n_rows:
            raise InputError("It has no rows.")
        values, weights = encode_held_out(
            tree.schema, y, sample_weight, parameters["class_weight"], matrix.n_rows
        )
        if tree.schema.classes and (values == UNSEEN).all():
            raise InputError("None of its classes occurs in y.")
    except InputError as error:
        raise InputError(f"The validation set (X_val, y_val) can't be used. {error}") from error
    return HeldOut(
        matrix, values, np.ones(len(values)) if weights is None else weights / weights.max()
    )
