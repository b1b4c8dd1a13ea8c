"""The Chinese characters of a page as a font of its own, for machines that have none."""

import re
from base64 import b64encode
from io import BytesIO

from pylopdf_fonts_zh_cn import sans_path

_CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")


def with_chinese_font(page: str) -> str:
    """Define the style sheet's family "Report Chinese", if the page needs it."""
    characters = "".join(set(_CHINESE.findall(page)))
    if not characters:
        return page
    source = f"url(data:font/woff;base64,{b64encode(_subset(characters)).decode()})"
    rule = f'@font-face {{ font-family: "Report Chinese"; src: {source}; }}\n'
    return page.replace("</style>", rule + "</style>", 1)


def _subset(characters: str) -> bytes:
    from fontTools.subset import Options, Subsetter
    from fontTools.ttLib import TTFont

    # Only outlines and widths are needed. The font's credit and licence stay with it.
    options = Options(hinting=False, desubroutinize=True, name_IDs=["*"])
    options.drop_tables += ["BASE", "GDEF", "GPOS", "GSUB", "VORG", "vhea", "vmtx"]
    subsetter, file = Subsetter(options), BytesIO()
    subsetter.populate(text=characters)
    with TTFont(sans_path(), lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(file)
    return file.getvalue()
