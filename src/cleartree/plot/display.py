"""A tree as it is displayed: its nodes, names, figures and colours."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property
from typing import Any

import numpy as np

from cleartree.metrics.node_counts import NodeCounts
from cleartree.plot.colours import Palette
from cleartree.plot.font import SMALLEST, shorten, text_width, wrap_words
from cleartree.text import Names, Wording, amount_text, counted, positive_class, say, weight_text
from cleartree.text.conditions import condition_text
from cleartree.tree.condition import Condition, branches
from cleartree.tree.model import Fitted, Model
from cleartree.tree.tree import Floats, Ints

SIZE = 8.5
"""Of a picture's main text."""
LONGEST_NAME = 900.0
"""Points of text, about 220 letters. A longer name or value is no longer a label."""
WIDEST_FORCED = 140.0
"""A long condition may widen its label this far, to take fewer lines."""
NOTHING = "–"
"""Stands for a figure that no rows give."""
_VAGUE = {"yes", "no", "true", "false"}
_STAND_IN = "\ue000"


class Role(Enum):
    LEAF = auto()
    TEST = auto()
    EMPTY = auto()
    """All the empty branches of one test."""
    REST = auto()
    """The lightest branches of a test that has too many to show."""


@dataclass(frozen=True, eq=False)
class DrawnNode:
    """A node as drawn, or several branches drawn as one, with the condition that leads there.

    A display makes each only once, so what is measured of one can be cached by its identity.
    """

    role: Role
    node: int
    """Where it leads; for `EMPTY` and `REST`, the test that it leaves."""
    condition: Condition | None
    members: tuple[int, ...]
    """The nodes whose rows it holds."""
    rows: float
    value: Floats
    """The class shares or the mean of those rows."""
    leaves: int
    answer: int
    """The place of the class predicted; 0 for regression."""
    prediction: str

    @property
    def has_subtree(self) -> bool:
        return self.role in (Role.TEST, Role.REST)


