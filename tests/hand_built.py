"""Small trees written out by hand, for the tests of what only reads a tree."""

import math
from dataclasses import dataclass, field

import numpy as np

from cleartree.tree.model import Model, SizeCurve
from cleartree.tree.nodes import ENTRY, LEAF, NODE, SPREAD, STOP
from cleartree.tree.schema import Column, Kind, Schema
from cleartree.tree.tree import Tree


@dataclass
class Split:
    """A test. Each child is another, or a leaf: the tuple of its class counts."""

    feature: int
    children: list
    threshold: float = math.nan
    table: dict = field(default_factory=dict)
    missing: int = SPREAD
    unlisted: int = STOP


def build(columns, classes, root, algorithm="cart", **record):
    """A model. With `classes` None, a leaf is its weight and the sum of its targets."""
    order = [root]
    for item in order:
        order.extend(getattr(item, "children", ()))
    nodes = np.zeros(len(order), NODE)
    table, next_child = [], 1
    for at, item in enumerate(order):
        split = item if isinstance(item, Split) else Split(LEAF, [])
        shape = (split.threshold, split.feature, next_child, len(split.children))
        nodes[at] = (*shape, len(table), len(split.table), split.missing, split.unlisted, 0, 0, 0.5)
        table += [(*entry, 0) for entry in sorted(split.table.items())]
        next_child += len(split.children)
    sums = np.zeros((len(order), len(classes or "ab")))
    for at in reversed(range(len(order))):
        below = sums[nodes["first_child"][at] :][: nodes["n_children"][at]]
        sums[at] = below.sum(axis=0) if len(below) else order[at]
    nodes["rows"] = nodes["weight"] = weight = sums.sum(axis=1) if classes else sums[:, 0]
    value = (sums if classes else sums[:, 1:]) / weight[:, None]
    tree = Tree(Schema(tuple(columns), classes, "y"), nodes, value, np.array(table, ENTRY))
    return Model(tree, algorithm, **record)


def fish():
    columns = [Column(name, Kind.NOMINAL, (0, 1)) for name in ("no surfacing", "flippers")]
    flippers = Split(1, [(1, 0), (0, 2)], table={0: 0, 1: 1})
    return build(columns, ("no", "yes"), Split(0, [(2, 0), flippers], table={0: 0, 1: 1}), "id3")


def every_kind():
    """A CART tree with a test of each kind."""
    columns = [
        Column("age", has_blanks=True),
        Column("city", Kind.NOMINAL, ("Oslo", "Rome", "北京")),
        Column("joined", Kind.DATE),
        Column("pay", Kind.ORDERED, ("low", "mid", "high")),
        Column("seen", Kind.DATETIME),
    ]
    pay = Split(3, [(9, 1), (0, 2)], threshold=1, missing=0)
    city = Split(1, [(0, 3), pay], table={0: 1, 1: 0}, missing=1, unlisted=1)
    seen = Split(4, [(4, 0), (1, 2)], threshold=34_200_000_000, missing=0)
    joined = Split(2, [(0, 1), seen], threshold=19_783, missing=1)
    blank = Split(0, [joined, (0, 5)], threshold=math.inf, missing=1)
    curve = SizeCurve((0.0, 0.1), (7, 1), (0.9, math.nan), (0.01, 0.02), 0)
    root = Split(0, [city, blank], threshold=0.1 + 0.2, missing=1)
    return build(columns, (0, 1), root, parameters={"class_weight": {0: 1, 1: 5}}, curve=curve)


def chain(depth):
    node = (1, 0)
    for level in reversed(range(depth)):
        node = Split(0, [(level % 2, 1 - level % 2), node], threshold=level, missing=1)
    return build([Column("x")], ("a", "b"), node)
