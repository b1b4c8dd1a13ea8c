"""What a node or a blend predicts, in words."""

from cleartree.explain.wording.phrases import counted, say
from cleartree.explain.wording.values import amount_text, share_text
from cleartree.tree.tree import Tree


def prediction_text(tree: Tree, node: int, classes: list[str]) -> str:
    """The class, by its name in `classes`, or the mean."""
    return classes[tree.majority.item(node)] if classes else amount_text(tree.value.item(node, 0))


def support_text(tree: Tree, node: int, lang: str) -> str:
    """`80% of 10 rows` or, for regression, `10 rows`."""
    rows = counted(tree.weight.item(node), "row", lang)
    if tree.schema.classes is None:
        return rows
    share = share_text(tree.value.item(node, tree.majority.item(node)))
    return say("share of", lang, share=share, rows=rows)
