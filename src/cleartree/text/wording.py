"""What every output says of a model's nodes and conditions, with the caller's names."""

from functools import cached_property
from typing import Any

import numpy as np

from cleartree.text.conditions import condition_text
from cleartree.text.names import Names, class_labels, column_names, positive_class
from cleartree.text.phrases import check_language, counted, say
from cleartree.text.values import amount_text, label_text, share_text
from cleartree.tree.condition import Condition
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.nodes import SPREAD, STOP
from cleartree.tree.observed import Weighted
from cleartree.tree.schema import Kind
from cleartree.tree.segments import segment_numbers
from cleartree.tree.tree import Ints


class Wording:
    """A model, with the names, class of interest and language that an output was asked for."""

    def __init__(
        self,
        model: Model | Fitted,
        class_names: Names = None,
        feature_names: Names = None,
        positive: Any = None,
        lang: str = "en",
    ) -> None:
        check_language(lang)
        self.model = model = model_of(model)
        self.tree, self.lang = model.tree, lang
        self.labels = class_labels(model, class_names)
        """What each class is called, in its own type. Empty for regression."""
        self.classes = [label_text(label) for label in self.labels]
        """`labels`, as they are printed."""
        self.columns = column_names(self.tree.schema, feature_names)
        self.positive = positive_class(model, positive)
        self._weighted = self.tree.observed.weighted

    @cached_property
    def numbers(self) -> Ints:
        """Each node's segment number."""
        return segment_numbers(self.tree, self.positive)

    @cached_property
    def has_weights(self) -> bool:
        """Whether the tree was grown on weights, and not on plain counts of rows."""
        unweighted = np.allclose(self.tree.weight, self.tree.observed.rows, atol=0)
        return self._weighted is not Weighted.NOTHING or not unweighted

    def predictions(self) -> list[Any]:
        """What each node predicts: one of `labels`, or a number."""
        if not self.labels:
            return list(self.tree.predictions.tolist())
        return [self.labels[place] for place in self.tree.predicted_class.tolist()]

    def condition(self, condition: Condition, most: int | None = None, **style: bool) -> str:
        """`condition_text`, with the caller's name for the column."""
        name = self.columns[condition.feature]
        return condition_text(condition, self.lang, name=name, most=most, **style)

    def amount(self, amount: float) -> str:
        """A mean of the target."""
        return amount_text(amount)

    def prediction(self, node: int) -> str:
        """The class or the number that a node predicts."""
        if self.classes:
            return self.classes[self.tree.predicted_class.item(node)]
        return self.amount(self.tree.predictions.item(node))

    def support(self, node: int) -> str:
        """`80% of 10 rows`, the share of the class predicted; or, for regression, `10 rows`."""
        real = self.tree.observed
        rows = self.rows_text(real.rows.item(node))
        if self.classes:
            share = real.value.item(node, self.tree.predicted_class.item(node))
            return self.share_of_rows(share_text(share), rows)
        unweighted = self._weighted is Weighted.NOTHING
        return rows if unweighted else say("weighted mean", self.lang, rows=rows)

    def share_of_rows(self, share: str, rows: str) -> str:
        # A share of weighted rows is plainly weighted itself.
        key = "weighted share of" if self._weighted is Weighted.RATES else "share of"
        return say(key, self.lang, share=share, rows=rows)

    def rows_text(self, rows: float) -> str:
        """A number of training rows, called weighted if the real one is not known."""
        noun = "weighted row" if self._weighted is Weighted.EVERYTHING else "row"
        return counted(rows, noun, self.lang)

    def rate_text(self, text: str) -> str:
        """A share or a mean of training rows, or its heading, called weighted if it is."""
        return text if self._weighted is Weighted.NOTHING else say("weighted", self.lang, text=text)

    def weight_notes(self) -> list[str]:
        """Sentences on which figures are weighted, and on predictions that they don't explain."""
        what = "rates" if self.classes else "means"
        applies = {
            f"weighted {what}": self._weighted is Weighted.RATES,
            f"weighted rows and {what}": self._weighted is Weighted.EVERYTHING,
            "minority answers": (self.tree.commonest_class != self.tree.predicted_class).any(),
        }
        return [say(note, self.lang) for note, holds in applies.items() if holds]

    def route_notes(self) -> list[str]:
        """Sentences on where this tree sends the blanks and categories that no branch names."""
        tree, lang = self.tree, self.lang
        tests, columns = tree.nodes[~tree.is_leaf], tree.schema.columns
        kind = np.array([column.kind.value for column in columns], str)[tests["feature"]]
        said = np.array([column.has_blanks for column in columns], bool)[tests["feature"]]
        nominal = kind == Kind.NOMINAL.value
        applies = {
            "blanks go heavier": (tests["missing"] >= 0) & ~said,
            "blanks spread": tests["missing"] == SPREAD,
            "blanks stop": tests["missing"] == STOP,
            "unseen go heavier": nominal & (tests["unlisted"] != STOP) & tree.counted,
            "unseen stop": nominal & (tests["unlisted"] == STOP),
            "unseen are blank": kind == Kind.ORDERED.value,
        }
        nouns = ("weight", "weights") if self.has_weights else ("rows", "sizes")
        size, sizes = (say(f"size: {noun}", lang) for noun in nouns)
        return [
            say(note, lang, size=size, sizes=sizes)
            for note, where in applies.items()
            if where.any()
        ]
