"""The worked steps."""

PHRASES = {
    "title": ("{headline}, step by step", "{headline}（逐步推导）"),
    "method: id3": (
        "At each node ID3 takes the column with the highest information gain: the node's entropy, "
        "less that of the branches weighted by their rows.",
        "ID3 在每个节点选择信息增益最大的列。"
        "信息增益 = 节点的信息熵 - 各分支信息熵按行数的加权平均。",
    ),
    "method: c45": (
        "At each node C4.5 keeps the tests with at least the average information gain, and of "
        "those takes the highest gain ratio: the gain divided by the split information.",
        "C4.5 在每个节点先保留信息增益不低于平均值的划分，再从中选择增益率最高者。"
        "增益率 = 信息增益 / 固有值。",
    ),
    "method: gini": (
        "At each node CART finds each column's best two-way test, and takes the one with the "
        "lowest Gini index: the Gini impurity of the branches, weighted by their rows.",
        "CART 在每个节点找出各列最好的二分划分，选择基尼指数最小者。"
        "基尼指数是各分支基尼值按行数的加权平均。",
    ),
    "method: entropy": (
        "At each node CART finds each column's best two-way test, and takes the one with the "
        "highest information gain: the node's entropy, less that of the branches weighted by "
        "their rows.",
        "CART 在每个节点找出各列最好的二分划分，选择信息增益最大者。"
        "信息增益 = 节点的信息熵 - 各分支信息熵按行数的加权平均。",
    ),
    "method: mse": (
        "At each node CART finds each column's best two-way test, and takes the one that leaves "
        "the lowest mean squared error (MSE) in its branches. The MSE of some rows is the sum "
        "of their squared distances from their mean, divided by their number.",
        "CART 在每个节点找出各列最好的二分划分，选择划分后均方误差最小者。"
        "均方误差 = 各行与均值之差的平方和 / 行数。",
    ),
    "on lookahead": (
        "Lookahead also tried other tests, grew a tree under each, and kept the best. "
        "It beat the greedy tree on held-out rows, so a test below may not be the best "
        "at its own node. A small table is searched together with made-up rows near its own; "
        "every number below is from real rows.",
        "前瞻搜索还尝试了其他划分，在每个划分下长出一棵树，保留最好的一棵。"
        "它在留出数据上胜过贪心生长的树，因此下面的划分未必是其所在节点上的最优者。"
        "表较小时，搜索还会用到与真实行相近的合成行；以下数字均来自真实的行。",
    ),
    "greedy kept": (
        "Lookahead was on, but it showed no tree to be better on held-out rows, so this is the "
        "greedy one.",
        "已开启前瞻搜索，但没有哪棵树被证实在留出数据上更好，因此保留贪心生长的树。",
    ),
    "on blanks": (
        "A column with blanks is scored on its known rows, and its gain is multiplied by their "
        "share. If it is chosen, a row with a blank is shared among the branches, so counts "
        "further down can be fractions.",
        "有空白的列只用已知值的行计算，所得增益再乘以这些行所占的比例。"
        "若该列被选中，空白的行按比例分摊到各分支，因此下层的行数可能是小数。",
    ),
    "on cuts": (
        "A threshold is the best of many, which flatters its gain. So C4.5 subtracts a penalty of "
        "log2(thresholds tried) / rows, and a column with no gain left is out. The threshold "
        "itself is the greatest value in the table that is not above the midpoint of the gap.",
        "阈值是从许多候选中挑出的，增益因而偏高。所以 C4.5 从增益中扣除 log2(候选阈值数) / 行数；"
        "扣除后没有增益的列被淘汰。阈值本身取整张表中不超过间隔中点的最大值。",
    ),
    "on weights": (
        "The rows have weights, so the counts, means and scores below are weighted.",
        "各行带有权重，因此以下的行数、均值与得分均为加权值。",
    ),
    "on rounding": (
        "Numbers are rounded only for display.",
        "数字仅在显示时四舍五入。",
    ),
    "part shown": (
        "Shown here: {shown:,} of the {count:,} nodes that were grown. Any other can be "
        "asked for by its number.",
        "共生长出 {count:,} 个节点，此处显示其中 {shown:,} 个；其余节点可按编号查看。",
    ),
    "node": ("Node {number}: {path}", "节点 {number}：{path}"),
    "counts": ("{rows}: {counts}.", "共 {rows}：{counts}。"),
    "one class": ("{rows}, all of class {name}.", "共 {rows}，均为“{name}”。"),
    "count": ("{count} of class {name}", "“{name}” {count} 行"),
    "with mean": ("{rows}, with mean {mean}.", "共 {rows}，均值 {mean}。"),
    "branch": ("Branch", "分支"),
    "heading: weighted rows": ("Weighted rows", "加权行数"),
    "heading: mean": ("Mean", "均值"),
    "entropy": ("Entropy", "信息熵"),
    "gini": ("Gini", "基尼值"),
    "mse": ("MSE", "均方误差"),
    "after: gini": ("Gini index", "基尼指数"),
    "after: mse": ("MSE after", "划分后均方误差"),
    "gain": ("Gain", "信息增益"),
    "fall": ("Decrease", "下降量"),
    "split info": ("Split info", "固有值"),
    "ratio": ("Gain ratio", "增益率"),
    "average gain": ("Average gain", "平均增益"),
    "known": ("{name} known", "{name} 已知"),
    "more branches": ("... {count:,} more", "... 另有 {count:,} 个"),
    "chosen": ("chosen", "选中"),
    "greedy": ("greedy choice", "贪心之选"),
    "tied": ("tied", "并列"),
    "below average": ("below average", "低于平均"),
    "out": ("out", "淘汰"),
    "discounted": ("many categories", "类别过多"),
    "one value": (
        "With only one value here, {names} can't be split.",
        "{names} 在此只有一个取值，无法划分。",
    ),
    "no test": (
        "No test on {names} meets the limits on branches, such as their least size.",
        "{names} 没有满足分支限制（如最小行数）的划分。",
    ),
    "no test: c45": (
        "No test on {names} has a gain and two large enough branches.",
        "{names} 没有既有增益、又有两个足够大分支的划分。",
    ),
    "not drawn": (
        "Not drawn at this node (max_features): {names}.",
        "此节点未抽到的列（max_features）：{names}。",
    ),
    "not averaged": (
        "Left out of the average for having so many categories: {names}.",
        "因类别过多而不计入平均值的列：{names}。",
    ),
    "by chance": (
        "With so many categories, much of the gain of {names} is chance, so it is discounted.",
        "{names} 的类别过多，其增益多属偶然，因此被折减。",
    ),
    "win: entropy": (
        "Split on {name}: it has the highest gain, {score}.",
        "按 {name} 划分：其信息增益最大，为 {score}。",
    ),
    "win: gini": (
        "Split on {name}: it has the lowest Gini index, {score}.",
        "按 {name} 划分：其基尼指数最小，为 {score}。",
    ),
    "win: mse": (
        "Split on {name}: it leaves the lowest MSE, {score}.",
        "按 {name} 划分：划分后均方误差最小，为 {score}。",
    ),
    "win: c45": (
        "Split on {name}: of the tests with at least the average gain, it has the highest "
        "gain ratio, {score}.",
        "按 {name} 划分：在增益不低于平均值的划分中，其增益率最高，为 {score}。",
    ),
    "win: discounted": (
        "Split on {name}: after that discount, its {score} is the best.",
        "按 {name} 划分：折减之后，其 {score} 最优。",
    ),
    "win: lookahead": (
        "Split on {test}: it won by lookahead. By itself it scores {score}, against {best} for "
        "the greedy choice, {greedy}; but it leads to a better finished tree.",
        "按 {test} 划分：它凭前瞻搜索胜出。单看这一步，其得分为 {score}，"
        "贪心之选 {greedy} 为 {best}；但由它长成的整棵树更好。",
    ),
    "tie": (
        "Tied with it: {names}. The first column wins a tie.",
        "它与 {names} 并列，并列时取靠前的列。",
    ),
    "leads to": ("{test} → node {number}", "{test} → 节点 {number}"),
    "takes share": ("{share} of each row with a blank", "另得每个空白行的 {share}"),
    "empty": (
        "{test} → no rows, so it predicts {answer}, as this node does",
        "{test} → 无样本，沿用本节点的预测：{answer}",
    ),
    "leaf": ("Leaf: predict {answer}.", "叶节点：预测为 {answer}。"),
    "class tie": ("Of tied classes the first wins.", "类别并列时取靠前者。"),
    "stop: pure": ("The node is pure.", "节点已纯，无需划分。"),
    "stop: constant": ("All have the same value.", "目标值全部相同。"),
    "stop: depth": ("The depth limit of {limit} is reached.", "已达到深度上限 {limit}。"),
    "stop: few": ("A split needs at least {rows}.", "划分至少需要 {rows}。"),
    "stop: few whole": (
        "A split needs at least {rows}, not counting shares of rows.",
        "划分至少需要 {rows}（不计分摊来的行）。",
    ),
    "stop: leaves": (
        "The limit of {limit} leaves was used up by better splits elsewhere.",
        "叶节点上限 {limit} 已被别处更好的划分用完。",
    ),
    "stop: lookahead": (
        "Lookahead found no split here that is worth another leaf.",
        "前瞻搜索在此没有找到值得多用一个叶节点的划分。",
    ),
    "stop: alike": ("No column tells these rows apart.", "没有任何列能区分这些行。"),
    "stop: no test": ("No test is allowed.", "没有可用的划分。"),
    "stop: no gain": ("No test has any gain left.", "没有划分能带来增益。"),
    "stop: no average": ("There is no gain to average.", "没有可计入平均值的增益。"),
    "stop: chance": ("No test does better than chance.", "没有划分好于偶然。"),
    "stop: small gain": (
        "The best gain, times this node's share of all rows, is below {limit}.",
        "最大增益乘以本节点的行数占比后，小于 {limit}。",
    ),
    "fate: leaf": ("Pruning later makes this node a leaf.", "剪枝时，此节点被改为叶节点。"),
    "fate: removed": ("Pruning later removes this node.", "剪枝时，此节点被删除。"),
    "fate: replaced": (
        "Pruning later puts its largest branch, node {number}, in its place.",
        "剪枝时，此节点被其最大分支（节点 {number}）取代。",
    ),
    "fate: more rows": (
        "After pruning has raised a branch, this node holds {rows}.",
        "剪枝提升分支后，此节点共有 {rows}。",
    ),
    "pruning": ("Pruning", "剪枝"),
    "never prunes": ("ID3 doesn't prune.", "ID3 不剪枝。"),
    "not pruned": ("This tree was not pruned.", "这棵树未经剪枝。"),
    "shrinks": (
        "The tree grew to {grown}, and pruning cuts it to {kept}.",
        "生长完成时有 {grown}，剪枝后剩 {kept}。",
    ),
    "stays": ("Pruning keeps all {grown}.", "剪枝后 {grown}全部保留。"),
    "alpha": (
        "Each leaf costs alpha = {alpha}. A subtree becomes a leaf if the impurity that it "
        "removes, for each leaf that it adds, is no more than that. Impurity is weighted by the "
        "share of all rows, and the weakest subtrees go first.",
        "每个叶节点的代价为 alpha = {alpha}。若一棵子树平均每增加一个叶节点所减少的不纯度不超过 "
        "alpha，就把它改为叶节点。不纯度按占全部行的比例加权，最弱的子树先剪。",
    ),
    "curve": (
        "Alpha was chosen by scoring each size on held-out rows. These are the sizes nearest to "
        "the choice; a smaller tree is preferred where the scores are close.",
        "alpha 根据各种大小的树在留出数据上的得分选定。"
        "下表为所选大小附近的几种；得分接近时取较小的树。",
    ),
    "curve: classes": (
        "Besides accuracy, the choice weighs the probabilities and the rarer classes.",
        "除准确率外，还考虑概率的准确程度和少数类别。",
    ),
    "heading: leaves": ("Leaves", "叶节点数"),
    "held-out accuracy": ("Held-out accuracy", "留出准确率"),
    "held-out r2": ("Held-out R²", "留出 R²"),
    "standard error": ("Standard error", "标准误"),
    "links": ("These subtrees became leaves:", "以下子树被改为叶节点："),
    "heading: node": ("Node", "节点"),
    "grown leaves": ("Leaves grown", "原叶节点数"),
    "leaves left": ("Left at its turn", "轮到时剩余"),
    "per leaf": ("Impurity removed / leaves added", "减少的不纯度 / 增加的叶节点"),
    "collapsed": (
        "Node {number} becomes a leaf at once: its subtree makes no fewer training errors "
        "({errors}).",
        "节点 {number} 直接改为叶节点：其子树并未减少训练错误（{errors}）。",
    ),
    "trials": (
        "From the bottom up, C4.5 estimates the errors on new rows of each node as a leaf, with "
        "its subtree, and with only its largest branch. U(rows, errors) is a leaf's pessimistic "
        "estimate at confidence {confidence}, and a subtree's is the sum over its leaves. The "
        "simpler choice wins unless it is worse by more than 0.1.",
        "C4.5 自下而上，为每个节点估计三种做法在新数据上的错误数："
        "改为叶节点、保留子树、只留最大分支。"
        "U(行数, 错误数) 是叶节点在置信度 {confidence} 下的悲观估计，子树的估计为其各叶节点之和。"
        "较简单的做法只要不比其他做法差 0.1 以上，即被采用。",
    ),
    "dash": (
        "A dash marks a largest branch that is a leaf, is worse, or may not be raised.",
        "短横线表示最大分支是叶节点、估计更差，或不允许提升。",
    ),
    "as leaf": ("As a leaf", "改为叶节点"),
    "as subtree": ("As a subtree", "保留子树"),
    "as branch": ("Largest branch", "只留最大分支"),
    "decision": ("Decision", "决定"),
    "keep": ("keep", "保留"),
    "make leaf": ("make a leaf", "改为叶节点"),
    "raise": ("raise node {number}", "提升节点 {number}"),
    "more decisions": (
        "Shown here: the {shown:,} largest of {count:,} decisions.",
        "共 {count:,} 项决定，此处显示影响最大的 {shown:,} 项。",
    ),
    "result": ("The finished tree", "最终的决策树"),
}
