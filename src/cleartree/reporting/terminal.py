"""A tree and its scores as plain text, short enough for a terminal."""

from cleartree.export.text import export_text, headline
from cleartree.reporting.findings import Findings
from cleartree.reporting.score_tables import block_text, score_table
from cleartree.text import say
from cleartree.tree.model import Model

MOST_LINES = 100
MOST_CATEGORIES = 12


def tree_and_scores(findings: Findings, lang: str) -> tuple[str, str, str]:
    """A headline, the top of the tree, and the scores of each part."""
    titled = {say(part, lang): scored for part, scored in findings.scores.items()}
    # An interval around a training score would lend it a trust that it hasn't earned.
    scores = block_text(score_table(titled, lang, intervals=findings.part != "train"))
    return headline(findings.model, lang), _top_of_tree(findings.model, lang), scores


def _top_of_tree(model: Model, lang: str) -> str:
    """As many whole levels as fit in `MOST_LINES`, or else the start of the first."""
    tree = model.tree
    depth, lines = tree.levels_that_fit(MOST_LINES), tree.node_count - 1
    text = export_text(model, max_depth=depth or 1, max_categories=MOST_CATEGORIES, lang=lang)
    if lines <= MOST_LINES:
        return text
    phrase, shown, count = "top levels", depth, tree.max_depth
    if not depth:
        text = "".join(text.splitlines(keepends=True)[:MOST_LINES])
        phrase, shown, count = "first branches", MOST_LINES, lines
    rest = say("show it whole", lang)
    return f"{text}{say(phrase, lang, shown=shown, count=count, rest=rest)}\n"
