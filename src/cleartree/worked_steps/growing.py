"""The growth of a tree in words: the method, and then each node."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from cleartree.text import Wording, amount_text, counted, plain, say, series, weight_text
from cleartree.tree.condition import Condition
from cleartree.worked_steps.blocks import (
    Bullets,
    Element,
    Equation,
    Equations,
    Heading,
    Paragraph,
    RowGroup,
    TableElement,
)
from cleartree.worked_steps.facts import Candidate, Group, Step, Working
from cleartree.worked_steps.formulas import MOST_TERMS, Formulas, fraction

MOST_CLASS_COLUMNS = 8
MOST_CATEGORIES = 6


class GrowthWriter:
    """Writes the blocks on how a tree grew."""

    def __init__(self, working: Working, wording: Wording) -> None:
        self._working, self._wording = working, wording
        self._classes, self._lang = wording.classes, wording.lang
        self._names = [plain(name) for name in wording.columns]
        self._measure, self._c45 = working.measure, working.model.algorithm == "c45"
        self._weighted = wording.has_weights

    def method(self) -> Iterator[Element]:
        working = self._working
        algorithm = working.model.algorithm
        tests = [test for step in working.steps for test in step.candidates]
        method = self._say(f"method: {self._measure if algorithm == 'cart' else algorithm}")
        yield self._sentences([method, self._say("on rounding")])
        if self._weighted:
            yield Paragraph(self._say("on weights"))
        if working.parameters.get("lookahead"):
            yield Paragraph(self._say("on lookahead" if working.model.searched else "greedy kept"))
        if any(test.cuts for test in tests):
            yield Paragraph(self._say("on cuts"))
        if any(test.blank for test in tests) or any(step.has_shares for step in working.steps):
            yield Paragraph(self._say("on blanks"))
        if (shown := len(working.steps)) < working.grown_nodes:
            yield Paragraph(self._say("part shown", shown=shown, count=working.grown_nodes))

    def node(self, step: Step) -> Iterator[Element]:
        path = self._say("and").join(map(self._condition, step.path))
        title = self._say("node", number=step.number, path=path or self._say("all rows"))
        yield Heading(title, 2 if step.candidates else 3)
        ending = [self._say(step.fate.kind, **step.fate.facts)] if step.fate else []
        if not step.candidates:
            why = list(self._unusable(step)) if "no test" in step.unusable else []
            yield self._sentences([self._rows(step.rows), *why, *self._leaf(step), *ending])
            return
        formulas = Formulas(step, self._measure)
        yield Paragraph(self._rows(step.rows))
        yield Equations([Equation(self._say(self._measure), formulas.impurity(step.rows))])
        yield self._table(step, formulas)
        lines = [line for test in step.candidates for line in self._gain(test, step, formulas)]
        yield Equations(lines)
        if step.average_gain is not None:
            yield Equations(
                [Equation(self._say("average gain"), formulas.average(step.average_gain))]
            )
            yield Equations(
                [line for test in step.candidates for line in self._ratio(test, formulas)]
            )
        if remarks := list(self._unusable(step)):
            yield self._sentences(remarks)
        if step.winner is None:
            yield self._sentences(self._leaf(step), strong=True)
        else:
            yield self._sentences(self._verdict(step, step.winner, formulas), strong=True)
            yield Bullets(list(self._branches(step, step.winner)))
        if ending:
            yield self._sentences(ending)

    def _rows(self, rows: Group) -> str:
        if not self._classes:
            return self._say("with mean", rows=rows.weight, mean=amount_text(rows.value[0]))
        present = [pair for pair in zip(self._classes, rows.value, strict=True) if pair[1]]
        if len(present) == 1:
            return self._say("one class", rows=rows.weight, name=present[0][0])
        counts = [self._say("count", name=name, count=weight_text(n)) for name, n in present]
        return self._say("counts", rows=rows.weight, counts=self._listed(counts))

    def _table(self, step: Step, formulas: Formulas) -> TableElement:
        """Each test's branches, with its scores beside the first."""
        shown = [at for at, count in enumerate(step.rows.value) if count or not self._classes]
        shown = shown if len(shown) <= MOST_CLASS_COLUMNS else []
        if self._measure != "entropy":
            scores = [f"after: {self._measure}", "fall"]
        else:
            scores = ["gain", "split info", "ratio"] if self._c45 else ["gain"]
        header = [
            self._say("branch"),
            self._say("heading: weighted rows" if self._weighted else "heading: rows"),
        ]
        header += [
            self._classes[at] if self._classes else self._say("heading: mean") for at in shown
        ]
        header += [*map(self._say, (self._measure, *scores)), ""]
        text = weight_text if self._classes else amount_text

        def row(name: str, group: Group, impurity: str) -> list[str]:
            counts = [text(group.value[at]) for at in shown]
            return [name, weight_text(group.weight), *counts, impurity]

        bands = []
        for test in step.candidates:
            rows = [
                row(self._condition(condition), group, formulas.number(group.impurity))
                for condition, group in zip(
                    test.conditions, test.branches[:MOST_TERMS], strict=False
                )
            ]
            if (more := len(test.branches) - MOST_TERMS) > 0:
                rows.append([self._say("more branches", count=more)])
            if test.blank:
                blank = self._say("missing", name=self._names[test.feature])
                rows.append(row(blank, test.blank, ""))
            rows[0] += [*self._scores(test, formulas), test.standing and self._say(test.standing)]
            padded = [cells + [""] * (len(header) - len(cells)) for cells in rows]
            bands.append(RowGroup(padded, test.standing == "chosen"))
        return TableElement(header, bands, (0, len(header) - 1))

    def _scores(self, test: Candidate, formulas: Formulas) -> list[str]:
        if self._measure != "entropy":
            return [formulas.merit(test), formulas.fall(test)]
        if not self._c45:
            return [formulas.number(test.score)]
        if test.standing == "out":
            return [formulas.number(test.score), "", ""]
        return [formulas.number(amount) for amount in (test.score, test.split_info, test.ratio)]

    def _gain(self, test: Candidate, step: Step, formulas: Formulas) -> Iterator[Equation]:
        if test.blank:
            known = self._say("known", name=self._names[test.feature])
            yield Equation(f"{self._say('entropy')}({known})", formulas.impurity(test.known))
        # Lookahead's test may stand beside the best one on the same column.
        own = (
            self._condition(test.conditions[0]) if test is step.winner and step.passed_over else ""
        )
        if self._measure == "entropy":
            yield self._equation("gain", test, formulas.gain(test), own)
        else:
            yield self._equation(f"after: {self._measure}", test, formulas.after(test), own)

    def _ratio(self, test: Candidate, formulas: Formulas) -> Iterator[Equation]:
        if test.standing not in ("out", "below average"):
            yield self._equation("split info", test, formulas.split_info(test))
            yield self._equation("ratio", test, formulas.ratio(test))

    def _equation(self, phrase: str, test: Candidate, text: str, label: str = "") -> Equation:
        name = f"{self._say(phrase)}({label or self._names[test.feature]})"
        decides = phrase == "ratio" or not self._c45
        return Equation(name, text, decides and test.standing == "chosen")

    def _unusable(self, step: Step) -> Iterator[str]:
        groups = dict(step.unusable)
        # Where the heading already names a column's one value, there is no need to say so.
        named = {one.feature for one in step.path if len(one.codes or ()) == 1 and not one.negated}
        groups["one value"] = [at for at in groups.get("one value", []) if at not in named]
        if self._c45:
            groups["no test: c45"] = groups.pop("no test", [])
            groups["not averaged"] = [t.feature for t in step.candidates if t.many_valued]
        groups["by chance"] = [t.feature for t in step.candidates if t.standing == "discounted"]
        for phrase, features in groups.items():
            if features:
                yield self._say(phrase, names=self._listed([self._names[at] for at in features]))

    def _verdict(self, step: Step, winner: Candidate, formulas: Formulas) -> Iterator[str]:
        if greedy := step.passed_over:
            yield self._say(
                "win: lookahead",
                test=self._condition(winner.conditions[0]),
                score=formulas.merit(winner),
                greedy=self._condition(greedy.conditions[0]),
                best=formulas.merit(greedy),
            )
            return
        rule = "c45" if self._c45 else self._measure
        if any(test.standing == "discounted" for test in step.candidates):
            rule = "discounted"
        yield self._say(
            f"win: {rule}", name=self._names[winner.feature], score=formulas.merit(winner)
        )
        if tied := [self._names[t.feature] for t in step.candidates if t.standing == "tied"]:
            yield self._say("tie", names=self._listed(tied))

    def _branches(self, step: Step, winner: Candidate) -> Iterator[str]:
        groups = iter(winner.branches)
        for condition, number in step.branches[:MOST_TERMS]:
            test = self._condition(condition)
            if number is None:
                yield self._say("empty", test=test, answer=self._answer(step))
                continue
            text = self._say("leads to", test=test, number=number)
            if winner.blank:
                share = fraction(next(groups).weight, winner.known.weight)
                text = self._say("aside", text=text, aside=self._say("takes share", share=share))
            yield text
        if (more := len(step.branches) - MOST_TERMS) > 0:
            yield self._say("more branches", count=more)

    def _leaf(self, step: Step) -> Iterator[str]:
        assert step.stop is not None
        yield self._say(step.stop.kind, **step.stop.facts)
        yield self._say("leaf", answer=self._answer(step))
        if sum(math.isclose(count, max(step.rows.value)) for count in step.rows.value) > 1:
            yield self._say("class tie")

    def _answer(self, step: Step) -> str:
        return self._classes[int(step.answer)] if self._classes else amount_text(step.answer)

    def _condition(self, condition: Condition) -> str:
        return self._wording.condition(condition, MOST_CATEGORIES)

    def _listed(self, items: list[str]) -> str:
        return series(items[:MOST_TERMS], self._lang, len(items))

    def _sentences(self, sentences: Iterable[str], *, strong: bool = False) -> Paragraph:
        return Paragraph(self._say("space").join(sentences), strong)

    def _say(self, phrase: str, **parts: Any) -> str:
        # The limit in "stop: few whole" counts rows, whatever they weigh.
        weighted = self._weighted and phrase != "stop: few whole"
        if "rows" in parts:
            parts["rows"] = counted(
                parts["rows"], "weighted row" if weighted else "row", self._lang
            )
        return say(phrase, self._lang, **parts)
