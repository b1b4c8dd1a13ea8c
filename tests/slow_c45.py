"""C4.5 Release 8 written the obvious way, to check the compiled learner on small tables.

A *load* is one weight for each training row: the part of it that is at the node in hand.
"""

from dataclasses import dataclass, field
from math import log2, sqrt
from statistics import NormalDist, mean

import numpy as np
import pandas as pd
from reference_trees import Node

SLACK = 1e-6


def estimated_errors(weight, errors, confidence=0.25):
    """The upper confidence limit on the errors of a leaf."""
    if weight < SLACK:
        return 0.0
    if errors < 1:
        none = weight * (1 - confidence ** (1 / weight))
        return none + errors * (estimated_errors(weight, 1, confidence) - none)
    if errors + 0.5 >= weight:
        return max(weight, errors)
    z = NormalDist().inv_cdf(1 - confidence)
    rate = (errors + 0.5) / weight
    spread = z * sqrt(rate * (1 - rate) / weight + z**2 / (4 * weight**2))
    return weight * (rate + z**2 / (2 * weight) + spread) / (1 + z**2 / weight)


def bits(weights):
    """Total weight times entropy."""
    total = sum(weights)
    return sum(weight * log2(total / weight) for weight in weights if weight > 0)


@dataclass
class Split:
    """A test and what lies below it. A leaf is None."""

    column: str
    gain: float
    ratio: float
    threshold: float | None = None
    children: list = field(default_factory=list)


class SlowC45:
    def __init__(self, X, y, weights=None, *, min_cases=2, confidence=0.25):
        self.min_cases, self.confidence = min_cases, confidence
        self.load = np.ones(len(X)) if weights is None else np.asarray(weights, dtype=float)
        target = pd.Categorical(y)
        self.classes, self.y = target.categories, target.codes
        self.values, self.categories = {}, {}
        for name, column in X.items():
            if column.dtype.kind in "fiu":
                self.values[name] = column.to_numpy(dtype=float)
            else:
                nominal = pd.Categorical(column)
                self.categories[name] = nominal.categories
                self.values[name] = np.where(nominal.codes < 0, np.nan, nominal.codes)

    def tree(self, *, prune):
        split = self.collapse(self.grow(self.load), self.load)
        return self.describe(self.prune(split, self.load) if prune else split, self.load, Node())

    def counts(self, load):
        return np.bincount(self.y, load, len(self.classes))

    def errors(self, load):
        return max(load.sum() - self.counts(load).max(), 0.0)

    def estimate(self, load):
        return estimated_errors(load.sum(), self.errors(load), self.confidence)

    def sides(self, name, threshold):
        values = self.values[name]
        if name in self.categories:
            return [values == code for code in range(len(self.categories[name]))]
        return [values <= threshold, values > threshold]

    def send_down(self, split, load):
        known = [load * side for side in self.sides(split.column, split.threshold)]
        blank = load * np.isnan(self.values[split.column])
        return [part + blank * part.sum() / np.sum(known) for part in known]

    def below(self, split, load):
        return zip(split.children, self.send_down(split, load), strict=True)

    def score(self, name, threshold, load, least):
        """A test's gain and split information; None unless two branches hold `least` weight."""
        counts = np.array([self.counts(load * side) for side in self.sides(name, threshold)])
        sizes, weight = counts.sum(axis=1), load.sum()
        if (sizes >= least - SLACK).sum() < 2:
            return None
        gain = (bits(counts.sum(axis=0)) - sum(map(bits, counts))) / weight
        return gain, bits([*sizes, weight - sizes.sum()]) / weight

    def nominal_test(self, name, load):
        score = self.score(name, None, load, self.min_cases)
        return score and Split(name, score[0], score[0] / score[1])

    def numeric_test(self, name, load):
        values = self.values[name]
        known = (load > 0) & ~np.isnan(values)
        least = 0.1 * load[known].sum() / len(self.classes)
        least = self.min_cases if least <= self.min_cases else min(least, 25)
        distinct = np.unique(values[known])
        gain, admitted = 0.0, 0
        for middle in (distinct[:-1] + distinct[1:]) / 2:
            if score := self.score(name, middle, load, least):
                admitted += 1
                if score[0] > gain + SLACK:
                    (gain, information), cut = score, middle
        gain -= log2(max(admitted, 1)) / load.sum()
        if gain <= SLACK:
            return None
        # The margin keeps a value that is the midpoint on paper but a hair above it in binary.
        return Split(name, gain, gain / information, values[values <= cut + 1e-9].max())

    def grow(self, load):
        if self.errors(load) < SLACK or load.sum() < 2 * self.min_cases - SLACK:
            return None
        tests = [
            self.nominal_test(name, load)
            if name in self.categories
            else self.numeric_test(name, load)
            for name in self.values
        ]
        tests = [test for test in tests if test]
        many = 0.3 * self.load.sum() - SLACK
        crowded = {name for name, values in self.categories.items() if len(values) >= many}
        all_crowded = len(crowded) == len(self.values)
        gains = [test.gain for test in tests if all_crowded or test.column not in crowded]
        best, ratio = None, 0.0
        for test in tests:
            if gains and test.gain >= mean(gains) - 0.001 and test.ratio > ratio + SLACK:
                best, ratio = test, test.ratio
        if best:
            best.children = [self.grow(part) for part in self.send_down(best, load)]
        return best

    def over_leaves(self, measure, split, load):
        if split is None:
            return measure(load)
        return sum(self.over_leaves(measure, *pair) for pair in self.below(split, load))

    def collapse(self, split, load):
        if self.over_leaves(self.errors, split, load) >= self.errors(load) - 0.001:
            return None
        split.children = [self.collapse(*pair) for pair in self.below(split, load)]
        return split

    def prune(self, split, load):
        if split is None:
            return None
        split.children = [self.prune(*pair) for pair in self.below(split, load)]
        sizes = np.array([part.sum() for part in self.send_down(split, load)])
        largest = split.children[np.flatnonzero(sizes >= sizes.max() - SLACK)[-1]]
        as_subtree = self.over_leaves(self.estimate, split, load)
        as_branch = self.over_leaves(self.estimate, largest, load)
        if self.estimate(load) <= min(as_subtree, as_branch) + 0.1 + SLACK:
            return None
        return self.prune(largest, load) if as_branch <= as_subtree + 0.1 + SLACK else split

    def describe(self, split, load, node):
        node.weight, node.errors = load.sum(), self.errors(load)
        if node.weight > 0:
            node.answer = str(self.classes[self.counts(load).argmax()])
        if split is None:
            return node
        if split.threshold is None:
            tests = [("=", category) for category in self.categories[split.column]]
        else:
            tests = [("<=", split.threshold), (">", split.threshold)]
        for (operator, operand), pair in zip(tests, self.below(split, load), strict=True):
            child = Node(split.column, operator, str(operand), node.answer)
            node.children.append(self.describe(*pair, child))
        return node
