"""The arithmetic of one node, written out. Results are the learner's, never worked out here."""

import math
from collections.abc import Sequence

from cleartree.text import amount_text, weight_text
from cleartree.worked_steps.facts import Candidate, Group, Step

MOST_TERMS = 12
_MOST_DECIMALS = 12
_NOISE = 1e-14
"""A fall of less than this share of the impurity is an error of rounding."""


class Formulas:
    """Each method gives one formula with its numbers filled in, as in `0.971/1.522 = 0.638`."""

    def __init__(self, step: Step, measure: str) -> None:
        self._step, self._measure, self._decimals = step, measure, 3
        # Three decimals, as in the textbooks, unless a loser would then look like the winner.
        if winner := step.winner:
            rivals = [test for test in step.candidates if test.standing == ""]
            if greedy := step.passed_over:
                rivals = [] if math.isclose(greedy.score, winner.score) else [greedy]
            while self._decimals < _MOST_DECIMALS and self.merit(winner) in map(self.merit, rivals):
                self._decimals += 1

    def number(self, amount: float) -> str:
        if self._measure == "mse":
            return amount_text(amount, self._decimals + 2)
        return f"{round(amount, self._decimals) + 0.0:.{self._decimals}f}"

    def merit(self, test: Candidate) -> str:
        """The number by which a test is ranked."""
        if self._measure != "entropy":
            return self.number(test.after)
        return self.number(test.ratio if test.split_info else test.score)

    def fall(self, test: Candidate) -> str:
        return self.number(test.gain if test.gain > _NOISE * test.known.impurity else 0.0)

    def impurity(self, rows: Group) -> str:
        result = self.number(rows.impurity)
        if self._measure == "mse":
            return f"{self.number(rows.impurity * rows.weight)}/{_count(rows.weight)} = {result}"
        if self._measure == "entropy":
            return f"{_entropy(rows.value, rows.weight)} = {result}"
        squares = [f"({fraction(part, rows.weight)})²" for part in rows.value if part]
        return f"1 - {_joined(squares, ' - ')} = {result}"

    def after(self, test: Candidate) -> str:
        return f"{self._weighted(test)} = {self.merit(test)}"

    def gain(self, test: Candidate) -> str:
        weight = self._step.rows.weight
        text = f"{self.number(test.known.impurity)} - ({self._weighted(test)})"
        if test.blank:
            text = f"{fraction(test.known.weight, weight)} × ({text})"
        if test.cuts:
            text += f" - log2({test.cuts})/{_count(weight)}"
            text += f" = {self.number(test.gain)} - {self.number(test.gain - test.score)}"
        return f"{text} = {self.number(test.score)}"

    def split_info(self, test: Candidate) -> str:
        parts = [group.weight for group in (*test.branches, test.blank) if group]
        return f"{_entropy(parts, self._step.rows.weight)} = {self.number(test.split_info)}"

    def ratio(self, test: Candidate) -> str:
        return f"{self.number(test.score)}/{self.number(test.split_info)} = {self.merit(test)}"

    def average(self, average: float) -> str:
        gains = [self.number(gain) for gain in self._step.averaged]
        if len(gains) == 1:
            return gains[0]
        return f"({_joined(gains, ' + ')}) / {len(gains)} = {self.number(average)}"

    def _weighted(self, test: Candidate) -> str:
        terms = [
            f"{fraction(branch.weight, test.known.weight)} × {self.number(branch.impurity)}"
            for branch in test.branches[: MOST_TERMS + 1]
        ]
        return _joined(terms, " + ")


def fraction(part: float, whole: float) -> str:
    return f"{_count(part)}/{_count(whole)}"


def _count(weight: float) -> str:
    return weight_text(weight).replace(",", "")


def _entropy(parts: Sequence[float], whole: float) -> str:
    shares = [fraction(part, whole) for part in parts if part]
    return "-" + _joined([f"{share} log2({share})" for share in shares], " - ")


def _joined(terms: list[str], sign: str) -> str:
    return sign.join(terms if len(terms) <= MOST_TERMS else [*terms[:MOST_TERMS], "..."])
