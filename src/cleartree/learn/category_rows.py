"""Counting the rows of each category at each test, so that outputs can list the largest first."""

import numpy as np

from cleartree.kernels.compile import Array
from cleartree.learn.predict import resting_nodes
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree


def count_categories(tree: Tree, training: TrainingData) -> Array:
    """The rows of each entry of `Tree.table`; zero at tests that group no categories."""
    counts, tests = np.zeros(len(tree.table), np.int64), grouping_tests(tree)
    ends, size = resting_nodes(tree, training.matrix), len(tree.nodes)
    owner = np.repeat(np.arange(size), tree.nodes["table_size"])
    for feature in np.unique(tree.feature[tests]):
        own = np.zeros(size, bool)
        own[tests[tree.feature[tests] == feature]] = True
        entries, width = np.flatnonzero(own[owner]), len(tree.schema.columns[feature].categories)
        keys = owner[entries] * width + tree.table["category"][entries]
        # Rows are counted at the last test of this column that they pass, and then handed up.
        above, values = _nearest_above(tree, own), training.matrix.values[:, feature]
        cells = (above * float(width))[ends] + values
        cells, rows = np.unique(cells[cells >= 0], return_counts=True)
        nodes, codes = np.divmod(cells.astype(np.int64), width)
        while len(nodes):
            places = np.searchsorted(keys, nodes * width + codes).clip(max=len(keys) - 1)
            listed = keys[places] == nodes * width + codes
            np.add.at(counts, entries[places[listed]], rows[listed])
            goes_on = above[nodes] >= 0
            nodes, codes, rows = above[nodes[goes_on]], codes[goes_on], rows[goes_on]
    return counts


def grouping_tests(tree: Tree) -> Array:
    """The tests that send several categories down one branch."""
    return np.flatnonzero(tree.nodes["table_size"] > tree.nodes["n_children"])


def _nearest_above(tree: Tree, marked: Array) -> Array:
    """Each node's nearest marked ancestor, or -1."""
    above = np.full(len(marked), -1)
    for level in tree.levels[1:]:
        parents = tree.parent[level]
        above[level] = np.where(marked[parents], parents, above[parents])
    return above
