"""Checks what the routing kernel, which checks no bounds, and the exports assume."""

import math
from datetime import datetime, timedelta

import numpy as np

from cleartree.tree.json_values import require
from cleartree.tree.model import ALGORITHMS, Model, SizeCurve
from cleartree.tree.nodes import LEAF, SPREAD, STOP
from cleartree.tree.profile import ColumnProfile
from cleartree.tree.schema import EPOCH, Column, Kind, Label, Schema
from cleartree.tree.tree import Floats, Tree

_ROUNDING = 1e-6


def check_model(model: Model) -> None:
    """Raise `DamageError` at the first fault. Each check assumes that the earlier ones passed.

    `first_child` and `table_start` are not checked: a file holds neither, and they are summed
    from the sizes on loading.
    """
    tree = model.tree
    require(model.algorithm in ALGORITHMS, "the algorithm is unknown")
    require(
        tree.schema.classes is not None or model.algorithm == "cart",
        "only CART trees can do without classes",
    )
    _check_schema(tree.schema)
    _check_class_choices(model)
    _check_shape(tree)
    _check_tests(tree)
    _check_tables(tree)
    _check_amounts(tree)
    if model.curve is not None:
        _check_curve(model.curve)
    for at, profile in model.profile.columns.items() if model.profile else ():
        require(0 <= at < len(tree.schema.columns), "a profile is of a column that is not there")
        _check_profile(profile, tree.schema.columns[at])
    require(0 < model.worth <= 1, "the worth of a row is not in 0 to 1")
    for score in model.held_out.values():
        require(score.low <= score.value <= score.high, "a held-out score is outside its interval")


def _check_schema(schema: Schema) -> None:
    require(len(set(schema.names)) == len(schema.names), "two columns have one name")
    for column in schema.columns:
        _check_labels(column.categories, "categories")
        has_categories = column.kind in (Kind.NOMINAL, Kind.ORDERED)
        require(has_categories or not column.categories, "a column of numbers has categories")
        require(column.kind is Kind.NUMBER or not column.whole, "only numbers can be whole")
    if schema.classes is not None:
        require(len(schema.classes) > 0, "there are no classes")
        _check_labels(schema.classes, "classes")


def _check_class_choices(model: Model) -> None:
    n_classes, names = len(model.tree.schema.classes or ()), model.class_names
    require(model.positive in (None, *range(n_classes)), "the positive class is not there")
    require(
        names is None or (0 < len(names) == n_classes and all(type(n) is str for n in names)),
        "there is not one name, in text, for each class",
    )


def _check_labels(labels: tuple[Label, ...], what: str) -> None:
    require(
        all(
            isinstance(label, str | int) or (isinstance(label, float) and math.isfinite(label))
            for label in labels
        ),
        f"{what} must be text, finite numbers, true or false",
    )
    distinct = {(type(label), label) for label in labels}
    require(len(distinct) == len(labels), f"one of the {what} is listed twice")


def _check_shape(tree: Tree) -> None:
    children = tree.nodes["n_children"].astype(np.int64)
    fault = "the nodes do not form a tree"
    require(children >= 0, fault)
    require(children.sum() == len(children) - 1, fault)
    # Each node must be a child of one before it, which also rules out loops.
    require(np.cumsum(children)[:-1] >= np.arange(1, len(children)), fault)
    require(tree.is_leaf == (children == 0), "a leaf has branches, or a test has none")
    require(
        (tree.feature >= LEAF) & (tree.feature < len(tree.schema.columns)),
        "a node tests a column that is not there",
    )
    for name in ("missing", "unlisted"):
        route = tree.nodes[name]
        require(
            (route >= STOP) & (route < np.maximum(children, 1)),
            f'a "{name}" route leads to no branch',
        )


def _check_tests(tree: Tree) -> None:
    columns, nodes = tree.schema.columns, tree.nodes
    # The extra place at the end is the one that LEAF, -1, looks up.
    by_table = np.array([column.kind is Kind.NOMINAL for column in columns] + [False])[tree.feature]
    by_cut = ~by_table & ~tree.is_leaf
    require(
        np.where(by_table, nodes["table_size"] > 0, nodes["table_size"] == 0),
        "a category table is absent or out of place",
    )
    require(nodes["unlisted"][by_table] != SPREAD, "unlisted categories can't be spread")
    require(np.isnan(tree.threshold) != by_cut, "a threshold is absent or out of place")

    cuts = nodes[by_cut]
    require(cuts["n_children"] == 2, "a threshold does not have two branches")
    low, high = np.array([_cut_range(c) for c in columns]).reshape(-1, 2)[cuts["feature"]].T
    inside = (low <= cuts["threshold"]) & (cuts["threshold"] < high)
    parts_blanks = (cuts["threshold"] == math.inf) & (cuts["missing"] == 1)
    require(inside | parts_blanks, "a threshold is outside its column's range")


