"""The headings, labels and key of a picture."""

PHRASES = {
    "segment": ("Segment", "分群"),
    "predicts": ("Predicts", "判定"),
    "heading: rows": ("Rows", "行数"),
    "rate of": ("Rate of {name}", "{name} 的比例"),
    "class shares": ("Class shares", "类别占比"),
    "average of": ("Average {name}", "{name} 均值"),
    "heading: held out": ("Held out", "测试集"),
    "held out right": ("Held out, right", "测试集判对"),
    "few": ("{text}, few", "{text} 样本少"),
    "mean of": ("{mean} ({rows})", "{mean}（{rows}）"),
    "all with": ("All {rows} ({what})", "全部 {rows}（{what}）"),
    "share": ("{name}: {share}", "{name}：{share}"),
    "overall average": ("average {mean}", "均值 {mean}"),
    "inside": ("{leaves} folded", "折叠 {leaves}"),
    "with others": ("{named} + {count:,} more", "{named} 及另 {count:,} 个"),
    "rows and": ("{rows}, {figure}", "{rows}，{figure}"),
    "other classes": ("other classes", "其他类别"),
    "folded": (
        "Folded from {leaves} to {shown}, keeping the most important splits that fit.",
        "已从 {leaves}折叠为 {shown} 个，保留能容纳的最重要的划分。",
    ),
    "folded deep": (
        "Folded from {leaves} to {shown}, to a depth of {depth} at most.",
        "已从 {leaves}折叠为 {shown} 个，最多显示 {depth} 层。",
    ),
    "table key": (
        "Thicker branches carry more rows.",
        "分支越粗，样本越多。",
    ),
    "tick": (
        "The tick marks {base}, the figure for all rows; red is above it.",
        "竖线为总体水平 {base}，红色表示高于总体。",
    ),
    "tint": (
        "Red is above {base}, the figure for all rows; blue is below.",
        "红色表示高于总体水平 {base}，蓝色表示低于。",
    ),
    "rate key": (
        "A percentage with no name is the share of the class predicted. "
        "Colours show the rate of {name}.",
        "未注明类别的百分比为所判定类别的占比。颜色表示 {name} 的比例。",
    ),
    "averages": ("Figures are the average {name}.", "数值为{name}的均值。"),
    "value": ("value", "目标"),
    "purity key": (
        "Percentages are the share of the class predicted.",
        "百分比为所判定类别的占比。",
    ),
}
