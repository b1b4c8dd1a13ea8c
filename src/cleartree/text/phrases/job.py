"""What is said about a fit and its scores, in English and Chinese."""

_SCORES = {
    "accuracy": ("accuracy", "准确率"),
    "precision": ("precision", "精确率"),
    "recall": ("recall", "召回率"),
    "f1": ("F1", "F1"),
    "auc": ("AUC", "AUC"),
    "r2": ("R2", "R2"),
    "rmse": ("RMSE", "RMSE"),
    "mae": ("MAE", "MAE"),
    "rows": ("rows", "行数"),
    "test": ("held out", "测试集"),
    "validation": ("validation", "验证集"),
    "cross_validated": ("cross-validated", "交叉验证"),
    "latest": ("latest rows", "最新数据"),
    "earlier": ("earlier rows", "较早数据"),
    "train": ("training", "训练集"),
    "given": ("given rows", "所给数据"),
    "score": ("score", "得分"),
    "interval": ("95% interval", "95% 置信区间"),
    "range": ("{low} to {high}", "{low} 至 {high}"),
    "class": ("class", "类别"),
    "confusion": ("actual \\ predicted", "实际 \\ 预测"),
    "weighted confusion": ("actual \\ predicted, by weight", "实际 \\ 预测（按权重）"),
    "total weight": ("weight", "权重"),
    "class in part": ("class ({part})", "类别（{part}）"),
    "for class": (
        "Precision, recall, F1 and AUC are for the class {label}.",
        "精确率、召回率、F1 和 AUC 针对类别 {label}。",
    ),
    "means": (
        "Precision, recall, F1 and AUC are means over the classes.",
        "精确率、召回率、F1 和 AUC 为各类别的平均值。",
    ),
    "majority": (
        "Always guessing the majority, {label}, has an accuracy of {score}.",
        "若总是猜多数类 {label}，准确率为 {score}。",
    ),
    "mean": (
        "Always guessing the mean has an RMSE of {score}.",
        "若总是猜平均值，RMSE 为 {score}。",
    ),
    "largest classes": (
        "These are the {shown} largest of {count:,} classes.",
        "共 {count:,} 个类别，此处仅列出最大的 {shown} 个。",
    ),
}
_NOTES = {
    "gives away": (
        "The column {column} gives {target} away almost by itself. If one is worked out from the "
        "other, or it is known only afterwards, that is a leak and the scores are too good.",
        "仅凭 {column} 一列就几乎能确定 {target}。若该列与 {target} 互相推算而来，或事后才能得知，"
        "则得分虚高。",
    ),
    "gives away: advice": (" --drop leaves it out.", "可用 --drop 排除该列。"),
    "nothing held out": (
        "No rows were held out. Training scores overstate how new rows will do.",
        "未留出测试数据。训练集得分会高估在新数据上的表现。",
    ),
    "too few rows": (
        "No rows were held out, as there are under {fewest}. Training scores overstate how new "
        "rows will do.",
        "数据不足 {fewest} 行，未留出测试数据。训练集得分会高估在新数据上的表现。",
    ),
    "given rows": (
        "The scores are for the rows given. They hold for new rows only if the tree did not learn "
        "from these.",
        "得分基于所给数据。只有当决策树未用这些数据训练时，得分才能代表新数据上的表现。",
    ),
    "given weights": (
        "Scores, rates and intervals are weighted.",
        "得分、比例和置信区间均已加权。",
    ),
    "weights": (
        "Rows are weighted by {column}, in the tree and in all scores, rates and intervals.",
        "各行按 {column} 加权，决策树及所有得分、比例和置信区间均已计入权重。",
    ),
    "held out groups": (
        "The tree was scored on {rows} whose {group} it never saw: rows with the same {group} "
        "were kept on one side.",
        "评分使用了 {rows}，其 {group} 均未在训练中出现：{group} 相同的行被分在同一侧。",
    ),
    "held out latest": (
        "The tree was scored on the latest {rows}, with {time} from {test_from} on, and learned "
        "only from earlier ones.",
        "评分使用了最新的 {rows}（{time} 自 {test_from} 起），训练只用了更早的数据。",
    ),
    "found key": (
        "Rows with the same {column} seem to be those of one customer or the like, which a tree "
        "could memorise.",
        "{column} 相同的行似乎属于同一客户或同一对象，决策树可能只是记住它们。",
    ),
    "hidden key": (
        "Rows with the same {column} share a target though neighbouring values don't, so they seem "
        "to be those of one customer or the like, which a tree could memorise.",
        "{column} 相同的行目标一致，取值相近的行却不然，因此它们似乎属于同一客户或同一对象，"
        "决策树可能只是记住它们。",
    ),
    "hidden key: advice": (
        " If new rows will have the same values, name it in --keep.",
        "若新数据中仍是这些取值，请用 --keep 指定该列。",
    ),
    "groups in folds": (
        "One {column} can have both earlier and held-out rows. It stays on one side in the folds "
        "that choose the tree's size.",
        "同一 {column} 可能既有较早的行，也有留出的行；在用于选定树大小的各折中，它只出现在一侧。",
    ),
    "drift": (
        "Later rows are harder to predict, so the latest are held out. Because {cause}, a trial "
        "tree was scored on both: its {score} was {earlier} on earlier rows, but {latest} on the "
        "latest.",
        "较晚的数据更难预测，因此留出最新的数据。由于{cause}，先试建了一棵树："
        "它的{score}在较早的数据上为 {earlier}，在最新的数据上却为 {latest}。",
    ),
    "no drift": (
        "Because {cause}, a trial tree was scored on the latest rows too. Its {score} there, "
        "{latest}, was not clearly worse than on earlier ones, {earlier}.",
        "由于{cause}，另试建了一棵树并在最新的数据上评分：{score}为 {latest}，"
        "与较早数据上的 {earlier} 相比并未明显变差。",
    ),
    "sorted by": ("the table is sorted by {column}", "表格按 {column} 排序"),
    "tests date": ("the tree would test {column}", "决策树会用到 {column} 列"),
    "cross-validation": (
        "So few rows can be a lucky draw. The cross-validated {score}, {value}, is steadier: each "
        "of {folds} parts was scored by a tree learned from the others.",
        "留出的数据较少，得分受运气影响。交叉验证的{score}为 {value}，更为稳定：数据分为 {folds} "
        "份，每份都由其余各份训练出的树来评分。",
    ),
    "chance repeats": (
        "Identical rows were divided like any others, since chance explains them and will bring "
        "them again.",
        "相同的行与其他行一样划分，因为它们只是碰巧相同，新数据中同样会出现。",
    ),
    "blocks": (
        "A large block of identical rows was divided like any others, since new rows will have "
        "such a block too.",
        "有一大批完全相同的行，它们与其他行一样划分，因为新数据中也会有这样一批。",
    ),
    "held out at random": (
        "The tree was scored on {rows} held out at random, which it never learned from.",
        "随机留出 {rows}用于评分，这些行未参与训练。",
    ),
    "test file": (
        "The tree was scored on {rows} from {file}.",
        "评分使用了 {file} 中的 {rows}。",
    ),
    "seen in training": (
        "The test file repeats {rows} of the training file, which can flatter the scores.",
        "测试文件中有 {rows}与训练文件重复，可能使得分虚高。",
    ),
    "validation rows": (
        "The tree's size was picked on {rows} set aside for validation.",
        "树的大小依据验证集的 {rows}选定。",
    ),
    "only validation": (
        "The tree's size was picked on the validation rows, so their scores are a little high.",
        "树的大小依据验证集选定，因此验证集得分略微偏高。",
    ),
    "no validation": (
        "There are too few rows to set any aside for validation.",
        "行数太少，未留出验证集。",
    ),
    "repeats": (
        "Identical rows were kept on one side of the hold-out ({rows} repeated).",
        "相同的行被分在同一侧（{rows}重复）。",
    ),
    "estimated repeats": (
        "Identical rows were kept on one side of the hold-out (about {rows} repeated).",
        "相同的行被分在同一侧（约 {rows}重复）。",
    ),
    "new classes": (
        "No training row has the class {labels}, so the tree never predicts it.",
        "训练数据中没有类别 {labels}，决策树不会预测出该类别。",
    ),
    "blank target": ("Left out {rows} with a blank target.", "已排除目标为空白的 {rows}。"),
    "blank test target": (
        "Left out {rows} of the test file with a blank target.",
        "已排除测试文件中目标为空白的 {rows}。",
    ),
    "left out": ("Left out the column {column}: {reason}.", "未使用 {column} 列：{reason}。"),
    "identifier": ("Left out the column {column}: {reason}.", "未使用 {column} 列：{reason}。"),
    "identifier: advice": (" --keep uses it anyway.", "如需使用，请加 --keep。"),
    "dropped": ("dropped on request", "按要求排除"),
    "is the group": ("it groups the rows", "它用于给行分组"),
    "is the time": ("it puts the rows in order of time", "它用于按时间排列各行"),
    "is the weight": ("it weights the rows", "它是各行的权重"),
    "names groups": (
        "it tells whose rows they are, and new rows will have other values",
        "它只标明各行属于谁，新数据中会是别的取值",
    ),
    "numbers the rows": ("it numbers the rows", "它只是行的编号"),
    "codes the rows": (
        "it names or codes the rows ({distinct:,} different values in {count:,})",
        "它是各行的名称或编码（{count:,} 个值中有 {distinct:,} 个不同）",
    ),
}
_TERMINAL = {
    "warning": ("Check: {text}", "请核对：{text}"),
    "read": ("Read {rows} and {columns} from {file}.", "从 {file} 读取了 {rows}、{columns}。"),
    "more notes": (
        "--json lists all {count:,} such notes.",
        "--json 可列出全部 {count:,} 条说明。",
    ),
    "more columns": ("and {count:,} more, which --json lists", "另有 {count:,} 列，见 --json"),
    "number": ("numbers", "数值"),
    "date": ("dates", "日期"),
    "datetime": ("dates with times", "日期和时间"),
    "one category": ("1 category", "1 个类别"),
    "nominal": ("{count:,} categories", "{count:,} 个类别"),
    "ordered": ("{count:,} ordered categories", "{count:,} 个有序类别"),
    "with blanks": ("{kind}, {count:,} blank", "{kind}，{count:,} 个空白"),
    "all blank": ("all blank", "全部空白"),
    "regression": (
        "Predicting {target} as a number (regression).",
        "预测 {target} 的数值（回归）。",
    ),
    "regression: advice": (
        " --task classification takes each value as a class.",
        "加 --task classification 可把每个取值当作一个类别。",
    ),
    "classification": (
        "Predicting {target} as one of {classes} (classification).",
        "预测 {target} 属于 {classes}中的哪一个（分类）。",
    ),
    "classification: advice": (
        " --task regression predicts it as a number.",
        "加 --task regression 可按数值预测。",
    ),
    "top levels": (
        "The tree is large: this is the top {shown} of its {count:,} levels. {rest}",
        "树较大：共 {count:,} 层，此处仅显示前 {shown} 层。{rest}",
    ),
    "first branches": (
        "The tree is large: this is the first {shown} of its {count:,} branches. {rest}",
        "树较大：共 {count:,} 个分支，此处仅显示前 {shown} 个。{rest}",
    ),
    "show it whole": (
        "`cleartree show` prints a saved one whole.",
        "`cleartree show` 可完整显示已保存的树。",
    ),
    "wrote": ("Wrote {files}.", "已写入 {files}。"),
    "wrote file": ("Wrote {file}", "已写入 {file}"),
    "wrote rows": ("Wrote {rows} to {file}.", "已将 {rows}写入 {file}。"),
    "unseen": (
        "{rows} had a category not seen in training, in {columns}. `cleartree show` says where "
        "such rows go.",
        "有 {rows}在 {columns} 列含有训练中未见过的类别。`cleartree show` 会说明这些行的去向。",
    ),
    "compiling": (
        "Compiling for this machine. Later runs skip this.",
        "正在为本机编译，以后运行将跳过此步。",
    ),
    "growing": ("Growing the tree", "正在生成决策树"),
}
PHRASES = _SCORES | _NOTES | _TERMINAL
