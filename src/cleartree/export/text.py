"""A tree as indented text, one line a branch."""

from cleartree.errors import check_limit
from cleartree.text import Names, Wording, counted, plain, say
from cleartree.tree.condition import branches
from cleartree.tree.model import ALGORITHMS, Fitted, Model
from cleartree.tree.traversal import Recursive, depth_first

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
    wording = Wording(model, class_names, feature_names, lang=lang)
    check_limit("max_depth", max_depth, 0)
    check_limit("max_categories", max_categories, 1)
    tree = wording.tree
    is_leaf, leaves = tree.is_leaf.tolist(), tree.leaves_below()

    def ending(node: int, empty: bool = False) -> str:
        text = wording.prediction(node)
        if tree.counted:
            aside = say("no rows", lang) if empty else wording.support(node)
            text = say("aside", lang, text=text, aside=aside)
        if empty or is_leaf[node]:
            return text
        return say("leaves not shown", lang, text=text, leaves=counted(leaves[node], "leaf", lang))

    def lines(node: int, depth: int) -> Recursive[str]:
        indent = INDENT * (min(depth, DEEPEST_INDENT) - 1)
        if depth > DEEPEST_INDENT:
            indent += say("depth", lang, depth=depth) + " "
        for branch in branches(tree, node, with_empty=True):
            line = indent + wording.condition(branch.condition, max_categories)
            if branch.empty or is_leaf[branch.node] or depth == max_depth:
                yield f"{line} -> {ending(branch.node, branch.empty)}"
            else:
                yield line
                yield lines(branch.node, depth + 1)

    if is_leaf[0] or max_depth == 0:
        return f"{say('all rows', lang)} -> {ending(0)}\n"
    notes = "\n".join(wording.weight_notes() + wording.route_notes())
    return "\n\n".join(filter(None, ["\n".join(depth_first(lines(0, 1))), notes])) + "\n"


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