def _cut_range(column: Column) -> tuple[float, float]:
    if column.kind is Kind.ORDERED:
        return 0, len(column.categories) - 1
    if column.kind in (Kind.DATE, Kind.DATETIME):
        unit = timedelta(days=1) if column.kind is Kind.DATE else timedelta(microseconds=1)
        return (datetime.min - EPOCH) / unit, (datetime.max - EPOCH) / unit
    return float(np.finfo(np.float64).min), math.inf


def _check_tables(tree: Tree) -> None:
    sizes = tree.nodes["table_size"].astype(np.int64)
    require(sizes.sum() == len(tree.table), "the category tables have the wrong length")
    owner = np.repeat(np.arange(len(sizes)), sizes)
    category, branch = tree.table["category"], tree.table["branch"]
    declared = np.array([len(column.categories) for column in tree.schema.columns], np.int64)
    require(
        (category >= 0) & (category < declared[tree.feature[owner]]),
        "a table lists a category that is not there",
    )
    require((np.diff(category) > 0) | (np.diff(owner) > 0), "a table's categories are out of order")
    require(
        (branch >= 0) & (branch < tree.nodes["n_children"][owner]),
        "a category leads to no branch",
    )
    reached = np.zeros(len(sizes), bool)
    first_child = tree.nodes["first_child"]
    reached[first_child[owner] + branch] = True
    for name in ("missing", "unlisted"):
        routed = (sizes > 0) & (tree.nodes[name] >= 0)
        reached[first_child[routed] + tree.nodes[name][routed]] = True
    require(reached[1:] | (sizes[tree.parent[1:]] == 0), "nothing leads to one of the branches")


def _check_amounts(tree: Tree) -> None:
    weight = tree.weight
    require(tree.nodes["rows"] >= 0, "a count of rows is negative")
    require(np.isfinite(weight) & (weight >= 0), "a weight is negative or not finite")
    require(weight[0] > 0 and np.all(weight[~tree.is_leaf] > 0), "a test has no weight")
    above = weight[tree.parent[1:]]
    require(weight[1:] - above <= _ROUNDING * above, "a branch outweighs its node")
    shares = np.bincount(tree.parent[1:], weight[1:] / above, minlength=len(weight))
    spreads = ~tree.is_leaf & (tree.nodes["missing"] == SPREAD)
    require(abs(shares[spreads] - 1) <= _ROUNDING, "the shares of a spread do not add up to 1")
    require(tree.impurity >= -_ROUNDING, "an impurity is negative or not a number")
    _check_values(tree.value, tree.schema)
    if real := tree.recount:
        for amount in (real.rows, real.weight):
            require(np.isfinite(amount) & (amount >= 0), "a count is negative or not finite")
            require(amount[0] > 0, "the root has no rows")
        _check_values(real.value, tree.schema)


def _check_values(value: Floats, schema: Schema) -> None:
    require(np.isfinite(value), "a node's value is not finite")
    if schema.classes is not None:
        require((value >= -_ROUNDING) & (value <= 1 + _ROUNDING), "a class share is not in 0 to 1")
        require(abs(value.sum(axis=1) - 1) <= _ROUNDING, "class shares do not add up to 1")


def _check_curve(curve: SizeCurve) -> None:
    lengths = {len(curve.alpha), len(curve.leaves), len(curve.score), len(curve.standard_error)}
    require(len(lengths) == 1, "the lists of the size curve differ in length")
    require(0 <= curve.chosen < len(curve.leaves), "the chosen size is not on the size curve")
    require(min(curve.leaves) >= 1, "a size on the size curve has no leaves")


def _check_profile(profile: ColumnProfile, column: Column) -> None:
    shares, codes, edges = profile.shares, profile.codes, np.array(profile.edges)
    require(profile.rows > 0, "a profile is of no rows")
    require(
        all(0 <= share <= 1 for share in (profile.blank, profile.unseen, *shares)),
        "a profile's share is not in 0 to 1",
    )
    require(not shares or abs(sum(shares) - 1) < 0.01, "a profile's shares do not add up to 1")
    bins = len(codes) + 1 if column.categories else len(edges) + 2
    require(len(shares) in (0, bins), "a profile has not one share for each bin")
    require(
        len(set(codes) & set(range(len(column.categories)))) == len(codes),
        "a profile lists a category that is not there",
    )
    require(
        np.isfinite(edges).all() and (edges[:-1] < edges[1:]).all(),
        "a profile's edges are out of order",
    )
    require(profile.low <= profile.high and profile.least >= 0, "a profile's bounds are unsound")
