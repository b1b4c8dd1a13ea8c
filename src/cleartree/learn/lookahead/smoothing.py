"""Made-up rows near the real ones, which keep a search from fitting a small table's noise.

Their targets are the vote of many deep trees, which is steadier than any one row's own. They
only help to choose tests: every number in the finished tree comes from real rows.
"""

from dataclasses import replace

import numpy as np

from cleartree.kernels.matrix import Matrix
from cleartree.learn.fork import Bud
from cleartree.learn.grower import Grower
from cleartree.learn.lookahead.patch import ERROR_COST
from cleartree.learn.predict import resting_nodes
from cleartree.learn.training import Training
from cleartree.tree.tree import top_class

_VOTERS = 24
_ROWS_PER_VOTER = 0.65
_SWAPPED = 0.2
"""The share of a made-up row's cells that come from other rows than the one it copies."""
_NO_LIMITS = {"max_depth": 64, "min_split_rows": 2, "min_rows": 1, "min_weight": 0, "min_gain": 0}


def smoothed(sample: Training, count: int) -> tuple[Training, float]:
    """The table with `count` more rows, and the loss of the vote on rows that voters didn't see."""
    real, random = sample.matrix.values, np.random.default_rng(0)
    n_rows, n_columns = real.shape
    copied = np.r_[sample.all_rows(), np.resize(random.permutation(n_rows), count)]
    # Copies would make a column of names look as if it told something.
    swapped = (random.random((count, n_columns)) < _SWAPPED) | sample.columns["many_valued"]
    donors = np.where(swapped, random.integers(n_rows, size=swapped.shape), copied[n_rows:, None])
    matrix = Matrix.of(np.concatenate([real, np.take_along_axis(real, donors, axis=0)]))

    deep = sample.with_rules(one_level=False, max_features=-(-n_columns // 3), **_NO_LIMITS)
    deep = replace(deep, max_leaves=None)
    grower = Grower(deep, several=True)
    votes, voters = np.zeros((len(copied), sample.n_values)), np.full(len(copied), _VOTERS)
    for voter in range(_VOTERS):
        seen = random.permutation(sample.all_rows())[: int(_ROWS_PER_VOTER * n_rows) + 1]
        tree = grower.grow_from(Bud(seen, replace(deep, seed=voter).root_task()))
        vote = tree.value[resting_nodes(tree, matrix)]
        vote[seen] = 0
        votes += vote
        voters[seen] -= 1
    votes /= np.maximum(voters, 1)[:, None]

    guesses = top_class(votes) if sample.schema.classes else votes[:, 0]
    if sample.schema.classes:
        misses = votes[:n_rows] - (sample.y[:, None] == np.arange(sample.n_values))
        losses = (misses**2).sum(axis=1) + ERROR_COST * (guesses[:n_rows] != sample.y)
    else:
        losses = (guesses[:n_rows] - sample.y) ** 2
    weights = sample.weights[copied] if len(sample.weights) else sample.weights
    larger = replace(sample, matrix=matrix, y=np.r_[sample.y, guesses[n_rows:]], weights=weights)
    return larger, float((losses * sample.weights_of(sample.all_rows()))[voters[:n_rows] > 0].sum())
