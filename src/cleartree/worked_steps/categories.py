"""The categories that reach each step, so that its conditions read as in every other output."""

from dataclasses import replace
from typing import Any

import numpy as np

from cleartree.data.encode import encode_for
from cleartree.data.target import read_weights
from cleartree.tree.condition import Condition
from cleartree.tree.schema import Kind
from cleartree.tree.segments import merged_conditions
from cleartree.tree.tree import Flags, Floats, Tree
from cleartree.worked_steps.facts import Step, Working


def with_seen_categories(working: Working, X: Any, sample_weight: Any) -> Working:
    """The steps show tests that the model doesn't keep, so their categories are counted here."""
    tree = working.model.tree
    has_categories = any(column.kind is Kind.NOMINAL for column in tree.schema.columns)
    if working.model.algorithm != "cart" or not has_categories:
        return working
    values = encode_for(tree.schema, X).values
    if sample_weight is not None:
        values = values[read_weights(sample_weight, len(values)) > 0]
    return replace(working, steps=[_counted(step, tree, values) for step in working.steps])


def _counted(step: Step, tree: Tree, values: Floats) -> Step:
    rows = np.arange(len(values))
    for one in step.path:
        rows = rows[_meets(one, values[rows, one.feature])]

    def with_seen(one: Condition) -> Condition:
        if one.column.kind is not Kind.NOMINAL:
            return one
        column = values[rows, one.feature]
        codes, sizes = np.unique(column[column >= 0].astype(np.intp), return_counts=True)
        return replace(one, seen=codes[np.argsort(-sizes, kind="stable")].tolist())

    return replace(
        step,
        path=merged_conditions(tree, step.number) if step.number < len(tree.nodes) else step.path,
        candidates=[
            replace(t, conditions=[*map(with_seen, t.conditions)]) for t in step.candidates
        ],
        branches=[(with_seen(one), number) for one, number in step.branches],
    )


def _meets(condition: Condition, values: Floats) -> Flags:
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([condition.share(value) > 0 for value in distinct.tolist()], bool)[places]
