"""A tree in Graphviz's DOT language."""

import textwrap
from typing import Any

from cleartree.errors import check_limit
from cleartree.plot.colours import INK, LINE, MUTED, PAPER, Palette
from cleartree.text import Names, Wording, counted, plain, say
from cleartree.tree.condition import branches
from cleartree.tree.model import Fitted, Model

LINE_LENGTH = 40
MOST_CATEGORIES = 50


def export_graphviz(
    model: Model | Fitted,
    *,
    class_names: Names = None,
    feature_names: Names = None,
    positive: Any = None,
    max_depth: int | None = None,
    lang: str = "en",
) -> str:
    """DOT text for `dot -Tpdf`: filled, rounded boxes, with a whole condition on each arrow.

    `max_depth` folds what lies below that many tests. The rest is as for `plot_tree`.
    """
    wording = Wording(model, class_names, feature_names, positive, lang)
    check_limit("max_depth", max_depth, 0)
    tree = wording.tree
    palette, leaves = Palette(tree, wording.positive), tree.leaves_below()

    lines = [
        "digraph tree {",
        f'graph [nodesep=0.4, pad=0.2, fontname="Helvetica", fontsize=10, fontcolor="{MUTED}", '
        f"label={_quoted(*wording.weight_notes(), *wording.route_notes(), length=120)}];",
        f'node [shape=box, style="filled,rounded", fontname="Helvetica", fontsize=11, '
        f'color="{LINE}", fontcolor="{INK}"];',
        f'edge [fontname="Helvetica", fontsize=10, color="{MUTED}", fontcolor="{INK}"];',
    ]
    queue = [(0, 0)]
    for node, depth in queue:
        below = [] if depth == max_depth else branches(tree, node, with_empty=True)
        answer, size = wording.prediction(node), wording.support(node)
        text = [answer]
        if below:
            test = plain(wording.columns[tree.feature[node]])
            text = [test, say("aside", lang, text=answer, aside=size)][: 1 + tree.counted]
        elif tree.counted:
            text.append(size)
        if not below and tree.children(node):
            hidden = counted(leaves[node], "leaf", lang)
            text.append(say("leaves not shown", lang, text="", leaves=hidden).strip())
        elif not below and tree.counted:
            text.append(f"#{wording.numbers[node]}")
        fill = (
            PAPER if below else palette.fill(tree.observed.value[node], tree.predicted_class[node])
        )
        lines.append(f'n{node} [label={_quoted(*text)}, fillcolor="{fill}"];')

        for number, branch in enumerate(below):
            child = f"n{node}_{number}" if branch.empty else f"n{branch.node}"
            if branch.empty:
                label = _quoted(*[answer, say("no rows", lang)][: 1 + tree.counted])
                lines.append(f'{child} [label={label}, style="rounded,dashed"];')
            else:
                queue.append((branch.node, depth + 1))
            test = wording.condition(branch.condition, MOST_CATEGORIES)
            lines.append(f"n{node} -> {child} [label={_quoted(test)}];")
    return "\n".join([*lines, "}"]) + "\n"


def _quoted(*paragraphs: str, length: int = LINE_LENGTH) -> str:
    """A label that Graphviz shows as it is. It would read backslashes and `&lt;` as codes."""
    lines = [line for text in paragraphs for line in textwrap.wrap(text, length)]
    safe = [line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines]
    return '"' + "\\n".join(safe) + '"'
