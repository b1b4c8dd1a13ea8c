"""`steps`: how a tree was learned, for a terminal, a notebook, Markdown or a web page."""

from dataclasses import dataclass
from typing import Any

from cleartree.export.text import export_text, headline
from cleartree.text import Names, Wording, say
from cleartree.tree.model import Fitted, Model
from cleartree.worked_steps.blocks import Element, Heading, Preformatted
from cleartree.worked_steps.facts import Working
from cleartree.worked_steps.growing import GrowthWriter
from cleartree.worked_steps.html import html_fragment, html_page
from cleartree.worked_steps.plain import as_markdown, as_text
from cleartree.worked_steps.pruning import pruning_blocks
from cleartree.worked_steps.tracing.replay import work_through

_MOST_LINES = 60


@dataclass(frozen=True, repr=False)
class Steps:
    """Print it, leave it as the last line of a notebook cell, or take it as Markdown or HTML."""

    working: Working
    """The numbers, unrounded."""
    blocks: list[Element]
    lang: str

    def __repr__(self) -> str:
        return as_text(self.blocks)

    def to_markdown(self) -> str:
        return as_markdown(self.blocks)

    def to_html(self) -> str:
        """A whole page, which needs no other file."""
        return html_page(self.blocks, self.lang)

    def _repr_html_(self) -> str:
        return html_fragment(self.blocks, self.lang)


def steps(
    model: Model | Fitted,
    X: Any,
    y: Any,
    *,
    sample_weight: Any = None,
    node: int | None = None,
    max_depth: int | None = None,
    class_names: Names = None,
    feature_names: Names = None,
    lang: str = "en",
) -> Steps:
    """Why each split was chosen, why each leaf stopped, and what pruning removed.

    `X`, `y` and `sample_weight` must be what the model was fitted on. A small tree is shown whole,
    and of a large one the top levels. `node` shows one node instead, by its number here or in
    `apply`, and `max_depth` sets how many levels are shown. `class_names` and `feature_names` are
    lists in the model's order, or dicts from old to new. `lang` is "en" or "zh".
    """
    wording = Wording(model, class_names, feature_names, lang=lang)
    model = wording.model
    working = work_through(model, X, y, sample_weight, node, max_depth)
    growth = GrowthWriter(working, wording)
    blocks = [Heading(say("title", lang, headline=headline(model, lang)), 1), *growth.method()]
    for step in working.steps:
        blocks += growth.node(step)
    if node is None or working.pruning.count:
        blocks += pruning_blocks(working, wording)
    if node is None:
        naming = {"class_names": class_names, "feature_names": feature_names}
        depth = model.tree.levels_that_fit(_MOST_LINES)
        text = export_text(model, max_depth=depth, max_categories=6, lang=lang, **naming)
        blocks += [Heading(say("result", lang)), Preformatted(text.rstrip())]
    return Steps(working, blocks, lang)
