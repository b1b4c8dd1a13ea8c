"""Read the trees that Weka and rpart print, and compare a C4.5 tree with one of them."""

import re
from dataclasses import dataclass, field

from cleartree.tree.condition import branches
from cleartree.tree.tree import CLASS_TIE


@dataclass
class Node:
    """A node of someone else's tree, with the test that leads to it."""

    column: str = ""
    operator: str = ""
    operand: str = ""
    answer: str | None = None
    """The class or the mean, as printed."""
    weight: float = 0.0
    errors: float = 0.0
    """The misclassified weight or, for regression, the sum of squared errors."""
    children: list["Node"] = field(default_factory=list)

    def __str__(self):
        return f"{self.column} {self.operator} {self.operand}"


WEKA_LINE = re.compile(
    r"(?P<indent>(?:\| +)*)(?:(?P<column>.+?) (?P<operator><=|>|=) (?P<operand>.*?))?"
    r"(?:: (?P<answer>.*?)(?: \((?P<weight>[\d.E]+)(?:/(?P<errors>[\d.E]+))?\))?)?"
)
RPART_LINE = re.compile(
    r" *(?P<number>\d+)\) (?:root|(?P<column>[^<>=]+)(?P<operator>< |>=|=)(?P<operand>\S+))"
    r" +(?P<weight>\d+) +(?P<errors>\S+) +(?P<answer>\S+)"
)


def _node(match):
    texts = [(match[name] or "").strip() for name in ("column", "operator", "operand")]
    return Node(*texts, match["answer"], float(match["weight"] or 0), float(match["errors"] or 0))


def parse_weka(text):
    """The tree in the output of J48 or Id3, whatever else is printed around it."""
    body = re.search(r"^(?:J48 \w+ tree\n-+|Id3)\n+((?:.+\n?)+)", text, re.MULTILINE)[1]
    path = [Node()]
    for line in body.splitlines():
        match = WEKA_LINE.fullmatch(line)
        if match["column"] is None:
            return _node(match)
        path[match["indent"].count("|") + 1 :] = [_node(match)]
        path[-2].children.append(path[-1])
    return path[0]


def parse_rpart(text):
    matches = filter(None, map(RPART_LINE.match, text.splitlines()))
    nodes = {int(match["number"]): _node(match) for match in matches}
    for number, node in nodes.items():
        if number > 1:
            nodes[number // 2].children.append(node)
    return nodes[1]


def position(labels, printed):
    """Which of our categories or classes another program means: it may print 1 as 1.0."""
    for number, label in enumerate(labels):
        if isinstance(label, bool):
            same = str(label).lower() == printed.lower()
        else:
            same = printed in (str(label), f"{label}.0")
        if same:
            return number
    return None


def is_answer(tree, node, printed):
    """Whether a node predicts the printed class, or an earlier one that ties with it."""
    theirs, ours = position(tree.schema.classes, printed), tree.predicted_class[node]
    return theirs is not None and tree.value[node, ours] - tree.value[node, theirs] <= CLASS_TIE


def j48_differences(tree, text):
    """Where a tree differs from the one in J48's output: one line each, none if they are equal."""
    found = c45_differences(tree, parse_weka(text), tolerance=0.00501)  # it prints two decimals
    for title, ours in (("Number of Leaves", tree.n_leaves), ("Size of the tree", tree.node_count)):
        theirs = int(re.search(rf"{title}\s*:\s*(\d+)", text)[1])
        if ours != theirs:
            found.append(f"{title}: {ours}, not {theirs}")
    return found


def c45_differences(tree, root, *, tolerance):
    """Compare tests, thresholds, weights, errors and classes. Branches may be in any order."""
    found = []
    waiting = [("root", 0, False, root)]
    while waiting:
        path, node, empty, theirs = waiting.pop()
        ways = [] if empty else branches(tree, node, with_empty=True)
        if not ways and not theirs.children:
            weight = 0.0 if empty else tree.weight[node]
            errors = weight * (1 - tree.value[node].max())
            close = max(abs(weight - theirs.weight), abs(errors - theirs.errors)) <= tolerance
            if not (close and is_answer(tree, node, theirs.answer)):
                found.append(
                    f"{path}: {tree.predictions[node]} ({weight}/{errors}),"
                    f" not {theirs.answer} ({theirs.weight}/{theirs.errors})"
                )
            continue
        pairs = [
            (way, child)
            for child in theirs.children
            for way in ways
            if _same_test(way.condition, child)
        ]
        if len(pairs) == len(ways) == len(theirs.children):
            waiting += [(f"{path} / {child}", way.node, way.empty, child) for way, child in pairs]
        else:
            ours = f"{ways[0].condition.column.name} ({tree.threshold[node]})" if ways else "a leaf"
            found.append(f"{path}: {ours}, not {next(iter(theirs.children), 'a leaf')}")
    return found


def _same_test(condition, theirs):
    if condition.column.name != theirs.column:
        return False
    if theirs.operator == "=":
        code = position(condition.column.categories, theirs.operand)
        return condition.codes == {code} and not condition.negated
    threshold = condition.at_most if theirs.operator == "<=" else condition.above
    return abs(threshold - float(theirs.operand)) <= 5.01e-7  # J48 prints six decimals
