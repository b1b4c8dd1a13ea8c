"""Scores laid out as tables of text."""

from collections.abc import Mapping

from rich.cells import cell_len

from cleartree.reporting.scores import Scores
from cleartree.text import amount_text, label_text, say, share_text, weight_text
from cleartree.text.tables import TextTable, aligned

MOST_CLASSES = 25
WIDEST_MATRIX = 100


def score_text(name: str, score: float) -> str:
    if name in ("rmse", "mae"):
        return amount_text(score, digits=4)
    return f"{score:.3f}" if name in ("r2", "f1", "auc") else share_text(score)


def interval_text(scored: Scores, name: str, lang: str = "en") -> str:
    """`96.1% to 97.4%`; empty for a score that has no interval."""
    if name not in scored.intervals:
        return ""
    low, high = (score_text(name, end) for end in scored.intervals[name])
    return say("range", lang, low=low, high=high)


def score_table(parts: Mapping[str, Scores], lang: str, *, intervals: bool = True) -> TextTable:
    """A line a score and a column a part, by its title. The first part has the intervals."""
    first = next(iter(parts.values()))
    rows = [["", *parts], [say("rows", lang), *(f"{part.rows:,}" for part in parts.values())]]
    names = [name for name in first.scores if name != "baseline"]
    for name in names:
        found = (part.scores.get(name) for part in parts.values())
        rows.append([say(name, lang), *("" if s is None else score_text(name, s) for s in found)])
    if intervals and first.intervals:
        ranges = [say("interval", lang), "", *(interval_text(first, name, lang) for name in names)]
        for row, cell in zip(rows, ranges, strict=True):
            row.insert(2, cell)
    return rows


def meaning_lines(scored: Scores, lang: str) -> list[str]:
    """Which class the scores are for, and what a guess would score."""
    if not scored.labels:
        return [say("mean", lang, score=score_text("rmse", scored.baseline))]
    majority = max(scored.per_class, key=lambda label: scored.per_class[label]["support"])
    guess = say("majority", lang, label=label_text(majority), score=share_text(scored.baseline))
    if scored.positive is None:
        return [say("means", lang), guess]
    return [say("for class", lang, label=label_text(scored.positive)), guess]


def class_blocks(scored: Scores, lang: str, part: str | None = None) -> list[TextTable | str]:
    """The scores of each class and, if it fits a screen, the confusion matrix."""
    if scored.confusion_matrix is None:
        return []
    names, per_class = ("precision", "recall", "f1"), scored.per_class
    largest = set(sorted(per_class, key=lambda label: -per_class[label]["support"])[:MOST_CLASSES])
    corner = say("class in part", lang, part=say(part, lang)) if part else say("class", lang)
    size = "total weight" if scored.weighted else "rows"
    table = [[corner, *(say(name, lang) for name in (size, *names))]]
    table += [
        [label_text(label), weight_text(own["support"]), *(score_text(n, own[n]) for n in names)]
        for label, own in per_class.items()
        if label in largest
    ]
    if len(per_class) > MOST_CLASSES:
        return [table, say("largest classes", lang, shown=MOST_CLASSES, count=len(per_class))]
    labels = [label_text(label) for label in scored.labels]
    matrix = [[say("weighted confusion" if scored.weighted else "confusion", lang), *labels]]
    for label, row in zip(labels, scored.confusion_matrix.tolist(), strict=True):
        matrix.append([label, *map(weight_text, row)])
    return [table, matrix] if cell_len(aligned(matrix)[0]) <= WIDEST_MATRIX else [table]


def block_text(block: TextTable | str) -> str:
    """A sentence as it is, or a table in aligned columns."""
    return block if isinstance(block, str) else "\n".join(map(str.rstrip, aligned(block)))
