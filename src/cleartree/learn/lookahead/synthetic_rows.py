"""Made-up rows near the real ones, which keep a search from fitting a small table's noise.

Their targets are the vote of many deep trees, which is steadier than any one row's own. They
only help to choose tests: every number in the finished tree comes from real rows.
"""

from dataclasses import replace

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.kernels.matrix import Matrix
from cleartree.learn.grow.grower import Grower
from cleartree.learn.lookahead.plan_builder import ERROR_COST
from cleartree.learn.lookahead.planned import OpenNode
from cleartree.learn.predict import resting_nodes
from cleartree.learn.prune.losses import row_losses
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import top_class

_VOTERS = 48
_ROWS_PER_VOTER = 0.65
_SWAPPED = 0.2
"""The share of a made-up row's cells that come from other rows than the one it copies."""
_OWN_CLASS_SHARE = 0.33
"""What a real row's own class counts for, beside the vote."""
_NO_LIMITS = {"max_depth": 64, "min_split_rows": 2, "min_rows": 1, "min_weight": 0, "min_gain": 0}


def smoothed(sample: TrainingData, count: int) -> tuple[TrainingData, float]:
    """The table with `count` more rows, and the loss of the vote on rows that voters didn't see."""
    real, random = sample.matrix.values, np.random.default_rng(0)
    n_rows, n_columns = real.shape
    copied = np.r_[sample.all_rows(), np.resize(random.permutation(n_rows), count)]
    # Copies would make a column of names look as if it told something.
    swapped = (random.random((count, n_columns)) < _SWAPPED) | sample.columns["many_valued"]
    sources = np.where(swapped, random.integers(n_rows, size=swapped.shape), copied[n_rows:, None])
    matrix = Matrix.of(np.concatenate([real, np.take_along_axis(real, sources, axis=0)]))

    deep = sample.with_params(one_level=False, max_features=-(-n_columns // 3), **_NO_LIMITS)
    deep = replace(deep, max_leaves=None)
    grower = Grower(deep, several=True)
    votes, voters = np.zeros((len(copied), sample.n_values)), np.full(len(copied), _VOTERS)
    for voter in range(_VOTERS):
        seen = random.permutation(sample.all_rows())[: int(_ROWS_PER_VOTER * n_rows) + 1]
        tree = grower.grow_from(OpenNode(seen, replace(deep, seed=voter).root_state()))
        vote = tree.value[resting_nodes(tree, matrix)]
        vote[seen] = 0
        votes += vote
        voters[seen] -= 1
    votes /= np.maximum(voters, 1)[:, None]

    error_cost = ERROR_COST if sample.schema.classes else None
    losses = row_losses(votes, sample.all_rows(), sample.y, error_cost)
    if sample.schema.classes:
        truth = sample.y[:, None] == np.arange(sample.n_values)
        votes[:n_rows] += _OWN_CLASS_SHARE * (truth - votes[:n_rows])
        y, weights = _voted_classes(sample, copied, votes)
    else:
        y = np.r_[sample.y, votes[n_rows:, 0]]
        weights = sample.weights[copied] if len(sample.weights) else sample.weights
    larger = replace(sample, matrix=matrix, y=y, weights=weights)
    return larger, float((losses * sample.weights_of(sample.all_rows()))[voters[:n_rows] > 0].sum())


def _voted_classes(sample: TrainingData, copied: Array, votes: Array) -> tuple[Array, Array]:
    """Each row's class, and for a weight its lead over the next: what a wrong guess would cost."""
    labels, weights = sample.y.astype(np.intp), sample.weights_of(sample.all_rows())
    sizes = np.bincount(labels, minlength=sample.n_values)
    # Deep trees end in pure leaves, where class weights have no effect.
    class_weights = np.bincount(labels, weights, sample.n_values) / np.maximum(sizes, 1)
    worth = votes * (class_weights / weights.mean())
    ranked = np.sort(worth, axis=1)
    leads = (ranked[:, -1] - ranked[:, -2] + 0.02) * (weights / class_weights[labels])[copied]
    return top_class(worth).astype(np.float64), leads * (weights.mean() / leads.mean())
