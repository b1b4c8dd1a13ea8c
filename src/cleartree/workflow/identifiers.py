"""Columns that only tell the rows apart. A tree would memorise them, or learn the file's order."""

import re
import unicodedata
from enum import Enum, auto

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
_PERSON = (
    r"(customer|cust|client|user|member|patient|subject|subj|student|employee|emp|person|household"
    r"|respondent|participant|borrower|applicant|subscriber|visitor|account|acct|player|speaker"
    r"|客户|客戶|顾客|用户|用戶|会员|會員|患者|病人|学生|员工|受访者|被试|借款人|账户)"
)
_PERSON_ID = re.compile(
    rf"(\b|[^\x00-\x7f])({_PERSON}|device|session|sensor|设备) ?"
    r"(id|uid|uuid|guid|no|nr|nbr|num|number|code|key|ref|name|#"
    r"|编号|編號|编码|代码|号|號|姓名|名称)$|^id (of )?" + _PERSON + "$|(学号|工号|身份证号)$"
)
_CATEGORY = re.compile(
    r"\b(store|shop|branch|product|item|sku|brand|model|make|category|type|class|plan|channel|city"
    r"|town|county|district|region|state|province|country|zip|zipcode|postcode|postal|neighbou?rhood"
    r"|department|dept|job|occupation|title|industry|diagnosis|campaign|carrier|route)"
    r"( (id|code|name|no|number))?$"
    r"|(门店|网点|产品|商品|品牌|型号|类别|类型|渠道|城市|地区|区县|省份|国家|邮编|小区|部门|职业|行业)"
    r" ?(id|编号|编码|代码|名称)?$"
)
_TIME = re.compile(
    r"\b(date|day|week|month|quarter|year|period|timestamp|yyyymm(dd)?)$|(日期|年份|月份|年月|期数)$"
)
_ANY_TIME = re.compile(r"date|time|day|week|month|period|yyyy|\b(dt|ts|at)$|日期|时间|月")
_BIRTH = re.compile(r"birth|\b(dob|born)\b|出生|生日")


class Naming(Enum):
    """What a column's name says of values that repeat."""

    PERSON_ID = auto()
    """Each is one customer, patient or the like; new rows bring new ones."""
    PERSON = auto()
    """Probably the same, but the name could be a category's, as `subject` can."""
    ID = auto()
    CATEGORY = auto()
    """Each is one store, product or the like, which new rows have too."""
    OTHER = auto()


def naming_of(name: str) -> Naming:
    words = _words(name)
    if _PERSON_ID.search(words):
        return Naming.PERSON_ID
    if _CATEGORY.search(words):
        return Naming.CATEGORY
    if re.fullmatch(f"{_PERSON}|id|name|e ?mail( address)?|姓名|邮箱|手机号", words):
        return Naming.PERSON
    return Naming.ID if _ID.search(words) else Naming.OTHER


def is_named_as_time(name: str, *, loosely: bool = False) -> bool:
    """`loosely` is for a column whose numbers look like dates."""
    return bool((_ANY_TIME if loosely else _TIME).search(_words(name))) and not is_birth_date(name)


def is_birth_date(name: str) -> bool:
    """Such a date says how old someone is, and not when the row was."""
    return bool(_BIRTH.search(_words(name)))


def identifier_reason(
    column: pd.Series, alone: bool = False, unnamed: bool = False
) -> DataNote | None:
    """Why the column is an identifier, or None.

    `alone` says that there is no other feature, and `unnamed` that the table has no header.
    """
    values = column.dropna()
    if len(values) < max(3, len(column) / 2):
        return None  # In a sparse column, having a value at all can matter.
    name = "" if unnamed else _words(str(column.name))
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
    if (name and not (called_id or called_number or consecutive)) or (numbers % 1).any():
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
    elif not name:  # Row numbers, since shuffled or with a few rows deleted.
        unique = distinct == rows >= 2 * _TELLING_ROWS and least >= 0 and most < 1.5 * rows
        unique &= not alone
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
