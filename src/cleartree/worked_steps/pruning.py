"""What pruning removed, and why, in words."""

import math
from collections.abc import Iterator

from cleartree.text import Wording, amount_text, counted, say, weight_text
from cleartree.tree.model import SizeCurve
from cleartree.worked_steps.blocks import (
    Bullets,
    Element,
    Heading,
    Paragraph,
    RowGroup,
    TableElement,
)
from cleartree.worked_steps.facts import PruningDecision, WeakLink, Working

_SIZES_EACH_SIDE = 3


def pruning_blocks(working: Working, wording: Wording) -> Iterator[Element]:
    model, pruning, lang = working.model, working.pruning, wording.lang
    grown, kept = (counted(n, "leaf", lang) for n in (pruning.grown_leaves, model.tree.n_leaves))
    yield Heading(say("pruning", lang))
    if grown != kept or pruning.alpha is not None or working.parameters.get("prune"):
        yield Paragraph(say("stays" if grown == kept else "shrinks", lang, grown=grown, kept=kept))
    else:
        yield Paragraph(say("never prunes" if model.algorithm == "id3" else "not pruned", lang))
    if pruning.alpha is not None:
        yield Paragraph(say("alpha", lang, alpha=amount_text(pruning.alpha, 4)))
    if model.curve:
        yield from _curve(model.curve, model.tree.schema.classes is not None, lang)
    if pruning.links:
        yield Paragraph(say("links", lang))
        rows = "heading: weighted rows" if wording.has_weights else "heading: rows"
        titles = ("heading: node", rows, "grown leaves", "leaves left", "per leaf")
        header = [say(title, lang) for title in titles]
        yield TableElement(header, [RowGroup([_link_row(link) for link in pruning.links])], ())
    if pruning.collapsed:
        yield Bullets(
            [
                say("collapsed", lang, number=number, errors=weight_text(errors))
                for number, errors in pruning.collapsed
            ]
        )
    if pruning.trials:
        yield Paragraph(say("trials", lang, confidence=working.parameters["confidence"]))
        names = ("heading: node", "as leaf", "as subtree", "as branch", "decision")
        bands = [RowGroup([_trial_row(t, lang)], t.outcome.kind != "keep") for t in pruning.trials]
        yield TableElement([say(name, lang) for name in names], bands, (4,))
        if any(math.isinf(trial.as_branch) for trial in pruning.trials):
            yield Paragraph(say("dash", lang))
    shown = len(pruning.links) + len(pruning.collapsed) + len(pruning.trials)
    if shown < pruning.count:
        yield Paragraph(say("more decisions", lang, shown=shown, count=pruning.count))


def _curve(curve: SizeCurve, classes: bool, lang: str) -> Iterator[Element]:
    sentences = ["curve", "curve: classes"] if classes else ["curve"]
    yield Paragraph(say("space", lang).join(say(name, lang) for name in sentences))
    names = ("heading: leaves", "held-out accuracy" if classes else "held-out r2", "standard error")
    bands = []
    for at, alpha in enumerate(curve.alpha):
        if abs(at - curve.chosen) <= _SIZES_EACH_SIDE:
            scores = [f"{curve.score[at]:.4f}", f"{curve.standard_error[at]:.4f}"]
            mark = say("chosen", lang) if at == curve.chosen else ""
            row = [amount_text(alpha, 4), f"{curve.leaves[at]:,}", *scores, mark]
            bands.append(RowGroup([row], at == curve.chosen))
    yield TableElement(["alpha", *(say(name, lang) for name in names), ""], bands, (4,))


def _link_row(link: WeakLink) -> list[str]:
    worth = f"{amount_text(link.gain, 4)} / {link.splits} = {amount_text(link.alpha, 4)}"
    sizes = [weight_text(size) for size in (link.weight, link.leaves, link.splits + 1)]
    return [str(link.number), *sizes, worth]


def _trial_row(trial: PruningDecision, lang: str) -> list[str]:
    rows, errors = (weight_text(n).replace(",", "") for n in (trial.weight, trial.errors))
    return [
        str(trial.number),
        f"U({rows}, {errors}) = {trial.as_leaf:.2f}",
        f"{trial.as_subtree:.2f}",
        "-" if math.isinf(trial.as_branch) else f"{trial.as_branch:.2f}",
        say(trial.outcome.kind, lang, **trial.outcome.facts),
    ]
