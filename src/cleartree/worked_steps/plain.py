"""The worked steps as text for a terminal, and as Markdown."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from cleartree.text.tables import aligned, padded
from cleartree.worked_steps.blocks import (
    Bullets,
    Element,
    Equations,
    Heading,
    Paragraph,
    Preformatted,
    TableElement,
)

WIDTH = 100
_TERM = re.compile(r" (?=[-+=] )")
# A line may break at a space, or after a Chinese mark.
_WORD = re.compile(r"[^ ，。；：、]*[ ，。；：、]*")
_MARKUP = re.compile(r"[\\`*_\[\]|~&$#@]|<(?![= ])|^[-+>]|:(?=//)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")


def as_text(blocks: list[Element]) -> str:
    lines: list[str] = []
    for block in blocks:
        lines += _text_lines(block)
        if not (isinstance(block, Heading) and block.level == 3):
            lines.append("")
    return "\n".join(lines[:-1])


def as_markdown(blocks: list[Element]) -> str:
    return "\n\n".join("\n".join(_markdown_lines(block)) for block in blocks) + "\n"


def _text_lines(block: Element) -> Iterator[str]:
    match block:
        case Heading(text, 3):
            yield text
        case Heading(text, level):
            yield "\n" * (level == 2) + text
            yield "=" * min(cell_len(text), WIDTH)
        case Paragraph(text):
            yield from _filled(_WORD.findall(text), 0)
        case Bullets(items):
            yield from (f"  {item}" for item in items)
        case Equations(lines):
            width = min(max(cell_len(line.name) for line in lines), WIDTH // 3)
            for line in lines:
                terms = [f"{term} " for term in _TERM.split(line.sum)]
                terms[0] = f"  {padded(line.name, width)} = {terms[0]}"
                yield from _filled(terms, width + 3)
        case TableElement():
            yield from _text_table(block)
        case Preformatted(text):
            yield text


def _text_table(table: TableElement) -> Iterator[str]:
    rows = [table.header, *(row for band in table.bands for row in band.rows)]
    lines = (f"  {line}" for line in aligned(rows, table.words))
    header = next(lines)
    yield header.rstrip()
    for at, band in enumerate(table.bands):
        if at == 0 or len(band.rows) > 1:
            yield "  " + "-" * (cell_len(header) - 2)
        yield from (next(lines).rstrip() for _ in band.rows)


def _filled(pieces: list[str], indent: int) -> Iterator[str]:
    line = ""
    for piece in pieces:
        if line and piece and cell_len(line + piece.rstrip()) > WIDTH:
            yield line.rstrip()
            line = " " * indent
        line += piece
    yield line.rstrip()


def _markdown_lines(block: Element) -> Iterator[str]:
    match block:
        case Heading(text, level):
            yield f"{'#' * level} {_quoted(text)}"
        case Paragraph(text, strong):
            yield _quoted(text, strong)
        case Bullets(items):
            yield from (f"- {_quoted(item)}" for item in items)
        case Equations(lines):
            texts = [_quoted(f"{line.name} = {line.sum}", line.strong) for line in lines]
            yield "  \n".join(texts)
        case TableElement(header, bands, words):
            yield f"| {' | '.join(map(_quoted, header))} |"
            yield f"| {' | '.join('---' if at in words else '--:' for at in range(len(header)))} |"
            for band in bands:
                for row in band.rows:
                    yield f"| {' | '.join(_quoted(cell, band.strong) for cell in row)} |"
        case Preformatted(text):
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
            yield f"{fence}text\n{text}\n{fence}"


def _quoted(text: str, strong: bool = False) -> str:
    text = _MARKUP.sub(lambda found: "\\" + found[0], text.strip())
    text = _LIST_NUMBER.sub(r"\1\\\2", text)
    return f"**{text}**" if strong and text else text
