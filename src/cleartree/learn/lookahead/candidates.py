"""The tests that are worth trying at a node, though they may gain little by themselves."""

from collections.abc import Iterator

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.learn.lookahead.plan_builder import PlanBuilder
from cleartree.learn.lookahead.plans import cut_at, lone_test, no_plan
from cleartree.learn.subtrees import arranged
from cleartree.tree.tree import Tree

_BEST_CUTS = 4
"""The best cut is tried for this many of the best columns; the others get only quartiles."""


def candidates(builder: PlanBuilder, best: Tree) -> Iterator[Tree]:
    """Plans of one test, the likeliest first. `best` is the best tree so far."""
    training = builder.training
    for child in best.children(0):
        if best.children(child):
            yield lone_test(best, child)
    nodes, values, _, _, table, _ = builder.follow(no_plan(training), 1)
    greedy = arranged(training.schema, nodes, values, table)
    columns, seen = builder.rank_columns(greedy), set()
    for share in (0.5, 0.25, 0.75):
        for rank, (feature, best_cut) in enumerate(columns):
            cells = training.matrix.values[builder.rows, feature]
            known = ~np.isnan(cells)
            if training.columns["nominal"][feature]:
                y = training.y[builder.rows[known]]
                y = y == greedy.predicted_class[0] if training.schema.classes else y
                codes = _first_categories(cells[known].astype(np.intp), y, share)
                plans = {codes.tobytes(): cut_at(training, feature, np.nan, codes)}
            else:
                cuts = np.array([_quantile(cells[known], share), best_cut])
                cuts = cuts[: 1 + (rank < _BEST_CUTS)]
                plans = {cut.tobytes(): cut_at(training, feature, cut) for cut in cuts}
            for key, plan in plans.items():
                if (feature, key) not in seen:
                    seen.add((feature, key))
                    yield plan


def _quantile(values: Array, share: float) -> float:
    """The value at this quantile, but below the greatest one if it can be, so that it splits."""
    ordered = np.sort(values)
    below_greatest = max(int(ordered.searchsorted(ordered[-1])) - 1, 0)
    return float(ordered[min(int(share * len(ordered)), below_greatest)])


def _first_categories(codes: Array, y: Array, share: float) -> Array:
    """The categories of the lowest mean target that together hold about this share of the rows."""
    counts = np.bincount(codes)
    order = np.flatnonzero(counts)
    order = order[(np.bincount(codes, y)[order] / counts[order]).argsort(kind="stable")]
    sizes = counts[order].cumsum()[: max(len(order) - 1, 1)]
    return np.sort(order[: 1 + np.abs(sizes - share * len(codes)).argmin()])
