"""The one place that puts conditions, labels and amounts in words, in English and Chinese.

Everything returned is one line of plain text, safe for a terminal. A page, a picture or a
program still has to quote it in its own way.
"""

from cleartree.text.conditions import condition_text, route_notes
from cleartree.text.names import Names, class_labels, class_texts, column_names, positive_class
from cleartree.text.phrases import check_language, counted, say
from cleartree.text.values import (
    amount_text,
    label_text,
    number_text,
    plain,
    share_text,
    value_text,
    weight_text,
)

__all__ = [
    "Names",
    "amount_text",
    "check_language",
    "class_labels",
    "class_texts",
    "column_names",
    "condition_text",
    "counted",
    "label_text",
    "number_text",
    "plain",
    "positive_class",
    "route_notes",
    "say",
    "share_text",
    "value_text",
    "weight_text",
]
