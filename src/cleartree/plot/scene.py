"""A picture as plain shapes. Units are points, from the top left corner; y grows downward."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cleartree.plot.colours import INK
from cleartree.plot.font import LEADING, drawable, text_width, wrap

Point = tuple[float, float]
Align = Literal["left", "center", "right"]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Label(NamedTuple):
    """One line of text. `middle` is the height of its centre."""

    left: float
    middle: float
    text: str
    size: float
    colour: str


class Stroke(NamedTuple):
    points: Sequence[Point]
    colour: str
    width: float = 0.6
    dotted: bool = False


class Shape(NamedTuple):
    """A filled polygon."""

    points: Sequence[Point]
    fill: str
    edge: str = "none"


@dataclass
class Scene:
    """Strokes lie lowest, then shapes in their order, then labels."""

    width: float
    height: float
    strokes: list[Stroke] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def text(
        self, x: float, y: float, text: str, size: float, colour: str = INK, align: Align = "left"
    ) -> float:
        """Add a line of anyone's text, centred on the height `y`. Returns its width."""
        text = drawable(text)
        width = text_width(text, size)
        if text:
            left = x - width * {"left": 0, "center": 0.5, "right": 1}[align]
            self.labels.append(Label(left, y, text, size, colour))
        return width

    def lines(
        self,
        x: float,
        top: float,
        lines: Sequence[str],
        size: float,
        colour: str = INK,
        align: Align = "left",
    ) -> float:
        """Add lines downward from `top`. Returns the height at which they end."""
        for number, line in enumerate(lines):
            self.text(x, top + (number + 0.5) * size * LEADING, line, size, colour, align)
        return top + len(lines) * size * LEADING

    def paragraph(
        self, left: float, top: float, width: float, text: str, size: float, colour: str = INK
    ) -> float:
        """Add text wrapped to `width`. Returns the height at which it ends."""
        return self.lines(left, top, wrap(text, width, size), size, colour)

    def rectangle(self, box: Box, fill: str, edge: str = "none", radius: float = 0.0) -> None:
        left, top, right, bottom = box.left, box.top, box.left + box.width, box.top + box.height
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        points = []
        for quarter, (x, y) in enumerate(corners):
            centre = complex(x, y) + radius * (1 + 1j) * 1j**quarter
            for step in range(9 if radius else 1):
                point = centre - radius * 1j ** (quarter + step / 8)
                points.append((point.real, point.imag))
        self.shapes.append(Shape(points, fill, edge))

    def place(self, other: "Scene", left: float, top: float, scale: float = 1.0) -> None:
        """Copy another scene into this one, enlarged by `scale`, with its corner at this point."""

        def moved(points: Sequence[Point]) -> list[Point]:
            return [(x * scale + left, y * scale + top) for x, y in points]

        self.strokes += [
            s._replace(points=moved(s.points), width=s.width * scale) for s in other.strokes
        ]
        self.shapes += [shape._replace(points=moved(shape.points)) for shape in other.shapes]
        for x, y, text, size, colour in other.labels:
            self.labels.append(Label(x * scale + left, y * scale + top, text, size * scale, colour))
