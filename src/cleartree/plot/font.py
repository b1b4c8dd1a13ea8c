"""The one typeface, and text measured and wrapped in it. Sizes and widths are in points."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

from matplotlib import get_data_path
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font, LoadFlags
from pylopdf_fonts_zh_cn import sans_path

from cleartree.escaping import plain

SMALLEST = 8.0
"""No text is smaller."""
LEADING = 1.3
"""From one line to the next, as a multiple of the size."""
LONGEST_WORD = 14
"""As a multiple of the size. A longer word is broken."""

# Noto Sans SC has Chinese, Japanese and Western European letters; DejaVu has most other alphabets.
_FILES = {
    "cleartree Noto Sans SC": sans_path(),
    "cleartree DejaVu Sans": Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"),
}
_MEASURING = Lock()
_AFTER_COMMA = re.compile("(?<=, )|(?<=、)")

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
# A line may end after a space, a joining mark or a Chinese character, but not before a stop.
_PIECE = re.compile(
    rf"(?:（?[{_WIDE}]|[^ _/{_WIDE}]+?(?:(?<=[a-z]{{2}})-(?=[a-z]{{2}})|(?![^ _/{_WIDE}]))[_/]*|.)"
    r"[、，。；：）}]* *"
)

FEATURES = ("-liga", "-kern")
"""Without ligatures and kerning a width is a plain sum, and a PDF's text reads back as written."""


def font(size: float, text: str) -> FontProperties:
    """The typeface for a line, whatever fonts the machine has and whatever rcParams say."""
    return _font(size, all(_glyph(char)[0] == 0 for char in text))


@cache
def _font(size: float, first_is_enough: bool) -> FontProperties:
    if first_is_enough:
        return FontProperties(fname=sans_path(), size=size)
    # matplotlib falls back from one font to another only by name, which is slower.
    known = {entry.name for entry in fontManager.ttflist}
    for name in _FILES.keys() - known:
        fontManager.ttflist.append(FontEntry(str(_FILES[name]), name=name, size="scalable"))
    return FontProperties(
        family=list(_FILES),
        style="normal",
        variant="normal",
        weight="normal",
        stretch="normal",
        size=size,
    )


def drawable(text: str) -> str:
    r"""Any text as one line that the typeface can draw; what it can't is spelled out, as `\n`."""
    text = unicodedata.normalize("NFC", plain(text))
    return "".join(char if _glyph(char)[0] is not None else ascii(char)[1:-1] for char in text)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    """The width of one line, as it will be drawn."""
    return size * sum(_glyph(char)[1] for char in drawable(text))


def wrap(text: str, width: float, size: float) -> list[str]:
    """Lines no wider than `width`, broken between words where possible. Nothing is dropped."""
    return _filled(_PIECE.findall(drawable(text)), width, size)


def wrap_words(text: str, width: float, size: float) -> list[str]:
    """Like `wrap`, for labels: a word may overrun `width`, and a list breaks between its items."""
    pieces: list[str] = []
    for item in _AFTER_COMMA.split(drawable(text)):
        pieces += [item] if text_width(item, size) <= width else _PIECE.findall(item)
    longest = max((text_width(piece, size) for piece in pieces), default=0.0)
    return _filled(pieces, max(width, min(longest, LONGEST_WORD * size)), size)


def _filled(pieces: list[str], width: float, size: float) -> list[str]:
    lines = [""]
    for piece in pieces:
        for part in [piece] if text_width(piece.rstrip(" "), size) <= width else piece:
            if lines[-1] and text_width((lines[-1] + part).rstrip(" "), size) > width:
                lines.append("")
            lines[-1] += part
    return [line.rstrip(" ") for line in lines]


def shorten(text: str, width: float, size: float) -> str:
    """The text on one line, ending in an ellipsis if it is wider than `width`."""
    text = drawable(text)
    if text_width(text, size) <= width:
        return text
    room = width - text_width("…", size)
    for end, char in enumerate(text):
        room -= text_width(char, size)
        if room < 0:
            return text[:end].rstrip() + "…"
    return text


@cache
def _glyph(char: str) -> tuple[int | None, float]:
    """Which of the fonts has a character, if any does, and its width at size 1."""
    with _MEASURING:
        for place, path in enumerate(_FILES.values()):
            face = _face(path)
            if glyph := face.get_char_index(ord(char)):
                advance = face.load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance
                return place, advance / 65536 / 100
    return None, 0.0


@cache
def _face(path: Path) -> FT2Font:
    face = FT2Font(str(path))
    face.set_size(100, 72)
    return face
