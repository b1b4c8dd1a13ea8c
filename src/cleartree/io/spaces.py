"""Text whose columns are parted by spaces, or lined up with them."""

import csv
import re
from bisect import bisect
from collections import Counter
from typing import NamedTuple

import numpy as np

_SPACES = str.maketrans("\t\u3000", "  ")
_WIDE = re.compile("[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60]")
_WORD = re.compile(r'"[^"]*"(?!\S)|[^ \r\n]+')
_GAP = re.compile(r"\s{2,}")
_COMMENT = re.compile(r'^(#|//) +([^ "]+)')
_LONGEST_LINE = 20_000


class Ruler(NamedTuple):
    """Where aligned columns part. It places cells that are blank, or have spaces in them."""

    cuts: list[int]
    """If there are none, they part at any two spaces or more."""
    wide: bool
    """Whether a Chinese character takes two places, as on a screen."""


def respaced(line: str, ruler: Ruler | None = None) -> str:
    """The line as the csv module can split it."""
    if ruler is None or not line.strip():
        # The mark of a comment is no cell.
        return _COMMENT.sub(r'"\1 \2"', line.translate(_SPACES).strip(" \r\n")) + "\n"
    cells: list[list[str]] = [[] for _ in range(len(ruler.cuts) + 1)]
    for word in _WORD.finditer(_laid_out(line, ruler.wide)):
        cells[bisect(ruler.cuts, sum(word.span()) // 2)].append(word[0].strip('"'))
    texts = map(" ".join, cells) if ruler.cuts else _GAP.split(line.strip())
    return " ".join('"' + text.replace("\0", "").replace('"', '""') + '"' for text in texts) + "\n"


def spaced_rows(lines: list[str]) -> list[list[str]]:
    """The lines' cells; none unless spaces give most of them the same number, two or more."""
    ruler = find_ruler(lines)
    try:
        spaced = (respaced(line, ruler) for line in lines)
        rows = list(csv.reader(spaced, delimiter=" ", skipinitialspace=True))
    except csv.Error:
        return []
    [(width, count)] = Counter(map(len, rows)).most_common(1) or [(0, 0)]
    return rows if width > 1 and count * 3 >= len(rows) * 2 else []


def find_ruler(lines: list[str]) -> Ruler | None:
    """None if the lines are not aligned, or if counting their words is enough."""
    padded = sum("  " in line.translate(_SPACES).rstrip() for line in lines)
    counts = [len(_WORD.findall(line.translate(_SPACES))) for line in lines]
    if padded * 2 <= len(lines) or len({*counts}) == 1 or max(map(len, lines)) > _LONGEST_LINE:
        return None
    ruler = max((_ruler(lines, wide) for wide in (False, True)), key=lambda one: len(one.cuts))
    # Two spaces always part cells, so a ruler that joins those doesn't fit the rows.
    widths = {len(_GAP.split(line.strip())) for line in lines[len(lines) // 2 :]}
    if len(ruler.cuts) + 1 >= max(2, *widths):
        return ruler
    return (
        Ruler([], False)
        if len(widths) == 1 and len(_GAP.split(lines[0].strip())) in widths
        else None
    )


def _ruler(lines: list[str], wide: bool) -> Ruler:
    texts = [_laid_out(line, wide).rstrip() for line in lines]
    width = max(map(len, texts)) + 1
    ink = np.array([[*text.ljust(width)] for text in texts]) != " "
    last = _spans(ink[len(ink) // 2 :])[-1][0]
    titles = [text[:1] == "#" or ("  " not in text and len(text) <= last) for text in texts]
    ink = ink[np.argmin(titles) :]
    spans: list[list[int]] = []
    for start, stop in _spans(ink):
        # A column has a heading and cells. Across one space, a part with only one of them
        # is a word of its neighbour, but for row names.
        if spans and start == spans[-1][1] + 1:
            left, right = ink[:, slice(*spans[-1])], ink[:, start:stop]
            named = right[0].any() and (left[0].any() or len(spans) == 1)
            if not (named and left[1:].any() and right[1:].any()):
                start = spans.pop()[0]
        spans.append([start, stop])
    return Ruler([(spans[j][1] + span[0] + 1) // 2 for j, span in enumerate(spans[1:])], wide)


def _spans(ink: np.ndarray) -> list[list[int]]:
    """The start and stop of each stretch of places in which some line has a character."""
    return list(np.flatnonzero(np.diff(ink.any(axis=0), prepend=False)).reshape(-1, 2).tolist())


def _laid_out(line: str, wide: bool) -> str:
    """The line with one character for each place."""
    line = _WIDE.sub("\\g<0>\0", line) if wide else line
    return line.replace("\u3000\0", "  ").expandtabs().translate(_SPACES)
