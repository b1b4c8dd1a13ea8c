"""Read a fitted tree in plain Python, through its conditions alone."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

from cleartree.tree.condition import branches
from cleartree.tree.schema import UNSEEN, Kind


def encode(column, X):
    """A number or category column of a DataFrame, as conditions expect it."""
    values = X[column.name]
    if column.kind is Kind.NUMBER:
        return values.to_numpy(dtype=float, na_value=np.nan)
    codes = {category: code for code, category in enumerate(column.categories)}
    unseen = UNSEEN if column.kind is Kind.NOMINAL else np.nan
    return np.array([np.nan if pd.isna(value) else codes.get(value, unseen) for value in values])


def shares_taken(condition, encoded):
    return np.array([condition.share(value) for value in encoded.tolist()])


def arrivals(tree, X):
    """Each node, the positions of the rows that reach it, and the part of each row that does."""
    encoded = [encode(column, X) for column in tree.schema.columns]
    waiting = [(0, np.arange(len(X)), np.ones(len(X)))]
    while waiting:
        node, rows, parts = waiting.pop()
        yield node, rows, parts
        for branch in branches(tree, node):
            values = encoded[branch.condition.feature][rows]
            passed = parts * shares_taken(branch.condition, values)
            waiting.append((branch.node, rows[passed > 0], passed[passed > 0]))


def plain_values(tree, X):
    """For each row, the blend of the values of the nodes where its parts come to rest."""
    blend = np.zeros((len(X), tree.value.shape[1]))
    for node, rows, parts in arrivals(tree, X):
        blend[rows] += np.outer(parts, tree.value[node])
        if node:
            blend[rows] -= np.outer(parts, tree.value[tree.parent[node]])
    return blend


def plain_apply(tree, X):
    """The node where each row ends when it follows the heaviest of the branches that it takes."""
    ways = [branches(tree, node) for node in range(len(tree.nodes))]
    ends = []
    for row in np.column_stack([encode(column, X) for column in tree.schema.columns]).tolist():
        node = 0
        while taken := [
            way.node for way in ways[node] if way.condition.share(row[way.condition.feature])
        ]:
            node = max(taken, key=lambda child: tree.weight[child])
        ends.append(node)
    return np.array(ends)


def assert_same_tree(one, other, *, rtol=0.0):
    """The same tests and routes, and figures within `rtol`; weights only need be in proportion."""
    assert one.schema == other.schema
    for field in ("feature", "threshold", "n_children", "table_size", "missing", "unlisted"):
        assert_array_equal(one.nodes[field], other.nodes[field], err_msg=field)
    assert_array_equal(one.table[["category", "branch"]], other.table[["category", "branch"]])
    assert_allclose(one.weight / one.weight[0], other.weight / other.weight[0], rtol=rtol)
    assert_allclose(one.value, other.value, rtol=rtol, atol=rtol)
    assert_allclose(one.impurity, other.impurity, rtol=rtol, atol=rtol)
