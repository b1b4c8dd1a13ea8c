"""The path of a row through a tree, in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from heapq import heappop, heappush

from cleartree.text import Wording, plain, say, share_text
from cleartree.text.conditions import named_codes
from cleartree.text.values import value_text
from cleartree.tree.condition import Branch, Condition, branches
from cleartree.tree.nodes import SPREAD
from cleartree.tree.schema import UNSEEN, Kind

MOST_PARTS = 4
"""The leaves named for a spread row, which can reach every leaf of the tree."""
MOST_CATEGORIES = 8
"""A step names the row's own category in place of a longer list."""
_STOPPED = -1


@dataclass(slots=True, order=True)
class _PathStep:
    text: str
    node: int
    """Where it leads, or `_STOPPED`."""
    share: float = 1.0
    """The part of a blank that comes this way."""
    others: Sequence["_PathStep"] = ()
    """The lighter branches that also take a part of the row, heaviest first."""
    cause: str = ""
    """Why the row is spread, if it is."""


_Cut = tuple[Condition, _PathStep, _PathStep]
"""The condition of a threshold's low branch, and the step along each branch."""


class Paths:
    """Puts rows' paths in words. Each test is worded once, when a row first reaches it."""

    def __init__(self, wording: Wording) -> None:
        tree = wording.tree
        self._wording, self._lang, self._then = wording, wording.lang, say("then", wording.lang)
        self.features = sorted(tree.features_used)
        """The columns of the rows that `text` takes."""
        places = {feature: place for place, feature in enumerate(self.features)}
        self._places = [places.get(feature) for feature in tree.feature.tolist()]
        self._columns = [tree.schema.columns[at] for at in self.features]
        self._branches = cache(lambda node: branches(tree, node))
        self._named = cache(self._branches_by_category)
        self._cuts: list[list[_Cut | None]] = [[None] * len(tree.nodes) for _ in (False, True)]
        """The thresholds worded so far, by `exact` and then by node."""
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
    ) -> tuple[int, _PathStep | None]:
        """Add the steps down to the node where the row ends or is spread; then that spread."""
        places, columns, cuts = self._places, self._columns, self._cuts
        while (place := places[node]) is not None:
            value, column = row[place], columns[place]
            if value != value:
                step = self._blank_step(node, "is blank")
            elif column.categories:
                step = self._category_step(node, value)
            else:
                # Of 0.1, the words for whole numbers, "x <= 0", would be false.
                exact = column.whole and value % 1 > 0
                condition, low, high = cuts[exact][node] or self._cut(node, exact)
                step = low if condition.takes(value) else high
            if step.cause:
                return node, step
            steps.append(step.text)
            if step.node == _STOPPED:
                break
            node = step.node
        return node, None

    def _parts(self, row: Sequence[float], spread: _PathStep) -> list[str]:
        """Where a spread row ends. Each part starts at the heaviest branch not yet followed."""
        waiting: list[tuple[float, _PathStep, list[str]]]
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
        wording, lang = self._wording, self._lang
        aside = say("segment number", lang, number=wording.numbers.item(node))
        if wording.tree.counted:
            aside = say("with segment", lang, rows=wording.support(node), segment=aside)
        return say("aside", lang, text=wording.prediction(node), aside=aside)

    def _cut(self, node: int, exact: bool) -> _Cut:
        low, high = self._branches(node)
        cut = low.condition, self._step(low, exact=exact), self._step(high, exact=exact)
        self._cuts[exact][node] = cut
        return cut

    def _word_category(self, node: int, code: float) -> _PathStep:
        column, name = self._branches(node)[0].condition.column, self._name(node)
        if column.kind is Kind.ORDERED:
            if code == UNSEEN:
                return self._blank_step(node, "outside the order")
            condition, low, high = self._cuts[False][node] or self._cut(node, False)
            return low if condition.takes(code) else high
        if code != UNSEEN:
            cause = f"{name} = {value_text(column, code)}"
        else:
            cause = say("is unseen", self._lang, name=name)
        taken = self._named(node).get(code) or self._named(node).get(None)
        if taken is None:
            return _PathStep(say("stops", self._lang, cause=cause), _STOPPED)
        if taken.condition.takes_every_value:
            return self._step(taken)
        listed, negated = named_codes(taken.condition)
        if code == UNSEEN or not (negated or code in (listed or ())):
            return self._step(taken, "goes with", cause)
        long = len(listed or ()) > MOST_CATEGORIES
        return _PathStep(cause, taken.node) if long else self._step(taken)

    def _branches_by_category(self, node: int) -> dict[float | None, Branch]:
        """The branch that names each code; under None, the one that takes the rest."""
        return {
            code: way
            for way in self._branches(node)
            for code in ([None] if way.condition.negated else way.condition.codes or ())
        }

    def _word_blank(self, node: int, why: str) -> _PathStep:
        cause = say(why, self._lang, name=self._name(node))
        taken = [way for way in self._branches(node) if way.condition.blank > 0]
        if not taken:
            return _PathStep(say("stops", self._lang, cause=cause), _STOPPED)
        if self._wording.tree.nodes["missing"][node] != SPREAD:
            if taken[0].condition.takes_no_value:
                return _PathStep(cause, taken[0].node)
            return self._step(taken[0], "goes with", cause)
        # One more than can be named is kept, to show that there is a rest.
        ways = sorted(taken, key=lambda way: -way.condition.blank)[: MOST_PARTS + 1]
        heaviest, *others = (self._step(way, "taken as", cause) for way in ways)
        heaviest.others, heaviest.cause = others, cause
        return heaviest

    def _name(self, node: int) -> str:
        return plain(self._wording.columns[self._wording.tree.feature.item(node)])

    def _step(
        self, branch: Branch, key: str = "", cause: str = "", exact: bool = False
    ) -> _PathStep:
        """What a branch asks of a known value; inside the phrase `key`, if there is a `cause`."""
        condition = branch.condition
        known = replace(condition, blank=0.0) if condition.blank == 1 else condition
        test = self._wording.condition(known, MOST_CATEGORIES, exact=exact)
        text = say(key, self._lang, cause=cause, test=test) if cause else test
        return _PathStep(text, branch.node, condition.blank)
