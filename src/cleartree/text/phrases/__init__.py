"""The phrase catalogue and its look-up. Each module is one topic's (English, Chinese) pairs."""

from cleartree.errors import InputError, Keyword
from cleartree.text.phrases import check, files, job, page, pictures, steps, trees
from cleartree.text.values import weight_text

LANGUAGES = ("en", "zh")

PHRASES: dict[str, tuple[str, str]] = {}
for _topic in (check, files, job, page, pictures, steps, trees):
    assert not (_repeated := PHRASES.keys() & _topic.PHRASES), f"Two phrases for {_repeated}"
    PHRASES |= _topic.PHRASES

# One, several, and Chinese.
_NOUNS = {
    "row": ("row", "rows", "行"),
    "weighted row": ("weighted row", "weighted rows", "加权行"),
    "leaf": ("leaf", "leaves", "个叶节点"),
    "branch": ("branch", "branches", "个分支"),
    "column": ("column", "columns", "列"),
    "cell": ("cell", "cells", "个单元格"),
    "class": ("class", "classes", "个类别"),
}


def check_language(lang: str) -> None:
    if lang not in LANGUAGES:
        raise InputError(
            Keyword("lang"), f" must be {' or '.join(map(repr, LANGUAGES))}, not {lang!r}."
        )


def say(key: str, lang: str = "en", /, **gaps: object) -> str:
    """A phrase in one language, with its gaps filled."""
    check_language(lang)
    return PHRASES[key][LANGUAGES.index(lang)].format(**gaps)


def counted(count: float, noun: str, lang: str = "en") -> str:
    """`1 leaf`, `1,250 rows`."""
    check_language(lang)
    one, several, chinese = _NOUNS[noun]
    text = weight_text(count)
    return f"{text} {chinese if lang == 'zh' else one if text == '1' else several}"


def series(shown: list[str], lang: str, total: int = 0) -> str:
    """`a, b` or, if they are the first of a greater `total`, `a, b and 3 more`."""
    text, more = say("comma", lang).join(shown), total - len(shown)
    return say("and more", lang, items=text, count=more) if more > 0 else text
