"""A fit on the terminal: what was read, the tree, and its scores."""

from collections.abc import Iterator

import numpy as np
from rich.console import Console
from rich.table import Table

from cleartree.cli.what_was_read import what_was_read
from cleartree.explain.wording import (
    Names,
    amount_text,
    class_labels,
    counted,
    label_text,
    share_text,
)
from cleartree.export.text import export_text, headline
from cleartree.report.fitting import FitResult
from cleartree.report.holdout import FEWEST_ROWS
from cleartree.tree.model import Model

MOST_LINES = 100
MOST_CATEGORIES = 12

_PART_NAMES = {"test": "held out", "train": "training"}
_SCORE_NAMES = {"f1": "F1", "r2": "R2", "rmse": "RMSE", "mae": "MAE"}


def print_fit(result: FitResult, class_names: Names) -> None:
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    for line in what_was_read(result):
        print(line)
    print()
    console.print(headline(result.model), style="bold")
    print(_top_of_tree(result.model, class_names))
    console.print(_score_table(result))
    for line in _what_scores_mean(result, class_names):
        print(line)


def _top_of_tree(model: Model, class_names: Names) -> str:
    """As many whole levels as fit in `MOST_LINES`, or else the start of the first."""
    tree = model.tree
    branches = tree.nodes["n_children"] + tree.empty_branches
    lines_to_depth = np.cumsum([branches[level].sum() for level in tree.levels])
    depth = max(int(np.searchsorted(lines_to_depth, MOST_LINES, "right")), 1)
    text = export_text(
        model, class_names=class_names, max_depth=depth, max_categories=MOST_CATEGORIES
    )
    if lines_to_depth[-1] <= MOST_LINES:
        return text
    shown = f"the top {depth} of its {tree.max_depth:,} levels"
    if lines_to_depth[0] > MOST_LINES:
        text = "".join(text.splitlines(keepends=True)[:MOST_LINES])
        shown = f"the first {MOST_LINES} of its {lines_to_depth[-1]:,} branches"
    return f"{text}The tree is large: this is {shown}. `cleartree show` prints a saved one whole.\n"


def _score_table(result: FitResult) -> Table:
    table = Table("", box=None, pad_edge=False)
    for name in ("rows", *result.scores["train"]):
        table.add_column(_SCORE_NAMES.get(name, name), justify="right", overflow="fold")
    for part, title in _PART_NAMES.items():
        if part in result.scores:
            cells = [_score_text(name, score) for name, score in result.scores[part].items()]
            table.add_row(title, f"{len(result.parts[part]):,}", *cells)
    return table


def _score_text(name: str, score: float) -> str:
    if name in ("rmse", "mae"):
        return amount_text(score, digits=4)
    return f"{score:.3f}" if name in ("r2", "f1") else share_text(score)


def _what_scores_mean(result: FitResult, class_names: Names) -> Iterator[str]:
    labels = class_labels(result.model, class_names)
    if result.positive is not None:
        yield f"Precision, recall and F1 are for the class {label_text(labels[result.positive])}."
    elif len(labels) > 2:
        yield "Precision, recall and F1 are means over the classes."
    if "test" not in result.parts:
        why = f", as there are under {FEWEST_ROWS}" if result.rows < FEWEST_ROWS else ""
        yield f"No rows were held out{why}. Training scores overstate how new rows will do."
    elif result.repeats_kept_together:
        repeats = counted(result.repeats_kept_together, "row")
        yield f"Identical rows were kept on one side of the hold-out ({repeats} repeated)."
