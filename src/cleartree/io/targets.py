"""What is special in a target column, where each value that is misread becomes a class."""

from typing import Any

import numpy as np
import pandas as pd

from cleartree.io.cells import (
    BLANK_AMONG_VALUES,
    Arrow,
    Mask,
    Places,
    Rows,
    among,
    cell_text,
    matches,
)
from cleartree.io.notes import Note, NoteKind

_REGION = r"[A-Z]{2}|APAC|EMEA|LATAM"
_ANSWER = r"NA|NO|OK|NG|SI|JA|ON|UP"
_MOST_CLASSES, _MOST_STRAYS, _USUAL_ROWS = 30, 3, 5


def blank_targets(texts: Arrow, lower: Arrow) -> Mask:
    """Words for a blank, unless they may be classes: none, NA beside EU or US, and - beside +."""
    classes = {"none"}
    if (matches(texts, _REGION) & ~matches(texts, _ANSWER)).any():
        classes.add("na")
    if matches(lower, r"\++").any():
        classes |= {word for word in BLANK_AMONG_VALUES if not word.strip("-–—－")} - {""}
    return among(lower, BLANK_AMONG_VALUES - classes) & ~matches(texts, "Na[nt]?|NAT")


def stray_notes(name: str, values: Any, counts: Rows | None, places: Places) -> list[Note]:
    """A note on each value that only one row has, if all other classes are well filled.

    With `counts`, each of the `values` stands for so many rows.
    """
    if len(pd.unique(values[:1000])) > _MOST_CLASSES:
        return []
    codes, classes = pd.factorize(values)
    sizes = np.bincount(codes + 1, counts)[1:]
    strays, usual = np.flatnonzero(sizes == 1), sizes[sizes > 1]
    if len(strays) > _MOST_STRAYS or len(usual) < 2 or usual.min() < _USUAL_ROWS:
        return []
    rows = {cell_text(classes[at]): int(np.argmax(codes == at)) for at in strays}
    return [
        Note(NoteKind.STRAY, name, 1, (text,), (int(places.lines[row]),), places.files[row])
        for text, row in rows.items()
    ]
