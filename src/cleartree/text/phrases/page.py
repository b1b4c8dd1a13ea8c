"""The HTML and PDF reports."""

# English has straight quotes, since the curly ones of the PDF's typeface are Chinese, and wide.
_HEADLINES = {
    "no split": (
        'The tree makes no split: every row gets the same answer for "{target}"',
        "决策树没有任何分支：所有样本的 {target} 都得到同一个结果",
    ),
    "one holds": (
        'Segment {first} holds {rows} of the rows but {cases} of the "{name}" cases',
        "分群 {first} 占 {rows} 的样本，却占全部“{name}”的 {cases}",
    ),
    "two hold": (
        'Segments {first} and {last} hold {rows} of the rows but {cases} of the "{name}" cases',
        "分群 {first} 和 {last} 占 {rows} 的样本，却占全部“{name}”的 {cases}",
    ),
    "several hold": (
        '{count:,} segments hold {rows} of the rows but {cases} of the "{name}" cases',
        "{count:,} 个分群占 {rows} 的样本，却占全部“{name}”的 {cases}",
    ),
    "no segment": (
        'The segments do not clearly tell "{name}" from the rest',
        "各分群未能明显区分出“{name}”",
    ),
    "tells apart": (
        'The tree tells "{name}" from the rest, with a cross-validated accuracy of {accuracy} and '
        "AUC of {auc}",
        "决策树能区分出“{name}”：交叉验证的准确率为 {accuracy}，AUC 为 {auc}",
    ),
    "names right": (
        'The tree predicts "{target}" correctly for {score} of the rows; guessing gets {guess}',
        "决策树对 {target} 的判定有 {score} 正确，总猜最多的一类只有 {guess}",
    ),
    "no better than majority": (
        "The tree is not clearly better than always guessing the commonest {target}",
        "决策树对 {target} 的判定并未明显好于总猜最多的一类",
    ),
    "explains": (
        "The tree accounts for {share} of the variation in {target}",
        "决策树可解释 {target} 差异的 {share}",
    ),
    "no better than mean": (
        "The tree is not clearly better than always guessing the average {target}",
        "决策树对 {target} 的预测并未明显好于总猜平均值",
    ),
    "train: finding": ("{finding}, in training", "在训练数据中，{finding}"),
    "cross_validated: finding": ("{finding}, cross-validated", "经交叉验证，{finding}"),
    "validation: finding": ("{finding}, in validation", "在验证集中，{finding}"),
    "number target": ("value", "目标值"),
    "test: basis": (
        "headline and scores from {rows} that the tree never learned from",
        "标题与指标均来自未参与训练的 {rows}",
    ),
    "cross_validated: basis": (
        "headline checked by cross-validation; scores from {rows} that the tree never learned from",
        "标题经交叉验证核实，指标来自未参与训练的 {rows}",
    ),
    "validation: basis": (
        "headline and scores from the {rows} on which the tree's size was picked",
        "标题与指标来自用于选定树大小的 {rows}",
    ),
    "train: basis": (
        "headline and scores from the {rows} that the tree learned from",
        "标题与指标均来自训练所用的 {rows}",
    ),
    "given: basis": (
        "headline and scores from the {rows} given, which may include training rows",
        "标题与指标来自所给的 {rows}，其中可能含有训练数据",
    ),
    "learned from": ("{tree}, learned from {rows}", "{tree}，由 {rows}训练得到"),
}
_SCORES = {
    "recall: meaning": ("Finds {part} of the {whole} cases", "{whole} 例中找出 {part} 例"),
    "precision: meaning": (
        "Right about {part} of the {whole} it flags",
        "判定的 {whole} 例中 {part} 例属实",
    ),
    "by weight": ("{text}, by weight", "{text}（按权重）"),
    "cells are weights": ("Each cell is a sum of weights.", "每格为权重之和。"),
    "flags none": ("The tree flags no row", "决策树未判定任何一例"),
    "accuracy: meaning": ('Always guessing "{name}" scores {guess}', "全猜“{name}”为 {guess}"),
    "f1: meaning": ("Missed {missed}, wrongly flagged {false}", "漏报 {missed}，误报 {false}"),
    "mean over": ("Mean over {classes}", "{classes}的平均值"),
    "r2: meaning": ("1 is perfect; the average scores 0", "1 为完美，全猜平均值为 0"),
    "mae: meaning": ("The average size of an error", "误差的平均大小"),
    "rmse: meaning": ("Always guessing the average: {guess}", "全猜平均值为 {guess}"),
    "with interval": ("95% interval {range}", "95% 区间 {range}"),
}
_SEGMENTS = {
    "top rate": ('Where "{name}" concentrates', "“{name}”最集中的分群"),
    "top rate, unconfirmed": (
        'Where "{name}" concentrated in training',
        "训练时“{name}”最集中的分群",
    ),
    "top classes": ("The segments that get the most rows right", "判对样本最多的分群"),
    "top number": ("The segments that stand out most", "最突出的分群"),
    "rate in part": ("Rate, {part}", "占比（{part}）"),
    "right in part": ("Right, {part}", "判对（{part}）"),
    "average in part": ("Average, {part}", "均值（{part}）"),
    "lift": ("Lift", "提升度"),
    "of cases": ("Of all cases", "占全部案例"),
    "of class": ("Of its class", "占该类别"),
    "of rows": ("Of all rows", "占全部样本"),
    "gap": ("Against all rows", "与总体之差"),
    "more conditions": ("and {count:,} more", "及另外 {count:,} 个条件"),
    "dot": (" · ", " · "),
}
_NOTES = {
    "blanks": ("Blanks: {columns}.", "空白：{columns}。"),
    "untested": ("The tree does not test {columns}.", "决策树未用到 {columns}。"),
    "why no split": (
        "With these settings, no column did enough better than one answer for all. More rows, or "
        "other columns, may still show a pattern.",
        "在当前设置下，没有哪一列明显好于对所有样本给出同一结果。增加样本或其他列后，仍可能发现规律。",
    ),
    "overfit": (
        "The tree's {score} is {train} in training but {test} held out, so many of its splits fit "
        "noise. A smaller tree may do better.",
        "决策树的 {score} 在训练集为 {train}，在测试集仅为 {test}，许多分支只是拟合了噪声，"
        "较小的树可能更好。",
    ),
    "lift means": (
        "Lift is a segment's rate divided by that of all rows.",
        "提升度为分群的占比除以总体的占比。",
    ),
    "not causes": (
        "Segments show what goes together, not what causes what.",
        "分群反映相关，不代表因果。",
    ),
    "more in html": ("The HTML report has {count:,} more.", "另有 {count:,} 条说明见 HTML 报告。"),
}
_HTML = {
    "notes": ("Data notes", "数据说明"),
    "try": ("Try a case", "试算一例"),
    "try: how": (
        "These are the columns that the tree tests. What you type stays on this page.",
        "以下是决策树用到的列。输入的内容不会离开本页面。",
    ),
    "hint": (
        "Fill in a case to see its answer and its path. An empty field counts as a blank.",
        "填入一例即可查看结果及其路径。未填的项按空白处理。",
    ),
    "another": ("Any other value", "其他值"),
    "submit": ("Show the path", "显示路径"),
    "reset": ("Clear", "清空"),
    "blank": ("(left blank)", "（未填）"),
    "other": ("(no training row here had this value)", "（此处的训练样本中没有这个值）"),
    "stopped": ("No branch fits, so the case stops here", "没有可走的分支，在此停止"),
    "unread": ("This field can't be read yet: ", "此项尚无法识别："),
    "spread": (
        "A blank sends this case down several branches, and their answers are blended. "
        "Its largest parts follow.",
        "空白使此例分摊到多个分支，结果为各分支的加权。以下为占比最大的几条路径。",
    ),
    "whole": ("The whole tree", "完整的决策树"),
    "whole: how": (
        "Click a test to fold or unfold it. Rows and bars count the training rows.",
        "点击判断条件可折叠或展开。行数与条形均为训练数据。",
    ),
    "nodes left out": (
        "To keep this page small, it holds {shown:,} of the tree's {count:,} nodes: the top "
        'segments, and those with the most rows. "cleartree show" and "cleartree export" give '
        "them all.",
        "为控制页面大小，此处只含 {count:,} 个节点中的 {shown:,} 个：最突出的分群，以及样本最多的"
        "节点。完整的树与规则可从模型文件导出。",
    ),
    "branches left out": ("{branches} left out", "略去 {branches}"),
    "beyond": (
        'This case may take a branch that is left out of this page. "cleartree predict" gives its '
        "answer.",
        "此例可能走到本页略去的分支，请用模型文件进行预测。",
    ),
    "unfold": ("Unfold all", "全部展开"),
    "fold": ("Fold all", "全部折叠"),
    "zoom in": ("Zoom in", "放大"),
    "zoom out": ("Zoom out", "缩小"),
    "share right": ("Share right", "判对占比"),
    "conditions": ("Conditions", "条件"),
    "rules": ("All rules", "全部规则"),
    "rules: how": (
        "A row that meets all of a segment's conditions gets its answer.",
        "满足某个分群全部条件的样本，即得到该分群的结果。",
    ),
    "search": ("Search, or type #12", "搜索，或输入 #12"),
    "more": ("Show more", "显示更多"),
    "shown": ("Shown:", "已显示："),
    "scores": ("All scores", "全部指标"),
    "right and wrong": ("Right and wrong", "混淆矩阵"),
    "right and wrong: how": (
        "Each line is an actual class, each column what the tree said ({part}).",
        "每行为实际类别，每列为判定结果（{part}）。",
    ),
    "said": ("Said {name}", "判定为 {name}"),
    "is": ("Actually {name}", "实际为 {name}"),
    "no branch": ("No branch: the last test answers", "无对应分支，取上一节点的结果"),
    "other classes: how": (
        "The smallest classes are pooled; their own cell includes mistakes among them.",
        "较小的类别已合并，其对角格包含它们之间的误判。",
    ),
    "importance": ("Which columns matter", "各列的重要性"),
    "importance: how": (
        "Each column's share of all that the tree's tests achieve in training.",
        "各列在全部判断所降低的不纯度中所占的份额（训练数据）。",
    ),
    "size curve": ("Size against score", "树的大小与得分"),
    "size curve: how": (
        "The {score} of trees of each size, on rows that they were not grown on, give or take "
        "one standard error.",
        "不同大小的树在未参与其生长的样本上的 {score}，阴影为一个标准误。",
    ),
    "weighted score": ("weighted {score}", "加权{score}"),
    "no curve": (
        "This tree's size was not picked by scoring other sizes, so there is no curve.",
        "这棵树的大小并非通过比较不同大小的得分选定，因此没有曲线。",
    ),
    "axis: leaves": ("leaves", "叶节点数"),
    "kept": ("kept: {leaves}", "选用 {leaves}"),
    "no script": (
        "Open this file in a browser with JavaScript to unfold the whole tree and try a case.",
        "在启用 JavaScript 的浏览器中打开本文件，可展开完整的决策树并试算。",
    ),
}
PHRASES = _HEADLINES | _SCORES | _SEGMENTS | _NOTES | _HTML
