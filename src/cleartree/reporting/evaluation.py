"""What `evaluate` returns."""

from html import escape

from cleartree.reporting.score_tables import block_text, class_blocks, meaning_lines, score_table
from cleartree.reporting.scores import Scores
from cleartree.text import say
from cleartree.text.tables import TextTable


class Evaluation(Scores):
    """Scores that show as tables, in a terminal or a notebook.

    Every score and detail is both an attribute and a key: `.f1`, `["f1"]`.
    """

    def __repr__(self) -> str:
        return "\n\n".join(map(block_text, self._blocks()))

    def _repr_html_(self) -> str:
        # The classes keep a notebook from reading a label's dollar signs as mathematics.
        body = "".join(map(_block_html, self._blocks()))
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'

    def _blocks(self) -> list[TextTable | str]:
        scores = score_table({say("score", self.lang): self}, self.lang)
        return [scores, "\n".join(meaning_lines(self, self.lang)), *class_blocks(self, self.lang)]


def _block_html(block: TextTable | str) -> str:
    if isinstance(block, str):
        return "<p>" + escape(block).replace("\n", "<br>") + "</p>"

    def line(row: list[str], tag: str) -> str:
        cells = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row[1:])
        return f'<tr><th style="text-align:left">{escape(row[0])}</th>{cells}</tr>'

    body = "".join(line(row, "td") for row in block[1:])
    return f"<table><thead>{line(block[0], 'th')}</thead><tbody>{body}</tbody></table>"
