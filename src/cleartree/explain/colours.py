"""The colours of every picture and page. No meaning rests on telling red from green."""

from copy import copy

import numpy as np

from cleartree.tree.tree import Floats, Tree, top_class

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
    """Colours for the rows of `Tree.value`.

    With a class of interest, and for regression, a colour says how far a node lies above or below
    the root. Otherwise it names the node's class, and says how pure the node is.
    """

    def __init__(self, tree: Tree, positive: int | None) -> None:
        self._numeric = numeric = tree.schema.classes is None
        self.measure = 0 if numeric else positive
        """Which part of a value is set against the root's; None if colours name classes."""
        values = tree.value[:, self.measure or 0]
        self.base = float(values[0])
        self.lowest = float(values.min()) if numeric else 0.0
        self.highest = float(values.max()) if numeric else 1.0
        self.of_class = [OTHER_CLASSES] * tree.value.shape[1]
        commonest = np.argsort(-tree.value[0], kind="stable")[: len(CLASSES)]
        for code, colour in zip(sorted(commonest), CLASSES, strict=False):
            self.of_class[code] = colour

    def scaled_to(self, values: list[Floats]) -> "Palette":
        """For regression, a copy whose scale ends at the extremes of the values that are shown."""
        scaled = copy(self)
        if self._numeric:
            means = [self.base, *(value[0] for value in values)]
            scaled.lowest, scaled.highest = min(means), max(means)
        return scaled

    def hue(self, value: Floats) -> str:
        if self.measure is None:
            return self.of_class[int(top_class(value))]
        return HIGH if value[self.measure] > self.base else LOW

    def strength(self, value: Floats) -> float:
        """From 0, at the base rate or an even mix of classes, to 1."""
        if self.measure is None:
            return float(value.max())
        gap = value[self.measure] - self.base
        room = (self.highest if gap > 0 else self.lowest) - self.base
        return min(float(gap / room), 1.0) if room else 0.0

    def fill(self, value: Floats) -> str:
        """A tint on which `INK` can be read."""
        return mix(PAPER, self.hue(value), 0.05 + 0.33 * self.strength(value))

    def stroke(self, value: Floats) -> str:
        """For a branch: grey, unless it leads to more than the base rate or to mostly one class."""
        strength = self.strength(value)
        if self.measure is None:
            return mix(LINE, self.hue(value), max(2 * strength - 1, 0.0))
        if self.hue(value) == HIGH:
            return mix(LINE, HIGH, min(1.6 * strength, 1.0))
        return mix(LINE, LOW, 0.3 * strength)
