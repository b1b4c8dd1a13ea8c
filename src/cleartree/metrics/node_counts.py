"""The rows that reach each node, for setting a tree beside rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleartree.tree.schema import UNSEEN
from cleartree.tree.tree import Floats, Ints, Tree


@dataclass(frozen=True, eq=False)
class NodeCounts:
    """What a set of rows brings to each node, the nodes below it included."""

    rows: Floats
    """A node each: how many rows, or their weight."""
    sums: Floats
    """Shaped like `Tree.value`: the rows of each class or, for regression, the sum of y."""
    unweighted: Floats | None = None
    """How many rows, if `rows` is their weight."""

    @classmethod
    def of_rows(
        cls, tree: Tree, ends: Ints, y: Floats, weights: Floats | None = None
    ) -> "NodeCounts":
        """`ends` comes from `apply`. `y` holds numbers, or places in `classes` and `UNSEEN`."""
        (size, width), weighted = tree.value.shape, weights is not None
        weights = np.ones(len(ends)) if weights is None else weights
        real = tree.sum_upward(np.bincount(ends, None, size) * 1.0) if weighted else None
        if tree.schema.classes is None:
            sums = np.bincount(ends, weights * y, size)
        else:
            known = y != UNSEEN
            cells = ends[known] * width + y[known].astype(np.intp)
            sums = np.bincount(cells, weights[known], size * width)
        rows = np.bincount(ends, weights, size)
        return cls(tree.sum_upward(rows), tree.sum_upward(sums.reshape(size, width)), real)

    @classmethod
    def merged(cls, parts: Sequence["NodeCounts"]) -> "NodeCounts":
        fields = zip(*((one.rows, one.sums, one.unweighted) for one in parts), strict=True)
        return cls(*(None if own[0] is None else np.sum(own, axis=0) for own in fields))  # type: ignore[arg-type]

    @property
    def real_rows(self) -> Floats:
        return self.rows if self.unweighted is None else self.unweighted

    def of_root(self) -> "NodeCounts":
        real = None if self.unweighted is None else self.unweighted[:1]
        return NodeCounts(self.rows[:1], self.sums[:1], real)

    def ending_at(self, tree: Tree) -> "NodeCounts":
        """Without the nodes below: a test keeps only the rows that stop there."""
        both = np.column_stack([self.rows, self.real_rows, self.sums])
        np.subtract.at(both, tree.parent[1:], both[1:].copy())
        both[both[:, 0] < 1e-9 * self.rows] = 0  # Shares of rows leave rounding errors.
        return NodeCounts(both[:, 0], both[:, 2:], None if self.unweighted is None else both[:, 1])

    @property
    def value(self) -> Floats:
        """Like `Tree.value`: class shares or the mean. NaN at a node that no row reached."""
        return self.sums / np.where(self.rows > 0, self.rows, np.nan)[:, None]
