"""What a node predicts, and the training rows behind it, in words."""

import numpy as np

from cleartree.text.phrases import counted, say
from cleartree.text.values import amount_text, share_text
from cleartree.tree.observed import Weighted
from cleartree.tree.tree import Tree, top_class


def prediction_text(tree: Tree, node: int, classes: list[str]) -> str:
    """The class, by its name in `classes`, or the mean."""
    return (
        classes[tree.predicted_class.item(node)]
        if classes
        else amount_text(tree.value.item(node, 0))
    )


def support_text(tree: Tree, node: int, lang: str) -> str:
    """`80% of 10 rows`, the share of the class predicted; or, for regression, `10 rows`."""
    rows = rows_text(tree, tree.observed.rows.item(node), lang)
    if tree.schema.classes is not None:
        share = share_text(tree.observed.value.item(node, tree.predicted_class.item(node)))
        return share_of_rows(tree, share, rows, lang)
    return say("weighted mean", lang, rows=rows) if _has_weighted_rates(tree) else rows


def share_of_rows(tree: Tree, share: str, rows: str, lang: str) -> str:
    # A share of weighted rows is plainly weighted itself.
    says_so = tree.observed.weighted is Weighted.RATES
    return say("weighted share of" if says_so else "share of", lang, share=share, rows=rows)


def rows_text(tree: Tree, rows: float, lang: str) -> str:
    """A number of training rows, called weighted if the real one is not known."""
    weighted = tree.observed.weighted is Weighted.EVERYTHING
    return counted(rows, "weighted row" if weighted else "row", lang)


def rate_text(tree: Tree, text: str, lang: str) -> str:
    """A share or a mean of training rows, or its heading, called weighted if it is."""
    return say("weighted", lang, text=text) if _has_weighted_rates(tree) else text


def weight_notes(tree: Tree, lang: str) -> list[str]:
    """Sentences on which figures are weighted, and on answers that the figures don't explain."""
    real, notes = tree.observed, []
    if _has_weighted_rates(tree):
        what = "means" if tree.schema.classes is None else "rates"
        all_of_it = real.weighted is Weighted.EVERYTHING
        notes.append(f"weighted rows and {what}" if all_of_it else f"weighted {what}")
    if tree.schema.classes is not None and (top_class(real.value) != tree.predicted_class).any():
        notes.append("minority answers")
    return [say(note, lang) for note in notes]


def has_weights(tree: Tree) -> bool:
    """Whether the tree was grown on weights, and not on plain counts of rows."""
    return _has_weighted_rates(tree) or not np.allclose(tree.weight, tree.observed.rows, atol=0)


def _has_weighted_rates(tree: Tree) -> bool:
    return tree.observed.weighted is not Weighted.NOTHING
