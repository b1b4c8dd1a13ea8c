"""Conditions, labels, amounts and paths in words, and the phrase catalogue (English and Chinese).

Everything returned is one line of plain text, safe for a terminal. A page, a picture or a
program still has to quote it in its own way.
"""

from cleartree.escaping import plain
from cleartree.text.names import Names, class_labels, positive_class
from cleartree.text.phrases import check_language, counted, say, series
from cleartree.text.values import amount_text, label_text, share_text, weight_text
from cleartree.text.wording import Wording

__all__ = [
    "Names",
    "Wording",
    "amount_text",
    "check_language",
    "class_labels",
    "counted",
    "label_text",
    "plain",
    "positive_class",
    "say",
    "series",
    "share_text",
    "weight_text",
]
