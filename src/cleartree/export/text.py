"""A tree as indented text, one line a branch."""

from collections.abc import Iterator

from cleartree.errors import check_limit
from cleartree.text import (
    Names,
    class_texts,
    column_names,
    condition_text,
    counted,
    plain,
    route_notes,
    say,
)
from cleartree.text.answers import prediction_text, support_text, weight_notes
from cleartree.tree.categories import worded_branches
from cleartree.tree.condition import Branch
from cleartree.tree.model import ALGORITHMS, Fitted, Model, model_of
from cleartree.tree.tree import Tree

INDENT = "|   "
DEEPEST_INDENT = 40
"""Deeper lines state their depth instead, or a long chain would take space by its square."""


def export_text(
    model: Model | Fitted,
    *,
    class_names: Names = None,
    feature_names: Names = None,
    max_depth: int | None = None,
    max_categories: int | None = None,
    lang: str = "en",
) -> str:
    """The tree as text, with footnotes on where blanks and unseen categories go.

    `class_names` and `feature_names` are lists in the model's order, or dicts from old to new.
    `max_depth` folds what lies below that many tests, and `max_categories` cuts longer lists
    short; by default nothing is left out. `lang` is "en" or "zh".
    """
    tree = model_of(model).tree
    check_limit("max_depth", max_depth, 0)
    check_limit("max_categories", max_categories, 1)
    classes = class_texts(model_of(model), class_names)
    names = column_names(tree.schema, feature_names)
    leaves = tree.leaves_below()
    is_leaf = tree.is_leaf.tolist()

    def ending(node: int, empty: bool = False) -> str:
        text = _answer(tree, node, classes, empty, lang)
        if empty or is_leaf[node]:
            return text
        return say("leaves not shown", lang, text=text, leaves=counted(leaves[node], "leaf", lang))

    lines = []
    for branch, depth, ends in _shown_branches(tree, max_depth):
        condition = branch.condition
        name = names[condition.feature]
        test = condition_text(condition, lang, name=name, most=max_categories)
        if depth > DEEPEST_INDENT:
            test = f"{say('depth', lang, depth=depth)} {test}"
        line = INDENT * (min(depth, DEEPEST_INDENT) - 1) + test
        lines.append(f"{line} -> {ending(branch.node, branch.empty)}" if ends else line)
    if not lines:
        lines.append(f"{say('all rows', lang)} -> {ending(0)}")
    elif notes := weight_notes(tree, lang) + route_notes(tree, lang):
        lines += ["", *notes]
    return "\n".join(lines) + "\n"


def headline(model: Model, lang: str = "en") -> str:
    """`CART tree for left: 21 leaves, depth 6`."""
    tree = model.tree
    return say(
        "headline" if tree.schema.target is None else "headline with target",
        lang,
        algorithm=ALGORITHMS[model.algorithm],
        target=plain(tree.schema.target or ""),
        leaves=counted(tree.n_leaves, "leaf", lang),
        depth=tree.max_depth,
    )


def _shown_branches(tree: Tree, max_depth: int | None) -> Iterator[tuple[Branch, int, bool]]:
    """Each branch in reading order, its depth, and whether nothing is shown under it."""
    is_leaf = tree.is_leaf.tolist()
    top = [] if max_depth == 0 else worded_branches(tree, 0, with_empty=True)
    stack = [(branch, 1) for branch in reversed(top)]
    while stack:
        branch, depth = stack.pop()
        ends = branch.empty or is_leaf[branch.node] or depth == max_depth
        yield branch, depth, ends
        if not ends:
            below = worded_branches(tree, branch.node, with_empty=True)
            stack.extend((child, depth + 1) for child in reversed(below))


def _answer(tree: Tree, node: int, classes: list[str], empty: bool, lang: str) -> str:
    """What a node predicts, and on how many rows."""
    text = prediction_text(tree, node, classes)
    if not tree.counted:
        return text
    aside = say("no rows", lang) if empty else support_text(tree, node, lang)
    return say("aside", lang, text=text, aside=aside)
