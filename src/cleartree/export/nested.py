"""A tree as the nested dict of the textbooks."""

import math
import re
from typing import Any

from cleartree.explain.wording import Names, class_labels, column_names, value_text
from cleartree.tree.condition import Branch, Condition, branches
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.schema import Kind, Label
from cleartree.tree.tree import Tree

TEST_KEY = re.compile(
    r"is (not )?missing|((not )?in \[.*\]|(<=|>) (-?[0-9][-+.:0-9e ]*|.+ of \[.*\]))( or blank)?"
)
"""A node's keys are tests if every one has this form; otherwise they are its categories."""


def export_dict(
    model: Model | Fitted, *, class_names: Names = None, feature_names: Names = None
) -> Any:
    """The tree as `{column: {branch: subtree or prediction}}`; one leaf is just its prediction.

    Where each category has a branch, the keys are the categories, in their own types. Other
    keys are text, with Python literals for categories:

    - `<= 2.5` and `> 2.5`; likewise `<= 2024-03-01` and `<= 2024-03-01 09:30:00`
    - `<= 'mid' of ['low', 'mid', 'high']` and its `>`, for ordered categories
    - `in ['a', 'b']` and `not in ['a', 'b']`, which also takes unseen categories
    - `is not missing` and `is missing`

    The key that takes blanks ends in ` or blank`. If none takes them, they are spread.
    The dict holds no counts: `save` keeps those.
    """
    tree = model_of(model).tree
    classes = class_labels(model_of(model), class_names)
    names = column_names(tree.schema, feature_names)
    answers = [classes[top] for top in tree.majority] if classes else tree.value[:, 0].tolist()
    subtrees: list[Any] = list(answers)
    # Children come after their parents, so going backwards finds each one finished.
    for node in reversed(range(len(subtrees))):
        if found := branches(tree, node, with_empty=True):
            below = [answers[node] if branch.empty else subtrees[branch.node] for branch in found]
            keys = _keys(tree, node, found)
            subtrees[node] = {names[tree.feature[node]]: dict(zip(keys, below, strict=True))}
    return subtrees[0]


def _keys(tree: Tree, node: int, found: list[Branch]) -> list[Label]:
    conditions = [branch.condition for branch in found]
    column = conditions[0].column
    if column.kind is Kind.NOMINAL:
        if categories := _plain_categories(conditions):
            return categories
        tests = [f"{'not in' if c.negated else 'in'} {c.categories!r}" for c in conditions]
    elif (threshold := float(tree.threshold[node])) == math.inf:
        return ["is not missing", "is missing"]
    else:
        if column.kind is Kind.ORDERED:
            cut = f"{column.categories[math.floor(threshold)]!r} of {list(column.categories)!r}"
        else:
            cut = value_text(column, threshold)
        tests = [f"<= {cut}", f"> {cut}"]
    return [
        f"{test} or blank" if condition.blank == 1 else test
        for test, condition in zip(tests, conditions, strict=True)
    ]


def _plain_categories(conditions: list[Condition]) -> list[Label] | None:
    """Each branch's one category, if as keys they would say all and could not be misread."""
    only_branch = len(conditions) == 1
    if any(
        c.negated or len(c.categories) != 1 or (c.blank == 1 and not only_branch)
        for c in conditions
    ):
        return None
    categories = [condition.categories[0] for condition in conditions]
    collide = len(set(categories)) < len(categories)  # as True and 1 do
    like_tests = all(isinstance(key, str) and TEST_KEY.fullmatch(key) for key in categories)
    return None if collide or like_tests else categories