class TreeDisplay(Wording):
    """A model as pictures and pages show it: with short names, rounded figures and colours."""

    def __init__(
        self,
        model: Model | Fitted,
        class_names: Names = None,
        feature_names: Names = None,
        positive: Any = None,
        lang: str = "en",
    ) -> None:
        super().__init__(model, class_names, feature_names, None, lang)
        tree = self.tree
        if class_names is not None and isinstance(positive, str) and positive in self.labels:
            self.positive = self.labels.index(positive)
        else:
            self.positive = positive_class(model, positive)
        self.classes = [_limited(name) for name in self.classes]
        self.columns = [_limited(name) for name in self.columns]
        self.target = _limited(tree.schema.target or "")
        self.palette = Palette(tree, self.positive)
        self.leaves = tree.leaves_below()
        self.root = self._drawn(0, None)
        self._branches = cache(self._all_branches)
        self.children = cache(self._children)
        self.condition_lines = cache(self._condition_lines)

    def leaves_under(self, drawn: DrawnNode) -> Ints:
        inside = np.zeros(len(self.tree.nodes), bool)
        inside[list(drawn.members)] = True
        for level in self.tree.levels[1:]:
            inside[level] |= inside[self.tree.parent[level]]
        return np.flatnonzero(inside & self.tree.is_leaf)

    def figure(self, value: Floats, answer: int) -> str:
        """The mean, the share of the class of interest or else that of the class predicted."""
        if not self.classes:
            return self.amount(float(value[0]))
        return percent(float(value[answer if self.positive is None else self.positive]))

    def amount(self, amount: float) -> str:
        """A mean, with the same decimals as the others: enough to tell them apart."""
        spread = self._spread
        if not 1e-4 < spread < 1e12 or abs(amount) >= 1e15:
            return amount_text(amount)
        decimals = max(0, 2 - math.floor(math.log10(spread)))
        return f"{round(amount, decimals) + 0.0:,.{decimals}f}"

    def rows(self, weight: float) -> float:
        """A weight, without the decimals that would only clutter."""
        return weight if weight < 1 else round(weight, 0 if weight >= 10 else 1)

    def rows_text(self, rows: float) -> str:
        return super().rows_text(self.rows(rows))

    def scored_text(self, total: float, counts: NodeCounts, nodes: Any, few: float = 0) -> str:
        """How the scored rows of some nodes did: `73/80 = 91%`, `291/292 >99%`, or else a mean or
        a weighted rate, with its rows.

        `total` is their hits, or their sum of y. Under `few` rows get no percentage.
        """
        rows = float(counts.rows[nodes].sum())
        if not rows:
            return NOTHING
        if not self.classes or counts.unweighted is not None:
            size = counted(self.rows(float(counts.real_rows[nodes].sum())), "row", self.lang)
            mean = percent(total / rows) if self.classes else self.amount(total / rows)
            return say("mean of", self.lang, mean=mean, rows=size)
        text = f"{weight_text(self.rows(total))}/{weight_text(self.rows(rows))}"
        if rows < few:
            return say("few", self.lang, text=text)
        share = percent(total / rows)
        return f"{text} {share}" if share[0] in "<>" else f"{text} = {share}"

    def class_in_full(self, code: int) -> str:
        """`left = 1` or `churn = yes`, where the class alone would not say what it is."""
        name = self.classes[code]
        vague = (
            len(name) < 2 or name.lstrip("-").replace(".", "").isdigit() or name.lower() in _VAGUE
        )
        return f"{self.target} = {name}" if vague and self.target else name

    def overall(self) -> str:
        """`All 3,000 rows: 16% leaves`; nothing for a hand-written tree."""
        if not self.tree.counted:
            return ""
        if not self.classes:
            what = self.rate_text(say("overall average", self.lang, mean=self.base))
        elif self.positive is None:
            what = counted(len(self.classes), "class", self.lang)
        else:
            what = self.named_rate(self.root, LONGEST_NAME)
        return say("all with", self.lang, rows=self.rows_text(self.root.rows), what=what)

    def figure_heading(self, brief: Callable[[str], str]) -> str:
        """The heading for a rate of the class of interest, or a mean. `brief` shortens its name."""
        if self.positive is None:
            return say("average of", self.lang, name=brief(self.target))
        return say("rate of", self.lang, name=brief(self.class_in_full(self.positive)))

    def named_rate(self, drawn: DrawnNode, width: float) -> str:
        """`left = 1: 16%`, for the class of interest. Its name is cut to `width`."""
        assert self.positive is not None
        name = shorten(self.class_in_full(self.positive), width, SMALLEST)
        share = self.rate_text(self.figure(drawn.value, drawn.answer))
        return say("share", self.lang, share=share, name=name)

    @property
    def base(self) -> str:
        return self.figure(self.root.value, self.root.answer)

    @cached_property
    def _spread(self) -> float:
        """How far the usual means lie apart. A few wild ones must not coarsen the rest."""
        means = self.tree.observed.value[:, 0]
        low, high = np.percentile(means, [10, 90], method="nearest")
        return float(high - low or np.ptp(means))

    def _drawn(self, node: int, condition: Condition | None) -> DrawnNode:
        tree = self.tree
        role = Role.TEST if tree.children(node) else Role.LEAF
        rows, leaves = float(tree.observed.rows[node]), int(self.leaves[node])
        value, answer = tree.observed.value[node], tree.predicted_class.item(node)
        return DrawnNode(
            role, node, condition, (node,), rows, value, leaves, answer, self.prediction(node)
        )

    def _children(self, node: int, most: int | None = None) -> list[DrawnNode]:
        """A test's branches. Beyond `most`, the lightest become one."""
        children = self._branches(node)
        if most is None or len(children) <= most:
            return children
        ranked = sorted(range(len(children)), key=lambda at: -children[at].rows)
        rest = [children[at] for at in ranked[most - 1 :]]
        members = [member for drawn in rest for member in drawn.members]
        tree, real, among = self.tree, self.tree.observed, members or [node]
        blend = _average(tree.value[among], tree.weight[among])
        answer = int(tree.blended_class(blend))
        merged = DrawnNode(
            Role.REST,
            node,
            _either([drawn.condition for drawn in rest if drawn.condition]),
            tuple(members),
            sum(drawn.rows for drawn in rest),
            _average(real.value[among], real.weight[among]),
            sum(drawn.leaves for drawn in rest),
            answer,
            self.classes[answer] if self.classes else self.amount(float(blend[0])),
        )
        return [*(children[at] for at in sorted(ranked[: most - 1])), merged]

    def _all_branches(self, node: int) -> list[DrawnNode]:
        found = branches(self.tree, node, with_empty=True)
        children = [self._drawn(one.node, one.condition) for one in found if not one.empty]
        if empty := [branch.condition for branch in found if branch.empty]:
            test = self._drawn(node, _either(empty))
            children.append(replace(test, role=Role.EMPTY, members=(), rows=0.0, leaves=len(empty)))
        return children

    def _condition_lines(self, drawn: DrawnNode, width: float, most: int) -> list[str]:
        """A branch's condition, wrapped. A list of over `most` categories ends in a count."""
        if drawn.condition is None:
            return wrap_words(say("all rows", self.lang), width, SIZE)
        name = self.columns[drawn.condition.feature]
        most = 3 if drawn.role is Role.REST else most
        while True:
            text = condition_text(
                drawn.condition, self.lang, name=_STAND_IN, most=most, symbols=True
            )
            if most <= 1 or text_width(text, SIZE) <= 2 * LONGEST_NAME:
                break
            most //= 2
        before, _, after = text.partition(_STAND_IN)
        # One endless value loses its middle: the end may say "or blank".
        after = after.strip()
        head, tail = before + name, shorten(after[:-30], 2 * LONGEST_NAME, SIZE) + after[-30:]
        # A long condition takes more width rather than grow into a tower of single words.
        width = max(width, min(text_width(head + tail, SIZE) / 3.3, WIDEST_FORCED))
        whole = wrap_words(f"{head} {tail}", width, SIZE)
        if len(whole) == 1:
            return whole
        parted = wrap_words(head, width, SIZE) + wrap_words(tail, width, SIZE)
        return parted if len(parted) <= len(whole) else whole


def percent(share: float) -> str:
    """A whole percentage that reads 0% or 100% only for none or all."""
    if 1e-9 < share < 0.00995:
        return f"{share:.1%}" if share >= 0.0005 else "<0.1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{abs(share):.0%}"


def widest(lines: list[str], size: float = SIZE) -> float:
    return max((text_width(line, size) for line in lines), default=0.0)


def _limited(name: str) -> str:
    return shorten(name, LONGEST_NAME, SMALLEST)


def _average(values: Floats, weights: Floats) -> Floats:
    return np.asarray(np.average(values, 0, weights if weights.any() else None))


def _either(conditions: list[Condition]) -> Condition:
    """Several branches of one multiway test, as one."""
    codes = frozenset().union(*(each.codes or () for each in conditions if not each.negated))
    blank = float(any(each.blank == 1 for each in conditions))
    for each in conditions:
        if each.negated:
            return replace(each, codes=(each.codes or frozenset()) - codes, blank=blank)
    return Condition(conditions[0].feature, conditions[0].column, codes=codes, blank=blank)
