"""A tree as a picture speaks of it: its branches, names, figures and colours."""

import math
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cleartree.plot.colours import Palette
from cleartree.plot.font import SMALLEST, shorten, text_width, wrap_words
from cleartree.text import (
    Names,
    amount_text,
    check_language,
    class_labels,
    column_names,
    condition_text,
    counted,
    label_text,
    positive_class,
    say,
)
from cleartree.text.answers import rate_text, rows_text
from cleartree.tree.categories import worded_branches
from cleartree.tree.condition import Condition
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.segments import segment_numbers
from cleartree.tree.tree import Floats, Ints, top_class

SIZE = 8.5
"""Of a picture's main text."""
LONGEST_NAME = 900.0
"""Points of text, about 220 letters. A longer name or value is no longer a label."""
MOST_CATEGORIES = 20
WIDEST_FORCED = 140.0
_VAGUE = {"yes", "no", "true", "false"}
_STAND_IN = "\ue000"


class Role(Enum):
    LEAF = auto()
    TEST = auto()
    EMPTY = auto()
    """All the empty branches of one test."""
    REST = auto()
    """The lightest branches of a test that has too many to show."""


class Twig(NamedTuple):
    """A branch as drawn, with what it leads to."""

    role: Role
    node: int
    """Where it leads; for `EMPTY` and `REST`, the test that it leaves."""
    condition: Condition | None
    members: tuple[int, ...]
    """The nodes whose rows it holds."""
    rows: float
    value: Floats
    """The class shares or the mean of those rows."""
    predicted: Floats
    """The same as the tree holds them, which weights and constraints may have moved."""
    leaves: int

    @property
    def answer(self) -> int:
        """The class predicted; 0 for regression."""
        return int(top_class(self.predicted))


class Subject:
    """What both layouts need to know of a model, worked out once."""

    def __init__(
        self,
        model: Model | Fitted,
        *,
        class_names: Names = None,
        feature_names: Names = None,
        positive: Any = None,
        lang: str = "en",
    ) -> None:
        check_language(lang)
        self.model = model = model_of(model)
        self.tree = tree = model.tree
        self.lang = lang
        labels = class_labels(model, class_names)
        self.classes = [_limited(label_text(label)) for label in labels]
        self.columns = [_limited(name) for name in column_names(tree.schema, feature_names)]
        self.target = _limited(tree.schema.target or "")
        if class_names is not None and isinstance(positive, str) and positive in labels:
            positive = (tree.schema.classes or ())[labels.index(positive)]
        self.positive = positive_class(model, positive)
        self.numbers = segment_numbers(tree, positive_class(model, positive))
        # A hand-written tree has no base rate to set its leaves against.
        self.palette = Palette(tree, self.positive if tree.counted else None)
        self.leaves = tree.leaves_below()
        self.root = self._twig(0, None)
        self._twigs: dict[int, list[Twig]] = {}
        self._lines: dict[tuple[Any, ...], list[str]] = {}

    def twigs(self, node: int, most: int | None = None) -> list[Twig]:
        """A test's branches. Beyond `most`, the lightest become one."""
        if node not in self._twigs:
            self._twigs[node] = self._all_twigs(node)
        twigs = self._twigs[node]
        if most is None or len(twigs) <= most:
            return twigs
        ranked = sorted(range(len(twigs)), key=lambda at: -twigs[at].rows)
        rest = [twigs[at] for at in ranked[most - 1 :]]
        members = [member for twig in rest for member in twig.members]
        tree, real, among = self.tree, self.tree.observed, members or [node]
        merged = Twig(
            Role.REST,
            node,
            _either([twig.condition for twig in rest if twig.condition]),
            tuple(members),
            sum(twig.rows for twig in rest),
            _average(real.value[among], real.weight[among]),
            _average(tree.value[among], tree.weight[among]),
            sum(twig.leaves for twig in rest),
        )
        return [*(twigs[at] for at in sorted(ranked[: most - 1])), merged]

    def condition_lines(self, twig: Twig, width: float, most: int = MOST_CATEGORIES) -> list[str]:
        """A branch's condition, wrapped. A list of over `most` categories ends in a count."""
        key = (twig.role, twig.node, twig.leaves, width, most)
        if key not in self._lines:
            self._lines[key] = self._wrapped(twig, width, 3 if twig.role is Role.REST else most)
        return self._lines[key]

    def answer(self, twig: Twig) -> str:
        """What is predicted there."""
        if self.classes:
            return self.classes[twig.answer]
        return self.amount(float(twig.predicted[0]))

    def leaves_under(self, twig: Twig) -> Ints:
        inside = np.zeros(len(self.tree.nodes), bool)
        inside[list(twig.members)] = True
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

    def rows_text(self, twig: Twig) -> str:
        return rows_text(self.tree, self.rows(twig.rows), self.lang)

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
            what = rate_text(
                self.tree, say("overall average", self.lang, mean=self.base), self.lang
            )
        elif self.positive is None:
            what = counted(len(self.classes), "class", self.lang)
        else:
            what = self.named_rate(self.root, LONGEST_NAME)
        return say("all with", self.lang, rows=self.rows_text(self.root), what=what)

    def named_rate(self, twig: Twig, width: float) -> str:
        """`left = 1: 16%`, for the class of interest. Its name is cut to `width`."""
        assert self.positive is not None
        name = shorten(self.class_in_full(self.positive), width, SMALLEST)
        share = rate_text(self.tree, self.figure(twig.value, twig.answer), self.lang)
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

    def _twig(self, node: int, condition: Condition | None) -> Twig:
        tree = self.tree
        role = Role.TEST if tree.children(node) else Role.LEAF
        rows, leaves = float(tree.observed.rows[node]), int(self.leaves[node])
        values = tree.observed.value[node], tree.value[node]
        return Twig(role, node, condition, (node,), rows, *values, leaves)

    def _all_twigs(self, node: int) -> list[Twig]:
        found = worded_branches(self.tree, node, with_empty=True)
        twigs = [self._twig(branch.node, branch.condition) for branch in found if not branch.empty]
        if empty := [branch.condition for branch in found if branch.empty]:
            values = self.tree.observed.value[node], self.tree.value[node]
            twigs.append(Twig(Role.EMPTY, node, _either(empty), (), 0.0, *values, len(empty)))
        return twigs

    def _wrapped(self, twig: Twig, width: float, most: int) -> list[str]:
        if twig.condition is None:
            return wrap_words(say("all rows", self.lang), width, SIZE)
        name = self.columns[twig.condition.feature]
        text = condition_text(twig.condition, self.lang, name=_STAND_IN, most=most)
        while most > 1 and text_width(text, SIZE) > 2 * LONGEST_NAME:
            most //= 2
            text = condition_text(twig.condition, self.lang, name=_STAND_IN, most=most)
        before, _, after = text.partition(_STAND_IN)
        for sign, symbol in ((" <= ", " ≤ "), (" >= ", " ≥ "), (" != ", " ≠ ")):
            # Only the operator: the same marks in a user's value stay as they were typed.
            before = before.removesuffix(sign) + symbol if before.endswith(sign) else before
            after = symbol + after.removeprefix(sign) if after.startswith(sign) else after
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


def fraction(part: str, whole: str, share: float) -> str:
    """`73/80 = 91%`, or `291/292 >99%`."""
    text = percent(share)
    return f"{part}/{whole} {'' if text[0] in '<>' else '= '}{text}"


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
