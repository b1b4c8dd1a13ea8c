"""The path of a row through a tree, in words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

from cleartree.text import condition_text, plain, say, share_text, value_text
from cleartree.text.answers import prediction_text, support_text
from cleartree.text.conditions import named_codes
from cleartree.tree.categories import worded_branches
from cleartree.tree.condition import Branch
from cleartree.tree.nodes import SPREAD
from cleartree.tree.schema import UNSEEN, Kind
from cleartree.tree.tree import Ints, Tree

MOST_PARTS = 4
"""The leaves named for a spread row, which can reach every leaf of the tree."""
MOST_CATEGORIES = 8
"""A step names the row's own category in place of a longer list."""
_STOPPED = -1


class _Step(NamedTuple):
    text: str
    node: int
    """Where it leads, or `_STOPPED`."""
    share: float = 1.0
    others: tuple["_Step", ...] = ()
    """The lighter branches that also take a part of the row, heaviest first."""
    cause: str = ""
    """Why the row is spread, if it is."""


class Paths:
    """Puts rows' paths in words. Each test is worded once, when a row first reaches it."""

    def __init__(
        self, tree: Tree, names: list[str], classes: list[str], segments: Ints, lang: str
    ) -> None:
        self._tree, self._names, self._classes = tree, names, classes
        self._segments, self._lang, self._then = segments, lang, say("then", lang)
        self.features = sorted(tree.features_used)
        """The columns of the rows that `text` takes."""
        places = {feature: place for place, feature in enumerate(self.features)}
        self._places = [places.get(feature) for feature in tree.feature.tolist()]
        kinds = [tree.schema.columns[at].kind for at in self.features]
        self._nominal = [kind is Kind.NOMINAL for kind in kinds]
        self._ordered = [kind is Kind.ORDERED for kind in kinds]
        self._whole = [tree.schema.columns[at].whole for at in self.features]
        self._cuts: list[tuple[float, _Step, _Step] | None] = [None] * len(tree.nodes)
        self._branches = cache(lambda node: worded_branches(tree, node))
        self._exact_cut = cache(lambda node: self._cut(node, exact=True))
        self._named = cache(self._branches_by_category)
        self._category_step = cache(self._word_category)
        self._blank_step = cache(self._word_blank)
        self._answer = cache(self._word_answer)

    def text(self, row: Sequence[float]) -> tuple[str, bool]:
        """The path of an encoded row, and whether the row is spread.

        A value outside a column's order must be `UNSEEN`, so that it can be told from a blank.
        """
        steps: list[str] = []
        end, spread = self._follow(row, 0, steps)
        if spread is None:
            return self._line(steps, end), False
        parts = self._parts(row, spread)
        steps.append(say("spreads", self._lang, cause=spread.cause, parts=" + ".join(parts)))
        return self._then.join(steps), True

    def _follow(
        self, row: Sequence[float], node: int, steps: list[str]
    ) -> tuple[int, _Step | None]:
        """Add the steps down to the node where the row ends or is spread; then that spread."""
        places, cuts, nominal, ordered = self._places, self._cuts, self._nominal, self._ordered
        whole = self._whole
        while (place := places[node]) is not None:
            value = row[place]
            if value != value:
                step = self._blank_step(node, "is blank")
            elif nominal[place]:
                step = self._category_step(node, value)
            elif ordered[place] and value == UNSEEN:
                step = self._blank_step(node, "outside the order")
            elif whole[place] and value % 1:  # of 0.1, "x <= 0" would be false
                at_most, low, high = self._exact_cut(node)
                step = low if value <= at_most else high
            else:
                at_most, low, high = cuts[node] or self._word_cut(node)
                step = low if value <= at_most else high
            if step.cause:
                return node, step
            steps.append(step.text)
            if step.node == _STOPPED:
                break
            node = step.node
        return node, None

    def _parts(self, row: Sequence[float], spread: _Step) -> list[str]:
        """Where a spread row ends. Each part starts at the heaviest branch not yet followed."""
        waiting: list[tuple[float, _Step, list[str]]]
        waiting = [(-way.share, way, []) for way in (spread, *spread.others)]
        found: list[tuple[float, str]] = []
        while waiting and len(found) < MOST_PARTS:
            minus_share, first, before = heappop(waiting)
            steps = [*before, first.text]
            end, step = self._follow(row, first.node, steps)
            while step is not None:
                before = steps.copy()
                for other in step.others:
                    heappush(waiting, (minus_share * other.share, other, before))
                minus_share *= step.share
                steps.append(step.text)
                end, step = self._follow(row, step.node, steps)
            found.append((-minus_share, self._line(steps, end)))
        found.sort(key=lambda part: -part[0])
        parts = [f"{share_text(share)} [{line}]" for share, line in found]
        if waiting:
            rest = 1 - sum(share for share, _ in found)
            parts.append(say("other leaves", self._lang, share=share_text(rest)))
        return parts

    def _line(self, steps: list[str], end: int) -> str:
        return f"{self._then.join(steps) or say('all rows', self._lang)} -> {self._answer(end)}"

    def _word_answer(self, node: int) -> str:
        tree, lang = self._tree, self._lang
        aside = say("segment number", lang, number=self._segments.item(node))
        if tree.counted:
            aside = say("with segment", lang, rows=support_text(tree, node, lang), segment=aside)
        return say("aside", lang, text=prediction_text(tree, node, self._classes), aside=aside)

    def _word_cut(self, node: int) -> tuple[float, _Step, _Step]:
        cut = self._cuts[node] = self._cut(node, exact=False)
        return cut

    def _cut(self, node: int, *, exact: bool) -> tuple[float, _Step, _Step]:
        low, high = self._branches(node)
        steps = _Step(self._test(low, exact), low.node), _Step(self._test(high, exact), high.node)
        codes = low.condition.codes
        at_most = low.condition.at_most if codes is None else len(codes) - 1
        return at_most, *steps

    def _word_category(self, node: int, code: float) -> _Step:
        ways, lang, name = self._branches(node), self._lang, self._name(node)
        column = ways[0].condition.column
        if code != UNSEEN:
            cause = f"{name} = {value_text(column, code)}"
        else:
            cause = say("is unseen", lang, name=name)
        if len(ways) > 2:  # a search through 10,000 branches for each category would take a minute
            named = self._named(node)
            ways = named.get(code) or named.get(None, [])
        taken = next((way for way in ways if way.condition.share(code)), None)
        if taken is None:
            return _Step(say("stops", lang, cause=cause), _STOPPED)
        if taken.condition.takes_every_value:
            return _Step(self._test(taken), taken.node)
        named_there, negated = named_codes(taken.condition)
        if code == UNSEEN or not (negated or code in (named_there or ())):
            return _Step(say("goes with", lang, cause=cause, test=self._test(taken)), taken.node)
        long = len(named_there or ()) > MOST_CATEGORIES
        return _Step(cause if long else self._test(taken), taken.node)

    def _branches_by_category(self, node: int) -> dict[float | None, list[Branch]]:
        """The branch that names each code; under None, the one that takes the rest."""
        return {
            code: [way]
            for way in self._branches(node)
            for code in ([None] if way.condition.negated else way.condition.codes or ())
        }

    def _word_blank(self, node: int, why: str) -> _Step:
        lang, cause = self._lang, say(why, self._lang, name=self._name(node))
        taken = [way for way in self._branches(node) if way.condition.blank > 0]
        if not taken:
            return _Step(say("stops", lang, cause=cause), _STOPPED)
        if self._tree.nodes["missing"][node] != SPREAD:
            if not taken[0].condition.takes_no_value:
                cause = say("goes with", lang, cause=cause, test=self._test(taken[0]))
            return _Step(cause, taken[0].node)
        # One more than can be named is kept, to show that there is a rest.
        heaviest, *others = (
            _Step(
                say("taken as", lang, cause=cause, test=self._test(way)),
                way.node,
                way.condition.blank,
            )
            for way in sorted(taken, key=lambda way: -way.condition.blank)[: MOST_PARTS + 1]
        )
        return heaviest._replace(others=tuple(others), cause=cause)

    def _name(self, node: int) -> str:
        return plain(self._names[self._tree.feature.item(node)])

    def _test(self, branch: Branch, exact: bool = False) -> str:
        """What a branch asks of a known value."""
        known = branch.condition
        if known.blank == 1:
            known = replace(known, blank=0.0)
        name = self._names[known.feature]
        return condition_text(known, self._lang, name=name, most=MOST_CATEGORIES, exact=exact)
