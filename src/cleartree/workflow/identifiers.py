"""Columns that only tell the rows apart. A tree would memorise them, or learn the file's order."""

import re
import unicodedata

import numpy as np
import pandas as pd

from cleartree.reporting.notes import DataNote
from cleartree.tree.tree import Floats

_TELLING_ROWS = 10
"""In fewer rows, distinct values prove nothing unless the column's name agrees."""

# Each is searched for in a name's lower-case words, with a space between them.
_ID = re.compile(
    r"^id |\b(id|uid|uuid|guid)$|(customer|user|client|member|order|patient|student|row)id$"
    r"|(编号|序号|編號|序號|学号|工号|单号|账号|卡号|证号|号码|手机号|流水号)$"
)
_ROW_ID = re.compile(r"id|编号|序号|編號|序號")
_NAME = re.compile(r"name$|(姓名|名字|名称)$")
_NUMBERING = re.compile(
    r"\b(no|nr|num|number|code|key|serial|phone|mobile)$|^(index|idx|row|#|column 1|unnamed 0)$"
    r"|[号號码]$|电话$"
)
_QUANTITY = re.compile(
    r"\b(age|(year|month|week|hour|minute|second)s?|days|date|time|period|rank|level|dose|size"
    r"|score|count|price|weight|height|length|depth|distance|speed|temp|temperature|experience)\b"
    r"|^[xt] ?\d*$|[年月周龄量度]|日期|天数|时间|排名|名次|价格|分数"
)


def identifier_reason(column: pd.Series, alone: bool = False) -> DataNote | None:
    """Why the column is an identifier, or None. `alone` says that there is no other feature."""
    values = column.dropna()
    if len(values) < max(3, len(column) / 2):
        return None  # In a sparse column, having a value at all can matter.
    name = _words(str(column.name))
    if values.dtype.kind in "iuf":
        return _numbering(values.to_numpy(np.float64), name, alone)
    if values.dtype.kind != "O" or getattr(values.dtype, "ordered", False):
        return None
    if values.dtype == object and pd.api.types.infer_dtype(values) != "string":
        return None
    distinct = values.nunique()
    named = _ID.search(name) or _NAME.search(name)
    if len(values) < _TELLING_ROWS:
        unique = bool(named) and distinct == len(values)
    else:
        unique = distinct >= len(values) * (0.7 if named else 0.95)
    return _codes(distinct, len(values)) if unique else None


def _numbering(numbers: Floats, name: str, alone: bool) -> DataNote | None:
    """Measurements can all differ too, so numbers need a telling name or must count the rows."""
    rows, steps = len(numbers), np.diff(numbers)
    called_id, called_number = _ID.search(name), _NUMBERING.search(name)
    consecutive = bool((steps == 1).all() or (steps == -1).all())
    if not (called_id or called_number or consecutive) or (numbers != np.floor(numbers)).any():
        return None
    least, most = numbers.min(), numbers.max()
    if consecutive:
        years = least >= 1800 and most <= 2200
        typical = least in (0, 1) or (least >= 100 and not years and not _is_day(least))
        unexplained = typical and rows >= _TELLING_ROWS and not alone and not _QUANTITY.search(name)
        return DataNote("numbers the rows") if called_id or called_number or unexplained else None
    distinct = len(np.unique(numbers))
    if called_id:
        # A bare "id" that starts again in each group still numbers rows; a "store id" may not.
        enough = _TELLING_ROWS * 2 if _ROW_ID.fullmatch(name) else rows
        unique = distinct >= min(enough, 0.7 * rows if rows >= _TELLING_ROWS else rows)
    else:
        like_serials = bool(most - least < 2 * rows or (least >= 10_000 and most < 10 * least))
        unique = like_serials and rows >= _TELLING_ROWS and distinct >= 0.95 * rows
    return _codes(distinct, rows) if unique else None


def _is_day(number: float) -> bool:
    return re.fullmatch(r"(19|20)\d\d(0[1-9]|1[012])([0-3]\d)?", f"{number:.0f}") is not None


def _codes(distinct: int, rows: int) -> DataNote:
    return DataNote("codes the rows", {"distinct": distinct, "count": rows})


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[a-z]+|\d+|[^\W\da-z_]+|#", spaced.lower()))
