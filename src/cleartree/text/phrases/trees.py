"""Every phrase about a tree, in each language."""

from collections.abc import Callable, Mapping

from cleartree.errors import InputError
from cleartree.text.values import weight_text

LANGUAGES = ("en", "zh")

_PHRASES = {
    "in": ("{name} in {{{items}}}", "{name} 属于 {{{items}}}"),
    "not in": ("{name} not in {{{items}}}", "{name} 不属于 {{{items}}}"),
    "comma": (", ", "、"),
    "and more": ("{items} and {count:,} more", "{items}及另外 {count:,} 项"),
    "or blank": ("{test} or blank", "{test} 或空白"),
    "missing": ("{name} is missing", "{name} 缺失"),
    "not missing": ("{name} is not missing", "{name} 未缺失"),
    "anything": ("{name} is anything", "{name} 为任意值"),
    "unseen": ("{name} is an unseen category", "{name} 为未见过的类别"),
    "nothing": ("{name} has no possible value", "{name} 无可能的取值"),
    "headline": (
        "{algorithm} tree: {leaves}, depth {depth}",
        "{algorithm} 决策树：{leaves}，深度 {depth}",
    ),
    "headline with target": (
        "{algorithm} tree for {target}: {leaves}, depth {depth}",
        "预测 {target} 的 {algorithm} 决策树：{leaves}，深度 {depth}",
    ),
    "and": (" and ", " 且 "),
    "bracketed": ("({text})", "（{text}）"),
    "then": ("; ", "；"),
    "is blank": ("{name} is blank", "{name} 为空白"),
    "outside the order": ("{name} is outside its order", "{name} 不在该列的顺序中"),
    "goes with": ("{cause}, so it goes with {test}", "{cause}，按 {test} 处理"),
    "taken as": ("{cause}, taken as {test}", "{cause}，视为 {test}"),
    "stops": (
        "{cause}, which has no branch here, so it stops",
        "{cause}，此处没有对应分支，就此停止",
    ),
    "spreads": ("{cause}, so the row is spread: {parts}", "{cause}，该行分摊为：{parts}"),
    "other leaves": ("{share} over other leaves", "{share} 分到其他叶节点"),
    "blend": ("{text}; blended -> {answer}", "{text}；加权后 -> {answer}"),
    "segment": ("segment {number}", "分群 {number}"),
    "with segment": ("{rows}, {segment}", "{rows}，{segment}"),
    "all rows": ("all rows", "所有行"),
    "no rows": ("no rows", "无样本"),
    "share of": ("{share} of {rows}", "{rows}中占 {share}"),
    "weighted": ("weighted {text}", "加权 {text}"),
    "weighted share of": ("weighted {share} of {rows}", "{rows}中加权占 {share}"),
    "weighted mean": ("weighted mean of {rows}", "{rows}的加权均值"),
    "weighted rates": (
        "Rates are weighted; rows are real counts.",
        "比例为加权值，行数为实际行数。",
    ),
    "weighted means": (
        "Averages are weighted; rows are real counts.",
        "均值为加权值，行数为实际行数。",
    ),
    "weighted rows and rates": ("Rows and rates are weighted.", "行数与比例均为加权值。"),
    "weighted rows and means": ("Rows and averages are weighted.", "行数与均值均为加权值。"),
    "minority answers": (
        "With class weights or constraints, the class predicted may not be the commonest.",
        "由于类别权重或约束，判定的类别未必是最多的一类。",
    ),
    "rows": ("rows", "样本"),
    "sizes": ("sizes", "大小"),
    "weights": ("weights", "权重"),
    "weight": ("weight", "权重"),
    "aside": ("{text} ({aside})", "{text}（{aside}）"),
    "folded": ("{text} ... {leaves} not shown", "{text} ... 另有 {leaves}未显示"),
    "depth": ("[depth {depth}]", "[第 {depth} 层]"),
    "blanks go heavier": (
        "Where no branch mentions blanks, a blank takes the branch with more {size} "
        "(the first on a tie).",
        "若各分支均未注明空白，空白值走{size}较多的分支（相同时走第一个）。",
    ),
    "blanks spread": (
        "A blank goes down every branch of a test, shared out by the branches' {sizes}.",
        "空白值按各分支的{sizes}，分摊到该判断的所有分支。",
    ),
    "blanks stop": (
        "A blank that no branch takes gets the answer of the test where it stops.",
        "没有分支可走的空白值，取其所停节点的结果。",
    ),
    "unseen go heavier": (
        "A category that no branch names takes the branch with more {size} (the first on a tie).",
        "各分支均未列出的类别走{size}较多的分支（相同时走第一个）。",
    ),
    "unseen stop": (
        "A category with no branch gets the answer of the test where it stops.",
        "没有对应分支的类别，取其所停节点的结果。",
    ),
    "unseen are blank": (
        "A value outside a column's order counts as blank.",
        "不在该列顺序中的值视为空白。",
    ),
}

# One, several, and Chinese.
_NOUNS = {
    "row": ("row", "rows", "行"),
    "weighted row": ("weighted row", "weighted rows", "加权行"),
    "leaf": ("leaf", "leaves", "个叶节点"),
    "branch": ("branch", "branches", "个分支"),
    "column": ("column", "columns", "列"),
    "class": ("class", "classes", "个类别"),
}


def check_language(lang: str) -> None:
    if lang not in LANGUAGES:
        raise InputError(f"lang must be {' or '.join(map(repr, LANGUAGES))}, not {lang!r}.")


def phrasebook(phrases: Mapping[str, tuple[str, str]]) -> Callable[..., str]:
    """A function that gives one of these phrases in one language, with its gaps filled."""

    def look_up(phrase: str, lang: str = "en", /, **parts: object) -> str:
        check_language(lang)
        return phrases[phrase][LANGUAGES.index(lang)].format(**parts)

    return look_up


say = phrasebook(_PHRASES)


def counted(count: float, noun: str, lang: str = "en") -> str:
    """`1 leaf`, `1,250 rows`."""
    check_language(lang)
    one, several, chinese = _NOUNS[noun]
    text = weight_text(count)
    return f"{text} {chinese if lang == 'zh' else one if text == '1' else several}"
