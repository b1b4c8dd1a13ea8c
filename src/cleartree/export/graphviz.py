"""A tree in Graphviz's DOT language."""

import textwrap
from typing import Any

from cleartree.errors import check_limit
from cleartree.plot.colours import INK, LINE, MUTED, PAPER, Palette
from cleartree.text import (
    Names,
    class_texts,
    column_names,
    condition_text,
    counted,
    plain,
    positive_class,
    route_notes,
    say,
)
from cleartree.text.answers import prediction_text, support_text, weight_notes
from cleartree.tree.categories import worded_branches
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.segments import segment_numbers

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
    model = model_of(model)
    tree = model.tree
    check_limit("max_depth", max_depth, 0)
    classes = class_texts(model, class_names)
    names = column_names(tree.schema, feature_names)
    palette = Palette(tree, positive_class(model, positive) if tree.counted else None)
    numbers = segment_numbers(tree, positive_class(model, positive))
    leaves = tree.leaves_below()

    lines = [
        "digraph tree {",
        f'graph [nodesep=0.4, pad=0.2, fontname="Helvetica", fontsize=10, fontcolor="{MUTED}", '
        f"label={_quoted(*weight_notes(tree, lang), *route_notes(tree, lang), length=120)}];",
        f'node [shape=box, style="filled,rounded", fontname="Helvetica", fontsize=11, '
        f'color="{LINE}", fontcolor="{INK}"];',
        f'edge [fontname="Helvetica", fontsize=10, color="{MUTED}", fontcolor="{INK}"];',
    ]
    queue = [(0, 0)]
    for node, depth in queue:
        below = [] if depth == max_depth else worded_branches(tree, node, with_empty=True)
        answer, size = prediction_text(tree, node, classes), support_text(tree, node, lang)
        text = [answer]
        if below:
            test = plain(names[tree.feature[node]])
            text = [test, say("aside", lang, text=answer, aside=size)][: 1 + tree.counted]
        elif tree.counted:
            text.append(size)
        if not below and tree.children(node):
            hidden = counted(leaves[node], "leaf", lang)
            text.append(say("leaves not shown", lang, text="", leaves=hidden).strip())
        elif not below and tree.counted:
            text.append(f"#{numbers[node]}")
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
            name = names[branch.condition.feature]
            test = condition_text(branch.condition, lang, name=name, most=MOST_CATEGORIES)
            lines.append(f"n{node} -> {child} [label={_quoted(test)}];")
    return "\n".join([*lines, "}"]) + "\n"


def _quoted(*paragraphs: str, length: int = LINE_LENGTH) -> str:
    """A label that Graphviz shows as it is. It would read backslashes and `&lt;` as codes."""
    lines = [line for text in paragraphs for line in textwrap.wrap(text, length)]
    safe = [line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines]
    return '"' + "\\n".join(safe) + '"'
