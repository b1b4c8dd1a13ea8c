"""What `check` finds, and what `predict` warns of."""

_COLUMNS = {
    "drift: respelled": (
        "Column {column} is spelled differently in {now} of the rows: {found} where training had "
        "{known}. The tree takes those for unknown categories.",
        "{column} 列有 {now} 的行写法不同：现为 {found}，训练时为 {known}。"
        "决策树会把它们当作未知类别。",
    ),
    "drift: read as": (
        "Column {column} is spelled differently in {now} of the rows: {found} where training had "
        "{known}. Reading a file puts that right, but a data frame or exported code would not.",
        "{column} 列有 {now} 的行写法不同：现为 {found}，训练时为 {known}。"
        "读取文件时会自动纠正，但数据框和导出的代码不会。",
    ),
    "drift: unseen": (
        "Column {column} has categories that the tree does not know in {now} of the rows, such as "
        "{found}.",
        "{column} 列有 {now} 的行是决策树不认识的类别，例如 {found}。",
    ),
    "drift: blank": (
        "Column {column} is blank in {now} of the rows, against {then} in training.",
        "{column} 列有 {now} 的行为空，训练时为 {then}。",
    ),
    "drift: outside": (
        "Column {column} has {now} of its values far from any in training. It now runs from "
        "{lowest} to {highest}.",
        "{column} 列有 {now} 的取值远离训练数据，现在的范围是 {lowest} 至 {highest}。",
    ),
    "drift: larger": (
        "Column {column} has values about {factor} times those in training. Has its unit changed?",
        "{column} 列的取值约为训练时的 {factor} 倍。单位是否变了？",
    ),
    "drift: smaller": (
        "Column {column} has values about 1/{factor} of those in training. Has its unit changed?",
        "{column} 列的取值约为训练时的 1/{factor}。单位是否变了？",
    ),
    "drift: shift": (
        "Column {column} has shifted (PSI {psi}): {now} of its values are {values}, against {then} "
        "in training.",
        "{column} 列的分布已偏移（PSI {psi}）：取值为 {values} 的占 {now}，训练时为 {then}。",
    ),
    "drift: dates": (
        "Column {column} has other dates than in training, from {lowest} to {highest}. The tree "
        "still cuts it at the old ones.",
        "{column} 列的日期与训练时不同，现为 {lowest} 至 {highest}。决策树仍按原来的日期划分。",
    ),
    "bin: up to": ("up to {high}", "不超过 {high}"),
    "bin: over": ("over {low}", "大于 {low}"),
    "bin: any": ("any other value", "其他取值"),
    "bin: others": ("other categories", "其他类别"),
    "drift warning": ("Warning: {text}", "警告：{text}"),
}
_TREE = {
    "drift: segments": (
        "The rows fall into the segments differently (PSI {psi}): segment {segment} has {now} of "
        "them, against {then} in training.",
        "各分群的行数占比已改变（PSI {psi}）：分群 {segment} 现占 {now}，训练时为 {then}。",
    ),
    "drift: tests": (
        "The tests of column {column} account for most of the change in the segments.",
        "分群占比的变化主要来自对 {column} 列的判断。",
    ),
    "drift: new classes": (
        "The target has classes that the tree does not know in {now} of the rows: {found}.",
        "目标列有 {now} 的行是决策树不认识的类别：{found}。",
    ),
    "drift: rate": (
        "The {figure} is {now}, where the tree expects {then}.",
        "{figure}为 {now}，而决策树预期为 {then}。",
    ),
    "drift: node rate": (
        "Where {conditions}, the {figure} is {now}, but the tree expects {then}.",
        "在 {conditions} 的行中，{figure}为 {now}，而决策树预期为 {then}。",
    ),
    "drift: score": (
        "The tree predicts worse than expected: its {score} is {now}, against {then}.",
        "决策树的预测不如预期：{score}为 {now}，预期为 {then}。",
    ),
    "drift: period score": (
        "The tree predicts worse in {period}: its {score} is {now}, against {then} in the other "
        "periods.",
        "决策树在 {period} 的预测较差：{score}为 {now}，其他时期为 {then}。",
    ),
    "drift: period rate": (
        "In {period} the {figure} is {now}, where the tree expects {then}.",
        "{period} 的{figure}为 {now}，而决策树预期为 {then}。",
    ),
    "also in periods": (" So too in {periods}.", "{periods} 也是如此。"),
    "figure: rate": ("rate of {name}", "“{name}”的比例"),
    "figure: mean": ("mean of the target", "目标的均值"),
}
_NOTES = {
    "unchecked: few rows": (
        "With under {least} rows, little can be told from chance.",
        "行数不足 {least}，很难把变化与偶然区分开。",
    ),
    "unchecked: profile": (
        "This model has no profile of its columns, so shifted values could not be checked, nor "
        "blanks in a column that had some. Fit it again to get one.",
        "此模型没有各列的概况，因此无法检查取值偏移，也无法检查原本就有空值的列的空值比例。重新训练即可获得。",
    ),
    "unchecked: written": (
        "This tree was written by hand and has no training rows to compare with. Only its "
        "categories could be checked, and its periods against each other.",
        "此决策树是手写的，没有可供比较的训练数据。只能检查类别，以及各时期之间的差异。",
    ),
    "unchecked: target": (
        "The rows have no values of the target {target}, so rates and scores were not checked.",
        "这些行没有目标列 {target} 的取值，因此未检查比例和得分。",
    ),
    "unchecked: unnamed target": (
        "The model does not know its target's name, so rates and scores were not checked. Name it "
        "with --target, or `target=`.",
        "模型不知道目标列的名称，因此未检查比例和得分。请用 `--target` 或 `target=` 指定。",
    ),
    "unchecked: weights": (
        "The tree learned from weighted rows, so its rates and scores can't be compared with those "
        "of plain rows. Name the column of weights with --weight, or `weight=`.",
        "决策树是用加权的行训练的，其比例和得分无法与未加权的行比较。"
        "请用 `--weight` 或 `weight=` 指定权重列。",
    ),
    "unchecked: class weights": (
        "This model kept only rates with class weights in them, so rates were not checked.",
        "此模型只保存了含类别权重的比例，因此未检查比例。",
    ),
    "unchecked: scores": (
        "The model has no score on rows that it did not learn from, and a training score would be "
        "too high. So the scores are shown, but not judged.",
        "模型没有在未学习过的行上的得分，而训练得分会偏高。因此只列出得分，不作判断。",
    ),
    "expected: held out": (
        "Expected scores are those of the rows held out when the tree was fitted.",
        "预期得分是训练时留出的行上的得分。",
    ),
    "expected: curve": (
        "Expected scores are those of the rows that chose the tree's size.",
        "预期得分是选择树的大小时所用的验证行上的得分。",
    ),
    "expected: rates": (
        "Expected figures for segments are from training, which flatters small segments. The "
        "findings allow for that.",
        "各分群的预期值来自训练数据，小分群的数值会偏乐观。检查结论已考虑这一点。",
    ),
    "psi by chance": (
        "With so many segments for these rows, chance alone gives a PSI of about {psi}.",
        "分群数相对于行数较多，仅凭偶然就会得到约 {psi} 的 PSI。",
    ),
}
_LAYOUT = {
    "verdict: fine": ("These rows are like those the tree learned from.", "这些行与训练数据相符。"),
    "verdict: unsure": (
        "Nothing is clearly off in what could be checked.",
        "在能检查的范围内，没有明显异常。",
    ),
    "verdict: look": (
        "Nothing is clearly off, but some changes are worth a look.",
        "没有明显异常，但有些变化值得留意。",
    ),
    "verdict: off": ("Something is clearly off in these rows.", "这些行存在明显异常。"),
    "checked": ("Checked {rows}.", "已检查 {rows}。"),
    "checked file": ("Checked {rows} of {file}.", "已检查 {file} 的 {rows}。"),
    "level: alarm": ("Alarm", "异常"),
    "level: notice": ("Notice", "留意"),
    "finding": ("{level}: {text}", "{level}：{text}"),
    "psi is": ("The PSI of all the segments is {psi}.", "全部分群的 PSI 为 {psi}。"),
    "check: scores": ("Scores", "得分"),
    "check: notes": ("Notes", "说明"),
    "check: blank": ("blank", "空值"),
    "check: columns": ("Tested columns", "用到的列"),
    "check: segments": ("Segments", "分群"),
    "check: periods": ("By period", "按时期"),
    "check: column": ("column", "列"),
    "check: period": ("period", "时期"),
    "check: psi": ("PSI", "PSI"),
    "check: segment psi": ("PSI of the segments", "分群的 PSI"),
    "check: blank then": ("blank then", "训练时空值"),
    "check: blank now": ("blank now", "现在空值"),
    "check: unseen": ("unseen", "未见类别"),
    "check: share then": ("share then", "训练时占比"),
    "check: share now": ("share now", "现在占比"),
    "check: then": ("training", "训练时"),
    "check: now": ("now", "现在"),
    "check: expected": ("expected", "预期"),
    "check: actual": ("actual", "实际"),
    "check: changed columns": ("Columns that changed", "有变化的列"),
    "check: of": ("{count} of {total}", "{count} / {total}"),
    "check: against": ("expected {figure}", "预期 {figure}"),
    "check: figures": ("The expected figure is the {figure}.", "预期值是{figure}。"),
    "figure: own class": ("rate of the class that the segment predicts", "该分群所预测类别的比例"),
    "check: psi key": (
        "PSI is the population stability index: under 0.1 is little change, and over 0.25 is much.",
        "PSI 是群体稳定性指数：低于 0.1 表示变化很小，高于 0.25 表示变化很大。",
    ),
    "check: more segments": (
        "These are the {shown} of {total} segments whose share changed most.",
        "共 {total} 个分群，这里列出占比变化最大的 {shown} 个。",
    ),
}
PHRASES = _COLUMNS | _TREE | _NOTES | _LAYOUT
