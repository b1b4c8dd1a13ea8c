"""The colours of every picture and page. No meaning rests on telling red from green."""

from copy import copy

import numpy as np

from cleartree.tree.tree import Floats, Tree

INK = "#1d2329"
MUTED = "#5f6b76"
LINE = "#b4bcc4"
TRACK = "#e7eaed"
PAPER = "#ffffff"
HIGH = "#c8442b"
"""Above the base rate, or the overall mean."""
LOW = "#4f7ea8"
"""Below it."""

# Okabe and Ito's set for colour-blind readers, less black and yellow, and two of Paul Tol's.
CLASSES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#882255")
OTHER_CLASSES = "#7d8893"


def mix(start: str, end: str, part: float) -> str:
    """The colour `part` of the way from `start` to `end`."""
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * part) for a, b in pairs).hex()


class Palette:
    """Colours for the rows of `Observed.value`.

    With a class of interest, and for regression, a colour says how far a node lies above or below
    the root. Otherwise it names the node's `answer`, and says how much of the node is that class.
    """

    def __init__(self, tree: Tree, positive: int | None) -> None:
        self._numeric = numeric = tree.schema.classes is None
        # A hand-written tree has no base rate to set its leaves against.
        self.measure = 0 if numeric else positive if tree.counted else None
        """Which part of a value is set against the root's; None if colours name classes."""
        real = tree.observed.value
        values = real[:, self.measure or 0]
        self.base = float(values[0])
        self.lowest = float(values.min()) if numeric else 0.0
        self.highest = float(values.max()) if numeric else 1.0
        self.of_class = [OTHER_CLASSES] * real.shape[1]
        commonest = np.argsort(-real[0], kind="stable")[: len(CLASSES)]
        for code, colour in zip(sorted(commonest), CLASSES, strict=False):
            self.of_class[code] = colour

    def scaled_to(self, values: list[Floats]) -> "Palette":
        """For regression, a copy whose scale ends at the extremes of the values that are shown."""
        scaled = copy(self)
        if self._numeric:
            means = [self.base, *(value[0] for value in values)]
            scaled.lowest, scaled.highest = min(means), max(means)
        return scaled

    def hue(self, value: Floats, answer: int) -> str:
        if self.measure is None:
            return self.of_class[answer]
        return HIGH if value[self.measure] > self.base else LOW

    def strength(self, value: Floats, answer: int) -> float:
        """From 0, at the base rate or an even mix of classes, to 1."""
        if self.measure is None:
            return float(value[answer])
        gap = value[self.measure] - self.base
        room = (self.highest if gap > 0 else self.lowest) - self.base
        return min(float(gap / room), 1.0) if room else 0.0

    def fill(self, value: Floats, answer: int) -> str:
        """A tint on which `INK` can be read."""
        return mix(PAPER, self.hue(value, answer), 0.05 + 0.33 * self.strength(value, answer))

    def stroke(self, value: Floats, answer: int) -> str:
        """For a branch: grey, unless it leads to more than the base rate or to mostly one class."""
        hue, strength = self.hue(value, answer), self.strength(value, answer)
        if self.measure is None:
            return mix(LINE, hue, max(2 * strength - 1, 0.0))
        if hue == HIGH:
            return mix(LINE, HIGH, min(1.6 * strength, 1.0))
        return mix(LINE, LOW, 0.3 * strength)
